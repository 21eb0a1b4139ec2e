#pragma once

#include "transforms/rewrite/builder.h"

namespace spirv_legal::atomics {

/// The integer in memory that holds a float, or why there is none.
struct Cell {
  Id pointer = 0;
  /// For a 16-bit float, the position of its lowest bit in the 32-bit word.
  Value shift = {};
  std::string_view refusal = {};
};

/// The width of the integer that holds a float of this width.
constexpr Word cellWidthFor(Word floatWidth) { return std::max<Word>(floatWidth, 32); }

} // namespace spirv_legal::atomics
