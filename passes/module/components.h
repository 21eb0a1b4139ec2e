#pragma once

#include "module/adjacency.h"

namespace spirv_legal {

/// The strongly connected components of a part of a graph. Each comes after all that it leads to.
struct Components {
  static constexpr std::uint32_t kNone = ~0U;

  /// The nodes, with those of one component side by side.
  std::vector<Adjacency::Node> order;
  /// For each node of the graph, its component, or kNone if it lies outside the part.
  std::vector<std::uint32_t> of;
  std::uint32_t count = 0;
};

/// The part is what the seeds lead to through nodes for which `isInPart` is set.
Components findComponents(const Adjacency &graph, std::span<const Adjacency::Node> seeds,
                          const std::vector<bool> &isInPart);

} // namespace spirv_legal
