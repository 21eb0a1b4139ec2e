// Vulkan Profiles files, which vulkaninfo and vulkan.gpuinfo.org also write.
#pragma once

#include "spirv-legal/catalog.h"
#include "targets/json.h"

namespace spirv_legal {

struct VulkanProfile {
  Catalog::Entry entry;
  /// By another profile in the same file.
  bool isInherited = false;
};

bool isVulkanProfiles(const Json &document);

/// Throws Error.
std::vector<VulkanProfile> readVulkanProfiles(const Json &document,
                                              const Catalog::Neighbours &neighbours);

} // namespace spirv_legal
