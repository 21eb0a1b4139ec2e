#include "transforms/lowerings/float16/erasure.h"

#include "module/operands.h"

namespace spirv_legal::float16 {
namespace {

std::string_view obstacleIn(Instruction instruction, const ModuleView &module, Traits narrow) {
  auto holdsIt = [&](Id id) { return module.traits(id) & narrow; };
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
    return holdsIt(instruction.resultType()) || (operandTraits(module, instruction) & narrow)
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

bool isFastMathDefaultForIt(Instruction instruction, const ModuleView &module, Traits narrow) {
  return instruction.is(Op::ExecutionModeId) &&
         op::ExecutionModeId{instruction}.mode() == ExecutionMode::FPFastMathDefault &&
         (module.traits(instruction[op::ExecutionModeId::kModeAt + 1]) & narrow);
}

/// vload_half and vstore_half need only Float16Buffer, but they must still get a pointer to half.
bool keepHalfPointer(Instruction call, const ModuleView &module, const Retyping &retyping,
                     Builder &builder) {
  if (!isHalfLoadOrStore(module, call))
    return false;
  std::vector<Word> words(call.words().begin(), call.words().end());
  forEachUsedId(module, call, [&](unsigned at) {
    words[at] = retyping.mapped(call[at]);
    const Instruction pointer = module.typeOf(call[at]);
    if (pointer.is(Op::TypePointer) && (module.traits(pointeeOf(pointer)) & trait::kHalf)) {
      const Id type = builder.pointerType(op::TypePointer{pointer}.storageClass(),
                                          builder.type(Op::TypeFloat, {kHalfFormat.width()}));
      words[at] = builder.emit(Op::Bitcast, type, {call[at]}).id;
    }
  });
  builder.emitWithoutResult(call.op(), std::span(words).subspan(1));
  builder.replace(call);
  return true;
}

} // namespace

bool isHalfLoadOrStore(const ModuleView &module, Instruction call) {
  if (!call.isExtInst() || extendedSetOf(module, call) != InstructionSet::OpenCLStd)
    return false;
  const auto which = call.as<OpenCLStd>(op::ExtInst::kInstructionAt);
  return OpenCLStd::VloadHalf <= which && which <= OpenCLStd::VstoreaHalfnR;
}

std::vector<TypeChange> erasingChanges(const ModuleView &module, NarrowType narrow) {
  std::vector<TypeChange> changes;
  for (Instruction global : module.globals())
    if (global.is(Op::TypeFloat) && (module.traits(global.result()) & narrow.trait))
      changes.push_back({global.result(), Op::TypeInt, {narrow.format.width(), 0}});
  return changes;
}

std::string_view eraseIn(Instruction instruction, const ModuleView &module, Traits narrow,
                         Retyping &retyping, Builder &builder) {
  if (std::string_view obstacle = obstacleIn(instruction, module, narrow); !obstacle.empty())
    return obstacle;
  if (isFastMathDefaultForIt(instruction, module, narrow)) {
    builder.remove(instruction);
  } else if (instruction.is(Op::ArithmeticFenceEXT) &&
             (module.traits(instruction.result()) & narrow)) {
    builder.emit(Op::CopyObject, retyping.mapped(instruction.resultType()),
                 {op::ArithmeticFenceEXT{instruction}.target()}, instruction.result());
    builder.replace(instruction);
  } else if (narrow != trait::kHalf || !keepHalfPointer(instruction, module, retyping, builder)) {
    return retyping.update(instruction);
  }
  return {};
}

} // namespace spirv_legal::float16
