// Extensions, conversions and casts of promoted integers.
#include "module/operands.h"
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {

/// By the number of bits that promotion added.
Value Promoter::shift(Op op, Value value, const Shape &shape) {
  return emit(op, value.type, {value.id, constant(shape, shape.spareBits()).id});
}

Value Promoter::extend(Id value, Extension extension) {
  const Shape shape = shapeOf(typeIdOf(value));
  const Value promoted = valueOf(value);
  if (extension == Extension::None || !shape.isPromoted() || shape.isFloat())
    return promoted;
  if (const auto known = extended_.find(value);
      known != extended_.end() && known->second == extension)
    return promoted;
  if (const std::optional<std::uint64_t> bits = constantValue(module_, value)) {
    const std::uint64_t low = *bits & shape.mask();
    const bool isNegative = extension == Extension::Sign && low > shape.mask() >> 1;
    return constant(shape, isNegative ? low | ~shape.mask() : low);
  }
  if (extension == Extension::Zero)
    return emit(Op::BitwiseAnd, promoted.type, {value, constant(shape, shape.mask()).id});
  return shift(Op::ShiftRightArithmetic, shift(Op::ShiftLeftLogical, promoted, shape), shape);
}

void Promoter::convertInteger(Op op, Id operand) {
  const Shape from = shapeOf(typeIdOf(operand));
  const Shape to = shapeOf(current_.resultType());
  const Extension extension = op == Op::SConvert ? Extension::Sign : Extension::Zero;
  const Value value = extend(operand, to.width > from.width ? extension : Extension::None);
  if (to.width > from.width)
    extended_[current_.result()] = extension;
  if (from.wideWidth == to.wideWidth)
    return conclude(value);
  conclude(emit(op, wide(current_.resultType()), {value.id}, current_.result()));
}

void Promoter::promoteSwitch(Instruction branch) {
  const Id selector = op::Switch{branch}.selector();
  const Shape shape = shapeOf(typeIdOf(selector));
  std::vector<Word> words(branch.words().begin(), branch.words().end());
  words[op::Switch::kSelectorAt] = extend(selector, Extension::Zero).id;
  // Nothing may come between a merge instruction and its branch.
  builder_.insertBefore(previous_.is(Op::SelectionMerge) ? previous_ : branch);
  forEachOperand(module_, branch, [&](Operand operand) {
    if (operand.kind == OperandKind::LiteralInteger)
      for (unsigned word = 0; word < operand.size; ++word)
        words[operand.at + word] &= static_cast<Word>(shape.mask() >> (32 * word));
  });
  builder_.emitWithoutResult(Op::Switch, std::span(words).subspan(1));
  replaceCurrent();
}

Value Promoter::resize(Value bits, Word from, Word to, unsigned lanes) {
  return from == to ? bits : emit(Op::UConvert, builder_.uintType(to, lanes), {bits.id});
}

/// As unsigned integers of the wide width, with zeros above. Promoted halves are left as they are.
Value Promoter::bitsOf(Id value) {
  const Shape shape = shapeOf(typeIdOf(value));
  const Value bits = extend(value, Extension::Zero);
  if (shape.isFloat() && shape.isPromoted())
    return bits;
  const Id type = builder_.uintType(shape.wideWidth, shape.lanes);
  return bits.type == type ? bits : emit(Op::Bitcast, type, {bits.id});
}

void Promoter::promoteBitcast(Instruction cast) {
  const Id operand = op::Bitcast{cast}.operand();
  const Shape from = shapeOf(typeIdOf(operand));
  const Shape to = shapeOf(cast.resultType());
  if (!from.width || !to.width || from.width * from.lanes != to.width * to.lanes)
    return refuse("it is cast to or from something other than numbers of the same size");
  if (from.width == to.width && from.isPromoted() && to.isPromoted() &&
      from.isFloat() == to.isFloat())
    return conclude(valueOf(operand));

  const Word workWidth = std::max({from.wideWidth, to.wideWidth, Word{32}});
  const Id work = builder_.uintType(workWidth, 1);
  const Value source = bitsOf(operand);
  std::vector<Value> pieces;
  pieces.reserve(from.lanes);
  for (Word lane = 0; lane < from.lanes; ++lane) {
    const bool isHalf = from.isFloat() && from.isPromoted();
    const Id scalar = isHalf ? builder_.floatType(1) : builder_.uintType(from.wideWidth, 1);
    const Value piece =
        from.lanes == 1 ? source : emit(Op::CompositeExtract, scalar, {source.id, lane});
    pieces.push_back(resize(isHalf ? bitsOfHalf(piece) : piece, from.wideWidth, workWidth));
  }

  const Id scalar = wide(to.scalar.result());
  std::vector<Word> components;
  components.reserve(to.lanes);
  for (Word start = 0; start < to.width * to.lanes; start += to.width) {
    Value bits;
    for (Word lane = start / from.width; lane * from.width < start + to.width; ++lane) {
      const Word at = lane * from.width;
      Value piece = pieces[lane];
      if (at != start)
        piece =
            emit(at > start ? Op::ShiftLeftLogical : Op::ShiftRightLogical, work,
                 {piece.id, builder_.constant(work, 1, at > start ? at - start : start - at).id});
      bits = bits.id ? emit(Op::BitwiseOr, work, {bits.id, piece.id}) : piece;
    }
    bits = resize(bits, workWidth, to.wideWidth);
    if (to.isFloat() && to.isPromoted())
      bits = halfFromBits(bits);
    components.push_back(bits.type == scalar ? bits.id : emit(Op::Bitcast, scalar, {bits.id}).id);
  }
  conclude(to.lanes == 1
               ? Value{components[0], scalar}
               : emit(Op::CompositeConstruct, wide(cast.resultType()), components, cast.result()));
}

} // namespace spirv_legal
