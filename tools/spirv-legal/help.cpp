#include "help.h"

#include "options.h"
#include "spirv-legal/error.h"
#include "spirv-legal/rule_help.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace spirv_legal::tool {
namespace {

constexpr std::string_view kIntroduction =
    R"(Checks and fixes the capabilities and extensions that SPIR-V modules declare.

Usage: spirv-legal [OPTION]... [INPUT]...

  spirv-legal shaders/                                   Check every module in a folder
  spirv-legal --fix in.spv -o out.spv                    Add what a module fails to declare
  spirv-legal --target-file=gpu.json shader.spv          Check against a vulkaninfo or clinfo dump
  spirv-legal --target=dg2 --legalize in.spv -o out.spv  Rewrite what a GPU doesn't support
)";

constexpr std::pair<Task, std::string_view> kHeadings[] = {
    {Task::Check, "Check"},
    {Task::Fix, "Fix (passes run in this order, and need -o or --in-place)"},
    {Task::Device, "Choose a device (a module must suit all that you give)"},
    {Task::ManyDevices, "Many devices and baselines"},
    {Task::ShippedFiles, "Shipped files"},
    {Task::Reports, "Reports"},
    {Task::Help, "Help"}};

/// Indents each line of the description to the same column.
std::string row(std::string label, std::string_view description) {
  constexpr std::size_t kColumn = 26;
  label.resize(std::max(label.size() + 2, kColumn), ' ');
  for (const char letter : description) {
    label += letter;
    if (letter == '\n')
      label.append(kColumn, ' ');
  }
  return label + '\n';
}

std::string labelOf(const OptionSpec &option) {
  std::string label = "  ";
  for (const char letter : option.names)
    if (letter == ',')
      label += ", ";
    else if (letter != '!')
      label += letter;
  if (!option.value.empty() && option.name().starts_with("--"))
    label += '=';
  return label.append(option.value);
}

std::string listRules() {
  std::vector<RuleInfo> rules = allRules();
  std::ranges::sort(rules, {}, &RuleInfo::name);
  std::string text;
  for (const RuleInfo &rule : rules)
    text += row(std::string(rule.name), rule.summary);
  return text;
}

} // namespace

std::string helpText() {
  std::string text(kIntroduction);
  for (const auto &[task, heading] : kHeadings) {
    text.append("\n").append(heading).append(":\n");
    for (const OptionSpec &option : allOptions())
      if (option.task == task)
        text += row(labelOf(option), option.help);
  }
  return text + "\nExit status: 0 if every module is legal, 1 if one is not, 2 for bad usage or "
                "unreadable input.\n";
}

std::string explainRule(std::string_view rule) {
  if (rule == "all")
    return listRules();
  if (rule.starts_with('[') && rule.ends_with(']'))
    rule = rule.substr(1, rule.size() - 2);
  try {
    return std::string(ruleHelp(rule).text);
  } catch (const Error &unknown) {
    throw Error(std::string(unknown.what()) + " (--explain=all lists the rules)");
  }
}

} // namespace spirv_legal::tool
