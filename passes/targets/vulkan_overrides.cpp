#include "targets/vulkan_overrides.h"

#include "targets/profile.h"

namespace spirv_legal {
namespace {

/// Takes an extension, since a version would bring much more than was asked for.
void provide(Profile &profile, const std::vector<std::string_view> &providers) {
  if (supportOfAny(profile, providers) == Support::Supported)
    return;
  const auto extension = std::ranges::find_if(
      providers, [](std::string_view name) { return !name.starts_with("VK_VERSION_"); });
  if (extension != providers.end())
    profile.features.listed[std::string(*extension)] = Support::Supported;
}

void turnOn(Profile &profile, std::string_view name) {
  profile.features.listed[std::string(name)] = Support::Supported;
  provide(profile, providersOf(name));
}

void turnOff(Profile &profile, std::string_view name) {
  profile.features.listed[std::string(name)] = Support::Unsupported;
  for (const std::string_view feature : vulkanFeatures()) {
    const std::vector<std::string_view> providers = providersOf(feature);
    if (std::ranges::count(providers, name) &&
        supportOfAny(profile, providers) == Support::Unsupported)
      profile.features.listed[std::string(feature)] = Support::Unsupported;
  }
}

Profile derivedFrom(const Profile &profile) {
  Profile derived;
  derived.features = profile.features;
  deriveFromVulkanFeatures(derived);
  return derived;
}

/// Takes over only what changed, so that the rest stays as the device's file states it.
template <typename Key>
void applyChanges(SupportTable<Key> &table, const SupportTable<Key> &before,
                  const SupportTable<Key> &after) {
  for (const auto *derived : {&before, &after})
    for (const auto &[key, support] : derived->listed) {
      if (after.of(key) > before.of(key))
        table.listed[key] = std::max(table.of(key), after.of(key));
      else if (after.of(key) < before.of(key))
        table.listed[key] = std::min(table.of(key), after.of(key));
    }
}

} // namespace

std::vector<std::string_view> deviceFeatureNames(const Profile &profile) {
  std::set<std::string_view> names{"VK_KHR_spirv_1_4"};
  auto add = [&](const std::vector<std::string_view> &more) {
    names.insert(more.begin(), more.end());
  };
  for (const std::string_view feature : vulkanFeatures()) {
    names.insert(feature);
    add(providersOf(feature));
  }
  for (const std::string_view extension : grammar::extensionNames())
    for (const Enabler &enabler : enablersOf(extension))
      add(enabler.providers);
  for (const auto &[name, support] : profile.features.listed)
    names.insert(name);
  return {names.begin(), names.end()};
}

void setDeviceFeature(Profile &profile, std::string_view name, Setting setting) {
  // A file that says nothing of features has them all, and yet may lack what this one enables.
  if (setting == Setting::On)
    profile.features.listed[std::string(name)] = Support::Unsupported;
  const Profile before = derivedFrom(profile);
  if (setting == Setting::On)
    turnOn(profile, name);
  else
    turnOff(profile, name);
  const Profile after = derivedFrom(profile);
  applyChanges(profile.capabilities, before.capabilities, after.capabilities);
  applyChanges(profile.extensions, before.extensions, after.extensions);
  if (const auto version = limitOf(after, Property::SpirvVersion);
      version != limitOf(before, Property::SpirvVersion))
    profile.limits[Property::SpirvVersion] = version;
}

void provideEnablers(Profile &profile, const std::vector<Enabler> &enablers) {
  auto isMet = [&](const Enabler &enabler) {
    return supportOfAny(profile, enabler.providers) == Support::Supported &&
           (enabler.feature.empty() || profile.features.of(enabler.feature) == Support::Supported);
  };
  if (std::ranges::any_of(enablers, isMet))
    return;
  for (const Enabler &enabler : enablers) {
    if (!enabler.feature.empty())
      turnOn(profile, enabler.feature);
    provide(profile, enabler.providers);
  }
}

} // namespace spirv_legal
