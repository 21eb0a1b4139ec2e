#pragma once

#include "spirv-legal/process.h"
#include "transforms/draft.h"

namespace spirv_legal {

/// Runs the passes, describes what is wrong with their result, and writes it if nothing is.
Result judge(const AnalyzedModule &input, const Options &options, const ModuleWriter &write);

} // namespace spirv_legal
