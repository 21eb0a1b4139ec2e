// Reading numbers and text from a Source, within its bounds.
#pragma once

#include "containers/containers.h"
#include "spirv-legal/error.h"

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

private:
  const Source *whole_;
  std::uint64_t offset_, size_;
};

/// Keeps the last block that was read, for a table that is read a field at a time.
class Buffered final : public Source {
public:
  explicit Buffered(const Source &source) : source_(&source) {}
  [[nodiscard]] std::uint64_t size() const override { return source_->size(); }
  void read(std::uint64_t offset, std::span<char> into) const override;

private:
  const Source *source_;
  mutable std::string block_;
  mutable std::uint64_t start_ = 0;
};

bool isWithin(const Source &source, std::uint64_t offset, std::uint64_t size);
/// Throws Damage if the source ends too soon.
std::string bytesAt(const Source &source, std::uint64_t offset, std::uint64_t size);
/// As many of these bytes as there are.
std::string bytesUpTo(const Source &source, std::uint64_t offset, std::uint64_t size);
/// The name that a null byte ends. Empty if the offset is out of range.
std::string nameAt(const Source &source, std::uint64_t offset);
/// Throws Damage if the bytes end too soon.
std::uint64_t numberAt(std::string_view bytes, std::size_t offset, std::size_t width,
                       ByteOrder order = ByteOrder::Little);
/// The offset of the next byte that isn't zero, or the source's size.
std::uint64_t skipPadding(const Source &source, std::uint64_t offset);

} // namespace spirv_legal::containers
