#pragma once

#include "resolve/resolution.h"

namespace spirv_legal {

/// Whether the rules see every use of the capability.
bool isTrimmable(Capability capability);

/// In module order, the instructions whose meaning depends on FloatControls2 being declared, even
/// if Kernel enables them too: with it, fast-math flags that lack AllowContract forbid contraction.
std::vector<Offset> usesUnderFloatControls2(const Subject &subject);

/// The declarations without those that are provably unused.
Declarations trim(const Subject &subject, const Target &target);

} // namespace spirv_legal
