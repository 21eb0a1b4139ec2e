#pragma once

#include "transforms/legalize/builder.h"

#include <unordered_set>

namespace spirv_legal {

inline constexpr std::string_view kCooperativeMatrixReason =
    "a device lays out and multiplies a cooperative matrix by its component type";
inline constexpr std::string_view kSpecConstantReason =
    "a specialization constant can't hold the code that rounds it";

/// Turns the bfloat16 type into a 16-bit integer, and merges the types that this makes equal,
/// other than structures and arrays.
class Erasure {
public:
  /// Registers the module's types with the builder. If `isActive` is false they stay as they are.
  Erasure(const ModuleView &module, Patch &patch, Builder &builder, bool isActive);

  /// The id that stands for a type in the patched module.
  [[nodiscard]] Id mapped(Id id) const {
    return id < replacements_.size() && replacements_[id] ? replacements_[id] : id;
  }

  /// Updates an instruction that needs no lowering. Returns why it can't be, or nothing.
  std::string_view update(Instruction instruction);

private:
  void adopt(Instruction global, bool isActive);
  /// Leaves the instruction with its ids mapped in `words_`. False if it has unknown operands.
  bool mapIds(Instruction instruction);
  [[nodiscard]] std::string_view obstacleIn(Instruction instruction) const;
  [[nodiscard]] bool describesWhatIsGone(Instruction instruction) const;

  const ModuleView &module_;
  Patch &patch_;
  Builder &builder_;
  std::vector<Id> replacements_;
  /// Types with decorations or member names, which must stay distinct.
  std::unordered_set<Id> distinguished_;
  std::vector<Word> words_;
};

} // namespace spirv_legal
