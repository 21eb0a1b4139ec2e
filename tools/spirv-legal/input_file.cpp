#include "input_file.h"

#include "spirv-legal/limits.h"
#include "system.h"

#include <algorithm>
#include <sys/mman.h>

namespace spirv_legal::tool {
namespace {

void checkSize(std::size_t size) {
  if (size > kMaxInputBytes)
    throw Error("the input is larger than the limit of " + std::to_string(kMaxInputBytes >> 20) +
                " MiB");
}

} // namespace

InputFile::InputFile(const std::string &path) {
  OpenFile file(path);
  readAll(file);
}

InputFile::InputFile(OpenFile &file) { readAll(file); }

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

void InputFile::readAll(OpenFile &file) {
  checkSize(file.size());
  // The spare byte lets the read that finds the end go without growing the buffer.
  allocate(std::max(file.size(), file.head().size()) + 1);
  size_ = file.head().copy(buffer_.get(), capacity_);
  while (true) {
    size_ += file.read({buffer_.get() + size_, capacity_ - size_});
    checkSize(size_);
    if (size_ < capacity_)
      break;
    grow();
  }
  file.checkUnchanged();
}

} // namespace spirv_legal::tool
