#pragma once

#include <cstddef>

namespace spirv_legal::tool {

/// Asks for huge pages for the work on an input of this size. On a large module, faulting small
/// pages in one at a time takes as long as the analysis. Call it before there are other threads.
void prepareHeap(std::size_t inputBytes);

} // namespace spirv_legal::tool
