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

std::string describe(const VulkanNeed &need) {
  std::vector<std::string> ways;
  for (const VulkanNeed::Way &way : need.alternatives) {
    const std::string providers = join(way.providers, " or ");
    ways.push_back(way.feature.empty()
                       ? providers
                       : concat(way.isProperty ? "property " : "feature ", way.feature,
                                providers.empty() ? "" : concat(" (from ", providers, ")")));
  }
  return concat("Vulkan: ", join(ways, ", or "), "; for ", need.cause);
}

std::vector<std::string> linesFor(const RequirementsUnion &all) {
  std::vector<std::string> lines{"capabilities: " + join(all.capabilities)};
  if (!all.extensions.empty())
    lines.push_back("extensions: " + join(all.extensions));
  for (const VulkanNeed &need : all.vulkan)
    lines.push_back(describe(need));
  return lines;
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
  for (const VulkanNeed &need : requirements.vulkan)
    lines.push_back(describe(need));
  return lines;
}

class RequirementsReport final : public Report {
public:
  RequirementsReport(TextSink sink, bool alwaysUnites)
      : sink_(std::move(sink)), alwaysUnites_(alwaysUnites) {}

  void add(const NamedResult &named) override {
    if (const std::optional<Requirements> &requirements = named.result.requirements) {
      write(named.name, requirements->version, linesFor(named.name, *requirements),
            requirements->extensionList());
      all_.add(*requirements);
    }
  }

  void finish() override {
    if (all_.modules > (alwaysUnites_ ? 0 : 1))
      write("union of " + counted(all_.modules, "module"), all_.version, linesFor(all_),
            all_.extensionList());
  }

private:
  void write(std::string_view title, Version version, std::span<const std::string> lines,
             std::string_view extensionList) {
    std::string text = concat(printable(title), ": SPIR-V ", version.str(), "\n");
    for (const std::string &line : lines)
      text += concat("  ", printable(line), "\n");
    sink_(concat(text, "--spirv-ext=", extensionList, "\n"));
  }

  TextSink sink_;
  bool alwaysUnites_;
  RequirementsUnion all_;
};

} // namespace

std::unique_ptr<Report> requirementsReport(TextSink sink, bool alwaysUnites) {
  return std::make_unique<RequirementsReport>(std::move(sink), alwaysUnites);
}

} // namespace spirv_legal
