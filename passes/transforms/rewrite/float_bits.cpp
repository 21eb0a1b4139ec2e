#include "transforms/rewrite/float_bits.h"

namespace spirv_legal {
namespace {

constexpr Word kFractionBits = 23;
constexpr Word kExponentBits = 8;
constexpr Word kBias = 127;
constexpr Word kLeadingOne = 1U << kFractionBits;

Word droppedBits(const FloatFormat &format) { return kFractionBits - format.fractionBits; }

/// What to take from a float's bits, so that its exponent has the format's bias.
Word rebias(const FloatFormat &format) { return (kBias - format.bias()) << kFractionBits; }

/// Rounds a magnitude so that its low `shift` bits can be dropped. `low` has those bits set, and
/// `belowHalf` all but the highest of them. `bits` gives the sign.
Value addRoundingBias(Lanes &math, Value value, Value bits, auto shift, auto low, auto belowHalf,
                      Rounding rounding) {
  if (rounding == Rounding::NearestEven) {
    const Value isOdd =
        math.apply(Op::BitwiseAnd, math.apply(Op::ShiftRightLogical, value, shift), 1);
    return math.apply(Op::IAdd, value, math.apply(Op::IAdd, isOdd, belowHalf));
  }
  if (rounding != Rounding::Up && rounding != Rounding::Down)
    return value;
  const Value isNegative = math.isNegative(bits);
  return math.apply(Op::IAdd, value,
                    rounding == Rounding::Down ? math.select(isNegative, low, 0)
                                               : math.select(isNegative, 0, low));
}

/// For a format with a float's own exponent: a carry gives subnormals and infinities for free.
Value roundFraction(Lanes &math, const FloatFormat &format, Value bits, Rounding rounding) {
  const Word shift = droppedBits(format);
  if (rounding != Rounding::AlreadyExact) {
    const Word low = (1U << shift) - 1;
    const Value rounded = addRoundingBias(math, bits, bits, shift, low, low >> 1, rounding);
    // Rounding would carry a NaN into the sign, or drop its payload and leave an infinity.
    const Value isNan = math.isNan(bits);
    bits = math.select(isNan, math.apply(Op::BitwiseOr, bits, Lanes::kQuietBit), rounded);
  }
  return math.apply(Op::ShiftRightLogical, bits, shift);
}

/// The format's bits for a magnitude, as if its exponent had no upper limit.
Value roundMagnitude(Lanes &math, const FloatFormat &format, Value size, Value bits,
                     Rounding rounding) {
  // With this shift, any significand is below half a unit.
  constexpr Word kLongestShift = kFractionBits + 2;
  const Word leastNormal = kBias + 1 - format.bias();
  const Value field = math.apply(Op::ShiftRightLogical, size, kFractionBits);
  const Value isTiny = math.test(Op::IEqual, field, 0);
  const Value fraction = math.apply(Op::BitwiseAnd, size, kLeadingOne - 1);
  const Value significand =
      math.apply(Op::BitwiseOr, fraction, math.select(isTiny, 0, kLeadingOne));
  const Value exponent = math.select(isTiny, 1, field);
  const Value fullShift =
      math.apply(Op::ISub, math.integer(droppedBits(format) + leastNormal), exponent);
  const Value subnormalShift =
      math.select(math.test(Op::ULessThan, fullShift, kLongestShift), fullShift, kLongestShift);

  const Value isSubnormal = math.test(Op::ULessThan, field, leastNormal);
  const Value shift = math.select(isSubnormal, subnormalShift, droppedBits(format));
  const Value value =
      math.select(isSubnormal, significand, math.apply(Op::ISub, size, rebias(format)));
  const Value low =
      math.apply(Op::ISub, math.apply(Op::ShiftLeftLogical, math.integer(1), shift), 1);
  const Value belowHalf = math.apply(Op::ShiftRightLogical, low, 1);
  return math.apply(Op::ShiftRightLogical,
                    addRoundingBias(math, value, bits, shift, low, belowHalf, rounding), shift);
}

Value overflowOf(Lanes &math, const FloatFormat &format, Value size, Value bits, Rounding rounding,
                 bool saturates) {
  const Word largest = format.largestFinite();
  if (saturates || format.nans == Nans::None)
    return math.integer(largest);
  const Word beyond = format.hasInfinities ? format.topExponent() : format.quietNan();
  if (rounding == Rounding::NearestEven || rounding == Rounding::AlreadyExact)
    return math.integer(beyond);
  // A finite value that is rounded toward zero stays finite.
  const Value ofFinite =
      math.select(math.isNegative(bits), rounding == Rounding::Down ? beyond : largest,
                  rounding == Rounding::Up ? beyond : largest);
  return math.select(math.test(Op::IEqual, size, Lanes::kInfinity), beyond, ofFinite);
}

} // namespace

Value widenBits(Lanes &math, const FloatFormat &format, Value bits) {
  if (format.exponentBits == kExponentBits)
    return math.realOf(math.apply(Op::ShiftLeftLogical, bits, droppedBits(format)));
  const Value size = math.apply(Op::BitwiseAnd, bits, format.signBit() - 1);
  const Value aligned = math.apply(Op::ShiftLeftLogical, size, droppedBits(format));
  // A subnormal counts units of a power of two, and the product is a normal float.
  const Word unit = (kBias + 1 - format.bias() - format.fractionBits) << kFractionBits;
  const Value subnormal =
      math.bitsOf(math.apply(Op::FMul, math.convertToReal(size), math.real(unit)));
  const Value isSubnormal = math.test(Op::ULessThan, size, 1U << format.fractionBits);
  Value wide = math.select(isSubnormal, subnormal, math.apply(Op::IAdd, aligned, rebias(format)));
  if (format.nans != Nans::None) {
    const Value isSpecial = math.test(Op::UGreaterThan, size, format.largestFinite());
    wide = math.select(isSpecial, math.apply(Op::BitwiseOr, aligned, Lanes::kInfinity), wide);
  }
  const Value sign =
      math.apply(Op::ShiftLeftLogical, math.apply(Op::BitwiseXor, bits, size), 32 - format.width());
  return math.realOf(math.apply(Op::BitwiseOr, wide, sign));
}

Value roundToBits(Lanes &math, const FloatFormat &format, Value wide, Rounding rounding,
                  bool saturates) {
  const Value bits = math.bitsOf(wide);
  if (format.exponentBits == kExponentBits && !saturates)
    return roundFraction(math, format, bits, rounding);
  const Value size = math.magnitude(bits);
  Value narrow = roundMagnitude(math, format, size, bits, rounding);
  const Value overflows = math.test(Op::UGreaterThan, narrow, format.largestFinite());
  narrow =
      math.select(overflows, overflowOf(math, format, size, bits, rounding, saturates), narrow);
  if (format.nans != Nans::None)
    narrow =
        math.select(math.test(Op::UGreaterThan, size, Lanes::kInfinity), format.quietNan(), narrow);
  const Value sign = math.apply(Op::ShiftRightLogical, math.apply(Op::BitwiseXor, bits, size),
                                32 - format.width());
  return math.apply(Op::BitwiseOr, narrow, sign);
}

} // namespace spirv_legal
