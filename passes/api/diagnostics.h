#pragma once

#include "formats/document.h"
#include "resolve/problem.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

/// Describes the problems' uses, and puts them in module order.
std::vector<Diagnostic> describeProblems(const Document &input, Problems problems,
                                         const Options &options);

} // namespace spirv_legal
