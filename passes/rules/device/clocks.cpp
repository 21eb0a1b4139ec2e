// One capability, but a feature for each clock.
#include "rules/device/feature_rule.h"

namespace spirv_legal {
namespace {

Interest visit(Context &context, Instruction instruction) {
  if (!instruction.is(Op::ReadClockKHR))
    return Interest::None;
  const auto scope = constantValue(context.module, op::ReadClockKHR{instruction}.scope());
  if (scope == toWord(Scope::Subgroup))
    require(context, instruction,
            {"reads of the sub-group clock", "shaderSubgroupClock",
             "VUID-RuntimeSpirv-shaderSubgroupClock-06267"});
  else if (scope == toWord(Scope::Device))
    require(context, instruction,
            {"reads of the device clock", "shaderDeviceClock",
             "VUID-RuntimeSpirv-shaderDeviceClock-06268"});
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kClockRules{.visit = visit};

} // namespace spirv_legal
