// OpenMP context selectors (OpenMP 5.2, sections 7.2 and 7.3).
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal {

/// One `selector(score(N): property, ...)` of a `set={...}`.
struct TraitSelector {
  std::string set, name;
  std::uint64_t score = 0;
  std::vector<std::string> properties;
};

struct ContextSelector {
  std::vector<TraitSelector> traits;
  std::vector<std::string> warnings;
};

/// Throws Error.
ContextSelector parseSelector(std::string_view text);

/// The traits that are active where a variant is chosen.
struct SelectorContext {
  std::set<std::string> kinds, architectures, vendors;
  /// Outermost first.
  std::vector<std::string> constructs;
  std::function<bool(const std::string &)> matchesIsa;
};

/// Empty if the selector is compatible with the context.
std::string whyIncompatible(const ContextSelector &selector, const SelectorContext &context);

/// The score of each of these compatible selectors; 0 for a strict subset of another.
std::vector<std::uint64_t> scoreSelectors(const std::vector<const ContextSelector *> &selectors,
                                          const SelectorContext &context);

} // namespace spirv_legal
