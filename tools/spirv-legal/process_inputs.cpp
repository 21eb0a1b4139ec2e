#include "actions.h"
#include "folders.h"
#include "input_file.h"
#include "output.h"
#include "parallel.h"
#include "spirv-legal/error.h"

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

Result processFile(const Command &command, const std::string &path) {
  try {
    if (command.inPlace && isWrittenThrough(path))
      throw Error("--in-place replaces only regular files, not pipes, devices or descriptors");
    const InputFile input(path);
    auto write = [&](Pieces pieces) {
      if (command.inPlace ? !spell(pieces, input.bytes()) : !command.output.empty())
        writeFile(command.inPlace ? path : command.output, pieces, path);
    };
    Result result = process(input.bytes(), command.options, write);
    if (result.status == Status::Legal && !command.changesModules() && !command.output.empty())
      write({{input.bytes()}});
    return result;
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  } catch (const std::bad_alloc &) {
    return Result::unreadable("there isn't enough memory for this input");
  }
}

std::unique_ptr<Report> startReport(const Command &command) {
  if (command.format == Format::Text)
    return textReport(writeStandardError, command.style);
  return command.format == Format::Json ? jsonReport(writeStandardOutput)
                                        : sarifReport(writeStandardOutput);
}

} // namespace

Status processInputs(const Command &command) {
  std::vector<FoundInput> inputs;
  for (const std::string &argument : command.inputs)
    std::ranges::move(expandFolder(argument), std::back_inserter(inputs));
  if (!command.output.empty() && inputs.size() > 1)
    throw Error("-o takes one input; use --in-place for several");

  const std::unique_ptr<Report> report = startReport(command);
  // Each result is held only until those before it have been reported.
  std::vector<Result> results(inputs.size());
  // The diagnostics come first, so that a terminal doesn't mix the two.
  std::string requirements;
  const bool hasFolder = inputs.size() != 1 || inputs.front().path != command.inputs.front();
  const std::unique_ptr<Report> needs =
      requirementsReport([&](std::string_view text) { requirements += text; }, hasFolder);
  Status worst = Status::Legal;
  inParallel(
      inputs.size(), command.jobs,
      [&](std::size_t index) {
        const auto &[path, error] = inputs[index];
        results[index] = error.empty() ? processFile(command, path) : Result::unreadable(error);
      },
      [&](std::size_t index) {
        const std::string &path = inputs[index].path;
        const NamedResult named{path == "-" ? "<stdin>" : path, std::move(results[index])};
        worst = std::max(worst, named.result.status);
        report->add(named);
        if (command.format == Format::Text)
          needs->add(named);
      });
  report->finish();
  needs->finish();
  writeStandardOutput(requirements);
  return worst;
}

} // namespace spirv_legal::tool
