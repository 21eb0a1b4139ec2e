#pragma once

#include "module/type_sizes.h"

namespace spirv_legal {

/// The work-group size, sub-group size and work-group memory of each entry point.
std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const SpecValues &specValues = {});
std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const Constants &constants, Padding padding);

/// Whether the work-group limits in Profile::limits apply. Mesh and task stages have their own.
bool hasComputeLimits(const ModuleView &module, const EntryPointResources &entry);

} // namespace spirv_legal
