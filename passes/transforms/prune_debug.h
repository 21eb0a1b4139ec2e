// Which debug information and other non-semantic instructions outlast the code that is dropped.
#pragma once

#include "module/reference_graph.h"

#include <unordered_set>

namespace spirv_legal {

struct SurvivingDebugInfo {
  /// An operand that is gone from an instruction that stays.
  struct Omission {
    unsigned at;
    /// Its id becomes that of a DebugInfoNone. Otherwise the instruction ends before it.
    bool becomesNone;
  };

  std::unordered_map<Offset, Omission> omissions;
  /// The results of instructions that go from functions that stay.
  std::unordered_set<Id> removedLocals;
};

/// Adds to `isLive` the non-semantic instructions that still have something to describe, and the
/// strings, imports and constants that they need. It never adds a variable or a function.
SurvivingDebugInfo markDebugInfo(const ModuleView &module, std::vector<bool> &isLive);

} // namespace spirv_legal
