#pragma once

#include "transforms/rewrite/builder.h"

namespace spirv_legal {

/// A new declaration for a scalar type, such as `{id, Op::TypeInt, {16, 0}}`.
struct TypeChange {
  Id type;
  Op op;
  std::vector<Word> operands;
};

/// Replaces types by others, and merges the types that this makes equal, other than structures and
/// arrays. What the values then mean, and the bits of constants, are the caller's business.
class Retyping {
public:
  /// Registers the module's types with the builder, as they will be.
  Retyping(const ModuleView &module, Builder &builder, std::span<const TypeChange> changes);

  /// The id that stands for a type in the patched module.
  [[nodiscard]] Id mapped(Id id) const {
    return id < replacements_.size() && replacements_[id] ? replacements_[id] : id;
  }
  /// Whether a type, or a value's type, is a changed one or holds one by value.
  [[nodiscard]] bool holdsChanged(Id id) const {
    return holders_.contains(id) || holders_.contains(module_.definition(id).resultType());
  }

  /// A quick filter: false only if no word of the instruction is a type that is merged away.
  [[nodiscard]] bool usesMergedType(Instruction instruction) const {
    return !replacements_.empty() && std::ranges::any_of(instruction.operands(), [&](Word word) {
      return mapped(word) != word;
    });
  }

  /// Call it on each instruction of the module that you don't replace yourself. Returns why it
  /// can't be updated, or nothing.
  std::string_view update(Instruction instruction);

private:
  void adopt(Instruction type);
  /// Leaves the instruction in `words_`, as it will be. False if it has unknown operands.
  bool translate(Instruction instruction);
  [[nodiscard]] bool isUnknown(Instruction instruction) const;
  void dropCastToOwnType(Instruction instruction);

  const ModuleView &module_;
  Builder &builder_;
  std::unordered_map<Id, TypeChange> changes_;
  /// By id, up to the last type that is merged away.
  std::vector<Id> replacements_;
  std::unordered_set<Id> holders_;
  /// Types that are changed or merged, or built on one that is.
  std::unordered_set<Id> affected_;
  /// Types with decorations or member names, which must stay distinct.
  std::unordered_set<Id> distinguished_;
  std::vector<Word> words_;
};

} // namespace spirv_legal
