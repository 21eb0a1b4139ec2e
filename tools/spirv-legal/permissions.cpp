#include "permissions.h"

#include "system.h"

#include <linux/limits.h>
#include <sstream>
#include <sys/xattr.h>
#include <vector>

namespace spirv_legal::tool {
namespace {

constexpr const char *kAcl = "system.posix_acl_access";

std::vector<std::string> attributesOf(const std::string &path) {
  std::string list(XATTR_LIST_MAX, '\0');
  const ssize_t size = listxattr(path.c_str(), list.data(), list.size());
  if (size < 0 && errno != ENOTSUP)
    failWithErrno("its ACL can't be read");
  std::istringstream stream(list.substr(0, std::max<ssize_t>(size, 0)));
  std::vector<std::string> names;
  for (std::string name; std::getline(stream, name, '\0');)
    names.push_back(name);
  return names;
}

bool copyAttribute(const std::string &path, const std::string &name, int descriptor) {
  std::string value(XATTR_SIZE_MAX, '\0');
  const ssize_t size = getxattr(path.c_str(), name.c_str(), value.data(), value.size());
  return size >= 0 && fsetxattr(descriptor, name.c_str(), value.data(), size, 0) == 0;
}

/// Returns whether there is an ACL.
bool copyAttributes(const std::string &path, int descriptor) {
  // The new file may have taken one from its folder.
  if (fremovexattr(descriptor, kAcl) != 0 && errno != ENODATA && errno != ENOTSUP)
    failWithErrno("its ACL can't be kept");
  const std::vector<std::string> names = attributesOf(path);
  // The other security attributes, such as signatures, describe the old content.
  for (const std::string &name : names)
    if (name.starts_with("user.") || name == "security.selinux")
      copyAttribute(path, name, descriptor);
  // ACLs come last, since one may take away our right to set the rest.
  bool hasAcl = false;
  for (const std::string &name : names)
    if (name.starts_with("system.")) {
      hasAcl = true;
      if (!copyAttribute(path, name, descriptor))
        failWithErrno("its ACL can't be kept");
    }
  return hasAcl;
}

} // namespace

void copyPermissions(const std::string &path, const struct stat &old, int descriptor) {
  const bool hasAcl = copyAttributes(path, descriptor);
  // Any member may set the group, but only root may give a file away.
  constexpr unsigned kUnchanged = -1U;
  const bool keepsGroup = fchown(descriptor, kUnchanged, old.st_gid) == 0;
  const bool groupMatters = hasAcl || (old.st_mode & S_IRWXG) >> 3 != (old.st_mode & S_IRWXO);
  if (!keepsGroup && groupMatters)
    failWithErrno("its group can't be kept");
  const bool keepsOwner = fchown(descriptor, old.st_uid, kUnchanged) == 0;
  const mode_t dropped = (keepsOwner ? 0 : S_ISUID) | (keepsGroup ? 0 : S_ISGID);
  if (fchmod(descriptor, old.st_mode & ALLPERMS & ~dropped) != 0)
    failWithErrno("its mode can't be kept");
}

} // namespace spirv_legal::tool
