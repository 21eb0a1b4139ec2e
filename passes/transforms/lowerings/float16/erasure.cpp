#include "transforms/lowerings/float16/erasure.h"

#include "module/operands.h"

namespace spirv_legal::float16 {
namespace {

/// Whether it is one of the instructions that may stand in the way, and uses the type.
bool mayObstruct(Instruction instruction, const ModuleView &module, Traits narrow) {
  auto holdsIt = [&](Id id) { return (module.traits(id) & narrow) != 0; };
  switch (instruction.op()) {
  // Each of these types names its component first, as a vector does.
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV:
  case Op::TypeMatrix:
  case Op::TypeImage:
  case Op::TypeTensorARM:
  case Op::TypeVectorIdEXT:
  case Op::TypeJointMatrixINTEL:
  case Op::TypeJointMatrixINTELv2: return holdsIt(op::TypeVector{instruction}.componentType());
  case Op::AsmCallINTEL:
    return holdsIt(instruction.resultType()) || (operandTraits(module, instruction) & narrow);
  case Op::SpecConstantOp:
    return holdsIt(instruction.resultType()) ||
           holdsIt(instruction[op::SpecConstantOp::kOpcodeAt + 1]);
  default: return false;
  }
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
  if (mayObstruct(instruction, module, narrow))
    if (const std::string_view obstacle = obstacleToErasing(instruction, kSpecConstantReason);
        !obstacle.empty())
      return obstacle;
  if (module.traits(typeWithFastMathDefault(instruction)) & narrow) {
    builder.remove(instruction);
  } else if (instruction.is(Op::ArithmeticFenceEXT) &&
             (module.traits(instruction.result()) & narrow)) {
    emitCopyForFence(instruction, retyping, builder);
    builder.replace(instruction);
  } else if (narrow != trait::kHalf || !keepHalfPointer(instruction, module, retyping, builder)) {
    return retyping.update(instruction);
  }
  return {};
}

} // namespace spirv_legal::float16
