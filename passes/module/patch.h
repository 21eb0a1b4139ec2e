#pragma once

#include "module/module.h"

namespace spirv_legal {

/// Changes to a module, kept apart from it so that they can be made to its words or to its text.
class Patch {
public:
  struct Edit {
    /// Where the new instructions go, and the instruction that they replace, if any.
    Offset at;
    std::uint32_t removedWords;
    std::uint32_t firstInserted, insertedWords;
  };

  explicit Patch(const ModuleView &module)
      : bound_(module.bound()), version_(versionWord(module.version())), oldVersion_(version_) {}

  /// Insertions at one place keep their order, ahead of any replacement there.
  void insert(Offset before, std::span<const Word> instructions) { add(before, 0, instructions); }
  /// Of several replacements of one instruction, a removal wins, or else the last.
  void replace(const ModuleView &module, Instruction old, std::span<const Word> instructions) {
    add(module.offsetOf(old), old.size(), instructions);
  }
  Id newId();
  void setVersion(Version version) { version_ = versionWord(version); }
  /// Puts the edits in module order. Call it after the last one.
  void finish();

  [[nodiscard]] bool empty() const { return edits_.empty() && !changesVersion(); }
  /// The patched module's.
  [[nodiscard]] Version version() const { return {(version_ >> 8) & 0xFF}; }
  [[nodiscard]] bool changesVersion() const { return version_ != oldVersion_; }
  [[nodiscard]] std::span<const Edit> edits() const { return edits_; }

  /// Passes the patched module to `write` in consecutive pieces.
  template <typename Write> void apply(const ModuleView &module, const Write &write) const {
    std::span<const Word> old = module.words();
    write(old.first(kVersionWord));
    write(std::span(&version_, 1));
    write(old.first(kBoundWord).subspan(kVersionWord + 1));
    write(std::span(&bound_, 1));
    Offset copied = kBoundWord + 1;
    for (const Edit &edit : edits_) {
      write(old.subspan(copied, edit.at - copied));
      write(std::span(inserted_).subspan(edit.firstInserted, edit.insertedWords));
      copied = edit.at + edit.removedWords;
    }
    write(old.subspan(copied));
  }
  [[nodiscard]] std::vector<Word> applied(const ModuleView &module) const;
  /// Maps offsets in the patched module to the instructions that they came from.
  [[nodiscard]] std::vector<Offset> origins(std::span<const Offset> sortedOffsets) const;

private:
  void add(Offset at, std::uint32_t removedWords, std::span<const Word> instructions);

  std::vector<Edit> edits_;
  std::vector<Word> inserted_;
  Id bound_ = 0;
  Word version_ = 0, oldVersion_ = 0;
};

/// The patch that gives a module exactly these declarations, and changes nothing else.
Patch redeclare(const ModuleView &module, const Declarations &wanted);

} // namespace spirv_legal
