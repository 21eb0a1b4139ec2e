#include "containers/formats.h"

#include "containers/embedded.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace spirv_legal::containers {
namespace {

/// Up to this size, an image whose end as a module is unclear goes whole to the module's reader,
/// which can say what is wrong with it.
constexpr std::uint64_t kMaxUnclearBytes = 32U << 20;

/// The modules are stored raw, between tables whose layout differs from release to release.
std::uint64_t readSyclbin(const Source &rest, const Place &place, Search &search) {
  searchData(rest, 0, place, search);
  return rest.size();
}

constexpr std::array kFormats{
    Format{"\177ELF", "the ELF file", readElf},
    Format{kArchiveMagic, "the archive", readArchive},
    Format{kThinArchiveMagic, "the archive", readArchive},
    Format{kBundleMagic, "the offload bundle", readBundle, isBundle},
    Format{kCompressedBundleMagic, "the compressed offload bundle", readCompressedBundle,
           isCompressedBundle},
    Format{kOffloadBinaryMagic, "the OffloadBinary", readOffloadBinary, isOffloadBinary},
    Format{kZstdMagic, "the zstd frame", readZstdFrame, isZstdFrameOfCode},
    Format{"IBYS", "the SYCLBIN", readSyclbin},
    Format{"BC\xC0\xDE", "the bitcode", readBitcode},
    Format{"\xDE\xC0\x17\x0B", "the wrapped bitcode", readBitcode}};

bool endsOrGoesOnAt(const Source &contents, std::uint64_t offset) {
  const std::string head = bytesUpTo(contents, skipPadding(contents, offset), kHeadBytes);
  return head.empty() || startsAsModule(head) || isContainer(head);
}

/// Returns the module's size, or 0 if it is damaged.
std::uint64_t readModule(const Source &rest, bool isImage, const Place &place, Search &search) {
  std::uint64_t size = moduleSizeAt(rest, {0, rest.size()}).value_or(0);
  if (isImage && rest.size() <= kMaxUnclearBytes && (size == 0 || !endsOrGoesOnAt(rest, size)))
    size = rest.size();
  if (size == 0)
    search.addError("the module is cut short or damaged", place);
  else
    search.addModule(Slice(rest, 0, size), place);
  return size;
}

} // namespace

const Format *formatOf(std::string_view head) {
  for (const Format &format : kFormats)
    if (head.starts_with(format.magic))
      return &format;
  return nullptr;
}

bool startsAsModule(std::string_view head) {
  return head.starts_with(kModuleMagic) || head.starts_with(kSwappedModuleMagic);
}

std::uint64_t readContainer(const Format &format, const Source &rest, const Place &place,
                            Search &search) {
  search.countMembers(1);
  try {
    return format.read(rest, place.inside(), search);
  } catch (const Damage &damage) {
    search.addError(std::string(format.name) + " " + damage.what(), place);
    return 0;
  }
}

Place named(Place place, const Namer &namer, std::uint64_t offset) {
  if (std::string name = namer ? namer(offset) : ""; !name.empty())
    place.name = std::move(name);
  return place;
}

void readContents(const Source &contents, const Place &place, Search &search, const Namer &namer) {
  std::uint64_t at = skipPadding(contents, 0);
  if (at > 0 && at == contents.size() && place.isForSpirv())
    search.addError("the image for " + place.target + " holds only zeros", place);
  while (at < contents.size()) {
    const Slice rest(contents, at);
    const std::string head = bytesUpTo(rest, 0, kHeadBytes);
    const Place here = named(place, namer, at);
    std::uint64_t size = 0;
    if (startsAsModule(head))
      // Only sections have a namer, and one of those may hold many images.
      size = readModule(rest, at == 0 && !namer, here, search);
    else if (const Format *format = formatOf(head))
      size = readContainer(*format, rest, here, search);
    else if (place.isForSpirv() || place.target.starts_with('.'))
      search.addError("the bytes at offset " + std::to_string(at) + " of " + place.target +
                          " are neither SPIR-V nor a known container",
                      here);
    if (size == 0) {
      searchData(contents, at + 1, place, search, namer);
      return;
    }
    at = skipPadding(contents, at + size);
  }
}

std::uint64_t readEntries(const Source &container, std::vector<Entry> entries, const Place &place,
                          Search &search) {
  std::erase_if(entries, [](const Entry &entry) { return entry.size == 0; });
  std::ranges::stable_sort(entries, {},
                           [](const Entry &entry) { return std::tie(entry.offset, entry.size); });
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  bool isCutShort = false;
  for (const Entry &entry : entries) {
    Place inner = place;
    inner.target = entry.target;
    if (!entry.target.empty())
      inner.name = entry.target;
    if (!isWithin(container, entry.offset, entry.size)) {
      search.addError("the entry is cut short: it ends after its container", inner);
      isCutShort = isCutShort || (entry.offset >= end && entry.offset < container.size());
    } else if (entry.offset >= end) {
      start = entry.offset;
      end = start + entry.size;
      isCutShort = false;
      readContents(Slice(container, start, entry.size), inner, search);
    } else if (entry.offset != start || entry.offset + entry.size != end) {
      search.addError("the entry overlaps another", inner);
    }
  }
  return isCutShort ? container.size() : end;
}

} // namespace spirv_legal::containers
