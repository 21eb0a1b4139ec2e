#include "usage.h"

#include "output.h"
#include "spirv-legal/error.h"

#include <algorithm>
#include <string>

namespace spirv_legal::tool {
namespace {

/// The option that chooses one of these modes.
std::string optionFor(Modes modes) {
  return std::ranges::find_if(
             allOptions(),
             [&](const OptionSpec &option) { return option.isMode && (option.takenBy & modes); })
      ->name();
}

[[noreturn]] void refuse(const OptionSpec &option, const Command &command) {
  if (command.action == Action::Process)
    throw Error(option.name() + " requires " + optionFor(option.takenBy));
  const std::string mode = optionFor(modeOf(command.action));
  if (option.isPositional())
    throw Error(mode + " takes no input, but was given '" + command.inputs[0] + "'");
  throw Error(option.name() + " can't go with " + mode +
              (option.isMode ? "; run them one at a time" : ", which would ignore it"));
}

} // namespace

void refuseIgnoredOptions(const Command &command, const Arguments &arguments) {
  const bool hasMode = command.action != Action::Process;
  auto isIgnored = [&](const OptionSpec *option) {
    return !(option->takenBy & modeOf(command.action));
  };
  for (const OptionSpec *option : arguments.given)
    if (hasMode && option->isMode && isIgnored(option))
      refuse(*option, command);
  for (const OptionSpec *option : arguments.given) {
    // No mode needs colour, so every one takes --no-color.
    if (option->isMode || (option->name() == "--color" && !command.style.color))
      continue;
    if (isIgnored(option))
      refuse(*option, command);
    if (!hasMode && command.format != Format::Text &&
        (option->name() == "--color" || option->name() == "--error-limit"))
      throw Error(option->name() + " applies only to --format=text");
  }
}

void checkCombination(const Command &command, const Arguments &arguments) {
  const bool hasPass = !command.options.passes.empty();
  const bool writes = command.inPlace || !command.output.empty();
  const bool prints = command.format != Format::Text || command.options.reportRequirements;
  auto refuseIf = [](bool condition, const char *message) {
    if (condition)
      throw Error(message);
  };
  const bool hasJson = command.action == Action::PrintTarget || command.action == Action::Matrix;
  refuseIf(command.format != Format::Text && command.action != Action::Process &&
               (!hasJson || command.format != Format::Json),
           "this report isn't available in that format");
  refuseIf(command.format == Format::Sarif && command.options.reportRequirements,
           "--print-requirements is available as text or json");
  refuseIf(command.inPlace && !command.output.empty(), "--in-place can't go with --output");
  refuseIf(hasPass && !writes, "a pass needs somewhere to write: give -o FILE, -o - or --in-place");
  refuseIf(command.inPlace && !command.changesModules(),
           "--in-place needs --fix, --trim, --legalize, --drop-unsupported or --entry-point");
  refuseIf(prints && isStandardOutput(command.output),
           "the module and the report can't both go to standard output");
  refuseIf(command.inPlace && std::ranges::count(command.inputs, "-"),
           "--in-place can't replace standard input");
  refuseIf(std::ranges::count(command.inputs, "-") +
                   std::ranges::count(arguments.devices.files, "-") >
               1,
           "standard input can be read only once");
}

} // namespace spirv_legal::tool
