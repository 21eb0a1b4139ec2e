#pragma once

#include "transforms/lowerings/atomics/cell.h"

namespace spirv_legal::atomics {

/// A shader can't cast a pointer into a buffer, but may bind the buffer again as integers.
class BufferViews {
public:
  BufferViews(const ModuleView &module, Builder &builder);

  Cell cellOf(Id pointer, Word floatWidth);

private:
  /// A place in a buffer: a constant, plus each index times its stride, in bytes.
  struct Place {
    Instruction variable;
    /// The type of what is there.
    Instruction type;
    /// Which of an array of buffers.
    std::vector<Id> descriptor;
    bool isNonUniform = false;
    Word offset = 0;
    std::vector<std::pair<Id, Word>> terms;
    /// Of the last structure member that was entered.
    Word matrixStride = 0;
    bool isRowMajor = false;
  };
  static constexpr Word kNoMember = ~Word{0};

  [[nodiscard]] std::optional<Word> decoration(Id target, Decoration kind,
                                               Word member = kNoMember) const;
  /// Each returns why it can't, or nothing.
  std::string_view find(Id pointer, Place &place) const;
  std::string_view enter(Id index, Place &place) const;
  Value indexOf(const Place &place, Word unit);
  Id viewOf(Instruction variable, Word width);
  Id withDescriptorArrays(Instruction type, Id block);
  void markAliased(Instruction variable);

  const ModuleView &module_;
  Builder &builder_;
  /// The first parameter, or 0.
  std::map<std::tuple<Id, Decoration, Word>, Word> decorations_;
  std::map<std::pair<Id, Word>, Id> views_;
  std::unordered_set<Id> aliased_;
};

} // namespace spirv_legal::atomics
