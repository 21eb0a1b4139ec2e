#include "module/components.h"

#include <algorithm>

namespace spirv_legal {

// Tarjan's algorithm, with a stack of its own since call graphs can be very deep.
Components findComponents(const Adjacency &graph, std::span<const Adjacency::Node> seeds,
                          const std::vector<bool> &isInPart) {
  using Node = Adjacency::Node;
  struct Frame {
    Node node;
    std::uint32_t nextEdge, earliestReached;
  };
  Components components;
  components.of.resize(isInPart.size(), Components::kNone);
  std::vector<std::uint32_t> visitedAt(isInPart.size());
  std::uint32_t clock = 0;
  std::vector<Frame> path;
  std::vector<Node> unassigned;

  auto follow = [&](Node node) {
    if (!isInPart[node] || components.of[node] != Components::kNone)
      return;
    if (visitedAt[node]) {
      path.back().earliestReached = std::min(path.back().earliestReached, visitedAt[node]);
      return;
    }
    visitedAt[node] = ++clock;
    path.push_back({node, 0, clock});
    unassigned.push_back(node);
  };
  auto leave = [&](Frame frame) {
    if (frame.earliestReached < visitedAt[frame.node]) {
      path.back().earliestReached = std::min(path.back().earliestReached, frame.earliestReached);
      return;
    }
    for (; components.of[frame.node] == Components::kNone; unassigned.pop_back()) {
      components.of[unassigned.back()] = components.count;
      components.order.push_back(unassigned.back());
    }
    ++components.count;
  };

  for (Node seed : seeds)
    for (follow(seed); !path.empty();) {
      const Frame top = path.back();
      if (top.nextEdge < graph[top.node].size()) {
        follow(graph[top.node][path.back().nextEdge++]);
      } else {
        path.pop_back();
        leave(top);
      }
    }
  return components;
}

} // namespace spirv_legal
