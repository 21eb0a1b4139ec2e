#pragma once

#include "resolve/resolution.h"

namespace spirv_legal {

/// The declarations of `after`, without those that nothing uses and that either the target refuses
/// or something in `before` used.
Declarations withoutStaleDeclarations(const Subject &before, const Subject &after,
                                      const Target &target);

} // namespace spirv_legal
