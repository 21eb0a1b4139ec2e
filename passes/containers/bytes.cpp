#include "containers/bytes.h"

#include <algorithm>

namespace spirv_legal::containers {
namespace {

constexpr std::uint64_t kBlockBytes = 4096;

void require(bool isInRange) {
  if (!isInRange)
    failAsCutShort();
}

} // namespace

void failAsCutShort() {
  throw Damage("is cut short: its header describes more bytes than there are");
}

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

const char *Slice::inMemory() const {
  const char *const whole = whole_->inMemory();
  return whole ? whole + offset_ : nullptr;
}

void MemorySource::read(std::uint64_t offset, std::span<char> into) const {
  require(isWithin(*this, offset, into.size()));
  bytes_.copy(into.data(), into.size(), offset);
}

Buffered::Buffered(const Source &source, std::size_t blockBytes)
    : source_(&source), size_(source.size()), blockBytes_(blockBytes) {
  if (const char *const bytes = source.inMemory())
    block_ = {bytes, size_};
}

void Buffered::read(std::uint64_t offset, std::span<char> into) const {
  require(isWithin(*this, offset, into.size()));
  from(offset, into.size()).copy(into.data(), into.size());
}

void Buffered::load(std::uint64_t offset, std::size_t least) const {
  const std::size_t size = std::min<std::uint64_t>(least + blockBytes_, size_ - offset);
  block_ = {};
  if (storage_.size() < size)
    storage_.resize(size);
  source_->read(offset, std::span(storage_).first(size));
  block_ = std::string_view(storage_).substr(0, size);
  start_ = offset;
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
  return std::string(nameIn(bytesUpTo(source, offset, kMaxNameBytes)));
}

std::string_view nameIn(std::string_view bytes) {
  bytes = bytes.substr(0, kMaxNameBytes);
  return bytes.substr(0, bytes.find('\0'));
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
