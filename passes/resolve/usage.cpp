#include "resolve/usage.h"

#include "resolve/declaration_rules.h"
#include "resolve/met.h"

namespace spirv_legal {
namespace {

/// The alternatives that are declared, leaving out those that the target refuses unless all are.
template <typename Feature, typename Declared>
std::vector<Feature> presentAmong(std::vector<Feature> features, const Declared &declared,
                                  const Environment &environment) {
  std::erase_if(features, [&](const Feature &feature) { return !declared.contains(feature); });
  auto isRefused = [&](const Feature &feature) { return !environment.allows(feature); };
  if (!std::ranges::all_of(features, isRefused))
    std::erase_if(features, isRefused);
  return features;
}

struct Reliance {
  const Requirement *requirement;
  std::vector<Capability> capabilities;
  std::vector<std::string_view> extensions;
};

void record(Usage &usage, const Reliance &reliance, bool needsOnlyOne) {
  auto isInUse = [&](auto feature) { return usage.has(feature); };
  if (needsOnlyOne && (std::ranges::any_of(reliance.capabilities, isInUse) ||
                       std::ranges::any_of(reliance.extensions, isInUse)))
    return;
  for (Capability capability : reliance.capabilities) {
    usage.capabilities.try_emplace(capability, withFirstUseOnly(*reliance.requirement));
    if (needsOnlyOne)
      return;
  }
  for (std::string_view extension : reliance.extensions) {
    usage.extensions.try_emplace(std::string(extension), withFirstUseOnly(*reliance.requirement));
    if (needsOnlyOne)
      return;
  }
}

} // namespace

Requirement withFirstUseOnly(const Requirement &requirement) {
  Requirement summary = requirement;
  summary.uses = {requirement.uses.begin(), requirement.uses.begin() + !requirement.uses.empty()};
  return summary;
}

Usage findUsage(const Subject &subject, const Target &target, bool strict) {
  const Environment environment(subject.module, subject.analysis.kind, target);
  const Version version = (strict ? environment : environment.atCertainVersion()).version();
  const CapabilitySet declared = grammar::withImplied(subject.declared.capabilities);
  // Those with the fewest alternatives come first, since theirs may serve the rest.
  std::multimap<std::size_t, Reliance> reliances;
  for (const Requirement &requirement : subject.analysis.requirements) {
    if ((strict && requirement.level == Level::Keep) || isMetByVersion(requirement, version))
      continue;
    Reliance reliance{
        &requirement, presentAmong(requirement.capabilities, declared, environment),
        presentAmong(requirement.extensions, subject.declared.extensions, environment)};
    const std::size_t alternatives = reliance.capabilities.size() + reliance.extensions.size();
    reliances.emplace(alternatives, std::move(reliance));
  }
  Usage usage;
  for (const auto &[alternatives, reliance] : reliances) {
    // The grammar doesn't say which of its alternatives a use really relies on.
    const Requirement &requirement = *reliance.requirement;
    record(usage, reliance,
           strict || (!requirement.fromGrammar && requirement.level != Level::Keep));
  }
  return usage;
}

void addEnablingExtensions(Usage &usage, const CapabilitySet &capabilities, const Subject &subject,
                           const Target &target) {
  const Environment environment(subject.module, subject.analysis.kind, target);
  const DeclarationPlaces places(subject.module);
  for (Capability capability : capabilities) {
    std::optional<Requirement> cause = enablingRequirement(capability);
    if (!cause)
      continue;
    cause->uses = places.of(capability);
    if (auto used = usage.capabilities.find(capability); used != usage.capabilities.end())
      cause = used->second;
    record(usage,
           {&*cause,
            {},
            presentAmong(environment.atCertainVersion().enablingExtensions(capability),
                         subject.declared.extensions, environment)},
           false);
  }
}

} // namespace spirv_legal
