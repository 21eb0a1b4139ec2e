// What Vulkan's registry says of features, limits, capabilities and extensions. Features and limits
// are named as in Profile::features and Profile::deviceLimits.
#pragma once

#include "grammar/grammar.h"
#include "spirv-legal/target.h"

namespace spirv_legal {

/// One way in which a device allows a capability or a SPIR-V extension.
struct Enabler {
  /// Empty if the extension or version alone enables it.
  std::string_view feature;
  /// The VK_ extensions or VK_VERSION_, any of which brings it.
  std::vector<std::string_view> providers;
};

/// Any one of them will do. Empty if Vulkan doesn't allow it.
std::vector<Enabler> enablersOf(Capability capability);
std::vector<Enabler> enablersOf(std::string_view spirvExtension);
/// For a feature or a limit: the first version that has it, if any, and then the extensions.
std::vector<std::string_view> providersOf(std::string_view feature);

/// A boolean member, a flag or an enumerator, but not an extension or a version.
bool isVulkanFeature(std::string_view name);
bool isVulkanLimit(std::string_view name);
/// A member of a Features structure rather than a property.
bool isFeatureToEnable(std::string_view name);

/// In sorted order: all the features, or those that start with `prefix`.
std::vector<std::string_view> vulkanFeatures(std::string_view prefix = {});
std::vector<std::string_view> vulkanLimits();
/// Our name for a member of a structure: "meshShaderNV", "subgroupSupportedStages".
std::string_view vulkanMemberName(std::string_view structure, std::string_view member);
std::string_view currentFlagName(std::string_view flag);

/// Adds the features that Vulkan requires of a device with those given. It changes no entry.
void addRequiredFeatures(std::map<std::string, bool, std::less<>> &features);
/// The worst value that Vulkan allows a device of that version, if it sets one.
std::optional<std::int64_t> requiredLimit(std::string_view limit, const Profile &device);

/// In sorted order, those that one of the device's versions or extensions brings.
std::vector<std::string_view> featuresBroughtTo(const Profile &device);
std::vector<std::string_view> limitsBroughtTo(const Profile &device);
/// The features to enable that nothing but this extension brings.
std::vector<std::string_view> featuresOnlyIn(std::string_view extension);

/// The best support among the versions and extensions.
Support supportOfAny(const Profile &profile, const std::vector<std::string_view> &providers);
/// Sets the capabilities, the extensions and the SPIR-V version from Profile::features.
void deriveFromVulkanFeatures(Profile &profile);

} // namespace spirv_legal
