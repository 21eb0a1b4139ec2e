// The targets of data/intel.json and data/amd.json, from tables that the build makes of them.
#pragma once

#include "spirv-legal/catalog.h"

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace spirv_legal {

/// What a row of the tables sets. A target is a run of rows, each with a name, a number or both.
enum class BuiltInField : std::uint8_t {
  Name,
  Alias,
  Title,
  Vendor,
  Kind,
  Api,
  Capability,
  OtherCapabilities,
  Extension,
  OtherExtensions,
  Feature,
  OtherFeatures,
  DeviceLimit,
  Limit,
  SubGroupSizes,
  SubGroupSize,
  Mode,
  Member,
};

/// By its name or an alias.
std::optional<Profile> findBuiltIn(std::string_view name);
std::vector<Catalog::Entry> builtInEntries();

} // namespace spirv_legal
