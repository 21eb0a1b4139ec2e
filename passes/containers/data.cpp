// One pass over a program's data, for the magic numbers of modules and containers at once.
#include "containers/embedded.h"
#include "containers/formats.h"

#include <algorithm>
#include <vector>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kChunkBytes = 128U << 10;
/// Headers that are closer than this are noted as one range, so that the notes stay small.
constexpr std::uint64_t kLeastGap = 4096;

/// The offset of the next magic number, or the data's size.
std::uint64_t nextMagic(const Buffered &data, std::uint64_t from) {
  while (true) {
    const std::string_view chunk = data.from(from, kHeadBytes);
    if (const std::size_t found = findMagic(chunk); found != std::string_view::npos)
      return from + found;
    if (from + chunk.size() >= data.size())
      return data.size();
    from += chunk.size() - (kModuleMagic.size() - 1);
  }
}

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
  std::vector<Extent> headers;
  const auto catchUpTo = [&](std::uint64_t end) {
    if (!headers.empty())
      forEachEmbeddedModule(data, {headers[0].offset, end - headers[0].offset}, headers, report);
    headers.clear();
  };

  const Buffered chunks(data, kChunkBytes);
  for (std::uint64_t at = nextMagic(chunks, from); at < data.size();) {
    const std::string_view head = chunks.from(at, kHeadBytes);
    std::uint64_t size = 0;
    if (const Format *format = formatOf(head)) {
      if (format->isInData(Slice(chunks, at), search)) {
        catchUpTo(at);
        size = readContainer(*format, Slice(data, at), named(place, namer, at), search);
      }
    } else if (hasModuleHeader(head)) {
      if (headers.empty())
        size = moduleSizeAt(data, {at, data.size() - at}).value_or(0);
      if (size > 0)
        report({at, size}, true);
      else if (headers.empty() || at - (headers.back().offset + headers.back().size) >= kLeastGap)
        headers.push_back({at, 1});
      else
        headers.back().size = at + 1 - headers.back().offset;
    }
    at = nextMagic(chunks, at + std::max<std::uint64_t>(size, 1));
  }
  catchUpTo(data.size());
}

} // namespace spirv_legal::containers
