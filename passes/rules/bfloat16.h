#pragma once

#include "rules/requirement.h"

namespace spirv_legal {

std::span<const Rule *const> bfloat16Rules();
bool judgesBFloat16Type(const Rule &rule);
/// Whether the rule judges what an instruction does with bfloat16, rather than the type itself.
bool judgesBFloat16Use(const Rule &rule);

/// A conversion to or from a floating-point type: what FPRoundingMode is defined on.
bool isFloatConversion(Op op);
bool isIntegerConversion(Op op);
bool isIntegerFunction(OpenCLStd function);

} // namespace spirv_legal
