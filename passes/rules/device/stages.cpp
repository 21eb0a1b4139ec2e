#include "rules/device/stages.h"

namespace spirv_legal {
namespace {

#define STAGE(model, name, bit)                                                                    \
  Stage {                                                                                          \
    ExecutionModel::model, " in " name " shaders", "subgroupSupportedStages." bit,                 \
        "cooperativeMatrixSupportedStages." bit, "cooperativeVectorSupportedStages." bit,          \
        "shaderTensorSupportedStages." bit                                                         \
  }
constexpr Stage kStages[] = {
    STAGE(Vertex, "vertex", "VK_SHADER_STAGE_VERTEX_BIT"),
    STAGE(TessellationControl, "tessellation control", "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT"),
    STAGE(TessellationEvaluation, "tessellation evaluation",
          "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT"),
    STAGE(Geometry, "geometry", "VK_SHADER_STAGE_GEOMETRY_BIT"),
    STAGE(Fragment, "fragment", "VK_SHADER_STAGE_FRAGMENT_BIT"),
    STAGE(GLCompute, "compute", "VK_SHADER_STAGE_COMPUTE_BIT"),
    STAGE(TaskNV, "task", "VK_SHADER_STAGE_TASK_BIT_EXT"),
    STAGE(TaskEXT, "task", "VK_SHADER_STAGE_TASK_BIT_EXT"),
    STAGE(MeshNV, "mesh", "VK_SHADER_STAGE_MESH_BIT_EXT"),
    STAGE(MeshEXT, "mesh", "VK_SHADER_STAGE_MESH_BIT_EXT"),
    STAGE(RayGenerationKHR, "ray generation", "VK_SHADER_STAGE_RAYGEN_BIT_KHR"),
    STAGE(IntersectionKHR, "intersection", "VK_SHADER_STAGE_INTERSECTION_BIT_KHR"),
    STAGE(AnyHitKHR, "any-hit", "VK_SHADER_STAGE_ANY_HIT_BIT_KHR"),
    STAGE(ClosestHitKHR, "closest-hit", "VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR"),
    STAGE(MissKHR, "miss", "VK_SHADER_STAGE_MISS_BIT_KHR"),
    STAGE(CallableKHR, "callable", "VK_SHADER_STAGE_CALLABLE_BIT_KHR"),
};
#undef STAGE

} // namespace

bool Stage::isTaskOrMesh() const {
  using enum ExecutionModel;
  return model == TaskEXT || model == MeshEXT || model == TaskNV || model == MeshNV;
}

ReferenceGraph::Node ownerOf(const ModuleView &module, Instruction instruction) {
  return std::ranges::upper_bound(module.references().pieces(), module.offsetOf(instruction), {},
                                  &ReferenceGraph::Piece::end)
      ->owner;
}

void forEachUseByStage(const ModuleView &module, std::span<const Instruction> instructions,
                       const std::function<void(const Stage &, Instruction)> &visit) {
  if (instructions.empty())
    return;
  const std::vector<Instruction> &entryPoints = module.entryPoints();
  for (const Stage &stage : kStages) {
    std::vector<ReferenceGraph::RootIndex> roots;
    for (ReferenceGraph::RootIndex root = 0; root < entryPoints.size(); ++root)
      if (op::EntryPoint{entryPoints[root]}.executionModel() == stage.model)
        roots.push_back(root);
    if (roots.empty())
      continue;
    const std::vector<bool> reached = module.references().reachedFrom(roots);
    for (Instruction instruction : instructions)
      if (reached[ownerOf(module, instruction)])
        visit(stage, instruction);
  }
}

} // namespace spirv_legal
