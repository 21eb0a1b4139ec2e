// The later forms of instructions on memory, pointers and images.
#include "module/operands.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

/// A mask with its parameters.
struct MemoryOperand {
  std::span<const Word> words;

  [[nodiscard]] Word mask() const { return words[0]; }
  [[nodiscard]] Word alignment() const {
    return (mask() & toWord(MemoryAccess::Aligned)) && words.size() > 1 ? words[1] : 0;
  }
};

void loadAndStore(Builder &builder, Instruction copy, Id type, MemoryOperand ofTarget,
                  MemoryOperand ofSource) {
  std::vector<Word> operands{op::CopyMemory{copy}.source()};
  std::ranges::copy(ofSource.words, std::back_inserter(operands));
  operands = {op::CopyMemory{copy}.target(), builder.emit(Op::Load, type, operands).id};
  std::ranges::copy(ofTarget.words, std::back_inserter(operands));
  replaceBy(builder, copy, Op::Store, operands);
}

std::string_view lowerCopy(Rewrite &rewrite, Instruction copy) {
  const ModuleView &module = rewrite.module();
  std::vector<unsigned> masksAt;
  forEachOperand(module, copy, [&](Operand operand) {
    if (operand.kind == OperandKind::MemoryAccess)
      masksAt.push_back(operand.at);
  });
  if (masksAt.size() != 2)
    return {};
  const MemoryOperand target{copy.wordsFrom(masksAt[0]).first(masksAt[1] - masksAt[0])};
  const MemoryOperand source{copy.wordsFrom(masksAt[1])};
  constexpr Word kVolatile = toWord(MemoryAccess::Volatile);
  constexpr Word kHints = toWord(MemoryAccess::Aligned) | toWord(MemoryAccess::Nontemporal);
  const Word either = target.mask() | source.mask(), both = target.mask() & source.mask();
  const bool canMerge = !(either & ~(kVolatile | kHints));
  const Id type = pointeeOf(module.typeOf(op::CopyMemory{copy}.source()));
  // A pointer into a physical buffer must keep its alignment.
  if (copy.is(Op::CopyMemory) && type && (!canMerge || either != both)) {
    loadAndStore(rewrite.builder(), copy, type, target, source);
    return {};
  }
  if (!canMerge)
    return "before SPIR-V 1.4, a copy has one memory operand, which can't say what these two do";
  std::vector<Word> operands(copy.words().begin() + 1, copy.words().begin() + masksAt[0]);
  operands.push_back((either & kVolatile) | (both & kHints));
  if (both & toWord(MemoryAccess::Aligned))
    operands.push_back(std::min(target.alignment(), source.alignment()));
  replaceBy(rewrite.builder(), copy, copy.op(), operands);
  return {};
}

/// 0 if pointers are logical.
Word addressWidth(const ModuleView &module) {
  switch (op::MemoryModel{module.memoryModel()}.addressingModel()) {
  case AddressingModel::Physical32: return 32;
  case AddressingModel::Physical64: return 64;
  default: return 0;
  }
}

Id addressType(Rewrite &rewrite) {
  const Word width = addressWidth(rewrite.module());
  return width ? rewrite.builder().uintType(width, 1) : 0;
}

std::string_view lowerPointerComparison(Rewrite &rewrite, Instruction use) {
  const ModuleView &module = rewrite.module();
  Builder &builder = rewrite.builder();
  const Id integer = addressType(rewrite);
  if (!integer)
    return "before SPIR-V 1.4, logical pointers can't be compared or subtracted";
  auto addressOf = [&](Id pointer) {
    return builder.emit(Op::ConvertPtrToU, integer, {pointer}).id;
  };
  const op::PtrDiff pointers{use};
  const Id left = addressOf(pointers.operand1()), right = addressOf(pointers.operand2());
  if (!use.is(Op::PtrDiff)) {
    builder.emit(use.is(Op::PtrEqual) ? Op::IEqual : Op::INotEqual, use.resultType(), {left, right},
                 use.result());
    builder.replace(use);
    return {};
  }
  const Instruction pointerType = module.typeOf(pointers.operand2());
  if (!pointerType.is(Op::TypePointer))
    return "before SPIR-V 1.4, untyped pointers can't be subtracted";
  // The device's compiler knows the element's size, and folds this to it.
  const Value next = builder.emit(Op::PtrAccessChain, pointerType.result(),
                                  {pointers.operand2(), builder.constant(integer, 1, 1).id});
  const Value stride = builder.emit(Op::ISub, integer, {addressOf(next.id), right});
  const Value bytes = builder.emit(Op::ISub, integer, {left, right});
  const bool converts = use.resultType() != integer;
  const Value count =
      builder.emit(Op::SDiv, integer, {bytes.id, stride.id}, converts ? 0 : use.result());
  if (converts)
    builder.emit(Op::SConvert, use.resultType(), {count.id}, use.result());
  builder.replace(use);
  return {};
}

/// A shader's cast comes with the extension that gives it physical pointers.
std::string_view lowerPointerCast(Rewrite &rewrite, Instruction cast) {
  const Id operand = op::Bitcast{cast}.operand();
  const Instruction from = rewrite.module().typeOf(operand);
  const Instruction to = rewrite.module().definition(cast.resultType());
  const bool givesVector = isPointer(from) && to.is(Op::TypeVector);
  if (!givesVector && !(isPointer(to) && from.is(Op::TypeVector)))
    return {};
  const Id integer = addressType(rewrite);
  if (!integer)
    return {};
  Builder &builder = rewrite.builder();
  const Instruction vector = givesVector ? to : from;
  if (lanesOf(vector) * bitWidthOf(scalarOf(rewrite.module(), vector)) !=
      addressWidth(rewrite.module()))
    return "the vector isn't as wide as a pointer";
  const Value address =
      builder.emit(givesVector ? Op::ConvertPtrToU : Op::Bitcast, integer, {operand});
  builder.emit(givesVector ? Op::Bitcast : Op::ConvertUToPtr, to.result(), {address.id},
               cast.result());
  builder.replace(cast);
  return {};
}

Instruction sampledTypeOf(const ModuleView &module, Instruction access) {
  Instruction type = module.typeOf(access.is(Op::ImageWrite) ? op::ImageWrite{access}.image()
                                                             : op::ImageRead{access}.image());
  if (type.is(Op::TypeSampledImage))
    type = module.definition(op::TypeSampledImage{type}.imageType());
  return module.definition(elementTypeOf(type));
}

std::string_view lowerImageOperands(Rewrite &rewrite, Instruction access, Version to) {
  constexpr Word kSign = toWord(ImageOperands::SignExtend);
  constexpr Word kZero = toWord(ImageOperands::ZeroExtend);
  unsigned maskAt = 0;
  forEachOperand(rewrite.module(), access, [&](Operand operand) {
    if (operand.kind == OperandKind::ImageOperands)
      maskAt = operand.at;
  });
  const Word later = toWord(ImageOperands::Nontemporal) | (to < Version{4} ? kSign | kZero : 0);
  const Word dropped = maskAt ? access[maskAt] & later : 0;
  if (!dropped)
    return {};
  // A kernel's image has no sampled type: its format decides.
  const Instruction sampled = sampledTypeOf(rewrite.module(), access);
  if (sampled.is(Op::TypeInt) && (dropped & (isSignedInteger(sampled) ? kZero : kSign)))
    return "before SPIR-V 1.4, a texel is extended as the image's sampled type says, and this "
           "access says otherwise";
  std::vector<Word> operands(access.operands().begin(), access.operands().end());
  operands[maskAt - 1] &= ~dropped;
  if (maskAt == operands.size() && !operands.back())
    operands.pop_back();
  replaceBy(rewrite.builder(), access, access.op(), operands);
  return {};
}

} // namespace

std::string_view lowerAccess(Rewrite &rewrite, Instruction instruction, Version to) {
  switch (instruction.op()) {
  case Op::CopyMemory:
  case Op::CopyMemorySized: return to < Version{4} ? lowerCopy(rewrite, instruction) : "";
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::PtrDiff: return to < Version{4} ? lowerPointerComparison(rewrite, instruction) : "";
  case Op::Bitcast: return to < Version{5} ? lowerPointerCast(rewrite, instruction) : "";
  default:
    return instruction.opClass() == OpClass::Image ? lowerImageOperands(rewrite, instruction, to)
                                                   : "";
  }
}

} // namespace spirv_legal
