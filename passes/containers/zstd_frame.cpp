// A bare zstd frame, as icpx's --offload-compress makes of each image.
#include "containers/formats.h"
#include "containers/unpacked.h"

#include <zstd.h>

#include <algorithm>

namespace spirv_legal::containers {
namespace {

/// The size, or one of zstd's two values for none.
std::uint64_t contentSizeOf(const Source &frame) {
  const std::string head = bytesUpTo(frame, 0, kHeadBytes);
  return ZSTD_getFrameContentSize(head.data(), head.size());
}

bool needsDictionary(const Source &frame) {
  const std::string head = bytesUpTo(frame, 0, kHeadBytes);
  return ZSTD_getDictID_fromFrame(head.data(), head.size()) != 0;
}

} // namespace

bool isZstdFrameOfCode(const Source &rest, Search &search) {
  const std::uint64_t size = contentSizeOf(rest);
  if (size == ZSTD_CONTENTSIZE_ERROR || needsDictionary(rest))
    return false;
  // zstd decodes a whole block to give its first bytes. One that is cheap to store is cheap to
  // fill.
  search.countDecoding(std::min<std::uint64_t>(size, ZSTD_BLOCKSIZE_MAX) / 16);
  const std::string head = Unpacked::head(rest, Compression::Zstd, search);
  return startsAsModule(head) || isContainer(head);
}

std::uint64_t readZstdFrame(const Source &rest, const Place &place, Search &search) {
  const std::uint64_t size = contentSizeOf(rest);
  const bool isStated = size != ZSTD_CONTENTSIZE_ERROR && size != ZSTD_CONTENTSIZE_UNKNOWN;
  const Unpacked contents(rest, Compression::Zstd, isStated ? std::optional(size) : std::nullopt,
                          search);
  readContents(contents, place, search);
  return contents.packedSize();
}

} // namespace spirv_legal::containers
