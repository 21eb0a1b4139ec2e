// --legalize counts a feature as present only where the target is known to have it.
#pragma once

#include "spirv-legal/target.h"

namespace spirv_legal {

/// The target without what is unknown or experimental on it.
Target withKnownSupportOnly(const Target &target);

} // namespace spirv_legal
