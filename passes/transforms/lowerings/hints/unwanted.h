// What the target isn't known to take, once the module is at a version that it does take.
#pragma once

#include "transforms/legalize/lowering.h"

namespace spirv_legal {

/// The rewrite's uses, and those that lowering the version would add. In module order, each once.
std::vector<Instruction> unwantedUses(const Rewrite &rewrite, decltype(Lowering::removes) removes);

/// The entries of the grammar that the target is known to take.
class TakenEntries {
public:
  explicit TakenEntries(const Rewrite &rewrite) : rewrite_(rewrite) {}
  bool contains(const grammar::Entry &entry);

private:
  const Rewrite &rewrite_;
  std::unordered_map<const grammar::Entry *, bool> answers_;
};

} // namespace spirv_legal
