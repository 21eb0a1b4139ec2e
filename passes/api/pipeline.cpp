#include "api/pipeline.h"

#include "resolve/check.h"
#include "resolve/known_support.h"
#include "transforms/legalize/legalize.h"
#include "transforms/trim.h"

#include <ranges>

namespace spirv_legal {
namespace {

/// What the uses that have no rewrite need, in order to stay as they are.
Declarations neededByRefused(const Problems &refusals, const Analysis &analysis) {
  Declarations needed{.capabilities = {Capability::BFloat16TypeKHR}};
  for (const Problem &refusal : refusals)
    for (const Requirement &requirement : analysis.requirements)
      if (std::ranges::any_of(refusal.sources[0].uses, [&](Offset use) {
            return std::ranges::binary_search(requirement.uses, use);
          }))
        needed.capabilities.insert(requirement.capabilities.begin(),
                                   requirement.capabilities.end());
  return withPrerequisites(std::move(needed));
}

} // namespace

Pipeline::Pipeline(const Document &input)
    : input_(input), analysis_(analyze(input.module())), declared_(input.module().declarations()) {}

Problems Pipeline::run(Pass pass, const Options &options) {
  if (pass == Pass::Trim) {
    declared_ = trim(subject(), options.target);
    return {};
  }
  Problems problems = pass == Pass::Legalize ? legalize(options.target) : Problems{};
  std::ranges::move(fix(options), std::back_inserter(problems));
  return problems;
}

Problems Pipeline::fix(const Options &options) {
  const Resolution resolution =
      resolve(subject(), options.target, options.disabledWarnings, options.warningsAreErrors);
  declared_.add(resolution.additions);
  return inInput(noteAdditionsForWarnings(resolution, options.target));
}

Problems Pipeline::legalize(const Target &given) {
  Target target = withKnownSupportOnly(given, {});
  Legalization legalization = spirv_legal::legalize(current().module(), analysis_, target);
  if (!legalization.refusals.empty()) {
    // With no rewrite for a use, unknown and experimental support stay warnings.
    target = withKnownSupportOnly(given, neededByRefused(legalization.refusals, analysis_));
    legalization = spirv_legal::legalize(current().module(), analysis_, target);
  }
  if (!legalization.refusals.empty())
    return inInput(std::move(legalization.refusals));
  const bool rewrites = !legalization.patch.empty();
  if (rewrites) {
    rewritten_ = std::make_unique<Document>(current(), legalization.patch);
    patches_.push_back(std::move(legalization.patch));
    analysis_ = analyze(rewritten_->module());
  }
  declared_ = withoutStaleBFloat16(subject(), target, rewrites);
  return {};
}

Problems Pipeline::check(const Options &options) const {
  return inInput(spirv_legal::check(subject(), options.target, options.disabledWarnings,
                                    options.warningsAreErrors));
}

std::vector<Offset> Pipeline::origins(std::vector<Offset> offsets) const {
  for (const Patch &patch : std::views::reverse(patches_))
    offsets = patch.origins(offsets);
  return offsets;
}

Problems Pipeline::inInput(Problems problems) const {
  if (patches_.empty())
    return problems;
  // All at once, since each mapping walks a whole patch.
  std::vector<Offset> offsets;
  for (const Problem &problem : problems)
    for (const Problem::Source &source : problem.sources)
      offsets.insert(offsets.end(), source.uses.begin(), source.uses.end());
  std::ranges::sort(offsets);
  const std::vector<Offset> mapped = origins(offsets);
  const Offset last = input_.module().words().size();
  for (Problem &problem : problems)
    for (Problem::Source &source : problem.sources) {
      for (Offset &use : source.uses)
        use = mapped[std::ranges::lower_bound(offsets, use) - offsets.begin()];
      std::erase(source.uses, last);
    }
  return problems;
}

void Pipeline::write(const ModuleWriter &writer) const {
  const Patch patch = redeclare(current().module(), declared_);
  std::string storage;
  writer(current().write(patch, storage));
}

std::vector<Word> Pipeline::words() const {
  return redeclare(current().module(), declared_).applied(current().module());
}

} // namespace spirv_legal
