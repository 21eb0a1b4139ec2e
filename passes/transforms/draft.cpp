#include "transforms/draft.h"

#include <ranges>

namespace spirv_legal {

Draft::Draft(const AnalyzedModule &input)
    : input_(&input), declared_(input.document.module().declarations()) {}

void Draft::apply(Patch patch) {
  rewritten_ = std::make_shared<const AnalyzedModule>(current().document, patch);
  patches_.push_back(std::make_shared<const Patch>(std::move(patch)));
}

std::vector<Offset> Draft::origins(std::vector<Offset> offsets) const {
  return origins(std::move(offsets), patches_.size(), 0);
}

std::vector<Offset> Draft::origins(std::vector<Offset> offsets, std::size_t from,
                                   std::size_t to) const {
  for (const auto &patch : std::views::reverse(std::span(patches_).first(from).subspan(to)))
    offsets = patch->origins(offsets);
  return offsets;
}

Problems Draft::inInput(Problems problems) const {
  if (patches_.empty())
    return problems;
  // All at once, since each mapping walks a whole patch.
  std::vector<Offset> offsets;
  for (const Problem &problem : problems)
    for (const Problem::Source &source : problem.sources)
      offsets.insert(offsets.end(), source.uses.begin(), source.uses.end());
  std::ranges::sort(offsets);
  const std::vector<Offset> mapped = origins(offsets);
  const Offset last = input_->document.module().words().size();
  for (Problem &problem : problems)
    for (Problem::Source &source : problem.sources) {
      for (Offset &use : source.uses)
        use = mapped[std::ranges::lower_bound(offsets, use) - offsets.begin()];
      std::erase(source.uses, last);
    }
  return problems;
}

void Draft::write(const std::function<void(std::span<const std::string_view>)> &writer) const {
  const Patch patch = redeclare(module(), declared_);
  std::string storage;
  writer(current().document.write(patch, storage));
}

std::vector<Word> Draft::words() const { return redeclare(module(), declared_).applied(module()); }

} // namespace spirv_legal
