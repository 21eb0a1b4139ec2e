// What a device offers in some stages only: cooperative types, tensors and tile shading.
#include "module/operands.h"
#include "rules/device/feature_rule.h"
#include "rules/device/stages.h"

namespace spirv_legal {
namespace {

void checkTypes(Context &context, std::span<const Instruction> uses) {
  forEachUseByStage(context.module, uses, [&](const Stage &stage, Instruction use) {
    auto ask = [&](const FeatureRule &rule) { require(context, use, rule, stage.where); };
    if (use.is(Op::TypeCooperativeMatrixKHR))
      ask({"cooperative matrices", stage.cooperativeMatrices,
           "VUID-RuntimeSpirv-cooperativeMatrixSupportedStages-08985"});
    else if (use.is(Op::TypeCooperativeMatrixNV))
      ask({"cooperative matrices", stage.cooperativeMatrices,
           "VUID-RuntimeSpirv-OpTypeCooperativeMatrixNV-06322"});
    else if (use.is(Op::TypeTensorARM))
      ask({"tensors", stage.tensors, "VUID-RuntimeSpirv-shaderTensorSupportedStages-09901"});
    else
      ask({"operations on cooperative vectors", stage.cooperativeVectors,
           "VUID-RuntimeSpirv-cooperativeVectorSupportedStages-10091"});
  });
}

void checkTileShading(Context &context, std::span<const Instruction> uses) {
  constexpr std::string_view kSubject = "uses of tile shading";
  forEachUseByStage(context.module, uses, [&](const Stage &stage, Instruction use) {
    if (stage.model == ExecutionModel::GLCompute)
      require(context, use, {kSubject, "tileShading", "VUID-RuntimeSpirv-TileShadingQCOM-10698"},
              stage.where);
    else if (stage.model == ExecutionModel::Fragment)
      require(context, use,
              {kSubject, "tileShadingFragmentStage", "VUID-RuntimeSpirv-TileShadingQCOM-10699"},
              stage.where);
  });
}

bool pointsToTile(const ModuleView &module, Id pointer) {
  const Instruction type = module.typeOf(pointer);
  return isPointer(type) && pointerStorage(type) == StorageClass::TileAttachmentQCOM;
}

/// Of a variable, a decoration or an execution mode.
bool usesTileShading(const ModuleView &module, Instruction instruction) {
  if (isVariable(instruction))
    return pointsToTile(module, instruction.result());
  if (instruction.is(Op::ExecutionMode)) {
    const ExecutionMode mode = op::ExecutionMode{instruction}.mode();
    return mode == ExecutionMode::TileShadingRateQCOM ||
           mode == ExecutionMode::NonCoherentTileAttachmentReadQCOM;
  }
  const op::Decorate decorate{instruction};
  const auto builtIn = static_cast<BuiltIn>(decorate.parameter(0));
  return decorate.decoration() == Decoration::BuiltIn &&
         (builtIn == BuiltIn::TileOffsetQCOM || builtIn == BuiltIn::TileDimensionQCOM ||
          builtIn == BuiltIn::TileApronSizeQCOM);
}

void checkTexelPointer(Context &context, Instruction pointer, Id image) {
  if (pointsToTile(context.module, image))
    require(
        context, pointer,
        {"atomics on tile attachments", "tileShadingAtomicOps", "VUID-RuntimeSpirv-OpImage-10706"});
}

void checkImageProcessing(Context &context, Instruction operation) {
  const ModuleView &module = context.module;
  forEachUsedId(module, operation, [&](unsigned at) {
    Instruction source = module.definition(operation[at]);
    if (source.is(Op::SampledImage))
      source = module.definition(op::SampledImage{source}.image());
    if (source.is(Op::Load) && pointsToTile(module, op::Load{source}.pointer()))
      require(context, operation,
              {"filters and block matches on tile attachments", "tileShadingImageProcessing",
               "VUID-RuntimeSpirv-tileShadingImageProcessing-10712"});
  });
}

Interest visit(Context &context, Instruction instruction) {
  switch (instruction.op()) {
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV:
  case Op::TypeTensorARM:
  // A cooperative vector's type is also a long vector's, so only the operations tell.
  case Op::CooperativeVectorLoadNV:
  case Op::CooperativeVectorStoreNV:
  case Op::CooperativeVectorMatrixMulNV:
  case Op::CooperativeVectorMatrixMulAddNV:
  case Op::CooperativeVectorOuterProductAccumulateNV:
  case Op::CooperativeVectorReduceSumAccumulateNV: context.defer(checkTypes, instruction); break;
  case Op::Variable:
  case Op::UntypedVariableKHR:
  case Op::Decorate:
  case Op::ExecutionMode:
    if (usesTileShading(context.module, instruction))
      context.defer(checkTileShading, instruction);
    break;
  case Op::ImageTexelPointer:
    checkTexelPointer(context, instruction, op::ImageTexelPointer{instruction}.image());
    break;
  case Op::UntypedImageTexelPointerEXT:
    checkTexelPointer(context, instruction, op::UntypedImageTexelPointerEXT{instruction}.image());
    break;
  case Op::ImageSampleWeightedQCOM:
  case Op::ImageBoxFilterQCOM:
  case Op::ImageBlockMatchSSDQCOM:
  case Op::ImageBlockMatchSADQCOM:
  case Op::ImageBlockMatchWindowSSDQCOM:
  case Op::ImageBlockMatchWindowSADQCOM:
  case Op::ImageBlockMatchGatherSSDQCOM:
  case Op::ImageBlockMatchGatherSADQCOM: checkImageProcessing(context, instruction); break;
  default: return Interest::None;
  }
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kStageSupportRules{.visit = visit};

} // namespace spirv_legal
