// What a matrix says of each target, for both of its formats.
#pragma once

#include "spirv-legal/matrix.h"

namespace spirv_legal {

/// A shortfall, and the rows that have it.
struct SharedShortfall {
  /// The first row's.
  const Shortfall *shortfall;
  std::vector<std::size_t> rows;
};

/// For each column: errors first, then by kind and name. The modules' own faults are left out.
std::vector<std::vector<SharedShortfall>> shortfallsByColumn(const Matrix &matrix);

} // namespace spirv_legal
