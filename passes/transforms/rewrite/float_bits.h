// Conversions between 32-bit floats and any row of the float table, which don't depend on how the
// device rounds. The narrow value is held in the low bits of a 32-bit integer; the rest are zero.
#pragma once

#include "module/float_formats.h"
#include "transforms/rewrite/lanes.h"

namespace spirv_legal {

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Up, Down, AlreadyExact };

/// Exact.
Value widenBits(Lanes &math, const FloatFormat &format, Value bits);

/// What rounds beyond the finite range becomes an infinity, or failing that a NaN, or failing that
/// the largest value. With `saturates` it is always the last. So is a NaN, in a format without any.
Value roundToBits(Lanes &math, const FloatFormat &format, Value wide, Rounding rounding,
                  bool saturates = false);

} // namespace spirv_legal
