// What the finders of limit demands share.
#pragma once

#include "module/interfaces.h"
#include "rules/device/limit_demands.h"

namespace spirv_legal {

struct LimitRule {
  std::string_view limit, unit, vuid;
};

class LimitCollector {
public:
  LimitCollector(const ModuleView &module, const Constants &constants)
      : module(module), constants(constants), sizes(module, constants, Padding::None) {}

  /// Passes over an amount of 0, which every device allows.
  void demand(Instruction asker, const LimitRule &rule, const Quantity &amount) {
    demand(asker, rule, amount, amount);
  }
  void demand(Instruction asker, const LimitRule &rule, const Quantity &padded,
              const Quantity &unpadded);
  /// For a limit that bounds from below.
  void demandNegative(Instruction asker, const LimitRule &rule, const Constants::Scalar &value);
  /// 0 if only the running shader knows it.
  [[nodiscard]] Quantity valueOf(Id id) const {
    return constants.scalar(id) ? constants.count(id) : Quantity{};
  }
  [[nodiscard]] bool declares(Capability capability) const {
    return module.declarations().capabilities.contains(capability);
  }

  const ModuleView &module;
  const Constants &constants;
  /// Without padding.
  const LazyTypeSizes sizes;
  std::vector<LimitDemand> demands;
};

void demandForStages(LimitCollector &collector, const Interfaces &interfaces);
void demandForInterfaces(LimitCollector &collector, const Interfaces &interfaces);
void demandForInstructions(LimitCollector &collector);

} // namespace spirv_legal
