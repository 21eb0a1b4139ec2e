// Resources and shared variables that need a feature for how they are declared.
#include "module/decorations.h"
#include "rules/device/feature_rule.h"
#include "rules/device/stages.h"

namespace spirv_legal {
namespace {

class Variables {
public:
  explicit Variables(Context &context)
      : context_(context), module_(context.module),
        bufferBlocks_(idsDecorated(module_, Decoration::BufferBlock)),
        unread_(idsDecorated(module_, Decoration::NonReadable)),
        indexed_(idsDecorated(module_, Decoration::InputAttachmentIndex)) {
    for (const Decorated &found : findDecorated(module_, Decoration::NonWritable)) {
      if (found.member)
        unwrittenMembers_[found.target].insert(*found.member);
      else
        unwritten_.insert(found.target);
    }
  }

  void check(std::span<const Instruction> variables) {
    for (Instruction variable : variables) {
      const Instruction type =
          withoutArrays(module_, module_.definition(dataTypeOf(module_, variable)));
      const StorageClass storage = variableStorage(variable);
      if (storage == StorageClass::UniformConstant)
        visitOpaque(variable, type);
      else if (storage == StorageClass::StorageBuffer || bufferBlocks_.contains(type.result()))
        visitStorage(variable, type);
      else if (endsInRuntimeArray(type))
        require(context_, variable,
                {"unsized arrays in uniform buffers", "shaderUniformBufferUnsizedArray",
                 "VUID-RuntimeSpirv-shaderUniformBufferUnsizedArray-11806"});
    }
    checkStores();
    forEachUseByStage(module_, unindexed_, [&](const Stage &, Instruction variable) {
      require(context_, variable,
              {"input attachments without an index", "dynamicRenderingLocalRead",
               "VUID-RuntimeSpirv-None-09558"});
    });
  }

private:
  [[nodiscard]] bool endsInRuntimeArray(Instruction type) const {
    const auto members = op::TypeStruct{type}.memberTypes();
    return type.is(Op::TypeStruct) && !members.empty() &&
           module_.definition(members.back()).is(Op::TypeRuntimeArray);
  }

  void visitStorage(Instruction variable, Instruction type) {
    const bool hasOnlyUnwrittenMembers =
        type.is(Op::TypeStruct) &&
        unwrittenMembers_[type.result()].size() >= op::TypeStruct{type}.memberTypes().size();
    if (!hasOnlyUnwrittenMembers && !unwritten_.contains(variable.result()))
      writable_.push_back(variable);
  }

  void visitOpaque(Instruction variable, Instruction type) {
    if (!type.is(Op::TypeImage))
      return;
    const op::TypeImage image{type};
    if (image.dim() == Dim::SubpassData) {
      // No feature excuses an array of them.
      if (dataTypeOf(module_, variable) == type.result() && !indexed_.contains(variable.result()))
        unindexed_.push_back(variable);
      return;
    }
    constexpr Word kStorageImage = 2;
    if (image.sampled() != kStorageImage)
      return;
    visitStorage(variable, type);
    if (image.imageFormat() != ImageFormat::Unknown)
      return;
    if (!unwritten_.contains(variable.result()))
      requireFormatless(variable, {"writable storage images without a format",
                                   "shaderStorageImageWriteWithoutFormat",
                                   "VUID-RuntimeSpirv-apiVersion-07954"});
    if (!unread_.contains(variable.result()))
      requireFormatless(variable, {"readable storage images without a format",
                                   "shaderStorageImageReadWithoutFormat",
                                   "VUID-RuntimeSpirv-apiVersion-07955"});
  }

  /// Later devices decide this for each format, when the image is bound.
  void requireFormatless(Instruction variable, const FeatureRule &rule) {
    context_.require(variable,
                     {.rule = kDeviceFeature,
                      .subject = rule.subject,
                      .features = {rule.feature, "VK_VERSION_1_3", "VK_KHR_format_feature_flags2"},
                      .vuid = rule.vuid});
  }

  void checkStores() {
    // Compute shaders may always store, and so are spared the reference graph.
    if (std::ranges::all_of(module_.entryPoints(), [](Instruction entryPoint) {
          return op::EntryPoint{entryPoint}.executionModel() == ExecutionModel::GLCompute;
        }))
      return;
    constexpr std::string_view kSubject = "storage buffers and images without NonWritable";
    forEachUseByStage(module_, writable_, [&](const Stage &stage, Instruction variable) {
      if (stage.model == ExecutionModel::Fragment)
        require(context_, variable,
                {kSubject, "fragmentStoresAndAtomics", "VUID-RuntimeSpirv-NonWritable-06340"},
                stage.where);
      else if (stage.isVertexPipeline())
        require(context_, variable,
                {kSubject, "vertexPipelineStoresAndAtomics", "VUID-RuntimeSpirv-NonWritable-06341"},
                stage.where);
    });
  }

  Context &context_;
  const ModuleView &module_;
  std::unordered_set<Id> bufferBlocks_, unread_, indexed_, unwritten_;
  std::unordered_map<Id, std::unordered_set<Word>> unwrittenMembers_;
  std::vector<Instruction> writable_, unindexed_;
};

void checkResources(Context &context, std::span<const Instruction> variables) {
  Variables(context).check(variables);
}

Interest visit(Context &context, Instruction variable) {
  if (!isVariable(variable))
    return Interest::None;
  const StorageClass storage = variableStorage(variable);
  const bool isInitialized = variable.is(Op::Variable)
                                 ? op::Variable{variable}.hasInitializer()
                                 : op::UntypedVariableKHR{variable}.hasInitializer();
  if (storage == StorageClass::Workgroup && isInitialized)
    require(context, variable,
            {"initialized shared variables", "shaderZeroInitializeWorkgroupMemory",
             "VUID-RuntimeSpirv-shaderZeroInitializeWorkgroupMemory-06372"});
  else if (storage == StorageClass::UniformConstant || storage == StorageClass::Uniform ||
           storage == StorageClass::StorageBuffer)
    context.defer(checkResources, variable);
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kVariableRules{.visit = visit};

} // namespace spirv_legal
