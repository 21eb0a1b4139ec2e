#include "api/pipeline.h"

#include "resolve/check.h"
#include "transforms/legalize/driver.h"
#include "transforms/trim.h"

namespace spirv_legal {

Problems runPasses(Draft &draft, const Options &options) {
  Problems problems;
  auto append = [&](Problems more) {
    std::ranges::move(draft.inInput(std::move(more)), std::back_inserter(problems));
  };
  for (Pass pass : options.passes) {
    if (pass == Pass::Trim) {
      draft.declare(trim(draft.subject(), options.target));
      continue;
    }
    if (pass == Pass::Legalize)
      append(legalize(draft, options.target).refusals);
    const Resolution resolution = resolve(draft.subject(), options.target, options.disabledWarnings,
                                          options.warningsAreErrors);
    Declarations declared = draft.declared();
    declared.add(resolution.additions);
    append(noteAdditionsForWarnings(resolution, options.target));
    draft.declare(std::move(declared));
  }
  return problems;
}

} // namespace spirv_legal
