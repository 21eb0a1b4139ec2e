// What must hold for any input at all. The fuzzers and the seeded tests both check these.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace spirv_legal::testing {

/// Throws std::logic_error if the input breaks the property.
using Property = void (*)(std::string_view input);

/// By name: binary, text, fix, trim, legalize, prune, target-id, selector and target-file.
const std::map<std::string, Property, std::less<>> &properties();

/// Whether it starts like a binary in host byte order.
bool isBinary(std::string_view input);
std::string withOtherByteOrder(std::string_view bytes);

} // namespace spirv_legal::testing
