#include "spirv-legal/process.h"

#include "api/diagnostics.h"
#include "api/explain.h"
#include "api/validate.h"
#include "formats/spirv_tools.h"
#include "resolve/check.h"
#include "resolve/target_check.h"
#include "rules/bfloat16.h"
#include "support/text.h"
#include "targets/environments.h"
#include "transforms/legalize/legalize.h"

namespace spirv_legal {
namespace {

constexpr Rule kUnreadable{"unreadable", "The input can't be read as SPIR-V"};

bool isError(const Problem &problem) { return problem.diagnostic.severity == Severity::Error; }

bool isForbiddenBFloat16(const Problem &problem) {
  return isError(problem) && !problem.diagnostic.fixable &&
         std::ranges::any_of(bfloat16Rules(), [&](const Rule *rule) {
           return rule->name == problem.diagnostic.rule;
         });
}

/// Only trying the rewrite can tell whether it mends those errors without bringing new ones.
bool wouldLegalize(const AnalyzedModule &input, const Problems &problems, const Options &options) {
  std::set<std::string_view> before;
  for (const Problem &problem : problems)
    before.insert(problem.diagnostic.message);
  try {
    Draft trial(input);
    return std::ranges::none_of(
               runPasses(trial, {.target = options.target, .passes = {Pass::Legalize}}), isError) &&
           std::ranges::none_of(check(trial.subject(), options.target, options.disabledWarnings,
                                      options.warningsAreErrors),
                                [&](const Problem &problem) {
                                  return isError(problem) &&
                                         (isForbiddenBFloat16(problem) ||
                                          problem.diagnostic.rule == "malformed-constant" ||
                                          !before.contains(problem.diagnostic.message));
                                });
  } catch (const Error &) {
    return false;
  }
}

void addAdvice(Problems &problems, const AnalyzedModule &input, const Options &options) {
  const bool suggestsLegalize = !std::ranges::count(options.passes, Pass::Legalize) &&
                                std::ranges::any_of(problems, isForbiddenBFloat16) &&
                                wouldLegalize(input, problems, options);
  const bool versionIsAssumed = input.document.module().isVersionAssumed();
  for (Problem &problem : problems) {
    Diagnostic &diagnostic = problem.diagnostic;
    diagnostic.legalizable = suggestsLegalize && isForbiddenBFloat16(problem);
    if (diagnostic.legalizable)
      diagnostic.notes.emplace_back("--legalize rewrites the module so that it needs none of this");
    if (versionIsAssumed &&
        (diagnostic.rule == kTargetVersion.name || diagnostic.rule == "removed"))
      diagnostic.notes.emplace_back(
          "the assembly states no version; give its real one with --input-version");
  }
}

void applyWarningOptions(Problems &problems, const Options &options) {
  std::erase_if(problems, [&](const Problem &problem) {
    return !isError(problem) && options.disabledWarnings.contains(problem.diagnostic.rule);
  });
  for (Problem &problem : problems)
    if (options.warningsAreErrors && problem.diagnostic.severity == Severity::Warning)
      problem.diagnostic.severity = Severity::Error;
}

Result processDocument(const AnalyzedModule &input, const Options &options,
                       const ModuleWriter &write) {
  Draft draft(input);
  Problems problems;
  auto append = [&](Problems more) {
    more.insert(more.begin(), std::move_iterator(problems.begin()),
                std::move_iterator(problems.end()));
    problems = std::move(more);
  };
  append(runPasses(draft, options));
  append(draft.inInput(
      check(draft.subject(), options.target, options.disabledWarnings, options.warningsAreErrors)));
  addAdvice(problems, input, options);
  if (options.validate && std::ranges::none_of(problems, isError))
    if (std::optional<Problem> problem = validate(draft, options.validationEnvironment))
      problems.push_back(std::move(*problem));
  applyWarningOptions(problems, options);

  Result result;
  if (std::ranges::any_of(problems, isError)) {
    result.status = Status::Illegal;
    // Nothing is written, so nothing was added.
    std::erase_if(problems, [](const Problem &problem) {
      return problem.diagnostic.severity == Severity::Note;
    });
  }
  result.diagnostics = describeProblems(input.document, std::move(problems), options);
  if (options.reportRequirements)
    result.requirements = explainRequirements(draft, options);
  if (result.status == Status::Legal && !options.passes.empty()) {
    const Declarations added =
        draft.subject().declared.without(input.document.module().declarations());
    result.addedCapabilities = added.capabilityNames();
    result.addedExtensions.assign(added.extensions.begin(), added.extensions.end());
    draft.write(write);
  }
  return result;
}

} // namespace

Result Result::unreadable(std::string cause) {
  return {.status = Status::Unreadable,
          .diagnostics = {{.rule = std::string(kUnreadable.name), .message = std::move(cause)}}};
}

Result process(std::string_view input, const Options &options) {
  std::string output;
  Result result = process(input, options, [&](auto pieces) { output = join(pieces, ""); });
  result.output = std::move(output);
  return result;
}

Result process(std::string_view input, const Options &options, const ModuleWriter &write) {
  try {
    const Version ceiling = options.validationEnvironment.empty()
                                ? kLatestVersion
                                : highestVersionIn(options.validationEnvironment);
    return processDocument(AnalyzedModule(input, options.inputVersion, ceiling), options, write);
  } catch (const TextError &error) {
    Result result = Result::unreadable(error.what());
    if (error.line())
      result.diagnostics[0].uses = {{.line = error.line()}};
    result.diagnostics[0].useCount = result.diagnostics[0].uses.size();
    return result;
  } catch (const Error &error) {
    return Result::unreadable(error.what());
  } catch (const std::bad_alloc &) {
    return Result::unreadable("there isn't enough memory for this input");
  }
}

std::vector<RuleInfo> allRules() {
  std::vector<RuleInfo> all;
  for (const std::vector<const Rule *> &rules :
       {analysisRules(), checkRules(), {&kCannotLegalize, &kInvalid, &kNotValidated, &kUnreadable}})
    for (const Rule *rule : rules)
      all.push_back({rule->name, rule->summary});
  return all;
}

} // namespace spirv_legal
