#pragma once

#include "formats/document.h"
#include "resolve/problem.h"

namespace spirv_legal {

/// Describes the problems' uses, and puts them in module order.
std::vector<Diagnostic> describeProblems(const Document &input, Problems problems,
                                         std::size_t maxUses);

} // namespace spirv_legal
