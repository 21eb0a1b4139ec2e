// Two filters stand before the comparison. The first is the quickest on ordinary data. The second
// keeps its speed on data that is full of parts of magic numbers.
#include "containers/magic.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <memory>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kMagicBytes = 4;

template <typename Value> Value load(const char *bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

constexpr std::uint16_t pairAt(std::string_view magic, std::size_t offset) {
  return std::bit_cast<std::uint16_t>(std::array{magic[offset], magic[offset + 1]});
}

/// Four bytes hold three pairs, so a look at every third pair of the data meets each magic number.
constexpr std::size_t kStride = 3;
constexpr std::size_t kGroupBytes = 8 * kStride;
/// Few enough for the first-level cache.
constexpr std::size_t kPairSlots = 1U << 14;

constexpr auto kIsInMagic = [] {
  std::array<std::uint8_t, kPairSlots> table{};
  for (const std::string_view magic : kMagicsInData)
    for (std::size_t i = 0; i < kStride; ++i)
      table[pairAt(magic, i) % kPairSlots] = 1;
  return table;
}();

/// False if no magic number starts in these kGroupBytes.
bool hasPairOfMagic(const char *group) {
  unsigned hits = 0;
  for (std::size_t at = kStride - 1; at < kGroupBytes; at += kStride)
    hits |= kIsInMagic[load<std::uint16_t>(group + at) % kPairSlots];
  return hits != 0;
}

using Pairs [[gnu::vector_size(16)]] = std::uint16_t;
constexpr std::size_t kBlockBytes = 2 * sizeof(Pairs);

constexpr auto kSums = [] {
  std::array<std::uint16_t, kMagicsInData.size()> sums{};
  std::ranges::transform(kMagicsInData, sums.begin(), [](std::string_view magic) {
    return static_cast<std::uint16_t>(pairAt(magic, 0) + pairAt(magic, 2));
  });
  return sums;
}();

/// False if no magic number starts in these kBlockBytes. Compares the sums of the two halves.
bool hasSumOfMagic(const char *block) {
  Pairs hits{};
  for (const std::size_t at : {std::size_t{0}, std::size_t{1}, sizeof(Pairs), sizeof(Pairs) + 1}) {
    const Pairs sums = load<Pairs>(block + at) + load<Pairs>(block + at + 2);
    for (const std::uint16_t sum : kSums)
      hits |= std::bit_cast<Pairs>(sums == sum);
  }
  const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(hits);
  return (halves[0] | halves[1]) != 0;
}

bool isMagic(const char *bytes) {
  return std::ranges::any_of(kMagicsInData, [&](std::string_view magic) {
    return load<std::uint32_t>(bytes) == load<std::uint32_t>(std::to_address(magic.begin()));
  });
}

} // namespace

std::size_t findMagic(std::string_view bytes) {
  /// How far the second filter goes on once the first has failed.
  constexpr std::size_t kRunBytes = 16 * kBlockBytes;
  const char *const data = std::to_address(bytes.begin());
  const std::size_t places = bytes.size() - std::min(bytes.size(), kMagicBytes - 1);
  for (std::size_t at = 0; at < places;) {
    while (at + kGroupBytes <= places && !hasPairOfMagic(data + at))
      at += kGroupBytes;
    for (const std::size_t runEnd = std::min(at + kRunBytes, places); at < runEnd;) {
      const std::size_t end = std::min(at + kBlockBytes, places);
      if (end < at + kBlockBytes || hasSumOfMagic(data + at))
        for (; at < end; ++at)
          if (isMagic(data + at))
            return at;
      at = end;
    }
  }
  return std::string_view::npos;
}

} // namespace spirv_legal::containers
