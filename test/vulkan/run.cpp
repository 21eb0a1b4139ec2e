// vulkan-run: runs a compute shader on lavapipe, under the validation layer, with files as buffers.

#include "device.h"
#include "files.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <iostream>

namespace lavapipe {
namespace {

struct Buffer {
  VkBuffer handle;
  std::span<char> bytes;
  std::string output;
};

/// Takes IN or IN:OUT.
Buffer loadBuffer(Device &device, const std::string &files) {
  const size_t colon = files.find(':');
  const std::vector<char> contents = readFile(files.substr(0, colon));
  VkBuffer buffer = device.create(vkCreateBuffer, vkDestroyBuffer,
                                  {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                   .size = contents.size(),
                                   .usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT});
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device.handle(), buffer, &needs);
  // Lavapipe's one memory type is coherent with the host.
  VkDeviceMemory memory = device.create(
      vkAllocateMemory, vkFreeMemory,
      {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, .allocationSize = needs.size});
  device.check(vkBindBufferMemory(device.handle(), buffer, memory, 0));
  void *mapped = nullptr;
  device.check(vkMapMemory(device.handle(), memory, 0, VK_WHOLE_SIZE, 0, &mapped));
  const std::span bytes(static_cast<char *>(mapped), contents.size());
  std::ranges::copy(contents, bytes.begin());
  return {buffer, bytes, colon == std::string::npos ? "" : files.substr(colon + 1)};
}

VkDescriptorSet bindBuffers(Device &device, VkDescriptorSetLayout layout,
                            const std::vector<Buffer> &buffers) {
  const VkDescriptorPoolSize size{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                  static_cast<uint32_t>(buffers.size())};
  const VkDescriptorSetAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
      .descriptorPool = device.create(vkCreateDescriptorPool, vkDestroyDescriptorPool,
                                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                       .maxSets = 1,
                                       .poolSizeCount = 1,
                                       .pPoolSizes = &size}),
      .descriptorSetCount = 1,
      .pSetLayouts = &layout};
  VkDescriptorSet set{};
  device.check(vkAllocateDescriptorSets(device.handle(), &allocation, &set));
  for (uint32_t binding = 0; binding < buffers.size(); ++binding) {
    const VkDescriptorBufferInfo whole{buffers[binding].handle, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
                                     .pBufferInfo = &whole};
    vkUpdateDescriptorSets(device.handle(), 1, &write, 0, nullptr);
  }
  return set;
}

void dispatch(Device &device, VkPipeline pipeline, VkPipelineLayout layout, VkDescriptorSet set,
              uint32_t groups) {
  const VkCommandBufferAllocateInfo allocation{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
      .commandPool = device.create(vkCreateCommandPool, vkDestroyCommandPool,
                                   {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}),
      .commandBufferCount = 1};
  VkCommandBuffer commands{};
  device.check(vkAllocateCommandBuffers(device.handle(), &allocation, &commands));
  const VkCommandBufferBeginInfo begin{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  device.check(vkBeginCommandBuffer(commands, &begin));
  vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1, &set, 0, nullptr);
  vkCmdDispatch(commands, groups, 1, 1);
  const VkMemoryBarrier toHost{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT,
                       0, 1, &toHost, 0, nullptr, 0, nullptr);
  device.check(vkEndCommandBuffer(commands));

  VkQueue queue{};
  vkGetDeviceQueue(device.handle(), 0, 0, &queue);
  const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &commands};
  device.check(vkQueueSubmit(queue, 1, &submission, VK_NULL_HANDLE));
  device.check(vkQueueWaitIdle(queue));
}

void run(const std::string &shader, uint32_t groups, const std::vector<std::string> &files,
         const Names &turnedOff) {
  Instance instance;
  Device device(instance, turnedOff);
  std::vector<Buffer> buffers;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  buffers.reserve(files.size());
  bindings.reserve(files.size());
  for (uint32_t binding = 0; binding < files.size(); ++binding) {
    buffers.push_back(loadBuffer(device, files[binding]));
    bindings.push_back(
        {binding, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_COMPUTE_BIT});
  }
  VkDescriptorSetLayout setLayout = device.createSetLayout(bindings);
  VkPipelineLayout layout = device.createPipelineLayout(setLayout);
  VkPipeline pipeline = device.createPipeline(
      vkCreateComputePipelines, {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                 .stage = device.loadStage(shader, VK_SHADER_STAGE_COMPUTE_BIT),
                                 .layout = layout});
  dispatch(device, pipeline, layout, bindBuffers(device, setLayout, buffers), groups);
  for (const Buffer &buffer : buffers)
    if (!buffer.output.empty())
      writeFile(buffer.output, buffer.bytes);
}

} // namespace
} // namespace lavapipe

int main(int argc, char **argv) try {
  CLI::App app("Runs a compute shader on lavapipe. Exits with 1 if the validation layer objects, "
               "or 2 on another failure.");
  std::string shader;
  std::vector<std::string> files;
  std::vector<std::string> without;
  uint32_t groups = 1;
  app.add_option("shader", shader, "A SPIR-V binary whose entry point is main")->required();
  app.add_option("buffers", files, "IN or IN:OUT for each storage buffer of set 0, from binding 0")
      ->required();
  app.add_option("--groups", groups, "Work-groups along x (default: 1)");
  app.add_option("--without", without, "Features and extensions to turn off, as A,B")
      ->delimiter(',')
      ->allow_extra_args(false);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError &error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  lavapipe::run(shader, groups, files, {without.begin(), without.end()});
  return 0;
} catch (const lavapipe::Refusal &refusal) {
  std::cerr << refusal.what();
  return 1;
} catch (const std::exception &error) {
  std::cerr << "error: " << error.what() << '\n';
  return 2;
}
