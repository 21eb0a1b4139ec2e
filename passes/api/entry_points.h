#pragma once

#include "module/reference_graph.h"
#include "transforms/draft.h"

namespace spirv_legal {

inline constexpr Rule kDropped{"dropped", "An entry point or an export with an error was removed"};
inline constexpr Rule kNothingLeft{"nothing-left", "Every entry point and export has an error"};

/// The entry points and exports of an input that are to be kept.
class RootSelection {
public:
  /// With no names, all of them. Throws Error for a name that the module lacks.
  RootSelection(const AnalyzedModule &input, const std::vector<std::string> &names);

  [[nodiscard]] bool empty() const { return std::ranges::count(isKept_, true) == 0; }
  /// The input with only what they reach. It is trimmed if anything went, or if `alwaysTrims`.
  [[nodiscard]] Draft kept(const Target &target, bool alwaysTrims) const;
  /// Takes problems with their places in `draft`. Returns a warning for each root that it drops.
  Problems dropThoseWithErrors(const Draft &draft, const Problems &problems);

private:
  const AnalyzedModule &input_;
  std::span<const ReferenceGraph::Root> roots_;
  std::vector<bool> isKept_;
};

} // namespace spirv_legal
