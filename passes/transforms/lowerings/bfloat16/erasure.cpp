#include "transforms/lowerings/bfloat16/erasure.h"

#include "module/float_formats.h"
#include "module/operands.h"

namespace spirv_legal::bfloat16 {
namespace {

std::string_view obstacleIn(Instruction instruction, const ModuleView &module) {
  auto holdsIt = [&](Id id) { return module.traits(id) & trait::kBFloat16; };
  // Each of these types names its component first, as a vector does.
  auto hasItAsComponent = [&] { return holdsIt(op::TypeVector{instruction}.componentType()); };
  switch (instruction.op()) {
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV: return hasItAsComponent() ? kCooperativeMatrixReason : "";
  case Op::TypeMatrix: return hasItAsComponent() ? "SPIR-V has no matrices of integers" : "";
  case Op::TypeImage:
  case Op::TypeTensorARM:
  case Op::TypeVectorIdEXT:
  case Op::TypeJointMatrixINTEL:
  case Op::TypeJointMatrixINTELv2:
    return hasItAsComponent() ? "the device would treat this type's elements as integers" : "";
  case Op::AsmCallINTEL:
    return holdsIt(instruction.resultType()) ||
                   (operandTraits(module, instruction) & trait::kBFloat16)
               ? "inline assembly would take its operands for integers"
               : "";
  case Op::SpecConstantOp: {
    const auto op = instruction.as<Op>(op::SpecConstantOp::kOpcodeAt);
    const grammar::Entry *embedded = grammar::find(op);
    const bool onlyMoves = embedded && (embedded->opClass == OpClass::Composite ||
                                        op == Op::Select || op == Op::Bitcast);
    return !onlyMoves && (holdsIt(instruction.resultType()) ||
                          holdsIt(instruction[op::SpecConstantOp::kOpcodeAt + 1]))
               ? kSpecConstantReason
               : "";
  }
  default: return {};
  }
}

bool isFastMathDefaultForIt(Instruction instruction, const ModuleView &module) {
  return instruction.is(Op::ExecutionModeId) &&
         op::ExecutionModeId{instruction}.mode() == ExecutionMode::FPFastMathDefault &&
         (module.traits(instruction[op::ExecutionModeId::kModeAt + 1]) & trait::kBFloat16);
}

} // namespace

std::vector<TypeChange> erasingChanges(const ModuleView &module) {
  std::vector<TypeChange> changes;
  for (Instruction global : module.globals())
    if (floatFormatOf(global) == &kBFloat16Format)
      changes.push_back({global.result(), Op::TypeInt, {kBFloat16Format.width(), 0}});
  return changes;
}

std::string_view eraseIn(Instruction instruction, const ModuleView &module, Retyping &retyping,
                         Builder &builder) {
  if (std::string_view obstacle = obstacleIn(instruction, module); !obstacle.empty())
    return obstacle;
  if (isFastMathDefaultForIt(instruction, module)) {
    builder.remove(instruction);
  } else if (instruction.is(Op::ArithmeticFenceEXT) &&
             (module.traits(instruction.result()) & trait::kBFloat16)) {
    builder.emit(Op::CopyObject, retyping.mapped(instruction.resultType()),
                 {op::ArithmeticFenceEXT{instruction}.target()}, instruction.result());
    builder.replace(instruction);
  } else {
    return retyping.update(instruction);
  }
  return {};
}

} // namespace spirv_legal::bfloat16
