// Rewrites the uses of bfloat16 that a target can't take.
#pragma once

#include "module/patch.h"
#include "transforms/legalize/driver.h"

namespace spirv_legal {

struct Legalization {
  /// Empty if the target takes every use. It leaves the declarations alone.
  Patch patch;
  /// If there are any, the patch must not be used.
  Problems refusals;
};

/// Computes in 32-bit floats where it must, and turns the type into an integer if the target lacks
/// it altogether.
Legalization legalize(const ModuleView &module, const Analysis &analysis, const Target &target);

/// Drops the bfloat16 declarations that the target refuses and, after a rewrite, those left unused.
Declarations withoutStaleBFloat16(const Subject &subject, const Target &target, bool wasRewritten);

} // namespace spirv_legal
