// Picks lowerings for what a target can't take, and applies them.
#pragma once

#include "spirv-legal/process.h"
#include "transforms/draft.h"

namespace spirv_legal {

struct Lowering;

inline constexpr Rule kCannotLegalize{"cannot-legalize",
                                      "No rewrite of this use would compute the same"};

struct LegalizeOutcome {
  /// With their places in the draft as it was given. If there are any, the draft is unchanged.
  Problems refusals;
  /// In the order in which each was first applied. Empty if there are refusals.
  std::vector<AppliedLowering> applied;
};

/// Rewrites the uses that the target isn't known to take, and drops the declarations that it
/// refuses and nothing uses. It doesn't declare what the new code needs: a fix must follow.
LegalizeOutcome legalize(Draft &draft, const Target &target);
/// The same, with these lowerings in place of the built-in ones.
LegalizeOutcome legalize(Draft &draft, const Target &target,
                         std::span<const Lowering *const> lowerings);

/// False if no lowering would try to remove the requirement. It is cheap.
bool mayLower(const Subject &subject, const Requirement &requirement);
/// False unless the module's version is above the target's and a lowering would try to lower it.
bool mayLowerVersion(const Subject &subject, const Target &target);

} // namespace spirv_legal
