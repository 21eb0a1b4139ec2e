#include "transforms/legalize/driver.h"

#include "resolve/feature_check.h"
#include "resolve/known_support.h"
#include "support/text.h"
#include "transforms/legalize/lowering.h"
#include "transforms/legalize/stale_declarations.h"

#include <unordered_set>

namespace spirv_legal {
namespace {

/// New code may need another lowering. What is left after this many rounds, the check reports.
constexpr unsigned kMostRounds = 8;

bool removes(const Lowering &lowering, const Subject &subject, const Requirement &requirement) {
  return lowering.removes && lowering.removes(subject, requirement);
}

bool isAboveTarget(const Subject &subject, const Target &target) {
  return subject.module.version() > target.highestVersion();
}

/// A lowering's refusals that are errors, with their places in the module after `patches` patches.
struct Refused {
  const Lowering *lowering;
  std::size_t patches;
  std::vector<Rewrite::Refusal> refusals;
};

class Driver {
public:
  Driver(Draft draft, const Target &target)
      : draft_(std::move(draft)), target_(target), known_(withKnownSupportOnly(target)) {}

  LegalizeOutcome run(std::span<const Lowering *const> lowerings, Draft &original) {
    // A refusal stands only in a round that changes nothing: another lowering may remove its cause.
    for (unsigned round = 0; round < kMostRounds; ++round) {
      const std::size_t before = draft_.patchCount();
      refused_.clear();
      for (const Lowering *lowering : lowerings)
        offerTo(*lowering);
      if (draft_.patchCount() == before)
        break;
    }
    if (refused_.empty())
      refuseUnmetNeeds();
    if (refused_.empty() && draft_.module().version() < original.module().version())
      settleInOlderVersion(original.module().version());
    if (!refused_.empty())
      return {.refusals = describeRefusals(original)};

    draft_.declare(withoutStaleDeclarations(original.subject(), draft_.subject(), known_));
    original = std::move(draft_);
    LegalizeOutcome outcome;
    for (const Applied &applied : applied_)
      outcome.applied.push_back({std::string(applied.lowering->name), applied.uses});
    return outcome;
  }

private:
  struct Applied {
    const Lowering *lowering;
    std::size_t uses;
    /// Where it was first applied, in the module after `patches` patches.
    Offset place;
    std::size_t patches;
  };

  [[nodiscard]] Environment environmentOn(const Target &target) const {
    return {draft_.module(), draft_.analysis().kind, target};
  }

  [[nodiscard]] bool mayStay(const Requirement &requirement) const {
    // Even a warning's use can't stay if it keeps a declaration that the target refuses.
    const bool isDeclared = std::ranges::any_of(requirement.capabilities, [&](Capability one) {
      return draft_.declared().capabilities.contains(one);
    });
    return (!isError(requirement, target_) && !isDeclared) ||
           canBeMet(requirement, environmentOn(target_));
  }

  [[nodiscard]] bool isUnmet(const Requirement &requirement) const {
    return requirement.level != Level::Keep &&
           (requirement.hasAlternatives() || isError(requirement, target_)) &&
           !canBeMet(requirement, environmentOn(known_));
  }

  [[nodiscard]] std::vector<UnmetUse> usesFor(const Lowering &lowering) const {
    auto placeOf = [](const UnmetUse &use) { return use.instruction.words().data(); };
    auto gravestFirst = [&](const UnmetUse &use) {
      return std::tuple(placeOf(use), use.mayStay, -static_cast<int>(use.requirement->level));
    };
    std::vector<UnmetUse> uses;
    std::vector<const Requirement *> requirements = featureRequirements(draft_.subject(), target_);
    for (const Requirement &requirement : draft_.analysis().requirements)
      requirements.push_back(&requirement);
    for (const Requirement *candidate : requirements) {
      const Requirement &requirement = *candidate;
      if (!removes(lowering, draft_.subject(), requirement) || !isUnmet(requirement))
        continue;
      const bool isOptional = mayStay(requirement);
      const auto sorted = std::ssize(uses);
      for (Offset use : requirement.uses)
        uses.push_back({draft_.module().at(use), &requirement, isOptional});
      std::ranges::inplace_merge(uses, uses.begin() + sorted, {}, gravestFirst);
    }
    if (lowering.moreUses) {
      const auto sorted = std::ssize(uses);
      for (Offset use : lowering.moreUses(draft_.subject(), environmentOn(known_)))
        uses.push_back({draft_.module().at(use), nullptr, true});
      std::ranges::inplace_merge(uses, uses.begin() + sorted, {}, placeOf);
    }
    uses.erase(std::ranges::unique(uses, {}, placeOf).begin(), uses.end());
    return uses;
  }

  void offerTo(const Lowering &lowering) {
    std::vector<UnmetUse> uses = usesFor(lowering);
    const bool lowersVersion = lowering.lowersVersion && isAboveTarget(draft_.subject(), target_);
    // A warning must not be traded for an error.
    if (!std::ranges::all_of(lowering.needs,
                             [&](Capability need) { return environmentOn(target_).allows(need); }))
      std::erase_if(uses, [](const UnmetUse &use) { return use.mayStay; });

    // The second attempt leaves out the uses that the first refused.
    for (unsigned attempt = 0; attempt < 2 && (lowersVersion || !uses.empty()); ++attempt) {
      const std::vector<Rewrite::Refusal> refusals = tryToApply(lowering, uses);
      if (refusals.empty() || !setAside(lowering, refusals, uses, lowersVersion, attempt == 1))
        return;
    }
  }

  /// Returns the refusals. With any, nothing is applied.
  std::vector<Rewrite::Refusal> tryToApply(const Lowering &lowering,
                                           std::span<const UnmetUse> uses) {
    const Environment environment = environmentOn(known_);
    Rewrite rewrite(draft_.subject(), environment, uses);
    lowering.run(rewrite);
    if (!rewrite.refusals().empty())
      return rewrite.refusals();
    Patch patch = rewrite.finish();
    if (lowering.replaces) {
      Declarations kept = draft_.declared();
      kept.capabilities.erase(*lowering.replaces);
      draft_.declare(std::move(kept));
    }
    if (patch.empty())
      return {};
    auto entry = std::ranges::find(applied_, &lowering, &Applied::lowering);
    if (entry == applied_.end()) {
      const Instruction first = uses.empty() ? draft_.module().memoryModel() : uses[0].instruction;
      entry = applied_.insert(entry,
                              {&lowering, 0, draft_.module().offsetOf(first), draft_.patchCount()});
    }
    entry->uses += rewrite.rewrittenUses();
    draft_.apply(std::move(patch));
    return {};
  }

  /// Notes the refusals that are errors, and takes the refused uses out. False if the rest can't
  /// be rewritten either, since something other than a use stands in the way.
  bool setAside(const Lowering &lowering, const std::vector<Rewrite::Refusal> &refusals,
                std::vector<UnmetUse> &uses, bool lowersVersion, bool isLastAttempt) {
    auto offsetOf = [&](const UnmetUse &use) { return draft_.module().offsetOf(use.instruction); };
    const bool allMayStay = !lowersVersion && std::ranges::all_of(uses, &UnmetUse::mayStay);
    std::unordered_set<Offset> refusedUses;
    std::vector<Rewrite::Refusal> errors;
    bool isBlocked = false;
    for (const Rewrite::Refusal &refusal : refusals) {
      const auto use = std::ranges::lower_bound(uses, refusal.place, {}, offsetOf);
      const bool blocks = isLastAttempt || use == uses.end() || offsetOf(*use) != refusal.place;
      isBlocked |= blocks;
      refusedUses.insert(refusal.place);
      if (!(blocks ? allMayStay : use->mayStay))
        errors.push_back(refusal);
    }
    if (!errors.empty())
      refused_.push_back({&lowering, draft_.patchCount(), std::move(errors)});
    std::erase_if(uses, [&](const UnmetUse &use) { return refusedUses.contains(offsetOf(use)); });
    return !isBlocked;
  }

  /// Refuses the lowerings whose new code still needs what the target lacks.
  void refuseUnmetNeeds() {
    for (const Applied &applied : applied_)
      for (Capability need : applied.lowering->needs)
        if (std::ranges::any_of(draft_.analysis().requirements, [&](const Requirement &left) {
              return asksFor(left, {need}) && !mayStay(left);
            })) {
          const std::string reason =
              concat("the new code needs ", Declarations{.capabilities = {need}}.describe(),
                     ", which the target lacks");
          refused_.push_back({applied.lowering, applied.patches, {{applied.place, reason}}});
        }
  }

  /// Refuses what no lowering took and only the original's version has, and drops the capabilities
  /// that only it has. The fix finds others for their uses.
  void settleInOlderVersion(Version original) {
    const Lowering *lowering =
        std::ranges::find_if(applied_, &Lowering::lowersVersion, &Applied::lowering)->lowering;
    const Environment environment = environmentOn(target_).unrestricted();
    for (const Requirement &requirement : draft_.analysis().requirements) {
      if (!isError(requirement, target_) || canBeMet(requirement, environment))
        continue;
      std::optional<Version> least = requirement.version;
      for (Capability capability : requirement.capabilities)
        if (const std::optional<Version> lacked = environment.versionLacked(capability))
          least = std::min(least.value_or(*lacked), *lacked);
      if (!least || *least > original)
        continue;
      const std::string reason =
          concat("SPIR-V ", least->str(), " is needed for ", requirement.subject,
                 ", and the target supports at most ", environment.version().str());
      Refused &refused = refused_.emplace_back(Refused{lowering, draft_.patchCount(), {}});
      for (Offset use : requirement.uses)
        refused.refusals.push_back({use, reason});
    }
    if (!draft_.analysis().isComplete)
      return;
    Declarations kept = draft_.declared();
    auto isTooNew = [&](Capability capability) {
      return environment.versionLacked(capability) &&
             environment.enablingExtensions(capability).empty();
    };
    for (Capability capability : draft_.declared().capabilities)
      if (isTooNew(capability))
        kept.capabilities.merge(grammar::withImplied({capability}));
    std::erase_if(kept.capabilities, isTooNew);
    draft_.declare(std::move(kept));
  }

  /// One problem for each lowering and reason. A place gets only its first refusal.
  Problems describeRefusals(const Draft &original) {
    Problems problems;
    std::unordered_set<Offset> seen;
    for (Refused &refused : refused_) {
      std::ranges::stable_sort(refused.refusals, {}, &Rewrite::Refusal::place);
      std::vector<Offset> places;
      places.reserve(refused.refusals.size());
      for (const Rewrite::Refusal &refusal : refused.refusals)
        places.push_back(refusal.place);
      places = draft_.origins(std::move(places), refused.patches, original.patchCount());

      const std::size_t first = problems.size();
      std::map<std::string_view, std::size_t> groups;
      for (std::size_t index = 0; index < places.size(); ++index) {
        if (!seen.insert(places[index]).second)
          continue;
        const std::string &reason = refused.refusals[index].reason;
        const auto [group, isNew] = groups.try_emplace(reason, groups.size());
        if (isNew)
          problems.emplace_back(
              Severity::Error, kCannotLegalize,
              concat("this use of ", refused.lowering->subject, " can't be rewritten: ", reason));
        // A new function has no place in the original.
        if (places[index] < original.module().words().size())
          problems[first + group->second].sources[0].uses.push_back(places[index]);
      }
    }
    return problems;
  }

  Draft draft_;
  const Target &target_;
  const Target known_;
  std::vector<Applied> applied_;
  std::vector<Refused> refused_;
};

} // namespace

LegalizeOutcome legalize(Draft &draft, const Target &target) {
  return legalize(draft, target, allLowerings());
}

LegalizeOutcome legalize(Draft &draft, const Target &target,
                         std::span<const Lowering *const> lowerings) {
  return Driver(draft, target).run(lowerings, draft);
}

bool mayLower(const Subject &subject, const Requirement &requirement) {
  return std::ranges::any_of(allLowerings(), [&](const Lowering *lowering) {
    return removes(*lowering, subject, requirement);
  });
}

bool mayLowerVersion(const Subject &subject, const Target &target) {
  return isAboveTarget(subject, target) &&
         std::ranges::any_of(allLowerings(), &Lowering::lowersVersion);
}

} // namespace spirv_legal
