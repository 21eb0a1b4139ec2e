// Execution modes, and the sizes and memory of mesh and task stages.
#include "module/references.h"
#include "module/resources.h"
#include "rules/device/limit_collector.h"

namespace spirv_legal {
namespace {

struct WorkGroupRules {
  LimitRule axes[3], invocations, shared, payloadAndShared;
};

constexpr std::string_view kPayloadAndShared = "bytes of task payload and work-group memory";

constexpr WorkGroupRules kTask{
    {{"maxTaskWorkGroupSize[0]", "work-items in x", "VUID-RuntimeSpirv-TaskEXT-07291"},
     {"maxTaskWorkGroupSize[1]", "work-items in y", "VUID-RuntimeSpirv-TaskEXT-07292"},
     {"maxTaskWorkGroupSize[2]", "work-items in z", "VUID-RuntimeSpirv-TaskEXT-07293"}},
    {"maxTaskWorkGroupInvocations", "work-items", "VUID-RuntimeSpirv-TaskEXT-07294"},
    {"maxTaskSharedMemorySize", "bytes of work-group memory",
     "VUID-RuntimeSpirv-maxTaskSharedMemorySize-08759"},
    {"maxTaskPayloadAndSharedMemorySize", kPayloadAndShared,
     "VUID-RuntimeSpirv-maxTaskPayloadAndSharedMemorySize-08760"}};
constexpr WorkGroupRules kMesh{
    {{"maxMeshWorkGroupSize[0]", "work-items in x", "VUID-RuntimeSpirv-MeshEXT-07295"},
     {"maxMeshWorkGroupSize[1]", "work-items in y", "VUID-RuntimeSpirv-MeshEXT-07296"},
     {"maxMeshWorkGroupSize[2]", "work-items in z", "VUID-RuntimeSpirv-MeshEXT-07297"}},
    {"maxMeshWorkGroupInvocations", "work-items", "VUID-RuntimeSpirv-MeshEXT-07298"},
    {"maxMeshSharedMemorySize", "bytes of work-group memory",
     "VUID-RuntimeSpirv-maxMeshSharedMemorySize-08754"},
    {"maxMeshPayloadAndSharedMemorySize", kPayloadAndShared,
     "VUID-RuntimeSpirv-maxMeshPayloadAndSharedMemorySize-08755"}};
constexpr LimitRule kTaskPayload{"maxTaskPayloadSize", "bytes of task payload",
                                 "VUID-RuntimeSpirv-maxTaskPayloadSize-08758"};
constexpr LimitRule kMeshOutput{"maxMeshOutputMemorySize", "bytes of mesh output",
                                "VUID-RuntimeSpirv-maxMeshOutputMemorySize-08756"};
constexpr LimitRule kPayloadAndOutput{"maxMeshPayloadAndOutputMemorySize",
                                      "bytes of task payload and mesh output",
                                      "VUID-RuntimeSpirv-maxMeshPayloadAndOutputMemorySize-08757"};

struct ModeRule {
  ExecutionModel model;
  ExecutionMode mode;
  LimitRule rule;
};

constexpr LimitRule kPatchSize{"maxTessellationPatchSize", "vertices in a patch",
                               "VUID-VkPipelineShaderStageCreateInfo-stage-00713"};

constexpr ModeRule kModeRules[] = {
    {ExecutionModel::TessellationControl, ExecutionMode::OutputVertices, kPatchSize},
    {ExecutionModel::TessellationEvaluation, ExecutionMode::OutputVertices, kPatchSize},
    {ExecutionModel::Geometry,
     ExecutionMode::OutputVertices,
     {"maxGeometryOutputVertices", "output vertices",
      "VUID-VkPipelineShaderStageCreateInfo-stage-00714"}},
    {ExecutionModel::Geometry,
     ExecutionMode::Invocations,
     {"maxGeometryShaderInvocations", "invocations",
      "VUID-VkPipelineShaderStageCreateInfo-stage-00715"}},
    {ExecutionModel::MeshNV,
     ExecutionMode::OutputVertices,
     {"maxMeshOutputVerticesNV", "output vertices", "VUID-RuntimeSpirv-MeshNV-07113"}},
    {ExecutionModel::MeshNV,
     ExecutionMode::OutputPrimitivesEXT,
     {"maxMeshOutputPrimitivesNV", "output primitives", "VUID-RuntimeSpirv-MeshNV-07114"}},
    {ExecutionModel::MeshEXT,
     ExecutionMode::OutputVertices,
     {"maxMeshOutputVertices", "output vertices", "VUID-RuntimeSpirv-MeshEXT-07115"}},
    {ExecutionModel::MeshEXT,
     ExecutionMode::OutputPrimitivesEXT,
     {"maxMeshOutputPrimitives", "output primitives", "VUID-RuntimeSpirv-MeshEXT-07116"}}};

bool isMeshOrTask(Instruction entryPoint) {
  const ExecutionModel model = op::EntryPoint{entryPoint}.executionModel();
  return model == ExecutionModel::MeshEXT || model == ExecutionModel::TaskEXT;
}

bool hasModeRule(Instruction entryPoint) {
  return isMeshOrTask(entryPoint) ||
         std::ranges::count(kModeRules, op::EntryPoint{entryPoint}.executionModel(),
                            &ModeRule::model) > 0;
}

/// Absent modes read as zeros.
class Modes {
public:
  explicit Modes(const ModuleView &module) {
    for (Instruction global : module.globals())
      if (const op::ExecutionMode mode{global}; global.is(Op::ExecutionMode))
        modes_[{mode.entryPoint(), mode.mode()}] = global;
  }

  [[nodiscard]] Quantity of(op::EntryPoint entry, ExecutionMode mode) const {
    auto found = modes_.find({entry.entryPoint(), mode});
    return fixed(found == modes_.end() ? 0 : op::ExecutionMode{found->second}.parameter(0));
  }

private:
  std::map<std::pair<Id, ExecutionMode>, Instruction> modes_;
};

Quantity payloadOf(const ModuleView &module, const LazyTypeSizes &sizes, op::EntryPoint entry) {
  Quantity bytes;
  for (Id id : entry.interfaces())
    if (isVariableIn(module.definition(id), StorageClass::TaskPayloadWorkgroupEXT))
      bytes = bytes + sizes.sizeOf(dataTypeOf(module, module.definition(id)));
  return bytes;
}

void demandMeshAndTask(LimitCollector &collector, const Modes &modes,
                       const Interfaces &interfaces) {
  const ModuleView &module = collector.module;
  const LazyTypeSizes paddedSizes(module, collector.constants, Padding::Standard);
  const auto padded = measureEntryPoints(module, collector.constants, Padding::Standard);
  const auto unpadded = measureEntryPoints(module, collector.constants, Padding::None);
  for (std::size_t i = 0; i < padded.size(); ++i) {
    const op::EntryPoint entry{module.entryPoints()[i]};
    if (!isMeshOrTask(entry.self))
      continue;
    const bool isMesh = entry.executionModel() == ExecutionModel::MeshEXT;
    const WorkGroupRules &rules = isMesh ? kMesh : kTask;
    if (const std::vector<Quantity> &size = padded[i].workGroupSize; !size.empty()) {
      for (std::size_t axis = 0; axis < size.size(); ++axis)
        collector.demand(entry.self, rules.axes[axis], size[axis]);
      collector.demand(entry.self, rules.invocations, size[0] * size[1] * size[2]);
    }
    collector.demand(entry.self, rules.shared, padded[i].workGroupMemory,
                     unpadded[i].workGroupMemory);

    const Quantity payload = payloadOf(module, collector.sizes, entry);
    const Quantity paddedPayload = payloadOf(module, paddedSizes, entry);
    if (payload.value > 0)
      collector.demand(entry.self, rules.payloadAndShared,
                       paddedPayload + padded[i].workGroupMemory,
                       payload + unpadded[i].workGroupMemory);
    if (!isMesh) {
      collector.demand(entry.self, kTaskPayload, paddedPayload, payload);
      continue;
    }
    // The least that any device takes: one view, and no rounding to its granularities.
    constexpr std::uint64_t kLocationBytes = 16;
    const Quantity output =
        fixed(kLocationBytes) *
        (interfaces.outputLocations(entry, false) * modes.of(entry, ExecutionMode::OutputVertices) +
         interfaces.outputLocations(entry, true) *
             modes.of(entry, ExecutionMode::OutputPrimitivesEXT));
    collector.demand(entry.self, kMeshOutput, output);
    if (payload.value > 0)
      collector.demand(entry.self, kPayloadAndOutput, paddedPayload + output, payload + output);
  }
}

} // namespace

void demandForStages(LimitCollector &collector, const Interfaces &interfaces) {
  const std::vector<Instruction> &entryPoints = collector.module.entryPoints();
  if (std::ranges::none_of(entryPoints, hasModeRule))
    return;
  const Modes modes(collector.module);
  for (Instruction instruction : entryPoints)
    for (const ModeRule &rule : kModeRules)
      if (const op::EntryPoint entry{instruction}; entry.executionModel() == rule.model)
        collector.demand(instruction, rule.rule, modes.of(entry, rule.mode));
  if (std::ranges::any_of(entryPoints, isMeshOrTask))
    demandMeshAndTask(collector, modes, interfaces);
}

} // namespace spirv_legal
