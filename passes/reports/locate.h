#pragma once

#include "formats/document.h"
#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

/// Describes the instructions at these offsets, in one pass. Leaves the subjects empty.
std::vector<Use> locate(const Document &document, std::span<const Offset> sortedOffsets);

} // namespace spirv_legal
