// spirv-val's environments. They allow whatever some device of theirs may support.
#include "targets/environments.h"

#include "support/text.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

namespace spirv_legal {
namespace {

using enum Capability;

struct Environment {
  std::string_view name;
  unsigned highestMinor;
};

constexpr Environment kEnvironments[] = {{"spv1.0", 0},
                                         {"spv1.1", 1},
                                         {"spv1.2", 2},
                                         {"spv1.3", 3},
                                         {"spv1.4", 4},
                                         {"spv1.5", 5},
                                         {"spv1.6", 6},
                                         {"vulkan1.0", 0},
                                         {"vulkan1.1", 3},
                                         {"vulkan1.1spv1.4", 4},
                                         {"vulkan1.2", 5},
                                         {"vulkan1.3", 6},
                                         {"vulkan1.4", 6},
                                         {"opencl1.2", 0},
                                         {"opencl1.2embedded", 0},
                                         {"opencl2.0", 0},
                                         {"opencl2.0embedded", 0},
                                         {"opencl2.1", 0},
                                         {"opencl2.1embedded", 0},
                                         {"opencl2.2", 2},
                                         {"opencl2.2embedded", 2},
                                         {"opengl4.0", 0},
                                         {"opengl4.1", 0},
                                         {"opengl4.2", 0},
                                         {"opengl4.3", 0},
                                         {"opengl4.5", 0}};

CapabilitySet openCLCoreCapabilities(std::string_view name) {
  CapabilitySet allowed{Addresses, Linkage,       Kernel,         Vector16, Float16Buffer,
                        Float16,   Float64,       Int16,          Int8,     ImageBasic,
                        Sampled1D, SampledBuffer, LiteralSampler, Image1D,  ImageBuffer};
  if (!name.ends_with("embedded"))
    allowed.insert(Int64);
  if (name >= "opencl2.0")
    allowed.insert({Pipes, Groups, DeviceEnqueue, GenericPointer, ImageReadWrite});
  if (name >= "opencl2.2")
    allowed.insert({SubgroupDispatch, PipeStorage});
  return allowed;
}

void restrictToOpenCL(Profile &profile) {
  const CapabilitySet core = openCLCoreCapabilities(profile.name);
  for (const grammar::Entry &entry : grammar::capabilities().entries()) {
    const auto capability = static_cast<Capability>(entry.value);
    const bool comesByExtension = !entry.isCoreIn({}) && !entry.extensions().empty() &&
                                  !grammar::withImplied({capability}).contains(Shader);
    if (!core.contains(capability) && !comesByExtension)
      profile.capabilities.listed[entry.value] = Support::Unsupported;
  }
}

} // namespace

Version highestVersionIn(std::string_view environment) {
  const auto *found = std::ranges::find(kEnvironments, environment, &Environment::name);
  if (found == std::end(kEnvironments))
    fail("unknown target environment ", quote(environment),
         suggestion(environment, namesIn(kEnvironments, &Environment::name)));
  return {found->highestMinor};
}

Profile environmentProfile(std::string_view name) {
  Profile profile{.name = std::string(name), .source = Profile::Source::Environment};
  const Version highest = highestVersionIn(name);
  if (!name.starts_with("spv"))
    profile.api = name.substr(0, name.find_first_of("1234"));
  if (profile.api == "opencl")
    restrictToOpenCL(profile);
  if (profile.api == "vulkan")
    deriveFromVulkanFeatures(profile);
  profile.limits[Property::SpirvVersion] = highest.minor;
  return profile;
}

} // namespace spirv_legal
