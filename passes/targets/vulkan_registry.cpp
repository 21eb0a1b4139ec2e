#include "targets/vulkan_registry.h"

#include "support/text.h"

#include <algorithm>
#include <unordered_map>

namespace spirv_legal {
namespace {

/// A span of kPool: a name, or several with spaces between.
struct Text {
  std::uint32_t offset;
  std::uint32_t size;
};
struct Member {
  Text name;
  Text providers;
  bool isToEnable;
};
struct Enabling {
  Text name;
  Text feature;
  Text providers;
};
struct Renaming {
  Text name;
  Text current;
};
struct Implication {
  Text conditions;
  Text features;
};
struct Minimum {
  Text name;
  Text version;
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
std::vector<std::string_view> words(Text text) { return split(view(text), ' '); }

constexpr auto kNameOfRow = [](const auto &row) { return view(row.name); };

template <typename Table> auto rowsNamed(const Table &table, std::string_view name) {
  return std::ranges::equal_range(table, name, {}, kNameOfRow);
}

Enabler enablerIn(const Enabling &row) { return {view(row.feature), words(row.providers)}; }

Support supportThrough(const Profile &profile, const Enabler &enabler) {
  const Support provided = supportOfAny(profile, enabler.providers);
  return enabler.feature.empty() ? provided
                                 : std::min(provided, profile.features.of(enabler.feature));
}

template <typename Key> void raise(SupportTable<Key> &table, const Key &key, Support support) {
  if (support > table.of(key))
    table.listed[key] = support;
}

std::vector<std::string_view> broughtTo(const Profile &device, std::span<const Member> members) {
  // Many members share their providers, so each list of them is judged once.
  std::unordered_map<std::uint32_t, Support> verdicts;
  std::vector<std::string_view> names;
  for (const Member &row : members) {
    const auto [verdict, isNew] = verdicts.try_emplace(row.providers.offset);
    if (isNew)
      verdict->second = supportOfAny(device, words(row.providers));
    if (verdict->second != Support::Unsupported)
      names.push_back(view(row.name));
  }
  return names;
}

std::string_view renamed(std::string_view spelling, std::string_view otherwise) {
  const auto rows = rowsNamed(kRenamings, spelling);
  return rows.empty() ? otherwise : view(rows.front().current);
}

} // namespace

std::vector<Enabler> enablersOf(Capability capability) {
  // The extension's text asks for this capability, which the registry leaves out.
  if (capability == Capability::Groups)
    return enablersOf("SPV_AMD_shader_ballot");
  std::vector<Enabler> enablers;
  // The registry may list a capability under any of its names, or under several.
  for (const Enabling &row : kCapabilities)
    if (const grammar::Spelling *spelling = grammar::capabilities().find(view(row.name));
        spelling && spelling->value == static_cast<std::uint32_t>(capability))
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

std::vector<std::string_view> vulkanFeatures(std::string_view prefix) {
  const auto start = [&](const Member &row) { return view(row.name).substr(0, prefix.size()); };
  return namesIn(std::ranges::equal_range(kFeatures, prefix, {}, start), kNameOfRow);
}

std::vector<std::string_view> vulkanLimits() { return namesIn(kLimits, kNameOfRow); }

std::string_view vulkanMemberName(std::string_view structure, std::string_view member) {
  return renamed(concat(structure, ".", member), member);
}

std::string_view currentFlagName(std::string_view flag) { return renamed(flag, flag); }

void addRequiredFeatures(std::map<std::string, bool, std::less<>> &features) {
  const auto holds = [&](std::string_view name) {
    const auto found = features.find(name);
    return found != features.end() && found->second;
  };
  // The table has the rows that depend on a feature after those that may add it.
  for (const Implication &row : kImplications)
    if (std::ranges::all_of(words(row.conditions), holds))
      for (const std::string_view feature : words(row.features))
        if (!features.contains(feature))
          features.emplace(feature, true);
}

std::optional<std::int64_t> requiredLimit(std::string_view limit, const Profile &device) {
  std::optional<std::int64_t> value;
  for (const Minimum &row : rowsNamed(kMinimums, limit))
    if (device.features.of(view(row.version)) == Support::Supported)
      value = row.value;
  return value;
}

std::vector<std::string_view> featuresBroughtTo(const Profile &device) {
  return broughtTo(device, kFeatures);
}
std::vector<std::string_view> limitsBroughtTo(const Profile &device) {
  return broughtTo(device, kLimits);
}

std::vector<std::string_view> featuresOnlyIn(std::string_view extension) {
  std::vector<std::string_view> names;
  for (const Member &row : kFeatures)
    if (row.isToEnable && view(row.providers) == extension)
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
    for (const std::string_view extension : entry.extensions())
      if (profile.extensions.of(extension) == Support::Unknown)
        profile.capabilities.listed[entry.value] = Support::Unknown;

  for (const Enabling &row : kExtensions)
    if (grammar::findExtension(view(row.name)))
      raise(profile.extensions, std::string(view(row.name)),
            supportThrough(profile, enablerIn(row)));
  for (const Enabling &row : kCapabilities)
    if (const grammar::Spelling *capability = grammar::capabilities().find(view(row.name)))
      raise<std::uint32_t>(profile.capabilities, capability->value,
                           supportThrough(profile, enablerIn(row)));
  for (const Enabler &enabler : enablersOf(Capability::Groups))
    raise(profile.capabilities, static_cast<std::uint32_t>(Capability::Groups),
          supportThrough(profile, enabler));

  profile.limits[Property::SpirvVersion] = 0;
  for (const SpirvVersion &version : kSpirvVersions)
    if (profile.features.of(version.provider) == Support::Supported)
      profile.limits[Property::SpirvVersion] = version.minor;
}

} // namespace spirv_legal
