#include "targets/vulkan_promises.h"

#include "support/text.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

#include <algorithm>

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
  return isLowerBound(limit) ? one < other : one > other;
}

void promiseLimit(Promises &promises, LimitId limit, std::int64_t value) {
  std::optional<std::int64_t> &known = promises.limits[limit];
  if (!known || isBetter(limitName(limit), value, *known))
    known = value;
}

template <typename Source> void takeDeviceFrom(Promises &promises, const Source &source) {
  if (!source.deviceName.empty())
    promises.deviceName = source.deviceName;
  if (!source.deviceType.empty())
    promises.deviceType = source.deviceType;
}

std::optional<std::int64_t> limitValue(const Json &value) {
  if (!value.isString())
    return value.integer();
  // vulkan.gpuinfo.org writes some 64-bit numbers as strings.
  try {
    return JsonDocument(std::string(value.text())).root().integer();
  } catch (const Error &) {
    return std::nullopt;
  }
}

class BlockReader {
public:
  void readStructure(std::string_view structure, const Json &members, const std::string &path) {
    expectKey(members.isObject(), path, "an object", members);
    const bool isRenaming = hasRenamedMembers(structure);
    for (const Json &value : members.members()) {
      const std::string_view member = value.key();
      const std::string_view name = isRenaming ? vulkanMemberName(structure, member) : member;
      const Place place{path, member};
      if (const auto feature = name.starts_with("VK_") ? std::nullopt : featureIdOf(name)) {
        place.expect(value.isBoolean(), "true or false", value);
        state(*feature, value.isTrue());
      } else if (const auto limit = limitIdOf(name)) {
        readLimit(*limit, value, place);
      } else if (const auto firstAxis = limitIdOf(concat(name, "[0]"))) {
        place.expect(value.elements().size() == 3, "a list of three numbers", value);
        for (LimitId axis = 0; axis < 3; ++axis)
          readLimit(*firstAxis + axis, value.elements()[axis], place);
      } else if (const auto [first, end] = featuresStartingWith(concat(name, ".")); first != end) {
        readFlags(first, end, value, place);
      } else if (structure == "VkPhysicalDeviceProperties") {
        readDeviceProperty(value, place);
      } else if (structure == "VkPhysicalDeviceFeatures2" && member == "features") {
        readStructure("VkPhysicalDeviceFeatures", value, place.str());
      } else if (structure == "VkPhysicalDeviceProperties2" && member == "properties") {
        readStructure("VkPhysicalDeviceProperties", value, place.str());
      }
    }
  }

  Block block;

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

  void state(FeatureId feature, bool isPresent) {
    block.features.emplace_back(feature, isPresent ? Stated::Present : Stated::Absent);
  }

  void readDeviceProperty(const Json &value, const Place &place) {
    if (place.member == "limits") {
      readStructure("VkPhysicalDeviceLimits", value, place.str());
    } else if (place.member == "deviceName" || place.member == "deviceType") {
      place.expect(value.isString(), "a string", value);
      (place.member == "deviceName" ? block.deviceName : block.deviceType) = value.text();
    }
  }

  void readLimit(LimitId limit, const Json &value, const Place &place) {
    const std::optional<std::int64_t> number = limitValue(value);
    place.expect(number.has_value(), "a whole number", value);
    place.expect(number >= 0 || isLowerBound(limitName(limit)), "at least 0", value);
    block.limits.emplace_back(limit, number.value_or(0));
  }

  void readFlags(FeatureId first, FeatureId end, const Json &value, const Place &place) {
    place.expect(value.isString() || value.isArray(), "a name or a list of names", value);
    std::set<std::string_view> given;
    for (const Json &flag : value.oneOrMany()) {
      place.expect(flag.isString(), "a name or a list of names", value);
      given.insert(currentFlagName(flag.text()));
    }
    // vulkan.gpuinfo.org lists a group as soon as one of its stages is set, so a group stands for
    // its stages only where none of them is named.
    const bool hasAllGraphics =
        given.erase("VK_SHADER_STAGE_ALL_GRAPHICS") &&
        std::ranges::none_of(kGraphicsStages, [&](auto stage) { return given.contains(stage); });
    const bool hasAll = given.size() == 1 && given.contains("VK_SHADER_STAGE_ALL");
    if (hasAllGraphics)
      given.insert(std::begin(kGraphicsStages), std::end(kGraphicsStages));
    for (FeatureId feature = first; feature < end; ++feature) {
      const std::string_view name = featureName(feature);
      state(feature, hasAll || given.contains(name.substr(name.find('.') + 1)));
    }
  }
};

FeatureId portabilitySubset() { return featureIdOf(kPortabilitySubset).value_or(0); }

void setFeatures(Profile &profile, const Promises &promises, Describes describes) {
  profile.features.others = Support::Unsupported;
  auto &listed = profile.features.listed;
  for (std::size_t id = 0; id < promises.features.size(); ++id) {
    const Stated stated = promises.features[id];
    const bool isUnknown = stated == Stated::Nothing && describes == Describes::OneDevice;
    if ((stated == Stated::Present || isUnknown) && isFeatureBrought(id, promises.features))
      listed.emplace_hint(listed.end(), featureName(id),
                          isUnknown ? Support::Unknown : Support::Supported);
  }
  for (const std::string &name : promises.otherProviders)
    listed.emplace(name, Support::Supported);
  // That extension's features are what a full implementation always has.
  if (!listed.contains(kPortabilitySubset))
    for (const std::string_view name : featuresOnlyIn(portabilitySubset()))
      listed.emplace(name, Support::Supported);
}

void setLimits(Profile &profile, const Promises &promises, Describes describes) {
  const std::vector<std::optional<std::int64_t>> required = requiredLimits(promises.features);
  for (std::size_t id = 0; id < required.size(); ++id) {
    if (!isLimitBrought(id, promises.features))
      continue;
    std::optional<std::int64_t> value = required[id];
    if (const std::optional<std::int64_t> stated = promises.limits[id])
      if (!value || describes == Describes::OneDevice || isBetter(limitName(id), *stated, *value))
        value = stated;
    profile.deviceLimits.emplace_hint(profile.deviceLimits.end(), limitName(id), value);
  }
  for (const auto &[property, name] : kComputeLimits)
    profile.limits[property] = profile.deviceLimits.at(std::string(name));

  std::set<unsigned> &subGroupSizes = profile.subGroupSizes.emplace();
  const auto stated = [&](std::string_view name) {
    return promises.limits[limitIdOf(name).value_or(0)];
  };
  if (const auto least = stated("minSubgroupSize"), most = stated("maxSubgroupSize"); least && most)
    for (unsigned size = 1; size != 0; size *= 2)
      if (*least <= size && size <= *most)
        subGroupSizes.insert(size);
}

} // namespace

void Promises::addProvider(std::string_view name) {
  if (const std::optional<FeatureId> id = featureIdOf(name))
    features[*id] = Stated::Present;
  else
    otherProviders.emplace(name);
}

void Promises::add(const Block &block) {
  for (const auto &[id, stated] : block.features)
    features[id] = std::max(features[id], stated);
  for (const auto &[id, value] : block.limits)
    promiseLimit(*this, id, value);
  for (const std::string_view extension : block.extensions)
    addProvider(extension);
  takeDeviceFrom(*this, block);
}

void Promises::add(const Promises &other) {
  for (std::size_t id = 0; id < features.size(); ++id)
    features[id] = std::max(features[id], other.features[id]);
  for (std::size_t id = 0; id < limits.size(); ++id)
    if (const std::optional<std::int64_t> value = other.limits[id])
      promiseLimit(*this, id, *value);
  otherProviders.insert(other.otherProviders.begin(), other.otherProviders.end());
  takeDeviceFrom(*this, other);
}

void Promises::keepCommon(const Promises &other) {
  for (std::size_t id = 0; id < features.size(); ++id)
    features[id] = std::min(features[id], other.features[id]);
  for (std::size_t id = 0; id < limits.size(); ++id)
    if (const auto ours = limits[id], theirs = other.limits[id];
        ours && (!theirs || isBetter(limitName(id), *ours, *theirs)))
      limits[id] = theirs;
  std::erase_if(otherProviders,
                [&](const std::string &name) { return !other.otherProviders.contains(name); });
  for (auto field : {&Promises::deviceName, &Promises::deviceType})
    if (this->*field != other.*field)
      this->*field = {};
}

Block readCapabilityBlock(const Json &block, const std::string &path) {
  expectKey(block.isObject(), path, "an object", block);
  BlockReader reader;
  for (const std::string_view section : {"extensions", "features", "properties"}) {
    if (!block.contains(section))
      continue;
    const Json &members = block[section];
    expectKey(members.isObject(), concat(path, ".", section), "an object", members);
    for (const Json &value : members.members())
      if (section != "extensions")
        reader.readStructure(value.key(), value, concat(path, ".", section, ".", value.key()));
      else if (value.key().starts_with("VK_"))
        reader.block.extensions.push_back(value.key());
  }
  return std::move(reader.block);
}

Profile profileFrom(Promises promises, Describes describes) {
  // In a set of requirements, false asks for nothing, unless it waives part of Vulkan.
  if (describes == Describes::Requirements &&
      promises.features[portabilitySubset()] != Stated::Present)
    std::ranges::replace(promises.features, Stated::Absent, Stated::Nothing);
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
