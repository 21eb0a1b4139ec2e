#include "targets/vulkan_registry.h"

#include "support/text.h"

#include <algorithm>
#include <array>

namespace spirv_legal {
namespace {

/// A span of kPool.
struct Text {
  std::uint32_t offset;
  std::uint32_t size;
};
/// A span of kIdLists.
struct Ids {
  std::uint16_t first;
  std::uint16_t count;
};
/// A version or an extension. Their FeatureIds come before those of kFeatures.
struct Provider {
  Text name;
};
struct Member {
  Text name;
  Ids providers;
  bool isToEnable;
};
struct Enabling {
  Text name;
  /// One or none.
  Ids feature;
  Ids providers;
};
struct Renaming {
  Text name;
  Text current;
};
struct Implication {
  Ids conditions;
  Ids features;
};
struct Minimum {
  Text name;
  Ids version;
  std::int64_t value;
};

#include "targets/vulkan_tables.inc"

/// In the grammar but not in the registry, so we cannot tell who has them.
constexpr std::string_view kNewerThanRegistry[] = {
    "SPV_AMDX_shader_enqueue",      "SPV_ARM_cooperative_matrix_layouts", "SPV_KHR_poison_freeze",
    "SPV_NV_displacement_micromap", "SPV_QCOM_bfloat16_muladd",           "SPV_QCOM_subgroup_size"};

struct SpirvVersion {
  std::string_view provider;
  unsigned minor;
};
constexpr SpirvVersion kSpirvVersions[] = {
    {"VK_VERSION_1_1", 3}, {"VK_KHR_spirv_1_4", 4}, {"VK_VERSION_1_2", 5}, {"VK_VERSION_1_3", 6}};

std::string_view view(Text text) { return {&kPool[text.offset], text.size}; }
std::span<const FeatureId> idsIn(Ids ids) {
  return std::span(kIdLists).subspan(ids.first, ids.count);
}
std::vector<std::string_view> words(Ids ids) { return namesIn(idsIn(ids), featureName); }

constexpr std::size_t kFirstFeature = std::size(kProviders);
constexpr std::size_t kFeatureIdCount = kFirstFeature + std::size(kFeatures);

constexpr auto kNameOfRow = [](const auto &row) { return view(row.name); };

template <typename Table> auto rowsNamed(const Table &table, std::string_view name) {
  return std::ranges::equal_range(table, name, {}, kNameOfRow);
}

template <typename Row> std::size_t firstFrom(std::span<const Row> table, std::string_view name) {
  return std::ranges::lower_bound(table, name, {}, kNameOfRow) - table.begin();
}

/// A dump has a thousand names, and they share long prefixes, which slows a binary search.
template <std::size_t Size>
std::optional<std::uint16_t> findHashed(const std::uint16_t (&slots)[Size], std::string_view name,
                                        std::string_view (*nameAt)(std::uint16_t)) {
  std::size_t slot = 0;
  for (const unsigned char letter : name)
    slot = (slot * 31) + letter;
  for (; slots[slot % Size]; ++slot)
    if (const std::uint16_t place = slots[slot % Size] - 1; nameAt(place) == name)
      return place;
  return std::nullopt;
}

Enabler enablerIn(const Enabling &row) {
  return {row.feature.count ? featureName(idsIn(row.feature).front()) : "", words(row.providers)};
}

/// For a row of kCapabilities, which may use any of a capability's names, or one that is newer than
/// the grammar.
std::optional<Capability> capabilityOf(const Enabling &row) {
  static const auto kByRow = [] {
    std::array<std::optional<Capability>, std::size(kCapabilities)> byRow;
    // Both lists are sorted by name.
    const std::span<const grammar::Spelling> spellings = grammar::capabilities().spellings();
    auto spelling = spellings.begin();
    for (std::size_t i = 0; i < byRow.size(); ++i) {
      const std::string_view name = view(kCapabilities[i].name);
      while (spelling != spellings.end() && spelling->name() < name)
        ++spelling;
      if (spelling != spellings.end() && spelling->name() == name)
        byRow[i] = static_cast<Capability>(spelling->value);
    }
    return byRow;
  }();
  return kByRow[&row - kCapabilities];
}

using Supports = std::array<Support, kFeatureIdCount>;

/// Walks the two sorted lists side by side.
Supports supportsIn(const SupportTable<std::string> &features) {
  Supports supports;
  supports.fill(features.others);
  auto listed = features.listed.begin();
  for (FeatureId id = 0; id < kFeatureIdCount && listed != features.listed.end();) {
    const int order = featureName(id).compare(listed->first);
    if (order == 0)
      supports[id] = listed->second;
    if (order <= 0)
      ++id;
    if (order >= 0)
      ++listed;
  }
  return supports;
}

Support supportThrough(const Supports &supports, const Enabling &row) {
  Support support = Support::Unsupported;
  for (const FeatureId provider : idsIn(row.providers))
    support = std::max(support, supports[provider]);
  for (const FeatureId feature : idsIn(row.feature))
    support = std::min(support, supports[feature]);
  return support;
}

/// The extension's text asks for Groups, which the registry leaves out.
constexpr std::string_view kExtensionWithGroups = "SPV_AMD_shader_ballot";

template <typename Key> void raise(SupportTable<Key> &table, Key key, Support support) {
  if (support == Support::Unsupported)
    return;
  Support &known = table.listed.try_emplace(std::move(key), support).first->second;
  known = std::max(known, support);
}

bool isAnyPresent(Ids ids, std::span<const Stated> features) {
  return std::ranges::any_of(idsIn(ids),
                             [&](FeatureId id) { return features[id] == Stated::Present; });
}

std::string_view renamed(std::string_view spelling, std::string_view otherwise) {
  const auto rows = rowsNamed(kRenamings, spelling);
  return rows.empty() ? otherwise : view(rows.front().current);
}

} // namespace

std::size_t featureIdCount() { return kFeatureIdCount; }
std::size_t limitIdCount() { return std::size(kLimits); }

std::string_view featureName(FeatureId feature) {
  return view(feature < kFirstFeature ? kProviders[feature].name
                                      : kFeatures[feature - kFirstFeature].name);
}
std::string_view limitName(LimitId limit) { return view(kLimits[limit].name); }

std::optional<FeatureId> featureIdOf(std::string_view name) {
  return findHashed(kFeatureSlots, name, featureName);
}

std::optional<LimitId> limitIdOf(std::string_view name) {
  return findHashed(kLimitSlots, name, limitName);
}

std::pair<FeatureId, FeatureId> featuresStartingWith(std::string_view prefix) {
  const auto first = static_cast<FeatureId>(kFirstFeature + firstFrom<Member>(kFeatures, prefix));
  FeatureId end = first;
  while (end < kFeatureIdCount && featureName(end).starts_with(prefix))
    ++end;
  return {first, end};
}

std::vector<Enabler> enablersOf(Capability capability) {
  if (capability == Capability::Groups)
    return enablersOf(kExtensionWithGroups);
  std::vector<Enabler> enablers;
  for (const Enabling &row : kCapabilities)
    if (capabilityOf(row) == capability)
      enablers.push_back(enablerIn(row));
  return enablers;
}

std::vector<Enabler> enablersOf(std::string_view spirvExtension) {
  std::vector<Enabler> enablers;
  std::ranges::transform(rowsNamed(kExtensions, spirvExtension), std::back_inserter(enablers),
                         enablerIn);
  return enablers;
}

std::vector<std::string_view> providersOf(std::string_view feature) {
  auto rows = rowsNamed(kFeatures, feature);
  if (rows.empty())
    rows = rowsNamed(kLimits, feature);
  return rows.empty() ? std::vector<std::string_view>() : words(rows.front().providers);
}

bool isVulkanFeature(std::string_view name) { return !rowsNamed(kFeatures, name).empty(); }
bool isVulkanLimit(std::string_view name) { return !rowsNamed(kLimits, name).empty(); }

bool isFeatureToEnable(std::string_view name) {
  return std::ranges::any_of(rowsNamed(kFeatures, name), &Member::isToEnable);
}

std::vector<std::string_view> vulkanFeatures() { return namesIn(kFeatures, kNameOfRow); }
std::vector<std::string_view> vulkanLimits() { return namesIn(kLimits, kNameOfRow); }

std::string_view vulkanMemberName(std::string_view structure, std::string_view member) {
  return renamed(concat(structure, ".", member), member);
}

bool hasRenamedMembers(std::string_view structure) {
  const std::size_t first = firstFrom<Renaming>(kRenamings, structure);
  return first < std::size(kRenamings) && view(kRenamings[first].name).starts_with(structure);
}

std::string_view currentFlagName(std::string_view flag) { return renamed(flag, flag); }

void addRequiredFeatures(std::span<Stated> features) {
  const auto holds = [&](FeatureId id) { return features[id] == Stated::Present; };
  // The table has the rows that depend on a feature after those that may add it.
  for (const Implication &row : kImplications)
    if (std::ranges::all_of(idsIn(row.conditions), holds))
      for (const FeatureId feature : idsIn(row.features))
        if (features[feature] == Stated::Nothing)
          features[feature] = Stated::Present;
}

std::vector<std::optional<std::int64_t>> requiredLimits(std::span<const Stated> features) {
  std::vector<std::optional<std::int64_t>> values(std::size(kLimits));
  LimitId limit = 0;
  for (const Minimum &row : kMinimums) {
    while (limit + 1U < std::size(kLimits) && limitName(limit) < view(row.name))
      ++limit;
    if (limitName(limit) == view(row.name) && isAnyPresent(row.version, features))
      values[limit] = row.value;
  }
  return values;
}

bool isFeatureBrought(FeatureId feature, std::span<const Stated> features) {
  return feature < kFirstFeature
             ? features[feature] == Stated::Present
             : isAnyPresent(kFeatures[feature - kFirstFeature].providers, features);
}

bool isLimitBrought(LimitId limit, std::span<const Stated> features) {
  return isAnyPresent(kLimits[limit].providers, features);
}

std::vector<std::string_view> featuresOnlyIn(FeatureId extension) {
  std::vector<std::string_view> names;
  for (const Member &row : kFeatures)
    if (row.isToEnable && row.providers.count == 1 && idsIn(row.providers).front() == extension)
      names.push_back(view(row.name));
  return names;
}

Support supportOfAny(const Profile &profile, const std::vector<std::string_view> &providers) {
  Support best = Support::Unsupported;
  for (const std::string_view provider : providers)
    best = std::max(best, profile.features.of(provider));
  return best;
}

void deriveFromVulkanFeatures(Profile &profile) {
  profile.capabilities = {.listed = {}, .others = Support::Unsupported};
  profile.extensions = {.listed = {}, .others = Support::Unsupported};
  for (const std::string_view name : kNewerThanRegistry)
    profile.extensions.listed.emplace(name, Support::Unknown);
  for (const grammar::Entry &entry : grammar::capabilities().entries())
    if (entry.hasExtensionAmong(kNewerThanRegistry))
      profile.capabilities.listed[entry.value] = Support::Unknown;

  const Supports supports = supportsIn(profile.features);
  for (const Enabling &row : kExtensions)
    if (const Support support = supportThrough(supports, row);
        support != Support::Unsupported && grammar::findExtension(view(row.name)))
      raise(profile.extensions, std::string(view(row.name)), support);
  for (const Enabling &row : kCapabilities)
    if (const std::optional<Capability> capability = capabilityOf(row))
      raise(profile.capabilities, static_cast<std::uint32_t>(*capability),
            supportThrough(supports, row));
  for (const Enabling &row : rowsNamed(kExtensions, kExtensionWithGroups))
    raise(profile.capabilities, static_cast<std::uint32_t>(Capability::Groups),
          supportThrough(supports, row));

  profile.limits[Property::SpirvVersion] = 0;
  for (const SpirvVersion &version : kSpirvVersions)
    if (profile.features.of(version.provider) == Support::Supported)
      profile.limits[Property::SpirvVersion] = version.minor;
}

} // namespace spirv_legal
