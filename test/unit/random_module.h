#pragma once

#include <random>
#include <string>
#include <vector>

namespace spirv_legal::testing {

/// The operands of the OpTypeFloat of the narrow type in a generated module.
inline constexpr std::string_view kBFloat16Operands = "16 BFloat16KHR";

/// Assembly for a random kernel or shader that moves, converts and perhaps computes in bfloat16. It
/// declares more than it needs, and would be valid with half in place of bfloat16.
std::string generateModule(std::mt19937 &random);

/// Kernels that call one another, in cycles too, each with a work-group variable of its own.
struct CallGraph {
  std::string text;
  /// For each kernel, the size of the variables that it reaches.
  std::vector<std::uint64_t> workGroupBytes;
};
CallGraph generateCallGraph(std::mt19937 &random);

} // namespace spirv_legal::testing
