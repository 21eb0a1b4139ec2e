// The memory scopes that depend on Vulkan's memory model.
#include "rules/device/feature_rule.h"
#include "rules/device/memory_access.h"

namespace spirv_legal {
namespace {

std::optional<Id> memoryScopeOf(const ModuleView &module, Instruction instruction) {
  if (instruction.is(Op::ControlBarrier))
    return op::ControlBarrier{instruction}.memory();
  if (instruction.is(Op::MemoryBarrier))
    return op::MemoryBarrier{instruction}.memory();
  if (instruction.opClass() == OpClass::Atomic)
    return accessOf(module, instruction).scope;
  return std::nullopt;
}

Interest visit(Context &context, Instruction instruction) {
  const std::optional<Id> operand = memoryScopeOf(context.module, instruction);
  if (!operand)
    return Interest::None;
  const auto scope = constantValue(context.module, *operand);
  if (scope == toWord(Scope::Device))
    context.require(
        instruction,
        {.rule = kDeviceFeature,
         .subject = "atomics and barriers of device scope, where vulkanMemoryModel is enabled,",
         .features = {"vulkanMemoryModelDeviceScope"},
         .onlyWithFeature = "vulkanMemoryModel",
         .vuid = "VUID-RuntimeSpirv-vulkanMemoryModel-06265"});
  else if (scope == toWord(Scope::QueueFamily))
    require(context, instruction,
            {"atomics and barriers of queue family scope", "vulkanMemoryModel",
             "VUID-RuntimeSpirv-vulkanMemoryModel-06266"});
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kMemoryScopeRules{.visit = visit};

} // namespace spirv_legal
