// What Vulkan's registry says of features, limits, capabilities and extensions. Features and limits
// are named as in Profile::features and Profile::deviceLimits.
#pragma once

#include "grammar/grammar.h"
#include "spirv-legal/target.h"

#include <span>
#include <utility>

namespace spirv_legal {

/// Numbers the registry's versions, extensions and features from 0, in the order of their names.
using FeatureId = std::uint16_t;
/// Numbers the limits in the same way.
using LimitId = std::uint16_t;
/// What a file says of a feature. In rising order, so that what several promise is the least.
enum class Stated : std::uint8_t { Nothing, Absent, Present };

std::size_t featureIdCount();
std::size_t limitIdCount();
std::optional<FeatureId> featureIdOf(std::string_view name);
std::optional<LimitId> limitIdOf(std::string_view name);
std::string_view featureName(FeatureId feature);
std::string_view limitName(LimitId limit);
/// The first of the features that start with `prefix`, and the one after the last.
std::pair<FeatureId, FeatureId> featuresStartingWith(std::string_view prefix);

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

/// In sorted order.
std::vector<std::string_view> vulkanFeatures();
std::vector<std::string_view> vulkanLimits();
/// Our name for a member of a structure: "meshShaderNV", "subgroupSupportedStages".
std::string_view vulkanMemberName(std::string_view structure, std::string_view member);
/// Whether vulkanMemberName changes any name in it.
bool hasRenamedMembers(std::string_view structure);
std::string_view currentFlagName(std::string_view flag);

// These take what is stated of each FeatureId.

/// Adds the features that Vulkan requires of a device with those given. It changes no statement.
void addRequiredFeatures(std::span<Stated> features);
/// For each LimitId, the worst value that Vulkan allows a device of that version, if it sets one.
std::vector<std::optional<std::int64_t>> requiredLimits(std::span<const Stated> features);
/// Whether one of the device's versions or extensions brings it. They count as bringing themselves.
bool isFeatureBrought(FeatureId feature, std::span<const Stated> features);
bool isLimitBrought(LimitId limit, std::span<const Stated> features);

/// The features to enable that nothing but this extension brings.
std::vector<std::string_view> featuresOnlyIn(FeatureId extension);

/// The best support among the versions and extensions.
Support supportOfAny(const Profile &profile, const std::vector<std::string_view> &providers);
/// Sets the capabilities, the extensions and the SPIR-V version from Profile::features.
void deriveFromVulkanFeatures(Profile &profile);

} // namespace spirv_legal
