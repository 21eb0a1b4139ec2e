// Execution modes that need a feature. float_controls.cpp has those of floats.
#include "module/reference_graph.h"
#include "rules/device/feature_rule.h"
#include "rules/device/stages.h"

namespace spirv_legal {
namespace {

struct ModeRule {
  ExecutionMode mode;
  FeatureRule rule;
};
constexpr ModeRule kModes[] = {
    {ExecutionMode::LocalSizeId,
     {"work-group sizes given by LocalSizeId", "maintenance4",
      "VUID-RuntimeSpirv-LocalSizeId-06434"}},
    {ExecutionMode::Isolines,
     {"isolines", "tessellationIsolines", "VUID-RuntimeSpirv-tessellationShader-06326"}},
    {ExecutionMode::PointMode,
     {"tessellated points", "tessellationPointMode", "VUID-RuntimeSpirv-tessellationShader-06327"}},
    {ExecutionMode::SubgroupUniformControlFlowKHR,
     {"guarantees of sub-group uniform control flow", "shaderSubgroupUniformControlFlow",
      "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379"}},
    {ExecutionMode::EarlyAndLateFragmentTestsAMD,
     {"early and late fragment tests", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06767"}},
    {ExecutionMode::StencilRefUnchangedFrontAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06768"}},
    {ExecutionMode::StencilRefUnchangedBackAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06769"}},
    {ExecutionMode::StencilRefGreaterFrontAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06770"}},
    {ExecutionMode::StencilRefGreaterBackAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06771"}},
    {ExecutionMode::StencilRefLessFrontAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06772"}},
    {ExecutionMode::StencilRefLessBackAMD,
     {"bounds on the stencil reference", "shaderEarlyAndLateFragmentTests",
      "VUID-RuntimeSpirv-shaderEarlyAndLateFragmentTests-06773"}}};

void checkUniformControlFlow(Context &context, std::span<const Instruction> modes) {
  forEachUseByStage(context.module, modes, [&](const Stage &stage, Instruction mode) {
    require(context, mode,
            {"guarantees of sub-group uniform control flow", stage.subgroups,
             "VUID-RuntimeSpirv-SubgroupUniformControlFlowKHR-06379"},
            stage.where);
  });
}

void checkDerivativeGroups(Context &context, std::span<const Instruction> modes) {
  forEachUseByStage(context.module, modes, [&](const Stage &stage, Instruction mode) {
    if (stage.isTaskOrMesh())
      require(context, mode,
              {"derivative groups", "meshAndTaskShaderDerivatives",
               "VUID-RuntimeSpirv-meshAndTaskShaderDerivatives-10153"},
              stage.where);
  });
}

/// Finds the geometry shaders that emit lines or triangles to more than one stream.
void checkStreams(Context &context, std::span<const Instruction> emits) {
  using Node = ReferenceGraph::Node;
  const ModuleView &module = context.module;
  const ReferenceGraph &graph = module.references();
  // Two streams differ in some bit, so a pair of searches for each bit finds what reaches both.
  std::vector<bool> reachesSeveral(graph.nodeCount());
  for (Word bit = 1; bit; bit <<= 1) {
    std::array<std::vector<Node>, 2> functions;
    for (Instruction emit : emits) {
      const auto stream = constantValue(module, op::EmitStreamVertex{emit}.stream());
      if (stream)
        functions[(*stream & bit) ? 1 : 0].push_back(ownerOf(module, emit));
    }
    if (functions[0].empty() || functions[1].empty())
      continue;
    std::vector<bool> reachesClear(graph.nodeCount());
    std::vector<bool> reachesSet(graph.nodeCount());
    graph.predecessors().flood(functions[0], reachesClear);
    graph.predecessors().flood(functions[1], reachesSet, [&](Node node) {
      if (reachesClear[node])
        reachesSeveral[node] = true;
      return true;
    });
  }
  for (Instruction global : module.globals()) {
    const op::ExecutionMode mode{global};
    if (global.is(Op::ExecutionMode) &&
        (mode.mode() == ExecutionMode::OutputLineStrip ||
         mode.mode() == ExecutionMode::OutputTriangleStrip) &&
        reachesSeveral[graph.nodeOf(mode.entryPoint())])
      require(context, global,
              {"lines and triangles in several vertex streams",
               "transformFeedbackStreamsLinesTriangles",
               "VUID-RuntimeSpirv-transformFeedbackStreamsLinesTriangles-06311"});
  }
}

Interest visit(Context &context, Instruction instruction) {
  if (instruction.is(Op::EmitStreamVertex)) {
    context.defer(checkStreams, instruction);
    return Interest::Again;
  }
  if (!instruction.is(Op::ExecutionMode) && !instruction.is(Op::ExecutionModeId))
    return Interest::None;
  const ExecutionMode mode = op::ExecutionMode{instruction}.mode();
  if (const auto *found = std::ranges::find(kModes, mode, &ModeRule::mode);
      found != std::end(kModes))
    require(context, instruction, found->rule);
  if (mode == ExecutionMode::SubgroupUniformControlFlowKHR)
    context.defer(checkUniformControlFlow, instruction);
  else if (mode == ExecutionMode::DerivativeGroupLinearKHR ||
           mode == ExecutionMode::DerivativeGroupQuadsKHR)
    context.defer(checkDerivativeGroups, instruction);
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kExecutionModeRules{.visit = visit};

} // namespace spirv_legal
