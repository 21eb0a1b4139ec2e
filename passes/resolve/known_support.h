// --legalize counts a feature as present only where the target is known to have it.
#pragma once

#include "module/declarations.h"
#include "spirv-legal/target.h"

namespace spirv_legal {

/// The target without what is unknown or experimental on it, other than `spared`.
Target withKnownSupportOnly(const Target &target, const Declarations &spared);

/// The capabilities, all that they imply, and every extension that enables one of those.
Declarations withPrerequisites(Declarations features);

} // namespace spirv_legal
