#pragma once

#include <vulkan/vulkan.h>

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace lavapipe {

using Names = std::set<std::string>;

/// Every feature that a device has under some extensions, as vkCreateDevice takes them.
class FeatureChain {
public:
  FeatureChain(VkPhysicalDevice device, const Names &extensions);
  FeatureChain(const FeatureChain &) = delete;
  FeatureChain &operator=(const FeatureChain &) = delete;

  /// Throws if the device doesn't have the feature.
  void turnOff(const std::string &feature);
  const void *head() const { return structures_.front().data(); }

private:
  std::vector<std::vector<std::byte>> structures_;
  std::multimap<std::string, VkBool32 *> features_;
};

} // namespace lavapipe
