// Chooses among builds of one program.
#pragma once

#include "spirv-legal/catalog.h"
#include "spirv-legal/process.h"

namespace spirv_legal {

struct Candidate {
  std::string name;
  /// In any form that process() takes.
  std::string_view module;
  /// A target ID, an OpenMP context selector, or nothing.
  std::string tag;
};

struct Selection {
  /// The index of the best candidate that is legal on the target.
  std::optional<std::size_t> best;
  /// For each candidate, why it lost; empty for the best.
  std::vector<std::string> reasons;
  /// About tags, and about what the best one uses.
  std::vector<std::string> warnings;
};

/// `constructs` are the enclosing OpenMP constructs, outermost first. Throws Error for a bad tag or
/// an unreadable module.
Selection select(const std::vector<Candidate> &candidates, const Options &options,
                 const Catalog &catalog = {}, const std::vector<std::string> &constructs = {});

} // namespace spirv_legal
