// Drops the opcodes, decorations, execution modes and mask bits that are only hints.
#include "module/operands.h"
#include "transforms/lowerings/hints/hint_table.h"
#include "transforms/lowerings/hints/unwanted.h"
#include "transforms/lowerings/list.h"

#include <ranges>

namespace spirv_legal {
namespace {

/// An entry of the grammar that an instruction can do without.
struct Hint {
  const grammar::Entry *entry;
  /// The mask that it is a bit of. Without one, the whole instruction is the hint.
  std::optional<Operand> mask;
};

/// In the order of their words and bits.
std::vector<Hint> hintsIn(const ModuleView &module, Instruction instruction) {
  const grammar::Entry *opcode = grammar::find(instruction.op());
  if (!opcode)
    return {};
  if (isHint(*opcode))
    return {{opcode, {}}};
  std::vector<Hint> hints;
  forEachOperand(module, instruction, [&](Operand operand) {
    const grammar::KindInfo &kind = grammar::kindInfo(operand.kind);
    if (!kind.isEnum())
      return;
    forEachEnumerant(kind, instruction[operand.at], [&](Word value) {
      const grammar::Entry *entry = kind.enumerants.find(value);
      if (!entry || !isHint(operand.kind, *entry))
        return;
      if (kind.category == grammar::Category::BitEnum)
        hints.push_back({entry, operand});
      else // The target may lack only the opcode that carries it, such as OpDecorateString.
        hints.insert(hints.end(), {{entry, {}}, {opcode, {}}});
    });
  });
  return hints;
}

bool comesFrom(const Requirement &requirement, const grammar::Entry &entry) {
  if (!requirement.capabilities.empty())
    return std::ranges::equal(requirement.capabilities, entry.capabilities());
  return requirement.hasAlternatives() && requirement.version == entry.coreSince() &&
         requirement.extensions == entry.extensions();
}

bool asksForHint(const Subject &subject, const Requirement &requirement) {
  if (!requirement.fromGrammar || requirement.uses.empty())
    return false;
  // All uses come from one entry of the grammar, so the first speaks for them.
  return std::ranges::any_of(hintsIn(subject.module, subject.module.at(requirement.uses.front())),
                             [&](const Hint &hint) { return comesFrom(requirement, *hint.entry); });
}

/// Clears a bit and erases its parameters. The higher bits must have been dealt with.
void clearBit(std::vector<Word> &words, Operand mask, const grammar::Entry &bit) {
  const grammar::KindInfo &kind = grammar::kindInfo(mask.kind);
  std::size_t first = mask.at + 1;
  forEachEnumerant(kind, words[mask.at] & (bit.value - 1), [&](Word lower) {
    if (const grammar::Entry *entry = kind.enumerants.find(lower))
      first += entry->operands().size();
  });
  std::size_t end = first + bit.operands().size();
  words[mask.at] &= ~bit.value;
  // Some FPGA controls have more parameters than the grammar says, so all that follows goes too.
  if (mask.kind == OperandKind::LoopControl &&
      std::ranges::count(bit.capabilities(), Capability::FPGALoopControlsALTERA)) {
    words[mask.at] &= bit.value - 1;
    end = words.size();
  }
  auto place = [&](std::size_t at) {
    return words.begin() + static_cast<std::ptrdiff_t>(std::min(at, words.size()));
  };
  words.erase(place(first), place(end));
}

void dropInstruction(Builder &builder, Instruction hint) {
  if (!hint.is(Op::ExpectKHR) && !hint.is(Op::FPGARegALTERA))
    return builder.remove(hint);
  const Id value =
      hint.is(Op::ExpectKHR) ? op::ExpectKHR{hint}.value() : op::FPGARegALTERA{hint}.input();
  builder.emit(Op::CopyObject, hint.resultType(), {value}, hint.result());
  builder.replace(hint);
}

void dropHints(Rewrite &rewrite) {
  TakenEntries taken(rewrite);
  for (Instruction use : unwantedUses(rewrite, asksForHint)) {
    std::vector<Hint> hints = hintsIn(rewrite.module(), use);
    std::erase_if(hints, [&](const Hint &hint) { return taken.contains(*hint.entry); });
    if (hints.empty())
      continue;
    rewrite.countUses();
    if (!std::ranges::all_of(hints, [](const Hint &hint) { return hint.mask.has_value(); })) {
      dropInstruction(rewrite.builder(), use);
      continue;
    }
    std::vector<Word> words(use.words().begin(), use.words().end());
    for (const Hint &hint : hints | std::views::reverse)
      if (hint.mask)
        clearBit(words, *hint.mask, *hint.entry);
    words.front() = firstWord(use.op(), words.size());
    rewrite.builder().replace(use, words);
  }
}

} // namespace

constinit const Lowering kHintLowering{.name = "hints",
                                       .subject = "a hint",
                                       .exactness = Exactness::Exact,
                                       .removes = asksForHint,
                                       .lowersVersion = true,
                                       .run = dropHints};

} // namespace spirv_legal
