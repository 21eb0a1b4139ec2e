// Runs the passes, in the one order in which each can do most, and checks their result.
#pragma once

#include "spirv-legal/process.h"
#include "transforms/draft.h"

namespace spirv_legal {

struct PassOutcome {
  Draft draft;
  /// The passes' notes and refusals, and the check's problems, with their places in the draft.
  Problems problems;
  /// About what was dropped, with their places in the input.
  Problems drops;
  std::vector<AppliedLowering> lowerings;
};

PassOutcome runPasses(const AnalyzedModule &input, const Options &options);
/// Legalizes, fixes and trims as `passes` say, and checks the result.
PassOutcome rewriteAndCheck(Draft draft, std::span<const Pass> passes, const Options &options);

void applyWarningOptions(Problems &problems, const Options &options);
inline bool hasPass(std::span<const Pass> passes, Pass pass) {
  return std::ranges::count(passes, pass) > 0;
}

} // namespace spirv_legal
