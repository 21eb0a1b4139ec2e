// Follows logical pointers back to the storage buffers that they may point into.
#pragma once

#include "module/module.h"

#include <unordered_set>

namespace spirv_legal {

/// The pointers that may come from more than one storage buffer variable.
std::unordered_set<Id> pointersIntoSeveralBuffers(const ModuleView &module);

} // namespace spirv_legal
