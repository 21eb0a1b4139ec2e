#include "containers/bytes.h"

#include <algorithm>

namespace spirv_legal::containers {
namespace {

constexpr std::uint64_t kBlockBytes = 4096;

void require(bool isInRange) {
  if (!isInRange)
    throw Damage("is cut short: its header describes more bytes than there are");
}

} // namespace

Slice::Slice(const Source &whole, std::uint64_t offset, std::uint64_t size)
    : whole_(&whole), offset_(offset), size_(size) {
  require(isWithin(whole, offset, size));
}

Slice::Slice(const Source &whole, std::uint64_t offset)
    : Slice(whole, offset, whole.size() - offset) {}

void Slice::read(std::uint64_t offset, std::span<char> into) const {
  require(isWithin(*this, offset, into.size()));
  whole_->read(offset_ + offset, into);
}

void Buffered::read(std::uint64_t offset, std::span<char> into) const {
  require(isWithin(*this, offset, into.size()));
  if (offset < start_ || offset + into.size() > start_ + block_.size()) {
    block_ = bytesUpTo(*source_, offset, std::max<std::uint64_t>(kBlockBytes, into.size()));
    start_ = offset;
  }
  block_.copy(into.data(), into.size(), offset - start_);
}

bool isWithin(const Source &source, std::uint64_t offset, std::uint64_t size) {
  return offset <= source.size() && size <= source.size() - offset;
}

std::string bytesAt(const Source &source, std::uint64_t offset, std::uint64_t size) {
  require(isWithin(source, offset, size));
  std::string bytes(size, '\0');
  source.read(offset, bytes);
  return bytes;
}

std::string bytesUpTo(const Source &source, std::uint64_t offset, std::uint64_t size) {
  if (offset >= source.size())
    return {};
  return bytesAt(source, offset, std::min(size, source.size() - offset));
}

std::string nameAt(const Source &source, std::uint64_t offset) {
  std::string name = bytesUpTo(source, offset, kMaxNameBytes);
  name.resize(std::min(name.size(), name.find('\0')));
  return name;
}

std::uint64_t numberAt(std::string_view bytes, std::size_t offset, std::size_t width,
                       ByteOrder order) {
  require(offset + width <= bytes.size());
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < width; ++i)
    number = number << 8 | static_cast<unsigned char>(
                               bytes[offset + (order == ByteOrder::Big ? i : width - 1 - i)]);
  return number;
}

std::uint64_t skipPadding(const Source &source, std::uint64_t offset) {
  for (std::uint64_t step = 64; offset < source.size();
       step = std::min(2 * step, 16 * kBlockBytes)) {
    const std::string block = bytesUpTo(source, offset, step);
    // Equal to itself a byte further on: memcmp is far quicker than a search.
    if (block[0] != '\0' || block.compare(1, block.size(), block, 0, block.size() - 1) != 0)
      return offset + block.find_first_not_of('\0');
    offset += block.size();
  }
  return source.size();
}

} // namespace spirv_legal::containers
