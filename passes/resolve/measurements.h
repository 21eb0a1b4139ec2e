#pragma once

#include "module/resources.h"
#include "rules/device/limit_demands.h"

#include <array>

namespace spirv_legal {

/// What a module asks of any target's limits. Each part is worked out on first need, so one of
/// these serves many targets, but not several threads.
class Measurements {
public:
  /// Both must outlive it.
  Measurements(const ModuleView &module, const SpecValues &specValues)
      : module(module), specValues(specValues) {}

  /// Throws Error if a value doesn't suit its constant's type.
  const Constants &constants() {
    return constants_ ? *constants_ : constants_.emplace(module, specValues);
  }

  const std::vector<EntryPointResources> &entryPoints(Padding padding, Counted counted) {
    auto &known = entryPoints_[toWord(padding)][toWord(counted)];
    return known ? *known
                 : known.emplace(measureEntryPoints(module, constants(), padding, counted));
  }

  /// See possibleLimitDemands().
  const std::vector<LimitDemand> &possibleDemands() {
    return possibleDemands_ ? *possibleDemands_
                            : possibleDemands_.emplace(possibleLimitDemands(module, constants()));
  }

  const ModuleView &module;
  const SpecValues &specValues;

private:
  std::optional<Constants> constants_;
  std::array<std::array<std::optional<std::vector<EntryPointResources>>, 2>, 2> entryPoints_;
  std::optional<std::vector<LimitDemand>> possibleDemands_;
};

} // namespace spirv_legal
