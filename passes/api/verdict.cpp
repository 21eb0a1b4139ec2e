#include "api/verdict.h"

#include "api/advice.h"
#include "api/diagnostics.h"
#include "api/explain.h"
#include "api/pipeline.h"
#include "api/validate.h"
#include "resolve/attribution.h"

namespace spirv_legal {

Result judge(const AnalyzedModule &input, const Options &options, const ModuleWriter &write) {
  auto [draft, problems, drops, lowerings] = runPasses(input, options);
  if (options.validate && !hasErrors(problems))
    if (std::optional<Problem> problem = validate(draft, options)) {
      problems.push_back(std::move(*problem));
      applyWarningOptions(problems, options);
    }
  attribute(problems, draft.module(), options.traceGlobalsToFunctions);
  addAdvice(problems, draft, options);
  problems = draft.inInput(std::move(problems));
  std::ranges::move(drops, std::back_inserter(problems));

  Result result;
  if (hasErrors(problems)) {
    result.status = Status::Illegal;
    // Nothing is written, so nothing was added.
    std::erase_if(problems, [](const Problem &problem) {
      return problem.diagnostic.severity == Severity::Note;
    });
  }
  result.diagnostics = describeProblems(input.document, std::move(problems), options.maxUses);
  if (options.reportRequirements)
    result.requirements = explainRequirements(draft, options);
  if (result.status == Status::Legal && (!options.passes.empty() || !options.entryPoints.empty())) {
    const Declarations added = draft.declared().without(input.document.module().declarations());
    result.addedCapabilities = added.capabilityNames();
    result.addedExtensions.assign(added.extensions.begin(), added.extensions.end());
    result.lowerings = std::move(lowerings);
    draft.write(write);
  }
  return result;
}

} // namespace spirv_legal
