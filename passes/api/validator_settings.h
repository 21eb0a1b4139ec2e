// How to run SPIRV-Tools' validator for a target, as Khronos's validation layer would.
#pragma once

#include "formats/spirv_tools.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

struct ValidatorSettings {
  std::string environment;
  spirv_tools::Allowances allowances;

  bool operator==(const ValidatorSettings &) const = default;
};

/// The distinct settings of the Vulkan devices that state their features, or else the defaults.
std::vector<ValidatorSettings> validatorSettings(const Options &options, Version moduleVersion);

} // namespace spirv_legal
