// What both the rules and the targets know of the keys of Profile::features and deviceLimits.
#pragma once

#include <string_view>

namespace spirv_legal {

/// cl_ext_float_atomics' features for loads, stores and exchanges, which have no capability.
inline constexpr std::string_view kHalfAtomicsInGlobalMemory =
    "__opencl_c_ext_fp16_global_atomic_load_store";
inline constexpr std::string_view kHalfAtomicsInLocalMemory =
    "__opencl_c_ext_fp16_local_atomic_load_store";

inline bool isLowerBound(std::string_view limit) { return limit.starts_with("min"); }

} // namespace spirv_legal
