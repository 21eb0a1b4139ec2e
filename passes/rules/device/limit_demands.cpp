#include "rules/device/limit_demands.h"

#include "module/reference_graph.h"
#include "module/references.h"
#include "rules/device/limit_collector.h"

#include <numeric>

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

void demandPushConstants(LimitCollector &collector) {
  const ModuleView &module = collector.module;
  for (Instruction global : module.globals())
    if (isVariableIn(global, StorageClass::PushConstant))
      collector.demand(
          global, collector.declares(Capability::DescriptorHeapEXT) ? kPushData : kPushConstants,
          collector.sizes.sizeOf(dataTypeOf(module, global)));
}

} // namespace

void LimitCollector::demand(Instruction asker, const LimitRule &rule, const Quantity &padded,
                            const Quantity &unpadded) {
  if (padded.value > 0)
    demands.push_back({rule.limit, clamped(padded.value), clamped(unpadded.value),
                       clamped(unpadded.least), rule.unit, rule.vuid, module.offsetOf(asker)});
}

void LimitCollector::demandNegative(Instruction asker, const LimitRule &rule,
                                    const Constants::Scalar &value) {
  const std::int64_t amount = value.asSigned();
  demands.push_back({rule.limit, amount, amount, value.isDefault ? 0 : amount, rule.unit, rule.vuid,
                     module.offsetOf(asker)});
}

std::vector<LimitDemand> limitDemands(const ModuleView &module, const SpecValues &specValues) {
  return withoutUnused(module, possibleLimitDemands(module, Constants(module, specValues)));
}

/// A pipeline's layout has to cover only the blocks that its entry points use.
std::vector<LimitDemand> withoutUnused(const ModuleView &module, std::vector<LimitDemand> demands) {
  auto isOfPushConstants = [&](const LimitDemand &demand) {
    return isVariableIn(module.at(demand.offset), StorageClass::PushConstant);
  };
  if (std::ranges::none_of(demands, isOfPushConstants))
    return demands;
  const ReferenceGraph &graph = module.references();
  std::vector<ReferenceGraph::RootIndex> roots(graph.roots().size());
  std::iota(roots.begin(), roots.end(), 0);
  const std::vector<bool> isUsed = graph.reachedFrom(roots);
  std::erase_if(demands, [&](const LimitDemand &demand) {
    return isOfPushConstants(demand) && !isUsed[graph.nodeOf(module.at(demand.offset).result())];
  });
  return demands;
}

std::vector<LimitDemand> possibleLimitDemands(const ModuleView &module,
                                              const Constants &constants) {
  if (op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL)
    return {};
  LimitCollector collector(module, constants);
  const Interfaces interfaces(module, collector.constants, collector.sizes);
  demandPushConstants(collector);
  demandForStages(collector, interfaces);
  demandForInterfaces(collector, interfaces);
  demandForInstructions(collector);
  return std::move(collector.demands);
}

} // namespace spirv_legal
