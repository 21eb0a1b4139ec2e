#pragma once

#include "spirv-legal/target.h"

namespace spirv_legal {

/// The generic target that an AMD ID without a processor stands for.
constexpr std::string_view kAmdWildcard = "amdgcn-generic";
/// HIP's name for SPIR-V, which the runtime compiles for whichever processor it finds.
constexpr std::string_view kHipSpirv = "amdgcnspirv";

bool isOrCovers(const Profile &family, std::string_view name);

/// Why code built for `code` doesn't serve `device`; empty if it does.
std::string whyNotServed(const Profile &code, const Profile &device);

} // namespace spirv_legal
