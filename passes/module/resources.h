#pragma once

#include "module/module.h"
#include "spirv-legal/requirements.h"

namespace spirv_legal {

/// The work-group size, sub-group size and work-group memory of each entry point.
std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module);

} // namespace spirv_legal
