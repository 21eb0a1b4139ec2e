#pragma once

#include "module/module.h"

namespace spirv_legal {

/// The first instruction in each function that depends on one of these globals, or that one of
/// these decorations or modes applies to.
std::vector<Offset> firstDependentsInFunctions(const ModuleView &module,
                                               std::span<const Offset> uses);

} // namespace spirv_legal
