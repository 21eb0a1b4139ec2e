#include "open_file.h"

#include "containers/containers.h"

#include <algorithm>
#include <fcntl.h>
#include <tuple>

namespace spirv_legal::tool {
namespace {

auto revisionOf(const struct stat &status) {
  return std::tuple(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

} // namespace

OpenFile::OpenFile(const std::string &path)
    : file_(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY)) {
  if (descriptor() < 0 || fstat(descriptor(), &status_) != 0)
    failWithErrno("can't open the file");
  head_.resize(containers::kHeadBytes);
  head_.resize(read(head_));
}

std::size_t OpenFile::read(std::span<char> into) {
  std::size_t filled = 0;
  while (filled < into.size() && !hasEnded_) {
    const ssize_t got = ::read(descriptor(), into.data() + filled, into.size() - filled);
    if (got < 0 && !awaitRetry(descriptor(), POLLIN))
      failWithErrno("can't read the file");
    filled += std::max<ssize_t>(got, 0);
    hasEnded_ = got == 0;
  }
  return filled;
}

void OpenFile::checkUnchanged() const {
  struct stat now{};
  if (isRegular() && (fstat(descriptor(), &now) != 0 || revisionOf(now) != revisionOf(status_)))
    throw Error("the file changed while it was being read");
}

} // namespace spirv_legal::tool
