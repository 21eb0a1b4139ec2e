#include "loader.h"
#include "support/json_stream.h"
#include "survey.h"
#include "vulkan_structures.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <iterator>
#include <set>
#include <sstream>

namespace probe {
namespace {

using spirv_legal::JsonStream;
using Names = std::set<std::string>;

template <typename Value> Value load(const char *bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

std::uint64_t loadUnsigned(const char *bytes, std::size_t size) {
  switch (size) {
  case 1: return load<std::uint8_t>(bytes);
  case 2: return load<std::uint16_t>(bytes);
  case 4: return load<std::uint32_t>(bytes);
  default: return load<std::uint64_t>(bytes);
  }
}

void addStructure(JsonStream &out, std::span<const Field> fields, const void *structure);

void addElement(JsonStream &out, const Field &field, const char *bytes) {
  if (field.kind == Kind::Structure)
    return addStructure(out, field.fields, bytes);
  const std::uint64_t bits = loadUnsigned(bytes, field.elementSize);
  switch (field.kind) {
  case Kind::Boolean: return out.add(bits != 0);
  case Kind::Signed:
    return out.add(field.elementSize == 4 ? load<std::int32_t>(bytes) : load<std::int64_t>(bytes));
  case Kind::Float: return out.add(load<float>(bytes));
  case Kind::Enumeration: {
    const auto found = std::ranges::find(field.enumerators, bits, &Enumerator::value);
    return out.add(found == field.enumerators.end() ? std::to_string(bits) : found->name);
  }
  case Kind::Flags:
    out.openArray();
    for (const auto &[name, value] : field.enumerators)
      if (std::has_single_bit(value) && (bits & value) != 0)
        out.add(name);
    return out.close();
  default: return out.add(bits);
  }
}

void addStructure(JsonStream &out, std::span<const Field> fields, const void *structure) {
  out.openObject();
  for (const Field &field : fields) {
    const char *bytes = static_cast<const char *>(structure) + field.offset;
    out.key(field.name);
    if (field.kind == Kind::Text) {
      out.add(std::string_view(bytes, strnlen(bytes, field.size)));
    } else if (field.size == field.elementSize) {
      addElement(out, field, bytes);
    } else {
      out.openArray();
      for (std::size_t offset = 0; offset < field.size; offset += field.elementSize)
        addElement(out, field, bytes + offset);
      out.close();
    }
  }
  out.close();
}

bool isProvided(const Structure &structure, const Names &versionsAndExtensions) {
  std::istringstream providers(structure.providers);
  return std::any_of(std::istream_iterator<std::string>(providers), {},
                     [&](const std::string &name) { return versionsAndExtensions.contains(name); });
}

/// Asks for each structure that the device has, by putting it behind `head`.
template <typename Head>
void askForEach(JsonStream &out, std::span<const Structure> structures,
                const Names &versionsAndExtensions, VkPhysicalDevice device,
                void (*get)(VkPhysicalDevice, Head *), Head &head) {
  for (const Structure &structure : structures)
    if (isProvided(structure, versionsAndExtensions)) {
      std::vector<char> bytes(structure.size);
      std::memcpy(bytes.data(), &structure.type, sizeof structure.type);
      head.pNext = bytes.data();
      get(device, &head);
      addStructure(out.key(structure.name), structure.fields, bytes.data());
    }
  head.pNext = nullptr;
  get(device, &head);
}

template <typename Element, typename Get, typename... Arguments>
std::vector<Element> enumerate(const Loader &loader, const char *call, Arguments... arguments) {
  const auto get = loader.function<Get>(call);
  std::uint32_t count = 0;
  const VkResult status = get(arguments..., &count, nullptr);
  // The loader's answer when each of its drivers has found no hardware.
  if (std::is_same_v<Element, VkPhysicalDevice> && status == VK_ERROR_INITIALIZATION_FAILED)
    return {};
  check(status, call);
  std::vector<Element> elements(count);
  check(get(arguments..., &count, elements.data()), call);
  elements.resize(count);
  return elements;
}

void describe(JsonStream &out, const Loader &loader, VkPhysicalDevice device) {
  out.openObject("capabilities");
  out.openObject("device");
  Names provided;
  out.openObject("extensions");
  for (const auto &[name, revision] :
       enumerate<VkExtensionProperties, PFN_vkEnumerateDeviceExtensionProperties>(
           loader, "vkEnumerateDeviceExtensionProperties", device, nullptr))
    if (const auto [known, isNew] = provided.emplace(name); isNew)
      out.key(*known).add(revision);
  out.close();

  const auto getProperties =
      loader.function<PFN_vkGetPhysicalDeviceProperties2>("vkGetPhysicalDeviceProperties2");
  const auto getFeatures =
      loader.function<PFN_vkGetPhysicalDeviceFeatures2>("vkGetPhysicalDeviceFeatures2");
  VkPhysicalDeviceProperties2 properties{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  getProperties(device, &properties);
  const std::uint32_t version = properties.properties.apiVersion;
  for (unsigned minor = 0; minor <= VK_API_VERSION_MINOR(version); ++minor)
    provided.insert("VK_VERSION_1_" + std::to_string(minor));

  out.openObject("features");
  askForEach(out, kFurtherFeatures, provided, device, getFeatures, features);
  addStructure(out.key("VkPhysicalDeviceFeatures"), kVkPhysicalDeviceFeatures, &features.features);
  out.close();
  out.openObject("properties");
  askForEach(out, kFurtherProperties, provided, device, getProperties, properties);
  addStructure(out.key("VkPhysicalDeviceProperties"), kVkPhysicalDeviceProperties,
               &properties.properties);
  out.close();
  out.close();
  out.close();

  out.openObject("profiles");
  out.openObject("VP_PROBED_device");
  out.add("api-version", "1." + std::to_string(VK_API_VERSION_MINOR(version)) + "." +
                             std::to_string(VK_API_VERSION_PATCH(version)));
  out.add("capabilities", std::array{"device"});
}

/// Null if there is no driver.
VkInstance createInstance(const Loader &loader) {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "spirv-legal-probe",
                                      .apiVersion = VK_HEADER_VERSION_COMPLETE};
  VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                            .pApplicationInfo = &application};
  // Without these, the loader hides layered drivers, and a 1.0 driver's further structures.
  const auto available =
      enumerate<VkExtensionProperties, PFN_vkEnumerateInstanceExtensionProperties>(
          loader, "vkEnumerateInstanceExtensionProperties", nullptr);
  std::vector<const char *> enabled;
  for (const VkExtensionProperties &extension : available) {
    const std::string_view name = extension.extensionName;
    const bool isPortability = name == VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
    if (isPortability)
      info.flags = VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
    if (isPortability || name == VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME)
      enabled.push_back(extension.extensionName);
  }
  info.enabledExtensionCount = enabled.size();
  info.ppEnabledExtensionNames = enabled.data();

  VkInstance instance = VK_NULL_HANDLE;
  const VkResult status =
      loader.function<PFN_vkCreateInstance>("vkCreateInstance")(&info, nullptr, &instance);
  if (status == VK_ERROR_INCOMPATIBLE_DRIVER)
    return VK_NULL_HANDLE;
  check(status, "vkCreateInstance");
  return instance;
}

} // namespace

Survey surveyVulkan() {
  const Loader loader("libvulkan.so.1");
  if (!loader.isOpen())
    return {.notes = {dlerror()}};
  Survey survey;
  if (VkInstance instance = createInstance(loader))
    for (VkPhysicalDevice device : enumerate<VkPhysicalDevice, PFN_vkEnumeratePhysicalDevices>(
             loader, "vkEnumeratePhysicalDevices", instance))
      survey.documents.push_back(
          spirv_legal::jsonObject([&](JsonStream &out) { describe(out, loader, device); }));
  return survey;
}

} // namespace probe
