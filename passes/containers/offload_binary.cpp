// LLVM's OffloadBinary, which OpenMP, clang's new offload driver and .syclbin files use.
#include "containers/formats.h"

#include <utility>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kHeaderBytes = 32;
constexpr std::size_t kEntryBytes = 40;
/// Images have a handful of strings, and many entries could share a long table.
constexpr std::uint64_t kMaxStrings = 32;

bool isKnownVersion(std::uint64_t version) { return version == 1 || version == 2; }

std::string tripleOf(const Source &binary, std::string_view entry, std::uint64_t version) {
  // The offsets of a key and a value, and from version 2 on the value's size.
  const std::size_t stride = version == 1 ? 16 : 24;
  const std::uint64_t count = numberAt(entry, 16, 8);
  const std::string strings =
      bytesAt(binary, numberAt(entry, 8, 8), (count < kMaxStrings ? count : kMaxStrings) * stride);
  for (std::size_t at = 0; at < strings.size(); at += stride)
    if (nameAt(binary, numberAt(strings, at, 8)) == "triple")
      return nameAt(binary, numberAt(strings, at + 8, 8));
  return {};
}

} // namespace

bool isOffloadBinary(const Source &rest, Search & /*search*/) {
  const std::string header = bytesUpTo(rest, 0, kHeaderBytes);
  return header.size() == kHeaderBytes && isKnownVersion(numberAt(header, 4, 4)) &&
         numberAt(header, 16, 8) == kHeaderBytes;
}

std::uint64_t readOffloadBinary(const Source &rest, const Place &place, Search &search) {
  const std::string header = bytesAt(rest, 0, kHeaderBytes);
  const std::uint64_t version = numberAt(header, 4, 4);
  if (!isKnownVersion(version))
    throw Damage("has the unknown version " + std::to_string(version));
  const Slice binary(rest, 0, numberAt(header, 8, 8));
  const Buffered tables(binary);
  // Version 1 has one entry, and its size in this field.
  const std::uint64_t count = version == 1 ? 1 : numberAt(header, 24, 8);
  if (binary.size() < kHeaderBytes || count > binary.size() / kEntryBytes)
    throw Damage("is too short for its entries");
  const Slice table(tables, numberAt(header, 16, 8), count * kEntryBytes);
  search.countMembers(count);
  std::vector<Entry> entries;
  entries.reserve(count);
  for (std::uint64_t at = 0; at < table.size(); at += kEntryBytes) {
    const std::string entry = bytesAt(table, at, kEntryBytes);
    entries.push_back(
        {numberAt(entry, 24, 8), numberAt(entry, 32, 8), tripleOf(tables, entry, version)});
    if (entries.back().size > 0 && entries.back().offset < kHeaderBytes)
      throw Damage("has an entry that overlaps its header");
  }
  readEntries(binary, std::move(entries), place, search);
  return binary.size();
}

} // namespace spirv_legal::containers
