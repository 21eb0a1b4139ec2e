#pragma once

#include <cstddef>
#include <functional>

namespace spirv_legal::tool {

/// Calls `work` with each index below `count`, on `jobs` threads, or on one for each core if that
/// is 0.
void inParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)> &work);

} // namespace spirv_legal::tool
