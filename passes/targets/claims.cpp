#include "targets/claims.h"

#include "support/text.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

#include <algorithm>

namespace spirv_legal {
namespace {

std::size_t choiceOf(const std::string &property, const Json &value,
                     std::span<const std::string_view> choices) {
  for (std::size_t i = 0; i < choices.size(); ++i)
    if (value.isString() && value.text() == choices[i])
      return i;
  fail(quote(property), " is ", shown(value), ", but must be one of: ", join(choices));
}

Support readSupport(const std::string &property, const Json &value) {
  return static_cast<Support>(choiceOf(property, value, kSupportNames));
}

std::uint32_t capabilityNamed(const std::string &name) {
  if (const grammar::Spelling *spelling = grammar::capabilities().find(name))
    return spelling->value;
  fail("unknown capability ", quote(name),
       suggestion(name, namesIn(grammar::capabilities().spellings(), &grammar::Spelling::name)));
}

/// Any name of an extension passes, since new ones come out every month.
void checkFeatureName(const std::string &name) {
  constexpr std::string_view kOfOpenCL[] = {kAddressWidths[0], kAddressWidths[1],
                                            kHalfAtomicsInGlobalMemory, kHalfAtomicsInLocalMemory};
  if (name.starts_with("VK_") || isVulkanFeature(name) || std::ranges::count(kOfOpenCL, name))
    return;
  std::vector<std::string_view> known = vulkanFeatures();
  known.insert(known.end(), std::begin(kOfOpenCL), std::end(kOfOpenCL));
  fail("unknown device feature ", quote(name), suggestion(name, known));
}

template <typename Key>
void overlay(SupportTable<Key> &table, const SupportTable<Key> &stated,
             std::optional<Support> others) {
  if (others)
    table = {{}, *others};
  for (const auto &[key, support] : stated.listed)
    table.listed[key] = support;
}

/// The first key for which `generic` gives more than `member`.
template <typename Key>
std::optional<Key> overclaimed(const SupportTable<Key> &generic, const SupportTable<Key> &member) {
  for (const auto *table : {&generic, &member})
    for (const auto &[key, support] : table->listed)
      if (generic.of(key) > member.of(key))
        return key;
  return std::nullopt;
}

} // namespace

void Claims::addOnce(const std::string &source, const std::string &property, const Json &value) {
  const auto &[first, firstSource] = given_.try_emplace(property, value, source).first->second;
  if (first != value)
    fail("its features give ", property, " two values: ", shown(first), " from ",
         quote(firstSource), " and ", shown(value), " from ", quote(source));
}

void Claims::add(const std::string &source, const std::string &key, const Json &value) {
  constexpr std::string_view kKinds[] = {"gpu", "cpu", "fpga"};
  constexpr std::string_view kApis[] = {"opencl", "vulkan", "opengl"};
  if (format_ < 2 && std::ranges::count(kKeysOfFormat2, key))
    fail(quote(key), R"( needs "format": 2)");
  if (key == "capabilities" || key == "extensions" || key == "limits" || key == "modes" ||
      key == "deviceFeatures" || key == "deviceLimits") {
    if (!value.isObject())
      fail(quote(key), " must be an object");
    for (const Json &entry : value.members())
      addEntry(source, key, std::string(entry.key()), entry);
    return;
  }
  if (key == "otherCapabilities")
    otherCapabilities_ = readSupport(key, value);
  else if (key == "otherExtensions")
    otherExtensions_ = readSupport(key, value);
  else if (key == "otherDeviceFeatures")
    otherFeatures_ = readSupport(key, value);
  else if (key == "subGroupSizes")
    addSubGroupSizes(value);
  else if (key == "kind")
    stated_.kind = kKinds[choiceOf(key, value, kKinds)];
  else if (key == "api")
    stated_.api = kApis[choiceOf(key, value, kApis)];
  else if (key == "vendor" && value.isString())
    stated_.vendor = value.text();
  else if (key == "title" && value.isString())
    stated_.title = value.text();
  else if (key == "vendor" || key == "title")
    fail(quote(key), " must be a string");
  else
    fail("unknown key ", quote(key),
         suggestion(key, {"name", "aliases", "members", "features", "capabilities", "extensions",
                          "limits", "modes", "otherCapabilities", "otherExtensions",
                          "subGroupSizes", "kind", "api", "vendor", "title", "deviceFeatures",
                          "otherDeviceFeatures", "deviceLimits"}));
  addOnce(source, key, value);
}

void Claims::addEntry(const std::string &source, const std::string &key, const std::string &name,
                      const Json &value) {
  std::string property = name;
  if (key == "capabilities") {
    const std::uint32_t capability = capabilityNamed(name);
    property = grammar::nameOf(static_cast<Capability>(capability));
    stated_.capabilities.listed[capability] = readSupport(name, value);
  } else if (key == "extensions") {
    if (!grammar::findExtension(name))
      fail("unknown extension ", quote(name), suggestion(name, grammar::extensionNames()));
    stated_.extensions.listed[name] = readSupport(name, value);
  } else if (key == "deviceFeatures") {
    checkFeatureName(name);
    property = "the device feature " + name;
    stated_.features.listed[name] = readSupport(name, value);
  } else if (key == "deviceLimits") {
    addDeviceLimit(name, value);
  } else if (key == "modes") {
    if (!isMode(name))
      fail("unknown mode ", quote(name), "; the modes are xnack and sramecc");
    stated_.settings[name] = static_cast<Setting>(choiceOf(name, value, kSettingNames));
  } else {
    addLimit(name, value);
  }
  addOnce(source, property, value);
}

void Claims::addLimit(const std::string &name, const Json &value) {
  const auto *info = std::ranges::find(kProperties, name, &PropertyInfo::name);
  if (info == std::end(kProperties))
    fail("unknown limit ", quote(name),
         suggestion(name, namesIn(kProperties, &PropertyInfo::name)));
  std::optional<std::uint64_t> &limit = stated_.limits[info->property];
  if (value.text() == "unknown")
    limit.reset();
  else if (info->property == Property::SpirvVersion && value.isString())
    limit = Version::parse(value.text()).minor;
  else if (info->property == Property::SpirvVersion)
    fail(quote(name), " is ", shown(value), R"(, but must be a string such as "1.4")");
  else if (value.wholeNumber())
    limit = value.wholeNumber();
  else
    fail(quote(name), " is ", shown(value), R"(, but must be a whole number or "unknown")");
}

void Claims::addDeviceLimit(const std::string &name, const Json &value) {
  if (!isVulkanLimit(name))
    fail("unknown device limit ", quote(name), suggestion(name, vulkanLimits()));
  std::optional<std::int64_t> &limit = stated_.deviceLimits[name];
  if (value.text() == "unknown")
    return;
  limit = value.integer();
  if (!limit)
    fail(quote(name), " is ", shown(value), R"(, but must be an integer or "unknown")");
}

void Claims::addSubGroupSizes(const Json &value) {
  std::set<unsigned> &sizes = stated_.subGroupSizes.emplace();
  if (value.text() == "unknown")
    return;
  auto isSize = [](const Json &size) {
    return size.wholeNumber() > 0 && size.wholeNumber() <= ~0U;
  };
  if (value.elements().empty() || !std::ranges::all_of(value.elements(), isSize))
    fail("'subGroupSizes' is ", shown(value), R"(, but must be a list of sizes or "unknown")");
  for (const Json &size : value.elements())
    sizes.insert(size.wholeNumber().value_or(0));
}

Profile Claims::appliedTo(Profile profile) const {
  profile.name = target_;
  for (auto field : {&Profile::title, &Profile::vendor, &Profile::kind, &Profile::api})
    if (!(stated_.*field).empty())
      profile.*field = stated_.*field;
  overlay(profile.capabilities, stated_.capabilities, otherCapabilities_);
  overlay(profile.extensions, stated_.extensions, otherExtensions_);
  overlay(profile.features, stated_.features, otherFeatures_);
  for (const auto &[name, limit] : stated_.deviceLimits)
    profile.deviceLimits[name] = limit;
  for (const auto &[property, limit] : stated_.limits)
    profile.limits[property] = limit;
  for (const auto &[mode, setting] : stated_.settings)
    profile.settings[mode] = setting;
  if (stated_.subGroupSizes)
    profile.subGroupSizes = stated_.subGroupSizes;
  return profile;
}

Profile Claims::profile() const {
  Profile base;
  base.capabilities.others = base.extensions.others = Support::Unsupported;
  return appliedTo(std::move(base));
}

Profile Claims::genericProfile(std::vector<Profile> members) const {
  Profile generic = appliedTo(commonGround(members));
  for (const Profile &member : members)
    checkHonouredBy(member, generic);
  generic.members = std::move(members);
  return generic;
}

void Claims::checkHonouredBy(const Profile &member, const Profile &generic) const {
  auto refuse = [&](std::string_view property, std::string_view claimed, std::string_view actual) {
    fail("it claims that ", property, " is ", claimed, ", but for its member ", quote(member.name),
         " it is ", actual);
  };
  if (auto capability = overclaimed(generic.capabilities, member.capabilities))
    refuse(grammar::nameOf(static_cast<Capability>(*capability)),
           nameOf(generic.capabilities.of(*capability)),
           nameOf(member.capabilities.of(*capability)));
  if (auto extension = overclaimed(generic.extensions, member.extensions))
    refuse(*extension, nameOf(generic.extensions.of(*extension)),
           nameOf(member.extensions.of(*extension)));
  if (generic.capabilities.others > member.capabilities.others)
    refuse("otherCapabilities", nameOf(generic.capabilities.others),
           nameOf(member.capabilities.others));
  if (generic.extensions.others > member.extensions.others)
    refuse("otherExtensions", nameOf(generic.extensions.others), nameOf(member.extensions.others));
  if (auto feature = overclaimed(generic.features, member.features))
    refuse(*feature, nameOf(generic.features.of(*feature)), nameOf(member.features.of(*feature)));
  if (generic.features.others > member.features.others)
    refuse("otherDeviceFeatures", nameOf(generic.features.others), nameOf(member.features.others));

  for (const auto &[name, claimed] : stated_.deviceLimits) {
    const auto found = member.deviceLimits.find(name);
    if (!claimed || found == member.deviceLimits.end())
      continue;
    const std::optional<std::int64_t> actual = found->second;
    if (!actual || (isLowerBound(name) ? *claimed < *actual : *claimed > *actual))
      refuse(name, concat(*claimed), actual ? concat(*actual) : "unknown");
  }
  for (const auto &[property, claimed] : stated_.limits) {
    const PropertyInfo &info = infoOf(property);
    const std::optional<std::uint64_t> actual = limitOf(member, property);
    if (claimed && (!actual || info.stricter(*claimed, *actual) != *claimed))
      refuse(info.name, info.format(claimed), info.format(actual));
  }
  if (const auto &claimed = stated_.subGroupSizes, &actual = member.subGroupSizes;
      claimed && actual && !std::ranges::includes(*actual, *claimed))
    refuse("subGroupSizes", join(*claimed), actual->empty() ? "unknown" : join(*actual));
  for (const auto &[mode, claimed] : stated_.settings) {
    auto actual = member.settings.find(mode);
    if (actual == member.settings.end())
      refuse(mode, nameOf(claimed), "unsupported");
    else if (claimed != Setting::Any && actual->second != Setting::Any && claimed != actual->second)
      refuse(mode, nameOf(claimed), nameOf(actual->second));
  }
}

} // namespace spirv_legal
