// What a Vulkan Profiles file states of a device, and the target that follows from it.
#pragma once

#include "spirv-legal/target.h"
#include "targets/json.h"

namespace spirv_legal {

struct Promises {
  /// With versions and extensions, as in Profile::features.
  std::map<std::string, bool, std::less<>> features;
  std::map<std::string, std::int64_t, std::less<>> limits;
  std::string deviceName;
  std::string deviceType;

  /// Afterwards it promises what either did.
  void add(const Promises &other);
  /// Afterwards it promises what both did.
  void keepCommon(const Promises &other);
};

/// Fails with the key's path unless the value fits.
void expectKey(bool fits, std::string_view path, std::string_view expected, const Json &value);

/// Reads a member of the file's "capabilities". Throws Error.
Promises readCapabilityBlock(const Json &block, const std::string &path);

/// What is left unsaid, and isn't required by Vulkan, is unknown on one device. A set of
/// requirements stands for every device that meets it, of which some lack it.
enum class Describes : std::uint8_t { OneDevice, Requirements };

/// The result has no name.
Profile profileFrom(Promises promises, Describes describes);

} // namespace spirv_legal
