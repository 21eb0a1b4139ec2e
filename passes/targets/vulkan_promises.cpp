#include "targets/vulkan_promises.h"

#include "support/text.h"
#include "targets/vulkan_registry.h"

#include <algorithm>
#include <limits>

namespace spirv_legal {
namespace {

constexpr std::string_view kPortabilitySubset = "VK_KHR_portability_subset";
constexpr std::string_view kGraphicsStages[] = {
    "VK_SHADER_STAGE_VERTEX_BIT", "VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT",
    "VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT", "VK_SHADER_STAGE_GEOMETRY_BIT",
    "VK_SHADER_STAGE_FRAGMENT_BIT"};

constexpr std::pair<Property, std::string_view> kComputeLimits[] = {
    {Property::WorkGroupSize, "maxComputeWorkGroupInvocations"},
    {Property::WorkGroupSizeX, "maxComputeWorkGroupSize[0]"},
    {Property::WorkGroupSizeY, "maxComputeWorkGroupSize[1]"},
    {Property::WorkGroupSizeZ, "maxComputeWorkGroupSize[2]"},
    {Property::WorkGroupMemory, "maxComputeSharedMemorySize"}};

bool isBetter(std::string_view limit, std::int64_t one, std::int64_t other) {
  return limit.starts_with("min") ? one < other : one > other;
}

void promiseLimit(Promises &promises, const std::string &name, std::int64_t value) {
  std::int64_t &known = promises.limits.try_emplace(name, value).first->second;
  if (isBetter(name, value, known))
    known = value;
}

/// Sizes of 2^63 and more, which mean "no limit", are cut to what fits.
std::optional<std::int64_t> limitValue(const Json &value) {
  // vulkan.gpuinfo.org writes some 64-bit numbers as strings.
  const Json number = value.is_string()
                          ? Json::parse(value.get_ref<const std::string &>(), nullptr, false)
                          : Json();
  const Json &given = value.is_string() ? number : value;
  if (!given.is_number())
    return std::nullopt;
  if (given.get<double>() >= 0x1p63)
    return std::numeric_limits<std::int64_t>::max();
  if (given.is_number_integer() || wholeNumber(given))
    return given.get<std::int64_t>();
  return std::nullopt;
}

class BlockReader {
public:
  void readStructure(const std::string &structure, const Json &members, const std::string &path) {
    expectKey(members.is_object(), path, "an object", members);
    for (const auto &[member, value] : members.get_ref<const Json::object_t &>()) {
      const std::string name(vulkanMemberName(structure, member));
      const Place place{path, member};
      if (isVulkanFeature(name)) {
        place.expect(value.is_boolean(), "true or false", value);
        promises.features[name] |= value.get<bool>();
      } else if (isVulkanLimit(name)) {
        readLimit(name, value, place);
      } else if (isVulkanLimit(name + "[0]")) {
        place.expect(value.is_array() && value.size() == 3, "a list of three numbers", value);
        for (std::size_t axis = 0; axis < 3; ++axis)
          readLimit(concat(name, "[", axis, "]"), value[axis], place);
      } else if (const auto flags = vulkanFeatures(name + "."); !flags.empty()) {
        readFlags(flags, value, place);
      } else if (structure == "VkPhysicalDeviceProperties") {
        readDeviceProperty(value, place);
      } else if (structure == "VkPhysicalDeviceFeatures2" && member == "features") {
        readStructure("VkPhysicalDeviceFeatures", value, place.str());
      } else if (structure == "VkPhysicalDeviceProperties2" && member == "properties") {
        readStructure("VkPhysicalDeviceProperties", value, place.str());
      }
    }
  }

  Promises promises;

private:
  struct Place {
    std::string_view path;
    std::string_view member;

    [[nodiscard]] std::string str() const { return concat(path, ".", member); }
    void expect(bool fits, std::string_view expected, const Json &value) const {
      if (!fits)
        expectKey(false, str(), expected, value);
    }
  };

  void readDeviceProperty(const Json &value, const Place &place) {
    if (place.member == "limits") {
      readStructure("VkPhysicalDeviceLimits", value, place.str());
    } else if (place.member == "deviceName" || place.member == "deviceType") {
      place.expect(value.is_string(), "a string", value);
      (place.member == "deviceName" ? promises.deviceName : promises.deviceType) = value;
    }
  }

  void readLimit(const std::string &name, const Json &value, const Place &place) {
    const std::optional<std::int64_t> number = limitValue(value);
    place.expect(number.has_value(), "a whole number", value);
    place.expect(number >= 0 || name.starts_with("min"), "at least 0", value);
    promiseLimit(promises, name, number.value_or(0));
  }

  void readFlags(const std::vector<std::string_view> &features, const Json &value,
                 const Place &place) {
    place.expect(value.is_string() || value.is_array(), "a name or a list of names", value);
    std::set<std::string_view> given;
    for (const Json &flag : value) {
      place.expect(flag.is_string(), "a name or a list of names", value);
      given.insert(currentFlagName(flag.get_ref<const std::string &>()));
    }
    // vulkan.gpuinfo.org lists a group as soon as one of its stages is set, so a group stands for
    // its stages only where none of them is named.
    const bool hasAllGraphics =
        given.erase("VK_SHADER_STAGE_ALL_GRAPHICS") &&
        std::ranges::none_of(kGraphicsStages, [&](auto stage) { return given.contains(stage); });
    const bool hasAll = given.size() == 1 && given.contains("VK_SHADER_STAGE_ALL");
    if (hasAllGraphics)
      given.insert(std::begin(kGraphicsStages), std::end(kGraphicsStages));
    for (const std::string_view feature : features)
      promises.features[std::string(feature)] |=
          hasAll || given.contains(feature.substr(feature.find('.') + 1));
  }
};

void setFeatures(Profile &profile, const Promises &promises, Describes describes) {
  profile.features.others = Support::Unsupported;
  auto &listed = profile.features.listed;
  for (const auto &[name, isPresent] : promises.features)
    if (isPresent && name.starts_with("VK_"))
      listed.emplace_hint(listed.end(), name, Support::Supported);

  for (const std::string_view name : featuresBroughtTo(profile)) {
    const auto stated = promises.features.find(name);
    if (stated != promises.features.end() && stated->second)
      listed.emplace_hint(listed.end(), name, Support::Supported);
    else if (stated == promises.features.end() && describes == Describes::OneDevice)
      listed.emplace_hint(listed.end(), name, Support::Unknown);
  }
  // That extension's features are what a full implementation always has.
  if (!listed.contains(kPortabilitySubset))
    for (const std::string_view name : featuresOnlyIn(kPortabilitySubset))
      listed.emplace(name, Support::Supported);
}

void setLimits(Profile &profile, const Promises &promises, Describes describes) {
  for (const std::string_view name : limitsBroughtTo(profile)) {
    std::optional<std::int64_t> value = requiredLimit(name, profile);
    if (const auto stated = promises.limits.find(name); stated != promises.limits.end())
      if (!value || describes == Describes::OneDevice || isBetter(name, stated->second, *value))
        value = stated->second;
    profile.deviceLimits.emplace_hint(profile.deviceLimits.end(), name, value);
  }
  for (const auto &[property, name] : kComputeLimits)
    profile.limits[property] = profile.deviceLimits.at(std::string(name));

  std::set<unsigned> &subGroupSizes = profile.subGroupSizes.emplace();
  const auto least = promises.limits.find("minSubgroupSize");
  const auto most = promises.limits.find("maxSubgroupSize");
  if (least != promises.limits.end() && most != promises.limits.end())
    for (unsigned size = 1; size != 0; size *= 2)
      if (least->second <= size && size <= most->second)
        subGroupSizes.insert(size);
}

} // namespace

void Promises::add(const Promises &other) {
  for (const auto &[name, isPresent] : other.features)
    features[name] |= isPresent;
  for (const auto &[name, value] : other.limits)
    promiseLimit(*this, name, value);
  for (auto field : {&Promises::deviceName, &Promises::deviceType})
    if (!(other.*field).empty())
      this->*field = other.*field;
}

void Promises::keepCommon(const Promises &other) {
  std::erase_if(features, [&](const auto &entry) { return !other.features.contains(entry.first); });
  std::erase_if(limits, [&](const auto &entry) { return !other.limits.contains(entry.first); });
  for (auto &[name, isPresent] : features)
    isPresent &= other.features.at(name);
  for (auto &[name, value] : limits)
    if (isBetter(name, value, other.limits.at(name)))
      value = other.limits.at(name);
  for (auto field : {&Promises::deviceName, &Promises::deviceType})
    if (this->*field != other.*field)
      (this->*field).clear();
}

void expectKey(bool fits, std::string_view path, std::string_view expected, const Json &value) {
  if (!fits)
    fail("the key '", path, "' must be ", expected,
         value.is_null() ? ", but has no value" : ", not " + shown(value));
}

Promises readCapabilityBlock(const Json &block, const std::string &path) {
  expectKey(block.is_object(), path, "an object", block);
  BlockReader reader;
  for (const std::string_view section : {"extensions", "features", "properties"}) {
    if (!block.contains(section))
      continue;
    const Json &members = memberOf(block, section);
    expectKey(members.is_object(), concat(path, ".", section), "an object", members);
    for (const auto &[name, value] : members.get_ref<const Json::object_t &>())
      if (section != "extensions")
        reader.readStructure(name, value, concat(path, ".", section, ".", name));
      else if (name.starts_with("VK_"))
        reader.promises.features[name] = true;
  }
  return std::move(reader.promises);
}

Profile profileFrom(Promises promises, Describes describes) {
  // In a set of requirements, false asks for nothing, unless it waives part of Vulkan.
  if (describes == Describes::Requirements && !promises.features.contains(kPortabilitySubset))
    std::erase_if(promises.features, [](const auto &entry) { return !entry.second; });
  addRequiredFeatures(promises.features);
  Profile profile;
  profile.api = "vulkan";
  profile.kind = promises.deviceType == "VK_PHYSICAL_DEVICE_TYPE_CPU" ? "cpu" : "gpu";
  setFeatures(profile, promises, describes);
  setLimits(profile, promises, describes);
  deriveFromVulkanFeatures(profile);
  return profile;
}

} // namespace spirv_legal
