#include "device.h"

#include "files.h"

#include <dlfcn.h>

#include <cstdlib>
#include <ranges>
#include <utility>

namespace lavapipe {
namespace {

void selectDriverAndLayer() {
  setenv("VK_DRIVER_FILES", DRIVER_FILE, 1);
  setenv("VK_LAYER_PATH", LAYER_PREFIX "/share/vulkan/explicit_layer.d", 1);
  setenv("VK_LOADER_LAYERS_DISABLE", "~implicit~", 1);
  // The layer's cache would pass a module that it has passed under other features.
  setenv("VK_LAYER_CHECK_SHADERS_CACHING", "0", 1);
  setenv("VK_LAYER_ENABLE_MESSAGE_LIMIT", "0", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  // The layer's manifest gives no folder, and only our own run path has it, so we load it first.
  if (!dlopen("libVkLayer_khronos_validation.so", RTLD_NOW))
    throw std::runtime_error(dlerror());
}

Names extensionsOf(VkPhysicalDevice device) {
  uint32_t count = 0;
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, nullptr);
  std::vector<VkExtensionProperties> extensions(count);
  vkEnumerateDeviceExtensionProperties(device, nullptr, &count, extensions.data());
  Names names;
  for (const VkExtensionProperties &extension : extensions)
    names.insert(extension.extensionName);
  return names;
}

} // namespace

Instance::Instance() {
  selectDriverAndLayer();
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .apiVersion = VK_API_VERSION_1_4};
  const char *layer = "VK_LAYER_KHRONOS_validation";
  // The device's extensions depend on all but the first.
  const std::vector extensions{VK_EXT_DEBUG_UTILS_EXTENSION_NAME,
                               VK_EXT_DEBUG_REPORT_EXTENSION_NAME,
                               VK_KHR_SURFACE_EXTENSION_NAME,
                               VK_KHR_GET_SURFACE_CAPABILITIES_2_EXTENSION_NAME,
                               VK_KHR_SURFACE_MAINTENANCE_1_EXTENSION_NAME,
                               VK_EXT_SURFACE_MAINTENANCE_1_EXTENSION_NAME};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledLayerCount = 1,
                                  .ppEnabledLayerNames = &layer,
                                  .enabledExtensionCount = static_cast<uint32_t>(extensions.size()),
                                  .ppEnabledExtensionNames = extensions.data()};
  check(vkCreateInstance(&info, nullptr, &instance_));

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = record,
      .pUserData = this};
  const auto createMessenger = reinterpret_cast<PFN_vkCreateDebugUtilsMessengerEXT>(
      vkGetInstanceProcAddr(instance_, "vkCreateDebugUtilsMessengerEXT"));
  check(createMessenger(instance_, &messenger, nullptr, &messenger_));

  uint32_t count = 1;
  check(vkEnumeratePhysicalDevices(instance_, &count, &physicalDevice_));
}

Instance::~Instance() {
  reinterpret_cast<PFN_vkDestroyDebugUtilsMessengerEXT>(vkGetInstanceProcAddr(
      instance_, "vkDestroyDebugUtilsMessengerEXT"))(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

VkBool32 Instance::record(VkDebugUtilsMessageSeverityFlagBitsEXT, VkDebugUtilsMessageTypeFlagsEXT,
                          const VkDebugUtilsMessengerCallbackDataEXT *message, void *instance) {
  auto &self = *static_cast<Instance *>(instance);
  const std::string vuid = message->pMessageIdName ? message->pMessageIdName : "unnamed";
  self.vuids_.insert(vuid);
  self.messages_ += vuid + ": " + message->pMessage + "\n";
  return VK_TRUE; // Keeps the call from the driver.
}

void Instance::check(VkResult result) {
  if (!vuids_.empty())
    throw Refusal(std::exchange(messages_, {}), std::exchange(vuids_, {}));
  if (result < VK_SUCCESS)
    throw std::runtime_error("a Vulkan call failed with VkResult " + std::to_string(result));
}

Device::Device(Instance &instance, const Names &turnedOff) : instance_(instance) {
  Names extensions = extensionsOf(instance.physicalDevice());
  Names featuresOff;
  for (const std::string &name : turnedOff)
    if (extensions.erase(name) == 0)
      featuresOff.insert(name);
  FeatureChain features(instance.physicalDevice(), extensions);
  for (const std::string &name : featuresOff)
    features.turnOff(name);

  std::vector<const char *> names;
  names.reserve(extensions.size());
  for (const std::string &name : extensions)
    names.push_back(name.c_str());
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo info{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                .pNext = features.head(),
                                .queueCreateInfoCount = 1,
                                .pQueueCreateInfos = &queue,
                                .enabledExtensionCount = static_cast<uint32_t>(names.size()),
                                .ppEnabledExtensionNames = names.data()};
  check(vkCreateDevice(instance.physicalDevice(), &info, nullptr, &device_));
}

Device::~Device() {
  for (const auto &destroy : std::views::reverse(destructors_))
    destroy();
  vkDestroyDevice(device_, nullptr);
}

VkPipelineShaderStageCreateInfo Device::loadStage(const std::filesystem::path &path,
                                                  VkShaderStageFlagBits stage) {
  const std::vector<char> code = readFile(path);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage,
          .module = create(vkCreateShaderModule, vkDestroyShaderModule,
                           {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                            .codeSize = code.size(),
                            .pCode = reinterpret_cast<const uint32_t *>(code.data())}),
          .pName = "main"};
}

VkDescriptorSetLayout
Device::createSetLayout(std::span<const VkDescriptorSetLayoutBinding> bindings) {
  return create(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                 .bindingCount = static_cast<uint32_t>(bindings.size()),
                 .pBindings = bindings.data()});
}

VkPipelineLayout Device::createPipelineLayout(VkDescriptorSetLayout set) {
  const VkPushConstantRange constants{.stageFlags = VK_SHADER_STAGE_ALL, .size = 128};
  return create(vkCreatePipelineLayout, vkDestroyPipelineLayout,
                {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                 .setLayoutCount = 1,
                 .pSetLayouts = &set,
                 .pushConstantRangeCount = 1,
                 .pPushConstantRanges = &constants});
}

} // namespace lavapipe
