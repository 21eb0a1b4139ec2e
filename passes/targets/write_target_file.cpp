#include "targets/write_target_file.h"

#include "spirv-legal/catalog.h"
#include "support/json_stream.h"
#include "support/text.h"
#include "targets/claims.h"
#include "targets/profile.h"

#include <algorithm>

namespace spirv_legal {
namespace {

/// The members of an object whose values are all words.
using Words = std::vector<std::pair<std::string, std::string_view>>;

void addWords(JsonStream &out, JsonStream::Literal key, const Words &words) {
  out.openObject(key);
  for (const auto &[name, word] : words)
    out.key(name).add(word);
  out.close();
}

template <typename Key, typename Name>
Words exceptionsIn(const SupportTable<Key> &table, const Name &nameOfKey) {
  Words words;
  for (const auto &[key, support] : table.listed)
    if (support != table.others)
      words.emplace_back(nameOfKey(key), nameOf(support));
  return words;
}

/// An address width counts only where it is listed, so it stays even if it is no exception.
Words deviceFeaturesOf(const Profile &profile) {
  const auto &features = profile.features;
  Words words = exceptionsIn(features, std::identity());
  for (std::string_view name : kAddressWidths)
    if (features.listed.contains(name) && features.of(name) == features.others)
      words.emplace_back(name, nameOf(features.others));
  return words;
}

Words modesOf(const Profile &profile) {
  Words words;
  for (const auto &[feature, setting] : profile.settings)
    if (isMode(feature))
      words.emplace_back(feature, nameOf(setting));
  return words;
}

void addLimits(JsonStream &out, const Profile &profile) {
  out.openObject("limits");
  for (const auto &[property, limit] : profile.limits) {
    const PropertyInfo &info = infoOf(property);
    if (limit && property != Property::SpirvVersion)
      out.key(info.name).add(*limit);
    else
      out.key(info.name).add(info.format(limit));
  }
  out.close();
}

void addDeviceLimits(JsonStream &out, const Profile &profile) {
  out.openObject("deviceLimits");
  for (const auto &[name, limit] : profile.deviceLimits)
    if (limit)
      out.key(name).add(*limit);
    else
      out.key(name).add("unknown");
  out.close();
}

void describe(JsonStream &out, const Profile &profile) {
  out.add("name", profile.isExtensionList() ? "any" : profile.name);
  if (!profile.members.empty())
    out.add("members", namesIn(profile.members, &Profile::name));
  for (const auto &[key, value] : {std::pair("title", &profile.title),
                                   {"vendor", &profile.vendor},
                                   {"kind", &profile.kind},
                                   {"api", &profile.api}})
    if (!value->empty())
      out.key(key).add(*value);
  if (const Words modes = modesOf(profile); !modes.empty())
    addWords(out, "modes", modes);
  if (!profile.limits.empty())
    addLimits(out, profile);
  if (const auto &sizes = profile.subGroupSizes; sizes && sizes->empty())
    out.add("subGroupSizes", "unknown");
  else if (sizes)
    out.add("subGroupSizes", *sizes);
  addWords(out, "capabilities", exceptionsIn(profile.capabilities, [](std::uint32_t capability) {
             return grammar::nameOf(static_cast<Capability>(capability));
           }));
  out.add("otherCapabilities", nameOf(profile.capabilities.others));
  addWords(out, "extensions", exceptionsIn(profile.extensions, std::identity()));
  out.add("otherExtensions", nameOf(profile.extensions.others));
  if (const Words features = deviceFeaturesOf(profile); !features.empty())
    addWords(out, "deviceFeatures", features);
  if (profile.features.others != Support::Supported)
    out.add("otherDeviceFeatures", nameOf(profile.features.others));
  if (!profile.deviceLimits.empty())
    addDeviceLimits(out, profile);
}

/// Whether describe() writes a key that format 2 added.
bool needsFormat2(const Profile &profile) {
  return !profile.title.empty() || profile.features.others != Support::Supported ||
         !profile.deviceLimits.empty() || !deviceFeaturesOf(profile).empty();
}

} // namespace

std::string writeProfiles(std::span<const Profile> profiles) {
  return jsonObject([&](JsonStream &out) {
    // The lowest format that will do, so that older releases can read it.
    out.add("format", std::ranges::any_of(profiles, needsFormat2) ? 2 : 1);
    out.addObjects("targets", profiles, describe);
  });
}

std::string writeTargetFile(const Target &target) {
  const Profile whole = flatten(target);
  std::vector<Profile> profiles{whole};
  profiles.insert(profiles.end(), whole.members.begin(), whole.members.end());
  return writeProfiles(profiles);
}

} // namespace spirv_legal
