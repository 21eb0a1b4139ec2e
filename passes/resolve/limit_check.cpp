#include "module/decorations.h"
#include "module/resources.h"
#include "module/types.h"
#include "resolve/device_limit_check.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// A limit of compute entry points, with Vulkan's names.
struct SizeRule {
  Property property;
  std::string_view unit, limit, vuid;
  /// The key in Profile::deviceLimits of what the device keeps for itself.
  std::string_view reserved;
};

constexpr SizeRule kVersion{Property::SpirvVersion};
constexpr SizeRule kInvocations{Property::WorkGroupSize, "work-items",
                                "maxComputeWorkGroupInvocations", "VUID-RuntimeSpirv-x-06432"};
constexpr SizeRule kAxes[] = {{Property::WorkGroupSizeX, "work-items in x",
                               "maxComputeWorkGroupSize[0]", "VUID-RuntimeSpirv-x-06429"},
                              {Property::WorkGroupSizeY, "work-items in y",
                               "maxComputeWorkGroupSize[1]", "VUID-RuntimeSpirv-y-06430"},
                              {Property::WorkGroupSizeZ, "work-items in z",
                               "maxComputeWorkGroupSize[2]", "VUID-RuntimeSpirv-z-06431"}};

constexpr SizeRule memoryRule(std::string_view vuid, std::string_view reserved = {}) {
  return {Property::WorkGroupMemory, "bytes of work-group memory", "maxComputeSharedMemorySize",
          vuid, reserved};
}

/// Some instructions make the device take work-group memory for itself.
std::vector<SizeRule> memoryRulesOf(const ModuleView &module, const Constants &constants) {
  const CapabilitySet &declared = module.declarations().capabilities;
  bool hasWorkGroupMatrix = false;
  bool hasSplitBarrier = false;
  if (declared.contains(Capability::CooperativeMatrixKHR) ||
      declared.contains(Capability::SplitBarrierINTEL))
    for (Instruction instruction : module.instructions()) {
      hasSplitBarrier |=
          instruction.is(Op::ControlBarrierArriveEXT) || instruction.is(Op::ControlBarrierWaitEXT);
      hasWorkGroupMatrix |=
          instruction.is(Op::TypeCooperativeMatrixKHR) &&
          constants.count(op::TypeCooperativeMatrixKHR{instruction}.scope()).value ==
              toWord(Scope::Workgroup);
    }
  std::vector rules{memoryRule("VUID-RuntimeSpirv-Workgroup-06530")};
  if (hasWorkGroupMatrix)
    rules.push_back(memoryRule("VUID-RuntimeSpirv-maxComputeSharedMemorySize-10168",
                               "cooperativeMatrixWorkgroupScopeReservedSharedMemory"));
  if (hasSplitBarrier)
    rules.push_back(memoryRule("VUID-RuntimeSpirv-OpControlBarrierArriveEXT-13562",
                               "splitBarrierReservedSharedMemory"));
  return rules;
}

/// What a device sets aside for a size.
std::uint64_t allocated(const Profile &profile, Property property, std::uint64_t size) {
  const std::uint64_t step =
      property == Property::WorkGroupMemory
          ? limitOf(profile, Property::WorkGroupMemoryGranularity).value_or(1)
          : 1;
  return step > 1 && size % step ? (fixed(size) + fixed(step - (size % step))).value : size;
}

std::uint64_t available(const Profile &profile, const SizeRule &rule) {
  const std::uint64_t limit = limitOf(profile, rule.property).value_or(kNoLimit);
  if (limit == kNoLimit || rule.reserved.empty())
    return limit;
  auto reserved = profile.deviceLimits.find(rule.reserved);
  if (reserved == profile.deviceLimits.end())
    return limit;
  return limit -
         std::min<std::uint64_t>(limit, std::max<std::int64_t>(reserved->second.value_or(0), 0));
}

bool exceeds(const Profile &profile, const SizeRule &rule, std::uint64_t size) {
  return allocated(profile, rule.property, size) > available(profile, rule);
}

/// The lowest limit among the profiles and members that the size exceeds.
std::uint64_t lowestLimit(std::span<const Profile> profiles, const SizeRule &rule,
                          std::uint64_t size) {
  std::uint64_t lowest = kNoLimit;
  for (const Profile &profile : profiles) {
    if (exceeds(profile, rule, size))
      lowest = std::min(lowest, available(profile, rule));
    lowest = std::min(lowest, lowestLimit(profile.members, rule, size));
  }
  return lowest;
}

class LimitChecker {
public:
  LimitChecker(Measurements &measurements, const Target &target, Problems &problems)
      : measurements_(measurements), module_(measurements.module), target_(target),
        problems_(problems) {}

  void checkVersion(Version version) {
    const std::uint64_t limit = lowestLimit(target_.profiles, kVersion, version.minor);
    if (limit != kNoLimit)
      problems_.emplace_back(Severity::Error, kTargetVersion,
                             concat("the module is SPIR-V ", version.str(), ", but ",
                                    whoExceeds(kVersion, version.minor), " supports at most ",
                                    Version{static_cast<unsigned>(limit)}.str()));
    else if (std::string who = whoDoesNotKnow(Property::SpirvVersion); !who.empty())
      problems_.emplace_back(
          Severity::Warning, kUnknownSupport,
          concat("it is unknown whether ", who, " supports SPIR-V ", version.str()));
  }

  void checkEntryPoints() {
    const std::vector<SizeRule> memoryRules = memoryRulesOf(module_, measurements_.constants());
    const auto &entries = measurements_.entryPoints(Padding::Standard, Counted::All);
    for (std::size_t i = 0; i < entries.size(); ++i) {
      const EntryPointResources &entry = entries[i];
      if (hasComputeLimits(module_, entry)) {
        checkWorkGroupSize(entry);
        if (!surelyFits(memoryRules, entry.workGroupMemory))
          checkMemoryOf(i, memoryRules);
      }
      if (entry.subGroupSize && !(entry.subGroupSize == 1 && isExplicitSimd(entry)))
        checkSubGroupSize(entry, *entry.subGroupSize);
    }
  }

private:
  [[nodiscard]] bool exceedsAny(std::span<const SizeRule> rules, std::uint64_t size) const {
    return std::ranges::any_of(rules, [&](const SizeRule &rule) { return isExceeded(rule, size); });
  }

  /// Whether no amount of memory up to this one has anything to report.
  [[nodiscard]] bool surelyFits(std::span<const SizeRule> rules, const Quantity &most) const {
    return !most.dependsOnArgument && !exceedsAny(rules, most.value) &&
           whoDoesNotKnow(Property::WorkGroupMemory).empty();
  }

  void checkMemoryOf(std::size_t index, std::span<const SizeRule> rules) {
    const EntryPointResources &entry =
        measurements_.entryPoints(Padding::Standard, Counted::Reached)[index];
    // A kernel's layout is fixed, but a shader's is the driver's choice.
    const bool mayShrink = op::EntryPoint{module_.at(entry.wordOffset)}.executionModel() ==
                               ExecutionModel::GLCompute &&
                           exceedsAny(rules, entry.workGroupMemory.value);
    checkMemory(
        entry, rules,
        (mayShrink ? measurements_.entryPoints(Padding::None, Counted::Reached)[index] : entry)
            .workGroupMemory);
  }

  void checkWorkGroupSize(const EntryPointResources &entry) {
    const std::vector<Quantity> &size = entry.workGroupSize;
    if (size.empty())
      return;
    const std::pair<const SizeRule &, Quantity> parts[] = {
        {kInvocations, size[0] * size[1] * size[2]},
        {kAxes[0], size[0]},
        {kAxes[1], size[1]},
        {kAxes[2], size[2]}};
    // The first excess speaks for the rest, and an error for a warning.
    for (const auto &[rule, amount] : parts)
      if (checkCertain(entry, rule, amount))
        return;
    for (const auto &[rule, amount] : parts)
      if (warnOfExcess(entry, rule, kDynamicSize, amount.value, kAtDefaults))
        return;
  }

  void checkMemory(const EntryPointResources &entry, std::span<const SizeRule> rules,
                   const Quantity &unpadded) {
    if (unpadded.value == 0 && unpadded.isFixed())
      return;
    auto tightest = std::ranges::find_if(
        rules, [&](const SizeRule &rule) { return isExceeded(rule, unpadded.least); });
    if (checkCertain(entry, tightest == rules.end() ? rules.front() : *tightest, unpadded))
      return;
    if (unpadded.dependsOnArgument)
      return warnOfArgument(entry, rules.front(), unpadded);
    for (const SizeRule &rule : rules)
      if (warnOfExcess(entry, rule, kDynamicSize, unpadded.value, kAtDefaults) ||
          warnOfExcess(entry, rule, kTargetLimit, entry.workGroupMemory.value, kIfPadded))
        return;
  }

  /// One work-item of such a kernel fills a hardware thread, so it forms no sub-group with others.
  bool isExplicitSimd(const EntryPointResources &entry) {
    if (!explicitSimd_)
      explicitSimd_ = idsDecorated(module_, Decoration::VectorComputeFunctionINTEL);
    return explicitSimd_->contains(op::EntryPoint{module_.at(entry.wordOffset)}.entryPoint());
  }

  [[nodiscard]] bool isExceeded(const SizeRule &rule, std::uint64_t size) const {
    return lowestLimit(target_.profiles, rule, size) != kNoLimit;
  }

  [[nodiscard]] std::string whoExceeds(const SizeRule &rule, std::uint64_t size) const {
    return listOf(
        blame(target_, [&](const Profile &profile) { return exceeds(profile, rule, size); }));
  }

  [[nodiscard]] std::string refusalOf(const SizeRule &rule, std::uint64_t size) const {
    const std::uint64_t limit = lowestLimit(target_.profiles, rule, size);
    return concat(", but ", whoExceeds(rule, size), " allows ", limit,
                  limit >= size ? " after rounding up to its granularity" : "");
  }

  [[nodiscard]] std::string whoDoesNotKnow(Property property) const {
    return listOf(
        blame(target_, [&](const Profile &profile) { return !limitOf(profile, property); }));
  }

  void report(const EntryPointResources &entry, Severity severity, const Rule &rule,
              const std::string &predicate) {
    problems_.emplace_back(severity, rule,
                           concat("entry point ", quote(entry.name), " ", predicate),
                           std::vector{entry.wordOffset});
  }

  void reportSize(const EntryPointResources &entry, const SizeRule &size, Severity severity,
                  const Rule &rule, const std::string &predicate) {
    report(entry, severity, rule, predicate);
    if (isVulkan(target_))
      nameLimit(problems_.back().diagnostic, size.limit, size.vuid);
  }

  /// Judges the part that nothing can change. Returns whether it is an error.
  bool checkCertain(const EntryPointResources &entry, const SizeRule &rule, const Quantity &size) {
    auto needs = [&] {
      return concat("needs ", size.isFixed() ? "" : "at least ", size.least, " ", rule.unit);
    };
    if (isExceeded(rule, size.least)) {
      reportSize(entry, rule, Severity::Error, kTargetLimit, needs() + refusalOf(rule, size.least));
      return true;
    }
    if (std::string who = whoDoesNotKnow(rule.property); !who.empty())
      reportSize(entry, rule, Severity::Warning, kUnknownSupport,
                 concat(needs(), ", and the limit of ", who, " is unknown"));
    return false;
  }

  bool warnOfExcess(const EntryPointResources &entry, const SizeRule &size, const Rule &rule,
                    std::uint64_t amount, std::string_view condition) {
    if (!isExceeded(size, amount))
      return false;
    reportSize(entry, size, Severity::Warning, rule,
               concat("needs ", amount, " ", size.unit, condition, refusalOf(size, amount)));
    return true;
  }

  void warnOfArgument(const EntryPointResources &entry, const SizeRule &rule,
                      const Quantity &size) {
    if (std::ranges::all_of(target_.profiles, [&](const Profile &profile) {
          return limitOf(profile, rule.property) == kNoLimit;
        }))
      return;
    report(entry, Severity::Warning, kDynamicSize,
           concat("needs a number of ", rule.unit, " that depends on ",
                  size.dependsOnSpecConstant ? "a specialization constant and " : "",
                  "a kernel argument"));
    if (isExceeded(rule, size.value))
      problems_.back().diagnostic.notes = {
          concat("the default values give ", size.value, refusalOf(rule, size.value))};
  }

  void checkSubGroupSize(const EntryPointResources &entry, unsigned size) {
    const std::vector<std::string> lacking = blame(target_, [&](const Profile &profile) {
      return profile.subGroupSizes && !profile.subGroupSizes->empty() &&
             !profile.subGroupSizes->contains(size);
    });
    const std::vector<std::string> unsure = blame(target_, [](const Profile &profile) {
      return profile.subGroupSizes && profile.subGroupSizes->empty();
    });
    const std::string needs = concat("needs sub-groups of ", size);
    if (!lacking.empty())
      report(entry, Severity::Error, kTargetLimit,
             concat(needs, ", which ", listOf(lacking), " lacks"));
    else if (!unsure.empty())
      report(entry, Severity::Warning, kUnknownSupport,
             concat(needs, ", and the sizes of ", listOf(unsure), " are unknown"));
  }

  Measurements &measurements_;
  const ModuleView &module_;
  const Target &target_;
  Problems &problems_;
  std::optional<std::unordered_set<Id>> explicitSimd_;
};

bool limitsEntryPoints(const Profile &profile) {
  return profile.subGroupSizes ||
         profile.limits.size() > profile.limits.count(Property::SpirvVersion);
}

} // namespace

void checkLimits(Measurements &measurements, const Target &target, Problems &problems) {
  LimitChecker checker(measurements, target, problems);
  checker.checkVersion(measurements.module.version());
  checkAddressWidth(measurements.module, target, problems);
  // A value that doesn't suit its constant is an error on any target.
  if (!measurements.specValues.empty() || std::ranges::any_of(target.profiles, limitsEntryPoints))
    checker.checkEntryPoints();
  checkDeviceLimits(measurements, target, problems);
}

} // namespace spirv_legal
