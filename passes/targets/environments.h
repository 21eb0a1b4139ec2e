#pragma once

#include "spirv-legal/version.h"

#include <string_view>

namespace spirv_legal {

/// Takes one of spirv-val's names. Throws Error.
Version highestVersionIn(std::string_view environment);

} // namespace spirv_legal
