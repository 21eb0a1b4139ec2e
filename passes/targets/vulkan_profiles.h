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

/// Parses in one pass, without the tables of formats that make up most of such a file. Gives
/// nothing for a file of another kind, or one that isn't JSON.
std::optional<Json> parseVulkanProfiles(std::string_view text);

/// Throws Error.
std::vector<VulkanProfile> readVulkanProfiles(const Json &document,
                                              const Catalog::Neighbours &neighbours);

} // namespace spirv_legal
