// Finds modules among other bytes. No walk passes the start of the next module, so time is linear.
#include "containers/bytes.h"
#include "containers/embedded.h"
#include "containers/embedded_layout.h"
#include "containers/magic.h"

#include <algorithm>
#include <cstring>
#include <vector>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{16} << 10;
/// How far past an instruction a walk searches for the next module at one go.
constexpr std::size_t kLookAheadBytes = 4096;
constexpr std::size_t kHeaderBytes = 5 * sizeof(Word);
/// The header and the first word after it.
constexpr std::size_t kStartBytes = kHeaderBytes + sizeof(Word);

Word wordAt(std::string_view bytes, std::size_t index, bool isSwapped) {
  Word word = 0;
  std::memcpy(&word, bytes.data() + (index * sizeof(Word)), sizeof(Word));
  return isSwapped ? __builtin_bswap32(word) : word;
}

struct Header {
  bool isSwapped;
  Id bound;
};

std::optional<Header> headerOf(std::string_view bytes) {
  const bool isSwapped = wordAt(bytes, 0, false) != kMagicNumber;
  const auto word = [&](std::size_t index) { return wordAt(bytes, index, isSwapped); };
  const bool isVersionOne = (word(1) & 0xFFFF00FF) == 0x10000;
  if (word(0) != kMagicNumber || !isVersionOne || word(3) == 0 || word(4) != 0 ||
      !Layout::canStartWith(word(5)))
    return std::nullopt;
  return Header{isSwapped, word(3)};
}

/// The first place where a module starts, or else the number of places tried.
std::size_t findStart(std::string_view bytes, std::size_t places) {
  for (std::size_t place = 0; place < places; ++place) {
    const std::size_t skipped = findMagic(bytes.substr(place, places - place + sizeof(Word) - 1));
    if (skipped == std::string_view::npos)
      break;
    place += skipped;
    if (headerOf(bytes.substr(place)))
      return place;
  }
  return places;
}

class Scanner {
public:
  struct Walk {
    /// Past the last instruction that belongs to the module.
    std::uint64_t end;
    bool isWhole, isModule;
  };

  Scanner(const Source &source, Extent range)
      : end_(range.offset + range.size), source_(source, 0, end_), searched_(source_, kChunkBytes),
        walked_(source_, kChunkBytes) {}

  std::optional<std::uint64_t> firstStartIn(std::uint64_t from, std::uint64_t to) {
    while (from < to && from + kStartBytes <= end_) {
      const std::string_view bytes = searched_.from(from, kStartBytes);
      const auto places = std::min<std::uint64_t>(bytes.size() - kStartBytes + 1, to - from);
      const std::size_t place = findStart(bytes, places);
      if (place < places)
        return from + place;
      from += places;
    }
    return std::nullopt;
  }

  Walk walk(std::uint64_t start) {
    const std::optional<Header> header =
        start + kStartBytes <= end_ ? headerOf(walked_.from(start, kStartBytes)) : std::nullopt;
    if (!header)
      return {start, false, false};
    Layout layout(header->bound);
    std::uint64_t at = start + kHeaderBytes;
    std::uint64_t end = at;
    clearTo_ = start + 1;
    bool isCut = true;
    while (at + sizeof(Word) <= end_) {
      const Word first = wordAt(walked_.from(at, sizeof(Word)), 0, header->isSwapped);
      const std::uint64_t next = at + ((first >> 16) * sizeof(Word));
      const auto op = static_cast<Op>(first & 0xFFFF);
      // The data of a constant may be anything, even another module.
      const bool isData = at == end && (op == Op::ConstantDataKHR || op == Op::SpecConstantDataKHR);
      isCut = at == end && next > end_ && Layout::canStartWith(first);
      if (next == at || next > end_ || !isClearTo(isData ? at + 1 : next))
        break;
      const Layout::Step step = layout.take(read(at, first >> 16, header->isSwapped));
      if (step == Layout::Step::Belongs) {
        end = next;
        clearTo_ = std::max(clearTo_, end);
      } else if (step == Layout::Step::Stop || !isClearTo(next)) {
        break;
      }
      at = next;
      isCut = at == end;
    }
    const bool endsInPreamble = isCut && end > start + kHeaderBytes;
    return {end, layout.isWhole(), layout.isPastPreamble() || endsInPreamble};
  }

private:
  /// Whether no other module starts between the one being walked and `offset`.
  bool isClearTo(std::uint64_t offset) {
    if (clearTo_ < offset)
      clearTo_ =
          firstStartIn(clearTo_, offset + kLookAheadBytes).value_or(offset + kLookAheadBytes);
    return offset <= clearTo_;
  }

  std::span<const Word> read(std::uint64_t offset, std::size_t count, bool isSwapped) {
    const std::string_view bytes = walked_.from(offset, count * sizeof(Word));
    words_.resize(count);
    for (std::size_t index = 0; index < count; ++index)
      words_[index] = wordAt(bytes, index, isSwapped);
    return words_;
  }

  std::uint64_t end_, clearTo_ = 0;
  Slice source_;
  Buffered searched_, walked_;
  std::vector<Word> words_;
};

} // namespace

bool hasModuleHeader(std::string_view bytes) {
  return bytes.size() >= kStartBytes && headerOf(bytes);
}

std::optional<std::uint64_t> moduleSizeAt(const Source &source, Extent range) {
  const Scanner::Walk walk = Scanner(source, range).walk(range.offset);
  if (!walk.isWhole)
    return std::nullopt;
  return walk.end - range.offset;
}

void forEachEmbeddedModule(const Source &source, Extent range, const ModuleVisitor &visit) {
  forEachEmbeddedModule(source, range, {&range, 1}, visit);
}

void forEachEmbeddedModule(const Source &source, Extent range, std::span<const Extent> starts,
                           const ModuleVisitor &visit) {
  Scanner scanner(source, range);
  std::uint64_t from = range.offset;
  for (const Extent part : starts)
    while (const auto start =
               scanner.firstStartIn(std::max(from, part.offset), part.offset + part.size)) {
      const Scanner::Walk walk = scanner.walk(*start);
      if (walk.isModule)
        visit({*start, walk.end - *start}, walk.isWhole);
      from = walk.end > *start + kHeaderBytes ? walk.end : *start + 1;
    }
}

} // namespace spirv_legal::containers
