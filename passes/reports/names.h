#pragma once

#include "module/module.h"

#include <unordered_set>

namespace spirv_legal {

/// Readable names for a few of a binary's ids.
class Names {
public:
  /// Looks up only `wanted`, since a large module has thousands of names.
  Names(const ModuleView &module, const std::unordered_set<Id> &wanted);

  /// From OpName, a linkage name or an entry point; empty if there is none.
  [[nodiscard]] std::string_view given(Id id) const;
  /// For assembly: a given name that is short and plain, a simple type's shape, or the number.
  [[nodiscard]] std::string operator()(Id id) const;

private:
  const ModuleView &module_;
  std::unordered_map<Id, std::string_view> given_;
};

} // namespace spirv_legal
