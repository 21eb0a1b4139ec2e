// ar archives, with GNU's or BSD's long names.
#include "containers/formats.h"

#include <algorithm>
#include <charconv>
#include <memory>
#include <optional>

namespace spirv_legal::containers {
namespace {

constexpr std::size_t kHeaderBytes = 60;
/// An object may have thousands of tiny sections, so up to this size it is read at one go.
constexpr std::uint64_t kMaxLoadedBytes = 4U << 20;

std::string_view trimmed(std::string_view field) {
  return field.substr(0, field.find_last_not_of(' ') + 1);
}

std::optional<std::uint64_t> decimal(std::string_view text) {
  std::uint64_t number = 0;
  const char *const first = std::to_address(text.begin());
  const auto [end, error] = std::from_chars(first, first + text.size(), number);
  if (error != std::errc() || end != first + text.size())
    return std::nullopt;
  return number;
}

struct Member {
  std::string name;
  /// How many bytes of the member's data are its name.
  std::uint64_t nameBytes = 0;
};

Member memberOf(std::string_view field, const Source &data, const Source &longNames) {
  if (field.starts_with("#1/"))
    if (const auto length = decimal(field.substr(3)); length && *length <= data.size())
      return {nameAt(Slice(data, 0, *length), 0), *length};
  std::string name(field);
  if (field.starts_with('/'))
    if (const auto offset = decimal(field.substr(1)); offset && *offset < longNames.size()) {
      name = nameAt(longNames, *offset);
      name.resize(std::min(name.size(), name.find('\n')));
    }
  if (name.ends_with('/'))
    name.pop_back();
  return {name};
}

} // namespace

std::uint64_t readArchive(const Source &rest, const Place &place, Search &search) {
  const bool isThin = bytesAt(rest, 0, kThinArchiveMagic.size()) == kThinArchiveMagic;
  const Buffered members(rest, 16U << 10);
  const Buffered names(rest);
  Slice longNames(names, 0, 0);
  for (std::uint64_t at = kArchiveMagic.size(); at < rest.size();) {
    search.countMembers(1);
    const std::string header = bytesUpTo(members, at, kHeaderBytes);
    const std::string_view fields = header;
    const auto size = header.size() == kHeaderBytes && header.ends_with("`\n")
                          ? decimal(trimmed(fields.substr(48, 10)))
                          : std::nullopt;
    if (!size) {
      if (skipPadding(rest, at) < rest.size()) {
        search.addError("the archive has a damaged header at offset " + std::to_string(at), place);
        searchData(rest, at, place, search);
      }
      break;
    }
    at += kHeaderBytes;
    const Slice data(rest, at, std::min(*size, rest.size() - at));
    const std::string_view field = trimmed(fields.substr(0, 16));
    const Member member = memberOf(field, data, longNames);
    const bool isTable =
        field == "/" || field == "//" || field == "/SYM64/" || member.name.starts_with("__.SYMDEF");
    const Place inner{.members = place.members + "(" + member.name + ")", .depth = place.depth};
    if (isThin && !isTable) {
      search.addMemberError("a thin archive doesn't hold its members; check that file itself",
                            inner);
      continue;
    }
    if (data.size() < *size) {
      search.addMemberError("the archive is cut short", isTable ? place : inner);
    } else if (field == "//") {
      longNames = Slice(names, at, *size);
    } else if (!isTable && *size > kMaxLoadedBytes) {
      readContents(Slice(data, member.nameBytes), inner, search);
    } else if (!isTable) {
      const MemorySource loaded(members.from(at, *size).substr(0, *size));
      readContents(Slice(loaded, member.nameBytes), inner, search);
    }
    at += *size + (*size % 2);
  }
  return rest.size();
}

} // namespace spirv_legal::containers
