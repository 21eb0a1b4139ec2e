// Questions about types and constants.
#pragma once

#include "module/module.h"

namespace spirv_legal {

inline bool isPointer(Instruction type) {
  return type.is(Op::TypePointer) || type.is(Op::TypeUntypedPointerKHR);
}

inline bool isCooperativeMatrix(Instruction type) {
  return type.is(Op::TypeCooperativeMatrixKHR) || type.is(Op::TypeCooperativeMatrixNV);
}

inline bool isArray(Instruction type) {
  return type.is(Op::TypeArray) || type.is(Op::TypeRuntimeArray);
}

inline bool isVariable(Instruction instruction) {
  return instruction.is(Op::Variable) || instruction.is(Op::UntypedVariableKHR);
}

/// The component of a vector or a cooperative matrix; any other type itself.
inline Instruction scalarOf(const ModuleView &module, Instruction type) {
  bool hasComponents =
      type.is(Op::TypeVector) || type.is(Op::TypeVectorIdEXT) || isCooperativeMatrix(type);
  return hasComponents ? module.definition(type[2]) : type;
}

/// 1 for anything but a vector.
inline unsigned lanesOf(Instruction type) { return type.is(Op::TypeVector) ? type[3] : 1; }

/// What a typed pointer type points to; 0 for other types.
inline Id pointeeOf(Instruction type) { return type.is(Op::TypePointer) ? type[3] : 0; }

/// The type that a variable holds, if it states one.
inline Id dataTypeOf(const ModuleView &module, Instruction variable) {
  return variable.is(Op::UntypedVariableKHR) ? variable[4]
                                             : pointeeOf(module.definition(variable[1]));
}

inline Instruction withoutArrays(const ModuleView &module, Instruction type) {
  while (isArray(type))
    type = module.definition(type[2]);
  return type;
}

/// The value of OpConstant or OpConstantNull. Specialization constants have none.
inline std::optional<std::uint64_t> constantValue(const ModuleView &module, Id id) {
  Instruction constant = module.definition(id);
  if (constant.is(Op::Constant))
    return constant[3] | (std::uint64_t{constant[4]} << 32);
  return constant.is(Op::ConstantNull) ? std::optional<std::uint64_t>(0) : std::nullopt;
}

} // namespace spirv_legal
