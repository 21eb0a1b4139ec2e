// What each operation needs, so that its wide form gives the narrow result.
#include "module/operands.h"
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {

struct Promoter::Recipe {
  /// A letter for each operand that is a value; the last goes for the rest.
  ///   a  as it is    z  zero-extended    s  sign-extended    t  shifted to the top
  ///   e  with a bit set just above it    f  at the top, with ones below
  std::string_view operands;
  enum Result : std::uint8_t {
    /// Also for what only moves values.
    Exact,
    /// Computes with halves, and gives one that needs no rounding.
    Representable,
    Rounded,
    /// The result, or the first of its two members, is at the top.
    FromTop,
  } result = Exact;
};

std::optional<Promoter::Recipe> Promoter::recipeFor(Op op) {
  using enum Op;
  // clang-format off
  switch (op) {
  case Undef: case ConstantNull: case ConstantComposite: case SpecConstantComposite:
  case ConstantCompositeReplicateEXT: case SpecConstantCompositeReplicateEXT:
  case Function: case FunctionParameter: case FunctionCall: case ReturnValue: case Phi: case Select:
  case CopyObject: case CopyLogical: case CompositeConstruct: case CompositeConstructReplicateEXT:
  case CompositeExtract: case CompositeInsert: case VectorShuffle: case Transpose:
  case UntypedVariableKHR: case ExpectKHR:
  case IAdd: case ISub: case IMul: case SNegate: case Not: case BitwiseAnd: case BitwiseOr:
  case BitwiseXor: case ConvertFToU: case ConvertFToS: case ConvertPtrToU:
  case FNegate: case IsNan: case IsInf:
  case GroupNonUniformBroadcastFirst: case GroupNonUniformIAdd: case GroupNonUniformIMul:
  case GroupNonUniformBitwiseAnd: case GroupNonUniformBitwiseOr: case GroupNonUniformBitwiseXor:
  case GroupNonUniformFMin: case GroupNonUniformFMax: case GroupIAdd: case SubgroupFirstInvocationKHR:
    return Recipe{"a"};
  case FOrdEqual: case FUnordEqual: case FOrdNotEqual: case FUnordNotEqual: case FOrdLessThan:
  case FUnordLessThan: case FOrdGreaterThan: case FUnordGreaterThan: case FOrdLessThanEqual:
  case FUnordLessThanEqual: case FOrdGreaterThanEqual: case FUnordGreaterThanEqual:
    return Recipe{"a", Recipe::Representable};
  case FAdd: case FSub: case FMul: case FDiv: case FRem: case FMod: case Dot: case VectorTimesScalar:
  case MatrixTimesScalar: case VectorTimesMatrix: case MatrixTimesVector: case MatrixTimesMatrix:
  case OuterProduct: case GroupNonUniformFAdd: case GroupNonUniformFMul:
  case DPdx: case DPdy: case Fwidth: case DPdxFine: case DPdyFine: case FwidthFine: case DPdxCoarse:
  case DPdyCoarse: case FwidthCoarse:
    return Recipe{"a", Recipe::Rounded};
  case ConvertUToF: return Recipe{"z", Recipe::Rounded};
  case ConvertSToF: return Recipe{"s", Recipe::Rounded};
  case UDiv: case UMod: case IEqual: case INotEqual: case ULessThan: case ULessThanEqual:
  case UGreaterThan: case UGreaterThanEqual: case ShiftRightLogical: case BitCount:
  case ConvertUToPtr: case CopyMemorySized: case GroupNonUniformAllEqual: case SubgroupAllEqualKHR:
  case GroupNonUniformUMin: case GroupNonUniformUMax: case GroupUMin: case GroupUMax:
  case GroupNonUniformBallotBitExtract:
    return Recipe{"z"};
  case SDiv: case SRem: case SMod: case SLessThan: case SLessThanEqual: case SGreaterThan:
  case SGreaterThanEqual: case AccessChain: case InBoundsAccessChain:
  case PtrAccessChain: case InBoundsPtrAccessChain: case UntypedAccessChainKHR:
  case UntypedInBoundsAccessChainKHR: case UntypedPtrAccessChainKHR:
  case UntypedInBoundsPtrAccessChainKHR:
    return Recipe{"s"};
  case ShiftRightArithmetic: return Recipe{"sz"};
  case ShiftLeftLogical: case VectorExtractDynamic: case BitFieldSExtract: case BitFieldUExtract:
  case SubgroupReadInvocationKHR:
    return Recipe{"az"};
  case VectorInsertDynamic: case BitFieldInsert: case GroupBroadcast: case GroupNonUniformBroadcast:
  case GroupNonUniformShuffle: case GroupNonUniformShuffleXor: case GroupNonUniformShuffleUp:
  case GroupNonUniformShuffleDown: case GroupNonUniformQuadBroadcast: case GroupNonUniformQuadSwap:
  case GroupNonUniformRotateKHR:
    return Recipe{"aaz"};
  case BitReverse: return Recipe{"a", Recipe::FromTop};
  // At the top, an exclusive scan's identity is the narrow type's too.
  case GroupNonUniformSMin: case GroupNonUniformSMax: case GroupSMin: case GroupSMax:
    return Recipe{"ata", Recipe::FromTop};
  case IAddCarry: case ISubBorrow: return Recipe{"t", Recipe::FromTop};
  case UMulExtended: return Recipe{"tz", Recipe::FromTop};
  case SMulExtended: return Recipe{"ts", Recipe::FromTop};
  default: return std::nullopt;
  }
  // clang-format on
}

std::optional<Promoter::Recipe> Promoter::recipeFor(GLSLStd450 op) {
  using enum GLSLStd450;
  // clang-format off
  switch (op) {
  case SAbs: case SSign: case SMin: case SMax: case SClamp: case FindSMsb: return Recipe{"s"};
  case UMin: case UMax: case UClamp: case FindILsb: case FindUMsb: return Recipe{"z"};
  case Round: case RoundEven: case Trunc: case FAbs: case FSign: case Floor: case Ceil: case Modf:
  case ModfStruct: case Frexp: case FrexpStruct: case FMin: case FMax: case FClamp: case NMin:
  case NMax: case NClamp: case Step: case FaceForward:
    return Recipe{"a", Recipe::Representable};
  default: return Recipe{"s", Recipe::Rounded};
  }
  // clang-format on
}

std::optional<Promoter::Recipe> Promoter::recipeFor(OpenCLStd op) {
  using enum OpenCLStd;
  // clang-format off
  switch (op) {
  case SAbs: case SAbsDiff: case SHadd: case SRhadd: case SClamp: case SMax: case SMin:
    return Recipe{"s"};
  case UAbs: case UAbsDiff: case UHadd: case URhadd: case UClamp: case UMax: case UMin: case Popcount:
    return Recipe{"z"};
  case SAddSat: case UAddSat: case SSubSat: case USubSat: return Recipe{"t", Recipe::FromTop};
  case SMulHi: return Recipe{"ts"};
  case UMulHi: return Recipe{"tz"};
  case Clz: return Recipe{"f"};
  case Ctz: return Recipe{"e"};
  case Bitselect: return Recipe{"a"};
  default: return std::nullopt;
  }
  // clang-format on
}

void Promoter::promoteDotProduct(Instruction dot) {
  const Shape vector = shapeOf(typeIdOf(op::UDot{dot}.vector1()));
  const Shape result = shapeOf(dot.resultType());
  const bool isSigned = dot.is(Op::SDot) || dot.is(Op::SDotAccSat);
  const bool isUnsigned = dot.is(Op::UDot) || dot.is(Op::UDotAccSat);
  const bool saturates =
      dot.is(Op::UDotAccSat) || dot.is(Op::SDotAccSat) || dot.is(Op::SUDotAccSat);
  if (result.wideWidth < vector.wideWidth && vector.isPromoted())
    return refuse("the result would be narrower than the widened vectors");
  if (!saturates || !result.isPromoted())
    return follow({isSigned ? "s" : isUnsigned ? "z" : "sz"}, dot, dot.op());
  if (vector.width != result.width)
    return refuse("the sum saturates at the narrow width");
  follow({isSigned ? "tst" : "tzt", Recipe::FromTop}, dot, dot.op());
}

void Promoter::promoteOperation(Instruction operation) {
  const bool isConstant = operation.is(Op::SpecConstantOp);
  const Op op = isConstant ? operation.as<Op>(op::SpecConstantOp::kOpcodeAt) : operation.op();
  const Id converted =
      operation[isConstant ? op::SpecConstantOp::kArgumentsAt : op::Bitcast::kOperandAt];
  if (holdsNarrow(operation.resultType()) &&
      isDecorated(operation.result(), Decoration::SaturatedConversion))
    return refuse("the conversion saturates at the narrow width");
  if (op == Op::UConvert || op == Op::SConvert)
    return convertInteger(op, converted);
  if (op == Op::FConvert)
    return convertFloat(converted);
  if (op == Op::FmaKHR || (halfModes_.roundsToZero && (op == Op::FAdd || op == Op::FSub)))
    return promoteExactSum(operation);
  if (op == Op::UDot || op == Op::SDot || op == Op::SUDot || op == Op::UDotAccSat ||
      op == Op::SDotAccSat || op == Op::SUDotAccSat)
    return promoteDotProduct(operation);
  if (op == Op::Function)
    for (Instruction annotation : builder_.annotationsOf(operation.result()))
      if (annotation.is(Op::Decorate) &&
          op::Decorate{annotation}.decoration() == Decoration::LinkageAttributes &&
          annotation.words().back() == toWord(LinkageType::Import))
        return refuse("it is in the signature of a function that another module defines");

  std::optional<Recipe> recipe = recipeFor(op);
  if (operation.isExtInst()) {
    const InstructionSet set = extendedSetOf(module_, operation);
    if (set == InstructionSet::GLSLStd450)
      recipe = recipeFor(extendedOp<GLSLStd450>(operation));
    else if (set == InstructionSet::OpenCLStd)
      recipe = recipeFor(extendedOp<OpenCLStd>(operation));
    else if (grammar::isAnnotationSet(set) || set == InstructionSet::NonSemantic)
      recipe = Recipe{"a"};
  }
  if (!recipe)
    return refuse("this instruction has no wider form with the same result");
  follow(*recipe, operation, op);
}

void Promoter::follow(const Recipe &recipe, Instruction operation, Op op) {
  const Id resultType = operation.resultType();
  const bool isRounded = recipe.result == Recipe::Rounded && holdsNarrow(resultType);

  std::vector<Word> words(operation.words().begin(), operation.words().end());
  const unsigned firstAt = operation.isExtInst()              ? op::ExtInst::kInstructionAt + 1
                           : operation.is(Op::SpecConstantOp) ? op::SpecConstantOp::kArgumentsAt
                           : resultType                       ? op::Undef::kResultAt + 1
                                                              : 1;
  std::size_t position = 0;
  forEachUsedId(module_, operation, [&](unsigned at) {
    if (at < firstAt)
      return;
    const Id id = operation[at];
    const char treatment = recipe.operands[std::min(position++, recipe.operands.size() - 1)];
    const Instruction type = module_.typeOf(id);
    const Shape shape = shapeOf(type.result());
    if (op == Op::ExtInst && recipe.result != Recipe::Exact && holdsNarrow(pointeeOf(type)) &&
        isExternal(pointerStorage(type)))
      refuse("the instruction itself accesses memory that must stay narrow");
    if (holdsNarrow(id) && !isKernel_)
      refuse("an untyped pointer is used with it");
    words[at] = wide(id);
    if (!shape.isPromoted())
      return;
    if (shape.isFloat()) {
      if (halfModes_.flushes && recipe.result != Recipe::Exact)
        words[at] = emit(Op::QuantizeToF16, wide(type.result()), {id}).id;
      return;
    }
    auto withBits = [&](Value value, std::uint64_t bits) {
      return emit(Op::BitwiseOr, value.type, {value.id, constant(shape, bits).id}).id;
    };
    switch (treatment) {
    case 'z': words[at] = extend(id, Extension::Zero).id; break;
    case 's': words[at] = extend(id, Extension::Sign).id; break;
    case 't': words[at] = shift(Op::ShiftLeftLogical, valueOf(id), shape).id; break;
    case 'e': words[at] = withBits(valueOf(id), shape.mask() + 1); break;
    case 'f':
      words[at] = withBits(shift(Op::ShiftLeftLogical, valueOf(id), shape),
                           (std::uint64_t{1} << shape.spareBits()) - 1);
      break;
    default: break;
    }
  });
  if (!resultType) {
    builder_.emitWithoutResult(op, std::span(words).subspan(1));
    return replaceCurrent();
  }

  const bool isAtTop = recipe.result == Recipe::FromTop && holdsNarrow(resultType);
  const Value result = builder_.emit(operation.op(), wide(resultType),
                                     std::span(words).subspan(op::Undef::kResultAt + 1),
                                     isRounded || isAtTop ? 0 : operation.result());
  if (isRounded)
    return concludeRounded(result);
  if (!isAtTop)
    return conclude(result);
  if (!module_.definition(resultType).is(Op::TypeStruct))
    return conclude(shift(Op::ShiftRightLogical, result, shapeOf(resultType)));
  const Id member = partsOf(module_.definition(resultType)).front();
  const Value low =
      shift(Op::ShiftRightLogical, emit(Op::CompositeExtract, wide(member), {result.id, 0}),
            shapeOf(member));
  conclude(emit(Op::CompositeInsert, result.type, {low.id, result.id, 0}, operation.result()));
}

} // namespace spirv_legal
