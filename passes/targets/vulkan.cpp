#include "targets/vulkan.h"

#include "support/text.h"
#include "targets/profile.h"

namespace spirv_legal {
namespace {

constexpr std::string_view kRegistry =
#include "targets/vulkan.json.inc"
    ;

/// Provisional, or younger than our copy of the registry, so we cannot tell who has them.
constexpr std::string_view kNewerThanRegistry[] = {"SPV_AMDX_shader_enqueue",
                                                   "SPV_ARM_cooperative_matrix_layouts",
                                                   "SPV_EXT_cooperative_matrix_maintenance1",
                                                   "SPV_EXT_ocp_microscaling_types",
                                                   "SPV_EXT_split_barrier",
                                                   "SPV_KHR_abort",
                                                   "SPV_KHR_constant_data",
                                                   "SPV_KHR_opacity_micromap",
                                                   "SPV_KHR_poison_freeze",
                                                   "SPV_NV_cooperative_matrix_decode_vector",
                                                   "SPV_NV_displacement_micromap",
                                                   "SPV_QCOM_bfloat16_muladd",
                                                   "SPV_QCOM_cooperative_matrix_conversion",
                                                   "SPV_QCOM_image_processing3",
                                                   "SPV_QCOM_multiple_wait_queues",
                                                   "SPV_QCOM_subgroup_size",
                                                   "SPV_VALVE_mixed_float_dot_product"};

/// The highest SPIR-V version of each minor version of Vulkan.
constexpr unsigned kSpirvMinors[] = {0, 3, 5, 6};

class Device {
public:
  Device(const Json &block, unsigned apiMinor) : block_(block), apiMinor_(apiMinor) {}

  [[nodiscard]] bool has(const std::string &versionOrExtension) const {
    if (versionOrExtension.starts_with("VK_VERSION_1_"))
      return parseNumber<unsigned>(std::string_view(versionOrExtension).substr(13)) <= apiMinor_;
    return memberOf(block_, "extensions").contains(versionOrExtension);
  }

  [[nodiscard]] bool satisfies(const Json &condition) const {
    if (std::ranges::none_of(condition.at("requires"), [&](const Json &name) { return has(name); }))
      return false;
    if (!condition.contains("member"))
      return true;
    const Json &value = lookUp(condition.at("struct"), condition.at("member"));
    if (!condition.contains("bit"))
      return value == true;
    // A bit's name loses or changes its vendor suffix when it is promoted.
    const std::string &bit = condition.at("bit");
    return std::ranges::any_of(value,
                               [&](const std::string &name) { return name.starts_with(bit); });
  }

  /// Before a structure's members were promoted, they stood in an extension's own structure.
  [[nodiscard]] const Json &lookUp(const std::string &structure, const std::string &member) const {
    const Json &structures = memberOf(
        block_, structure.find("Features") != std::string::npos ? "features" : "properties");
    if (structures.contains(structure))
      return memberOf(structures[structure], member);
    if (member == "subgroupSupportedOperations")
      return lookUp("VkPhysicalDeviceSubgroupProperties", "supportedOperations");
    for (const Json &other : structures)
      if (other.contains(member))
        return other[member];
    return memberOf(structures, structure);
  }

private:
  const Json &block_;
  unsigned apiMinor_;
};

void readLimits(Profile &profile, const Device &device) {
  const Json &limits = device.lookUp("VkPhysicalDeviceProperties", "limits");
  profile.limits[Property::WorkGroupSize] =
      wholeNumber(limits.at("maxComputeWorkGroupInvocations"));
  profile.limits[Property::WorkGroupMemory] = wholeNumber(limits.at("maxComputeSharedMemorySize"));
  readWorkGroupSizes(profile, limits.at("maxComputeWorkGroupSize"));

  std::set<unsigned> &subGroupSizes = profile.subGroupSizes.emplace();
  const Json &least = device.lookUp("VkPhysicalDeviceVulkan13Properties", "minSubgroupSize");
  const Json &most = device.lookUp("VkPhysicalDeviceVulkan13Properties", "maxSubgroupSize");
  if (least.is_number() && most.is_number())
    for (unsigned size = 1; size != 0; size *= 2)
      if (least <= size && size <= most)
        subGroupSizes.insert(size);
}

Profile readProfile(const Json &document, const Json &description) {
  const std::string &apiVersion = description.at("api-version");
  const std::vector<std::string_view> parts = split(apiVersion, '.');
  const std::optional<unsigned> apiMinor =
      parts.size() > 1 ? parseNumber<unsigned>(parts[1]) : std::nullopt;
  if (!apiMinor)
    fail("vulkaninfo's api-version ", quote(apiVersion), " is not a version");
  Json block = Json::object();
  for (const std::string name : description.at("capabilities"))
    block.update(document.at("capabilities").at(name), true);

  const Device device(block, *apiMinor);
  Profile profile{.name = nameForDevice(
                      device.lookUp("VkPhysicalDeviceProperties", "deviceName").get<std::string>()),
                  .kind = device.lookUp("VkPhysicalDeviceProperties", "deviceType") ==
                                  "VK_PHYSICAL_DEVICE_TYPE_CPU"
                              ? "cpu"
                              : "gpu",
                  .api = "vulkan"};
  profile.limits[Property::SpirvVersion] =
      std::max(kSpirvMinors[std::min(*apiMinor, 3U)], device.has("VK_KHR_spirv_1_4") ? 4U : 0U);
  restrictToVulkan(profile, [&](const Json &condition) { return device.satisfies(condition); });
  readLimits(profile, device);
  return profile;
}

} // namespace

void restrictToVulkan(Profile &profile, const std::function<bool(const Json &)> &holds) {
  const Json registry = Json::parse(kRegistry);
  profile.capabilities.others = profile.extensions.others = Support::Unsupported;
  for (std::string_view name : kNewerThanRegistry)
    profile.extensions.listed[std::string(name)] = Support::Unknown;
  for (const grammar::Entry &entry : grammar::capabilities().entries())
    for (std::string_view extension : entry.extensions())
      if (profile.extensions.of(extension) == Support::Unknown)
        profile.capabilities.listed[entry.value] = Support::Unknown;

  for (const auto &[name, conditions] : registry.at("extensions").items())
    if (grammar::findExtension(name) && std::ranges::any_of(conditions, holds))
      profile.extensions.listed[name] = Support::Supported;
  for (const auto &[name, conditions] : registry.at("capabilities").items())
    if (const grammar::Spelling *capability = grammar::capabilities().find(name);
        capability && std::ranges::any_of(conditions, holds))
      profile.capabilities.listed[capability->value] = Support::Supported;
  // The extension's text asks for this capability, which the registry leaves out.
  if (profile.extensions.of("SPV_AMD_shader_ballot") == Support::Supported)
    profile.capabilities.listed[static_cast<std::uint32_t>(Capability::Groups)] =
        Support::Supported;
}

bool isVulkanInfo(const Json &document) {
  return document.contains("profiles") && document.contains("capabilities");
}

std::vector<Profile> readVulkanInfo(const Json &document) {
  std::vector<Profile> profiles;
  for (const Json &description : document.at("profiles"))
    profiles.push_back(readProfile(document, description));
  return profiles;
}

} // namespace spirv_legal
