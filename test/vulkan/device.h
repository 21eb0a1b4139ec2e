#pragma once

#include "feature_chain.h"

#include <filesystem>
#include <functional>
#include <span>
#include <stdexcept>

namespace lavapipe {

/// The validation layer objected to a call, which the driver then never saw.
struct Refusal : std::runtime_error {
  Refusal(const std::string &messages, Names rules)
      : std::runtime_error(messages), vuids(std::move(rules)) {}
  Names vuids;
};

/// Lavapipe under Khronos's validation layer, whatever else the machine has.
class Instance {
public:
  Instance();
  ~Instance();
  Instance(const Instance &) = delete;
  Instance &operator=(const Instance &) = delete;

  VkPhysicalDevice physicalDevice() const { return physicalDevice_; }

  /// Throws a Refusal if the layer has objected since the last check, or an error if the call
  /// failed.
  void check(VkResult result = VK_SUCCESS);

private:
  static VkBool32 record(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                         const VkDebugUtilsMessengerCallbackDataEXT *message, void *instance);

  VkInstance instance_{};
  VkDebugUtilsMessengerEXT messenger_{};
  VkPhysicalDevice physicalDevice_{};
  std::string messages_;
  Names vuids_;
};

/// A device with every feature and extension but some. It owns the objects that it creates.
class Device {
public:
  Device(Instance &instance, const Names &turnedOff);
  ~Device();
  Device(const Device &) = delete;
  Device &operator=(const Device &) = delete;

  VkDevice handle() const { return device_; }
  void check(VkResult result = VK_SUCCESS) { instance_.check(result); }

  template <class Handle> using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks *);

  template <class Info, class Handle>
  Handle create(VkResult (*make)(VkDevice, const Info *, const VkAllocationCallbacks *, Handle *),
                Destroy<Handle> destroy, const Info &info) {
    Handle object{};
    const VkResult result = make(device_, &info, nullptr, &object);
    return own(result, object, destroy);
  }

  template <class Info>
  VkPipeline createPipeline(VkResult (*make)(VkDevice, VkPipelineCache, uint32_t, const Info *,
                                             const VkAllocationCallbacks *, VkPipeline *),
                            const Info &info) {
    VkPipeline pipeline{};
    const VkResult result = make(device_, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline);
    return own(result, pipeline, vkDestroyPipeline);
  }

  /// Takes over what a call made, and checks the call.
  template <class Handle> Handle own(VkResult result, Handle object, Destroy<Handle> destroy) {
    destructors_.emplace_back([this, object, destroy] { destroy(device_, object, nullptr); });
    check(result);
    return object;
  }

  /// The entry point `main` of the module in a file.
  VkPipelineShaderStageCreateInfo loadStage(const std::filesystem::path &path,
                                            VkShaderStageFlagBits stage);
  VkDescriptorSetLayout createSetLayout(std::span<const VkDescriptorSetLayoutBinding> bindings);
  /// One set, and 128 bytes of push constants.
  VkPipelineLayout createPipelineLayout(VkDescriptorSetLayout set);

private:
  Instance &instance_;
  VkDevice device_{};
  std::vector<std::function<void()>> destructors_;
};

} // namespace lavapipe
