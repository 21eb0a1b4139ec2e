// What a module needs of a Vulkan device beyond its capabilities. Only a Vulkan target asks.
#pragma once

#include "rules/context.h"

namespace spirv_legal {

inline constexpr Rule kDeviceFeature{"device-feature",
                                     "A use needs a feature that the Vulkan device lacks"};

#define DEVICE_FAMILY(name) extern const RuleFamily name;
#include "rules/device/families.inc"
#undef DEVICE_FAMILY

} // namespace spirv_legal
