// SPIRV-Headers' grammars and our overlay, as constant tables.
#pragma once

#include "grammar/enums.h"
#include "spirv-legal/version.h"

#include <algorithm>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spirv_legal {

using CapabilitySet = std::set<Capability>;

namespace grammar {

/// Consecutive rows of a generated table.
struct Run {
  std::uint32_t first : 20;
  std::uint32_t count : 12;
};

enum class Quantifier : std::uint8_t { One, Optional, Repeated };
enum class Category : std::uint8_t { Id, Literal, ValueEnum, BitEnum, Composite };

struct OperandSpec {
  OperandKind kind;
  Quantifier quantifier;
};

/// An opcode, an enumerant or an extended instruction.
struct Entry {
  std::uint32_t value;
  Run nameRun, operandRun, capabilityRun, extensionRun;
  std::uint8_t firstMinor, lastMinor;
  OpClass opClass;
  /// From the overlay, so SPIRV-Tools may not know it, or may have its operands wrong.
  bool unofficial;

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] std::span<const OperandSpec> operands() const;
  /// Any one of these enables the entry. For a capability, it implies them all.
  [[nodiscard]] std::span<const Capability> capabilities() const;
  /// Any one of these enables the entry in versions where it isn't core.
  [[nodiscard]] std::vector<std::string_view> extensions() const;
  [[nodiscard]] bool hasExtensionAmong(std::span<const std::string_view> names) const;
  [[nodiscard]] std::optional<Version> coreSince() const;
  [[nodiscard]] std::optional<Version> lastVersion() const;
  [[nodiscard]] bool isCoreIn(Version version) const { return firstMinor <= version.minor; }
  /// Its place in kAllEntries, for tables indexed by entry.
  [[nodiscard]] std::size_t index() const;
};

/// A name or an alias.
struct Spelling {
  Run nameRun;
  std::uint32_t value;
  bool unofficial;

  [[nodiscard]] std::string_view name() const;
};

/// The entries that share one numbering.
struct Vocabulary {
  Run entryRun, spellingRun;

  [[nodiscard]] std::span<const Entry> entries() const;
  [[nodiscard]] std::span<const Spelling> spellings() const;
  [[nodiscard]] const Entry *find(std::uint32_t value) const;
  [[nodiscard]] const Spelling *find(std::string_view name) const;
};

struct KindInfo {
  Run nameRun;
  Category category;
  Vocabulary enumerants;
  Run baseRun;

  [[nodiscard]] std::string_view name() const;
  /// The parts of a composite operand.
  [[nodiscard]] std::span<const OperandSpec> bases() const;
  [[nodiscard]] bool isEnum() const {
    return category == Category::ValueEnum || category == Category::BitEnum;
  }
};

struct ExtensionInfo {
  Run nameRun;
  std::uint8_t leastMinor, statedMinor;

  [[nodiscard]] std::string_view name() const;
  /// The minimum that spirv-val enforces.
  [[nodiscard]] Version leastVersion() const { return {leastMinor}; }
  /// A minimum that only the extension's text states.
  [[nodiscard]] Version statedVersion() const { return {statedMinor}; }
};

/// What a scan needs to know of an opcode.
struct OpcodeShape {
  std::uint16_t entry;
  /// The word that holds the result id; 0 without one, 2 after a result type.
  std::uint8_t resultAt;
  /// 0 for an unknown opcode.
  std::uint8_t leastWords;
};

/// Indexed by opcode. The last row stands for every higher opcode.
extern const std::span<const OpcodeShape> kOpcodeShapes;
// The tables behind the accessors that run for each operand, which are worth inlining.
extern const std::span<const Entry> kAllEntries;
extern const std::span<const OperandSpec> kAllOperands;
extern const std::span<const KindInfo> kAllKinds;

inline std::size_t shapeIndex(Op op) {
  return std::min(static_cast<std::size_t>(op), kOpcodeShapes.size() - 1);
}
inline OpcodeShape shapeOf(Op op) { return kOpcodeShapes[shapeIndex(op)]; }

inline std::span<const OperandSpec> Entry::operands() const {
  return {kAllOperands.data() + operandRun.first, operandRun.count};
}
inline std::size_t Entry::index() const { return this - kAllEntries.data(); }

const Vocabulary &opcodes();
inline const Entry *find(Op op) {
  const OpcodeShape shape = shapeOf(op);
  return shape.leastWords ? &kAllEntries[shape.entry] : nullptr;
}
const Entry *find(Capability capability);
inline const KindInfo &kindInfo(OperandKind kind) {
  return kAllKinds[static_cast<std::size_t>(kind)];
}
const Vocabulary &capabilities();

InstructionSet instructionSetNamed(std::string_view importName);
/// Empty for a set without a grammar.
const Vocabulary &instructionsOf(InstructionSet set);
/// Debug and non-semantic sets, which compute nothing.
bool isAnnotationSet(InstructionSet set);

template <typename Visit> void forEachVocabulary(const Visit &visit) {
  visit(opcodes());
  for (const KindInfo &kind : kAllKinds)
    visit(kind.enumerants);
  for (unsigned set = 0; set < static_cast<unsigned>(InstructionSet::Unknown); ++set)
    visit(instructionsOf(static_cast<InstructionSet>(set)));
}

const ExtensionInfo *findExtension(std::string_view name);
std::vector<std::string_view> extensionNames();

/// Its name, or its number if it is unknown.
std::string nameOf(Capability capability);
std::string nameOf(Op op);
/// Adds the capability and all that it implies.
void addWithImplied(CapabilitySet &set, Capability capability);
CapabilitySet withImplied(const CapabilitySet &set);

} // namespace grammar
} // namespace spirv_legal
