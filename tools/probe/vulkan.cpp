#include "loader.h"
#include "survey.h"
#include "vulkan_structures.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

namespace probe {
namespace {

using Json = nlohmann::json;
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

Json decode(std::span<const Field> fields, const void *structure);

Json decodeElement(const Field &field, const char *bytes) {
  if (field.kind == Kind::Structure)
    return decode(field.fields, bytes);
  const std::uint64_t bits = loadUnsigned(bytes, field.elementSize);
  switch (field.kind) {
  case Kind::Boolean: return bits != 0;
  case Kind::Signed:
    return field.elementSize == 4 ? load<std::int32_t>(bytes) : load<std::int64_t>(bytes);
  case Kind::Float: return load<float>(bytes);
  case Kind::Enumeration: {
    const auto found = std::ranges::find(field.enumerators, bits, &Enumerator::value);
    return found == field.enumerators.end() ? std::to_string(bits) : found->name;
  }
  case Kind::Flags: {
    Json names = Json::array();
    for (const auto &[name, value] : field.enumerators)
      if (std::has_single_bit(value) && (bits & value) != 0)
        names.push_back(name);
    return names;
  }
  default: return bits;
  }
}

Json decode(std::span<const Field> fields, const void *structure) {
  Json object = Json::object();
  for (const Field &field : fields) {
    const char *bytes = static_cast<const char *>(structure) + field.offset;
    if (field.kind == Kind::Text)
      object[field.name] = std::string(bytes, strnlen(bytes, field.size));
    else if (field.size == field.elementSize)
      object[field.name] = decodeElement(field, bytes);
    else
      for (std::size_t offset = 0; offset < field.size; offset += field.elementSize)
        object[field.name].push_back(decodeElement(field, bytes + offset));
  }
  return object;
}

bool isProvided(const Structure &structure, const Names &versionsAndExtensions) {
  std::istringstream providers(structure.providers);
  return std::any_of(std::istream_iterator<std::string>(providers), {},
                     [&](const std::string &name) { return versionsAndExtensions.contains(name); });
}

/// Asks for each structure that the device has, by putting it behind `head`.
template <typename Head>
Json askForEach(std::span<const Structure> structures, const Names &versionsAndExtensions,
                VkPhysicalDevice device, void (*get)(VkPhysicalDevice, Head *), Head &head) {
  Json answers = Json::object();
  for (const Structure &structure : structures)
    if (isProvided(structure, versionsAndExtensions)) {
      std::vector<char> bytes(structure.size);
      std::memcpy(bytes.data(), &structure.type, sizeof structure.type);
      head.pNext = bytes.data();
      get(device, &head);
      answers[structure.name] = decode(structure.fields, bytes.data());
    }
  head.pNext = nullptr;
  get(device, &head);
  return answers;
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

Json describe(const Loader &loader, VkPhysicalDevice device) {
  Json block{{"extensions", Json::object()}};
  Names provided;
  for (const auto &[name, revision] :
       enumerate<VkExtensionProperties, PFN_vkEnumerateDeviceExtensionProperties>(
           loader, "vkEnumerateDeviceExtensionProperties", device, nullptr))
    block["extensions"][*provided.emplace(name).first] = revision;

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

  block["features"] = askForEach(kFurtherFeatures, provided, device, getFeatures, features);
  block["features"]["VkPhysicalDeviceFeatures"] =
      decode(kVkPhysicalDeviceFeatures, &features.features);
  block["properties"] = askForEach(kFurtherProperties, provided, device, getProperties, properties);
  block["properties"]["VkPhysicalDeviceProperties"] =
      decode(kVkPhysicalDeviceProperties, &properties.properties);

  Json document;
  document["capabilities"]["device"] = std::move(block);
  Json &profile = document["profiles"]["VP_PROBED_device"];
  profile["api-version"] = "1." + std::to_string(VK_API_VERSION_MINOR(version)) + "." +
                           std::to_string(VK_API_VERSION_PATCH(version));
  profile["capabilities"].push_back("device");
  return document;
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
          describe(loader, device).dump(-1, ' ', false, Json::error_handler_t::replace));
  return survey;
}

} // namespace probe
