// What a module asks of the numeric limits in Profile::deviceLimits.
#pragma once

#include "module/constants.h"
#include "support/device_names.h"

namespace spirv_legal {

struct LimitDemand {
  /// A key of Profile::deviceLimits.
  std::string_view limit;
  /// The value that the limit must reach, with padding and specialization constants as judged.
  std::int64_t amount = 0;
  /// The same, if the driver adds no padding.
  std::int64_t unpadded = 0;
  /// What remains of that however the module is specialized.
  std::int64_t certain = 0;
  /// What follows the number in a message: "bytes of push constants".
  std::string_view unit;
  std::string_view vuid;
  /// The instruction that asks, which for a whole stage is its OpEntryPoint.
  Offset offset = 0;

  [[nodiscard]] bool boundsFromBelow() const { return isLowerBound(limit); }
};

/// A limit may come many times. The compute limits are not among them, since they are in
/// Profile::limits: see measureEntryPoints(). Empty SpecValues mean the defaults.
std::vector<LimitDemand> limitDemands(const ModuleView &module, const SpecValues &specValues);

/// The same with those of unused push constants, since finding out which are used takes the
/// reference graph.
std::vector<LimitDemand> possibleLimitDemands(const ModuleView &module, const Constants &constants);
/// Leaves out the demands of push constants that no entry point uses.
std::vector<LimitDemand> withoutUnused(const ModuleView &module, std::vector<LimitDemand> demands);

} // namespace spirv_legal
