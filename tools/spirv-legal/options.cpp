#include "options.h"

#include "help.h"
#include "spirv-legal/error.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>
#include <utility>

namespace spirv_legal::tool {

/// Declares one option to CLI11, and says where its value goes.
struct Binding {
  CLI::App &app;
  const OptionSpec &spec;
  Command &command;
  Arguments &arguments;

  template <typename Value> void flag(Value &value) const {
    app.add_flag(std::string(spec.names), value);
  }
  template <typename Value> CLI::Option *option(Value &value) const {
    return app.add_option(std::string(spec.names), value)
        ->type_name(std::string(spec.value))
        ->allow_extra_args(spec.isPositional());
  }
  void pass(Pass which) const {
    app.add_flag_callback(std::string(spec.names),
                          [&passes = command.options.passes, which] { passes.push_back(which); })
        ->trigger_on_parse();
  }
  void mode(Action which) const {
    app.add_flag_callback(std::string(spec.names),
                          [&action = command.action, which] { action = which; });
  }
  void mode(Action which, std::string &value) const {
    option(value)->each([&action = command.action, which](const std::string &) { action = which; });
  }
};

namespace {

constexpr Modes kProcess = modeOf(Action::Process), kSelect = modeOf(Action::Select),
                kMatrix = modeOf(Action::Matrix), kBaseline = modeOf(Action::WriteBaseline),
                kExtract = modeOf(Action::Extract), kPrintTarget = modeOf(Action::PrintTarget),
                kListTargets = modeOf(Action::ListTargets), kExplain = modeOf(Action::Explain);
constexpr Modes kChecking = kProcess | kSelect | kMatrix | kBaseline;
constexpr Modes kTargeting = kProcess | kSelect | kMatrix | kPrintTarget;
constexpr Modes kEveryMode = ~0U;
constexpr bool kIsMode = true;

constexpr OptionSpec kOptions[] = {
    {Task::Check, "INPUT", "",
     "A module, a folder, or an object, library, bundle or C text that holds\n"
     "modules; - or none is standard input",
     kChecking | kExtract, [](const Binding &to) { to.option(to.command.inputs); }},
    {Task::Check, "--validate", "", "After the check, run SPIRV-Tools' validator",
     kProcess | kSelect | kBaseline,
     [](const Binding &to) { to.flag(to.command.options.validate); }},
    {Task::Check, "-W", "error|no-RULE",
     "Make warnings errors; neither report nor fix a rule's warnings", kChecking,
     [](const Binding &to) { to.option(to.arguments.warnings); }},
    {Task::Check, "--entry-point", "NAME",
     "Keep only this entry point or export, and what it reaches; repeatable", kProcess | kMatrix,
     [](const Binding &to) { to.option(to.command.options.entryPoints); }},
    {Task::Check, "--spec-const", "ID=VALUE",
     "Check with this value of a specialization constant; repeatable", kChecking,
     [](const Binding &to) { to.option(to.arguments.specConstants); }},
    {Task::Check, "--input-version", "1.N",
     "The version of assembly that states none (default: 1.4 for llc's text,\n"
     "else 1.6; at most that of --target-env)",
     kChecking | kExtract, [](const Binding &to) { to.option(to.arguments.inputVersion); }},
    {Task::Check, "-j,--jobs", "N", "Modules to work on at once (default: one for each core)",
     kProcess | kMatrix | kBaseline | kExtract,
     [](const Binding &to) { to.option(to.command.jobs); }},

    {Task::Fix, "--legalize", "", "Rewrite the uses that the target doesn't support, then fix",
     kProcess, [](const Binding &to) { to.pass(Pass::Legalize); }},
    {Task::Fix, "--drop-unsupported", "",
     "Remove each entry point and export that has an error on the target", kProcess,
     [](const Binding &to) { to.pass(Pass::DropUnsupported); }},
    {Task::Fix, "--fix", "", "Add the missing declarations that the target allows", kProcess,
     [](const Binding &to) { to.pass(Pass::Fix); }},
    {Task::Fix, "--trim", "", "Remove declarations that are provably unused", kProcess,
     [](const Binding &to) { to.pass(Pass::Trim); }},
    {Task::Fix, "-o,--output", "FILE", "Write the module here; - is standard output", kProcess,
     [](const Binding &to) { to.option(to.command.output); }},
    {Task::Fix, "--in-place", "", "Replace each input that changes", kProcess,
     [](const Binding &to) { to.flag(to.command.inPlace); }},

    {Task::Device, "--target", "ID", "A GPU or a family, such as bmg or gfx90a:xnack+", kTargeting,
     [](const Binding &to) { to.option(to.arguments.devices.ids); }},
    {Task::Device, "--target-file", "FILE",
     "A target file, Vulkan profile, or JSON from clinfo, vulkaninfo or gpuinfo",
     kTargeting | kListTargets, [](const Binding &to) { to.option(to.arguments.devices.files); }},
    {Task::Device, "--target-env", "ENV", "A spirv-val environment, such as vulkan1.3",
     kTargeting | kBaseline,
     [](const Binding &to) { to.option(to.command.options.validationEnvironment); }},
    {Task::Device, "--spirv-ext", "LIST",
     "Allowed extensions, as for llc: +A,+B or all,-A (default: all)", kTargeting,
     [](const Binding &to) { to.option(to.arguments.extensionLists); }},
    {Task::Device, "--list-targets", "", "Print the known GPUs and families", kListTargets,
     [](const Binding &to) { to.mode(Action::ListTargets); }, kIsMode},
    {Task::Device, "--print-target", "", "Print what the chosen target supports", kPrintTarget,
     [](const Binding &to) { to.mode(Action::PrintTarget); }, kIsMode},

    {Task::ManyDevices, "--matrix", "",
     "Check every input on each target separately. --target and --target-file\n"
     "repeat, and the latter takes a folder",
     kMatrix, [](const Binding &to) { to.mode(Action::Matrix); }, kIsMode},
    {Task::ManyDevices, "--write-baseline", "FILE",
     "Write the smallest target on which all the inputs are legal", kBaseline,
     [](const Binding &to) { to.mode(Action::WriteBaseline, to.command.baseline); }, kIsMode},

    {Task::ShippedFiles, "--extract", "FOLDER",
     "Write each module in the inputs to a file of its own in this folder", kExtract,
     [](const Binding &to) { to.mode(Action::Extract, to.command.extractFolder); }, kIsMode},
    {Task::ShippedFiles, "--select", "",
     "Print the best input for the target; one may be PATH@ID or PATH@SELECTOR", kSelect,
     [](const Binding &to) { to.mode(Action::Select); }, kIsMode},
    {Task::ShippedFiles, "--construct", "A,B",
     "The enclosing OpenMP constructs for --select, outermost first", kSelect,
     [](const Binding &to) { to.option(to.command.constructs)->delimiter(','); }},

    {Task::Reports, "--print-requirements", "", "Print what each module needs, and why", kProcess,
     [](const Binding &to) { to.flag(to.command.options.reportRequirements); }},
    {Task::Reports, "--format", "FORMAT",
     "text (to standard error), or json or sarif (to standard output)", kEveryMode,
     [](const Binding &to) { to.option(to.arguments.format); }},
    {Task::Reports, "--error-limit", "N", "Show at most N errors (default: all)",
     kProcess | kBaseline, [](const Binding &to) { to.option(to.command.style.errorLimit); }},
    {Task::Reports, "--max-uses", "N",
     "Show at most N uses of one cause; 0 is all (default: 4 in text, else all)",
     kProcess | kBaseline, [](const Binding &to) { to.option(to.arguments.maxUses); }},
    {Task::Reports, "--color,!--no-color", "", "Colour diagnostics (default: on a terminal)",
     kProcess | kBaseline | kExtract, [](const Binding &to) { to.flag(to.arguments.color); }},

    {Task::Help, "--explain", "RULE",
     "Print a rule's reason, example and fix; --explain=all lists the rules", kExplain,
     [](const Binding &to) { to.mode(Action::Explain, to.command.rule); }, kIsMode},
    {Task::Help, "--version", "", "Print the version", kEveryMode,
     [](const Binding &to) {
       to.app.set_version_flag("--version", "spirv-legal " + std::string(release()));
     }},
    {Task::Help, "-h,--help", "", "Print this help", kEveryMode, nullptr}};

/// CLI11 takes the next argument as the value of `--option=`, but llc's empty list is spelled so.
std::vector<std::string> reversedArguments(int argc, const char *const *argv) {
  std::vector<std::string> arguments;
  for (int i = argc - 1; i > 0; --i) {
    const std::string_view argument = argv[i];
    if (argument == "--spirv-ext=")
      arguments.emplace_back("--spirv-ext=,");
    else if (argument.starts_with("--") && argument.find('=') == argument.size() - 1)
      throw Error(std::string(argument) + " needs a value");
    else if (argument.empty() && std::string_view(argv[i - 1]) != "--spirv-ext")
      throw Error(std::string(argv[i - 1]) +
                  " needs a value, but is followed by an empty argument");
    else
      arguments.emplace_back(argument);
  }
  return arguments;
}

/// Declaring every option to CLI11 would cost twice as much as checking a small shader. An option
/// that no argument spells can't take part in the parse, so it is left out.
bool mayBeGiven(const OptionSpec &spec, std::span<const std::string_view> dashed) {
  return spec.isPositional() || std::ranges::any_of(dashed, [&](std::string_view argument) {
           // Short options can be run together, so any one brings in all of them.
           return argument.starts_with("--")
                      ? spec.names.find(argument.substr(0, argument.find('='))) != std::string::npos
                      : !spec.names.starts_with("--");
         });
}

} // namespace

std::string OptionSpec::name() const {
  const std::size_t firstLong = names.find("--");
  const std::string_view rest =
      firstLong == std::string_view::npos ? names : names.substr(firstLong);
  return std::string(rest.substr(0, rest.find(',')));
}

std::span<const OptionSpec> allOptions() { return kOptions; }

Arguments readArguments(int argc, const char *const *argv, Command &command) {
  std::vector<std::string_view> dashed;
  for (int i = 1; i < argc; ++i)
    if (argv[i][0] == '-')
      dashed.emplace_back(argv[i]);

  Arguments arguments;
  CLI::App app;
  std::map<const CLI::Option *, const OptionSpec *> specs;
  for (const OptionSpec &spec : kOptions)
    if (spec.bind && mayBeGiven(spec, dashed)) {
      spec.bind({app, spec, command, arguments});
      specs[app.get_options().back()] = &spec;
    }
  try {
    app.parse(reversedArguments(argc, argv));
  } catch (const CLI::CallForHelp &) {
    return {.answer = helpText()};
  } catch (const CLI::CallForVersion &version) {
    return {.answer = std::string(version.what()) + "\n"};
  } catch (const CLI::ParseError &error) {
    throw Error(std::string(error.what()) + "; see --help");
  }
  for (const CLI::Option *option : app.parse_order())
    if (const auto found = specs.find(option); found != specs.end())
      arguments.given.push_back(found->second);
  return arguments;
}

} // namespace spirv_legal::tool
