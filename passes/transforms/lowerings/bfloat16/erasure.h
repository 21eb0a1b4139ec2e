// What turning bfloat16 into a 16-bit integer needs, beyond retyping.
#pragma once

#include "transforms/rewrite/retyping.h"

namespace spirv_legal::bfloat16 {

inline constexpr std::string_view kCooperativeMatrixReason =
    "a device lays out and multiplies a cooperative matrix by its component type";
inline constexpr std::string_view kSpecConstantReason =
    "a specialization constant can't hold the code that rounds it";

std::vector<TypeChange> erasingChanges(const ModuleView &module);

/// Updates an instruction that computes nothing in bfloat16. Returns why it can't be, or nothing.
std::string_view eraseIn(Instruction instruction, const ModuleView &module, Retyping &retyping,
                         Builder &builder);

} // namespace spirv_legal::bfloat16
