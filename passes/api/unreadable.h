#pragma once

#include "rules/requirement.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

inline constexpr Rule kUnreadable{"unreadable", "The input can't be read as SPIR-V"};

/// Turns what `run` throws at bad input into a result.
Result orUnreadable(const std::function<Result()> &run);

} // namespace spirv_legal
