// Runs the passes on a draft.
#pragma once

#include "spirv-legal/process.h"
#include "transforms/draft.h"

namespace spirv_legal {

/// Returns the passes' notes and refusals, with their places in the input.
Problems runPasses(Draft &draft, const Options &options);

} // namespace spirv_legal
