#include "transforms/lowerings/float8/conversions.h"

#include "module/decorations.h"
#include "module/types.h"
#include "support/text.h"

namespace spirv_legal::float8 {
namespace {

constexpr Word kFloatBias = 127;
constexpr Word kFloatFractionBits = 23;

/// IEEE 754 keeps a finite value finite when it rounds toward zero. SPV_EXT_float8 treats whatever
/// is out of range as an infinity, so this makes it one.
Value overflowToInfinity(Lanes &math, const FloatFormat &format, Value wide) {
  const Word firstBeyond =
      ((format.largestFinite() + 1) << (kFloatFractionBits - format.fractionBits)) +
      ((kFloatBias - format.bias()) << kFloatFractionBits);
  const Value bits = math.bitsOf(wide);
  const Value isBeyond =
      math.test(Op::ULessThan, math.apply(Op::ISub, math.magnitude(bits), firstBeyond),
                Lanes::kInfinity - firstBeyond);
  const Value infinity =
      math.apply(Op::BitwiseOr, math.apply(Op::BitwiseAnd, bits, Lanes::kSign), Lanes::kInfinity);
  return math.realOf(math.select(isBeyond, infinity, bits));
}

/// Rounds a double to odd, so that a second rounding gives what a single one would. Magnitudes far
/// outside any 8-bit float's range are clamped, which keeps the result a normal float.
Value roundToOdd(Lanes &math, Value high, Value low) {
  constexpr Word kHighFractionBits = 20;
  constexpr Word kBias = 1023;
  constexpr Word kLeast = (kBias - 100) << kHighFractionBits;
  constexpr Word kGreatest = (kBias + 100) << kHighFractionBits;
  constexpr Word kInfinity = 0x7FF00000;
  const Value size = math.apply(Op::BitwiseOr, math.magnitude(high),
                                math.select(math.test(Op::IEqual, low, 0), 0, 1));
  Value bits = math.select(math.test(Op::ULessThan, size, kLeast), kLeast, size);
  bits = math.select(math.test(Op::UGreaterThan, size, kGreatest), kGreatest, bits);
  bits = math.apply(Op::ISub, bits, (kBias - kFloatBias) << kHighFractionBits);
  bits = math.apply(Op::ShiftLeftLogical, bits, kFloatFractionBits - kHighFractionBits);
  bits = math.select(math.test(Op::IEqual, size, 0), 0, bits);
  bits = math.select(math.test(Op::IEqual, size, kInfinity), Lanes::kInfinity, bits);
  bits = math.select(math.test(Op::UGreaterThan, size, kInfinity),
                     Lanes::kInfinity | Lanes::kQuietBit, bits);
  return math.realOf(
      math.apply(Op::BitwiseOr, bits, math.apply(Op::BitwiseAnd, high, Lanes::kSign)));
}

Id laneOf(Builder &builder, Value value, Id scalarType, Word lane) {
  return value.type == scalarType
             ? value.id
             : builder.emit(Op::CompositeExtract, scalarType, {value.id, lane}).id;
}

Value join(Builder &builder, Id type, std::span<const Id> lanes) {
  return lanes.size() == 1 ? Value{lanes[0], type}
                           : builder.emit(Op::CompositeConstruct, type, lanes);
}

bool isFloat(Instruction scalar, Word width) {
  return scalar.is(Op::TypeFloat) && bitWidthOf(scalar) == width;
}

bool isNumber(const ModuleView &module, Instruction type, Op kind) {
  const bool isPlain = type.is(kind) || (type.is(Op::TypeVector) && lanesOf(type) <= 1024);
  return isPlain && scalarOf(module, type).is(kind);
}

} // namespace

const FloatFormat *formatOf(Instruction scalarType) {
  const FloatFormat *format = floatFormatOf(scalarType);
  return format && format->width() == 8 ? format : nullptr;
}

Conversions::Conversions(const ModuleView &module, Builder &builder, const Retyping &retyping,
                         FloatControls &controls)
    : module_(module), builder_(builder), retyping_(retyping), controls_(controls),
      saturating_(idsDecorated(module, Decoration::SaturatedToLargestFloat8NormalConversionEXT)) {}

std::string_view Conversions::lower(Instruction conversion) {
  const bool fromInteger = conversion.is(Op::ConvertSToF) || conversion.is(Op::ConvertUToF);
  const bool toInteger = conversion.is(Op::ConvertFToS) || conversion.is(Op::ConvertFToU);
  if (!fromInteger && !toInteger && !conversion.is(Op::FConvert))
    return "this conversion has no 32-bit form";
  const Id operand = op::FConvert{conversion}.floatValue();
  const Instruction from = module_.typeOf(operand);
  const Instruction to = module_.definition(conversion.resultType());
  if (!isNumber(module_, from, fromInteger ? Op::TypeInt : Op::TypeFloat) ||
      !isNumber(module_, to, toInteger ? Op::TypeInt : Op::TypeFloat) ||
      lanesOf(from) != lanesOf(to))
    return "it doesn't convert between scalars or vectors of the kinds that its opcode names";
  const std::optional<Rounding> rounding = controls_.roundingOf(conversion.result());
  if (!rounding && !toInteger)
    return "its rounding mode comes from a decoration group";

  const Value value{operand, retyping_.mapped(from.result())};
  if (const FloatFormat *format = formatOf(scalarOf(module_, to)))
    narrow(conversion, standIn(conversion, value), *format, *rounding);
  else
    widenTo(conversion, value, *formatOf(scalarOf(module_, from)));
  return {};
}

Value Conversions::widen(Value stored, const FloatFormat &format, unsigned lanes, Id result) {
  Lanes math(builder_, lanes);
  return builder_.call(
      format.name, builder_.floatType(lanes), {math.resize(stored, 32)},
      [&](std::span<const Value> bits) { return widenBits(math, format, bits[0]); }, result);
}

void Conversions::widenTo(Instruction conversion, Value stored, const FloatFormat &format) {
  const Instruction type = module_.definition(conversion.resultType());
  const Instruction scalar = scalarOf(module_, type);
  const bool isShader = op::MemoryModel{module_.memoryModel()}.memoryModel() != MemoryModel::OpenCL;
  if (isFloat(scalar, 32))
    widen(stored, format, lanesOf(type), conversion.result());
  else if (isShader && floatFormatOf(scalar) == &kHalfFormat &&
           format.exponentBits == kHalfFormat.exponentBits)
    placeInHalf(conversion, stored, format);
  else
    builder_.emit(conversion.op(), retyping_.mapped(type.result()),
                  {widen(stored, format, lanesOf(type)).id}, conversion.result());
  // Only an integer or a float narrower than half has anything to round.
  if (scalar.is(Op::TypeFloat) && bitWidthOf(scalar) >= 16)
    controls_.move(conversion.result(), 0);
}

// Vulkan keeps an 8-bit float's subnormals in a half, but may flush those that OpFConvert makes
// from a 32-bit float. Casting a word to two halves needs no 16-bit integer.
void Conversions::placeInHalf(Instruction conversion, Value stored, const FloatFormat &format) {
  const Instruction type = module_.definition(conversion.resultType());
  const Id half = scalarOf(module_, type).result();
  Lanes math(builder_, lanesOf(type));
  const Value bits = math.apply(Op::ShiftLeftLogical, math.resize(stored, 32),
                                kHalfFormat.width() - format.width());
  std::vector<Id> halves(lanesOf(type));
  for (Word lane = 0; lane < halves.size(); ++lane) {
    const Id word = laneOf(builder_, bits, builder_.uintType(32, 1), lane);
    halves[lane] =
        laneOf(builder_, builder_.emit(Op::Bitcast, builder_.vectorOf(half, 2), {word}), half, 0);
  }
  builder_.emit(Op::CopyObject, type.result(), {join(builder_, type.result(), halves).id},
                conversion.result());
}

Value Conversions::standIn(Instruction conversion, Value operand) {
  const Instruction type = module_.typeOf(operand.id);
  const Instruction scalar = scalarOf(module_, type);
  if (const FloatFormat *format = formatOf(scalar))
    return widen(operand, *format, lanesOf(type));
  if (isFloat(scalar, 32))
    return operand;
  if (isFloat(scalar, 64))
    return shortenDouble(operand, scalar.result(), lanesOf(type));
  // A narrower float is exact in 32 bits, and so is an integer unless it is far out of range.
  return builder_.emit(conversion.op(), builder_.floatType(lanesOf(type)), {operand.id});
}

Value Conversions::shortenDouble(Value value, Id scalarType, unsigned lanes) {
  auto body = [&](std::span<const Value> parameters) {
    const Id word = builder_.uintType(32, 1);
    std::vector<Id> lows(lanes);
    std::vector<Id> highs(lanes);
    for (Word lane = 0; lane < lanes; ++lane) {
      // A pair of words needs no 64-bit integer.
      const Value pair = builder_.emit(Op::Bitcast, builder_.uintType(32, 2),
                                       {laneOf(builder_, parameters[0], scalarType, lane)});
      lows[lane] = laneOf(builder_, pair, word, 0);
      highs[lane] = laneOf(builder_, pair, word, 1);
    }
    Lanes math(builder_, lanes);
    const Value high = join(builder_, builder_.uintType(32, lanes), highs);
    return roundToOdd(math, high, join(builder_, high.type, lows));
  };
  return builder_.call("shorten", builder_.floatType(lanes), {value}, std::ref(body));
}

void Conversions::narrow(Instruction conversion, Value wide, const FloatFormat &format,
                         Rounding rounding) {
  const unsigned lanes = lanesOf(module_.definition(conversion.resultType()));
  const bool saturates = saturating_.contains(conversion.result());
  auto body = [&](std::span<const Value> parameters) {
    Lanes math(builder_, lanes);
    const Value value = saturates || rounding == Rounding::NearestEven
                            ? parameters[0]
                            : overflowToInfinity(math, format, parameters[0]);
    return roundToBits(math, format, value, rounding, saturates);
  };
  const Value bits =
      builder_.call(concat(format.name, saturates ? " saturated " : " ", toWord(rounding)),
                    builder_.uintType(32, lanes), {wide}, std::ref(body));
  builder_.emit(Op::UConvert, retyping_.mapped(conversion.resultType()), {bits.id},
                conversion.result());
}

} // namespace spirv_legal::float8
