#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace spirv_legal {

struct Budget {
  unsigned processorSeconds;
  /// Beyond what the process already has.
  std::size_t bytes;
};

struct IsolatedOutcome {
  /// What the work returned, cut to 64 KiB.
  std::string answer;
  /// Empty if it returned. Else what happened, as in "crashed (Segmentation fault)".
  std::string failure;
};

/// Runs `work` in a forked copy of the process, so that its crash or endless loop harms nothing
/// else. Only the calling thread is copied, so `work` must need no lock that another may hold.
IsolatedOutcome runIsolated(const std::function<std::string()> &work, Budget budget);

} // namespace spirv_legal
