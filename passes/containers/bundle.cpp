// clang's offload bundles, plain and compressed.
#include "containers/formats.h"
#include "containers/unpacked.h"

#include <algorithm>
#include <utility>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kHeaderBytes = kBundleMagic.size() + 8;
/// An offset, a size and the length of the ID that follows.
constexpr std::size_t kEntryBytes = 24;
constexpr std::uint64_t kLastCompressedVersion = 3;

bool isIdLength(std::uint64_t length) { return length > 0 && length <= kMaxNameBytes; }

bool isKnownVersion(std::uint64_t version) {
  return version > 0 && version <= kLastCompressedVersion;
}

struct CompressedHeader {
  std::uint64_t size, unpackedSize;
  /// With the header. Version 1 doesn't state it.
  std::optional<std::uint64_t> totalSize;
  Compression compression;
};

CompressedHeader compressedHeaderOf(const Source &rest) {
  const std::string head = bytesUpTo(rest, 0, kHeadBytes);
  const std::uint64_t version = numberAt(head, 4, 2);
  const std::uint64_t method = numberAt(head, 6, 2);
  if (!isKnownVersion(version))
    throw Damage("has the unknown version " + std::to_string(version));
  if (method > 1)
    throw Damage("has the unknown compression method " + std::to_string(method));
  const Compression compression = method == 0 ? Compression::Zlib : Compression::Zstd;
  // Each header ends in 8 bytes of a hash.
  if (version == 1)
    return {20, numberAt(head, 8, 4), std::nullopt, compression};
  const std::size_t width = version == 2 ? 4 : 8;
  return {16 + (2 * width), numberAt(head, 8 + width, width), numberAt(head, 8, width),
          compression};
}

} // namespace

bool isBundle(const Source &rest, Search & /*search*/) {
  const std::string head = bytesUpTo(rest, 0, kHeadBytes);
  if (head.size() < kHeadBytes)
    return false;
  const std::uint64_t count = numberAt(head, kBundleMagic.size(), 8);
  const char firstOfId = head[kHeaderBytes + kEntryBytes];
  return count > 0 && count <= kMaxMembers && isIdLength(numberAt(head, kHeaderBytes + 16, 8)) &&
         firstOfId >= 'a' && firstOfId <= 'z';
}

std::uint64_t readBundle(const Source &rest, const Place &place, Search &search) {
  const Buffered table(rest);
  const std::uint64_t count = numberAt(bytesAt(table, 0, kHeaderBytes), kBundleMagic.size(), 8);
  if (count > rest.size() / kEntryBytes)
    throw Damage("is too short for its " + std::to_string(count) + " entries");
  search.countMembers(count);
  std::vector<Entry> entries;
  std::uint64_t at = kHeaderBytes;
  while (entries.size() < count) {
    const std::string fields = bytesAt(table, at, kEntryBytes);
    const std::uint64_t idLength = numberAt(fields, 16, 8);
    if (!isIdLength(idLength))
      throw Damage("has an entry with an ID of " + std::to_string(idLength) + " bytes");
    entries.push_back({numberAt(fields, 0, 8), numberAt(fields, 8, 8),
                       bytesAt(table, at + kEntryBytes, idLength)});
    at += kEntryBytes + idLength;
    if (entries.back().size > 0 && entries.back().offset < at)
      throw Damage("has an entry that overlaps its header");
  }
  return std::max(at, readEntries(rest, std::move(entries), place, search));
}

bool isCompressedBundle(const Source &rest, Search & /*search*/) {
  // Text has these four letters too, and an exception for each would be slow.
  if (const std::string head = bytesUpTo(rest, 4, 2);
      head.size() < 2 || !isKnownVersion(numberAt(head, 0, 2)))
    return false;
  try {
    const CompressedHeader header = compressedHeaderOf(rest);
    const std::string start = bytesAt(rest, header.size, kZstdMagic.size());
    if (header.compression == Compression::Zstd)
      return start == kZstdMagic;
    // RFC 1950: the method is deflate, and the first two bytes are a multiple of 31.
    return (start[0] & 0xF) == 8 && numberAt(start, 0, 2, ByteOrder::Big) % 31 == 0;
  } catch (const Damage &) {
    return false;
  }
}

std::uint64_t readCompressedBundle(const Source &rest, const Place &place, Search &search) {
  const CompressedHeader header = compressedHeaderOf(rest);
  const Slice whole(rest, 0, header.totalSize.value_or(rest.size()));
  const Slice packed(whole, header.size);
  const Unpacked contents(packed, header.compression, header.unpackedSize, search);
  if (!isContainer(bytesUpTo(contents, 0, kHeadBytes)))
    throw Damage("doesn't unpack to a bundle");
  readContents(contents, place, search);
  return header.size + contents.packedSize();
}

} // namespace spirv_legal::containers
