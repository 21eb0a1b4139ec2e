// Follows a module's logical layout, to tell its instructions from the data after it.
#pragma once

#include "module/instruction.h"

#include <bitset>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace spirv_legal::containers {

/// Is lenient before a whole function, so that an invalid module is still found and diagnosed, and
/// strict after the last one.
class Layout {
public:
  enum class Step : std::uint8_t {
    /// The module reaches at least to the end of this instruction.
    Belongs,
    /// It is part of the module only if a later one is.
    Undecided,
    Stop,
  };
  enum class Section : std::uint8_t {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Definitions,
  };

  explicit Layout(Id bound) : bound_(bound) {}

  /// Whether a module's first instruction can start with this word.
  static bool canStartWith(Word first);

  Step take(std::span<const Word> words);
  [[nodiscard]] bool isPastPreamble() const { return section_ >= Section::MemoryModel; }
  /// Whether the instructions that belong make a module with nothing missing.
  [[nodiscard]] bool isWhole() const;

private:
  /// Sparse, since the bound may be anything.
  class IdSet {
  public:
    void insert(Id id) { blocks_[id / kBlock].set(id % kBlock); }
    [[nodiscard]] bool contains(Id id) const {
      const auto block = blocks_.find(id / kBlock);
      return block != blocks_.end() && block->second[id % kBlock];
    }

  private:
    static constexpr Id kBlock = 256;
    std::map<Id, std::bitset<kBlock>> blocks_;
  };

  Step takeInBody(Op op, std::span<const Word> words);
  Step takeUnknown(std::span<const Word> words);
  Step takeStrange(std::span<const Word> words);
  [[nodiscard]] bool hasSoundOperands(Op op, std::span<const Word> words) const;
  [[nodiscard]] bool isInBound(Id id) const { return id != 0 && id < bound_; }
  [[nodiscard]] bool isFresh(Id id) const { return isInBound(id) && !defined_.contains(id); }
  void record(Op op, std::span<const Word> words);

  Id bound_;
  Section section_ = Section::Capabilities;
  /// What ends the function or graph that is open.
  std::optional<Op> bodyEnd_;
  /// Something was out of place, and no whole function has followed it yet.
  bool inDoubt_ = false;
  /// The length of the unknown or unsound instructions since the last sound one.
  std::size_t strangeWords_ = 0;
  bool hasUnknown_ = false;
  bool isLibrary_ = false;
  IdSet defined_, signatures_;
  /// Entry points and callees; the targets of names and decorations.
  std::vector<Id> called_, described_;
};

} // namespace spirv_legal::containers
