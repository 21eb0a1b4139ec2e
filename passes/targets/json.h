#pragma once

#include "spirv-legal/target.h"

#include <nlohmann/json.hpp>
#include <optional>
#include <string_view>

namespace spirv_legal {

using Json = nlohmann::json;

struct ParsedJson {
  Json value;
  /// The first key that some object repeats; the value holds only its last occurrence.
  std::string repeatedKey;
};

/// For users' files. Throws Error.
ParsedJson parseJson(std::string_view text);

/// Null unless `object` is an object with that key.
const Json &memberOf(const Json &object, std::string_view key);

/// Takes 256.0 as well as 256, since some writers of JSON have only one kind of number.
std::optional<std::uint64_t> wholeNumber(const Json &value);

/// Takes the limits in x, y and z from a driver's list of at least three.
void readWorkGroupSizes(Profile &profile, const Json &sizes);

/// For a message, cut short if it is long.
std::string shown(const Json &value);

/// Lower case, with a dash for each run of other characters, so that it fits in a target ID.
std::string nameForDevice(std::string_view deviceName);

} // namespace spirv_legal
