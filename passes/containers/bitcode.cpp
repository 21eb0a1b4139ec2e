// LLVM bitcode, which can't be checked, but mustn't pass as checked.
#include "containers/formats.h"

namespace spirv_legal::containers {
namespace {

/// The string table at its end has the triple and the sections' names as plain text.
bool mentionsSpirvTarget(const Source &bitcode) {
  constexpr std::uint64_t kChunkBytes = 128U << 10;
  for (std::uint64_t at = 0; at < bitcode.size(); at += kChunkBytes) {
    const std::string chunk = bytesUpTo(bitcode, at, kChunkBytes + kHeadBytes);
    for (const std::string_view triple : {"spir64-", "spirv64-", "spirv32-", "spirv-unknown"})
      if (chunk.find(triple) != std::string::npos)
        return true;
  }
  return false;
}

} // namespace

std::uint64_t readBitcode(const Source &rest, const Place &place, Search &search) {
  search.addBitcode(place.target.empty() ? mentionsSpirvTarget(rest) : place.isForSpirv(), place);
  return rest.size();
}

} // namespace spirv_legal::containers
