#include "transforms/legalize/stale_declarations.h"

#include "resolve/usage.h"
#include "transforms/trim.h"

namespace spirv_legal {
namespace {

/// Adds the allowed alternatives if a declared one is refused, so that the latter counts as unused.
template <typename Feature, typename Set>
void addStandIns(const std::vector<Feature> &alternatives, Set &declared,
                 const Environment &environment) {
  if (std::ranges::any_of(alternatives, [&](const Feature &one) {
        return declared.contains(one) && !environment.allows(one);
      }))
    for (const Feature &one : alternatives)
      if (environment.allows(one))
        declared.emplace(one);
}

/// What the instructions that we know rely on, whether it is written or only implied.
Declarations inUse(const Subject &subject, const Target &target) {
  const Environment environment(subject.module, subject.analysis.kind, target);
  Declarations candidates{grammar::withImplied(subject.declared.capabilities),
                          subject.declared.extensions};
  for (const Requirement &requirement : subject.analysis.requirements) {
    addStandIns(requirement.extensions, candidates.extensions, environment);
    // The grammar doesn't say which of its capabilities a use really relies on.
    if (!requirement.fromGrammar && requirement.level != Level::Keep)
      addStandIns(requirement.capabilities, candidates.capabilities, environment);
  }
  for (Capability capability : candidates.capabilities)
    addStandIns(environment.enablingExtensions(capability), candidates.extensions, environment);
  if (subject.analysis.isComplete)
    return trim({subject.module, subject.analysis, candidates}, target);
  Analysis visible = subject.analysis;
  visible.isComplete = true;
  return trim({subject.module, visible, candidates}, target);
}

} // namespace

Declarations withoutStaleDeclarations(const Subject &before, const Subject &after,
                                      const Target &target) {
  const Environment environment(after.module, after.analysis.kind, target);
  const Declarations used = inUse(after, target);
  const Declarations usedBefore = &before.module == &after.module ? used : inUse(before, target);
  auto isStale = [&](const auto &feature, const auto &now, const auto &earlier) {
    const bool isRefused = !environment.allows(feature);
    // An instruction that we don't know may rely on anything.
    return !now.contains(feature) &&
           (after.analysis.isComplete ? isRefused || earlier.contains(feature)
                                      : isRefused && earlier.contains(feature));
  };

  Declarations kept = after.declared;
  std::erase_if(kept.capabilities, [&](Capability capability) {
    return isStale(capability, used.capabilities, usedBefore.capabilities);
  });
  // A dropped capability may have been all that implied one in use.
  CapabilitySet supplied = grammar::withImplied(kept.capabilities);
  for (Capability implied : grammar::withImplied(after.declared.capabilities))
    if (used.capabilities.contains(implied) && !supplied.contains(implied)) {
      kept.capabilities.insert(implied);
      grammar::addWithImplied(supplied, implied);
    }

  Usage enabling;
  addEnablingExtensions(enabling, supplied, after, target);
  std::erase_if(kept.extensions, [&](const std::string &extension) {
    const std::string_view name = extension;
    return isStale(name, used.extensions, usedBefore.extensions) &&
           !(enabling.extensions.contains(name) && environment.allows(name));
  });
  return kept;
}

} // namespace spirv_legal
