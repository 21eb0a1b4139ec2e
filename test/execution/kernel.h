#pragma once

#include "operations.h"

namespace execution {

/// The bytes in a scalar whose type has this letter in a signature.
unsigned widthOf(char type);

/// IR for a kernel `run(out, a, b, c, p, q)` that applies the operation to each work-item's lanes.
std::string kernelFor(const Operation &operation, unsigned lanes);

/// Compiles with llc and the plugin. Throws if that fails.
std::string compile(const std::string &ir, const std::string &flags);

} // namespace execution
