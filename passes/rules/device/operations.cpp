// Instructions that need a feature for some of their types or operands.
#include "module/operands.h"
#include "rules/device/feature_rule.h"

namespace spirv_legal {
namespace {

constexpr FloatRule kFma{"fused multiply-adds of ",
                         {{{"shaderFmaFloat16", "VUID-RuntimeSpirv-shaderFmaFloat16-10977"},
                           {"shaderFmaFloat32", "VUID-RuntimeSpirv-shaderFmaFloat32-10978"},
                           {"shaderFmaFloat64", "VUID-RuntimeSpirv-shaderFmaFloat64-10979"}}}};
constexpr FloatRule kVectorSum{
    "accumulated cooperative vectors of ",
    {{{"cooperativeVectorTrainingFloat16Accumulation",
       "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10092"},
      {"cooperativeVectorTrainingFloat32Accumulation",
       "VUID-RuntimeSpirv-OpCooperativeVectorReduceSumAccumulateNV-10092"},
      {}}}};
constexpr FloatRule kOuterProduct{
    "accumulated outer products of ",
    {{{"cooperativeVectorTrainingFloat16Accumulation",
       "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10093"},
      {"cooperativeVectorTrainingFloat32Accumulation",
       "VUID-RuntimeSpirv-OpCooperativeVectorOuterProductAccumulateNV-10093"},
      {}}}};

Instruction scalarTypeOf(const ModuleView &module, Id value) {
  return scalarOf(module, module.typeOf(value));
}

void checkBitOperation(Context &context, Instruction operation) {
  // Each has its base first.
  const Instruction base = scalarTypeOf(context.module, op::BitCount{operation}.base());
  if (base.is(Op::TypeInt) && bitWidthOf(base) != 32)
    require(context, operation,
            {"bit counts, reversals and fields of other than 32 bits", "maintenance9",
             "VUID-RuntimeSpirv-None-10824"});
}

void checkOuterProduct(Context &context, Instruction product) {
  const auto type =
      constantValue(context.module,
                    op::CooperativeVectorOuterProductAccumulateNV{product}.matrixInterpretation());
  if (type == toWord(ComponentType::Float16NV))
    require(context, product, kOuterProduct, 16);
  else if (type == toWord(ComponentType::Float32NV))
    require(context, product, kOuterProduct, 32);
}

void checkExtended(Context &context, Instruction call) {
  using enum GLSLStd450;
  if (extendedSetOf(context.module, call) != InstructionSet::GLSLStd450)
    return;
  const auto function = extendedOp<GLSLStd450>(call);
  if (function == InterpolateAtCentroid || function == InterpolateAtSample ||
      function == InterpolateAtOffset)
    require(context, call,
            {"interpolation functions", "shaderSampleRateInterpolationFunctions",
             "VUID-RuntimeSpirv-shaderSampleRateInterpolationFunctions-06325"});
}

bool isGather(Op op) {
  return op == Op::ImageGather || op == Op::ImageDrefGather || op == Op::ImageSparseGather ||
         op == Op::ImageSparseDrefGather;
}

void checkImageOffset(Context &context, Instruction access) {
  forEachOperand(context.module, access, [&](Operand operand) {
    if (operand.kind == OperandKind::ImageOperands &&
        (access[operand.at] & toWord(ImageOperands::Offset)))
      require(context, access,
              {"run-time texel offsets outside gathers", "maintenance8",
               "VUID-RuntimeSpirv-Offset-10213"});
  });
}

Interest visit(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  switch (instruction.op()) {
  case Op::FmaKHR:
    require(context, instruction, kFma, ieeeWidthOf(scalarTypeOf(module, instruction.result())));
    break;
  case Op::BitCount:
  case Op::BitReverse:
  case Op::BitFieldInsert:
  case Op::BitFieldSExtract:
  case Op::BitFieldUExtract: checkBitOperation(context, instruction); break;
  case Op::ExtInst: checkExtended(context, instruction); break;
  case Op::ExtInstWithForwardRefsKHR:
    require(context, instruction,
            {"extended instructions with forward references", "shaderRelaxedExtendedInstruction",
             "VUID-RuntimeSpirv-shaderRelaxedExtendedInstruction-10773"});
    break;
  case Op::TypeCooperativeMatrixKHR:
    if (constantValue(module, op::TypeCooperativeMatrixKHR{instruction}.scope()) ==
        toWord(Scope::Workgroup))
      require(context, instruction,
              {"cooperative matrices of work-group scope", "cooperativeMatrixWorkgroupScope",
               "VUID-RuntimeSpirv-cooperativeMatrixWorkgroupScope-10164"});
    break;
  case Op::CooperativeVectorReduceSumAccumulateNV:
    require(context, instruction, kVectorSum,
            ieeeWidthOf(
                scalarTypeOf(module, op::CooperativeVectorReduceSumAccumulateNV{instruction}.v())));
    break;
  case Op::CooperativeVectorOuterProductAccumulateNV:
    checkOuterProduct(context, instruction);
    break;
  default:
    if (instruction.opClass() != OpClass::Image || isGather(instruction.op()))
      return Interest::None;
    checkImageOffset(context, instruction);
  }
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kOperationRules{.visit = visit};

} // namespace spirv_legal
