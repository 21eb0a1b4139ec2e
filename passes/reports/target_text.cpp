#include "reports/columns.h"
#include "reports/wording.h"
#include "targets/profile.h"

#include <array>

namespace spirv_legal {
namespace {

std::string subGroupSizesOf(const Profile &profile) {
  if (!profile.subGroupSizes)
    return "any";
  if (!profile.subGroupSizes->empty())
    return join(*profile.subGroupSizes, ",");
  auto isUnknown = [](const Profile &member) { return subGroupSizesOf(member) == "unknown"; };
  return profile.members.empty() || std::ranges::any_of(profile.members, isUnknown) ? "unknown"
                                                                                    : "none";
}

std::string limitText(const Profile &profile, Property property) {
  return infoOf(property).format(limitOf(profile, property));
}

std::string notesOn(const Catalog::Entry &entry) {
  std::vector<std::string> notes;
  if (!entry.aliases.empty())
    notes.push_back("also " + join(entry.aliases));
  const std::vector<std::string_view> members = namesIn(entry.profile.members, &Profile::name);
  constexpr std::size_t kMostMembers = 8;
  if (members.size() > kMostMembers)
    notes.push_back(concat("members ", members.front(), " to ", members.back()));
  else if (!members.empty())
    notes.push_back("members " + join(members));
  return join(notes, "; ");
}

/// A device has hundreds, so they share lines.
std::string featuresAndLimitsOf(const Profile &profile) {
  std::map<Support, std::vector<std::string>, std::greater<>> namesWith;
  for (const auto &[name, support] : profile.features.listed)
    if (support != profile.features.others)
      namesWith[support].push_back(printable(name));
  std::string out;
  for (const auto &[support, names] : namesWith)
    out += wrappedList(concat("  ", nameOf(support), " device features: "), names, "    ");
  if (!namesWith.empty() || profile.features.others != Support::Supported)
    out += concat("  other device features: ", nameOf(profile.features.others), "\n");

  std::vector<std::string> limits;
  limits.reserve(profile.deviceLimits.size());
  for (const auto &[name, limit] : profile.deviceLimits)
    limits.push_back(concat(printable(name), " ", limit ? concat(*limit) : "unknown"));
  return limits.empty() ? out : out + wrappedList("  device limits: ", limits, "    ");
}

} // namespace

std::string renderTarget(const Target &target) {
  const Profile profile = flatten(target);
  std::string out = profile.id() + "\n";
  auto field = [&](std::string_view name, std::string_view value) {
    out += concat("  ", name, ": ", printable(value), "\n");
  };
  if (!profile.title.empty())
    field("title", profile.title);
  if (!profile.members.empty())
    field("members", join(namesIn(profile.members, &Profile::name)));
  for (const char *mode : {"sramecc", "xnack"})
    if (auto found = profile.settings.find(mode); found != profile.settings.end())
      field(mode, nameOf(found->second));
    else if (profile.vendor == "amd")
      field(mode, "unsupported");
  for (const PropertyInfo &info : kProperties)
    if (profile.limits.contains(info.property))
      field(info.name, limitText(profile, info.property));
  field("subGroupSizes", subGroupSizesOf(profile));

  for (const auto &[value, listed] : profile.capabilities.listed) {
    const auto capability = static_cast<Capability>(value);
    if (listed != profile.capabilities.others)
      field("capability " + grammar::nameOf(capability),
            nameOf(usableSupportOf(profile, capability)));
  }
  field("other capabilities", nameOf(profile.capabilities.others));
  for (const auto &[name, support] : profile.extensions.listed)
    if (support != profile.extensions.others)
      field("extension " + name, nameOf(support));
  field("other extensions", nameOf(profile.extensions.others));
  return out + featuresAndLimitsOf(profile);
}

std::string renderTargetTable(const Catalog &catalog) {
  using Row = std::array<std::string, 9>;
  std::vector<Row> rows{{"NAME", "SPIR-V", "WORK-GROUP", "MEMORY", "SUB-GROUPS", "FP64", "BFLOAT16",
                         "MODES", "NOTES"}};
  for (const Catalog::Entry &entry : catalog.entries()) {
    const Profile &profile = entry.profile;
    auto has = [&](Capability capability) {
      constexpr const char *kAnswers[] = {"no", "unknown", "experimental", "yes"};
      return kAnswers[static_cast<std::size_t>(usableSupportOf(profile, capability))];
    };
    std::vector<std::string> modes;
    modes.reserve(profile.settings.size());
    for (const auto &[mode, setting] : profile.settings)
      modes.push_back(mode);
    rows.push_back({profile.name, limitText(profile, Property::SpirvVersion),
                    limitText(profile, Property::WorkGroupSize),
                    limitText(profile, Property::WorkGroupMemory), subGroupSizesOf(profile),
                    has(Capability::Float64), has(Capability::BFloat16TypeKHR),
                    modes.empty() ? "-" : join(modes, ","), notesOn(entry)});
  }

  constexpr std::size_t kWidestColumn = 32;
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row &row : rows)
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::clamp(row[column].size(), widths[column], kWidestColumn);
  std::string out;
  for (const Row &row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      out += row[column] +
             std::string(widths[column] + 2 - std::min(widths[column], row[column].size()), ' ');
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }
  return out;
}

} // namespace spirv_legal
