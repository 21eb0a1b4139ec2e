// A directed graph in two flat arrays.
#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace spirv_legal {

class Adjacency {
public:
  using Node = std::uint32_t;
  struct Edge {
    Node from, to;
  };
  enum class Direction : std::uint8_t { Forward, Backward };

  Adjacency() = default;
  Adjacency(std::size_t nodeCount, std::span<const Edge> edges, Direction direction)
      : starts_(nodeCount + 1), neighbours_(edges.size()) {
    const bool isForward = direction == Direction::Forward;
    for (const Edge &edge : edges)
      ++starts_[isForward ? edge.from : edge.to];
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    for (const Edge &edge : edges)
      neighbours_[--starts_[isForward ? edge.from : edge.to]] = isForward ? edge.to : edge.from;
  }

  std::span<const Node> operator[](Node node) const {
    return {neighbours_.data() + starts_[node], starts_[node + 1] - starts_[node]};
  }

  /// Marks the seeds and all that they lead to. It goes no further from a node that was marked
  /// before, or for which `enter`, called once for each newly marked node, returns false.
  template <typename Enter>
  void flood(std::span<const Node> seeds, std::vector<bool> &marked, const Enter &enter) const {
    std::vector<Node> pending;
    auto visit = [&](std::span<const Node> nodes) {
      for (Node node : nodes) {
        if (marked[node])
          continue;
        marked[node] = true;
        if (enter(node))
          pending.push_back(node);
      }
    };
    for (visit(seeds); !pending.empty();) {
      const Node node = pending.back();
      pending.pop_back();
      visit((*this)[node]);
    }
  }
  void flood(std::span<const Node> seeds, std::vector<bool> &marked) const {
    flood(seeds, marked, [](Node) { return true; });
  }

private:
  std::vector<std::uint32_t> starts_;
  std::vector<Node> neighbours_;
};

} // namespace spirv_legal
