#pragma once

#include <cstddef>
#include <functional>

namespace spirv_legal::tool {

using IndexedStep = std::function<void(std::size_t)>;

/// Calls `work` with each index below `count`, on at most `jobs` threads, or on one for each core
/// if that is 0. `report` follows it for each index, in order and one at a time. An exception from
/// either stops the rest, and is passed on.
void inParallel(std::size_t count, unsigned jobs, const IndexedStep &work,
                const IndexedStep &report);

} // namespace spirv_legal::tool
