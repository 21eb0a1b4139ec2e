// [arch-vendor-os-env-]processor[:feature+|:feature-]...
#include "targets/target_id.h"

#include "spirv-legal/catalog.h"
#include "support/text.h"
#include "targets/profile.h"
#include "targets/vulkan_overrides.h"

namespace spirv_legal {
namespace {

constexpr std::size_t kTripleFields = 4;

Profile processorNamed(const Catalog &catalog, std::string_view name) {
  if (std::optional<Profile> profile = catalog.find(name))
    return std::move(*profile);
  const std::vector<Catalog::Entry> entries = catalog.entries();
  std::vector<std::string_view> names;
  for (const Catalog::Entry &entry : entries) {
    names.push_back(entry.profile.name);
    names.insert(names.end(), entry.aliases.begin(), entry.aliases.end());
  }
  const std::string nearest = suggestion(name, names);
  fail("unknown processor ", quote(name), nearest.empty() ? "; see --list-targets" : nearest);
}

void checkField(std::string_view what, std::string_view field,
                const std::vector<std::string_view> &known) {
  if (!field.empty() && field != "unknown" && !std::ranges::count(known, field))
    fail("the ", what, " ", quote(field), " doesn't go with this architecture",
         suggestion(field, known));
}

/// 9.0a is gfx90a, 9.4 is gfx9-4-generic and 9 is gfx9-generic.
Profile subarchitecture(const Catalog &catalog, std::string_view suffix) {
  const std::vector<std::string_view> parts = split(suffix, '.');
  const bool isExact = parts.size() == 2 && parts[1].size() == 2;
  std::optional<Profile> profile;
  if (parts.size() <= 2 && parseNumber<unsigned>(parts[0]))
    profile = catalog.find(isExact ? concat("gfx", parts[0], parts[1])
                                   : concat("gfx", join(parts, "-"), "-generic"));
  if (!profile)
    fail("unknown subarchitecture ", quote(concat("amdgpu", suffix)));
  return std::move(*profile);
}

Profile amdProcessor(const Catalog &catalog, std::string_view suffix, std::string_view name) {
  const bool isUnnamed = name.empty() || name == "generic";
  if (suffix.empty())
    return processorNamed(catalog, isUnnamed ? kAmdWildcard : name);
  Profile implied = subarchitecture(catalog, suffix);
  if (isUnnamed)
    return implied;
  Profile named = processorNamed(catalog, name);
  if (!isOrCovers(implied, named.name) && !isOrCovers(named, implied.name))
    fail("the processor ", named.name, " conflicts with the subarchitecture's ", implied.name);
  return named;
}

Profile parseLongForm(const Catalog &catalog, std::span<const std::string_view> fields) {
  const std::string_view arch = fields[0];
  const std::string name = join(fields.subspan(kTripleFields), "-");
  const bool isAmd = arch == "amdgcn" || arch.starts_with("amdgpu");
  if (!isAmd && arch != "spirv64" && arch != "spirv32" && arch != "spirv")
    fail("the architecture ", quote(arch),
         " is none of amdgcn, amdgpu, spirv, spirv32 and spirv64");

  const bool isHip = arch == "spirv64" && fields[1] == "amd";
  Profile profile = isAmd ? amdProcessor(catalog, arch.substr(6), name)
                          : processorNamed(catalog, isHip && name.empty() ? kHipSpirv : name);
  if ((isAmd || isHip) != (profile.vendor == "amd"))
    fail(profile.name, " is not a processor of the architecture ", arch);
  checkField("vendor", fields[1], {profile.vendor});
  std::vector<std::string_view> systems;
  if (isAmd)
    systems = {"amdhsa", "amdpal", "mesa3d"};
  else if (isHip)
    systems = {"amdhsa"};
  checkField("operating system", fields[2], systems);
  checkField("environment", fields[3], {});
  if (fields[2] == "amdpal" || fields[2] == "mesa3d")
    profile.os = fields[2];
  return profile;
}

void turnOn(Profile &profile, Capability capability) {
  profile.capabilities.listed[static_cast<std::uint32_t>(capability)] = Support::Supported;
  if (profile.api == "vulkan")
    provideEnablers(profile, enablersOf(capability));
}

void turnOn(Profile &profile, std::string_view extension) {
  profile.extensions.listed[std::string(extension)] = Support::Supported;
  if (profile.api == "vulkan")
    provideEnablers(profile, enablersOf(extension));
}

/// Also supports the extensions that the capabilities and their implications come by.
void supportCapabilities(Profile &profile, const CapabilitySet &capabilities) {
  for (Capability capability : capabilities) {
    const grammar::Entry &entry = *grammar::find(capability);
    turnOn(profile, capability);
    if (entry.isCoreIn({}))
      continue;
    // One of its extensions is enough, so those that the table denies are the last resort.
    auto isDenied = [&](std::string_view name) {
      return supportOf(profile, name) == Support::Unsupported;
    };
    const bool areAllDenied = std::ranges::all_of(entry.extensions(), isDenied);
    for (std::string_view extension : entry.extensions())
      if (areAllDenied || !isDenied(extension))
        turnOn(profile, extension);
  }
}

void supportExtension(Profile &profile, const std::string &extension) {
  // A table that has the extension knows which of its capabilities the device lacks.
  const bool isNew = supportOf(profile, extension) == Support::Unsupported;
  turnOn(profile, extension);
  // Only what all of its capabilities imply is certain to come with it.
  std::optional<CapabilitySet> prerequisites;
  for (const grammar::Entry &entry : grammar::capabilities().entries()) {
    if (!std::ranges::count(entry.extensions(), extension) ||
        (!isNew && profile.capabilities.of(entry.value) == Support::Unsupported))
      continue;
    turnOn(profile, static_cast<Capability>(entry.value));
    const CapabilitySet implied =
        grammar::withImplied({entry.capabilities().begin(), entry.capabilities().end()});
    if (!prerequisites)
      prerequisites = implied;
    std::erase_if(*prerequisites, [&](Capability other) { return !implied.contains(other); });
  }
  supportCapabilities(profile, prerequisites.value_or(CapabilitySet{}));
}

void applySetting(Profile &profile, const std::string &feature, Setting setting) {
  profile.settings[feature] = setting;
  const grammar::Spelling *capability = grammar::capabilities().find(feature);
  if (isMode(feature))
    return;
  if (!capability && !grammar::findExtension(feature))
    setDeviceFeature(profile, feature, setting);
  else if (setting == Setting::Off && capability)
    profile.capabilities.listed[capability->value] = Support::Unsupported;
  else if (setting == Setting::Off)
    profile.extensions.listed[feature] = Support::Unsupported;
  else if (capability)
    supportCapabilities(profile,
                        grammar::withImplied({static_cast<Capability>(capability->value)}));
  else
    supportExtension(profile, feature);
}

void checkDeviceFeature(const Profile &profile, std::string_view name) {
  std::vector<std::string_view> names = deviceFeatureNames(profile);
  if (!std::ranges::count(names, name)) {
    std::ranges::copy(grammar::extensionNames(), std::back_inserter(names));
    names.insert(names.end(), {"xnack", "sramecc"});
    for (const grammar::Spelling &spelling : grammar::capabilities().spellings())
      names.push_back(spelling.name());
    fail("unknown feature ", quote(name), suggestion(name, names));
  }
  if (profile.api == "opencl" && !profile.features.listed.contains(name))
    fail(name, " is a feature of Vulkan, but ", profile.name, " is an OpenCL device");
}

/// The feature's canonical name. Tables age, so only a mode must be one that the processor has.
std::string checkFeature(const Profile &profile, std::string_view name) {
  if (!isMode(name) && !supportOfNamed(profile, name))
    checkDeviceFeature(profile, name);
  const std::string lacking = blame(profile, [&](const Profile &candidate) {
    return isMode(name) && !candidate.settings.contains(std::string(name));
  });
  if (!lacking.empty())
    fail(lacking, " doesn't support the feature ", name);
  const grammar::Spelling *capability = grammar::capabilities().find(name);
  return capability ? grammar::nameOf(static_cast<Capability>(capability->value))
                    : std::string(name);
}

void applyFeatures(Profile &profile, std::span<const std::string_view> features) {
  std::map<std::string, Setting> settings;
  for (std::string_view feature : features) {
    if (!feature.ends_with('+') && !feature.ends_with('-'))
      fail(feature.empty() ? "a feature is missing after ':'"
                           : concat("the feature ", quote(feature), " must end in + or -"));
    const std::string name = checkFeature(profile, feature.substr(0, feature.size() - 1));
    if (!settings.emplace(name, feature.ends_with('+') ? Setting::On : Setting::Off).second)
      fail("the feature ", name, " is repeated");
  }
  // Off comes last, so that it overrides what another feature's On brings along.
  for (Setting wanted : {Setting::On, Setting::Off})
    for (const auto &[name, setting] : settings) {
      if (setting != wanted)
        continue;
      applySetting(profile, name, setting);
      // Members keep their own support, so that a diagnostic blames the ID rather than them.
      if (setting == Setting::On)
        for (Profile &member : profile.members)
          applySetting(member, name, setting);
    }
}

} // namespace

Profile Catalog::resolve(std::string_view id) const {
  try {
    const std::vector<std::string_view> parts = split(id, ':');
    const std::vector<std::string_view> fields = split(parts[0], '-');
    const bool isLongForm = fields.size() > kTripleFields && !loadedByName_.contains(parts[0]);
    if (fields.size() == kTripleFields && parts[0].starts_with("amdg") && !find(parts[0]))
      fail("a triple must be followed by '-' and a processor, which may be empty");
    Profile profile = isLongForm ? parseLongForm(*this, fields) : processorNamed(*this, parts[0]);
    applyFeatures(profile, std::span(parts).subspan(1));
    return profile;
  } catch (const Error &error) {
    fail("invalid target ID ", quote(id), ": ", error.what());
  }
}

bool isOrCovers(const Profile &family, std::string_view name) {
  return family.name == name || std::ranges::count(family.members, name, &Profile::name);
}

std::string whyNotServed(const Profile &code, const Profile &device) {
  const bool hasWildcard =
      (device.name == kAmdWildcard || code.name == kAmdWildcard || device.name == kHipSpirv ||
       (code.name == kHipSpirv && !device.members.empty())) &&
      code.vendor == device.vendor;
  if ((!isOrCovers(code, device.name) && !hasWildcard) || code.os != device.os)
    return concat("it is built for ", code.id(), ", which doesn't match ", device.id());
  for (const auto &[feature, setting] : code.settings) {
    auto actual = device.settings.find(feature);
    if (setting != Setting::Any && (actual == device.settings.end() || actual->second != setting))
      return concat("it is built for ", code.id(), ", but ", device.id(), " doesn't have ", feature,
                    " ", nameOf(setting));
  }
  return {};
}

} // namespace spirv_legal
