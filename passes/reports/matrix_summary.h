// What a matrix says of one target, for both of its formats.
#pragma once

#include "spirv-legal/matrix.h"

namespace spirv_legal {

/// A shortfall, and the rows that have it.
struct SharedShortfall {
  /// The first row's.
  const Shortfall *shortfall;
  std::vector<std::size_t> rows;
};

/// Errors first, then by kind and name. The modules' own faults are left out.
std::vector<SharedShortfall> shortfallsInColumn(const Matrix &matrix, std::size_t column);

} // namespace spirv_legal
