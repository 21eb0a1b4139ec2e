#include "api/validator_settings.h"

#include "targets/environments.h"
#include "targets/profile.h"

#include <algorithm>

namespace spirv_legal {
namespace {

struct VulkanEnvironment {
  std::string_view name;
  /// The version that a device needs for it.
  std::string_view version;
};

/// In rising order. Of those with one version, the first is the usual one.
constexpr VulkanEnvironment kVulkanEnvironments[] = {
    {"vulkan1.0", "VK_VERSION_1_0"},       {"vulkan1.1", "VK_VERSION_1_1"},
    {"vulkan1.1spv1.4", "VK_VERSION_1_1"}, {"vulkan1.2", "VK_VERSION_1_2"},
    {"vulkan1.3", "VK_VERSION_1_3"},       {"vulkan1.4", "VK_VERSION_1_4"}};

/// The device's version, or the next that takes the module: the check has judged its version.
std::string environmentOf(const Profile &device, Version moduleVersion) {
  const VulkanEnvironment *chosen = std::begin(kVulkanEnvironments);
  for (const VulkanEnvironment &later : std::span(kVulkanEnvironments).subspan(1))
    if (highestVersionIn(chosen->name) < moduleVersion ||
        (later.version != chosen->version &&
         supportOf(device, DeviceFeature{later.version}) == Support::Supported))
      chosen = &later;
  return std::string(chosen->name);
}

spirv_tools::Allowances allowancesOf(const Profile &device) {
  // What is unknown is no reason to call a module invalid.
  auto mayHave = [&](std::string_view name) {
    return supportOf(device, DeviceFeature{name}) != Support::Unsupported;
  };
  return {.relaxedLayout = mayHave("VK_VERSION_1_1") || mayHave("VK_KHR_relaxed_block_layout"),
          .standardUniformLayout = mayHave("uniformBufferStandardLayout"),
          .scalarLayout = mayHave("scalarBlockLayout"),
          .workgroupScalarLayout = mayHave("workgroupMemoryExplicitLayoutScalarBlockLayout"),
          .localSizeId = mayHave("maintenance4"),
          .offsetTextureOperand = mayHave("maintenance8"),
          .bitwiseOfAnyWidth = mayHave("maintenance9")};
}

bool statesVulkanFeatures(const Profile &profile) {
  return profile.isDevice() && profile.api == "vulkan" && statesFeatures(profile);
}

} // namespace

std::vector<ValidatorSettings> validatorSettings(const Options &options, Version moduleVersion) {
  const std::string &given = options.validationEnvironment;
  std::vector<ValidatorSettings> distinct;
  for (const Profile &profile : options.target.profiles)
    for (const Profile &device :
         profile.members.empty() ? std::span(&profile, 1) : std::span(profile.members)) {
      if (!statesVulkanFeatures(device))
        continue;
      ValidatorSettings settings{given.empty() ? environmentOf(device, moduleVersion) : given,
                                 allowancesOf(device)};
      if (!std::ranges::count(distinct, settings))
        distinct.push_back(std::move(settings));
    }
  if (distinct.empty())
    distinct.push_back({given.empty() ? "spv" + moduleVersion.str() : given, {}});
  return distinct;
}

} // namespace spirv_legal
