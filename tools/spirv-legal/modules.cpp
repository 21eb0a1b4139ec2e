#include "modules.h"

#include "folders.h"
#include "input_file.h"
#include "parallel.h"
#include "spirv-legal/error.h"

#include <algorithm>
#include <utility>

namespace spirv_legal::tool {

void forEachModule(
    const Command &command,
    const std::function<Conclusion(const std::string &name, const Module &)> &examine,
    const std::function<void(const NamedResult &)> &onUnreadable) {
  std::vector<FoundInput> inputs;
  for (const std::string &argument : command.inputs)
    std::ranges::move(expandFolder(argument), std::back_inserter(inputs));
  const ReadOptions readOptions = readOptionsOf(command.options);

  auto read = [&](const FoundInput &input) -> Conclusion {
    const std::string name = input.path == "-" ? "<stdin>" : input.path;
    std::string cause = input.error;
    try {
      if (cause.empty())
        return examine(name, Module::borrowing(InputFile(input.path).bytes(), readOptions));
    } catch (const Error &error) {
      cause = error.what();
    } catch (const std::bad_alloc &) {
      cause = "there isn't enough memory for this input";
    }
    return [&onUnreadable, name, cause] { onUnreadable({name, Result::unreadable(cause)}); };
  };
  std::vector<Conclusion> conclusions(inputs.size());
  inParallel(
      inputs.size(), command.jobs,
      [&](std::size_t index) { conclusions[index] = read(inputs[index]); },
      [&](std::size_t index) { std::exchange(conclusions[index], {})(); });
}

} // namespace spirv_legal::tool
