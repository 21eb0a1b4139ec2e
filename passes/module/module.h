#pragma once

#include "grammar/accessors.h"
#include "module/declarations.h"
#include "module/instruction.h"

#include <bitset>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace spirv_legal {

/// What a type, or the type of a value, is or holds by value.
using Traits = std::uint8_t;
namespace trait {
constexpr Traits kBFloat16 = 1;
constexpr Traits kFloat8 = 2;
constexpr Traits kFloat4 = 4;
constexpr Traits kInt4 = 8;
constexpr Traits kHalf = 16;
constexpr Traits kInt16 = 32;
constexpr Traits kInt8 = 64;
constexpr Traits kPointer = 128;
} // namespace trait

constexpr std::string_view kSeveralModules = "the input holds more than one module";

class ReferenceGraph;

/// An index over a module's words, built in one pass. The words must outlive it. An id that has no
/// definition yields absent instructions, zero ids and no traits.
class ModuleView {
public:
  /// Takes words in host byte order. Throws Error if their structure is broken.
  explicit ModuleView(std::span<const Word> words, bool isVersionAssumed = false);

  [[nodiscard]] std::span<const Word> words() const { return words_; }
  [[nodiscard]] Version version() const { return {(words_[kVersionWord] >> 8) & 0xFF}; }
  /// True for assembly whose version neither the text nor the user gave.
  [[nodiscard]] bool isVersionAssumed() const { return isVersionAssumed_; }
  [[nodiscard]] Id bound() const { return words_[kBoundWord]; }

  [[nodiscard]] InstructionRange instructions() const { return from(kHeaderWords); }
  [[nodiscard]] InstructionRange from(Offset first) const {
    return InstructionRange(words_.subspan(first));
  }
  /// Everything before the first function.
  [[nodiscard]] InstructionRange globals() const {
    return InstructionRange(words_.subspan(kHeaderWords, firstFunction_ - kHeaderWords));
  }
  /// The end of the module if it has no function.
  [[nodiscard]] Offset firstFunction() const { return firstFunction_; }
  [[nodiscard]] Instruction at(Offset offset) const { return Instruction(&words_[offset]); }
  [[nodiscard]] Offset offsetOf(Instruction instruction) const {
    return static_cast<Offset>(instruction.words().data() - words_.data());
  }

  [[nodiscard]] Instruction memoryModel() const { return memoryModel_; }
  [[nodiscard]] const std::vector<Instruction> &entryPoints() const { return entryPoints_; }
  /// OpCapability, OpExtension and their conditional forms, in order.
  [[nodiscard]] const std::vector<Instruction> &declaringInstructions() const { return declaring_; }
  /// Leaves out conditional declarations.
  [[nodiscard]] const Declarations &declarations() const { return declarations_; }
  [[nodiscard]] InstructionSet instructionSet(Id import) const;
  /// Source positions name their file by an OpString, so a module without one has none.
  [[nodiscard]] bool hasStrings() const { return hasStrings_; }
  /// False only if no OpDecorate or OpMemberDecorate gives it.
  [[nodiscard]] bool mayUse(Decoration decoration) const {
    return decorations_[toWord(decoration) % decorations_.size()];
  }
  /// The globals from the first decoration on.
  [[nodiscard]] InstructionRange fromFirstDecoration() const {
    const Offset first = std::min(firstDecoration_, firstFunction_);
    return InstructionRange(words_.subspan(first, firstFunction_ - first));
  }

  [[nodiscard]] Instruction definition(Id id) const {
    return id < definitions_.size() && definitions_[id] > kExpected ? at(definitions_[id])
                                                                    : Instruction();
  }
  /// The declaration of a value's type.
  [[nodiscard]] Instruction typeOf(Id value) const {
    return definition(definition(value).resultType());
  }
  [[nodiscard]] Traits traits(Id id) const { return id < traits_.size() ? traits_[id] : 0; }
  /// Every id that has a definition is below this.
  [[nodiscard]] std::size_t idCapacity() const { return definitions_.size(); }
  template <typename Visit> void forEachIdWith(Traits wanted, const Visit &visit) const {
    // Most blocks have none, and a whole block is tested in a few vector instructions.
    constexpr std::size_t kBlock = 64;
    for (std::size_t first = 0; first < traits_.size(); first += kBlock) {
      const auto block =
          std::span(traits_).subspan(first, std::min(kBlock, traits_.size() - first));
      Traits found = 0;
      for (Traits one : block)
        found |= one;
      for (std::size_t i = 0; (found & wanted) && i < block.size(); ++i)
        if (block[i] & wanted)
          visit(static_cast<Id>(first + i));
    }
  }
  /// The traits of all types together.
  [[nodiscard]] Traits allTraits() const { return allTraits_; }
  /// A type's traits, and those of what it points to other than through forward pointers.
  [[nodiscard]] Traits reachableTraits(Id type) const;

  /// Built on first need. Safe to call from many threads.
  [[nodiscard]] const ReferenceGraph &references() const;

private:
  struct TypeFacts {
    unsigned depth = 0;
    Traits reachable = 0;
    bool isForwardPointer = false;
  };

  /// Stands in `definitions_` for an id that is referred to before it is defined.
  static constexpr Offset kExpected = 1;

  void checkHeader() const;
  void scan();
  void noteReference(Instruction instruction, unsigned at);
  void expectDefinition(Id id);
  void scanWithCare(Offset offset);
  void makeRoomFor(Id id, Offset offset);
  void record(Instruction instruction);
  void recordType(Instruction type, std::span<const Word> parts, Traits own);
  void checkComplete() const;
  void checkForwardReferences() const;

  std::span<const Word> words_;
  bool isVersionAssumed_;
  std::vector<Offset> definitions_;
  std::vector<Traits> traits_;
  std::unordered_map<Id, TypeFacts> types_;
  std::map<Id, InstructionSet> imports_;
  std::vector<Instruction> declaring_, entryPoints_;
  Declarations declarations_;
  Instruction memoryModel_;
  Offset firstDecoration_ = ~Offset{0}, firstFunction_ = 0;
  std::bitset<256> decorations_;
  bool inFunction_ = false, hasStrings_ = false;
  /// Not 0 if an id that was referred to may lack a definition.
  std::size_t unfulfilled_ = 0;
  Traits allTraits_ = 0;
  mutable std::once_flag referencesBuilt_;
  mutable std::shared_ptr<const ReferenceGraph> references_;
};

} // namespace spirv_legal
