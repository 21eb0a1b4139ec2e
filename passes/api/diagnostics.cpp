#include "api/diagnostics.h"

#include "module/dependents.h"
#include "reports/locate.h"

#include <utility>

namespace spirv_legal {
namespace {

struct SourcedUse {
  Offset offset;
  const std::string *subject;
};

std::vector<SourcedUse> usesOf(const ModuleView &module, const Problem &problem,
                               bool traceGlobals) {
  std::vector<SourcedUse> uses;
  auto merge = [&](std::span<const Offset> offsets, const std::string &subject) {
    const auto sorted = std::ssize(uses);
    for (Offset offset : offsets)
      uses.push_back({offset, &subject});
    std::ranges::inplace_merge(uses, uses.begin() + sorted, {}, &SourcedUse::offset);
  };
  for (const Problem::Source &source : problem.sources) {
    merge(source.uses, source.subject);
    if (traceGlobals)
      merge(firstDependentsInFunctions(module, source.uses), source.subject);
  }
  uses.erase(std::ranges::unique(uses, {}, &SourcedUse::offset).begin(), uses.end());
  return uses;
}

} // namespace

std::vector<Diagnostic> describeProblems(const Document &input, Problems problems,
                                         const Options &options) {
  std::vector<std::vector<SourcedUse>> shown;
  std::vector<Offset> offsets;
  std::multimap<Offset, std::size_t> order;
  for (Problem &problem : problems) {
    std::vector<SourcedUse> uses = usesOf(input.module(), problem, options.traceGlobalsToFunctions);
    order.emplace(uses.empty() ? 0 : uses.front().offset, shown.size());
    problem.diagnostic.useCount = uses.size();
    uses.resize(std::min(uses.size(), options.maxUses));
    for (const SourcedUse &use : uses)
      offsets.push_back(use.offset);
    shown.push_back(std::move(uses));
  }
  std::ranges::sort(offsets);

  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(problems.size());
  // The shown uses point into these.
  std::vector<std::vector<Problem::Source>> sources;
  sources.reserve(problems.size());
  for (const auto &[first, index] : order) {
    diagnostics.push_back(std::move(problems[index].diagnostic));
    sources.push_back(std::move(problems[index].sources));
  }
  problems = Problems();

  std::vector<Use> located = locate(input, offsets);
  auto diagnostic = diagnostics.begin();
  for (const auto &[first, index] : order) {
    diagnostic->uses.reserve(shown[index].size());
    for (const SourcedUse &use : shown[index]) {
      // An offset is located once for each time that it is shown, so that none needs a copy.
      std::size_t at = std::ranges::lower_bound(offsets, use.offset) - offsets.begin();
      while (located[at].index == 0)
        ++at;
      diagnostic->uses.push_back(std::exchange(located[at], {}));
      diagnostic->uses.back().subject = *use.subject;
    }
    ++diagnostic;
  }
  return diagnostics;
}

} // namespace spirv_legal
