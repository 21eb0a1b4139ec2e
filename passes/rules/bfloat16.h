#pragma once

#include "rules/requirement.h"

namespace spirv_legal {

std::span<const Rule *const> bfloat16Rules();
/// Whether the rule judges what an instruction does with bfloat16, rather than the type itself.
bool judgesBFloat16Use(const Rule &rule);

} // namespace spirv_legal
