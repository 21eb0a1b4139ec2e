// Interprets the code that widens and rounds each row of the float table.
#include "helpers.h"
#include "transforms/rewrite/float_bits.h"

#include <cmath>

namespace spirv_legal::testing {
namespace {

float realOf(Word bits) { return std::bit_cast<float>(bits); }
Word bitsOf(float real) { return std::bit_cast<Word>(real); }

/// The straight-line code that `emit` writes for one 32-bit input.
class Program {
public:
  explicit Program(const std::function<Value(Lanes &, Value)> &emit) {
    const std::string bytes = assemble(kernel(""));
    const Document document(bytes, std::nullopt);
    Patch patch(document.module());
    Builder builder(document.module(), patch);
    Lanes math(builder, 1);
    input_ = builder.newId();
    output_ = emit(math, {input_, builder.uintType(32, 1)}).id;
    builder.insertBefore(document.module().at(document.module().firstFunction()));
    builder.finish();
    words_ = patch.applied(document.module());
    values_.resize(words_[kBoundWord]);
    for (Instruction instruction : InstructionRange(std::span(words_).subspan(kHeaderWords)))
      if (instruction.is(Op::Constant))
        values_[instruction.result()] = instruction.words().back();
      else if (instruction.result() > input_ && instruction.resultType())
        code_.push_back(instruction);
  }

  Word operator()(Word input) {
    values_[input_] = input;
    for (Instruction step : code_)
      values_[step.result()] = evaluate(step);
    return values_[output_];
  }

private:
  Word evaluate(Instruction step) {
    const Word a = values_[op::IAdd{step}.operand1()];
    const Word b = values_[op::IAdd{step}.operand2()];
    switch (step.op()) {
    case Op::Bitcast: return a;
    case Op::ConvertUToF: return bitsOf(static_cast<float>(a));
    case Op::FMul: return bitsOf(realOf(a) * realOf(b));
    case Op::IAdd: return a + b;
    case Op::ISub: return a - b;
    case Op::BitwiseAnd: return a & b;
    case Op::BitwiseOr: return a | b;
    case Op::BitwiseXor: return a ^ b;
    case Op::ShiftLeftLogical: return a << b;
    case Op::ShiftRightLogical: return a >> b;
    case Op::IEqual: return a == b;
    case Op::ULessThan: return a < b;
    case Op::UGreaterThan: return a > b;
    case Op::UGreaterThanEqual: return a >= b;
    case Op::Select: return a ? b : values_[op::Select{step}.object2()];
    default: ADD_FAILURE() << grammar::nameOf(step.op()); return 0;
    }
  }

  std::vector<Word> words_, values_;
  std::vector<Instruction> code_;
  Id input_ = 0, output_ = 0;
};

double valueOf(const FloatFormat &format, Word magnitude) {
  const Word unit = 1U << format.fractionBits;
  const Word exponent = magnitude / unit;
  return std::ldexp((magnitude % unit) + (exponent ? unit : 0),
                    static_cast<int>(std::max(exponent, 1U) - format.bias() - format.fractionBits));
}

TEST(FloatBits, TheTableHasTheKnownLargestValues) {
  const double largest[] = {65504, 0x1.FEp127, 448, 57344, 7.5, 28, 6, 6};
  for (std::size_t row = 0; row < std::size(largest); ++row)
    EXPECT_EQ(valueOf(kFloatFormats[row], kFloatFormats[row].largestFinite()), largest[row]);
}

TEST(FloatBits, EveryRowWidensAndRounds) {
  for (const FloatFormat &format : kFloatFormats) {
    SCOPED_TRACE(format.name);
    auto rounder = [&](Rounding rounding, bool saturates = false) {
      return Program([&](Lanes &math, Value bits) {
        return roundToBits(math, format, math.realOf(bits), rounding, saturates);
      });
    };
    Program widen([&](Lanes &math, Value bits) { return widenBits(math, format, bits); });
    Program nearest = rounder(Rounding::NearestEven);
    Program down = rounder(Rounding::Down);
    Program towardZero = rounder(Rounding::TowardZero);
    const Word largest = format.largestFinite();
    const Word sign = format.signBit();
    for (Word bits = 0; bits <= largest; bits += format.width() == 16 && bits > 300 ? 37 : 1) {
      const Word exact = bitsOf(static_cast<float>(valueOf(format, bits)));
      const Word halfway =
          bitsOf(static_cast<float>((valueOf(format, bits) + valueOf(format, bits + 1)) / 2));
      // The pattern after the largest is an infinity or a NaN, if the format has one.
      const Word next = format.nans == Nans::None ? std::min(bits + 1, largest) : bits + 1;
      ASSERT_EQ(widen(bits | sign), exact | Lanes::kSign);
      ASSERT_EQ(nearest(halfway - 1), bits);
      ASSERT_EQ(nearest(halfway), bits % 2 ? next : bits);
      ASSERT_EQ(nearest(halfway + 1), next);
      ASSERT_EQ(down(exact | Lanes::kSign), bits | sign);
      ASSERT_EQ(down((exact + 1) | Lanes::kSign), next | sign);
      ASSERT_EQ(towardZero(halfway + 1), bits);
    }
    EXPECT_EQ(towardZero(Lanes::kInfinity - 1), largest);
    EXPECT_EQ(rounder(Rounding::NearestEven, true)(Lanes::kInfinity), largest);
    EXPECT_EQ(widen(nearest(Lanes::kInfinity)) == Lanes::kInfinity, format.hasInfinities);
    EXPECT_EQ(std::isnan(realOf(widen(nearest(Lanes::kInfinity + 1)))), format.nans != Nans::None);
  }
}

} // namespace
} // namespace spirv_legal::testing
