#include "transforms/lowerings/float16/numerics.h"

namespace spirv_legal::float16 {
namespace {

constexpr Word kSign = Lanes::kSign;
constexpr Word kLowHalf = 0xFFFF;
constexpr Word kHalfway = 0x8000;
constexpr Word kBelowHalfsHalfway = 0xFFF;
constexpr Word kOne = 0x3F800000;
constexpr Word kFractionBits = 23;
constexpr Word kTwoToMinus60 = 0x21800000;
constexpr Word kTwoTo64 = 0x5F800000;

Value intoTopHalf(Lanes &math, Value bits16) {
  return math.apply(Op::ShiftLeftLogical, math.resize(bits16, 32), 16);
}

} // namespace

// Readers built on the Khronos translator, PoCL among them, convert bfloat16 only as a scalar.
Value Numerics::convertExactly(Value value, Id type, unsigned lanes, Id result) {
  if (lanes == 1)
    return builder_.emit(Op::FConvert, type, {value.id}, result);
  auto body = [&](std::span<const Value> parameters) {
    Id from = builder_.floatType(1);
    Id to = builder_.type(Op::TypeFloat, {16, toWord(FPEncoding::BFloat16KHR)});
    if (type == builder_.floatType(lanes))
      std::swap(from, to);
    std::vector<Word> components(lanes);
    for (Word lane = 0; lane < lanes; ++lane)
      components[lane] =
          builder_
              .emit(Op::FConvert, to,
                    {builder_.emit(Op::CompositeExtract, from, {parameters[0].id, lane}).id})
              .id;
    return builder_.emit(Op::CompositeConstruct, type, components);
  };
  return builder_.call("convert", type, {value}, std::ref(body), result);
}

Value Numerics::widen(Value stored, unsigned lanes, Id result) {
  const Id wideType = builder_.floatType(lanes);
  if (usesFConvert_)
    return convertExactly(stored, wideType, lanes, result);
  if (storage_ == Storage::IntegerWithIntelConversions)
    return builder_.emit(Op::ConvertBF16ToFINTEL, wideType, {stored.id}, result);
  auto body = [&](std::span<const Value> parameters) {
    Lanes math(builder_, lanes);
    const Value bits =
        storage_ == Storage::Native
            ? builder_.emit(Op::Bitcast, builder_.uintType(16, lanes), {parameters[0].id})
            : parameters[0];
    return widenBits(math, type_.format, math.resize(bits, 32));
  };
  return builder_.call("widen", wideType, {stored}, std::ref(body), result);
}

Value Numerics::narrow(Value wide, Id storedType, unsigned lanes, Rounding rounding, Id result) {
  const bool isExact = rounding == Rounding::AlreadyExact;
  if (usesFConvert_ && isExact)
    return convertExactly(wide, storedType, lanes, result);
  if (storage_ == Storage::IntegerWithIntelConversions &&
      (isExact || rounding == Rounding::NearestEven))
    return builder_.emit(Op::ConvertFToBF16INTEL, storedType, {wide.id}, result);

  auto body = [&](std::span<const Value> parameters) {
    Lanes math(builder_, lanes);
    const Value rounded = roundToBits(math, type_.format, parameters[0], rounding);
    if (storage_ != Storage::Native)
      return math.resize(rounded, 16);
    if (!usesFConvert_)
      return builder_.emit(Op::Bitcast, storedType, {math.resize(rounded, 16).id});
    // With the low half clear the conversion is exact, whichever way the device rounds it.
    const Value exact = widenBits(math, type_.format, rounded);
    return convertExactly(exact, storedType, lanes, 0);
  };
  constexpr std::string_view kNames[] = {"nearest", "toward zero", "up", "down", "exact"};
  return builder_.call(kNames[toWord(rounding)], storedType, {wide}, std::ref(body), result);
}

Value Numerics::roundToOdd(Value real64, unsigned lanes) {
  auto body = [&](std::span<const Value> parameters) {
    Lanes math(builder_, lanes);
    const Value exact = parameters[0];
    const Value near = builder_.emit(Op::FConvert, builder_.floatType(lanes), {exact.id});
    const Value back = builder_.emit(Op::FConvert, exact.type, {near.id});
    const Value bits = math.bitsOf(near);
    const Value isAbove = math.test(Op::FOrdGreaterThan, back, exact);
    const Value grew = math.apply(Op::LogicalNotEqual, isAbove, math.isNegative(bits));
    const Value truncated = math.apply(Op::ISub, bits, math.select(grew, 1, 0));
    const Value odd = math.apply(Op::BitwiseOr, truncated, 1);
    return math.realOf(math.select(math.test(Op::FOrdNotEqual, back, exact), odd, bits));
  };
  return builder_.call("odd", builder_.floatType(lanes), {real64}, body);
}

Value Numerics::capFraction(Value wide, unsigned lanes) {
  Lanes math(builder_, lanes);
  const Value cap = math.real(kOne - (1U << (kFractionBits - type_.format.fractionBits)));
  // Not fmin, which would drop a NaN.
  return math.select(math.test(Op::FOrdGreaterThan, wide, cap), cap, wide);
}

Value Numerics::nextAfter(Value from, Value toward, unsigned lanes) {
  auto body = [&](std::span<const Value> parameters) {
    constexpr Word kStep = 0x10000;
    Lanes math(builder_, lanes);
    const Value x = intoTopHalf(math, parameters[0]);
    const Value y = intoTopHalf(math, parameters[1]);
    const Value sizeOfX = math.magnitude(x);
    const Value sizeOfY = math.magnitude(y);
    const Value signsDiffer = math.isNegative(math.apply(Op::BitwiseXor, x, y));
    const Value shrinks =
        math.apply(Op::LogicalOr, signsDiffer, math.test(Op::UGreaterThan, sizeOfX, sizeOfY));
    Value next = math.apply(Op::IAdd, x, math.select(shrinks, 0 - kStep, kStep));

    const Value leastTowardY =
        math.apply(Op::BitwiseOr, math.apply(Op::BitwiseAnd, y, kSign), kStep);
    const Value fromZero = math.select(math.test(Op::IEqual, sizeOfY, 0), y, leastTowardY);
    next = math.select(math.test(Op::IEqual, sizeOfX, 0), fromZero, next);
    next = math.select(math.test(Op::IEqual, x, y), y, next);
    for (Value input : {y, x}) {
      const Value isNan =
          math.test(Op::UGreaterThan, math.magnitude(input), type_.format.topExponent() << 16);
      next =
          math.select(isNan, math.apply(Op::BitwiseOr, input, type_.format.quietNan() << 16), next);
    }
    return math.resize(math.apply(Op::ShiftRightLogical, next, 16), 16);
  };
  return builder_.call("nextafter", from.type, {from, toward}, body);
}

// Narrowing a rounded sum goes wrong only when it landed exactly halfway between two narrow
// values. Then the sign of its error, which is computed exactly, says which way to nudge it.
Value Numerics::undoDoubleRounding(std::string_view name, Value a, Value b, Value c, Value sum,
                                   unsigned lanes, const Fma &fma) {
  auto body = [&](std::span<const Value> parameters) {
    Lanes math(builder_, lanes);
    auto sizeOf = [&](Value real) { return math.magnitude(math.bitsOf(real)); };
    auto isSmaller = [&](Value left, Value right) {
      const Value sizeOfLeft = sizeOf(left);
      return math.test(Op::ULessThan, sizeOfLeft, sizeOf(right));
    };
    auto precisely = [&](Op op, Value left, Value right) {
      return builder_.keepUnfused(math.apply(op, left, right));
    };
    const Value bits = math.bitsOf(parameters[3]);

    // A tiny sum's error would underflow, so scale the terms up; the smaller factor has the room.
    const Value isTiny = math.test(Op::ULessThan, math.magnitude(bits), kTwoToMinus60);
    const Value bigScale = math.real(kTwoTo64);
    const Value scale = math.select(isTiny, bigScale, math.real(kOne));
    const Value firstIsSmaller = isSmaller(parameters[0], parameters[1]);
    const Value larger = math.select(firstIsSmaller, parameters[1], parameters[0]);
    const Value smaller =
        precisely(Op::FMul, math.select(firstIsSmaller, parameters[0], parameters[1]), scale);
    const Value addend = precisely(Op::FMul, parameters[2], scale);
    const Value negatedSum =
        precisely(Op::FMul, math.realOf(math.apply(Op::BitwiseXor, bits, kSign)), scale);

    // Taking the sum from the larger term is exact.
    const Value fromAddend =
        builder_.keepUnfused(fma(smaller, larger, precisely(Op::FAdd, addend, negatedSum)));
    const Value fromProduct =
        precisely(Op::FAdd, builder_.keepUnfused(fma(smaller, larger, negatedSum)), addend);
    const Value productIsLarger = isSmaller(addend, precisely(Op::FMul, smaller, larger));
    const Value error = math.bitsOf(math.select(productIsLarger, fromProduct, fromAddend));

    auto lowBitsAre = [&](Word mask, Word wanted) {
      return math.test(Op::IEqual, math.apply(Op::BitwiseAnd, bits, mask), wanted);
    };
    // Among half's subnormals the halfway bit moves up. Nudging a value that isn't halfway is
    // harmless, so any finite one with nothing below the lowest such bit will do.
    Value isHalfway =
        type_.isHalf() ? lowBitsAre(kBelowHalfsHalfway, 0) : lowBitsAre(kLowHalf, kHalfway);
    if (type_.isHalf())
      isHalfway = math.apply(Op::LogicalAnd, isHalfway,
                             math.test(Op::ULessThan, math.magnitude(bits), Lanes::kInfinity));
    const Value isInexact = math.test(Op::INotEqual, math.magnitude(error), 0);
    const Value nudge =
        math.select(math.isNegative(math.apply(Op::BitwiseXor, bits, error)), ~0U, 1);
    const Value nudged = math.apply(Op::IAdd, bits, nudge);
    return math.realOf(math.select(math.apply(Op::LogicalAnd, isHalfway, isInexact), nudged, bits));
  };
  return builder_.call(name, sum.type, {a, b, c, sum}, body);
}

} // namespace spirv_legal::float16
