// What Vulkan's registry says enables each capability and extension.
#pragma once

#include "spirv-legal/target.h"
#include "targets/json.h"

#include <functional>

namespace spirv_legal {

/// Allows what the registry lists, where one of its conditions holds. See data/vulkan.json.
void restrictToVulkan(Profile &profile, const std::function<bool(const Json &condition)> &holds);

bool isVulkanInfo(const Json &document);
/// Reads the output of `vulkaninfo --json`.
std::vector<Profile> readVulkanInfo(const Json &document);

} // namespace spirv_legal
