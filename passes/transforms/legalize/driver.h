// Picks lowerings for what a target can't take, and applies them.
#pragma once

#include "transforms/draft.h"

namespace spirv_legal {

inline constexpr Rule kCannotLegalize{"cannot-legalize",
                                      "No rewrite of this use would compute the same"};

struct LegalizeOutcome {
  /// With their places in the draft as it was given. If there are any, the draft is unchanged.
  Problems refusals;
};

/// Rewrites the uses that the target isn't known to take, and drops the declarations that it
/// refuses and nothing uses. It adds no declarations: a fix must follow.
LegalizeOutcome legalize(Draft &draft, const Target &target);

} // namespace spirv_legal
