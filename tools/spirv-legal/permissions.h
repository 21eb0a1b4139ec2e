#pragma once

#include <string>
#include <sys/stat.h>

namespace spirv_legal::tool {

/// Gives a new file the owner, group, mode, ACL and extended attributes of the one at `path`, whose
/// status is `old`. Throws Error rather than change what the group or the ACL allows.
void copyPermissions(const std::string &path, const struct stat &old, int descriptor);

} // namespace spirv_legal::tool
