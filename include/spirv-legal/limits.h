// Input past these limits is refused. Below them, time and memory are linear in its size.
#pragma once

#include <cstddef>
#include <cstdint>

namespace spirv_legal {

inline constexpr std::size_t kMaxInputBytes = std::size_t{256} << 20;
/// Four times the bound that the specification asks consumers to support.
inline constexpr std::uint32_t kMaxIdBound = 1U << 24;
/// Four times the depth of structures that the specification asks consumers to support.
inline constexpr unsigned kMaxTypeDepth = 1024;

} // namespace spirv_legal
