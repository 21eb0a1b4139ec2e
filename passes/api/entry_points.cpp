#include "api/entry_points.h"

#include "resolve/attribution.h"
#include "support/text.h"
#include "transforms/prune.h"
#include "transforms/trim.h"

namespace spirv_legal {
namespace {

using Root = ReferenceGraph::Root;

[[noreturn]] void refuseName(std::string_view name, std::span<const Root> roots) {
  constexpr std::size_t kMostListed = 100;
  const std::vector<std::string_view> all = namesIn(roots, &Root::name);
  // A kernel module exports its helpers too, which would bury the kernels.
  const bool listsExports = std::ranges::all_of(roots, &Root::isExport);
  const std::size_t count = std::ranges::count(roots, listsExports, &Root::isExport);
  std::vector<std::string> listed;
  for (const Root &root : roots.first(std::min(count, kMostListed)))
    listed.push_back(quote(root.name));
  if (count > listed.size())
    listed.push_back(concat(count - listed.size(), " more"));
  fail("there is no entry point or export ", quote(name), "; the module has ",
       listed.empty() ? "none" : listOf(listed), suggestion(name, all));
}

Problem warningFor(const Root &root, const Problem &cause) {
  Problem warning(Severity::Warning, kDropped,
                  concat("dropped ", root.isExport ? "export " : "entry point ", quote(root.name),
                         ": ", cause.diagnostic.message),
                  {root.offset});
  (root.isExport ? warning.diagnostic.exports : warning.diagnostic.entryPoints)
      .emplace_back(root.name);
  warning.diagnostic.notes = cause.diagnostic.notes;
  warning.diagnostic.remedies = cause.diagnostic.remedies;
  std::erase_if(warning.diagnostic.remedies,
                [](const Remedy &one) { return std::holds_alternative<remedy::Trim>(one); });
  return warning;
}

} // namespace

RootSelection::RootSelection(const AnalyzedModule &input, const std::vector<std::string> &names)
    : input_(input), roots_(input.document.module().references().roots()),
      isKept_(roots_.size(), names.empty()) {
  const std::set<std::string_view> wanted(names.begin(), names.end());
  std::set<std::string_view> found;
  for (std::size_t i = 0; i < roots_.size(); ++i)
    if (wanted.contains(roots_[i].name)) {
      isKept_[i] = true;
      found.insert(roots_[i].name);
    }
  for (const std::string &name : names)
    if (!found.contains(name))
      refuseName(name, roots_);
}

Draft RootSelection::kept(const Target &target, bool alwaysTrims) const {
  std::vector<ReferenceGraph::RootIndex> indices;
  for (std::size_t i = 0; i < roots_.size(); ++i)
    if (isKept_[i])
      indices.push_back(i);
  Draft draft(input_);
  if (Patch patch = keepOnly(draft.module(), indices); !patch.empty())
    draft.apply(std::move(patch));
  if (alwaysTrims || draft.wasRewritten())
    draft.declare(trim(draft.subject(), target));
  return draft;
}

Problems RootSelection::dropThoseWithErrors(const Draft &draft, const Problems &problems) {
  const std::span<const Root> current = draft.module().references().roots();
  // The first error of each root, by its place in the draft.
  std::map<Offset, const Problem *> causes;
  for (const Problem &problem : problems)
    if (problem.isError())
      for (ReferenceGraph::RootIndex root : rootsReaching(problem, draft.module()))
        causes.emplace(current[root].offset, &problem);

  std::vector<Offset> places;
  places.reserve(causes.size());
  for (const auto &[place, cause] : causes)
    places.push_back(place);
  places = draft.origins(std::move(places));
  std::unordered_map<Offset, const Problem *> inInput;
  for (auto place = places.begin(); const auto &[offset, cause] : causes)
    inInput.emplace(*place++, cause);

  Problems warnings;
  for (std::size_t i = 0; i < roots_.size(); ++i)
    if (auto cause = inInput.find(roots_[i].offset); isKept_[i] && cause != inInput.end()) {
      isKept_[i] = false;
      warnings.push_back(warningFor(roots_[i], *cause->second));
    }
  return warnings;
}

} // namespace spirv_legal
