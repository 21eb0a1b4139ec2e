// The two ways to do without 16-bit float arithmetic: compute in 32-bit floats, or on the bits.
#include "transforms/lowerings/float16/recipes.h"

#include "module/operands.h"
#include "module/types.h"
#include "rules/bfloat16.h"

namespace spirv_legal::float16 {
namespace {

constexpr unsigned kAfterResult = op::Undef::kResultAt + 1;

/// The word of an instruction's first operand after its result, and its set and number if any.
unsigned firstArgument(Instruction instruction) {
  return instruction.isExtInst() ? op::ExtInst::kArgumentsAt : kAfterResult;
}

/// The types of a matrix's columns or a structure's members; empty for any other type.
std::vector<Id> partsOf(Instruction type) {
  if (type.is(Op::TypeMatrix)) {
    std::vector<Id> columns(op::TypeMatrix{type}.columnCount(), op::TypeMatrix{type}.columnType());
    return columns;
  }
  if (type.is(Op::TypeStruct)) {
    const std::span<const Word> members = type.wordsFrom(op::TypeStruct::kResultAt + 1);
    return {members.begin(), members.end()};
  }
  return {};
}

} // namespace

template <typename Visit>
void Recipes::forEachIdOperand(Instruction instruction, const Visit &visit) {
  const unsigned resultAt = grammar::shapeOf(instruction.op()).resultAt;
  for (unsigned at : usedIds_)
    if (at > resultAt)
      visit(at);
}

Id Recipes::wideType(Id typeId) {
  if (!holdsNarrow(typeId))
    return erasure_.mapped(typeId);
  const Instruction type = module_.definition(typeId);
  if (type.is(Op::TypeMatrix))
    return builder_.type(Op::TypeMatrix, {wideType(op::TypeMatrix{type}.columnType()),
                                          op::TypeMatrix{type}.columnCount()});
  if (type.is(Op::TypeStruct))
    return builder_.type(Op::TypeStruct,
                         {wideType(partsOf(type).front()), wideType(partsOf(type).back())});
  return builder_.floatType(lanesOf(type));
}

Value Recipes::widen(Id value, Id typeId) {
  const Instruction type = module_.definition(typeId);
  std::vector<Id> parts = partsOf(type);
  if (parts.empty())
    return numerics_.widen({value, erasure_.mapped(typeId)}, lanesOf(type));
  for (Word index = 0; index < parts.size(); ++index) {
    const Id part =
        builder_.emit(Op::CompositeExtract, erasure_.mapped(parts[index]), {value, index}).id;
    parts[index] = holdsNarrow(parts[index]) ? widen(part, parts[index]).id : part;
  }
  return builder_.emit(Op::CompositeConstruct, wideType(typeId), parts);
}

Value Recipes::narrow(Value wide, Id typeId, Rounding rounding, Id result) {
  const Instruction type = module_.definition(typeId);
  std::vector<Id> parts = partsOf(type);
  if (parts.empty())
    return numerics_.narrow(wide, erasure_.mapped(typeId), lanesOf(type), rounding, result);
  for (Word index = 0; index < parts.size(); ++index) {
    const Value part =
        builder_.emit(Op::CompositeExtract, wideType(parts[index]), {wide.id, index});
    parts[index] = holdsNarrow(parts[index]) ? narrow(part, parts[index], rounding, 0).id : part.id;
  }
  return builder_.emit(Op::CompositeConstruct, erasure_.mapped(typeId), parts, result);
}

std::string_view Recipes::computeWide(Instruction instruction, Extra extra) {
  const Id type = instruction.resultType();
  const Id result = instruction.result();
  const bool readsTwins = chains_.readsTwins(result);
  const std::optional<Rounding> rounding = extra == Extra::OnlyMoves && !readsTwins
                                               ? Rounding::AlreadyExact
                                               : controls_.roundingOf(result);
  if (!type)
    return "this instruction has no 32-bit form";
  if (!rounding)
    return "its rounding mode comes from a decoration group";
  // A directed rounding may be done in two steps, but only if both go that way.
  if (!wideFormCanRound(instruction)) {
    const bool isExactInFloat =
        instruction.is(Op::FConvert) &&
        op::TypeFloat{scalarOf(module_, module_.typeOf(op::FConvert{instruction}.floatValue()))}
                .width() <= 32;
    if (rounding != Rounding::NearestEven && rounding != Rounding::AlreadyExact && !isExactInFloat)
      return "its 32-bit form can't take its rounding mode";
    controls_.dropRounding(result);
  }

  // A second result goes to a 32-bit variable first, as the original has room for only 16 bits.
  const bool isPrintf =
      instruction.isExtInst() &&
      instruction.as<OpenCLStd>(op::ExtInst::kInstructionAt) == OpenCLStd::Printf &&
      module_.instructionSet(op::ExtInst{instruction}.set()) == InstructionSet::OpenCLStd;
  Id output = 0;
  Value wideOutput;
  bool hasOtherPointer = false;
  words_.assign(instruction.words().begin(), instruction.words().end());
  forEachIdOperand(instruction, [&](unsigned at) {
    const Id operand = instruction[at];
    if (holdsNarrow(operand)) {
      const Id twin = readsTwins ? chains_.twinOf(operand) : 0;
      words_[at] = twin ? twin : widen(operand, typeIdOf(operand)).id;
    } else if ((module_.traits(operand) & trait::kPointer) && !isPrintf) {
      const Instruction pointer = module_.typeOf(operand);
      const bool isUntypedOutput =
          pointer.is(Op::TypeUntypedPointerKHR) && writesSecondFloat(instruction);
      if (!isUntypedOutput && !holdsNarrow(pointeeOf(pointer)))
        return;
      hasOtherPointer |= output || !writesSecondFloat(instruction) || !holdsNarrow(type) ||
                         (!isUntypedOutput && pointeeOf(pointer) != type);
      output = operand;
      words_[at] = (wideOutput = builder_.variable(wideType(type))).id;
    }
  });
  if (hasOtherPointer)
    return "it reaches the value through a pointer of the wrong type";

  const bool isNarrowed = holdsNarrow(type);
  const std::span<const Word> operands = std::span(words_).subspan(kAfterResult);
  Value wide = builder_.emit(instruction.op(), wideType(type), operands,
                             isNarrowed ? std::exchange(pendingTwin_, 0) : result);
  controls_.move(result, wide.id);
  const unsigned lanes = lanesOf(module_.definition(type));
  const unsigned first = firstArgument(instruction);
  if (isNarrowed && extra == Extra::Fraction)
    wide = numerics_.capFraction(wide, lanes);
  if (isNarrowed && extra == Extra::FusedMultiplyAdd && !readsTwins &&
      rounding == Rounding::NearestEven) {
    auto fma = [&](Value a, Value b, Value c) {
      std::vector<Word> again(operands.begin(), operands.begin() + first - kAfterResult);
      again.insert(again.end(), {a.id, b.id, c.id});
      return builder_.emit(instruction.op(), wide.type, again);
    };
    auto argument = [&](unsigned index) {
      return Value{first + index < words_.size() ? words_[first + index] : 0, wide.type};
    };
    wide = numerics_.undoDoubleRounding(instruction.isExtInst() ? "extended fma" : "fma",
                                        argument(0), argument(1), argument(2), wide, lanes, fma);
  }
  if (isNarrowed)
    narrow(wide, type, *rounding, result);
  if (output) {
    const Value second = builder_.emit(Op::Load, wideType(type), {wideOutput.id});
    builder_.emitWithoutResult(Op::Store, {{output, narrow(second, type, *rounding, 0).id}});
  }
  return {};
}

bool Recipes::wideFormCanRound(Instruction instruction) const {
  // A shader may round only a conversion that goes straight to 16-bit memory.
  if (!isKernel())
    return instruction.is(Op::FConvert) && !holdsNarrow(instruction.resultType());
  if (instruction.isExtInst())
    return module_.instructionSet(op::ExtInst{instruction}.set()) == InstructionSet::OpenCLStd &&
           instruction.as<OpenCLStd>(op::ExtInst::kInstructionAt) == OpenCLStd::Sqrt;
  return instruction.is(Op::FDiv) || isFloatConversion(instruction.op());
}

bool Recipes::writesSecondFloat(Instruction call) const {
  if (!call.isExtInst())
    return false;
  if (module_.instructionSet(op::ExtInst{call}.set()) == InstructionSet::GLSLStd450)
    return call.as<GLSLStd450>(op::ExtInst::kInstructionAt) == GLSLStd450::Modf;
  const auto which = call.as<OpenCLStd>(op::ExtInst::kInstructionAt);
  return which == OpenCLStd::Fract || which == OpenCLStd::Modf || which == OpenCLStd::Sincos;
}

Value Recipes::bitsOf(Id value) {
  if (isErasing_)
    return stored(value);
  return builder_.emit(Op::Bitcast, builder_.uintType(16, lanesOf(module_.typeOf(value))), {value});
}

Id Recipes::bitMask(Instruction instruction, Word mask) {
  return builder_
      .constant(builder_.uintType(16, 1), lanesOf(module_.definition(instruction.resultType())),
                mask)
      .id;
}

std::string_view Recipes::finishOnBits(Instruction instruction, Op op,
                                       std::span<const Word> operands) {
  const Id type = instruction.resultType();
  if (isErasing_ || !holdsNarrow(type)) {
    builder_.emit(op, erasure_.mapped(type), operands, instruction.result());
  } else {
    const Value bits =
        builder_.emit(op, builder_.uintType(16, lanesOf(module_.definition(type))), operands);
    builder_.emit(Op::Bitcast, type, {bits.id}, instruction.result());
  }
  controls_.move(instruction.result(), 0);
  return {};
}

std::string_view Recipes::computeOnBits(Instruction instruction) {
  words_.assign(instruction.words().begin(), instruction.words().end());
  forEachIdOperand(instruction, [&](unsigned at) {
    const Id operand = instruction[at];
    const Instruction pointer = module_.typeOf(operand);
    if (holdsNarrow(operand)) {
      words_[at] = bitsOf(operand).id;
    } else if (pointer.is(Op::TypePointer)) {
      // llc 22 gives vstoren a pointer to bytes, though the data's components set its stride.
      const Id pointee = pointeeOf(pointer);
      const Id bits =
          builder_.uintType(16, holdsNarrow(pointee) ? lanesOf(module_.definition(pointee)) : 1);
      if (erasure_.mapped(pointee) != bits)
        words_[at] = builder_
                         .emit(Op::Bitcast,
                               builder_.type(Op::TypePointer,
                                             {pointer[op::TypePointer::kStorageClassAt], bits}),
                               {operand})
                         .id;
    }
  });
  if (instruction.resultType())
    return finishOnBits(instruction, instruction.op(), std::span(words_).subspan(kAfterResult));
  builder_.emitWithoutResult(instruction.op(), std::span(words_).subspan(1));
  return {};
}

// A conversion may quiet a NaN or flush a subnormal, so the sign operations use the bits if the
// target has 16-bit integers.
std::string_view Recipes::changeSign(Instruction instruction, Op op, Word mask) {
  if (!hasInt16_ || chains_.twinOf(instruction.result()))
    return computeWide(instruction, Extra::OnlyMoves);
  const Value bits = bitsOf(instruction[firstArgument(instruction)]);
  return finishOnBits(instruction, op, {{bits.id, bitMask(instruction, mask)}});
}

std::string_view Recipes::copySign(Instruction call) {
  if (!hasInt16_)
    return computeWide(call, Extra::OnlyMoves);
  auto masked = [&](Id value, Word mask) {
    const Value bits = bitsOf(value);
    return builder_.emit(Op::BitwiseAnd, bits.type, {bits.id, bitMask(call, mask)}).id;
  };
  return finishOnBits(
      call, Op::BitwiseOr,
      {{masked(call[firstArgument(call)], 0x7FFF), masked(call[firstArgument(call) + 1], 0x8000)}});
}

// A subnormal half is normal as a float.
std::string_view Recipes::testNormal(Instruction test) {
  const Id tested = op::IsNormal{test}.x();
  Lanes math(builder_, lanesOf(module_.typeOf(tested)));
  const Word leastNormal = 1U << type_.format.fractionBits;
  const Value size =
      math.apply(Op::BitwiseAnd, math.resize(bitsOf(tested), 32), type_.format.signBit() - 1);
  const Value aboveLeast = math.apply(Op::ISub, size, leastNormal);
  return finishOnBits(test, Op::ULessThan,
                      {{aboveLeast.id, math.integer(type_.format.topExponent() - leastNormal).id}});
}

std::string_view Recipes::makeNan(Instruction call) {
  const Word quietNan = type_.format.quietNan();
  const Word payloadMask = (1U << (type_.format.fractionBits - 1)) - 1;
  const Id bitsType = builder_.uintType(16, lanesOf(module_.definition(call.resultType())));
  const Id code = module_.traits(call[firstArgument(call)]) & trait::kInt16
                      ? call[firstArgument(call)]
                      : builder_.emit(Op::UConvert, bitsType, {call[firstArgument(call)]}).id;
  const Value payload = builder_.emit(Op::BitwiseAnd, bitsType, {code, bitMask(call, payloadMask)});
  return finishOnBits(call, Op::BitwiseOr, {{payload.id, bitMask(call, quietNan)}});
}

std::string_view Recipes::nextAfter(Instruction call) {
  const Value from = bitsOf(call[firstArgument(call)]);
  const Value next = numerics_.nextAfter(from, bitsOf(call[firstArgument(call) + 1]),
                                         lanesOf(module_.definition(call.resultType())));
  return finishOnBits(call, Op::CopyObject, {{next.id}});
}

} // namespace spirv_legal::float16
