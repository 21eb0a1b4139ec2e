// What a target ID's + and - do to a Vulkan device, whose features and capabilities go together.
#pragma once

#include "targets/vulkan_registry.h"

namespace spirv_legal {

/// The features, VK_ extensions and versions that a target ID may set on this device.
std::vector<std::string_view> deviceFeatureNames(const Profile &profile);

/// Also changes the capabilities, the extensions and the SPIR-V version that depend on it.
void setDeviceFeature(Profile &profile, std::string_view name, Setting setting);

/// Turns on the enablers' features, unless the device has one of the enablers already.
void provideEnablers(Profile &profile, const std::vector<Enabler> &enablers);

} // namespace spirv_legal
