// Rounding and casts of halves that are held in floats.
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {
namespace {

Value glsl(Builder &builder, GLSLStd450 function, Id type, Value argument) {
  return builder.emit(Op::ExtInst, type,
                      {builder.importSet("GLSL.std.450"), toWord(function), argument.id});
}

/// OpQuantizeToF16 flushes subnormals, so those are rounded as multiples of 2^-24.
Value quantizeKeepingSubnormals(Builder &builder, Value real, unsigned lanes) {
  Lanes math(builder, lanes);
  auto power = [&](int exponent) { return math.real(static_cast<Word>(127 + exponent) << 23); };
  const Value units =
      glsl(builder, GLSLStd450::RoundEven, real.type, math.apply(Op::FMul, real, power(24)));
  const Value subnormal = math.apply(Op::FMul, units, power(-24));
  const Value isSubnormal =
      math.test(Op::FOrdLessThan, glsl(builder, GLSLStd450::FAbs, real.type, real), power(-14));
  return math.select(isSubnormal, subnormal, builder.emit(Op::QuantizeToF16, real.type, {real.id}));
}

/// Turns a rounded float into the truncated one, with its last bit set if it is inexact. Rounding
/// that to half gives what one rounding would.
Value toOdd(Lanes &math, Value near, Value grew, Value isInexact) {
  const Value truncated = math.apply(Op::ISub, math.bitsOf(near), math.select(grew, 1, 0));
  return math.realOf(math.apply(Op::BitwiseOr, truncated, math.select(isInexact, 1, 0)));
}

} // namespace

void Promoter::readHalfModes() {
  const auto half = std::ranges::find_if(promotions_, [&](const auto &promotion) {
    return module_.definition(promotion.first).is(Op::TypeFloat);
  });
  if (half == promotions_.end())
    return;
  std::map<Id, Instruction> keepingSpecials;
  std::unordered_set<Id> keepingFloatSpecials;
  for (Instruction global : module_.globals()) {
    const op::ExecutionMode setting{global};
    const Word parameter = global[op::ExecutionMode::kModeAt + 1];
    if (global.is(Op::ExecutionModeId) && setting.mode() == ExecutionMode::FPFastMathDefault &&
        parameter == half->first && !stored_.contains(parameter))
      builder_.remove(global);
    if (!global.is(Op::ExecutionMode))
      continue;
    if (setting.mode() == ExecutionMode::SignedZeroInfNanPreserve && parameter == 32)
      keepingFloatSpecials.insert(setting.entryPoint());
    if (parameter != 16)
      continue;
    switch (setting.mode()) {
    case ExecutionMode::RoundingModeRTE: halfModes_.roundsToEven = true; break;
    case ExecutionMode::RoundingModeRTZ: halfModes_.roundsToZero = true; break;
    case ExecutionMode::DenormPreserve: halfModes_.preserves = true; break;
    case ExecutionMode::DenormFlushToZero: halfModes_.flushes = true; break;
    case ExecutionMode::SignedZeroInfNanPreserve:
      keepingSpecials.emplace(setting.entryPoint(), global);
      break;
    default: continue;
    }
    if ((halfModes_.roundsToEven && halfModes_.roundsToZero) ||
        (halfModes_.preserves && halfModes_.flushes))
      rewrite_.refuse(global, "the entry points have opposite float controls for half");
  }
  for (const auto &[entryPoint, setting] : keepingSpecials)
    if (!keepingFloatSpecials.contains(entryPoint)) {
      builder_.emitWithoutResult(
          Op::ExecutionMode, {{entryPoint, toWord(ExecutionMode::SignedZeroInfNanPreserve), 32}});
      builder_.insertBefore(setting);
    }
}

Value Promoter::roundToHalf(Value real, Id narrowType, Rounding rounding, bool mustBeExact) {
  const Instruction type = module_.definition(narrowType);
  if (type.is(Op::TypeMatrix)) {
    const Id column = op::TypeMatrix{type}.columnType();
    std::vector<Word> columns(op::TypeMatrix{type}.columnCount());
    for (Word at = 0; at < columns.size(); ++at)
      columns[at] = roundToHalf(emit(Op::CompositeExtract, wide(column), {real.id, at}), column,
                                rounding, mustBeExact)
                        .id;
    return emit(Op::CompositeConstruct, real.type, columns);
  }
  const unsigned lanes = lanesOf(type);
  if (mustBeExact)
    real = builder_.call("round to half " + std::to_string(toWord(rounding)), real.type, {real},
                         [&](std::span<const Value> given) {
                           Lanes math(builder_, lanes);
                           return widenBits(math, kHalfFormat,
                                            roundToBits(math, kHalfFormat, given[0], rounding));
                         });
  if (halfModes_.flushes)
    return emit(Op::QuantizeToF16, real.type, {real.id});
  if (mustBeExact)
    return real;
  return builder_.call("quantize to half", real.type, {real}, [&](std::span<const Value> given) {
    return quantizeKeepingSubnormals(builder_, given[0], lanes);
  });
}

void Promoter::concludeRounded(Value operation) {
  const Id result = current_.result();
  const bool isDecorated = controls_.hasRounding(result);
  const std::optional<Rounding> rounding =
      !isDecorated && halfModes_.roundsToZero ? Rounding::TowardZero : controls_.roundingOf(result);
  const bool mustBeExact = isDecorated || halfModes_.roundsToEven || halfModes_.roundsToZero;
  if (!rounding)
    return refuse("a decoration group gives its rounding mode");
  if (current_.is(Op::SpecConstantOp)) {
    if (mustBeExact || halfModes_.preserves)
      return refuse("a specialization constant can't be rounded as the float controls ask");
    return conclude(emit(Op::QuantizeToF16, operation.type, {operation.id}, result));
  }
  if (!mustBeExact && !halfModes_.flushes)
    unrounded_[result] = operation;
  controls_.dropRounding(result);
  controls_.move(result, current_.is(Op::FConvert) ? 0 : operation.id);
  conclude(roundToHalf(operation, current_.resultType(), *rounding, mustBeExact));
}

void Promoter::promoteExactSum(Instruction sum) {
  Lanes math(builder_, shapeOf(sum.resultType()).lanes);
  auto strict = [&](Op op, Value left, Value right) {
    return builder_.keepUnfused(math.apply(op, left, right));
  };
  std::vector<Value> terms;
  terms.reserve(3);
  for (Id id : sum.wordsFrom(op::FAdd::kResultAt + 1))
    terms.push_back(halfModes_.flushes ? emit(Op::QuantizeToF16, valueOf(id).type, {id})
                                       : valueOf(id));
  if (terms.size() < 2)
    return refuse("it lacks an operand");
  // A float holds the product of two halves exactly.
  const Value left = sum.is(Op::FmaKHR) ? strict(Op::FMul, terms[0], terms[1]) : terms[0];
  const Value right =
      sum.is(Op::FSub) ? emit(Op::FNegate, left.type, {terms.back().id}) : terms.back();
  // Knuth's two-sum gives the rounding error.
  const Value near = strict(Op::FAdd, left, right);
  const Value share = strict(Op::FSub, near, left);
  const Value error = strict(Op::FAdd, strict(Op::FSub, left, strict(Op::FSub, near, share)),
                             strict(Op::FSub, right, share));
  const Value grew = math.test(Op::FOrdLessThan, strict(Op::FMul, error, near), math.real(0));
  controls_.move(sum.result(), 0);
  concludeRounded(toOdd(math, near, grew, math.test(Op::FOrdNotEqual, error, math.real(0))));
}

Value Promoter::narrowToOdd(Value real, unsigned lanes) {
  Lanes math(builder_, lanes);
  const Value near = emit(Op::FConvert, builder_.floatType(lanes), {real.id});
  const Value back = builder_.keepUnfused(emit(Op::FConvert, real.type, {near.id}));
  const Value grew =
      math.test(Op::FOrdGreaterThan, glsl(builder_, GLSLStd450::FAbs, real.type, back),
                glsl(builder_, GLSLStd450::FAbs, real.type, real));
  return toOdd(math, near, grew, math.test(Op::FOrdNotEqual, back, real));
}

void Promoter::convertFloat(Id operand) {
  const Shape from = shapeOf(typeIdOf(operand));
  const Shape to = shapeOf(current_.resultType());
  const Id type = wide(current_.resultType());
  const bool isConstant = current_.is(Op::SpecConstantOp);
  Value value = valueOf(operand);
  if (from.isPromoted() && halfModes_.flushes)
    value = emit(Op::QuantizeToF16, value.type, {value.id});
  if (!to.isPromoted() && value.type != type)
    return conclude(emit(Op::FConvert, type, {value.id}, current_.result()));
  if (!to.isPromoted() && isConstant) {
    if (value.id == operand && !module_.definition(operand).is(Op::SpecConstantOp))
      return refuse("a float constant can't be copied in a specialization constant");
    // The operand was quantized already, so this is a copy.
    return conclude(emit(Op::QuantizeToF16, type, {value.id}, current_.result()));
  }
  if (!to.isPromoted()) {
    controls_.move(current_.result(), 0);
    return conclude(value);
  }
  if (value.type != type)
    value = from.width > 32 && !isConstant ? narrowToOdd(value, from.lanes)
                                           : emit(Op::FConvert, type, {value.id});
  concludeRounded(value);
}

// The packing instructions are one operation on a GPU, but may flush subnormals.

Value Promoter::halfFromBits(Value bits) {
  Lanes math(builder_, 1);
  if (halfModes_.preserves)
    return widenBits(math, kHalfFormat, math.apply(Op::BitwiseAnd, bits, 0xFFFF));
  const Value pair = glsl(builder_, GLSLStd450::UnpackHalf2x16, builder_.floatType(2), bits);
  return emit(Op::CompositeExtract, builder_.floatType(1), {pair.id, 0});
}

Value Promoter::bitsOfHalf(Value real) {
  Lanes math(builder_, 1);
  if (halfModes_.preserves)
    return roundToBits(math, kHalfFormat, real, Rounding::AlreadyExact);
  const Value pair =
      emit(Op::CompositeConstruct, builder_.floatType(2), {real.id, math.real(0).id});
  return glsl(builder_, GLSLStd450::PackHalf2x16, builder_.uintType(32, 1), pair);
}

} // namespace spirv_legal
