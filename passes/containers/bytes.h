// Reading numbers and text from a Source, within its bounds.
#pragma once

#include "containers/containers.h"
#include "spirv-legal/error.h"

#include <algorithm>
#include <array>
#include <bit>

namespace spirv_legal::containers {

/// One part can't be decoded. Unlike another Error, it doesn't end the search of the file.
class Damage : public Error {
public:
  using Error::Error;
};

enum class ByteOrder : std::uint8_t { Little, Big };

/// Longer names are cut, so that many parts which share one can't multiply the work.
inline constexpr std::uint64_t kMaxNameBytes = 1024;

/// A range of another source. Throws Damage if it isn't within that.
class Slice final : public Source {
public:
  Slice(const Source &whole, std::uint64_t offset, std::uint64_t size);
  /// From the offset to the end.
  Slice(const Source &whole, std::uint64_t offset);
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] const char *inMemory() const override;

private:
  const Source *whole_;
  std::uint64_t offset_, size_;
};

/// Bytes that are in memory, and outlive it.
class MemorySource final : public Source {
public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  void read(std::uint64_t offset, std::span<char> into) const override;
  [[nodiscard]] const char *inMemory() const override { return bytes_.data(); }

private:
  std::string_view bytes_;
};

/// Keeps the last block that was read, for what is read in many small pieces.
class Buffered final : public Source {
public:
  explicit Buffered(const Source &source, std::size_t blockBytes = 4096);
  Buffered(const Buffered &) = delete;
  Buffered &operator=(const Buffered &) = delete;
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  void read(std::uint64_t offset, std::span<char> into) const override;

  /// The rest of the block from an offset on: `least` bytes or more, unless the source ends first.
  /// Valid until the next use of this object.
  [[nodiscard]] std::string_view from(std::uint64_t offset, std::size_t least) const {
    if (offset >= size_)
      return {};
    if (offset < start_ ||
        offset + std::min<std::uint64_t>(least, size_ - offset) > start_ + block_.size())
      load(offset, least);
    return block_.substr(offset - start_);
  }

private:
  void load(std::uint64_t offset, std::size_t least) const;

  const Source *source_;
  std::uint64_t size_;
  std::size_t blockBytes_;
  mutable std::string storage_;
  mutable std::string_view block_;
  mutable std::uint64_t start_ = 0;
};

/// Throws the Damage for a header that describes more bytes than there are.
[[noreturn]] void failAsCutShort();
inline bool isWithin(const Source &source, std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t whole = source.size();
  return offset <= whole && size <= whole - offset;
}
/// Throws Damage if the source ends too soon.
std::string bytesAt(const Source &source, std::uint64_t offset, std::uint64_t size);
/// As many of these bytes as there are.
std::string bytesUpTo(const Source &source, std::uint64_t offset, std::uint64_t size);
/// The name that a null byte ends. Empty if the offset is out of range.
std::string nameAt(const Source &source, std::uint64_t offset);
/// The name that a null byte or the end of the bytes ends.
std::string_view nameIn(std::string_view bytes);
/// Of at most 8 bytes. Throws Damage if the bytes end too soon.
inline std::uint64_t numberAt(std::string_view bytes, std::size_t offset, std::size_t width,
                              ByteOrder order = ByteOrder::Little) {
  if (offset + width > bytes.size())
    failAsCutShort();
  std::array<char, sizeof(std::uint64_t)> padded{};
  std::copy_n(&bytes[offset], width, padded.begin());
  const auto number = std::bit_cast<std::uint64_t>(padded);
  const bool isBig = order == ByteOrder::Big;
  const bool isNative = isBig == (std::endian::native == std::endian::big);
  return (isNative ? number : __builtin_bswap64(number)) >> (isBig ? 64 - (8 * width) : 0);
}
/// The offset of the next byte that isn't zero, or the source's size.
std::uint64_t skipPadding(const Source &source, std::uint64_t offset);

} // namespace spirv_legal::containers
