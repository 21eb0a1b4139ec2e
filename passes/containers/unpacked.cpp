#include "containers/unpacked.h"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <new>

namespace spirv_legal::containers {
namespace {

/// A cursor keeps between one and two times this much of what it decoded last.
constexpr std::size_t kKeptBytes = 2U << 20;
constexpr std::size_t kMaxStepBytes = 128U << 10;
/// Searching, measuring a module and copying it each go forward, so a cursor for each keeps the
/// work linear where modules are larger than what is kept.
constexpr std::size_t kMaxCursors = 4;

class Decoder {
public:
  Decoder() = default;
  Decoder(const Decoder &) = delete;
  Decoder &operator=(const Decoder &) = delete;
  virtual ~Decoder() = default;
  /// Drops what it used from the front of both. Returns whether the stream has ended.
  virtual bool decode(std::string_view &input, std::span<char> &output) = 0;
};

class ZstdDecoder final : public Decoder {
public:
  ZstdDecoder() {
    if (context_ == nullptr)
      throw std::bad_alloc();
  }
  ~ZstdDecoder() override { ZSTD_freeDCtx(context_); }

  bool decode(std::string_view &input, std::span<char> &output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge)
      throw Damage("can't be unpacked: its zstd window is larger than the limit of 128 MiB");
    if (ZSTD_isError(status) != 0)
      throw Damage(std::string("can't be unpacked: zstd: ") + ZSTD_getErrorName(status));
    input.remove_prefix(from.pos);
    output = output.subspan(to.pos);
    return status == 0;
  }

private:
  ZSTD_DCtx *context_ = ZSTD_createDCtx();
};

class ZlibDecoder final : public Decoder {
public:
  ZlibDecoder() {
    if (inflateInit(&stream_) != Z_OK)
      throw std::bad_alloc();
  }
  ~ZlibDecoder() override { inflateEnd(&stream_); }

  bool decode(std::string_view &input, std::span<char> &output) override {
    stream_.next_in = reinterpret_cast<const Bytef *>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef *>(output.data());
    stream_.avail_out = static_cast<uInt>(output.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR)
      throw Damage(std::string("can't be unpacked: zlib: ") +
                   (stream_.msg != nullptr ? stream_.msg : zError(status)));
    input.remove_prefix(input.size() - stream_.avail_in);
    output = output.last(stream_.avail_out);
    return status == Z_STREAM_END;
  }

private:
  z_stream stream_{};
};

std::unique_ptr<Decoder> makeDecoder(Compression compression) {
  if (compression == Compression::Zstd)
    return std::make_unique<ZstdDecoder>();
  return std::make_unique<ZlibDecoder>();
}

} // namespace

/// A decoder that only goes forward, and its latest output.
class Unpacked::Cursor {
public:
  Cursor(const Source &packed, Compression compression, Search &search)
      : packed_(&packed), search_(&search), decoder_(makeDecoder(compression)) {}

  [[nodiscard]] std::uint64_t start() const { return start_; }
  [[nodiscard]] std::uint64_t end() const { return start_ + kept_.size(); }
  [[nodiscard]] std::string_view kept() const { return kept_; }
  [[nodiscard]] bool hasEnded() const { return hasEnded_; }
  [[nodiscard]] std::uint64_t consumed() const { return fetched_ - unread_.size(); }

  /// Decodes some more, and returns how much.
  std::size_t advance() {
    // Steps start small, since most streams are, and many are only looked at.
    step_ = std::min(2 * step_, kMaxStepBytes);
    if (unread_.empty()) {
      unread_ = input_ = bytesUpTo(*packed_, fetched_, step_);
      fetched_ += input_.size();
    }
    if (kept_.size() + step_ > 2 * kKeptBytes) {
      start_ += kept_.size() - kKeptBytes;
      kept_.erase(0, kept_.size() - kKeptBytes);
    }
    const std::size_t offered = unread_.size();
    kept_.resize(kept_.size() + step_);
    std::span<char> room = std::span(kept_).last(step_);
    search_->countDecoding(offered < step_ ? step_ : offered);
    hasEnded_ = decoder_->decode(unread_, room);
    kept_.resize(kept_.size() - room.size());
    if (!hasEnded_ && offered == 0 && room.size() == step_)
      throw Damage("is cut short: its compressed data has no end");
    return step_ - room.size();
  }

private:
  const Source *packed_;
  Search *search_;
  std::unique_ptr<Decoder> decoder_;
  std::string input_, kept_;
  std::string_view unread_;
  std::uint64_t fetched_ = 0, start_ = 0;
  std::size_t step_ = 128;
  bool hasEnded_ = false;
};

Unpacked::Unpacked(const Source &packed, Compression compression,
                   std::optional<std::uint64_t> statedSize, Search &search)
    : packed_(&packed), compression_(compression), search_(&search) {
  search.requireRoomToUnpack(statedSize.value_or(0));
  auto cursor = std::make_unique<Cursor>(packed, compression, search);
  while (!cursor->hasEnded() && (!statedSize || cursor->end() <= *statedSize))
    search.countUnpacked(cursor->advance());
  size_ = cursor->end();
  packedSize_ = cursor->consumed();
  if (statedSize && size_ != *statedSize)
    throw Damage("doesn't unpack to the " + std::to_string(*statedSize) +
                 " bytes that its header states");
  if (cursor->start() == 0)
    cursors_.push_back(std::move(cursor));
}

Unpacked::~Unpacked() = default;

Unpacked::Cursor &Unpacked::cursorFor(std::uint64_t offset) const {
  auto nearest = cursors_.end();
  for (auto cursor = cursors_.begin(); cursor != cursors_.end(); ++cursor)
    if ((*cursor)->start() <= offset &&
        (nearest == cursors_.end() || (*cursor)->end() > (*nearest)->end()))
      nearest = cursor;
  if (nearest != cursors_.end()) {
    std::rotate(nearest, nearest + 1, cursors_.end());
  } else {
    if (cursors_.size() == kMaxCursors)
      cursors_.erase(cursors_.begin());
    cursors_.push_back(std::make_unique<Cursor>(*packed_, compression_, *search_));
  }
  return *cursors_.back();
}

void Unpacked::read(std::uint64_t offset, std::span<char> into) const {
  Cursor &cursor = cursorFor(offset);
  while (!into.empty()) {
    if (offset < cursor.end()) {
      const std::size_t copied =
          cursor.kept().copy(into.data(), into.size(), offset - cursor.start());
      offset += copied;
      into = into.subspan(copied);
    } else if (cursor.hasEnded()) {
      throw Error("the file changed while it was read");
    } else {
      cursor.advance();
    }
  }
}

std::string Unpacked::head(const Source &packed, Compression compression, Search &search) {
  Cursor cursor(packed, compression, search);
  try {
    while (!cursor.hasEnded() && cursor.end() < kHeadBytes)
      cursor.advance();
  } catch (const Damage &) {
    return {};
  }
  return std::string(cursor.kept().substr(0, kHeadBytes));
}

} // namespace spirv_legal::containers
