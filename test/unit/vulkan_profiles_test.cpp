#include "spirv-legal/catalog.h"
#include "spirv-legal/error.h"
#include "support/text.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

#include <gtest/gtest.h>

namespace spirv_legal {
namespace {

using enum Support;
using Names = std::vector<std::string_view>;

/// Each profile's name and description.
using Profiles = std::map<std::string, std::string>;

std::string described(const char *version, const char *blocks = "[]", const char *parents = "[]") {
  return concat(R"({"api-version": ")", version, R"(", "capabilities": )", blocks,
                R"(, "profiles": )", parents, "}");
}

std::string fileOf(const Profiles &profiles, std::string_view blocks = "{}") {
  std::string members;
  for (const auto &[name, description] : profiles)
    members += concat(members.empty() ? "\"" : ", \"", name, "\": ", description);
  return concat(R"({"capabilities": )", blocks, R"(, "profiles": {)", members, "}}");
}

std::string oneBlock(const char *version, const std::string &block, const char *name = "VP_test") {
  return fileOf({{name, described(version, R"(["block"])")}}, R"({"block":)" + block + "}");
}

Profile loaded(const std::string &text, const Catalog::Neighbours &neighbours = {}) {
  Catalog catalog;
  return catalog.resolve(catalog.load(text, neighbours).soleTarget());
}

Profile device(const char *version, const std::string &block) {
  return loaded(oneBlock(version, block, "VP_GPUINFO_test"));
}

void expectError(const std::string &text, const char *part) {
  try {
    loaded(text);
    ADD_FAILURE() << "no error with " << part;
  } catch (const Error &error) {
    EXPECT_PRED_FORMAT2(testing::IsSubstring, part, error.what());
  }
}

TEST(VulkanRegistry, SaysWhatEnablesACapability) {
  const std::vector<Enabler> enablers = enablersOf(Capability::Int8);
  ASSERT_EQ(enablers.size(), 1U);
  EXPECT_EQ(enablers[0].feature, "shaderInt8");
  EXPECT_EQ(enablers[0].providers, (Names{"VK_VERSION_1_2", "VK_KHR_shader_float16_int8"}));
  EXPECT_TRUE(enablersOf(Capability::Kernel).empty());
  EXPECT_EQ(enablersOf("SPV_KHR_abort").at(0).providers, (Names{"VK_KHR_shader_abort"}));
  EXPECT_EQ(providersOf("meshShaderNV"), (Names{"VK_NV_mesh_shader"}));
  EXPECT_TRUE(isFeatureToEnable("shaderInt8"));
  EXPECT_FALSE(isFeatureToEnable("shaderDenormPreserveFloat16"));
  EXPECT_TRUE(isVulkanLimit("maxMeshWorkGroupSize[2]"));
  EXPECT_FALSE(isVulkanFeature("supportedStages.VK_SHADER_STAGE_VERTEX_BIT"));
}

TEST(VulkanRegistry, EachEnablerNamesAKnownFeature) {
  for (const grammar::Entry &entry : grammar::capabilities().entries())
    for (const Enabler &enabler : enablersOf(static_cast<Capability>(entry.value)))
      EXPECT_TRUE(enabler.feature.empty() || isVulkanFeature(enabler.feature)) << enabler.feature;
}

TEST(VulkanDevice, TellsUnknownFromUnsupported) {
  const Profile gpu = device("1.1.0", R"({"extensions": {"VK_KHR_shader_float16_int8": 1},
    "features": {"VkPhysicalDeviceFeatures": {"shaderInt64": true, "shaderInt16": false}}})");
  EXPECT_EQ(supportOf(gpu, Capability::Int64), Supported);
  EXPECT_EQ(supportOf(gpu, Capability::Int16), Unsupported);
  EXPECT_EQ(gpu.features.of("shaderInt8"), Unknown);
  EXPECT_EQ(supportOf(gpu, Capability::Int8), Unknown);
  EXPECT_EQ(gpu.features.of("storageBuffer8BitAccess"), Unsupported);
  EXPECT_EQ(gpu.features.of("multiview"), Supported);
  EXPECT_EQ(gpu.features.of("VK_VERSION_1_2"), Unsupported);
  EXPECT_EQ(limitOf(gpu, Property::SpirvVersion), 3U);
}

TEST(VulkanDevice, HasPortabilityFeaturesUnlessItIsASubset) {
  const char *feature = "shaderSampleRateInterpolationFunctions";
  EXPECT_EQ(device("1.1.0", "{}").features.of(feature), Supported);
  const Profile subset = device("1.1.0", R"({"extensions": {"VK_KHR_portability_subset": 1},
    "features": {"VkPhysicalDevicePortabilitySubsetFeaturesKHR":
      {"shaderSampleRateInterpolationFunctions": false}}})");
  EXPECT_EQ(subset.features.of(feature), Unsupported);
}

TEST(VulkanDevice, KeepsNvAndExtMembersApart) {
  const Profile gpu = device("1.3.0", R"({
    "extensions": {"VK_NV_mesh_shader": 1, "VK_EXT_mesh_shader": 1},
    "properties": {"VkPhysicalDeviceMeshShaderPropertiesNV": {"maxMeshWorkGroupSize": [64, 1, 1]},
      "VkPhysicalDeviceMeshShaderPropertiesEXT": {"maxMeshWorkGroupSize": [256, 256, 256]}}})");
  EXPECT_EQ(gpu.deviceLimits.at("maxMeshWorkGroupSizeNV[0]"), 64);
  EXPECT_EQ(gpu.deviceLimits.at("maxMeshWorkGroupSize[0]"), 256);
}

TEST(VulkanDevice, ExpandsAGroupOfStagesOnlyWhereNoneOfThemIsNamed) {
  const auto support = [](const std::string &stages, const std::string &stage) {
    return device("1.1.0",
                  R"({"properties": {"VkPhysicalDeviceSubgroupProperties": {"supportedStages": [)" +
                      stages + "]}}}")
        .features.of("subgroupSupportedStages.VK_SHADER_STAGE_" + stage);
  };
  EXPECT_EQ(support(R"("VK_SHADER_STAGE_ALL")", "MESH_BIT_EXT"), Supported);
  EXPECT_EQ(support(R"("VK_SHADER_STAGE_ALL_GRAPHICS")", "VERTEX_BIT"), Supported);
  EXPECT_EQ(support(R"("VK_SHADER_STAGE_ALL_GRAPHICS")", "MESH_BIT_EXT"), Unsupported);
  EXPECT_EQ(support(R"("VK_SHADER_STAGE_MESH_BIT_NV")", "MESH_BIT_EXT"), Supported);
  EXPECT_EQ(support(R"("VK_SHADER_STAGE_FRAGMENT_BIT", "VK_SHADER_STAGE_ALL_GRAPHICS",
                       "VK_SHADER_STAGE_ALL")",
                    "VERTEX_BIT"),
            Unsupported);
}

TEST(VulkanDevice, GetsAReadableNameOfItsOwn) {
  const std::string description =
      R"({"label": "Acme(R) X1 driver 2.0 on Linux", )" + described("1.3.0").substr(1);
  const std::string text = fileOf({{"VP_GPUINFO_Acme", description}});
  Catalog catalog;
  EXPECT_EQ(catalog.load(text).soleTarget(), "acme-r-x1");
  EXPECT_EQ(catalog.load(text).soleTarget(), "acme-r-x1-2");
  EXPECT_EQ(catalog.resolve("VP_GPUINFO_Acme").title, "Acme(R) X1");
}

TEST(VulkanProfile, PromisesOnlyVulkansMinimumOfWhatItLeavesOut) {
  const Profile old = loaded(oneBlock("1.0.0", "{}"));
  EXPECT_EQ(old.features.of("shaderInt16"), Unsupported);
  EXPECT_EQ(old.deviceLimits.at("maxPushConstantsSize"), 128);
  EXPECT_EQ(old.deviceLimits.at("minTexelOffset"), -8);
  EXPECT_FALSE(old.deviceLimits.contains("maxMeshOutputVertices"));
  EXPECT_EQ(limitOf(old, Property::WorkGroupMemory), 16384U);

  const Profile recent = loaded(oneBlock("1.4.0", R"({"extensions": {"VK_EXT_mesh_shader": 1},
    "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 128}}}})"));
  EXPECT_EQ(recent.features.of("shaderInt16"), Supported);
  EXPECT_EQ(recent.features.of("taskShader"), Supported);
  EXPECT_EQ(recent.deviceLimits.at("maxPushConstantsSize"), 256);
  EXPECT_EQ(recent.deviceLimits.at("maxMeshOutputVertices"), 256);
}

TEST(VulkanProfile, PromisesWhatEachAlternativeGives) {
  const Profile either = loaded(fileOf({{"VP_either", described("1.0.0", R"([["a", "b"]])")}}, R"({
    "a": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true, "shaderInt64": true}},
      "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 512}}}},
    "b": {"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true}},
      "properties": {"VkPhysicalDeviceProperties": {"limits": {"maxPushConstantsSize": 192}}}}})"));
  EXPECT_EQ(either.features.of("shaderInt16"), Supported);
  EXPECT_EQ(either.features.of("shaderInt64"), Unsupported);
  EXPECT_EQ(either.deviceLimits.at("maxPushConstantsSize"), 192);
}

TEST(VulkanProfile, InheritsFromFilesBesideIt) {
  int calls = 0;
  const Catalog::Neighbours neighbours = [&] {
    ++calls;
    return std::vector<std::string>{
        R"({"profiles": "VP_parent" and broken)",
        oneBlock("1.0.0", R"({"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true}}})",
                 "VP_grandparent"),
        fileOf({{"VP_parent", described("1.0.0", "[]", R"(["VP_grandparent"])")}})};
  };
  loaded(oneBlock("1.0.0", "{}"), neighbours);
  EXPECT_EQ(calls, 0);
  const std::string child = fileOf({{"VP_child", described("1.1.0", "[]", R"(["VP_parent"])")}});
  EXPECT_EQ(loaded(child, neighbours).features.of("shaderInt16"), Supported);
  EXPECT_EQ(calls, 1);
  expectError(child, "'VP_child' inherits from 'VP_parent'");
}

TEST(VulkanProfile, AFileStandsForItsOutermostProfile) {
  Profiles profiles{{"VP_a", described("1.0.0")},
                    {"VP_b", described("1.0.0", "[]", R"(["VP_a"])")}};
  EXPECT_EQ(loaded(fileOf(profiles)).name, "VP_b");
  profiles["VP_c"] = described("1.0.0");
  expectError(fileOf(profiles), "VP_a, VP_b or VP_c");
  profiles["VP_a"] = described("1.0.0", "[]", R"(["VP_b"])");
  expectError(fileOf(profiles), "VP_a -> VP_b -> VP_a");
}

TEST(VulkanProfile, ChecksOnlyTheSyntaxOfFormatsAndQueues) {
  const std::string features =
      R"("features": {"VkPhysicalDeviceFeatures": {"shaderInt16": true}}})";
  const std::string tables =
      R"({"formats": {"features": {"a": [1, {}]}}, "queueFamiliesProperties": [{"b": "]"}], )";
  EXPECT_EQ(writeTargetFile(Target{{device("1.0.0", tables + features)}}),
            writeTargetFile(Target{{device("1.0.0", "{" + features)}}));
  expectError(oneBlock("1.0.0", R"({"formats": {"a": [1 2]}})"), "line 1, column 48");
  expectError(oneBlock("1.0.0", R"({"formats": )" + std::string(100000, '[')), "nested deeper");
}

TEST(VulkanProfile, AnErrorNamesTheKey) {
  expectError(oneBlock("one", "{}"), "'profiles.VP_test.api-version'");
  expectError(fileOf({}), "'profiles'");
  expectError(fileOf({{"VP_a", described("1.0.0", R"(["gone"])")}}), "names the block 'gone'");
  expectError(oneBlock("1.0.0", R"({"extensions": []})"), "'capabilities.block.extensions'");
  expectError(
      oneBlock("1.0.0", R"({"features": {"VkPhysicalDeviceFeatures": {"shaderInt16": "yes"}}})"),
      "VkPhysicalDeviceFeatures.shaderInt16' must be true or false");
  for (const std::string value : {"[1, 2]", "[1, 2, -3]", "[1, 2, 0.5]", "7"})
    expectError(oneBlock("1.0.0", R"({"properties": {"VkPhysicalDeviceProperties":
                  {"limits": {"maxComputeWorkGroupSize": )" +
                                      value + "}}}}"),
                "limits.maxComputeWorkGroupSize' must be");
}

TEST(VulkanProfiles, AFeatureThatIsCoreNeedsNoExtension) {
  const std::string block =
      R"({"features": {"VkPhysicalDevice16BitStorageFeatures": {"storageBuffer16BitAccess": true}}})";
  EXPECT_EQ(supportOf(device("1.1.0", block), Capability::StorageBuffer16BitAccess), Supported);
  EXPECT_EQ(supportOf(device("1.0.0", block), Capability::StorageBuffer16BitAccess), Unsupported);
}

TEST(VulkanRegistry, FindsEachNameByItsHash) {
  for (std::size_t id = 0; id < featureIdCount(); ++id) {
    EXPECT_EQ(featureIdOf(featureName(id)), id);
    EXPECT_FALSE(featureIdOf(concat(featureName(id), "?")));
  }
  for (std::size_t id = 0; id < limitIdCount(); ++id) {
    EXPECT_EQ(limitIdOf(limitName(id)), id);
    EXPECT_FALSE(limitIdOf(concat(limitName(id), "?")));
  }
}

TEST(VulkanProfiles, RefusesANameThatNoTargetIdCanHold) {
  expectError(oneBlock("1.0.0", "{}", "VP_a:b"), "'VP_a:b' must be made of");
}

} // namespace
} // namespace spirv_legal
