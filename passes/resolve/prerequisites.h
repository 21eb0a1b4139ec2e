// What one declaration rests on, where only an extension's text or an environment says so.
#pragma once

#include "rules/analysis.h"

namespace spirv_legal {

/// Any one of `extensions`, or `capability`, unless the module's version has made it needless.
struct Prerequisite {
  enum class Api : std::uint8_t { None, OpenCL, Vulkan };

  std::vector<std::string_view> extensions;
  std::optional<Capability> capability;
  std::optional<Version> version;
  /// False where only the module's code can tell what to add. --trim keeps it all the same.
  bool isAddedAlong = true;
  /// Where its absence is an error.
  Api enforcedBy = Api::None;
};

/// The direct prerequisites of these declarations.
std::vector<const Prerequisite *> prerequisitesOf(const Declarations &declarations, ModuleKind kind,
                                                  Version version);

/// The one whose absence the API makes an error; null if there is none.
const Prerequisite *enforcedPrerequisiteOf(Capability capability, ModuleKind kind,
                                           Prerequisite::Api api);

/// The instruction without which a module may not declare the capability.
std::optional<Op> mandatoryInstructionOf(Capability capability);

} // namespace spirv_legal
