#include "actions.h"
#include "files.h"
#include "spirv-legal/error.h"

#include <algorithm>
#include <atomic>
#include <thread>

namespace spirv_legal::tool {
namespace {

Result processFile(const Command &command, const std::string &path) {
  Result result;
  try {
    const InputFile input(path);
    result = process(input.bytes(), command.options);
    // Only one module at a time should be in memory.
    const std::string rewritten = std::move(result.output);
    const std::string_view module = command.options.passes.empty() ? input.bytes() : rewritten;
    if (result.status == Status::Legal && command.inPlace && module != input.bytes())
      writeFile(path, module);
    else if (result.status == Status::Legal && !command.output.empty())
      writeFile(command.output, module);
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  } catch (const std::bad_alloc &) {
    return Result::unreadable("there isn't enough memory for this input");
  }
  return result;
}

template <typename Work> void inParallel(std::size_t count, unsigned jobs, const Work &work) {
  std::atomic<std::size_t> next = 0;
  auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++)
      work(index);
  };
  std::vector<std::jthread> helpers;
  if (count > 1)
    helpers.resize(
        std::clamp<std::size_t>(jobs ? jobs : std::thread::hardware_concurrency(), 1, count) - 1);
  for (std::jthread &helper : helpers)
    helper = std::jthread(drain);
  drain();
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
      result = processFile(command, name);
    if (name == "-")
      name = "<stdin>";
  });

  if (command.format == Format::Text) {
    writeStandardError(renderText(results, command.style));
    writeFile("-", renderRequirements(results));
  } else {
    writeFile("-", command.format == Format::Json ? renderJson(results) : renderSarif(results));
  }
  Status worst = Status::Legal;
  for (const NamedResult &named : results)
    worst = std::max(worst, named.result.status);
  return worst;
}

} // namespace spirv_legal::tool
