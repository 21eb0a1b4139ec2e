#pragma once

#include "spirv-legal/target.h"
#include "targets/json.h"

namespace spirv_legal {

bool isClinfo(const Json &document);
/// Reads the devices that take SPIR-V from the output of `clinfo --json`.
std::vector<Profile> readClinfo(const Json &document);

} // namespace spirv_legal
