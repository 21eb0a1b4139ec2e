// llc 22 takes a builtin's bfloat16 argument for a signed integer, and picks its opcode to match.
#pragma once

#include "module/module.h"

namespace spirv_legal::float16 {

bool isReductionOrScan(Op op);

/// Whether no floating-point type would make the instruction valid.
bool takesOnlyIntegers(const ModuleView &module, Instruction instruction);

/// The instruction that llc picks for the same builtin on float. Empty if there is none.
std::vector<Word> floatFormOf(const ModuleView &module, Instruction instruction);

} // namespace spirv_legal::float16
