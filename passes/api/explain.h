#pragma once

#include "api/pipeline.h"

namespace spirv_legal {

/// What the module needs as it is now, and why.
Requirements explainRequirements(const Draft &draft, const Options &options);

} // namespace spirv_legal
