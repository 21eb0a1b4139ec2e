#pragma once

#include "module/module.h"

#include <unordered_set>

namespace spirv_legal {

struct Decorated {
  Instruction decoration;
  Id target;
  /// Set when a member of the structure `target` is decorated.
  std::optional<Word> member;
  /// The decoration's first parameter.
  Word value;
};

/// Every application of a decoration, directly or through a group. Takes a pass over the
/// decorations, if the module uses this one.
std::vector<Decorated> findDecorated(const ModuleView &module, Decoration wanted);
std::unordered_set<Id> idsDecorated(const ModuleView &module, Decoration wanted);

} // namespace spirv_legal
