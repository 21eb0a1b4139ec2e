#include "api/advice.h"

#include "api/pipeline.h"
#include "module/reference_graph.h"
#include "resolve/feature_check.h"
#include "resolve/target_check.h"
#include "spirv-legal/error.h"
#include "transforms/legalize/driver.h"

namespace spirv_legal {
namespace {

bool isBeyondFix(const Problem &problem) {
  return problem.isError() && !problem.diagnostic.fixable;
}

/// An error's rule and one of its places in the input; 0 if it has none.
using Site = std::pair<const Rule *, Offset>;

std::vector<Site> sitesOf(const Problem &problem) {
  std::vector<Site> sites;
  for (const Problem::Source &source : problem.sources)
    for (Offset use : source.uses)
      sites.emplace_back(problem.rule, use);
  return sites.empty() ? std::vector<Site>{{problem.rule, 0}} : sites;
}

std::set<Site> errorSitesIn(const Problems &problems) {
  std::set<Site> sites;
  for (const Problem &problem : problems)
    if (problem.isError())
      std::ranges::copy(sitesOf(problem), std::inserter(sites, sites.end()));
  return sites;
}

bool isAmong(const Problem &problem, const std::set<Site> &sites) {
  return std::ranges::any_of(sitesOf(problem),
                             [&](const Site &site) { return sites.contains(site); });
}

bool mayLegalize(const Subject &subject, const Target &target) {
  return mayLowerVersion(subject, target) ||
         std::ranges::any_of(
             featureRequirements(subject, target),
             [&](const Requirement *requirement) { return mayLower(subject, *requirement); }) ||
         std::ranges::any_of(subject.analysis.requirements, [&](const Requirement &requirement) {
           return mayLower(subject, requirement);
         });
}

/// Only trying the rewrite can tell which errors it removes, and that it brings no new one.
void adviseLegalize(Problems &problems, const Draft &draft, const Options &options) {
  Draft trial = draft;
  Problems after;
  try {
    PassOutcome outcome = rewriteAndCheck(draft, {{Pass::Legalize}}, options);
    trial = std::move(outcome.draft);
    after = std::move(outcome.problems);
  } catch (const Error &) {
    return;
  }
  if (&trial.module() == &draft.module() && draft.declared().without(trial.declared()).empty())
    return;
  after = trial.inInput(std::move(after));
  const Problems before = draft.inInput(problems);
  const std::set<Site> known = errorSitesIn(before);
  // With a constant of unknown value, no rewrite can give the intended results.
  if (std::ranges::any_of(after, [&](const Problem &one) {
        return one.isError() && (!isAmong(one, known) || one.rule->name == "malformed-constant");
      }))
    return;
  const std::set<Site> remaining = errorSitesIn(after);
  for (std::size_t i = 0; i < problems.size(); ++i)
    if (isBeyondFix(problems[i]) && !isAmong(before[i], remaining)) {
      problems[i].diagnostic.legalizable = true;
      problems[i].diagnostic.remedies.emplace_back(remedy::Legalize{});
    }
}

void adviseDropping(Problems &problems, const ModuleView &module) {
  std::set<std::string_view> entryPoints;
  std::set<std::string_view> exports;
  for (const Problem &problem : problems) {
    entryPoints.insert(problem.diagnostic.entryPoints.begin(),
                       problem.diagnostic.entryPoints.end());
    exports.insert(problem.diagnostic.exports.begin(), problem.diagnostic.exports.end());
  }
  // Where there are entry points, a module that keeps only its exports is of no use.
  const bool hasEntryPoints = !module.entryPoints().empty();
  const std::set<std::string_view> &doomed = hasEntryPoints ? entryPoints : exports;
  if (doomed.empty() ||
      std::ranges::all_of(module.references().roots(), [&](const ReferenceGraph::Root &root) {
        return root.isExport == hasEntryPoints || doomed.contains(root.name);
      }))
    return;
  for (Problem &problem : problems)
    if (Diagnostic &diagnostic = problem.diagnostic;
        isBeyondFix(problem) && (!diagnostic.entryPoints.empty() || !diagnostic.exports.empty()))
      diagnostic.remedies.emplace_back(remedy::DropEntryPoints{});
}

} // namespace

void addAdvice(Problems &problems, const Draft &draft, const Options &options) {
  if (std::ranges::none_of(problems, isBeyondFix))
    return;
  if (!hasPass(options.passes, Pass::Legalize) && mayLegalize(draft.subject(), options.target))
    adviseLegalize(problems, draft, options);
  if (!hasPass(options.passes, Pass::DropUnsupported) && !options.target.profiles.empty())
    adviseDropping(problems, draft.module());
  if (draft.module().isVersionAssumed())
    for (Problem &problem : problems)
      if (problem.rule == &kTargetVersion || problem.rule->name == "removed")
        problem.diagnostic.remedies.emplace_back(remedy::StateVersion{});
}

} // namespace spirv_legal
