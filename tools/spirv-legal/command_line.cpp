#include "command_line.h"

#include "devices.h"
#include "output.h"
#include "spirv-legal/error.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <set>
#include <unistd.h>

namespace spirv_legal::tool {
namespace {

constexpr const char *kTargetGroup = "Targets, which intersect";

/// Options as they were typed, before they are interpreted.
struct Arguments {
  std::vector<std::string> extensionLists, warnings, specConstants;
  DeviceArguments devices;
  std::string inputVersion, format = "text";
  std::optional<std::size_t> maxUses;
  std::optional<bool> color;
};

void declarePasses(CLI::App &app, Command &command) {
  app.option_defaults()->group("Passes, which run in this order however they are given");
  auto pass = [&](const char *name, Pass which, const char *help) {
    app.add_flag_callback(
           name, [&command, which] { command.options.passes.push_back(which); }, help)
        ->trigger_on_parse();
  };
  pass("--legalize", Pass::Legalize, "Rewrite the uses that the target can't take, then fix");
  pass("--drop-unsupported", Pass::DropUnsupported,
       "Remove each entry point and export that has an error on the target");
  pass("--fix", Pass::Fix, "Add the missing declarations that the target allows");
  pass("--trim", Pass::Trim, "Remove declarations that are provably unused");
}

void declareTargets(CLI::App &app, Command &command, Arguments &arguments) {
  app.option_defaults()->group(kTargetGroup);
  app.add_option("--spirv-ext", arguments.extensionLists,
                 "Allowed extensions, as for llc: +A,+B or all,-A (default: all)")
      ->type_name("LIST")
      ->allow_extra_args(false);
  app.add_option("--target-env", command.options.validationEnvironment,
                 "A spirv-val environment, such as vulkan1.3")
      ->type_name("ENV");
  app.add_option("--target", arguments.devices.ids,
                 "A GPU or a family, such as bmg or gfx90a:xnack+")
      ->type_name("ID")
      ->allow_extra_args(false);
  app.add_option("--target-file", arguments.devices.files,
                 "A target file, a Vulkan profile, or JSON from clinfo, vulkaninfo or gpuinfo")
      ->type_name("FILE")
      ->allow_extra_args(false);
}

void declareReports(CLI::App &app, Command &command, Arguments &arguments) {
  app.option_defaults()->group("Reports");
  auto action = [&](const char *name, Action which, const char *help) {
    return app.add_flag_callback(name, [&command, which] { command.action = which; }, help);
  };
  app.add_flag("--print-requirements", command.options.reportRequirements,
               "Print what each module needs, and why");
  CLI::Option *print = action("--print-target", Action::PrintTarget, "Print the resolved target");
  CLI::Option *list =
      action("--list-targets", Action::ListTargets, "Print the known targets")->excludes(print);
  CLI::Option *select =
      action("--select", Action::Select,
             "Print the best input for the target. An input may be PATH@ID or PATH@SELECTOR")
          ->excludes(print, list);
  CLI::Option *matrix = action("--matrix", Action::Matrix,
                               "Judge every input on each target separately. --target and "
                               "--target-file repeat, and the latter takes a folder")
                            ->excludes(print, list, select);
  CLI::Option *baseline =
      app.add_option("--write-baseline", command.baseline,
                     "Write the least target on which all the inputs are legal")
          ->type_name("FILE")
          ->each([&command](const std::string &) { command.action = Action::WriteBaseline; })
          ->excludes(print, list, select, matrix);
  app.add_option("--extract", command.extractFolder,
                 "Write each module in the inputs to a file of its own in this folder")
      ->type_name("FOLDER")
      ->each([&command](const std::string &) { command.action = Action::Extract; })
      ->excludes(print, list, select, matrix, baseline);
  app.add_option("--construct", command.constructs,
                 "The enclosing OpenMP constructs for --select, outermost first")
      ->type_name("A,B")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->needs(select);
  app.add_flag("--validate", command.options.validate,
               "After the check, run SPIRV-Tools' validator");
  app.add_option("--format", arguments.format,
                 "text goes to standard error; json and sarif to standard output")
      ->type_name("text|json|sarif");
  app.add_option(
         "-W", arguments.warnings,
         "-Werror makes warnings errors; -Wno-RULE neither reports nor fixes a rule's warnings")
      ->type_name("")
      ->allow_extra_args(false);
  app.add_option("--error-limit", command.style.errorLimit, "Show at most N errors (default: all)")
      ->type_name("N");
  app.add_option("--max-uses", arguments.maxUses,
                 "Show at most N uses of one cause; 0 shows all (default: 4 in text, else all)")
      ->type_name("N");
  app.add_flag("--color,!--no-color", arguments.color,
               "Colour diagnostics (default: on a terminal)");
}

void declareOptions(CLI::App &app, Command &command, Arguments &arguments) {
  app.add_option("input", command.inputs,
                 "Modules, folders, or objects, libraries, bundles and C text that hold modules; "
                 "- or none is standard input")
      ->type_name("");
  CLI::Option *output =
      app.add_option("-o,--output", command.output, "Write the module here; - is standard output")
          ->type_name("FILE");
  app.add_flag("--in-place", command.inPlace, "Replace each input that changes")->excludes(output);
  app.add_option("--entry-point", command.options.entryPoints,
                 "Keep only this entry point or export, and what it reaches; repeatable")
      ->type_name("NAME")
      ->allow_extra_args(false);
  app.add_option("--spec-const", arguments.specConstants,
                 "Judge with this value of a specialization constant; repeatable")
      ->type_name("ID=VALUE")
      ->allow_extra_args(false);
  app.add_option("--input-version", arguments.inputVersion,
                 "The version of assembly that states none (default: 1.4 for llc's text, else 1.6; "
                 "at most that of --target-env)")
      ->type_name("1.N");
  app.add_option("-j,--jobs", command.jobs,
                 "Modules to work on at once (default: one for each core)")
      ->type_name("N");
  app.set_version_flag("--version", "spirv-legal " + std::string(release()));
  declarePasses(app, command);
  declareTargets(app, command, arguments);
  declareReports(app, command, arguments);
  app.footer("Exit status: 0 if every module is legal, 1 if one is not, 2 for bad usage or "
             "unreadable input.");
}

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
    std::ranges::move(resolveDevices(command.catalog, arguments.devices),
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

/// Lists what each mode takes, so that a new option is refused until a mode is given it.
void refuseIgnoredOptions(const CLI::App &app, const Command &command) {
  using Names = std::set<std::string_view>;
  auto refuseOthers = [&](const std::string &mode, bool takesTargets, const Names &taken) {
    for (const CLI::Option *option : app.parse_order()) {
      const std::string name = option->get_name();
      const bool asksForNoColor = name == "--color" && !command.style.color;
      if (name != mode && name != "--format" && !asksForNoColor && !taken.contains(name) &&
          (!takesTargets || option->get_group() != kTargetGroup))
        throw Error(option->get_positional()
                        ? mode + " takes no input, but was given '" + command.inputs[0] + "'"
                        : std::string(name)
                              .append(" can't go with ")
                              .append(mode)
                              .append(", which would ignore it"));
    }
  };
  switch (command.action) {
  case Action::ListTargets: refuseOthers("--list-targets", false, {"--target-file"}); break;
  case Action::PrintTarget: refuseOthers("--print-target", true, {}); break;
  case Action::Select:
    refuseOthers("--select", true,
                 {"input", "--construct", "--input-version", "--validate", "-W", "--spec-const"});
    break;
  case Action::Matrix:
    refuseOthers("--matrix", true,
                 {"input", "--input-version", "--entry-point", "--spec-const", "-W", "--jobs"});
    break;
  case Action::WriteBaseline:
    refuseOthers("--write-baseline", false,
                 {"input", "--input-version", "--target-env", "--spec-const", "--validate", "-W",
                  "--jobs", "--color", "--error-limit", "--max-uses"});
    break;
  case Action::Extract:
    refuseOthers("--extract", false, {"input", "--input-version", "--jobs", "--color"});
    break;
  case Action::Process:
    if (command.format != Format::Text && (app.count("--error-limit") || command.style.color))
      throw Error(std::string(command.style.color ? "--color" : "--error-limit") +
                  " applies only to --format=text");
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

} // namespace

std::optional<Command> parseCommandLine(int argc, const char *const *argv) {
  CLI::App app("Checks that a SPIR-V module declares the capabilities and extensions that it uses, "
               "and fixes it.",
               "spirv-legal");
  Command command;
  Arguments arguments;
  declareOptions(app, command, arguments);
  try {
    app.parse(reversedArguments(argc, argv));
  } catch (const CLI::Success &request) {
    std::ostringstream text;
    app.exit(request, text);
    writeStandardOutput(text.str());
    return std::nullopt;
  } catch (const CLI::ParseError &error) {
    throw Error(std::string(error.what()) + "; see --help");
  }
  if (command.inputs.empty() && command.action != Action::PrintTarget &&
      command.action != Action::ListTargets) {
    if (isatty(STDIN_FILENO))
      throw Error("no input; name a file, or see --help");
    command.inputs = {"-"};
  }
  for (const std::string &setting : arguments.specConstants)
    applySpecConstant(command.options, setting);
  resolveReports(command, arguments);
  refuseIgnoredOptions(app, command);
  checkCombination(command, arguments);
  resolveTarget(command, arguments);
  return command;
}

} // namespace spirv_legal::tool
