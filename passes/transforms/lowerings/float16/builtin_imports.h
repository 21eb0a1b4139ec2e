// Imported functions that the driver defines. Their names fix their types, so erasing can't retype
// them as it does a function that another module will define.
#pragma once

#include "module/module.h"

#include <algorithm>
#include <unordered_set>

namespace spirv_legal::float16 {

struct BuiltinImport {
  /// As it is linked.
  std::string_view name;
  /// The OpenCL.std function of the same meaning, if there is one.
  const grammar::Entry *function;
};

class BuiltinImports {
public:
  BuiltinImports() = default;
  /// Finds those that take or return the narrow type by value.
  BuiltinImports(const ModuleView &module, Traits narrow);

  /// A quick filter: false only if the instruction neither declares nor uses one.
  [[nodiscard]] bool mayConcern(Instruction instruction) const {
    return !byId_.empty() && (instruction.is(Op::FunctionEnd) ||
                              std::ranges::any_of(instruction.operands(), [&](Word word) {
                                return word < isPart_.size() && isPart_[word];
                              }));
  }
  /// Whether the instruction is part of the declaration of one, or names or decorates such a part.
  [[nodiscard]] bool declares(Instruction instruction) const;
  [[nodiscard]] const BuiltinImport *usedBy(const ModuleView &module,
                                            Instruction instruction) const;
  /// The OpExtInst that computes what this use does. Empty if there is none.
  [[nodiscard]] std::vector<Word> equivalentOf(const ModuleView &module, Instruction use,
                                               const BuiltinImport &builtin) const;

private:
  /// By the id of the function, and of each of its parameters.
  std::unordered_map<Id, BuiltinImport> byId_;
  /// By id, whether `byId_` has it.
  std::vector<bool> isPart_;
  /// The first words of their OpFunctionEnd instructions.
  std::unordered_set<const Word *> ends_;
  Id openCLStd_ = 0;
};

} // namespace spirv_legal::float16
