#pragma once

#include "operations.h"

namespace execution {

/// The bytes in a scalar whose type has this letter in a signature.
unsigned widthOf(char type);

/// Spells out $b and the like, as in Operation::code. With one lane, a splat becomes its scalar.
std::string withLanes(const std::string &code, unsigned lanes);

/// IR for a kernel `run(out, a, b, c, p, q)` that applies the operation to each work-item's lanes.
std::string kernelFor(const Operation &operation, unsigned lanes);

/// Runs opt -O2. Throws if that fails.
std::string optimize(const std::string &ir);

/// Compiles with llc and the plugin. Throws if that fails.
std::string compile(const std::string &ir, const std::string &flags);

/// Runs the tool on a module, and gives what it writes. Throws if that fails.
std::string rewrite(const std::string &module, const std::string &flags);

} // namespace execution
