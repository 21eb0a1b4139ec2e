#pragma once

#include "rules/analysis.h"
#include "targets/profile.h"

namespace spirv_legal {

/// What could be declared in one module, on one target.
class Environment {
public:
  Environment(const ModuleView &module, ModuleKind kind, const Target &target);

  [[nodiscard]] Version version() const { return version_; }
  [[nodiscard]] ModuleKind kind() const { return kind_; }
  [[nodiscard]] const Target &target() const { return *target_; }
  /// The same module on a target that allows everything.
  [[nodiscard]] Environment unrestricted() const;
  /// The same, but at 1.0 if the module's version is only assumed.
  [[nodiscard]] Environment atCertainVersion() const;

  [[nodiscard]] Support support(std::string_view extension) const;
  /// Counts the extension that it needs in this version.
  [[nodiscard]] Support support(Capability capability) const;
  [[nodiscard]] bool allows(const auto &feature) const {
    return support(feature) != Support::Unsupported;
  }

  /// False if declaring it would make a kernel of a shader, or would be valid only with another
  /// memory model or an instruction that the module lacks.
  [[nodiscard]] bool suitsKind(Capability capability) const;
  /// Whether it could be declared, but belongs with the other kind of module.
  [[nodiscard]] bool isForeign(Capability capability) const;
  /// The version that it needs, if that is above the module's and no extension makes up for it.
  [[nodiscard]] std::optional<Version> versionLacked(Capability capability) const;
  [[nodiscard]] std::optional<Version> versionLacked(std::string_view extension) const;
  /// Any one of these enables it; empty if it needs none in this version.
  [[nodiscard]] std::vector<std::string_view> enablingExtensions(Capability capability) const;

private:
  const ModuleView *module_;
  const Target *target_;
  Version version_;
  ModuleKind kind_;
  bool hasVulkanMemoryModel_;
};

} // namespace spirv_legal
