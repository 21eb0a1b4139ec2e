#pragma once

#include "spirv-legal/target.h"

#include <span>
#include <string>

namespace spirv_legal {

/// A target file with one entry for each profile. A generic's members must be among them.
std::string writeProfiles(std::span<const Profile> profiles);

} // namespace spirv_legal
