#include "spirv-legal/matrix.h"

#include "api/pipeline.h"
#include "api/unreadable.h"
#include "resolve/check.h"
#include "resolve/target_check.h"
#include "resolve/vulkan_needs.h"
#include "targets/profile.h"
#include "targets/vulkan_registry.h"

namespace spirv_legal {
namespace {

using Kind = Shortfall::Kind;

bool isDoubt(const Problem &problem) {
  return problem.rule == &kUnknownSupport || problem.rule == &kExperimental ||
         problem.rule == &kDynamicSize || problem.rule == &kTargetLimit;
}

bool isAboutLimit(const Problem &problem) {
  const std::vector<std::string> &names = problem.diagnostic.features;
  return names.empty() ? problem.rule == &kTargetLimit || problem.rule == &kDynamicSize
                       : isVulkanLimit(names.front());
}

/// Those that the problem wants, or whose declarations it points at.
std::vector<Capability> refusedCapabilities(const Problem &problem, const ModuleView &module,
                                            const Target &target) {
  std::vector<Capability> refused;
  for (const std::string &name : problem.diagnostic.capabilities)
    if (const grammar::Spelling *known = grammar::capabilities().find(name))
      refused.push_back(static_cast<Capability>(known->value));
  if (problem.rule == &kUnsupported)
    for (Offset use : problem.sources.front().uses)
      if (const Instruction instruction = module.at(use); instruction.is(Op::Capability))
        refused.push_back(op::Capability{instruction}.capability());
  std::erase_if(refused, [&](Capability capability) {
    return supportOf(target, capability) != Support::Unsupported;
  });
  return refused;
}

void addShortfalls(const Problem &problem, const ModuleView &module, const Target &target,
                   std::vector<Shortfall> &shortfalls) {
  const Diagnostic &diagnostic = problem.diagnostic;
  auto add = [&](Kind kind, std::vector<std::string> names = {}) {
    if (names.empty() || std::ranges::none_of(shortfalls, [&](const Shortfall &known) {
          return known.names == names && known.isError == problem.isError();
        }))
      shortfalls.push_back(
          {kind, std::move(names), problem.isError(), diagnostic.rule, diagnostic.message});
  };
  if (diagnostic.fixable)
    return add(Kind::Module);
  if (problem.rule == &kTargetVersion)
    return add(Kind::Version, {module.version().str()});
  if (isAboutLimit(problem))
    return add(Kind::Limit, diagnostic.features);

  // A diagnostic names the features for only the first of the declarations that it refuses.
  auto addDeclaration = [&](Kind kind, std::string name, std::vector<std::string> vulkanNames) {
    if (diagnostic.features.empty() || vulkanNames.empty())
      add(kind, {std::move(name)});
    else
      add(Kind::Feature, std::move(vulkanNames));
  };
  const std::vector<Capability> capabilities = refusedCapabilities(problem, module, target);
  for (Capability capability : capabilities)
    addDeclaration(Kind::Capability, grammar::nameOf(capability), vulkanNamesFor(capability));
  for (const std::string &name : diagnostic.forbiddenExtensions)
    addDeclaration(Kind::Extension, name, vulkanNamesFor(std::string_view(name)));
  if (!capabilities.empty() || !diagnostic.forbiddenExtensions.empty())
    return;
  if (!diagnostic.features.empty())
    return add(Kind::Feature, diagnostic.features);
  add(isDoubt(problem) || problem.rule == &kUnsupported ? Kind::Other : Kind::Module);
}

MatrixCell cellFor(const Problems &problems, const ModuleView &module, const Target &target) {
  MatrixCell cell;
  for (const Problem &problem : problems)
    if (problem.isError() || isDoubt(problem)) {
      cell.verdict =
          std::max(cell.verdict, problem.isError() ? Verdict::Illegal : Verdict::Doubtful);
      addShortfalls(problem, module, target, cell.shortfalls);
    }
  return cell;
}

/// Judges one module on one target after another.
class RowJudge {
public:
  RowJudge(const AnalyzedModule &input, const Options &options)
      : options_(options), draft_(input), measurements_(draft_.module(), options.specConstants) {}

  MatrixCell judge(const Target &target) {
    // A device's profile takes far longer to copy than to check against.
    if (!options_.target.profiles.empty() || !options_.passes.empty() ||
        !options_.entryPoints.empty())
      return judgeOnCopy(target);
    Problems problems = check(draft_.subject(), options_, target, measurements_);
    applyWarningOptions(problems, options_);
    return cellFor(problems, draft_.module(), target);
  }

private:
  [[nodiscard]] MatrixCell judgeOnCopy(const Target &target) const {
    Options ofCell = options_;
    std::ranges::copy(target.profiles, std::back_inserter(ofCell.target.profiles));
    const PassOutcome outcome = runPasses(draft_.input(), ofCell);
    return cellFor(outcome.problems, outcome.draft.module(), ofCell.target);
  }

  const Options &options_;
  Draft draft_;
  Measurements measurements_;
};

} // namespace

Status Matrix::status() const {
  if (std::ranges::any_of(rows, [](const MatrixRow &row) { return row.whyUnreadable.has_value(); }))
    return Status::Unreadable;
  for (const MatrixRow &row : rows)
    if (std::ranges::count(row.cells, Verdict::Illegal, &MatrixCell::verdict))
      return Status::Illegal;
  return Status::Legal;
}

MatrixRow judgeOnEach(std::string name, const Module &module, std::span<const MatrixColumn> columns,
                      const Options &options) {
  MatrixRow row{std::move(name)};
  const Result failure = orUnreadable([&] {
    RowJudge judge(analyzedOf(module), options);
    row.cells.reserve(columns.size());
    for (const MatrixColumn &column : columns)
      row.cells.push_back(judge.judge(column.target));
    return Result{};
  });
  if (failure.status == Status::Unreadable)
    return {std::move(row.name), {}, failure.diagnostics.front().message};
  return row;
}

} // namespace spirv_legal
