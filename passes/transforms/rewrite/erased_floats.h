// What the lowerings that turn a float type into an integer type have in common.
#pragma once

#include "transforms/rewrite/retyping.h"

#include <string_view>

namespace spirv_legal {

inline constexpr std::string_view kCooperativeMatrixReason =
    "a device lays out and multiplies a cooperative matrix by its component type";

/// Why a type, a specialization constant or inline assembly that uses the float can't use an
/// integer instead. Empty for any other instruction.
inline std::string_view obstacleToErasing(Instruction user, std::string_view specConstantReason) {
  switch (user.op()) {
  case Op::TypeVector:
  case Op::TypeArray:
  case Op::TypeRuntimeArray:
  case Op::TypeStruct:
  case Op::TypeStructContinuedINTEL:
  case Op::TypePointer:
  case Op::TypeFunction: return {};
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV: return kCooperativeMatrixReason;
  case Op::TypeMatrix: return "SPIR-V has no matrices of integers";
  case Op::AsmINTEL:
  case Op::AsmCallINTEL: return "inline assembly would take its operands for integers";
  case Op::SpecConstantOp: {
    const auto op = user.as<Op>(op::SpecConstantOp::kOpcodeAt);
    const grammar::Entry *embedded = grammar::find(op);
    const bool onlyMoves = embedded && (embedded->opClass == OpClass::Composite ||
                                        op == Op::Select || op == Op::Bitcast);
    return onlyMoves ? "" : specConstantReason;
  }
  default:
    return user.opClass() == OpClass::TypeDeclaration
               ? "the device would treat this type's elements as integers"
               : "";
  }
}

/// The type whose FPFastMathDefault the instruction sets, or 0.
inline Id typeWithFastMathDefault(Instruction instruction) {
  const op::ExecutionModeId mode{instruction};
  return instruction.is(Op::ExecutionModeId) && mode.mode() == ExecutionMode::FPFastMathDefault
             ? instruction[op::ExecutionModeId::kModeAt + 1]
             : 0;
}

/// OpArithmeticFenceEXT takes only floats, and an integer needs no fence.
inline void emitCopyForFence(Instruction fence, const Retyping &retyping, Builder &builder) {
  builder.emit(Op::CopyObject, retyping.mapped(fence.resultType()),
               {op::ArithmeticFenceEXT{fence}.target()}, fence.result());
}

} // namespace spirv_legal
