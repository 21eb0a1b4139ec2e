#include "api/explain.h"

#include "module/reference_graph.h"
#include "module/resources.h"
#include "reports/locate.h"
#include "resolve/declaration_rules.h"
#include "resolve/met.h"
#include "resolve/usage.h"
#include "resolve/vulkan_needs.h"
#include "transforms/trim.h"

namespace spirv_legal {
namespace {

/// The declarations after a fix: for the target where it allows one, else for any.
Declarations completed(const Subject &subject, const Options &options) {
  Declarations declared = subject.declared;
  const Target any;
  for (const Target *target : {&options.target, &any})
    declared.add(resolve({subject.module, subject.analysis, declared}, *target,
                         options.disabledWarnings, true)
                     .additions);
  return declared;
}

/// The requirement that keeps the module from a lower version, given what it needs to declare.
std::optional<Requirement> versionSetter(const Subject &subject, const Usage &usage) {
  std::optional<Requirement> highest;
  auto consider = [&](const Requirement &requirement, const Requirement &cause) {
    const bool hasAnotherWay =
        isMet(requirement, Version{}, [&](auto feature) { return usage.has(feature); });
    if (!requirement.version || hasAnotherWay ||
        (highest && highest->version >= requirement.version))
      return;
    highest = cause;
    highest->version = requirement.version;
  };
  for (const auto &[capability, cause] : usage.capabilities)
    if (std::optional<Requirement> enabling = enablingRequirement(capability))
      consider(*enabling, cause);
  for (const auto &[name, cause] : usage.extensions)
    if (const grammar::ExtensionInfo *extension = grammar::findExtension(name);
        extension && extension->leastVersion() != Version{})
      consider({.version = extension->leastVersion()}, cause);
  for (const Requirement &requirement : subject.analysis.requirements)
    consider(requirement, requirement);
  return highest;
}

std::vector<Use> firstUses(const Draft &draft, std::span<const Requirement *const> causes) {
  std::vector<Offset> offsets;
  for (const Requirement *cause : causes)
    if (!cause->uses.empty())
      offsets.push_back(cause->uses.front());
  std::ranges::sort(offsets);
  const std::vector<Use> located = locate(draft.input().document, draft.origins(offsets));
  std::vector<Use> uses;
  for (const Requirement *cause : causes) {
    uses.push_back(
        cause->uses.empty()
            ? Use{}
            : located[std::ranges::lower_bound(offsets, cause->uses.front()) - offsets.begin()]);
    uses.back().subject = cause->subject;
  }
  return uses;
}

constexpr Rule kDeclared{"declared", ""};

struct Needs {
  /// The declarations after a fix and a trim.
  Declarations kept;
  Usage usage;
};

Needs needsOf(const Subject &subject, const Options &options) {
  const Declarations complete = completed(subject, options);
  const Subject fixed{subject.module, subject.analysis, complete};
  Declarations kept = trim(fixed, options.target);

  // What must stay is needed too, even if no rule can say why.
  Usage usage = findUsage({subject.module, subject.analysis, kept}, options.target, true);
  const DeclarationPlaces places(subject.module);
  const Requirement unexplained{.rule = &kDeclared,
                                .subject = "declarations whose uses aren't analysed"};
  for (Capability capability : kept.capabilities)
    if (auto [entry, isNew] = usage.capabilities.try_emplace(capability, unexplained); isNew)
      entry->second.uses = places.of(capability);
  addEnablingExtensions(usage, grammar::withImplied(kept.capabilities), fixed, options.target);
  for (const std::string &extension : kept.extensions)
    if (auto [entry, isNew] = usage.extensions.try_emplace(extension, unexplained); isNew)
      entry->second.uses = places.of(extension);
  return {std::move(kept), std::move(usage)};
}

/// For each entry point, which of the requirements it reaches.
std::vector<std::vector<bool>> requirementsReached(const Subject &subject) {
  const ReferenceGraph &graph = subject.module.references();
  const std::vector<Requirement> &requirements = subject.analysis.requirements;
  std::vector reached(subject.module.entryPoints().size(), std::vector<bool>(requirements.size()));
  for (std::size_t i = 0; i < requirements.size(); ++i) {
    const std::vector<Offset> &uses = requirements[i].uses;
    if (std::ranges::any_of(uses, [&](Offset use) { return graph.isModuleWide(use); }))
      for (std::vector<bool> &ofEntryPoint : reached)
        ofEntryPoint[i] = true;
    else
      for (ReferenceGraph::RootIndex root : graph.rootsReaching(uses))
        if (root < reached.size())
          reached[root][i] = true;
  }
  return reached;
}

/// Entry points that reach the same requirements have the same needs, so each set is worked out
/// once.
void addNeeds(std::vector<EntryPointResources> &entryPoints, const Subject &subject,
              const Options &options) {
  if (entryPoints.empty())
    return;
  std::vector<Requirement> summaries;
  summaries.reserve(subject.analysis.requirements.size());
  for (const Requirement &requirement : subject.analysis.requirements)
    summaries.push_back(withFirstUseOnly(requirement));
  std::unordered_map<std::vector<bool>, const EntryPointResources *> firstWith;
  for (auto entry = entryPoints.begin();
       const std::vector<bool> &reached : requirementsReached(subject)) {
    EntryPointResources &entryPoint = *entry++;
    if (auto [first, isNew] = firstWith.emplace(reached, &entryPoint); !isNew) {
      entryPoint.capabilities = first->second->capabilities;
      entryPoint.extensions = first->second->extensions;
      continue;
    }
    Analysis alone{.kind = subject.analysis.kind, .isComplete = subject.analysis.isComplete};
    for (std::size_t i = 0; i < reached.size(); ++i)
      if (reached[i])
        alone.requirements.push_back(summaries[i]);
    const Usage usage = needsOf({subject.module, alone, subject.declared}, options).usage;
    for (const auto &[capability, cause] : usage.capabilities)
      entryPoint.capabilities.push_back(grammar::nameOf(capability));
    for (const auto &[extension, cause] : usage.extensions)
      entryPoint.extensions.push_back(extension);
  }
}

} // namespace

Requirements explainRequirements(const Draft &draft, const Options &options) {
  const Subject subject = draft.subject();
  const auto [kept, usage] = needsOf(subject, options);
  const Declarations unused = subject.declared.without(kept);
  Requirements report{.version = subject.module.version(),
                      .unusedCapabilities = unused.capabilityNames(),
                      .unusedExtensions = {unused.extensions.begin(), unused.extensions.end()},
                      .entryPoints = measureEntryPoints(subject.module, options.specConstants)};
  if (isVulkan(options.target)) {
    Declarations declared = subject.declared;
    declared.add(kept);
    report.vulkan = vulkanNeeds({subject.module, subject.analysis, declared}, options.target);
  }
  addNeeds(report.entryPoints, subject, options);
  std::vector<const Requirement *> causes;
  const CapabilitySet declared = grammar::withImplied(subject.declared.capabilities);
  for (const auto &[capability, cause] : usage.capabilities) {
    report.needs.push_back({grammar::nameOf(capability), false, declared.contains(capability)});
    causes.push_back(&cause);
  }
  for (const auto &[name, cause] : usage.extensions) {
    report.needs.push_back({name, true, subject.declared.extensions.contains(name)});
    causes.push_back(&cause);
  }
  const std::optional<Requirement> setter = versionSetter(subject, usage);
  if (setter)
    causes.push_back(&*setter);

  const std::vector<Use> uses = firstUses(draft, causes);
  for (std::size_t i = 0; i < report.needs.size(); ++i) {
    report.needs[i].rule = causes[i]->rule->name;
    report.needs[i].use = uses[i];
  }
  if (setter) {
    report.lowestVersion = setter->version.value_or(Version{});
    report.lowestVersionUse = uses.back();
  }
  return report;
}

} // namespace spirv_legal
