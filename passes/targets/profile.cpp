#include "targets/profile.h"

#include "support/text.h"

namespace spirv_legal {
namespace {

template <typename Key> void intersect(SupportTable<Key> &table, const SupportTable<Key> &other) {
  for (const auto &[key, support] : other.listed)
    table.listed.try_emplace(key, table.others);
  for (auto &[key, support] : table.listed)
    support = std::min(support, other.of(key));
  table.others = std::min(table.others, other.others);
}

void intersectLimits(Profile &common, const Profile &other) {
  for (const PropertyInfo &info : kProperties) {
    const std::optional<std::uint64_t> ours = limitOf(common, info.property);
    const std::optional<std::uint64_t> theirs = limitOf(other, info.property);
    if (other.limits.contains(info.property))
      common.limits[info.property] =
          ours && theirs ? std::optional(info.stricter(*ours, *theirs)) : std::nullopt;
  }
  for (const auto &[name, theirs] : other.deviceLimits) {
    std::optional<std::int64_t> &ours = common.deviceLimits.try_emplace(name, theirs).first->second;
    if (!ours || !theirs)
      ours.reset();
    else
      ours = isLowerBound(name) ? std::max(*ours, *theirs) : std::min(*ours, *theirs);
  }
  if (!common.subGroupSizes)
    common.subGroupSizes = other.subGroupSizes;
  else if (const auto &sizes = other.subGroupSizes)
    std::erase_if(*common.subGroupSizes, [&](unsigned size) { return !sizes->contains(size); });
}

} // namespace

std::string PropertyInfo::format(std::optional<std::uint64_t> value) const {
  if (!value)
    return "unknown";
  if (property == Property::SpirvVersion)
    return Version{static_cast<unsigned>(*value)}.str();
  return *value == kNoLimit ? "no limit" : concat(*value);
}

std::string Profile::id() const {
  std::string text = os.empty() ? name : concat("amdgcn-amd-", os, "-unknown-", name);
  for (const auto &[feature, setting] : settings)
    if (setting != Setting::Any)
      text += concat(":", feature, setting == Setting::On ? "+" : "-");
  return text;
}

Version Target::highestVersion() const {
  std::uint64_t minor = kLatestVersion.minor;
  for (const Profile &profile : profiles)
    minor = std::min(minor, limitOf(profile, Property::SpirvVersion).value_or(minor));
  return {static_cast<unsigned>(minor)};
}

bool isMode(std::string_view feature) { return feature == "xnack" || feature == "sramecc"; }

Support usableSupportOf(const Profile &profile, Capability capability) {
  const grammar::Entry *entry = grammar::find(capability);
  const auto minor = limitOf(profile, Property::SpirvVersion).value_or(kLatestVersion.minor);
  if (!entry || entry->isCoreIn({static_cast<unsigned>(minor)}))
    return supportOf(profile, capability);
  Support best = Support::Unsupported;
  for (std::string_view extension : entry->extensions())
    best = std::max(best, supportOf(profile, extension));
  return std::min(best, supportOf(profile, capability));
}

std::optional<Support> supportOfNamed(const Profile &profile, std::string_view name) {
  if (grammar::findExtension(name))
    return supportOf(profile, name);
  if (const grammar::Spelling *capability = grammar::capabilities().find(name))
    return usableSupportOf(profile, static_cast<Capability>(capability->value));
  return std::nullopt;
}

std::optional<std::uint64_t> limitOf(const Profile &profile, Property property) {
  auto found = profile.limits.find(property);
  return found == profile.limits.end() ? infoOf(property).fallback : found->second;
}

bool isVulkan(const Target &target) {
  return std::ranges::any_of(target.profiles,
                             [](const Profile &profile) { return profile.api == "vulkan"; });
}

Profile commonGround(std::span<const Profile> profiles) {
  Profile common;
  for (const Profile &profile : profiles) {
    const bool isFirst = &profile == profiles.data();
    for (auto field : {&Profile::vendor, &Profile::kind, &Profile::api})
      if (isFirst || common.*field != profile.*field)
        common.*field = isFirst ? profile.*field : "";
    intersect(common.capabilities, profile.capabilities);
    intersect(common.extensions, profile.extensions);
    intersect(common.features, profile.features);
    intersectLimits(common, profile);

    if (isFirst)
      common.settings = profile.settings;
    std::erase_if(common.settings, [&](const auto &entry) {
      return !isMode(entry.first) || !profile.settings.contains(entry.first);
    });
    for (auto &[mode, setting] : common.settings)
      if (profile.settings.at(mode) != setting)
        setting = Setting::Any;
  }
  return common;
}

Profile flatten(const Target &target) {
  if (target.profiles.size() == 1)
    return target.profiles.front();
  Profile whole = commonGround(target.profiles);
  whole.name = "any";
  // The device names the whole; extension lists and environments only narrow it.
  for (const Profile &profile : target.profiles) {
    const bool isHardware = !profile.kind.empty() || !profile.members.empty();
    if (!profile.isExtensionList() && (isHardware || whole.kind.empty())) {
      whole.name = profile.name;
      whole.vendor = profile.vendor;
      whole.kind = profile.kind;
      whole.os = profile.os;
      whole.settings = profile.settings;
    }
  }
  if (isVulkan(target))
    whole.api = "vulkan";
  return whole;
}

} // namespace spirv_legal
