// The parts of the version lowering. Each leaves what the version `to` has as it is.
#pragma once

#include "transforms/legalize/lowering.h"

namespace spirv_legal {

/// These return why the instruction can't be rewritten, or an empty string.
std::string_view lowerComposite(Rewrite &rewrite, Instruction instruction, Version to);
std::string_view lowerAccess(Rewrite &rewrite, Instruction instruction, Version to);

/// Interfaces, execution modes, decorations and notes.
void lowerAnnotations(Rewrite &rewrite, Version to);
/// Keeps what means something else in the older version, or refuses it.
void keepGuarantees(Rewrite &rewrite, Version to);
/// Replaces these LocalSizeId modes.
void lowerLocalSizes(Rewrite &rewrite, std::span<const Instruction> modes);

/// An OpSelect of scalars or vectors by a scalar condition, in the form that 1.0 has.
Value selectByScalar(Builder &builder, unsigned lanes, Id condition, Value ifTrue, Value ifFalse,
                     Id result = 0);

/// Replaces an instruction by one that has these operands, the result and its type included.
inline void replaceBy(Builder &builder, Instruction old, Op op, std::span<const Word> operands) {
  builder.emitWithoutResult(op, operands);
  builder.replace(old);
}

} // namespace spirv_legal
