#include "command_line.h"

#include "devices.h"
#include "options.h"
#include "output.h"
#include "spirv-legal/error.h"
#include "usage.h"

#include <algorithm>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <map>
#include <unistd.h>

namespace spirv_legal::tool {
namespace {

void resolveTarget(Command &command, const Arguments &arguments) {
  Options &options = command.options;
  if (!options.validationEnvironment.empty())
    options.target.profiles.push_back(environmentProfile(options.validationEnvironment));
  if (!arguments.inputVersion.empty())
    options.inputVersion = Version::parse(arguments.inputVersion);
  if (!arguments.extensionLists.empty())
    options.target.profiles.push_back(extensionListProfile(arguments.extensionLists));
  if (command.action == Action::ListTargets)
    loadTargetFiles(command.catalog, arguments.devices.files);
  else if (command.action == Action::Matrix)
    command.columns = resolveColumns(command.catalog, arguments.devices);
  else
    std::ranges::move(command.action == Action::Select
                          ? resolveDevices(command.catalog, arguments.devices)
                          : resolveDevices(arguments.devices),
                      std::back_inserter(options.target.profiles));
}

void applySpecConstant(Options &options, const std::string &setting) {
  const char *const end = setting.data() + setting.size();
  std::uint32_t id = 0;
  const auto [sign, error] = std::from_chars(setting.data(), end, id);
  if (error != std::errc() || end - sign < 2 || *sign != '=')
    throw Error(
        "--spec-const takes a constant's SpecId and its value, such as 0=64, but was given '" +
        setting + "'");
  const std::string value(sign + 1, end);
  if (options.specConstants.try_emplace(id, value).first->second != value)
    throw Error("--spec-const gives constant " + std::to_string(id) + " two values");
}

void applyWarning(Options &options, const std::string &flag) {
  if (flag == "error" || flag == "no-error") {
    options.warningsAreErrors = flag == "error";
    return;
  }
  if (!flag.starts_with("no-") || !std::ranges::count(allRules(), flag.substr(3), &RuleInfo::name))
    throw Error("unknown warning option '-W" + flag +
                "'; write -Werror, or -Wno- and the rule that a warning ends with");
  options.disabledWarnings.insert(flag.substr(3));
}

void resolveReports(Command &command, const Arguments &arguments) {
  const std::map<std::string, Format> formats{
      {"text", Format::Text}, {"json", Format::Json}, {"sarif", Format::Sarif}};
  if (!formats.contains(arguments.format))
    throw Error("unknown format '" + arguments.format + "'; expected text, json or sarif");
  command.format = formats.at(arguments.format);
  for (const std::string &flag : arguments.warnings)
    applyWarning(command.options, flag);
  const std::size_t maxUses =
      arguments.maxUses.value_or(command.format == Format::Text ? command.options.maxUses : 0);
  command.options.maxUses = maxUses ? maxUses : SIZE_MAX;
  const char *terminal = std::getenv("TERM");
  const bool showsDiagnostics =
      (command.action == Action::Process || command.action == Action::WriteBaseline ||
       command.action == Action::Extract) &&
      command.format == Format::Text;
  command.style.color = arguments.color.value_or(showsDiagnostics && isatty(STDERR_FILENO) &&
                                                 !std::getenv("NO_COLOR") && terminal &&
                                                 std::string_view(terminal) != "dumb");
}

} // namespace

std::optional<Command> parseCommandLine(int argc, const char *const *argv) {
  Command command;
  const Arguments arguments = readArguments(argc, argv, command);
  if (!arguments.answer.empty()) {
    writeStandardOutput(arguments.answer);
    return std::nullopt;
  }
  for (const std::string &setting : arguments.specConstants)
    applySpecConstant(command.options, setting);
  resolveReports(command, arguments);
  refuseIgnoredOptions(command, arguments);
  if (command.inputs.empty() && command.action != Action::PrintTarget &&
      command.action != Action::ListTargets && command.action != Action::Explain) {
    if (isatty(STDIN_FILENO))
      throw Error("no input; name a file, or see --help");
    command.inputs = {"-"};
  }
  checkCombination(command, arguments);
  resolveTarget(command, arguments);
  return command;
}

} // namespace spirv_legal::tool
