// What a Vulkan Profiles file states of a device, and the target that follows from it.
#pragma once

#include "spirv-legal/target.h"
#include "targets/json.h"
#include "targets/vulkan_registry.h"

namespace spirv_legal {

/// What one of the file's blocks says. It points into the JSON document.
struct Block {
  std::vector<std::pair<FeatureId, Stated>> features;
  std::vector<std::pair<LimitId, std::int64_t>> limits;
  std::vector<std::string_view> extensions;
  std::string_view deviceName;
  std::string_view deviceType;
};

struct Promises {
  /// By FeatureId.
  std::vector<Stated> features = std::vector<Stated>(featureIdCount());
  /// The versions and extensions that have no FeatureId.
  std::set<std::string, std::less<>> otherProviders;
  /// By LimitId.
  std::vector<std::optional<std::int64_t>> limits =
      std::vector<std::optional<std::int64_t>>(limitIdCount());
  std::string_view deviceName;
  std::string_view deviceType;

  /// Takes a version or an extension.
  void addProvider(std::string_view name);
  /// Afterwards it promises what either did.
  void add(const Block &block);
  void add(const Promises &other);
  /// Afterwards it promises what both did.
  void keepCommon(const Promises &other);
};

/// Reads a member of the file's "capabilities". Throws Error.
Block readCapabilityBlock(const Json &block, const std::string &path);

/// What is left unsaid, and isn't required by Vulkan, is unknown on one device. A set of
/// requirements stands for every device that meets it, of which some lack it.
enum class Describes : std::uint8_t { OneDevice, Requirements };

/// The result has no name.
Profile profileFrom(Promises promises, Describes describes);

} // namespace spirv_legal
