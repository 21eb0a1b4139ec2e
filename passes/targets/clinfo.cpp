// Few dumps hold a device's SPIR-V lists, but OpenCL ties much of them to what every dump holds.
#include "targets/clinfo.h"

#include "support/text.h"
#include "targets/profile.h"

#include <algorithm>

namespace spirv_legal {
namespace {

using enum Capability;

/// An OpenCL extension, an OpenCL C feature or a boolean query, and what it makes a device accept.
struct Implication {
  std::string_view fact;
  std::initializer_list<Capability> capabilities;
  /// The capabilities' own extensions need no mention.
  std::string_view extension;
};

constexpr Implication kImplications[] = {
    {"always", {Addresses, Float16Buffer, Int8, Int16, Kernel, Linkage, Vector16}},
    {"FULL_PROFILE", {Int64}},
    {"cles_khr_int64", {Int64}},
    {"CL_DEVICE_IMAGE_SUPPORT",
     {ImageBasic, Image1D, LiteralSampler, Sampled1D, SampledBuffer, ImageBuffer}},
    {"CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS", {ImageReadWrite}},
    {"cl_khr_mipmap_image_writes", {ImageMipmap}},
    {"OpenCL 2.x", {GenericPointer, Pipes, DeviceEnqueue, Groups}},
    {"CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT", {GenericPointer}},
    {"CL_DEVICE_PIPE_SUPPORT", {Pipes}},
    {"device enqueue", {DeviceEnqueue}},
    {"CL_DEVICE_MAX_NUM_SUB_GROUPS", {Groups}},
    {"CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT", {Groups}},
    {"OpenCL 2.2", {PipeStorage, SubgroupDispatch}},
    {"OpenCL 3 sub-groups", {SubgroupDispatch}},
    {"SPIR-V_1.6", {UniformDecoration}},
    {"cl_khr_fp16", {Float16}},
    {"cl_khr_fp64", {Float64}},
    {"cl_khr_int64_base_atomics", {Int64Atomics}},
    {"cl_khr_int64_extended_atomics", {Int64Atomics}},
    {"cl_khr_subgroup_ballot", {GroupNonUniform, GroupNonUniformBallot}},
    {"cl_khr_subgroup_clustered_reduce", {GroupNonUniform, GroupNonUniformClustered}},
    {"cl_khr_subgroup_non_uniform_arithmetic", {GroupNonUniform, GroupNonUniformArithmetic}},
    {"cl_khr_subgroup_shuffle", {GroupNonUniform, GroupNonUniformShuffle}},
    {"cl_khr_subgroup_shuffle_relative", {GroupNonUniform, GroupNonUniformShuffleRelative}},
    {"cl_khr_subgroup_non_uniform_vote", {GroupNonUniform, GroupNonUniformVote}},
    {"cl_khr_subgroup_named_barrier", {NamedBarrier}},
    {"cl_khr_subgroup_rotate", {GroupNonUniformRotateKHR}},
    {"cl_khr_expect_assume", {ExpectAssumeKHR}},
    {"cl_khr_extended_bit_ops", {BitInstructions}},
    {"cl_khr_kernel_clock", {ShaderClockKHR}},
    {"cl_khr_work_group_uniform_arithmetic", {GroupUniformArithmeticKHR}},
    {"cl_khr_integer_dot_product", {DotProduct, DotProductInput4x8BitPacked}},
    {"__opencl_c_integer_dot_product_input_4x8bit", {DotProductInput4x8Bit}},
    {"cl_khr_spirv_linkonce_odr", {}, "SPV_KHR_linkonce_odr"},
    {"cl_khr_spirv_no_integer_wrap_decoration", {}, "SPV_KHR_no_integer_wrap_decoration"},
    {"cl_intel_bfloat16_conversions", {BFloat16ConversionINTEL}},
    {"cl_intel_spirv_subgroups",
     {SubgroupShuffleINTEL, SubgroupBufferBlockIOINTEL, SubgroupImageBlockIOINTEL}},
    {"cl_intel_spirv_media_block_io", {SubgroupImageMediaBlockIOINTEL}},
    {"cl_intel_split_work_group_barrier", {SplitBarrierINTEL}, "SPV_INTEL_split_barrier"},
    {"cl_intel_subgroup_buffer_prefetch", {SubgroupBufferPrefetchINTEL}},
    {"cl_intel_spirv_device_side_avc_motion_estimation",
     {SubgroupAvcMotionEstimationINTEL, SubgroupAvcMotionEstimationIntraINTEL,
      SubgroupAvcMotionEstimationChromaINTEL}},
    {"__opencl_c_ext_fp16_atomic_add", {AtomicFloat16AddEXT}},
    {"__opencl_c_ext_fp32_atomic_add", {AtomicFloat32AddEXT}},
    {"__opencl_c_ext_fp64_atomic_add", {AtomicFloat64AddEXT}},
    {"__opencl_c_ext_fp16_atomic_min_max", {AtomicFloat16MinMaxEXT}},
    {"__opencl_c_ext_fp32_atomic_min_max", {AtomicFloat32MinMaxEXT}},
    {"__opencl_c_ext_fp64_atomic_min_max", {AtomicFloat64MinMaxEXT}}};

using Facts = std::set<std::string, std::less<>>;

/// Empty if the key is left out.
std::string_view textAt(const Json &device, std::string_view key) {
  expectKey(device[key].isString() || !device.contains(key), key, "a string", device[key]);
  return device[key].text();
}

/// Empty if the key is left out.
std::span<const Json> objectsAt(const Json &object, std::string_view key) {
  const Json &list = object[key];
  expectKey(list.isNull() ||
                (list.isArray() && std::ranges::all_of(list.elements(), &Json::isObject)),
            key, "a list of objects", list);
  return list.elements();
}

/// A number that was saved as text counts too.
std::optional<std::uint64_t> numberIn(const Json &value) {
  return value.isString() ? parseNumber<std::uint64_t>(value.text()) : value.wholeNumber();
}

Facts factsOf(const Json &device) {
  Facts facts{"always"};
  for (const char *key : {"CL_DEVICE_EXTENSIONS", "CL_DEVICE_IL_VERSION", "CL_DEVICE_PROFILE"})
    for (std::string_view word : split(textAt(device, key), ' '))
      facts.emplace(word);
  for (const Json &value : device.members())
    if (value.isTrue() || numberIn(value).value_or(0) != 0)
      facts.emplace(value.key());
  // An atomic on either global or local memory brings the capability.
  for (const Json &feature : device["CL_DEVICE_OPENCL_C_FEATURES"].members()) {
    std::string name(feature.key());
    for (std::string_view memory : {"_global_atomic_", "_local_atomic_"})
      if (std::size_t at = name.find(memory); at != std::string::npos)
        name.replace(at, memory.size(), "_atomic_");
    facts.insert(name);
  }

  const std::string version(textAt(device, "CL_DEVICE_VERSION"));
  if (version.starts_with("OpenCL 2."))
    facts.insert({"OpenCL 2.x", version.substr(0, 10)});
  if (version.starts_with("OpenCL 3.") && facts.contains("CL_DEVICE_MAX_NUM_SUB_GROUPS"))
    facts.insert("OpenCL 3 sub-groups");
  if (numberIn(device["CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES"]["raw"]).value_or(0) != 0)
    facts.insert("device enqueue");
  return facts;
}

void applyImplications(Profile &profile, const Facts &facts) {
  // Drivers accept more than they must, so what nothing implies stays unknown.
  profile.capabilities.others = profile.extensions.others = Support::Unknown;
  profile.capabilities.listed[static_cast<std::uint32_t>(Shader)] = Support::Unsupported;
  for (const Implication &implication : kImplications) {
    const bool holds = facts.contains(implication.fact);
    for (Capability capability : implication.capabilities) {
      const grammar::Entry &entry = *grammar::find(capability);
      const std::vector<std::string_view> extensions = entry.extensions();
      const bool isCore = entry.isCoreIn({}) || extensions.empty();
      // A core capability stands for an OpenCL feature that the device says it lacks.
      if (holds)
        profile.capabilities.listed[entry.value] = Support::Supported;
      else if (isCore)
        profile.capabilities.listed.try_emplace(entry.value, Support::Unsupported);
      if (holds && !isCore && implication.extension.empty())
        profile.extensions.listed[std::string(extensions.front())] = Support::Supported;
    }
    if (holds && !implication.extension.empty())
      profile.extensions.listed[std::string(implication.extension)] = Support::Supported;
  }
}

/// One of cl_khr_spirv_queries' answers, as an array or as one string of words.
std::vector<std::string> wordsAt(const Json &device, const char *key, bool takesNumbers) {
  const Json &list = device[key];
  if (!list.isArray() && !list.isString())
    fail(key, " must be a list, not ", shown(list));
  std::vector<std::string> words;
  for (std::string_view word : split(list.text(), ' '))
    if (!word.empty())
      words.emplace_back(word);
  for (const Json &item : list.elements())
    if (item.isString())
      words.emplace_back(item.text());
    else if (const auto number = item.wholeNumber(); takesNumbers && number && *number <= ~0U)
      words.push_back(concat(*number));
    else
      fail(key, " must hold ", takesNumbers ? "numbers or " : "", "names, not ", shown(item));
  return words;
}

/// The driver's own lists are complete, so they leave nothing unknown. What is newer than our
/// grammar is passed over.
void readSpirvQueries(Profile &profile, const Json &device) {
  if (const char *key = "CL_DEVICE_SPIRV_EXTENSIONS_KHR"; device.contains(key)) {
    profile.extensions.others = Support::Unsupported;
    for (const std::string &name : wordsAt(device, key, /*takesNumbers=*/false))
      if (grammar::findExtension(name))
        profile.extensions.listed[name] = Support::Supported;
  }
  if (const char *key = "CL_DEVICE_SPIRV_CAPABILITIES_KHR"; device.contains(key)) {
    profile.capabilities.others = Support::Unsupported;
    for (const std::string &name : wordsAt(device, key, /*takesNumbers=*/true)) {
      const grammar::Spelling *spelling = grammar::capabilities().find(name);
      const std::optional<std::uint32_t> number =
          spelling ? spelling->value : parseNumber<std::uint32_t>(name);
      if (number && grammar::find(static_cast<Capability>(*number)))
        profile.capabilities.listed[*number] = Support::Supported;
    }
  }
}

void readAddressingModels(Profile &profile, const Json &device) {
  const std::optional<std::uint64_t> bits = numberIn(device["CL_DEVICE_ADDRESS_BITS"]);
  if (!bits)
    return;
  for (unsigned width : {32U, 64U})
    profile.features.listed[concat("Physical", width)] =
        bits == width ? Support::Supported : Support::Unsupported;
}

void readHalfAtomics(Profile &profile, const Json &device, const Facts &facts) {
  const Json &features = device["CL_DEVICE_OPENCL_C_FEATURES"];
  const bool isUnstated = facts.contains("cl_ext_float_atomics") && !features.isObject();
  for (std::string_view name : {kHalfAtomicsInGlobalMemory, kHalfAtomicsInLocalMemory})
    if (!features.contains(name))
      profile.features.listed.emplace(name, isUnstated ? Support::Unknown : Support::Unsupported);
}

void readLimits(Profile &profile, const Json &device) {
  profile.limits[Property::WorkGroupSize] = numberIn(device["CL_DEVICE_MAX_WORK_GROUP_SIZE"]);
  profile.limits[Property::WorkGroupMemory] = numberIn(device["CL_DEVICE_LOCAL_MEM_SIZE"]);
  if (const auto sizes = device["CL_DEVICE_MAX_WORK_ITEM_SIZES"].elements(); sizes.size() >= 3) {
    profile.limits[Property::WorkGroupSizeX] = numberIn(sizes[0]);
    profile.limits[Property::WorkGroupSizeY] = numberIn(sizes[1]);
    profile.limits[Property::WorkGroupSizeZ] = numberIn(sizes[2]);
  }
  std::set<unsigned> &subGroupSizes = profile.subGroupSizes.emplace();
  for (const Json &size : device["CL_DEVICE_SUB_GROUP_SIZES_INTEL"].oneOrMany())
    subGroupSizes.insert(numberIn(size).value_or(0));
  subGroupSizes.erase(0);
}

/// Versions of clinfo give the type as a string, or as an object with a list of strings.
bool mentionsCpu(const Json &type) {
  return type.text().find("CPU") != std::string_view::npos ||
         std::ranges::any_of(type.elements(), mentionsCpu) ||
         std::ranges::any_of(type.members(), mentionsCpu);
}

std::optional<Profile> readDevice(const Json &device) {
  const Facts facts = factsOf(device);
  Profile profile{.name = nameForDevice(textAt(device, "CL_DEVICE_NAME")), .api = "opencl"};
  for (Version version; version <= kLatestVersion; ++version.minor)
    if (facts.contains("SPIR-V_" + version.str()))
      profile.limits[Property::SpirvVersion] = version.minor;
  if (profile.limits.empty())
    return std::nullopt;
  profile.kind = mentionsCpu(device["CL_DEVICE_TYPE"]) ? "cpu" : "gpu";
  applyImplications(profile, facts);
  readSpirvQueries(profile, device);
  readAddressingModels(profile, device);
  readHalfAtomics(profile, device, facts);
  readLimits(profile, device);
  return profile;
}

} // namespace

bool isClinfo(const Json &document) { return document.contains("platforms"); }

std::vector<Profile> readClinfo(const Json &document) {
  std::vector<Profile> profiles;
  std::set<std::string> names;
  for (const Json &platform : objectsAt(document, "devices"))
    for (const Json &device : objectsAt(platform, "online"))
      if (std::optional<Profile> profile = readDevice(device)) {
        if (!names.insert(profile->name).second)
          profile->name += concat("-", profiles.size() + 1);
        profiles.push_back(std::move(*profile));
      }
  if (profiles.empty())
    fail("no device in this clinfo output supports SPIR-V: none names it in CL_DEVICE_IL_VERSION");
  return profiles;
}

} // namespace spirv_legal
