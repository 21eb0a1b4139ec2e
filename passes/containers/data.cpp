// One pass over a program's data, for the magic numbers of modules and containers at once.
#include "containers/embedded.h"
#include "containers/formats.h"

#include <algorithm>
#include <array>

namespace spirv_legal::containers {
namespace {

constexpr std::array kMagics{kModuleMagic,           kSwappedModuleMagic, kBundleMagic,
                             kCompressedBundleMagic, kOffloadBinaryMagic, kZstdMagic};
constexpr std::uint64_t kChunkBytes = 128U << 10;

/// Four bytes hold three pairs, so a look at every third pair of the data meets each magic number.
constexpr std::size_t kStride = 3;
/// Few enough for the first-level cache.
constexpr std::size_t kPairSlots = 1U << 14;

constexpr std::size_t slotOf(const char *pair) {
  return static_cast<std::size_t>(static_cast<unsigned char>(pair[0]) |
                                  static_cast<unsigned char>(pair[1]) << 8) %
         kPairSlots;
}

constexpr auto kIsInMagic = [] {
  std::array<std::uint8_t, kPairSlots> table{};
  for (const std::string_view magic : kMagics)
    for (std::size_t i = 0; i < kStride; ++i)
      table[slotOf(&magic[i])] = 1;
  return table;
}();

bool startsWithMagic(std::string_view bytes) {
  // A module's version word starts and ends with a zero.
  if (startsAsModule(bytes))
    return bytes.size() >= 8 && bytes[4] == '\0' && bytes[7] == '\0';
  return std::ranges::any_of(kMagics, [&](auto magic) { return bytes.starts_with(magic); });
}

/// The position of the next magic number, or npos.
std::size_t findMagic(std::string_view bytes, std::size_t from) {
  constexpr std::size_t kGroup = 8 * kStride;
  const std::uint8_t *const table = kIsInMagic.data();
  for (std::size_t at = from; at < bytes.size(); at += kGroup) {
    const auto hit = [&](std::size_t pair) {
      return table[slotOf(bytes.data() + at + (pair * kStride) + kStride - 1)];
    };
    while (at + kGroup < bytes.size() &&
           (hit(0) | hit(1) | hit(2) | hit(3) | hit(4) | hit(5) | hit(6) | hit(7)) == 0)
      at += kGroup;
    for (std::size_t i = 0; i < kGroup && at + i + kStride < bytes.size(); ++i)
      if (table[slotOf(&bytes[at + i])] != 0 && startsWithMagic(bytes.substr(at + i)))
        return at + i;
  }
  return std::string_view::npos;
}

class MagicFinder {
public:
  explicit MagicFinder(const Source &data) : data_(&data) {}

  /// The offset of the next magic number, or the data's size. `from` never goes back.
  std::uint64_t next(std::uint64_t from) {
    for (; from < data_->size(); from = start_ + kChunkBytes) {
      if (chunk_.empty() || from >= start_ + kChunkBytes) {
        start_ = from;
        chunk_.resize(std::min(kChunkBytes + kHeadBytes, data_->size() - from));
        data_->read(from, chunk_);
      }
      if (const std::size_t found = findMagic(chunk_, from - start_); found < kChunkBytes)
        return start_ + found;
    }
    return data_->size();
  }

  [[nodiscard]] std::string_view headAt(std::uint64_t found) const {
    return std::string_view(chunk_).substr(found - start_);
  }

private:
  const Source *data_;
  std::string chunk_;
  std::uint64_t start_ = 0;
};

} // namespace

void searchData(const Source &data, std::uint64_t from, const Place &place, Search &search,
                const Namer &namer) {
  const auto report = [&](Extent module, bool isWhole) {
    const Place here = named(place, namer, module.offset);
    if (isWhole)
      search.addModule(Slice(data, module.offset, module.size), here);
    else
      search.addError("the module is cut short or damaged", here);
  };
  // From a false start to the next container, modules are left to the search that tells damage from
  // chance, and that stays linear however many false starts follow.
  std::optional<std::uint64_t> falseStart;
  const auto catchUpTo = [&](std::uint64_t end) {
    if (falseStart)
      forEachEmbeddedModule(data, {*falseStart, end - *falseStart}, report);
    falseStart.reset();
  };

  MagicFinder finder(data);
  for (std::uint64_t at = finder.next(from); at < data.size();) {
    const Slice rest(data, at);
    std::uint64_t size = 0;
    if (const Format *format = formatOf(finder.headAt(at))) {
      if (format->isInData(rest, search)) {
        catchUpTo(at);
        size = readContainer(*format, rest, named(place, namer, at), search);
      }
    } else if (!falseStart) {
      size = moduleSizeAt(data, {at, rest.size()}).value_or(0);
      if (size == 0)
        falseStart = at;
      else
        report({at, size}, true);
    }
    at = finder.next(at + std::max<std::uint64_t>(size, 1));
  }
  catchUpTo(data.size());
}

} // namespace spirv_legal::containers
