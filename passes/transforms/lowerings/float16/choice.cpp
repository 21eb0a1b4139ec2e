// Which recipe each instruction gets. recipes.cpp carries them out.
#include "transforms/lowerings/float16/recipes.h"

#include "module/operands.h"
#include "module/types.h"
#include "rules/bfloat16.h"
#include "transforms/lowerings/float16/integer_opcodes.h"

namespace spirv_legal::float16 {
namespace {

constexpr Word kSignBit = 0x8000;

} // namespace

/// A scalar or vector, a matrix, or the pair that ModfStruct and FrexpStruct return.
bool Recipes::hasPlainShape(Id typeId) const {
  auto isScalarOrVector = [&](Id id) {
    const Instruction type = module_.definition(id);
    return !holdsNarrow(id) || type.is(Op::TypeFloat) ||
           (type.is(Op::TypeVector) && lanesOf(type) >= 2 && lanesOf(type) <= 1024 &&
            scalarOf(module_, type).is(Op::TypeFloat));
  };
  const Instruction type = module_.definition(typeId);
  if (type.is(Op::TypeMatrix))
    return op::TypeMatrix{type}.columnCount() <= 4 &&
           isScalarOrVector(op::TypeMatrix{type}.columnType());
  if (const auto members = type.wordsFrom(op::TypeStruct::kResultAt + 1);
      type.is(Op::TypeStruct) && members.size() == 2)
    return std::ranges::all_of(members, isScalarOrVector);
  return isScalarOrVector(typeId);
}

std::string_view Recipes::lower(Instruction instruction) {
  pendingTwin_ = chains_.twinOf(instruction.result());
  const std::string_view reason = choose(instruction);
  // A recipe that works on the bits has no unrounded result.
  if (pendingTwin_ && reason.empty())
    numerics_.widen(stored(instruction.result()),
                    lanesOf(module_.definition(instruction.resultType())), pendingTwin_);
  return reason;
}

std::string_view Recipes::choose(Instruction instruction) {
  if (instruction.opClass() == OpClass::Atomic)
    return "an atomic on a wider value would touch its neighbours in memory";
  usedIds_.clear();
  const bool isKnown =
      forEachUsedId(module_, instruction, [&](unsigned at) { usedIds_.push_back(at); });
  bool isPlain = true;
  bool hasMatrix = false;
  for (unsigned at : usedIds_) {
    const Id id = instruction[at];
    if (!module_.traits(id))
      continue;
    const Id type = at == op::Undef::kResultTypeAt && instruction.resultType() ? id : typeIdOf(id);
    if (type && type == lastPlainType_)
      continue;
    isPlain = isPlain && type && hasPlainShape(type) &&
              hasPlainShape(pointeeOf(module_.definition(type)));
    hasMatrix = hasMatrix || isCooperativeMatrix(module_.definition(type));
    if (isPlain && !hasMatrix)
      lastPlainType_ = type;
  }
  if (hasMatrix)
    return kCooperativeMatrixReason;
  if (!isKnown || !isPlain)
    return "its operands have a form that this rewrite doesn't know";

  if (takesOnlyIntegers(module_, instruction)) {
    const std::vector<Word> meant = floatFormOf(module_, instruction);
    return meant.empty() ? "it is an integer instruction with no floating-point counterpart"
                         : choose(Instruction(meant.data()));
  }

  if (instruction.isExtInst())
    switch (module_.instructionSet(op::ExtInst{instruction}.set())) {
    case InstructionSet::OpenCLStd: return lowerOpenCL(instruction);
    case InstructionSet::GLSLStd450: return lowerGlsl(instruction);
    case InstructionSet::AMDTrinaryMinMax:
    case InstructionSet::AMDShaderBallot: return computeWide(instruction);
    default: return "this instruction set has no 32-bit counterpart that we know";
    }
  switch (instruction.op()) {
  case Op::FNegate: return changeSign(instruction, Op::BitwiseXor, kSignBit);
  case Op::IsNormal: return type_.isHalf() ? testNormal(instruction) : computeWide(instruction);
  case Op::FmaKHR: return computeWide(instruction, Extra::FusedMultiplyAdd);
  case Op::FDot2MixAcc32VALVE:
  case Op::FDot2MixAcc16VALVE:
  case Op::BFloat16MulAddQCOM: return "this instruction has no 32-bit form";
  default: break;
  }
  switch (instruction.opClass()) {
  case OpClass::Arithmetic:
  case OpClass::RelationalAndLogical:
  case OpClass::Derivative: return computeWide(instruction);
  case OpClass::Conversion: return lowerConversion(instruction);
  case OpClass::Group:
  case OpClass::NonUniform: return lowerGroupOperation(instruction);
  case OpClass::Image: return lowerImageAccess(instruction);
  default: return "this instruction has no 32-bit form";
  }
}

// A kernel's image has no texel type: read_imageh and read_imagef take the same ones.
std::string_view Recipes::lowerImageAccess(Instruction access) {
  if (!type_.isHalf())
    return "an image's texel type is fixed by its declaration";
  if (!access.is(Op::ImageWrite))
    return computeWide(access);
  const Id texel = op::ImageWrite{access}.texel();
  if (!holdsNarrow(texel))
    return "this instruction has no 32-bit form";
  words_.assign(access.words().begin(), access.words().end());
  words_[op::ImageWrite::kTexelAt] = widen(texel, typeIdOf(texel)).id;
  builder_.emitWithoutResult(access.op(), std::span(words_).subspan(1));
  return {};
}

std::string_view Recipes::lowerOpenCL(Instruction call) {
  const auto which = call.as<OpenCLStd>(op::ExtInst::kInstructionAt);
  const bool pointsToIt =
      std::ranges::any_of(call.wordsFrom(op::ExtInst::kArgumentsAt),
                          [&](Id id) { return holdsNarrow(pointeeOf(module_.typeOf(id))); });
  switch (which) {
  case OpenCLStd::Fabs: return changeSign(call, Op::BitwiseAnd, kSignBit - 1);
  case OpenCLStd::Copysign: return copySign(call);
  case OpenCLStd::Nan: return makeNan(call);
  case OpenCLStd::Nextafter: return nextAfter(call);
  case OpenCLStd::Fma: return computeWide(call, Extra::FusedMultiplyAdd);
  case OpenCLStd::Fract: return computeWide(call, Extra::Fraction);
  case OpenCLStd::Select:
  case OpenCLStd::Bitselect:
  case OpenCLStd::Shuffle:
  case OpenCLStd::Shuffle2:
  case OpenCLStd::Vloadn:
  case OpenCLStd::Vstoren:
  case OpenCLStd::Prefetch: return computeOnBits(call);
  case OpenCLStd::Printf:
    if (std::ranges::any_of(call.wordsFrom(op::ExtInst::kArgumentsAt + 1), [&](Id id) {
          return holdsNarrow(id) && !module_.typeOf(id).is(Op::TypeFloat);
        }))
      return "printf's format states the width of a vector's elements";
    return computeWide(call);
  default:
    if (pointsToIt && isHalfLoadOrStore(module_, call))
      return type_.isHalf()
                 ? "the value that it loads or stores must be a float or a double"
                 : "it is defined on IEEE half, so what it should do with bfloat16 is unknown";
    return computeWide(call);
  }
}

std::string_view Recipes::lowerGlsl(Instruction call) {
  switch (call.as<GLSLStd450>(op::ExtInst::kInstructionAt)) {
  case GLSLStd450::FAbs: return changeSign(call, Op::BitwiseAnd, kSignBit - 1);
  case GLSLStd450::Fma: return computeWide(call, Extra::FusedMultiplyAdd);
  case GLSLStd450::Fract: return computeWide(call, Extra::Fraction);
  case GLSLStd450::InterpolateAtCentroid:
  case GLSLStd450::InterpolateAtSample:
  case GLSLStd450::InterpolateAtOffset:
    return holdsNarrow(call.resultType())
               ? "the input that it interpolates would have to change its type"
               : computeWide(call);
  default: return computeWide(call);
  }
}

std::string_view Recipes::lowerGroupOperation(Instruction operation) {
  switch (operation.op()) {
  case Op::SubgroupBlockReadINTEL:
  case Op::SubgroupBlockWriteINTEL: return computeOnBits(operation);
  case Op::SubgroupImageBlockReadINTEL:
  case Op::SubgroupImageBlockWriteINTEL:
  case Op::SubgroupImageMediaBlockReadINTEL:
  case Op::SubgroupImageMediaBlockWriteINTEL:
  case Op::SubgroupMatrixMultiplyAccumulateINTEL:
  case Op::SubgroupScaledMatrixMultiplyAccumulateINTEL:
    return "its operands' widths decide the layout of its data";
  default: break;
  }
  return computeWide(operation, isReductionOrScan(operation.op()) ? Extra::None : Extra::OnlyMoves);
}

std::string_view Recipes::lowerConversion(Instruction conversion) {
  const bool fromIt = holdsNarrow(op::FConvert{conversion}.floatValue());
  const bool toIt = holdsNarrow(conversion.resultType());
  switch (conversion.op()) {
  case Op::FConvert: break;
  case Op::ConvertFToU:
  case Op::ConvertFToS:
  case Op::ConvertSToF:
  case Op::ConvertUToF:
  case Op::QuantizeToF16: return computeWide(conversion);
  case Op::ConvertFToBF16INTEL:
  case Op::ConvertBF16ToFINTEL: return "it is defined on 16-bit integers, not on 16-bit floats";
  default: return toIt ? "its rounding can't be done in two steps" : computeWide(conversion);
  }

  // SPV_KHR_bfloat16 has every other conversion pass through a 32-bit float. Half rounds once.
  const Instruction other = toIt ? module_.typeOf(op::FConvert{conversion}.floatValue())
                                 : module_.definition(conversion.resultType());
  const Word otherWidth = op::TypeFloat{scalarOf(module_, other)}.width();
  const bool isDoubleToHalf = type_.isHalf() && toIt && otherWidth == 64;
  if (fromIt == toIt || (otherWidth != 32 && !isDoubleToHalf))
    return fromIt && toIt ? "it converts a type to itself" : computeWide(conversion);
  const std::optional<Rounding> rounding = controls_.roundingOf(conversion.result());
  if (!rounding)
    return "its rounding mode comes from a decoration group";
  if (toIt && !isKernel() && controls_.hasRounding(op::FConvert{conversion}.floatValue()))
    return "a shader can't pass a value that has a rounding mode to the code that rounds it again";
  const Value source = stored(op::FConvert{conversion}.floatValue());
  if (toIt)
    narrow(isDoubleToHalf ? numerics_.roundToOdd(source, lanesOf(other)) : source,
           conversion.resultType(), *rounding, conversion.result());
  else
    numerics_.widen(source, lanesOf(module_.typeOf(op::FConvert{conversion}.floatValue())),
                    conversion.result());
  controls_.move(conversion.result(), 0);
  return {};
}

} // namespace spirv_legal::float16
