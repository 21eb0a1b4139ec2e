// What turning a 16-bit float into a 16-bit integer needs, beyond retyping.
#pragma once

#include "transforms/lowerings/float16/narrow_type.h"
#include "transforms/rewrite/erased_floats.h"

namespace spirv_legal::float16 {

inline constexpr std::string_view kSpecConstantReason =
    "a specialization constant can't hold the code that rounds it";

bool isHalfLoadOrStore(const ModuleView &module, Instruction call);

std::vector<TypeChange> erasingChanges(const ModuleView &module, NarrowType narrow);

/// Updates an instruction that computes nothing in the type. Returns why it can't be, or nothing.
std::string_view eraseIn(Instruction instruction, const ModuleView &module, Traits narrow,
                         Retyping &retyping, Builder &builder);

} // namespace spirv_legal::float16
