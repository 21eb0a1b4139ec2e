// Limits on the types and the constant operands of single instructions.
#include "module/operands.h"
#include "rules/device/limit_collector.h"

namespace spirv_legal {
namespace {

struct OffsetRules {
  LimitRule least, most;
};

constexpr OffsetRules kTexel{
    {"minTexelOffset", "as a texel offset", "VUID-RuntimeSpirv-OpImageSample-06435"},
    {"maxTexelOffset", "as a texel offset", "VUID-RuntimeSpirv-OpImageSample-06436"}};
constexpr OffsetRules kGather{
    {"minTexelGatherOffset", "as a gather offset", "VUID-RuntimeSpirv-OpImage-06376"},
    {"maxTexelGatherOffset", "as a gather offset", "VUID-RuntimeSpirv-OpImage-06377"}};
constexpr LimitRule kMeshGroups[] = {
    {"maxMeshWorkGroupCount[0]", "mesh work-groups in x", "VUID-RuntimeSpirv-TaskEXT-07299"},
    {"maxMeshWorkGroupCount[1]", "mesh work-groups in y", "VUID-RuntimeSpirv-TaskEXT-07300"},
    {"maxMeshWorkGroupCount[2]", "mesh work-groups in z", "VUID-RuntimeSpirv-TaskEXT-07301"}};
constexpr LimitRule kAllMeshGroups{"maxMeshWorkGroupTotalCount", "mesh work-groups",
                                   "VUID-RuntimeSpirv-TaskEXT-07302"};
constexpr LimitRule kStreams{"maxTransformFeedbackStreams", "vertex streams",
                             "VUID-RuntimeSpirv-OpEmitStreamVertex-06310"};
constexpr LimitRule kLongVector{"maxVectorComponents", "components in a vector",
                                "VUID-RuntimeSpirv-longVector-12296"};
constexpr LimitRule kCooperativeVector{"maxCooperativeVectorComponents",
                                       "components in a cooperative vector",
                                       "VUID-RuntimeSpirv-maxCooperativeVectorComponents-10094"};
constexpr LimitRule kMatrixDimension{
    "cooperativeMatrixFlexibleDimensionsMaxDimension", "rows or columns in a cooperative matrix",
    "VUID-RuntimeSpirv-cooperativeMatrixFlexibleDimensionsMaxDimension-10167"};
constexpr LimitRule kTensorElements{"maxTensorShaderAccessArrayLength",
                                    "elements in a tensor access",
                                    "VUID-RuntimeSpirv-maxTensorShaderAccessArrayLength-09903"};
constexpr LimitRule kTensorBytes{"maxTensorShaderAccessSize", "bytes in a tensor access",
                                 "VUID-RuntimeSpirv-maxTensorShaderAccessSize-09904"};
constexpr LimitRule kRecordIndex{"maxShaderBindingTableRecordIndex",
                                 "as an index into the shader binding table",
                                 "VUID-RuntimeSpirv-maxShaderBindingTableRecordIndex-11888"};

void demandOffset(LimitCollector &collector, Instruction access, const OffsetRules &rules,
                  Id offset) {
  const Constants &constants = collector.constants;
  for (Id lane :
       {offset, constants.part(offset, 0), constants.part(offset, 1), constants.part(offset, 2)}) {
    const std::optional<Constants::Scalar> value = constants.scalar(lane);
    if (value && value->asSigned() < 0)
      collector.demandNegative(access, rules.least, *value);
    else if (value)
      collector.demand(access, rules.most, constants.count(lane));
  }
}

void demandImageOffsets(LimitCollector &collector, Instruction access) {
  const bool isGather = access.is(Op::ImageGather) || access.is(Op::ImageDrefGather) ||
                        access.is(Op::ImageSparseGather) || access.is(Op::ImageSparseDrefGather);
  // Each bit's parameters follow in the order of the bits, and Grad has two.
  std::vector<ImageOperands> owners;
  std::size_t next = 0;
  forEachOperand(collector.module, access, [&](Operand operand) {
    const Word word = access[operand.at];
    if (operand.kind == OperandKind::ImageOperands) {
      forEachEnumerant(grammar::kindInfo(operand.kind), word, [&](Word bit) {
        const auto owner = static_cast<ImageOperands>(bit);
        owners.insert(owners.end(), owner == ImageOperands::Grad ? 2 : 1, owner);
      });
    } else if (next < owners.size()) {
      const ImageOperands owner = owners[next++];
      if (owner == ImageOperands::ConstOffset || (isGather && owner == ImageOperands::Offset))
        demandOffset(collector, access, isGather ? kGather : kTexel, word);
      else if (owner == ImageOperands::ConstOffsets)
        for (Word texel = 0; texel < 4; ++texel)
          demandOffset(collector, access, kGather, collector.constants.part(word, texel));
    }
  });
}

void demandMeshGroups(LimitCollector &collector, op::EmitMeshTasksEXT emit) {
  const Id counts[] = {emit.groupCountX(), emit.groupCountY(), emit.groupCountZ()};
  Quantity total = fixed(1);
  for (std::size_t axis = 0; axis < std::size(counts); ++axis) {
    collector.demand(emit.self, kMeshGroups[axis], collector.valueOf(counts[axis]));
    total = total * collector.valueOf(counts[axis]);
  }
  collector.demand(emit.self, kAllMeshGroups, total);
}

void demandTensorAccess(LimitCollector &collector, Instruction access, Instruction type) {
  if (type.is(Op::TypeArray))
    collector.demand(access, kTensorElements,
                     collector.constants.count(op::TypeArray{type}.length()));
  collector.demand(access, kTensorBytes, collector.sizes.sizeOf(type.result()));
}

void demandMatrix(LimitCollector &collector, op::TypeCooperativeMatrixKHR type) {
  // The limit is at least this with flexible dimensions, and may be stated as 0 without them.
  constexpr std::uint64_t kGuaranteed = 256;
  const Quantity most = largerOf(collector.valueOf(type.rows()), collector.valueOf(type.columns()));
  if (most.value > kGuaranteed)
    collector.demand(type.self, kMatrixDimension, most);
}

void visit(LimitCollector &collector, Instruction instruction) {
  const ModuleView &module = collector.module;
  switch (instruction.op()) {
  case Op::ImageSampleImplicitLod:
  case Op::ImageSampleExplicitLod:
  case Op::ImageSampleDrefImplicitLod:
  case Op::ImageSampleDrefExplicitLod:
  case Op::ImageSampleProjImplicitLod:
  case Op::ImageSampleProjExplicitLod:
  case Op::ImageSampleProjDrefImplicitLod:
  case Op::ImageSampleProjDrefExplicitLod:
  case Op::ImageFetch:
  case Op::ImageGather:
  case Op::ImageDrefGather:
  case Op::ImageSparseSampleImplicitLod:
  case Op::ImageSparseSampleExplicitLod:
  case Op::ImageSparseSampleDrefImplicitLod:
  case Op::ImageSparseSampleDrefExplicitLod:
  case Op::ImageSparseFetch:
  case Op::ImageSparseGather:
  case Op::ImageSparseDrefGather: return demandImageOffsets(collector, instruction);
  case Op::EmitMeshTasksEXT: return demandMeshGroups(collector, {instruction});
  case Op::EmitStreamVertex:
  case Op::EndStreamPrimitive:
    return collector.demand(instruction, kStreams,
                            collector.valueOf(op::EmitStreamVertex{instruction}.stream()) +
                                fixed(1));
  case Op::TypeVector:
    if (lanesOf(instruction) > 4 && collector.declares(Capability::LongVectorEXT))
      collector.demand(instruction, kLongVector, fixed(lanesOf(instruction)));
    return;
  case Op::TypeVectorIdEXT:
    return collector.demand(instruction,
                            collector.declares(Capability::LongVectorEXT) ? kLongVector
                                                                          : kCooperativeVector,
                            collector.valueOf(op::TypeVectorIdEXT{instruction}.componentCount()));
  case Op::TypeCooperativeMatrixKHR: return demandMatrix(collector, {instruction});
  case Op::TensorReadARM:
    return demandTensorAccess(collector, instruction, module.definition(instruction.resultType()));
  case Op::TensorWriteARM:
    return demandTensorAccess(collector, instruction,
                              module.typeOf(op::TensorWriteARM{instruction}.object()));
  case Op::HitObjectSetShaderBindingTableRecordIndexEXT:
    return collector.demand(
        instruction, kRecordIndex,
        collector.valueOf(
            op::HitObjectSetShaderBindingTableRecordIndexEXT{instruction}.sbtRecordIndex()));
  case Op::LoopMerge:
    // Its bit is the highest that has a parameter.
    if (const op::LoopMerge loop{instruction};
        toWord(loop.loopControl()) & toWord(LoopControl::MultipleWaitQueuesQCOM) &&
        !loop.parameters().empty())
      collector.demand(
          instruction,
          {"maxShaderWaitQueues", "wait queues", "VUID-RuntimeSpirv-maxShaderWaitQueues-12426"},
          fixed(loop.parameters().back()));
    return;
  default: return;
  }
}

} // namespace

void demandForInstructions(LimitCollector &collector) {
  for (Instruction instruction : collector.module.instructions())
    visit(collector, instruction);
}

} // namespace spirv_legal
