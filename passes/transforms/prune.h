#pragma once

#include "module/patch.h"
#include "module/reference_graph.h"

namespace spirv_legal {

/// A finished patch that removes all that these roots don't reach, with its names, decorations and
/// debug information. It leaves OpCapability and OpExtension alone, and never adds to the size.
Patch keepOnly(const ModuleView &module, std::span<const ReferenceGraph::RootIndex> kept);

} // namespace spirv_legal
