#include "transforms/lowerings/promotion/promoter.h"

#include "module/operands.h"

namespace spirv_legal {

Promoter::Promoter(Rewrite &rewrite, Promotions promotions)
    : rewrite_(rewrite), module_(rewrite.module()), builder_(rewrite.builder()),
      controls_(module_, builder_), promotions_(std::move(promotions)),
      isKernel_(!rewrite.subject().analysis.kind.shader) {}

void Promoter::run() {
  findStoredTypes();
  readHalfModes();
  for (Instruction instruction : module_.instructions()) {
    current_ = instruction;
    visit(instruction);
    if (!rewrite_.refusals().empty() && module_.offsetOf(instruction) < module_.firstFunction())
      return;
    if (!instruction.is(Op::Line) && !instruction.is(Op::NoLine))
      previous_ = instruction;
  }
  for (const UnmetUse &use : rewrite_.uses())
    if (rewrite_.refusals().empty() && !handled_.contains(module_.offsetOf(use.instruction)))
      rewrite_.refuse(use.instruction, "it concerns memory whose layout is seen outside the "
                                       "shader, so the narrow type has to stay");
}

void Promoter::visit(Instruction instruction) {
  const OpClass opClass = instruction.opClass();
  if (opClass == OpClass::TypeDeclaration)
    return promoteType(instruction);
  if (opClass == OpClass::Annotation || opClass == OpClass::Debug ||
      opClass == OpClass::ModeSetting)
    return;
  builder_.moveTo(instruction);
  if (isVariable(instruction))
    return promoteVariable(instruction);
  if (instruction.is(Op::CopyMemory))
    return promoteTransfer(instruction);
  if (!involvesNarrow(instruction))
    return;
  // The high bits are arbitrary, so the wide operation may well wrap.
  for (Instruction annotation : builder_.annotationsOf(instruction.result()))
    if (const Decoration decoration = op::Decorate{annotation}.decoration();
        annotation.is(Op::Decorate) &&
        (decoration == Decoration::NoSignedWrap || decoration == Decoration::NoUnsignedWrap))
      builder_.remove(annotation);

  switch (instruction.op()) {
  case Op::Constant:
  case Op::SpecConstant: return promoteConstant(instruction);
  case Op::Load:
  case Op::Store: return promoteTransfer(instruction);
  case Op::Switch: return promoteSwitch(instruction);
  case Op::Bitcast: return promoteBitcast(instruction);
  default: return promoteOperation(instruction);
  }
}

bool Promoter::involvesNarrow(Instruction instruction) const {
  auto isNarrow = [&](Id id) {
    return wideTypes_.contains(id) || holdsNarrow(id) || holdsNarrow(typeIdOf(id));
  };
  // A literal may look like such an id, so a match is checked against the grammar.
  if (std::ranges::none_of(instruction.operands(), isNarrow))
    return false;
  bool found = false;
  const bool isKnown =
      forEachUsedId(module_, instruction, [&](unsigned at) { found |= isNarrow(instruction[at]); });
  return found || !isKnown;
}

void Promoter::replaceCurrent() {
  builder_.replace(current_);
  handled_.insert(module_.offsetOf(current_));
}

void Promoter::conclude(Value result) {
  if (result.id != current_.result()) {
    const Id type = wide(current_.resultType());
    emit(result.type == type ? Op::CopyObject : Op::Bitcast, type, {result.id}, current_.result());
  }
  replaceCurrent();
}

bool Promoter::isDecorated(Id id, Decoration decoration) {
  return std::ranges::any_of(builder_.annotationsOf(id), [&](Instruction annotation) {
    return annotation.is(Op::Decorate) && op::Decorate{annotation}.decoration() == decoration;
  });
}

Value Promoter::emit(Op op, Id type, std::vector<Word> operands, Id result) {
  if (!current_.is(Op::SpecConstantOp))
    return builder_.emit(op, type, operands, result);
  // Constants have no copy, and shaders' have no cast.
  if (op == Op::CopyObject || op == Op::Bitcast)
    return emit(Op::BitwiseOr, type, {operands[0], operands[0]}, result);
  operands.insert(operands.begin(), toWord(op));
  return builder_.emit(Op::SpecConstantOp, type, operands, result);
}

Value Promoter::constant(const Shape &shape, std::uint64_t bits) {
  const Id scalar = wide(shape.scalar.result());
  if (!current_.is(Op::SpecConstantOp))
    return builder_.constant(scalar, shape.lanes, bits);
  if (shape.wideWidth < 32 && !isSignedInteger(shape.scalar))
    bits &= (1U << shape.wideWidth) - 1;
  std::vector<Word> literal{static_cast<Word>(bits)};
  if (shape.wideWidth > 32)
    literal.push_back(static_cast<Word>(bits >> 32));
  const Value one = builder_.emit(Op::Constant, scalar, literal);
  if (shape.lanes == 1)
    return one;
  return builder_.emit(Op::ConstantComposite, builder_.vectorOf(scalar, shape.lanes),
                       std::vector<Word>(shape.lanes, one.id));
}

} // namespace spirv_legal
