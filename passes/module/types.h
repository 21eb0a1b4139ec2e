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

/// In bits, of an integer or a float type.
inline Word bitWidthOf(Instruction scalar) {
  static_assert(op::TypeInt::kWidthAt == op::TypeFloat::kWidthAt);
  return op::TypeInt{scalar}.width();
}

inline bool isSignedInteger(Instruction type) {
  return type.is(Op::TypeInt) && op::TypeInt{type}.signedness() != 0;
}

/// What an array, a vector, a cooperative matrix, a tensor or an image is made of.
inline Id elementTypeOf(Instruction type) {
  constexpr unsigned kAt = op::TypeArray::kElementTypeAt;
  static_assert(op::TypeRuntimeArray::kElementTypeAt == kAt &&
                op::TypeVector::kComponentTypeAt == kAt &&
                op::TypeVectorIdEXT::kComponentTypeAt == kAt &&
                op::TypeCooperativeMatrixKHR::kComponentTypeAt == kAt &&
                op::TypeCooperativeMatrixNV::kComponentTypeAt == kAt &&
                op::TypeTensorARM::kElementTypeAt == kAt && op::TypeImage::kSampledTypeAt == kAt);
  return type[kAt];
}

/// Of a typed or an untyped pointer type.
inline StorageClass pointerStorage(Instruction type) {
  static_assert(op::TypePointer::kStorageClassAt == op::TypeUntypedPointerKHR::kStorageClassAt);
  return op::TypePointer{type}.storageClass();
}

/// Of a typed or an untyped variable.
inline StorageClass variableStorage(Instruction variable) {
  static_assert(op::Variable::kStorageClassAt == op::UntypedVariableKHR::kStorageClassAt);
  return op::Variable{variable}.storageClass();
}

// op::ExtInst reads both kinds of extended instruction.
static_assert(op::ExtInst::kSetAt == op::ExtInstWithForwardRefsKHR::kSetAt &&
              op::ExtInst::kInstructionAt == op::ExtInstWithForwardRefsKHR::kInstructionAt);

inline InstructionSet extendedSetOf(const ModuleView &module, Instruction call) {
  return module.instructionSet(op::ExtInst{call}.set());
}

/// Which instruction of its set an extended instruction is.
template <typename Set> Set extendedOp(Instruction call) {
  return static_cast<Set>(op::ExtInst{call}.instruction());
}

/// The component of a vector or a cooperative matrix; any other type itself.
inline Instruction scalarOf(const ModuleView &module, Instruction type) {
  bool hasComponents =
      type.is(Op::TypeVector) || type.is(Op::TypeVectorIdEXT) || isCooperativeMatrix(type);
  return hasComponents ? module.definition(elementTypeOf(type)) : type;
}

/// 1 for anything but a vector.
inline unsigned lanesOf(Instruction type) {
  return type.is(Op::TypeVector) ? op::TypeVector{type}.componentCount() : 1;
}

/// What a typed pointer type points to; 0 for other types.
inline Id pointeeOf(Instruction type) {
  return type.is(Op::TypePointer) ? op::TypePointer{type}.type() : 0;
}

/// The type that a variable holds, if it states one.
inline Id dataTypeOf(const ModuleView &module, Instruction variable) {
  return variable.is(Op::UntypedVariableKHR)
             ? op::UntypedVariableKHR{variable}.dataType()
             : pointeeOf(module.definition(op::Variable{variable}.resultType()));
}

inline Instruction withoutArrays(const ModuleView &module, Instruction type) {
  while (isArray(type))
    type = module.definition(elementTypeOf(type));
  return type;
}

/// The value of OpConstant or OpConstantNull. Specialization constants have none.
inline std::optional<std::uint64_t> constantValue(const ModuleView &module, Id id) {
  Instruction constant = module.definition(id);
  if (constant.is(Op::Constant))
    return constant[op::Constant::kValueAt] |
           (std::uint64_t{constant[op::Constant::kValueAt + 1]} << 32);
  return constant.is(Op::ConstantNull) ? std::optional<std::uint64_t>(0) : std::nullopt;
}

} // namespace spirv_legal
