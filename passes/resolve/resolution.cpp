#include "resolve/resolution.h"

#include "resolve/choice.h"
#include "resolve/declaration_rules.h"
#include "resolve/met.h"

namespace spirv_legal {
namespace {

/// The known capabilities that some declarations give, written or implied.
class ImpliedCapabilities {
public:
  void add(const Declarations &declarations) {
    for (Capability capability : declarations.capabilities)
      add(capability);
  }
  [[nodiscard]] bool contains(Capability capability) const {
    return std::ranges::find(list_, capability) != list_.end();
  }
  [[nodiscard]] std::span<const Capability> list() const { return list_; }

private:
  // NOLINTNEXTLINE(misc-no-recursion): as deep as the grammar's chains of capabilities.
  void add(Capability capability) {
    const grammar::Entry *entry = grammar::find(capability);
    if (!entry || contains(capability))
      return;
    list_.reserve(16);
    list_.push_back(capability);
    for (Capability implied : entry->capabilities())
      add(implied);
  }

  std::vector<Capability> list_;
};

/// Declarations, with all that their capabilities imply.
template <typename Written> struct CoverageOf {
  Written written;
  ImpliedCapabilities implied;

  void add(const Declarations &more) {
    written.add(more);
    implied.add(more);
  }
};
using Coverage = CoverageOf<Declarations>;

Declarations conditionalDeclarations(const ModuleView &module) {
  Declarations found;
  for (Instruction declaration : module.declaringInstructions())
    if (declaration.is(Op::ConditionalCapabilityINTEL))
      found.capabilities.insert(op::ConditionalCapabilityINTEL{declaration}.capability());
    else if (declaration.is(Op::ConditionalExtensionINTEL))
      found.extensions.emplace(op::ConditionalExtensionINTEL{declaration}.name());
  return found;
}

class Resolver {
public:
  Resolver(const Subject &subject, const Target &target, const RuleNames &disabledWarnings,
           bool warningsAreErrors)
      : subject_(subject), environment_(subject.module, subject.analysis.kind, target),
        disabledWarnings_(disabledWarnings), warningsAreErrors_(warningsAreErrors),
        conditional_(conditionalDeclarations(subject.module)), declared_{subject.declared} {
    declared_.implied.add(subject.declared);
    declared_.implied.add(conditional_);
  }

  Resolution run() {
    auto isOpen = [&](const Requirement &requirement) {
      return isReported(requirement) && !isMet(requirement, declared_);
    };
    for (Requirement &requirement :
         declarationRequirements(subject_.module, subject_.declared, isOpen))
      result_.derived.push_back(std::make_unique<Requirement>(std::move(requirement)));
    for (Requirement &requirement : apiRequirements(subject_, environment_.target()))
      result_.derived.push_back(std::make_unique<Requirement>(std::move(requirement)));
    std::vector<const Requirement *> open;
    for (const std::unique_ptr<Requirement> &requirement : result_.derived)
      if (isOpen(*requirement))
        open.push_back(requirement.get());
    for (const Requirement &requirement : subject_.analysis.requirements)
      if (isOpen(requirement))
        open.push_back(&requirement);
    if (open.empty() && !mayLackImpliedExtension(declared_))
      return std::move(result_);

    fixed_ = {subject_.declared, declared_.implied};
    fixed_.written.add(conditional_);
    planned_ = fixed_;
    result_.findings.reserve(open.size());
    settle(open);
    dropFutileAdvice();
    requireImpliedExtensions();
    result_.additions = undeclared(fixed_.written);
    return std::move(result_);
  }

private:
  [[nodiscard]] Declarations undeclared(const Declarations &some) const {
    return some.without(subject_.declared).without(conditional_);
  }

  [[nodiscard]] bool isReported(const Requirement &requirement) const {
    return requirement.level != Level::Keep &&
           (isError(requirement, environment_.target()) ||
            !disabledWarnings_.contains(requirement.rule->name));
  }

  [[nodiscard]] bool counts(Capability capability, const auto &coverage) const {
    if (conditional_.capabilities.contains(capability))
      return true;
    // spirv-val asks for a version only of capabilities that are written out.
    return coverage.implied.contains(capability) && environment_.allows(capability) &&
           !(environment_.versionLacked(capability) &&
             coverage.written.capabilities.contains(capability));
  }

  [[nodiscard]] bool counts(std::string_view extension, const auto &coverage) const {
    return conditional_.extensions.contains(extension) ||
           (coverage.written.extensions.contains(extension) && environment_.allows(extension));
  }

  [[nodiscard]] bool isMet(const Requirement &requirement, const auto &coverage) const {
    return spirv_legal::isMet(requirement, environment_.version(),
                              [&](const auto &feature) { return counts(feature, coverage); });
  }

  /// Whether the user has said that the device can take these declarations.
  [[nodiscard]] bool isSafeToAdd(const Declarations &addition) const {
    const std::vector<Profile> &profiles = environment_.target().profiles;
    auto isSupported = [&](const auto &feature) {
      return environment_.support(feature) == Support::Supported;
    };
    auto isRequested = [&](const std::string &extension) {
      return std::ranges::any_of(
          profiles, [&](const Profile &profile) { return profile.requested.contains(extension); });
    };
    return std::ranges::any_of(addition.extensions, isRequested) ||
           (std::ranges::any_of(profiles, &Profile::isDevice) &&
            std::ranges::all_of(addition.capabilities, isSupported) &&
            std::ranges::all_of(addition.extensions, isSupported));
  }

  [[nodiscard]] bool isFixed(const Requirement &requirement,
                             const std::vector<const Requirement *> &open) const {
    if (warningsAreErrors_ || isError(requirement, environment_.target()))
      return true;
    const std::optional<Declarations> choice =
        Chooser(environment_, fixed_.written, demand_).choose(requirement);
    if (!choice)
      return false;
    // Where an error calls for one of several declarations, take one that covers this use too.
    Coverage chosen;
    chosen.add(*choice);
    return isSafeToAdd(*choice) || std::ranges::any_of(open, [&](const Requirement *other) {
             return isError(*other, environment_.target()) && isMet(*other, chosen);
           });
  }

  /// What a fix adds is chosen first, so that no warning which it leaves can sway the choice.
  void settle(const std::vector<const Requirement *> &open) {
    std::vector<const Requirement *> fixed;
    std::vector<const Requirement *> left;
    for (const Requirement *requirement : open)
      (isFixed(*requirement, open) ? fixed : left).push_back(requirement);
    plan(fixed, fixed_);
    planned_.add(fixed_.written);
    plan(left, planned_);
    for (const Requirement *requirement : open)
      result_.findings.push_back(describe(*requirement));
  }

  /// Settles the requirements with the fewest options first, since theirs may serve the rest.
  void plan(const std::vector<const Requirement *> &open, Coverage &coverage) {
    const Chooser chooser(environment_, coverage.written, demand_);
    std::multimap<std::size_t, const Requirement *> byOptions;
    for (const Requirement *requirement : open) {
      byOptions.emplace(chooser.countOptions(*requirement), requirement);
      for (Capability capability : requirement->capabilities)
        ++demand_[capability];
    }
    for (const auto &[options, requirement] : byOptions)
      if (options > 0 && !isMet(*requirement, coverage))
        coverage.add(chooser.choose(*requirement).value_or(Declarations{}));
  }

  /// The planned declarations that meet a requirement.
  [[nodiscard]] Declarations plannedFor(const Requirement &requirement) const {
    const Chooser chooser(environment_, planned_.written, demand_);
    Requirement met = requirement;
    std::erase_if(met.capabilities, [&](Capability other) { return !counts(other, planned_); });
    std::erase_if(met.extensions, [&](std::string_view other) { return !counts(other, planned_); });
    for (Capability capability : met.capabilities)
      if (planned_.written.capabilities.contains(capability))
        return chooser.withExtension(capability);
    if (!met.extensions.empty())
      return {.extensions = {std::string(met.extensions.front())}};
    for (Capability added : planned_.written.capabilities)
      if (grammar::withImplied({added}).contains(met.capabilities.front()))
        return chooser.withExtension(added);
    return {};
  }

  [[nodiscard]] Finding describe(const Requirement &requirement) const {
    Finding finding{.requirement = &requirement, .isFixable = isMet(requirement, planned_)};
    if (finding.isFixable) {
      finding.isLeftByFix = !isMet(requirement, fixed_);
      finding.wanted = undeclared(plannedFor(requirement));
      return finding;
    }
    const Environment anywhere = environment_.unrestricted();
    const Chooser chooser(anywhere, planned_.written, demand_);
    if (std::optional<Declarations> choice = chooser.choose(requirement)) {
      finding.wanted = std::move(*choice);
      finding.forbidden = forbiddenPartOf(finding.wanted);
      return finding;
    }
    finding.version = lowestVersionFor(requirement);
    if (!finding.version && !requirement.capabilities.empty()) {
      finding.changesKind = true;
      finding.wanted.capabilities = {requirement.capabilities.front()};
    }
    return finding;
  }

  [[nodiscard]] Declarations forbiddenPartOf(Declarations wanted) const {
    std::erase_if(wanted.capabilities, [&](Capability capability) {
      return supportOf(environment_.target(), capability) != Support::Unsupported;
    });
    std::erase_if(wanted.extensions,
                  [&](std::string_view extension) { return environment_.allows(extension); });
    return wanted;
  }

  [[nodiscard]] std::optional<Version> lowestVersionFor(const Requirement &requirement) const {
    std::optional<Version> lowest = requirement.version;
    auto consider = [&](std::optional<Version> version) {
      if (version && (!lowest || *version < *lowest))
        lowest = version;
    };
    for (Capability capability : requirement.capabilities)
      if (environment_.suitsKind(capability))
        consider(environment_.versionLacked(capability));
    for (std::string_view extension : requirement.extensions)
      consider(environment_.versionLacked(extension));
    return lowest;
  }

  /// Another capability is no way round a refused one that the module needs anyway.
  void dropFutileAdvice() {
    std::map<Capability, const Finding *> unavoidable;
    for (const Finding &finding : result_.findings)
      if (!finding.isFixable && isError(*finding.requirement, environment_.target()))
        for (Capability capability : finding.forbidden.capabilities)
          unavoidable.emplace(capability, &finding);
    for (Finding &finding : result_.findings)
      for (Capability capability : finding.requirement->capabilities)
        if (auto found = unavoidable.find(capability);
            finding.isFixable && found != unavoidable.end())
          finding = {finding.requirement, found->second->wanted, found->second->forbidden};
  }

  [[nodiscard]] bool mayLackImpliedExtension(const auto &coverage) const {
    return std::ranges::any_of(coverage.implied.list(), [&](Capability one) {
      return !coverage.written.capabilities.contains(one) &&
             !environment_.enablingExtensions(one).empty();
    });
  }

  /// spirv-val doesn't ask for the extension of a capability that is only implied, but a driver
  /// may.
  void requireImpliedExtensions() {
    if (!mayLackImpliedExtension(planned_))
      return;
    for (const Requirement &use : subject_.analysis.requirements) {
      auto isCovered = [&](Capability capability) { return counts(capability, planned_); };
      if (!isReported(use) || std::ranges::count_if(use.capabilities, isCovered) != 1)
        continue;
      const Capability capability = *std::ranges::find_if(use.capabilities, isCovered);
      std::optional<Requirement> enabling = planned_.written.capabilities.contains(capability)
                                                ? std::nullopt
                                                : enablingRequirement(capability);
      if (!enabling)
        continue;
      enabling->rule = &kImpliedExtension;
      enabling->level = Level::Warning;
      enabling->subject = use.subject;
      if (!isReported(*enabling) || isMet(*enabling, planned_) ||
          !canBeMet(*enabling, environment_))
        continue;
      enabling->uses = use.uses;
      const Requirement &stored =
          *result_.derived.emplace_back(std::make_unique<Requirement>(std::move(*enabling)));
      settle({&stored});
    }
  }

  const Subject &subject_;
  Environment environment_;
  const RuleNames &disabledWarnings_;
  bool warningsAreErrors_;
  Declarations conditional_;
  CoverageOf<const Declarations &> declared_;
  /// After a fix, and with every warning met as well.
  Coverage fixed_, planned_;
  std::map<Capability, unsigned> demand_;
  Resolution result_;
};

} // namespace

bool isError(const Requirement &requirement, const Target &target) {
  return requirement.level == Level::Error ||
         (requirement.level == Level::Vulkan && isVulkan(target));
}

bool canBeMet(const Requirement &requirement, const Environment &environment) {
  const Declarations nothing;
  const std::map<Capability, unsigned> noDemand;
  const Chooser chooser(environment, nothing, noDemand);
  return isMet(
      requirement, environment.version(),
      [&](const auto &feature) { return chooser.isViable(feature); },
      [&](std::string_view name) {
        return supportOf(environment.target(), DeviceFeature{name}) != Support::Unsupported;
      });
}

Resolution resolve(const Subject &subject, const Target &target, const RuleNames &disabledWarnings,
                   bool warningsAreErrors) {
  return Resolver(subject, target, disabledWarnings, warningsAreErrors).run();
}

} // namespace spirv_legal
