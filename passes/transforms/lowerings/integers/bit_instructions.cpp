// Bit fields, reversals and counts become shifts and masks, or in a shader their 32-bit forms.
#include "transforms/lowerings/integers/integer_math.h"
#include "transforms/lowerings/list.h"

#include <bit>

namespace spirv_legal {
namespace {

/// A field's place, in every lane. An empty field would shift by the whole width, which gives an
/// undefined value, so `isEmpty` must choose the result.
struct Field {
  Value offset, spareBits, isEmpty;
};

class BitWriter {
public:
  BitWriter(Rewrite &rewrite, Instruction use)
      : builder_(rewrite.builder()), module_(rewrite.module()),
        result_(builder_, module_, module_.definition(use.resultType())),
        hasWordForms_(!rewrite.environment().kind().kernel) {}

  Value insert(Value base, Value inserted, Value offset, Value count) {
    const Field field = fieldAt(offset, count);
    const Value ones = result_.apply(Op::ShiftRightLogical, result_.allOnes(), field.spareBits);
    const Value mask = result_.apply(Op::ShiftLeftLogical, ones, field.offset);
    const Value moved = result_.apply(Op::ShiftLeftLogical, inserted, field.offset);
    return result_.select(field.isEmpty, base, result_.blend(mask, moved, base));
  }

  Value extract(Op shiftDown, Value base, Value offset, Value count) {
    const Field field = fieldAt(offset, count);
    const Value above = result_.apply(Op::ISub, field.spareBits, field.offset);
    const Value atTop = result_.apply(Op::ShiftLeftLogical, base, above);
    return result_.select(field.isEmpty, 0U, result_.apply(shiftDown, atTop, field.spareBits));
  }

  Value reverse(Value base) {
    const Word width = result_.width();
    const Word padded = std::max(std::bit_ceil(width), hasWordForms_ ? 32U : 8U);
    IntegerMath math(builder_, padded, result_.lanes());
    Value bits = math.from(base, width);
    bits = hasWordForms_ ? reverseWords(math, bits) : swapEverSmallerParts(math, bits);
    if (padded != width)
      bits = math.apply(Op::ShiftRightLogical, bits, padded - width);
    return result_.from(bits, padded);
  }

  Value count(Value base) {
    IntegerMath source(builder_, module_, module_.definition(base.type));
    IntegerMath word(builder_, 32, source.lanes());
    Value total = word.apply(Op::BitCount, word.from(base, source.width()));
    if (source.width() > 32)
      total = word.apply(Op::IAdd, total, word.apply(Op::BitCount, highWord(source, word, base)));
    return result_.from(total, 32);
  }

private:
  Field fieldAt(Value offset, Value count) {
    const Value counts = result_.splat(count, componentWidth(module_, count.type));
    return {result_.splat(offset, componentWidth(module_, offset.type)),
            result_.apply(Op::ISub, result_.width(), counts), result_.test(Op::IEqual, counts, 0U)};
  }

  static Value highWord(IntegerMath &wide, IntegerMath &word, Value bits) {
    return word.from(wide.apply(Op::ShiftRightLogical, bits, 32U), wide.width());
  }

  Value reverseWords(IntegerMath &math, Value bits) {
    if (math.width() == 32)
      return math.apply(Op::BitReverse, bits);
    IntegerMath word(builder_, 32, math.lanes());
    const Value high = math.from(word.apply(Op::BitReverse, word.from(bits, 64)), 32);
    const Value low = math.from(word.apply(Op::BitReverse, highWord(math, word, bits)), 32);
    return math.apply(Op::BitwiseOr, low, math.apply(Op::ShiftLeftLogical, high, 32U));
  }

  static Value swapEverSmallerParts(IntegerMath &math, Value bits) {
    std::uint64_t lowParts = math.allOnes();
    for (Word size = math.width() / 2; size > 0; size /= 2) {
      lowParts = (lowParts ^ (lowParts << size)) & math.allOnes();
      const Value down =
          math.apply(Op::BitwiseAnd, math.apply(Op::ShiftRightLogical, bits, size), lowParts);
      const Value up =
          math.apply(Op::ShiftLeftLogical, math.apply(Op::BitwiseAnd, bits, lowParts), size);
      bits = math.apply(Op::BitwiseOr, down, up);
    }
    return bits;
  }

  Builder &builder_;
  const ModuleView &module_;
  IntegerMath result_;
  bool hasWordForms_;
};

std::string_view lowerBitInstruction(Rewrite &rewrite, Instruction use) {
  const ModuleView &module = rewrite.module();
  // Each has its base first.
  const Id base = op::BitCount{use}.base();
  if (!IntegerMath::supports(module, module.definition(use.resultType())) ||
      !IntegerMath::supports(module, module.typeOf(base)))
    return IntegerMath::kUnsupportedType;

  BitWriter writer(rewrite, use);
  auto call = [&](std::string_view name, const Builder::Body &body, auto... operands) {
    rewrite.builder().call(name, use.resultType(), {operandValue(module, operands)...}, body,
                           use.result());
    return std::string_view();
  };
  auto extract = [&](std::string_view name, Op shiftDown) {
    const op::BitFieldSExtract field{use};
    return call(
        name, [&](auto given) { return writer.extract(shiftDown, given[0], given[1], given[2]); },
        base, field.offset(), field.count());
  };
  switch (use.op()) {
  case Op::BitFieldInsert: {
    const op::BitFieldInsert field{use};
    return call(
        "insert", [&](auto given) { return writer.insert(given[0], given[1], given[2], given[3]); },
        base, field.insert(), field.offset(), field.count());
  }
  case Op::BitFieldSExtract: return extract("extract_signed", Op::ShiftRightArithmetic);
  case Op::BitFieldUExtract: return extract("extract_unsigned", Op::ShiftRightLogical);
  case Op::BitReverse:
    return call("reverse", [&](auto given) { return writer.reverse(given[0]); }, base);
  case Op::BitCount: return call("count", [&](auto given) { return writer.count(given[0]); }, base);
  default: return "it isn't a bit field, a reversal or a count";
  }
}

bool asksForBitInstructions(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, {Capability::BitInstructions}) ||
         std::ranges::count(requirement.features, "maintenance9") > 0;
}

void lowerBitInstructions(Rewrite &rewrite) {
  rewrite.replaceEachUse([&](Instruction use) { return lowerBitInstruction(rewrite, use); });
}

} // namespace

constinit const Lowering kBitInstructionLowering{.name = "bit-instructions",
                                                 .subject = "a bit instruction",
                                                 .exactness = Exactness::Exact,
                                                 .removes = asksForBitInstructions,
                                                 .run = lowerBitInstructions};

} // namespace spirv_legal
