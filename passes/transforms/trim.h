#pragma once

#include "resolve/resolution.h"

namespace spirv_legal {

/// Whether the rules see every use of the capability.
bool isTrimmable(Capability capability);

/// The declarations without those that are provably unused.
Declarations trim(const Subject &subject, const Target &target);

} // namespace spirv_legal
