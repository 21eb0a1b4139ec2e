// Sets of variables that know their total size.
#pragma once

#include "spirv-legal/requirements.h"

#include <memory>
#include <span>
#include <vector>

namespace spirv_legal {

/// The memory that some variables take. Those that are blocks share their storage.
struct Footprint {
  Quantity separate, shared;
};

Quantity bytesIn(std::span<const Footprint> variables);

/// Immutable sets of numbered variables. Each is a binary trie that shares its unchanged branches
/// with the sets that it was made from, so a union costs only as much as its operands differ.
class FootprintSets {
  struct Branch;

public:
  /// Null is the empty set.
  using Set = std::shared_ptr<const Branch>;

  explicit FootprintSets(std::vector<Footprint> variables) : variables_(std::move(variables)) {}

  [[nodiscard]] Set only(std::size_t variable) const;
  [[nodiscard]] Set unionOf(const Set &one, const Set &other) const;
  [[nodiscard]] static Quantity bytesIn(const Set &set);

private:
  [[nodiscard]] Set leaf(std::size_t first, std::uint64_t members) const;
  [[nodiscard]] static Set fork(Set low, Set high);

  std::vector<Footprint> variables_;
};

} // namespace spirv_legal
