// What a module needs, in the names that a Vulkan program enables.
#pragma once

#include "resolve/resolution.h"
#include "spirv-legal/requirements.h"

namespace spirv_legal {

/// For all that the subject declares, used or not, since Vulkan asks that. Leaves out what the
/// target's version of Vulkan always has.
std::vector<VulkanNeed> vulkanNeeds(const Subject &subject, const Target &target);

/// The features and extensions, any one of which would make a Vulkan device take a declaration.
std::vector<std::string> vulkanNamesFor(Capability capability);
std::vector<std::string> vulkanNamesFor(std::string_view extension);

} // namespace spirv_legal
