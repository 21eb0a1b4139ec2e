#pragma once

#include "spirv-legal/target.h"

#include <span>

namespace spirv_legal {

/// One target file with a target for each of one or more devices, none of them generic. A name that
/// is taken gets the suffix "-2", "-3" and so on. Throws Error.
std::string writeTargetFile(std::span<const Profile> devices);

} // namespace spirv_legal
