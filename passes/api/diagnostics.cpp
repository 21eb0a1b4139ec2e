#include "api/diagnostics.h"

#include "reports/locate.h"

#include <utility>

namespace spirv_legal {
namespace {

struct SourcedUse {
  Offset offset;
  int rank;
  const std::string *subject;
};

/// In module order, each with its lowest rank.
std::vector<SourcedUse> usesOf(const Problem &problem) {
  std::vector<SourcedUse> uses;
  for (const Problem::Source &source : problem.sources)
    for (Offset offset : source.uses)
      uses.push_back({offset, source.rank, &source.subject});
  std::ranges::stable_sort(uses, {},
                           [](const SourcedUse &use) { return std::pair(use.offset, use.rank); });
  uses.erase(std::ranges::unique(uses, {}, &SourcedUse::offset).begin(), uses.end());
  return uses;
}

void keepMostTelling(std::vector<SourcedUse> &uses, std::size_t count) {
  if (uses.size() <= count)
    return;
  std::ranges::stable_sort(uses.begin() + 1, uses.end(), {}, &SourcedUse::rank);
  uses.resize(count);
  uses.shrink_to_fit();
  std::ranges::sort(uses, {}, &SourcedUse::offset);
}

} // namespace

std::vector<Diagnostic> describeProblems(const Document &input, Problems problems,
                                         std::size_t maxUses) {
  std::vector<std::vector<SourcedUse>> shown;
  std::vector<Offset> offsets;
  std::multimap<Offset, std::size_t> order;
  for (Problem &problem : problems) {
    std::vector<SourcedUse> uses = usesOf(problem);
    order.emplace(uses.empty() ? 0 : uses.front().offset, shown.size());
    problem.diagnostic.useCount = uses.size();
    keepMostTelling(uses, maxUses);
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
