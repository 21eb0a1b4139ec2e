#include "grammar/grammar.h"
#include "reports/wording.h"

namespace spirv_legal {
namespace {

std::string describe(const Quantity &quantity) {
  return concat(quantity.value,
                quantity.dependsOnSpecConstant ? " (depends on a specialization constant)" : "",
                quantity.dependsOnArgument ? " (plus a kernel argument)" : "");
}

std::string describe(const EntryPointResources &entry) {
  std::vector<std::string> sizes;
  sizes.reserve(entry.workGroupSize.size());
  for (const Quantity &size : entry.workGroupSize)
    sizes.push_back(describe(size));
  return concat("entry point ", quote(entry.name), ": work-group size ",
                sizes.empty() ? "set at launch" : join(sizes, " x "), ", sub-group size ",
                entry.subGroupSize ? concat(*entry.subGroupSize) : "any",
                ", bytes of work-group memory ", describe(entry.workGroupMemory));
}

std::vector<std::string> linesFor(std::string_view input, const Requirements &requirements) {
  std::vector<std::string> lines;
  auto addUse = [&](const Use &use) {
    if (!use.instruction.empty())
      lines.push_back(concat("    ", placeOf(input, use), ": ", use.instruction));
  };
  for (const NeededDeclaration &need : requirements.needs) {
    lines.push_back(concat(need.isExtension ? "extension " : "capability ", need.name,
                           need.isDeclared ? "" : " (missing)", ": ", need.use.subject, " [",
                           need.rule, "]"));
    addUse(need.use);
  }
  for (const std::string &name : requirements.unusedCapabilities)
    lines.push_back("unused capability " + name);
  for (const std::string &name : requirements.unusedExtensions)
    lines.push_back("unused extension " + name);
  const std::optional<Use> &cause = requirements.lowestVersionUse;
  lines.push_back(concat("lowest version ", requirements.lowestVersion.str(),
                         cause ? ": " + cause->subject : ""));
  if (cause)
    addUse(*cause);
  for (const EntryPointResources &entry : requirements.entryPoints) {
    lines.push_back(describe(entry));
    if (!entry.capabilities.empty())
      lines.push_back("    needs capabilities: " + join(entry.capabilities));
    if (!entry.extensions.empty())
      lines.push_back("    needs extensions: " + join(entry.extensions));
  }
  return lines;
}

} // namespace

std::string Requirements::extensionList() const {
  std::vector<std::string> items;
  for (const NeededDeclaration &need : needs)
    if (need.isExtension && grammar::findExtension(need.name))
      items.push_back("+" + need.name);
  return join(items, ",");
}

std::string renderRequirements(std::span<const NamedResult> results) {
  std::string out;
  for (const auto &[name, result] : results) {
    if (!result.requirements)
      continue;
    out += concat(printable(name), ": SPIR-V ", result.requirements->version.str(), "\n");
    for (const std::string &line : linesFor(name, *result.requirements))
      out += concat("  ", printable(line), "\n");
    out += concat("--spirv-ext=", result.requirements->extensionList(), "\n");
  }
  return out;
}

} // namespace spirv_legal
