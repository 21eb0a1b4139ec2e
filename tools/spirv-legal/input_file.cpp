#include "input_file.h"

#include "spirv-legal/limits.h"
#include "system.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/mman.h>
#include <tuple>

namespace spirv_legal::tool {
namespace {

void checkSize(std::size_t size) {
  if (size > kMaxInputBytes)
    throw Error("the input is larger than the limit of " + std::to_string(kMaxInputBytes >> 20) +
                " MiB");
}

auto revisionOf(const struct stat &status) {
  return std::tuple(status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

} // namespace

InputFile::InputFile(const std::string &path) {
  const Descriptor file(path == "-" ? dup(STDIN_FILENO)
                                    : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY));
  struct stat before{};
  if (file.number() < 0 || fstat(file.number(), &before) != 0)
    failWithErrno("can't open the file");
  checkSize(before.st_size);
  // The spare byte lets the read that finds the end go without growing the buffer.
  allocate(before.st_size + 1);
  readAll(file.number());
  struct stat after{};
  if (S_ISREG(before.st_mode) &&
      (fstat(file.number(), &after) != 0 || revisionOf(after) != revisionOf(before)))
    throw Error("the file changed while it was being read");
}

void InputFile::allocate(std::size_t capacity) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  // Copying into huge pages is about as quick as mapping the file. Small ones take a fault each.
  const bool isLarge = capacity >= kHugePage / 4;
  capacity_ = isLarge ? (capacity + kHugePage - 1) / kHugePage * kHugePage : capacity;
  buffer_.reset(static_cast<char *>(isLarge ? std::aligned_alloc(kHugePage, capacity_)
                                            : std::malloc(capacity_)));
  if (!buffer_)
    throw std::bad_alloc();
  if (isLarge)
    madvise(buffer_.get(), capacity_, MADV_HUGEPAGE);
}

/// realloc() moves a large block by remapping it, so a long stream is never held twice.
void InputFile::grow() {
  constexpr std::size_t kLeastStep = std::size_t{64} << 10;
  capacity_ = std::min(capacity_ + std::max(capacity_ / 4, kLeastStep), kMaxInputBytes + 1);
  char *const old = buffer_.release();
  void *const grown = std::realloc(old, capacity_);
  buffer_.reset(grown ? static_cast<char *>(grown) : old);
  if (!grown)
    throw std::bad_alloc();
}

void InputFile::readAll(int descriptor) {
  for (ssize_t got = 0; (got = read(descriptor, buffer_.get() + size_, capacity_ - size_)) != 0;) {
    if (got < 0 && !awaitRetry(descriptor, POLLIN))
      failWithErrno("can't read the file");
    size_ += std::max<ssize_t>(got, 0);
    checkSize(size_);
    if (size_ == capacity_)
      grow();
  }
}

} // namespace spirv_legal::tool
