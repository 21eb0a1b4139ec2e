// Which options go together. Each function throws Error for those that don't.
#pragma once

#include "options.h"

namespace spirv_legal::tool {

/// Refuses a second mode, and each option that the chosen mode would ignore.
void refuseIgnoredOptions(const Command &command, const Arguments &arguments);
void checkCombination(const Command &command, const Arguments &arguments);

} // namespace spirv_legal::tool
