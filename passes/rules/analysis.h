// Works out what a module's instructions require.
#pragma once

#include "module/module.h"
#include "rules/requirement.h"

namespace spirv_legal {

/// Declaring Shader or Kernel changes the rules for a whole module, so a fix must not.
struct ModuleKind {
  bool shader = false;
  bool kernel = false;
};

/// Adding or trimming declarations never changes it.
struct Analysis {
  ModuleKind kind;
  /// In the order of their first use.
  std::vector<Requirement> requirements;
  /// False when the module holds something whose needs we can't see.
  bool isComplete = true;

  struct OfDevice {
    std::once_flag isKnown;
    std::vector<Requirement> requirements;
  };
  /// For deviceRequirements().
  std::shared_ptr<OfDevice> ofDevice = std::make_shared<OfDevice>();
};

Analysis analyze(const ModuleView &module);
/// What a shader needs of a Vulkan device's features, or a kernel of an OpenCL device's. Worked out
/// on first need.
const std::vector<Requirement> &deviceRequirements(const ModuleView &module,
                                                   const Analysis &analysis);

std::vector<const Rule *> analysisRules();
/// The capabilities that the grammar or a rule can ask for.
CapabilitySet requestableCapabilities();

} // namespace spirv_legal
