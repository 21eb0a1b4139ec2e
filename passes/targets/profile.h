// Questions about profiles, and how they combine.
#pragma once

#include "grammar/grammar.h"
#include "spirv-legal/target.h"
#include "support/device_names.h"

#include <limits>

namespace spirv_legal {

enum class Merge : std::uint8_t { Minimum, Maximum };

constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

struct PropertyInfo {
  Property property;
  /// Its key in a target file.
  std::string_view name;
  std::uint64_t fallback;
  /// Which of several devices' values they can all honour.
  Merge merge;

  [[nodiscard]] std::uint64_t stricter(std::uint64_t one, std::uint64_t other) const {
    return merge == Merge::Minimum ? std::min(one, other) : std::max(one, other);
  }
  [[nodiscard]] std::string format(std::optional<std::uint64_t> value) const;
};

inline constexpr PropertyInfo kProperties[] = {
    {Property::SpirvVersion, "spirvVersion", kLatestVersion.minor, Merge::Minimum},
    {Property::WorkGroupSize, "workGroupSize", kNoLimit, Merge::Minimum},
    {Property::WorkGroupSizeX, "workGroupSizeX", kNoLimit, Merge::Minimum},
    {Property::WorkGroupSizeY, "workGroupSizeY", kNoLimit, Merge::Minimum},
    {Property::WorkGroupSizeZ, "workGroupSizeZ", kNoLimit, Merge::Minimum},
    {Property::WorkGroupMemory, "workGroupMemory", kNoLimit, Merge::Minimum},
    {Property::WorkGroupMemoryGranularity, "workGroupMemoryGranularity", 1, Merge::Maximum}};

inline constexpr std::string_view kSupportNames[] = {"unsupported", "unknown", "experimental",
                                                     "supported"};
inline constexpr std::string_view kSettingNames[] = {"any", "on", "off"};

inline const PropertyInfo &infoOf(Property property) {
  return kProperties[static_cast<std::size_t>(property)];
}
inline std::string_view nameOf(Support support) {
  return kSupportNames[static_cast<std::size_t>(support)];
}
inline std::string_view nameOf(Setting setting) {
  return kSettingNames[static_cast<std::size_t>(setting)];
}

/// False for an environment, or a target file that says nothing of features: it allows them all.
inline bool statesFeatures(const Profile &profile) {
  return !profile.features.listed.empty() || profile.features.others != Support::Supported;
}

/// xnack and sramecc, which a module doesn't record.
bool isMode(std::string_view feature);

inline Support supportOf(const Profile &profile, Capability capability) {
  return profile.capabilities.of(static_cast<std::uint32_t>(capability));
}
inline Support supportOf(const Profile &profile, std::string_view extension) {
  return profile.extensions.of(extension);
}
/// A key of Profile::features.
struct DeviceFeature {
  std::string_view name;
};
inline Support supportOf(const Profile &profile, DeviceFeature feature) {
  return profile.features.of(feature.name);
}
template <typename Feature> Support supportOf(const Target &target, const Feature &feature) {
  Support least = Support::Supported;
  for (const Profile &profile : target.profiles)
    least = std::min(least, supportOf(profile, feature));
  return least;
}

/// Also takes into account the extensions that a capability which is never core depends on.
Support usableSupportOf(const Profile &profile, Capability capability);
/// For the name of an extension or a capability; nothing for any other name.
std::optional<Support> supportOfNamed(const Profile &profile, std::string_view name);

/// Nothing if it is unknown.
std::optional<std::uint64_t> limitOf(const Profile &profile, Property property);
bool isVulkan(const Target &target);

/// What all the profiles give. The result has no name and no members.
Profile commonGround(std::span<const Profile> profiles);
/// One profile that stands for the whole target.
Profile flatten(const Target &target);

/// Names a profile if it fits the test, with the members that do: "xe2-generic (member bmg)".
template <typename Test> std::string blame(const Profile &profile, const Test &fits) {
  std::string members;
  std::size_t count = 0;
  for (const Profile &member : profile.members)
    if (fits(member))
      members += (count++ ? ", " : "") + member.name;
  if (count)
    return profile.id() + (count == 1 ? " (member " : " (members ") + members + ")";
  return fits(profile) ? profile.id() : "";
}

template <typename Test> std::vector<std::string> blame(const Target &target, const Test &fits) {
  std::vector<std::string> names;
  for (const Profile &profile : target.profiles)
    if (std::string name = blame(profile, fits); !name.empty())
      names.push_back(std::move(name));
  return names;
}

} // namespace spirv_legal
