#include "feature_chain.h"

#include <algorithm>
#include <stdexcept>

namespace lavapipe {
namespace {

struct Member {
  const char *name;
  size_t offset;
};

struct Structure {
  VkStructureType type;
  size_t size;
  /// Any of these brings it. A core structure has none.
  std::vector<const char *> extensions;
  std::vector<Member> members;
};

/// VkPhysicalDeviceFeatures2 comes first.
std::vector<Structure> featureStructures() {
  return {
#include "feature_structures.inc"
  };
}

} // namespace

FeatureChain::FeatureChain(VkPhysicalDevice device, const Names &extensions) {
  const auto enabled = [&](const char *name) { return extensions.contains(name); };
  VkBaseOutStructure *last = nullptr;
  for (const Structure &structure : featureStructures()) {
    if (!structure.extensions.empty() && std::ranges::none_of(structure.extensions, enabled))
      continue;
    std::byte *bytes = structures_.emplace_back(structure.size).data();
    auto *header = reinterpret_cast<VkBaseOutStructure *>(bytes);
    header->sType = structure.type;
    if (last)
      last->pNext = header;
    last = header;
    for (const Member &member : structure.members)
      features_.emplace(member.name, reinterpret_cast<VkBool32 *>(bytes + member.offset));
  }
  vkGetPhysicalDeviceFeatures2(
      device, reinterpret_cast<VkPhysicalDeviceFeatures2 *>(structures_.front().data()));
}

void FeatureChain::turnOff(const std::string &feature) {
  bool wasOn = false;
  for (auto [entry, end] = features_.equal_range(feature); entry != end; ++entry) {
    wasOn |= *entry->second == VK_TRUE;
    *entry->second = VK_FALSE;
  }
  if (!wasOn)
    throw std::runtime_error("lavapipe has no feature or extension " + feature);
}

} // namespace lavapipe
