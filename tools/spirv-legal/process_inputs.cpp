#include "actions.h"
#include "files.h"
#include "heap.h"
#include "parallel.h"
#include "spirv-legal/error.h"

#include <algorithm>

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

Result processFile(const Command &command, const std::string &path, bool isOnlyInput) {
  try {
    const InputFile input(path);
    if (isOnlyInput)
      prepareHeap(input.bytes().size());
    auto write = [&](Pieces pieces) {
      if (!command.inPlace || !spell(pieces, input.bytes()))
        writeFile(command.inPlace ? path : command.output, pieces, path);
    };
    Result result = process(input.bytes(), command.options, write);
    if (result.status == Status::Legal && command.options.passes.empty() && !command.output.empty())
      write({{input.bytes()}});
    return result;
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  } catch (const std::bad_alloc &) {
    return Result::unreadable("there isn't enough memory for this input");
  }
}

} // namespace

Status processInputs(const Command &command) {
  std::vector<NamedResult> results;
  for (const std::string &input : command.inputs) {
    const std::vector<std::string> paths = expandFolder(input);
    if (paths.empty())
      results.push_back({input, Result::unreadable("the folder holds no .spv or .spvasm file")});
    for (const std::string &path : paths)
      results.push_back({path, {}});
  }
  if (!command.output.empty() && results.size() > 1)
    throw Error("-o takes one input; use --in-place for several");

  inParallel(results.size(), command.jobs, [&](std::size_t index) {
    auto &[name, result] = results[index];
    if (result.status != Status::Unreadable)
      result = processFile(command, name, results.size() == 1);
    if (name == "-")
      name = "<stdin>";
  });

  if (command.format == Format::Text) {
    writeStandardError(renderText(results, command.style));
    writeStandardOutput(renderRequirements(results));
  } else {
    writeStandardOutput(command.format == Format::Json ? renderJson(results)
                                                       : renderSarif(results));
  }
  Status worst = Status::Legal;
  for (const NamedResult &named : results)
    worst = std::max(worst, named.result.status);
  return worst;
}

} // namespace spirv_legal::tool
