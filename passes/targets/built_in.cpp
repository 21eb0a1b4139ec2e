#include "targets/built_in.h"

#include <span>

namespace spirv_legal {
namespace {

/// Holds no pointer, so that the tables need no relocation at start-up.
struct Row {
  std::uint8_t field;
  bool hasValue;
  /// A span of kPool.
  std::uint16_t nameOffset, nameSize;
  std::uint32_t key;
  std::uint64_t value;

  [[nodiscard]] BuiltInField what() const { return static_cast<BuiltInField>(field); }
};
/// A span of kRows, of which the first few are the name and the aliases.
struct Run {
  std::uint32_t first, count;
};

#include "targets/built_in_tables.inc"

std::string_view nameIn(const Row &row) { return {&kPool[row.nameOffset], row.nameSize}; }
std::span<const Row> rowsOf(Run run) { return {&kRows[run.first], run.count}; }

/// The rows are in their maps' order.
template <typename Map, typename Key, typename Value> void append(Map &map, Key key, Value value) {
  map.emplace_hint(map.end(), key, value);
}

Catalog::Entry entryOf(Run run) {
  Catalog::Entry entry;
  Profile &profile = entry.profile;
  for (const Row &row : rowsOf(run)) {
    const std::string_view name = nameIn(row);
    const auto support = static_cast<Support>(row.value);
    const auto limit = row.hasValue ? std::optional(row.value) : std::nullopt;
    switch (row.what()) {
    case BuiltInField::Name: profile.name = name; break;
    case BuiltInField::Alias: entry.aliases.emplace_back(name); break;
    case BuiltInField::Title: profile.title = name; break;
    case BuiltInField::Vendor: profile.vendor = name; break;
    case BuiltInField::Kind: profile.kind = name; break;
    case BuiltInField::Api: profile.api = name; break;
    case BuiltInField::Capability: append(profile.capabilities.listed, row.key, support); break;
    case BuiltInField::OtherCapabilities: profile.capabilities.others = support; break;
    case BuiltInField::Extension: append(profile.extensions.listed, name, support); break;
    case BuiltInField::OtherExtensions: profile.extensions.others = support; break;
    case BuiltInField::Feature: append(profile.features.listed, name, support); break;
    case BuiltInField::OtherFeatures: profile.features.others = support; break;
    case BuiltInField::DeviceLimit: append(profile.deviceLimits, name, limit); break;
    case BuiltInField::Limit: append(profile.limits, static_cast<Property>(row.key), limit); break;
    case BuiltInField::SubGroupSizes: profile.subGroupSizes.emplace(); break;
    case BuiltInField::SubGroupSize:
      if (profile.subGroupSizes)
        profile.subGroupSizes->insert(row.key);
      break;
    case BuiltInField::Mode: profile.settings.emplace(name, static_cast<Setting>(row.value)); break;
    case BuiltInField::Member: profile.members.push_back(entryOf(kTargets[row.key]).profile); break;
    }
  }
  return entry;
}

} // namespace

std::optional<Profile> findBuiltIn(std::string_view name) {
  for (const Run run : kTargets)
    for (const Row &row : rowsOf(run)) {
      if (row.what() > BuiltInField::Alias)
        break;
      if (nameIn(row) == name)
        return entryOf(run).profile;
    }
  return std::nullopt;
}

std::vector<Catalog::Entry> builtInEntries() {
  std::vector<Catalog::Entry> entries;
  entries.reserve(std::size(kTargets));
  for (const Run run : kTargets)
    entries.push_back(entryOf(run));
  return entries;
}

} // namespace spirv_legal
