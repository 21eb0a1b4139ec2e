// Three functions and a few numbers are all that we need of OpenCL, so its headers aren't required.
#include "loader.h"
#include "support/json_stream.h"
#include "survey.h"

#include <array>
#include <cstdint>
#include <cstring>
#include <map>

namespace probe {
namespace {

using spirv_legal::JsonStream;
using Handle = void *;
using GetPlatformIds = std::int32_t (*)(std::uint32_t, Handle *, std::uint32_t *);
using GetDeviceIds = std::int32_t (*)(Handle, std::uint64_t, std::uint32_t, Handle *,
                                      std::uint32_t *);
using GetDeviceInfo = std::int32_t (*)(Handle, std::uint32_t, std::size_t, void *, std::size_t *);

constexpr std::int32_t kDeviceNotFound = -1, kInvalidValue = -30, kPlatformNotFound = -1001;
constexpr std::uint64_t kCpu = 2, kAllDeviceTypes = 0xFFFFFFFF;

struct NameVersion {
  std::uint32_t version;
  char name[64];
};

template <typename Element> std::vector<Element> elementsOf(const std::string &bytes) {
  std::vector<Element> elements(bytes.size() / sizeof(Element));
  bytes.copy(reinterpret_cast<char *>(elements.data()), elements.size() * sizeof(Element));
  return elements;
}

std::string textIn(const std::string &bytes) { return bytes.substr(0, bytes.find('\0')); }

/// Goes by the answer's size, since PoCL gives 32 bits for some 64-bit fields.
std::uint64_t numberIn(const std::string &bytes) {
  if (bytes.size() == sizeof(std::uint32_t))
    return elementsOf<std::uint32_t>(bytes).front();
  if (bytes.size() == sizeof(std::uint64_t))
    return elementsOf<std::uint64_t>(bytes).front();
  throw std::runtime_error("a driver gave " + std::to_string(bytes.size()) + " bytes for a number");
}

void addRaw(JsonStream &out, std::uint64_t value) {
  out.openObject();
  out.add("raw", value);
  out.close();
}

// Each of these writes an answer in the form that clinfo does.

void text(JsonStream &out, const std::string &bytes) { out.add(textIn(bytes)); }
template <typename Element> void list(JsonStream &out, const std::string &bytes) {
  out.add(elementsOf<Element>(bytes));
}
void number(JsonStream &out, const std::string &bytes) { out.add(numberIn(bytes)); }
void boolean(JsonStream &out, const std::string &bytes) { out.add(numberIn(bytes) != 0); }
void bitField(JsonStream &out, const std::string &bytes) { addRaw(out, numberIn(bytes)); }
void deviceType(JsonStream &out, const std::string &bytes) {
  if ((numberIn(bytes) & kCpu) == 0)
    return bitField(out, bytes);
  out.openObject();
  out.add("type", std::array{"CL_DEVICE_TYPE_CPU"});
  out.close();
}
void versionsByName(JsonStream &out, const std::string &bytes) {
  // A driver may list a name once for each of its versions.
  std::map<std::string, std::uint32_t> versions;
  for (const auto &[version, name] : elementsOf<NameVersion>(bytes))
    versions[std::string(name, strnlen(name, sizeof name))] = version;
  out.openObject();
  for (const auto &[name, version] : versions)
    addRaw(out.key(name), version);
  out.close();
}

struct Query {
  const char *name;
  std::uint32_t number;
  void (*write)(JsonStream &out, const std::string &bytes);
  /// Without this extension, the number may mean something else to the driver.
  const char *extension = "";
};

constexpr Query kQueries[] = {
    {"CL_DEVICE_EXTENSIONS", 0x1030, text},
    {"CL_DEVICE_NAME", 0x102B, text},
    {"CL_DEVICE_PROFILE", 0x102E, text},
    {"CL_DEVICE_VERSION", 0x102F, text},
    {"CL_DEVICE_IL_VERSION", 0x105B, text},
    {"CL_DEVICE_TYPE", 0x1000, deviceType},
    {"CL_DEVICE_ADDRESS_BITS", 0x100D, number},
    {"CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004, number},
    {"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005, list<std::size_t>},
    {"CL_DEVICE_LOCAL_MEM_SIZE", 0x1023, number},
    {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", 0x104C, number},
    {"CL_DEVICE_MAX_NUM_SUB_GROUPS", 0x105C, number},
    {"CL_DEVICE_IMAGE_SUPPORT", 0x1016, boolean},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", 0x1068, boolean},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", 0x1069, boolean},
    {"CL_DEVICE_PIPE_SUPPORT", 0x1071, boolean},
    {"CL_DEVICE_OPENCL_C_FEATURES", 0x106F, versionsByName},
    {"CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES", 0x1070, bitField},
    {"CL_DEVICE_SUB_GROUP_SIZES_INTEL", 0x4108, list<std::size_t>,
     "cl_intel_required_subgroup_size"},
    {"CL_DEVICE_SPIRV_EXTENSIONS_KHR", 0x12BA, list<const char *>, "cl_khr_spirv_queries"},
    {"CL_DEVICE_SPIRV_CAPABILITIES_KHR", 0x12BB, list<std::uint32_t>, "cl_khr_spirv_queries"}};

/// A device's bytes, by the name of the query.
using Answers = std::map<std::string_view, std::string>;

std::string textOf(const Answers &answers, std::string_view query, const char *otherwise = "") {
  const auto found = answers.find(query);
  return found == answers.end() ? otherwise : textIn(found->second);
}

Answers ask(Handle device, GetDeviceInfo getInfo) {
  Answers answers;
  for (const Query &query : kQueries) {
    if (textOf(answers, "CL_DEVICE_EXTENSIONS").find(query.extension) == std::string::npos)
      continue;
    std::size_t size = 0;
    const std::int32_t status = getInfo(device, query.number, 0, nullptr, &size);
    // The query is younger than the driver.
    if (status == kInvalidValue)
      continue;
    check(status, query.name);
    std::string bytes(size, '\0');
    if (size != 0)
      check(getInfo(device, query.number, size, bytes.data(), nullptr), query.name);
    answers[query.name] = std::move(bytes);
  }
  return answers;
}

std::string describe(const Answers &answers) {
  return spirv_legal::jsonObject([&](JsonStream &out) {
    out.openArray("platforms");
    out.close();
    out.openArray("devices");
    out.openObject();
    out.openArray("online");
    out.openObject();
    for (const Query &query : kQueries)
      if (const auto found = answers.find(query.name); found != answers.end())
        query.write(out.key(query.name), found->second);
  });
}

template <typename Get, typename... Arguments>
std::vector<Handle> handles(const char *call, Get get, Arguments... arguments) {
  std::uint32_t count = 0;
  const std::int32_t status = get(arguments..., 0, nullptr, &count);
  if (status == kPlatformNotFound || status == kDeviceNotFound)
    return {};
  check(status, call);
  std::vector<Handle> result(count);
  if (count != 0)
    check(get(arguments..., count, result.data(), nullptr), call);
  return result;
}

} // namespace

Survey surveyOpenCl() {
  const Loader loader("libOpenCL.so.1");
  if (!loader.isOpen())
    return {.notes = {dlerror()}};
  const auto getPlatforms = loader.function<GetPlatformIds>("clGetPlatformIDs");
  const auto getDevices = loader.function<GetDeviceIds>("clGetDeviceIDs");
  const auto getInfo = loader.function<GetDeviceInfo>("clGetDeviceInfo");

  Survey survey;
  for (Handle platform : handles("clGetPlatformIDs", getPlatforms))
    for (Handle device : handles("clGetDeviceIDs", getDevices, platform, kAllDeviceTypes)) {
      const Answers answers = ask(device, getInfo);
      if (textOf(answers, "CL_DEVICE_IL_VERSION").find("SPIR-V") == std::string::npos) {
        survey.notes.push_back(textOf(answers, "CL_DEVICE_NAME", "a device") +
                               " doesn't support SPIR-V");
        continue;
      }
      survey.documents.push_back(describe(answers));
    }
  return survey;
}

} // namespace probe
