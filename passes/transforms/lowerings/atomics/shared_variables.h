#pragma once

#include "transforms/lowerings/atomics/cell.h"

namespace spirv_legal::atomics {

/// A shader's work-group variable has no second view, so one of floats, or of arrays of them,
/// becomes one of integers. All its accesses must then change at once.
class SharedVariables {
public:
  SharedVariables(const ModuleView &module, Builder &builder);

  /// Replaces the variable that the pointer leads into, and rewrites its access chains, loads and
  /// stores. Returns why it can't, or nothing. No code may be pending in the builder.
  std::string_view convert(Id pointer);
  /// 0 unless the pointer's variable was converted.
  [[nodiscard]] Id integerPointerFor(Id pointer) const;

private:
  struct Variable {
    std::vector<Instruction> accesses;
    /// Its DebugGlobalVariable instructions.
    std::vector<Instruction> descriptions;
    bool hasOtherUses = false;
  };

  void noteUses(Instruction instruction);
  Id integerTypeFor(Instruction type);
  void rewrite(Instruction access);
  void detach(Instruction description, Id variable);

  const ModuleView &module_;
  Builder &builder_;
  /// For each variable and access chain, its variable.
  std::unordered_map<Id, Id> roots_;
  std::unordered_map<Id, Variable> variables_;
  /// By the variable that each replaces.
  std::unordered_map<Id, Id> replacements_;
  /// By element type and length.
  std::map<std::pair<Id, Id>, Id> arrays_;
};

} // namespace spirv_legal::atomics
