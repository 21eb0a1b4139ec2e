#pragma once

#include "spirv-legal/target.h"
#include "targets/json.h"

namespace spirv_legal {

/// The keys of a target that format 2 added.
inline constexpr std::string_view kKeysOfFormat2[] = {"title", "deviceFeatures",
                                                      "otherDeviceFeatures", "deviceLimits"};

/// The device features that aren't Vulkan's. They count only where a profile lists them.
inline constexpr std::string_view kAddressWidths[] = {"Physical32", "Physical64"};

/// What a target file states outright of one target, by itself and through its features.
class Claims {
public:
  /// `format` is that of the file.
  Claims(std::string target, unsigned format) : target_(std::move(target)), format_(format) {}

  /// Takes one key of the target, or of the feature named `source`. Throws Error if the key or its
  /// value is unknown, or if it gives a property a second value.
  void add(const std::string &source, const std::string &key, const Json &value);

  /// A concrete target.
  [[nodiscard]] Profile profile() const;
  /// What the members share, narrowed by the claims. Throws Error if a member can't honour one.
  [[nodiscard]] Profile genericProfile(std::vector<Profile> members) const;

private:
  void addOnce(const std::string &source, const std::string &property, const Json &value);
  void addEntry(const std::string &source, const std::string &key, const std::string &name,
                const Json &value);
  void addLimit(const std::string &name, const Json &value);
  void addDeviceLimit(const std::string &name, const Json &value);
  void addSubGroupSizes(const Json &value);
  [[nodiscard]] Profile appliedTo(Profile profile) const;
  void checkHonouredBy(const Profile &member, const Profile &generic) const;

  std::string target_;
  unsigned format_;
  Profile stated_;
  std::optional<Support> otherCapabilities_, otherExtensions_, otherFeatures_;
  /// Each property's value, and who gave it.
  std::map<std::string, std::pair<Json, std::string>> given_;
};

} // namespace spirv_legal
