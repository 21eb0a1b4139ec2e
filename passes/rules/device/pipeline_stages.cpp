// Stages that need a feature although an extension alone enables their capability.
#include "rules/device/feature_rule.h"

namespace spirv_legal {
namespace {

constexpr std::string_view kMeshVuid = "VUID-VkPipelineShaderStageCreateInfo-stage-02091";
constexpr std::string_view kTaskVuid = "VUID-VkPipelineShaderStageCreateInfo-stage-02092";

struct StageRule {
  ExecutionModel model;
  FeatureRule rule;
};
constexpr StageRule kStageRules[] = {
    {ExecutionModel::MeshEXT, {"mesh shaders", "meshShader", kMeshVuid}},
    {ExecutionModel::TaskEXT, {"task shaders", "taskShader", kTaskVuid}},
    {ExecutionModel::MeshNV, {"mesh shaders", "meshShaderNV", kMeshVuid}},
    {ExecutionModel::TaskNV, {"task shaders", "taskShaderNV", kTaskVuid}}};

Interest visit(Context &context, Instruction instruction) {
  if (!instruction.is(Op::EntryPoint))
    return Interest::None;
  for (const auto &[model, rule] : kStageRules)
    if (op::EntryPoint{instruction}.executionModel() == model)
      require(context, instruction, rule);
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kPipelineStageRules{.visit = visit};

} // namespace spirv_legal
