#pragma once

#include "module/float_formats.h"
#include "module/module.h"

namespace spirv_legal::float16 {

/// The 16-bit float that is being rewritten.
struct NarrowType {
  const FloatFormat &format;
  Traits trait;

  [[nodiscard]] bool isHalf() const { return trait == trait::kHalf; }
};

inline constexpr NarrowType kBFloat16{kBFloat16Format, trait::kBFloat16};
inline constexpr NarrowType kHalf{kHalfFormat, trait::kHalf};

} // namespace spirv_legal::float16
