#include "api/diagnostics.h"

#include "module/dependents.h"
#include "reports/locate.h"

namespace spirv_legal {
namespace {

struct SourcedUse {
  Offset offset;
  const std::string *subject;
};

std::vector<SourcedUse> usesOf(const Module &module, const Problem &problem, bool traceGlobals) {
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
  offsets.erase(std::ranges::unique(offsets).begin(), offsets.end());
  const std::vector<Use> located = locate(input, offsets);

  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(problems.size());
  for (const auto &[first, index] : order) {
    Diagnostic &diagnostic = diagnostics.emplace_back(std::move(problems[index].diagnostic));
    for (const SourcedUse &use : shown[index]) {
      diagnostic.uses.push_back(
          located[std::ranges::lower_bound(offsets, use.offset) - offsets.begin()]);
      diagnostic.uses.back().subject = *use.subject;
    }
  }
  return diagnostics;
}

} // namespace spirv_legal
