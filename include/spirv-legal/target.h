// What a device or an environment allows, as plain data.
#pragma once

#include "spirv-legal/version.h"

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal {

/// In rising order, so that what several profiles share is the least.
enum class Support : std::uint8_t { Unsupported, Unknown, Experimental, Supported };

template <typename Key> struct SupportTable {
  std::map<Key, Support, std::less<>> listed;
  Support others = Support::Supported;

  template <typename Name> [[nodiscard]] Support of(const Name &name) const {
    auto found = listed.find(name);
    return found == listed.end() ? others : found->second;
  }
};

/// The numeric limits. SpirvVersion holds the minor version.
enum class Property : std::uint8_t {
  SpirvVersion,
  WorkGroupSize,
  WorkGroupSizeX,
  WorkGroupSizeY,
  WorkGroupSizeZ,
  WorkGroupMemory,
  WorkGroupMemoryGranularity,
};

/// A feature in a target ID. One that the processor lacks has no setting.
enum class Setting : std::uint8_t { Any, On, Off };

/// The limits from one source: a GPU, a family of them, an environment or an extension list.
struct Profile {
  enum class Source : std::uint8_t { Device, Environment, ExtensionList };

  std::string name;
  /// A device's name as its driver spells it, or a Vulkan profile's label; may be empty.
  std::string title;
  /// "intel", "amd" or another lower-case name; may be empty.
  std::string vendor;
  /// "gpu", "cpu" or "fpga"; may be empty.
  std::string kind;
  /// "opencl", "vulkan" or "opengl"; may be empty.
  std::string api;
  /// From a target ID's triple, if it names one other than the usual.
  std::string os;
  Source source = Source::Device;
  /// The extensions that an extension list names with '+'.
  std::set<std::string, std::less<>> requested;

  /// Keyed by number, since capabilities change their names.
  SupportTable<std::uint32_t> capabilities;
  SupportTable<std::string> extensions;
  /// What a Vulkan device has, by Vulkan's names: a boolean feature or property ("shaderInt8"), a
  /// flag or an enumerator of a property ("subgroupSupportedStages.VK_SHADER_STAGE_VERTEX_BIT"), an
  /// extension ("VK_KHR_8bit_storage") or a version ("VK_VERSION_1_2").
  SupportTable<std::string> features;
  /// Vulkan's further limits: "maxPushConstantsSize", "maxMeshWorkGroupSize[0]". Those whose names
  /// start with "min" bound from below. One that is left out bounds nothing, and one without a
  /// value is unknown.
  std::map<std::string, std::optional<std::int64_t>, std::less<>> deviceLimits;
  /// A property that is left out has its default. One without a value is unknown.
  std::map<Property, std::optional<std::uint64_t>> limits;
  /// Without a value any size will do. An empty set means that they are unknown.
  std::optional<std::set<unsigned>> subGroupSizes;
  /// xnack and sramecc where they can be switched, and whatever else the target ID sets.
  std::map<std::string, Setting> settings;
  /// Those of a generic target.
  std::vector<Profile> members;

  /// An environment or an extension list allows what a given device may lack.
  [[nodiscard]] bool isDevice() const { return source == Source::Device; }
  [[nodiscard]] bool isExtensionList() const { return source == Source::ExtensionList; }
  /// The canonical target ID.
  [[nodiscard]] std::string id() const;
};

/// The intersection of its profiles. With none, it allows everything.
struct Target {
  std::vector<Profile> profiles;

  [[nodiscard]] Version highestVersion() const;
};

// These throw Error.

/// Takes lists in llc's syntax, such as "+A,+B" and "all,-A". Later lists amend earlier ones.
Profile extensionListProfile(const std::vector<std::string> &lists);
/// Takes one of spirv-val's names, such as "vulkan1.3".
Profile environmentProfile(std::string_view name);

} // namespace spirv_legal
