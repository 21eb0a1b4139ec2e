#pragma once

#include "api/pipeline.h"

namespace spirv_legal {

inline constexpr Rule kInvalid{"spirv-val", "SPIRV-Tools' validator rejects the module"};
inline constexpr Rule kNotValidated{"not-validated",
                                    "SPIRV-Tools' validator can't check the module"};

/// Runs SPIRV-Tools' validator on a copy without the bfloat16 arithmetic that it can't parse.
/// Each Vulkan device of the target sets the validator's options by its features.
std::optional<Problem> validate(const Draft &draft, const Options &options);

} // namespace spirv_legal
