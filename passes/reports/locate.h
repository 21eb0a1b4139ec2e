#pragma once

#include "formats/document.h"
#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

/// Describes the instructions at these offsets, in one pass. Leaves the subjects empty.
std::vector<Use> locate(const Document &document, std::span<const Offset> sortedOffsets);

/// The first instruction in each function that depends on one of these globals, or that one of
/// these decorations or modes applies to.
std::vector<Offset> firstDependentsInFunctions(const Module &module, std::span<const Offset> uses);

} // namespace spirv_legal
