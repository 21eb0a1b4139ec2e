#include "resolve/device_limit_check.h"

#include "rules/device/limit_demands.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

enum class Verdict : std::uint8_t { Exceeds, ExceedsAtDefaults, ExceedsIfPadded, Unknown };

/// The demands on one limit that share a diagnostic.
struct Group {
  Verdict verdict;
  const LimitDemand *worst;
  std::int64_t amount;
  std::vector<Offset> uses;
};

bool isBeyond(const LimitDemand &demand, std::int64_t amount, std::int64_t limit) {
  return demand.boundsFromBelow() ? amount < limit : amount > limit;
}

std::optional<std::int64_t> statedLimit(const Profile &profile, const LimitDemand &demand) {
  auto found = profile.deviceLimits.find(demand.limit);
  return found == profile.deviceLimits.end() ? std::nullopt : found->second;
}

bool isUnknown(const Profile &profile, const LimitDemand &demand) {
  auto found = profile.deviceLimits.find(demand.limit);
  return found != profile.deviceLimits.end() && !found->second;
}

template <typename Visit> void forEachDevice(const Target &target, const Visit &visit) {
  for (const Profile &profile : target.profiles) {
    visit(profile);
    for (const Profile &member : profile.members)
      visit(member);
  }
}

std::optional<std::int64_t> strictestLimit(const Target &target, const LimitDemand &demand) {
  std::optional<std::int64_t> strictest;
  forEachDevice(target, [&](const Profile &profile) {
    if (const auto limit = statedLimit(profile, demand);
        limit && (!strictest || isBeyond(demand, *strictest, *limit)))
      strictest = limit;
  });
  return strictest;
}

/// With the amount that it rests on; nothing if the demand is met.
std::optional<std::pair<Verdict, std::int64_t>> judge(const Target &target,
                                                      const LimitDemand &demand) {
  if (const auto limit = strictestLimit(target, demand))
    for (auto ruling : {std::pair(Verdict::Exceeds, demand.certain),
                        {Verdict::ExceedsAtDefaults, demand.unpadded},
                        {Verdict::ExceedsIfPadded, demand.amount}})
      if (isBeyond(demand, ruling.second, *limit))
        return ruling;
  bool isAnyUnknown = false;
  forEachDevice(target,
                [&](const Profile &profile) { isAnyUnknown |= isUnknown(profile, demand); });
  return isAnyUnknown ? std::optional(std::pair(Verdict::Unknown, demand.amount)) : std::nullopt;
}

Problem problemFor(const ModuleView &module, const Target &target, const Group &group) {
  const LimitDemand &demand = *group.worst;
  const Instruction asker = module.at(demand.offset);
  const std::string needs = concat(
      asker.is(Op::EntryPoint) ? concat("entry point ", quote(op::EntryPoint{asker}.name()))
                               : "the module",
      " needs ",
      group.verdict == Verdict::Exceeds && group.amount != demand.unpadded ? "at least " : "",
      group.amount, " ", demand.unit);
  if (group.verdict == Verdict::Unknown)
    return {Severity::Warning, kUnknownSupport,
            concat(needs, ", and the limit of ",
                   listOf(blame(
                       target, [&](const Profile &profile) { return isUnknown(profile, demand); })),
                   " is unknown"),
            group.uses};
  const std::string who = listOf(blame(target, [&](const Profile &profile) {
    const auto limit = statedLimit(profile, demand);
    return limit && isBeyond(demand, group.amount, *limit);
  }));
  const std::string refusal =
      concat(", but ", who, " allows ", demand.boundsFromBelow() ? "no less than " : "",
             strictestLimit(target, demand).value_or(0));
  if (group.verdict == Verdict::Exceeds)
    return {Severity::Error, kTargetLimit, concat(needs, refusal), group.uses};
  if (group.verdict == Verdict::ExceedsAtDefaults)
    return {Severity::Warning, kDynamicSize, concat(needs, kAtDefaults, refusal), group.uses};
  return {Severity::Warning, kTargetLimit, concat(needs, kIfPadded, refusal), group.uses};
}

} // namespace

void nameLimit(Diagnostic &diagnostic, std::string_view limit, std::string_view vuid) {
  diagnostic.message += concat(" (", limit, ", ", vuid, ")");
  diagnostic.features = {std::string(limit)};
  diagnostic.vuid = vuid;
}

void checkDeviceLimits(Measurements &measurements, const Target &target, Problems &problems) {
  bool statesLimits = false;
  forEachDevice(target,
                [&](const Profile &profile) { statesLimits |= !profile.deviceLimits.empty(); });
  if (!statesLimits)
    return;
  const ModuleView &module = measurements.module;
  std::vector<LimitDemand> demands;
  for (const LimitDemand &demand : measurements.possibleDemands())
    if (judge(target, demand))
      demands.push_back(demand);
  demands = withoutUnused(module, std::move(demands));
  std::vector<Group> groups;
  std::map<std::tuple<std::string_view, std::string_view, Verdict, Offset>, std::size_t> places;
  for (const LimitDemand &demand : demands) {
    const auto ruling = judge(target, demand);
    if (!ruling)
      continue;
    const auto [verdict, amount] = *ruling;
    const Offset stage = module.at(demand.offset).is(Op::EntryPoint) ? demand.offset : 0;
    const auto [place, isNew] =
        places.try_emplace({demand.limit, demand.vuid, verdict, stage}, groups.size());
    if (isNew)
      groups.push_back({verdict, &demand, amount, {}});
    Group &group = groups[place->second];
    group.uses.push_back(demand.offset);
    if (isBeyond(demand, amount, group.amount)) {
      group.worst = &demand;
      group.amount = amount;
    }
  }
  for (Group &group : groups) {
    std::ranges::sort(group.uses);
    group.uses.erase(std::ranges::unique(group.uses).begin(), group.uses.end());
    problems.push_back(problemFor(module, target, group));
    nameLimit(problems.back().diagnostic, group.worst->limit, group.worst->vuid);
  }
}

void checkAddressWidth(const ModuleView &module, const Target &target, Problems &problems) {
  const AddressingModel model = op::MemoryModel{module.memoryModel()}.addressingModel();
  if (model != AddressingModel::Physical32 && model != AddressingModel::Physical64)
    return;
  const std::string_view name = model == AddressingModel::Physical32 ? "Physical32" : "Physical64";
  // A device that doesn't state its width takes both, whatever it says of other features.
  auto whoHas = [&](Support support) {
    return listOf(blame(target, [&](const Profile &profile) {
      return profile.features.listed.contains(name) && profile.features.of(name) == support;
    }));
  };
  auto report = [&](Severity severity, const Rule &rule, const std::string &rest) {
    problems.emplace_back(severity, rule, concat("the module's addressing model is ", name, rest),
                          std::vector{module.offsetOf(module.memoryModel())});
    problems.back().diagnostic.features = {std::string(name)};
  };
  if (const std::string who = whoHas(Support::Unsupported); !who.empty())
    report(Severity::Error, kTargetLimit,
           concat(", but the addresses of ", who, " have another width"));
  else if (const std::string unsure = whoHas(Support::Unknown); !unsure.empty())
    report(Severity::Warning, kUnknownSupport,
           concat(", and the address width of ", unsure, " is unknown"));
}

} // namespace spirv_legal
