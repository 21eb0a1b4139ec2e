#include "pipelines.h"

#include <algorithm>
#include <array>

namespace lavapipe {
namespace {

constexpr uint32_t descriptorsOfEachType = 2;

VkShaderStageFlagBits stageOf(const std::filesystem::path &module) {
  static const std::map<std::string, VkShaderStageFlagBits> stages{
      {".comp", VK_SHADER_STAGE_COMPUTE_BIT},
      {".vert", VK_SHADER_STAGE_VERTEX_BIT},
      {".tesc", VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT},
      {".tese", VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT},
      {".geom", VK_SHADER_STAGE_GEOMETRY_BIT},
      {".frag", VK_SHADER_STAGE_FRAGMENT_BIT},
      {".task", VK_SHADER_STAGE_TASK_BIT_EXT},
      {".mesh", VK_SHADER_STAGE_MESH_BIT_EXT},
      {".rgen", VK_SHADER_STAGE_RAYGEN_BIT_KHR}};
  const auto found = stages.find(module.stem().extension());
  if (found == stages.end())
    throw std::runtime_error("the name of " + module.string() + " gives no stage");
  return found->second;
}

VkDescriptorSetLayout createSetLayout(Device &device) {
  std::vector<VkDescriptorSetLayoutBinding> bindings{
      {VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT, VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
       descriptorsOfEachType, VK_SHADER_STAGE_FRAGMENT_BIT},
      {11, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR, descriptorsOfEachType,
       VK_SHADER_STAGE_ALL}};
  for (uint32_t type = VK_DESCRIPTOR_TYPE_SAMPLER; type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
       ++type)
    bindings.push_back(
        {type, static_cast<VkDescriptorType>(type), descriptorsOfEachType, VK_SHADER_STAGE_ALL});
  return device.createSetLayout(bindings);
}

/// One image serves as the colour attachment and as every input attachment.
VkRenderPass createRenderPass(Device &device) {
  const VkAttachmentDescription image{.format = VK_FORMAT_R8G8B8A8_UNORM,
                                      .samples = VK_SAMPLE_COUNT_1_BIT,
                                      .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                                      .finalLayout = VK_IMAGE_LAYOUT_GENERAL};
  std::array<VkAttachmentReference, descriptorsOfEachType> references{};
  references.fill({0, VK_IMAGE_LAYOUT_GENERAL});
  const VkSubpassDescription subpass{.inputAttachmentCount = descriptorsOfEachType,
                                     .pInputAttachments = references.data(),
                                     .colorAttachmentCount = 1,
                                     .pColorAttachments = references.data()};
  return device.create(vkCreateRenderPass, vkDestroyRenderPass,
                       {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                        .attachmentCount = 1,
                        .pAttachments = &image,
                        .subpassCount = 1,
                        .pSubpasses = &subpass});
}

} // namespace

Pipelines::Pipelines(Device &device, bool compile)
    : device_(device),
      flags_(compile ? 0 : VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT),
      layout_(device.createPipelineLayout(createSetLayout(device))),
      renderPass_(createRenderPass(device)) {}

void Pipelines::create(const std::vector<std::filesystem::path> &modules) {
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  stages.reserve(modules.size());
  for (const std::filesystem::path &module : modules)
    stages.push_back(device_.loadStage(module, stageOf(module)));

  const VkPipelineShaderStageCreateInfo &first = stages.at(0);
  if (first.stage == VK_SHADER_STAGE_COMPUTE_BIT)
    device_.createPipeline(vkCreateComputePipelines,
                           {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                            .flags = flags_,
                            .stage = first,
                            .layout = layout_});
  else if (first.stage == VK_SHADER_STAGE_RAYGEN_BIT_KHR)
    createRayTracing(first);
  else
    createGraphics(stages);
}

void Pipelines::createGraphics(const std::vector<VkPipelineShaderStageCreateInfo> &stages) {
  const auto has = [&](VkShaderStageFlagBits stage) {
    return std::ranges::count(stages, stage, &VkPipelineShaderStageCreateInfo::stage) != 0;
  };
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = has(VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT)
                      ? VK_PRIMITIVE_TOPOLOGY_PATCH_LIST
                      : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 3};
  const VkViewport viewport{.width = 1, .height = 1};
  const VkRect2D scissor{};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = !has(VK_SHADER_STAGE_FRAGMENT_BIT),
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo samples{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineColorBlendAttachmentState noBlending{};
  const VkPipelineColorBlendStateCreateInfo blending{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = 1,
      .pAttachments = &noBlending};
  device_.createPipeline(vkCreateGraphicsPipelines,
                         {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                          .flags = flags_,
                          .stageCount = static_cast<uint32_t>(stages.size()),
                          .pStages = stages.data(),
                          .pVertexInputState = &input,
                          .pInputAssemblyState = &assembly,
                          .pTessellationState = &tessellation,
                          .pViewportState = &viewports,
                          .pRasterizationState = &rasterization,
                          .pMultisampleState = &samples,
                          .pColorBlendState = &blending,
                          .layout = layout_,
                          .renderPass = renderPass_});
}

void Pipelines::createRayTracing(const VkPipelineShaderStageCreateInfo &generation) {
  const VkRayTracingShaderGroupCreateInfoKHR group{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
      .closestHitShader = VK_SHADER_UNUSED_KHR,
      .anyHitShader = VK_SHADER_UNUSED_KHR,
      .intersectionShader = VK_SHADER_UNUSED_KHR};
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .flags = flags_,
      .stageCount = 1,
      .pStages = &generation,
      .groupCount = 1,
      .pGroups = &group,
      .maxPipelineRayRecursionDepth = 1,
      .layout = layout_};
  const auto make = reinterpret_cast<PFN_vkCreateRayTracingPipelinesKHR>(
      vkGetDeviceProcAddr(device_.handle(), "vkCreateRayTracingPipelinesKHR"));
  VkPipeline pipeline{};
  const VkResult result =
      make(device_.handle(), VK_NULL_HANDLE, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
  device_.own(result, pipeline, vkDestroyPipeline);
}

} // namespace lavapipe
