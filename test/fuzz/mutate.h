#pragma once

#include <random>
#include <string>

namespace spirv_legal::testing {

/// Changes whole instructions or single operands, so that a binary usually still scans.
std::string mutateModule(const std::string &binary, std::mt19937 &random);

} // namespace spirv_legal::testing
