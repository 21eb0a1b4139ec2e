#include "module/decorations.h"
#include "module/resources.h"
#include "module/type_sizes.h"
#include "resolve/target_check.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// What a device sets aside for a size.
std::uint64_t allocated(const Profile &profile, Property property, std::uint64_t size) {
  const std::uint64_t step =
      property == Property::WorkGroupMemory
          ? limitOf(profile, Property::WorkGroupMemoryGranularity).value_or(1)
          : 1;
  return step > 1 && size % step ? (fixed(size) + fixed(step - (size % step))).value : size;
}

bool exceeds(const Profile &profile, Property property, std::uint64_t size) {
  return allocated(profile, property, size) > limitOf(profile, property).value_or(kNoLimit);
}

/// The lowest limit among the profiles and members that the size exceeds.
std::uint64_t lowestLimit(std::span<const Profile> profiles, Property property,
                          std::uint64_t size) {
  std::uint64_t lowest = kNoLimit;
  for (const Profile &profile : profiles) {
    if (exceeds(profile, property, size))
      lowest = std::min(lowest, limitOf(profile, property).value_or(kNoLimit));
    lowest = std::min(lowest, lowestLimit(profile.members, property, size));
  }
  return lowest;
}

class LimitChecker {
public:
  LimitChecker(const ModuleView &module, const Target &target, Problems &problems)
      : module_(module), target_(target), problems_(problems) {}

  void checkVersion(Version version) {
    const std::uint64_t limit =
        lowestLimit(target_.profiles, Property::SpirvVersion, version.minor);
    if (limit != kNoLimit)
      problems_.emplace_back(Severity::Error, kTargetVersion,
                             concat("the module is SPIR-V ", version.str(), ", but ",
                                    whoExceeds(Property::SpirvVersion, version.minor),
                                    " takes at most ",
                                    Version{static_cast<unsigned>(limit)}.str()));
    else if (std::string who = whoDoesNotKnow(Property::SpirvVersion); !who.empty())
      problems_.emplace_back(
          Severity::Warning, kUnknownSupport,
          concat("it is unknown whether ", who, " takes SPIR-V ", version.str()));
  }

  void checkEntryPoint(const EntryPointResources &entry) {
    if (!entry.workGroupSize.empty()) {
      const std::vector<Quantity> &size = entry.workGroupSize;
      bool isReported =
          checkSize(entry, Property::WorkGroupSize, size[0] * size[1] * size[2], "work-items");
      for (auto [property, axis] : {std::pair(Property::WorkGroupSizeX, 0),
                                    {Property::WorkGroupSizeY, 1},
                                    {Property::WorkGroupSizeZ, 2}})
        isReported = isReported ||
                     checkSize(entry, property, size[axis],
                               concat("work-items in ", std::string_view("xyz").substr(axis, 1)));
    }
    if (entry.workGroupMemory.value > 0 || !entry.workGroupMemory.isFixed())
      checkSize(entry, Property::WorkGroupMemory, entry.workGroupMemory,
                "bytes of work-group memory");
    if (entry.subGroupSize && !(entry.subGroupSize == 1 && isExplicitSimd(entry)))
      checkSubGroupSize(entry, *entry.subGroupSize);
  }

private:
  /// One work-item of such a kernel fills a hardware thread, so it forms no sub-group with others.
  bool isExplicitSimd(const EntryPointResources &entry) {
    if (!explicitSimd_)
      explicitSimd_ = idsDecorated(module_, Decoration::VectorComputeFunctionINTEL);
    return explicitSimd_->contains(op::EntryPoint{module_.at(entry.wordOffset)}.entryPoint());
  }

  [[nodiscard]] std::string whoExceeds(Property property, std::uint64_t size) const {
    return listOf(
        blame(target_, [&](const Profile &profile) { return exceeds(profile, property, size); }));
  }

  [[nodiscard]] std::string whoDoesNotKnow(Property property) const {
    return listOf(
        blame(target_, [&](const Profile &profile) { return !limitOf(profile, property); }));
  }

  bool report(const EntryPointResources &entry, Severity severity, const Rule &rule,
              const std::string &predicate) {
    problems_.emplace_back(severity, rule,
                           concat("entry point ", quote(entry.name), " ", predicate),
                           std::vector{entry.wordOffset});
    return true;
  }

  /// Returns whether it is an error.
  bool checkSize(const EntryPointResources &entry, Property property, const Quantity &size,
                 std::string_view unit) {
    if (std::ranges::all_of(target_.profiles, [&](const Profile &profile) {
          return limitOf(profile, property) == kNoLimit;
        }))
      return false;
    const std::string needs =
        concat("needs ", size.isFixed() ? "" : "at least ", size.least, " ", unit);
    if (std::uint64_t limit = lowestLimit(target_.profiles, property, size.least);
        limit != kNoLimit)
      return report(entry, Severity::Error, kTargetLimit,
                    concat(needs, ", but ", whoExceeds(property, size.least), " allows ", limit,
                           limit >= size.least ? " after rounding up to its granularity" : ""));
    if (std::string who = whoDoesNotKnow(property); !who.empty())
      report(entry, Severity::Warning, kUnknownSupport,
             concat(needs, ", and the limit of ", who, " is unknown"));
    // The total speaks for the three axes.
    if (!size.isFixed() &&
        (property == Property::WorkGroupSize || property == Property::WorkGroupMemory))
      reportDynamic(entry, property, size, unit);
    return false;
  }

  void reportDynamic(const EntryPointResources &entry, Property property, const Quantity &size,
                     std::string_view unit) {
    std::vector<std::string> causes;
    if (size.dependsOnSpecConstant)
      causes.emplace_back("a specialization constant");
    if (size.dependsOnArgument)
      causes.emplace_back("a kernel argument");
    report(entry, Severity::Warning, kDynamicSize,
           concat("needs a number of ", unit, " that depends on ", listOf(causes)));
    if (std::uint64_t limit = lowestLimit(target_.profiles, property, size.value);
        limit != kNoLimit)
      problems_.back().diagnostic.notes = {concat("the default values give ", size.value, ", but ",
                                                  whoExceeds(property, size.value), " allows ",
                                                  limit)};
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

void checkLimits(const ModuleView &module, const Target &target, const SpecValues &specValues,
                 Problems &problems) {
  LimitChecker checker(module, target, problems);
  checker.checkVersion(module.version());
  if (std::ranges::any_of(target.profiles, limitsEntryPoints))
    for (const EntryPointResources &entry : measureEntryPoints(module, specValues))
      checker.checkEntryPoint(entry);
}

} // namespace spirv_legal
