// Compressed data as a Source, decoded as it is read.
#pragma once

#include "containers/search.h"

#include <memory>
#include <optional>

namespace spirv_legal::containers {

enum class Compression : std::uint8_t { Zlib, Zstd };

class Unpacked final : public Source {
public:
  /// Decodes the stream at the start of `packed` once, so that damaged data is never read as a
  /// module. Throws Damage if it is damaged or doesn't have the stated size.
  Unpacked(const Source &packed, Compression compression, std::optional<std::uint64_t> statedSize,
           Search &search);
  ~Unpacked() override;

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  [[nodiscard]] std::uint64_t packedSize() const { return packedSize_; }
  void read(std::uint64_t offset, std::span<char> into) const override;

  /// The first bytes that the stream unpacks to. Empty if it is damaged there.
  static std::string head(const Source &packed, Compression compression, Search &search);

private:
  class Cursor;
  Cursor &cursorFor(std::uint64_t offset) const;

  const Source *packed_;
  Compression compression_;
  Search *search_;
  std::uint64_t size_ = 0, packedSize_ = 0;
  /// The one that was used last is at the back.
  mutable std::vector<std::unique_ptr<Cursor>> cursors_;
};

} // namespace spirv_legal::containers
