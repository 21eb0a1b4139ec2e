// The least target on which some modules are all legal.
#pragma once

#include "spirv-legal/module.h"

namespace spirv_legal {

/// The result doesn't depend on the order of the modules. To work in parallel, give each thread a
/// baseline of its own, and add them together.
class Baseline {
public:
  /// Checks the module, and widens the baseline only if it is legal. A shader is taken to be for
  /// Vulkan unless `options.target` has an environment. Passes and entry points are ignored.
  Result add(const std::string &name, const Module &module, const Options &options = {});
  void add(const Baseline &other);

  /// It refuses any other capability, extension or device feature, a later version and a larger
  /// size. Throws Error if no one target suits the modules.
  [[nodiscard]] Target target() const;

private:
  struct FeatureNeed {
    /// If not empty, only a device with this feature has the need.
    std::string onlyWith;
    /// Any one will do.
    std::vector<std::string> alternatives;

    auto operator<=>(const FeatureNeed &) const = default;
  };

  static Baseline of(const AnalyzedModule &input, const Options &options);
  void addFeatures(const AnalyzedModule &input);
  void addSizes(const AnalyzedModule &input, const Options &options);
  void raise(Property property, std::uint64_t amount);
  void widen(const std::string &deviceLimit, std::int64_t amount);
  [[nodiscard]] std::set<std::string> chooseFeatures() const;

  std::set<std::string> apis_;
  /// Modules that Vulkan's rules refuse, which therefore can't join a Vulkan baseline.
  std::set<std::string> notForVulkan_;
  std::set<std::uint32_t> capabilities_;
  std::set<std::string> extensions_;
  std::set<FeatureNeed> featureNeeds_;
  std::map<Property, std::uint64_t> limits_;
  std::map<std::string, std::int64_t> deviceLimits_;
  std::set<unsigned> subGroupSizes_;
};

} // namespace spirv_legal
