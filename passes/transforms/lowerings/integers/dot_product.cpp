// Integer dot products become multiplications and additions.
#include "transforms/lowerings/integers/integer_math.h"
#include "transforms/lowerings/list.h"

namespace spirv_legal {
namespace {

struct DotForm {
  Op op;
  std::string_view name;
  /// The result is signed if the first vector is.
  bool isFirstSigned, isSecondSigned, accumulates;
};

constexpr DotForm kForms[] = {{Op::SDot, "sdot", true, true, false},
                              {Op::UDot, "udot", false, false, false},
                              {Op::SUDot, "sudot", true, false, false},
                              {Op::SDotAccSat, "sdot_acc_sat", true, true, true},
                              {Op::UDotAccSat, "udot_acc_sat", false, false, true},
                              {Op::SUDotAccSat, "sudot_acc_sat", true, false, true}};

Value byteOf(IntegerMath &math, Value packed, Word index, bool isSigned) {
  if (isSigned) {
    const Value atTop =
        index == 3 ? packed : math.apply(Op::ShiftLeftLogical, packed, 24 - (8 * index));
    return math.apply(Op::ShiftRightArithmetic, atTop, 24U);
  }
  const Value atBottom = index == 0 ? packed : math.apply(Op::ShiftRightLogical, packed, 8 * index);
  return index == 3 ? atBottom : math.apply(Op::BitwiseAnd, atBottom, 0xFFU);
}

Value sumOf(IntegerMath &math, unsigned count, const auto &term) {
  Value sum = term(0);
  for (unsigned index = 1; index < count; ++index)
    sum = math.apply(Op::IAdd, sum, term(index));
  return sum;
}

Value packedDot(Builder &builder, IntegerMath &result, const DotForm &form, Value first,
                Value second) {
  // Four products of bytes always fit in a signed word.
  IntegerMath word = result.width() == 32 ? result : IntegerMath(builder, 32, 1);
  const Value sum = sumOf(word, 4, [&](Word index) {
    const Value left = byteOf(word, first, index, form.isFirstSigned);
    return word.apply(Op::IMul, left, byteOf(word, second, index, form.isSecondSigned));
  });
  return result.from(sum, 32, true);
}

Value vectorDot(Builder &builder, const ModuleView &module, IntegerMath &result,
                const DotForm &form, Value first, Value second) {
  const Word width = componentWidth(module, first.type);
  IntegerMath wide(builder, result.width(), lanesOf(module.definition(first.type)));
  IntegerMath lane(builder, result.width(), 1);
  const Value left = wide.from(first, width, form.isFirstSigned);
  const Value products = wide.apply(Op::IMul, left, wide.from(second, width, form.isSecondSigned));
  const Value sum = sumOf(result, wide.lanes(), [&](Word index) {
    return builder.emit(Op::CompositeExtract, lane.type(), {products.id, index});
  });
  return result.from(sum, result.width());
}

/// Only this addition saturates: an overflow before it makes the result undefined.
Value addSaturating(IntegerMath &math, Value dot, Value accumulator, bool isSigned) {
  const Value sum = math.apply(Op::IAdd, dot, accumulator);
  if (!isSigned)
    return math.select(math.test(Op::ULessThan, sum, accumulator), math.allOnes(), sum);
  // It overflowed if its sign differs from those of both terms.
  const Value againstDot = math.apply(Op::BitwiseXor, sum, dot);
  const Value againstBoth =
      math.apply(Op::BitwiseAnd, againstDot, math.apply(Op::BitwiseXor, sum, accumulator));
  const Value sign = math.apply(Op::ShiftRightArithmetic, accumulator, math.width() - 1);
  const Value limit = math.apply(Op::BitwiseXor, sign, math.allOnes() >> 1);
  return math.select(math.test(Op::SLessThan, againstBoth, 0U), limit, sum);
}

std::string_view lowerDot(Builder &builder, const ModuleView &module, Instruction use) {
  const DotForm *form = std::ranges::find(kForms, use.op(), &DotForm::op);
  if (form == std::end(kForms))
    return "it isn't one of the six integer dot products";
  // All six have their operands in the same places.
  const op::SDotAccSat dot{use};
  const Instruction input = module.typeOf(dot.vector1());
  const Instruction type = module.definition(use.resultType());
  if (!IntegerMath::supports(module, input) || !IntegerMath::supports(module, type))
    return IntegerMath::kUnsupportedType;

  std::vector arguments{operandValue(module, dot.vector1()), operandValue(module, dot.vector2())};
  if (form->accumulates)
    arguments.push_back(operandValue(module, dot.accumulator()));
  auto body = [&](std::span<const Value> given) {
    IntegerMath math(builder, module, type);
    const Value sum = input.is(Op::TypeInt)
                          ? packedDot(builder, math, *form, given[0], given[1])
                          : vectorDot(builder, module, math, *form, given[0], given[1]);
    return form->accumulates ? addSaturating(math, sum, given[2], form->isFirstSigned) : sum;
  };
  builder.call(form->name, use.resultType(), arguments, body, use.result());
  return {};
}

bool asksForDotProducts(const Subject &, const Requirement &requirement) {
  using enum Capability;
  return asksFor(requirement, {DotProduct, DotProductInputAll, DotProductInput4x8Bit,
                               DotProductInput4x8BitPacked});
}

void lowerDots(Rewrite &rewrite) {
  rewrite.replaceEachUse(
      [&](Instruction use) { return lowerDot(rewrite.builder(), rewrite.module(), use); });
}

} // namespace

constinit const Lowering kIntegerDotProductLowering{.name = "integer-dot-product",
                                                    .subject = "an integer dot product",
                                                    .exactness = Exactness::Exact,
                                                    .removes = asksForDotProducts,
                                                    .run = lowerDots};

} // namespace spirv_legal
