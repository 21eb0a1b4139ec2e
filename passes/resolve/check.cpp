#include "resolve/check.h"

#include "resolve/declaration_rules.h"
#include "resolve/feature_check.h"
#include "resolve/target_check.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// Joins the findings for the several things that one use needs at once. They are neighbours.
void joinPerUse(std::vector<Finding> &findings, const Target &target) {
  std::size_t joined = 0;
  for (Finding &finding : findings) {
    Finding *last = joined ? &findings[joined - 1] : nullptr;
    const Requirement &requirement = *finding.requirement;
    if (!last || last->wanted.empty() || finding.wanted.empty() || last->changesKind ||
        finding.changesKind || last->requirement->subject != requirement.subject ||
        isError(*last->requirement, target) != isError(requirement, target) ||
        last->requirement->uses != requirement.uses) {
      std::swap(findings[joined++], finding);
      continue;
    }
    last->wanted.add(finding.wanted);
    last->forbidden.add(finding.forbidden);
    last->isFixable = last->isFixable && finding.isFixable;
    last->isLeftByFix = last->isLeftByFix || finding.isLeftByFix;
  }
  findings.resize(joined);
}

std::string predicateFor(const Finding &finding, Version moduleVersion) {
  if (finding.version)
    return concat("require SPIR-V ", finding.version->str(), ", but the module is ",
                  moduleVersion.str());
  if (finding.wanted.empty())
    return finding.requirement->predicate;
  return "require " + finding.wanted.describe();
}

Problem problemFor(const Finding &finding, const Target &target, Version moduleVersion) {
  const Requirement &requirement = *finding.requirement;
  Problem problem(
      isError(requirement, target) ? Severity::Error : Severity::Warning, *requirement.rule,
      concat(requirement.subject, " ", predicateFor(finding, moduleVersion)), requirement.uses);
  problem.sources[0].subject = requirement.subject;
  Diagnostic &diagnostic = problem.diagnostic;
  diagnostic.capabilities = finding.wanted.capabilityNames();
  diagnostic.extensions.assign(finding.wanted.extensions.begin(), finding.wanted.extensions.end());
  diagnostic.forbiddenExtensions.assign(finding.forbidden.extensions.begin(),
                                        finding.forbidden.extensions.end());
  diagnostic.version = finding.version;
  diagnostic.fixable = finding.isFixable && !finding.isLeftByFix;
  if (finding.changesKind)
    diagnostic.notes = {"that needs more than a declaration, so a fix doesn't add it"};
  else if (finding.isFixable)
    diagnostic.remedies = {remedy::AddDeclarations{diagnostic.capabilities, diagnostic.extensions,
                                                   finding.isLeftByFix}};
  else
    explainRefusal(finding.forbidden, target, diagnostic);
  return problem;
}

bool isGeneral(const Finding &finding) {
  return finding.requirement->fromGrammar || finding.requirement->rule == &kCapabilityExtension;
}

/// What tells one problem from another. Its members point into a finding.
struct Cause {
  bool isError;
  std::optional<Version> version;
  const Declarations *wanted;
  /// Null for a cause that any rule may share.
  const Rule *rule;
  /// Only where nothing would meet it.
  std::string_view subject, predicate;

  [[nodiscard]] auto key() const {
    return std::tie(isError, version, wanted->capabilities, wanted->extensions, rule, subject,
                    predicate);
  }
  bool operator<(const Cause &other) const { return key() < other.key(); }
};

/// One problem for each cause. What the grammar says in general joins any rule with the same fix.
Problems groupByCause(std::vector<Finding> findings, const Target &target, Version moduleVersion) {
  std::ranges::stable_partition(findings,
                                [](const Finding &finding) { return !isGeneral(finding); });
  Problems problems;
  problems.reserve(findings.size());
  std::map<Cause, std::size_t> byCause;
  for (const Finding &finding : findings) {
    const Requirement &requirement = *finding.requirement;
    Cause general{isError(requirement, target), finding.version, &finding.wanted};
    Cause exact = general;
    if (finding.version || !finding.wanted.empty()) {
      exact.rule = requirement.rule;
    } else {
      exact.subject = requirement.subject;
      exact.predicate = requirement.predicate;
      general = exact;
    }
    if (auto known = byCause.find(isGeneral(finding) ? general : exact); known != byCause.end()) {
      problems[known->second].sources.push_back({requirement.subject, requirement.uses});
      continue;
    }
    byCause.emplace(general, problems.size());
    byCause.emplace(exact, problems.size());
    problems.push_back(problemFor(finding, target, moduleVersion));
  }
  return problems;
}

/// A use explains a forbidden declaration better than the declaration itself does.
Declarations dropRepeatedRefusals(std::vector<Finding> &findings) {
  Declarations reported;
  auto isAtDeclaration = [](const Finding &finding) {
    return finding.requirement->rule == &kCapabilityExtension;
  };
  for (const Finding &finding : findings)
    if (!isAtDeclaration(finding) && finding.requirement->level == Level::Error)
      reported.add(finding.forbidden);
  std::erase_if(findings, [&](const Finding &finding) {
    return isAtDeclaration(finding) && !finding.forbidden.empty() &&
           finding.forbidden.without(reported).empty();
  });
  for (const Finding &finding : findings)
    if (isAtDeclaration(finding))
      reported.add(finding.forbidden);
  return reported;
}

void reportUnknownCapabilities(const Subject &subject, Problems &problems) {
  auto isUnknown = [](Capability capability) { return !grammar::find(capability); };
  const std::size_t count = std::ranges::count_if(subject.declared.capabilities, isUnknown);
  if (count == 0)
    return;
  problems.reserve(problems.size() + count);
  const DeclarationPlaces places(subject.module);
  for (Capability capability : subject.declared.capabilities)
    if (isUnknown(capability))
      problems.emplace_back(Severity::Warning, kUnknownCapability,
                            concat("declarations of capability ", toWord(capability),
                                   " are unknown to this release, so they are kept unchecked"),
                            places.of(capability));
}

} // namespace

Problems check(const Subject &subject, const Options &options) {
  Measurements measurements(subject.module, options.specConstants);
  return check(subject, options, options.target, measurements);
}

Problems check(const Subject &subject, const Options &options, const Target &target,
               Measurements &measurements) {
  Resolution resolution =
      resolve(subject, target, options.disabledWarnings, options.warningsAreErrors);
  const Declarations reported = dropRepeatedRefusals(resolution.findings);
  joinPerUse(resolution.findings, target);
  Problems problems =
      groupByCause(std::move(resolution.findings), target, subject.module.version());
  checkDeclarations(subject, target, reported, problems);
  checkFeatures(subject, target, problems);
  checkLimits(measurements, target, problems);
  reportUnknownCapabilities(subject, problems);
  return problems;
}

Problems noteAdditionsForWarnings(const Resolution &resolution, const Target &target) {
  Declarations accountedFor;
  for (const Finding &finding : resolution.findings)
    if (finding.isFixable && isError(*finding.requirement, target))
      accountedFor.add(finding.wanted);
  Problems notes;
  for (const Finding &finding : resolution.findings) {
    const Declarations added = finding.wanted.without(accountedFor);
    if (!finding.isFixable || finding.isLeftByFix || added.empty())
      continue;
    accountedFor.add(added);
    const Requirement &requirement = *finding.requirement;
    Problem &note =
        notes.emplace_back(Severity::Note, *requirement.rule,
                           concat("added ", added.describe(), " for ", requirement.subject),
                           std::vector{requirement.uses.front()});
    note.sources[0].subject = requirement.subject;
    note.diagnostic.capabilities = added.capabilityNames();
    note.diagnostic.extensions.assign(added.extensions.begin(), added.extensions.end());
  }
  return notes;
}

std::vector<const Rule *> checkRules() {
  return {&kCapabilityExtension,    &kImpliedExtension, &kExtensionVersion, &kUnknownCapability,
          &kCapabilityPrerequisite, &kUnsupported,      &kExperimental,     &kUnknownSupport,
          &kTargetVersion,          &kTargetLimit,      &kDynamicSize};
}

} // namespace spirv_legal
