#include "api/pipeline.h"

#include "api/entry_points.h"
#include "resolve/check.h"
#include "transforms/legalize/driver.h"
#include "transforms/trim.h"

namespace spirv_legal {
namespace {

Problems fix(Draft &draft, const Options &options) {
  const Resolution resolution =
      resolve(draft.subject(), options.target, options.disabledWarnings, options.warningsAreErrors);
  Problems notes = noteAdditionsForWarnings(resolution, options.target);
  Declarations declared = draft.declared();
  declared.add(resolution.additions);
  draft.declare(std::move(declared));
  return notes;
}

/// Each round starts from the input, so that what is left is rewritten as if it had been alone.
PassOutcome dropUnsupported(RootSelection roots, PassOutcome outcome, const Options &options) {
  Problems drops;
  for (bool isSwept = false; hasErrors(outcome.problems); isSwept = true) {
    Problems dropped = roots.dropThoseWithErrors(outcome.draft, outcome.problems);
    if (dropped.empty() && isSwept)
      break;
    if (!dropped.empty() && roots.empty()) {
      outcome.problems.emplace_back(
          Severity::Error, kNothingLeft,
          "every entry point and export has an error, so nothing is left");
      return outcome;
    }
    std::ranges::move(dropped, std::back_inserter(drops));
    outcome = rewriteAndCheck(roots.kept(options.target, true), options.passes, options);
  }
  applyWarningOptions(drops, options);
  outcome.drops = std::move(drops);
  return outcome;
}

} // namespace

PassOutcome rewriteAndCheck(Draft draft, std::span<const Pass> passes, const Options &options) {
  auto [ofPasses, lowerings] =
      hasPass(passes, Pass::Legalize) ? legalize(draft, options.target) : LegalizeOutcome{};
  if (hasPass(passes, Pass::Legalize) || hasPass(passes, Pass::Fix))
    std::ranges::move(fix(draft, options), std::back_inserter(ofPasses));
  // After the fix, so that a declaration which the target refuses goes once another serves.
  if (hasPass(passes, Pass::Trim))
    draft.declare(trim(draft.subject(), options.target));
  Problems problems = check(draft.subject(), options);
  problems.insert(problems.begin(), std::move_iterator(ofPasses.begin()),
                  std::move_iterator(ofPasses.end()));
  applyWarningOptions(problems, options);
  return {std::move(draft), std::move(problems), {}, std::move(lowerings)};
}

PassOutcome runPasses(const AnalyzedModule &input, const Options &options) {
  std::optional<RootSelection> roots;
  if (!options.entryPoints.empty())
    roots.emplace(input, options.entryPoints);
  PassOutcome outcome = rewriteAndCheck(roots ? roots->kept(options.target, false) : Draft(input),
                                        options.passes, options);
  if (hasPass(options.passes, Pass::DropUnsupported) && hasErrors(outcome.problems))
    return dropUnsupported(roots ? std::move(*roots) : RootSelection(input, {}), std::move(outcome),
                           options);
  return outcome;
}

void applyWarningOptions(Problems &problems, const Options &options) {
  std::erase_if(problems, [&](const Problem &problem) {
    return !problem.isError() && options.disabledWarnings.contains(problem.rule->name);
  });
  for (Problem &problem : problems)
    if (options.warningsAreErrors && problem.diagnostic.severity == Severity::Warning)
      problem.diagnostic.severity = Severity::Error;
}

} // namespace spirv_legal
