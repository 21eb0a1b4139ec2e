// The binary formats, and the ways in which one holds another.
#pragma once

#include "containers/magic.h"
#include "containers/search.h"

namespace spirv_legal::containers {

inline constexpr std::string_view kArchiveMagic = "!<arch>\n";
inline constexpr std::string_view kThinArchiveMagic = "!<thin>\n";

/// Reads the container at the start of `rest` and returns its size, which is never 0. Throws Damage
/// only before it has reported a part.
using Reader = std::uint64_t(const Source &rest, const Place &place, Search &search);
Reader readElf, readArchive, readBundle, readCompressedBundle, readOffloadBinary, readZstdFrame,
    readBitcode;

/// Whether more than the magic number fits, so that this is no chance match in a program's data.
using Recognizer = bool(const Source &rest, Search &search);
Recognizer isBundle, isCompressedBundle, isOffloadBinary, isZstdFrameOfCode;

struct Format {
  std::string_view magic, name;
  Reader *read;
  /// Null if the format isn't looked for in data.
  Recognizer *isInData = nullptr;
};

/// Null if no container starts with these bytes.
const Format *formatOf(std::string_view head);
bool startsAsModule(std::string_view head);
/// Reports Damage as a part. Returns the container's size, or 0 if it is damaged.
std::uint64_t readContainer(const Format &format, const Source &rest, const Place &place,
                            Search &search);

/// The name of what starts at an offset, or an empty one.
using Namer = std::function<std::string(std::uint64_t offset)>;
/// The place, with the namer's name for the offset if it has one.
Place named(Place place, const Namer &namer, std::uint64_t offset);

/// Reads a file, a member, an entry or an offload section: modules and containers, with padding
/// between them. Anything else is an error where SPIR-V is due, and is searched as data.
void readContents(const Source &contents, const Place &place, Search &search,
                  const Namer &namer = {});
/// Finds modules and containers among other bytes, from an offset on.
void searchData(const Source &data, std::uint64_t from, const Place &place, Search &search,
                const Namer &namer = {});

/// An image in a bundle or an OffloadBinary.
struct Entry {
  std::uint64_t offset, size;
  std::string target;
};
/// Reads each image once, in the file's order. Returns where the last one ends.
std::uint64_t readEntries(const Source &container, std::vector<Entry> entries, const Place &place,
                          Search &search);

} // namespace spirv_legal::containers
