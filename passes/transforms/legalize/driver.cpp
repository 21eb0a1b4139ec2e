#include "transforms/legalize/driver.h"

#include "resolve/known_support.h"
#include "transforms/legalize/legalize.h"

namespace spirv_legal {
namespace {

/// What the uses that have no rewrite need, in order to stay as they are.
Declarations neededByRefused(const Problems &refusals, const Analysis &analysis) {
  Declarations needed{.capabilities = {Capability::BFloat16TypeKHR}};
  for (const Problem &refusal : refusals)
    for (const Requirement &requirement : analysis.requirements)
      if (std::ranges::any_of(refusal.sources[0].uses, [&](Offset use) {
            return std::ranges::binary_search(requirement.uses, use);
          }))
        needed.capabilities.insert(requirement.capabilities.begin(),
                                   requirement.capabilities.end());
  return withPrerequisites(std::move(needed));
}

} // namespace

LegalizeOutcome legalize(Draft &draft, const Target &target) {
  Target known = withKnownSupportOnly(target, {});
  Legalization legalization = legalize(draft.module(), draft.analysis(), known);
  if (!legalization.refusals.empty()) {
    // With no rewrite for a use, unknown and experimental support stay warnings.
    known = withKnownSupportOnly(target, neededByRefused(legalization.refusals, draft.analysis()));
    legalization = legalize(draft.module(), draft.analysis(), known);
  }
  if (!legalization.refusals.empty())
    return {std::move(legalization.refusals)};
  const bool rewrites = !legalization.patch.empty();
  if (rewrites)
    draft.apply(std::move(legalization.patch));
  draft.declare(withoutStaleBFloat16(draft.subject(), known, rewrites));
  return {};
}

} // namespace spirv_legal
