#include "actions.h"
#include "modules.h"
#include "output.h"

#include <algorithm>
#include <utility>

namespace spirv_legal::tool {
namespace {

bool spell(Pieces pieces, std::string_view text) {
  for (std::string_view piece : pieces) {
    if (!text.starts_with(piece))
      return false;
    text.remove_prefix(piece.size());
  }
  return text.empty();
}

Result processModule(const Command &command, const FoundModule &found) {
  auto write = [&](Pieces pieces) {
    if (command.inPlace ? !spell(pieces, found.bytes) : !command.output.empty())
      writeFile(command.inPlace ? found.path : command.output, pieces, found.path);
  };
  Result result = process(found.bytes, found.options, write);
  if (result.status == Status::Legal && !command.changesModules() && !command.output.empty())
    write({{found.bytes}});
  return result;
}

/// The result of the legal one with the fewest warnings, or of them all if none is legal.
std::vector<NamedResult> processAlternatives(const Command &command, Alternatives alternatives) {
  std::vector<NamedResult> results;
  results.reserve(alternatives.size());
  for (const FoundModule &found : alternatives)
    results.push_back(found.with(processModule(command, found)));
  const auto best = std::ranges::min_element(results, {}, [](const NamedResult &named) {
    return std::pair(named.result.status, named.result.diagnostics.size());
  });
  if (best->result.status == Status::Legal) {
    std::iter_swap(results.begin(), best);
    results.resize(1);
  }
  return results;
}

std::unique_ptr<Report> startReport(const Command &command) {
  if (command.format == Format::Text)
    return textReport(writeStandardError, command.style);
  return command.format == Format::Json ? jsonReport(writeStandardOutput)
                                        : sarifReport(writeStandardOutput);
}

} // namespace

Status processInputs(const Command &command) {
  const std::unique_ptr<Report> report = startReport(command);
  // The diagnostics come first, so that a terminal doesn't mix the two.
  std::string requirements;
  std::unique_ptr<Report> needs;
  Status worst = Status::Legal;
  auto note = [&](const NamedResult &named) {
    worst = std::max(worst, named.result.status);
    report->add(named);
    if (!needs) {
      const bool isOneModule =
          command.inputs.size() == 1 && named.name == nameOfFile(command.inputs.front());
      needs =
          requirementsReport([&](std::string_view text) { requirements += text; }, !isOneModule);
    }
    if (command.format == Format::Text)
      needs->add(named);
  };
  forEachModule(
      command,
      [&](Alternatives alternatives) -> Conclusion {
        return [&note, results = processAlternatives(command, alternatives)] {
          std::ranges::for_each(results, note);
        };
      },
      note);
  report->finish();
  if (needs)
    needs->finish();
  writeStandardOutput(requirements);
  return worst;
}

} // namespace spirv_legal::tool
