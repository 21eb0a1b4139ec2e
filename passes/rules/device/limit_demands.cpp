#include "rules/device/limit_demands.h"

#include "module/reference_graph.h"
#include "module/references.h"
#include "rules/device/limit_collector.h"

namespace spirv_legal {
namespace {

constexpr LimitRule kPushConstants{"maxPushConstantsSize", "bytes of push constants",
                                   "VUID-VkPushConstantRange-size-00298"};
constexpr LimitRule kPushData{"maxPushDataSize", "bytes of push data",
                              "VUID-RuntimeSpirv-maxPushDataSize-12455"};

std::int64_t clamped(std::uint64_t amount) {
  return static_cast<std::int64_t>(
      std::min<std::uint64_t>(amount, std::numeric_limits<std::int64_t>::max()));
}

/// A pipeline's layout has to cover only the blocks that its entry points use.
void demandPushConstants(LimitCollector &collector) {
  const ModuleView &module = collector.module;
  std::vector<bool> isUsed;
  for (Instruction global : module.globals()) {
    if (!isVariableIn(global, StorageClass::PushConstant))
      continue;
    const ReferenceGraph &graph = module.references();
    if (isUsed.empty()) {
      std::vector<ReferenceGraph::RootIndex> roots(graph.roots().size());
      std::iota(roots.begin(), roots.end(), 0);
      isUsed = graph.reachedFrom(roots);
    }
    if (isUsed[graph.nodeOf(global.result())])
      collector.demand(
          global, collector.declares(Capability::DescriptorHeapEXT) ? kPushData : kPushConstants,
          collector.sizes.sizeOf(dataTypeOf(module, global)));
  }
}

} // namespace

void LimitCollector::demand(Instruction asker, const LimitRule &rule, const Quantity &padded,
                            const Quantity &unpadded) {
  if (padded.value > 0)
    demands.push_back({std::string(rule.limit), clamped(padded.value), clamped(unpadded.value),
                       clamped(unpadded.least), rule.unit, rule.vuid, module.offsetOf(asker)});
}

void LimitCollector::demandNegative(Instruction asker, const LimitRule &rule,
                                    const Constants::Scalar &value) {
  const std::int64_t amount = value.asSigned();
  demands.push_back({std::string(rule.limit), amount, amount, value.isDefault ? 0 : amount,
                     rule.unit, rule.vuid, module.offsetOf(asker)});
}

std::vector<LimitDemand> limitDemands(const ModuleView &module, const SpecValues &specValues) {
  if (op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL)
    return {};
  LimitCollector collector(module, specValues);
  const Interfaces interfaces(module, collector.constants, collector.sizes);
  demandPushConstants(collector);
  demandForStages(collector, interfaces);
  demandForInterfaces(collector, interfaces);
  demandForInstructions(collector);
  return std::move(collector.demands);
}

} // namespace spirv_legal
