#pragma once

#include "module/type_sizes.h"

namespace spirv_legal {

/// The work-group size, sub-group size and work-group memory of each entry point.
std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const SpecValues &specValues = {});
/// Which work-group variables count for an entry point. Counting all gives an upper bound, and
/// takes no reference graph.
enum class Counted : std::uint8_t { Reached, All };
std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const Constants &constants, Padding padding,
                                                    Counted counted = Counted::Reached);

/// Whether the work-group limits in Profile::limits apply. Mesh and task stages have their own.
bool hasComputeLimits(const ModuleView &module, const EntryPointResources &entry);

} // namespace spirv_legal
