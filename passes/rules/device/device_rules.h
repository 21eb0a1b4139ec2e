// What a module needs of a device beyond its capabilities.
#pragma once

#include "rules/context.h"

namespace spirv_legal {

inline constexpr Rule kDeviceFeature{"device-feature",
                                     "A use needs a feature that the device lacks"};

#define DEVICE_FAMILY(name) extern const RuleFamily name;
#include "rules/device/families.inc"
#undef DEVICE_FAMILY
/// Those above are for shaders.
extern const RuleFamily kKernelFeatureRules;

} // namespace spirv_legal
