#include "fuzz/mutate.h"

#include "module/instruction.h"

namespace spirv_legal::testing {
namespace {

using Words = std::vector<Word>;

template <typename Range> auto &anyOf(Range &&range, std::mt19937 &random) {
  return range[random() % range.size()];
}

/// An enumerant of the kind, or an id that may exist.
Word anyOperand(OperandKind kind, Word bound, std::mt19937 &random) {
  const auto enumerants = grammar::kindInfo(kind).enumerants.entries();
  return enumerants.empty() ? random() % bound : anyOf(enumerants, random).value;
}

Words anyInstruction(Word &bound, std::mt19937 &random) {
  const grammar::Entry &opcode = anyOf(grammar::opcodes().entries(), random);
  Words words{0};
  for (grammar::OperandSpec spec : opcode.operands())
    if (spec.quantifier == grammar::Quantifier::One || random() % 2)
      words.push_back(spec.kind == OperandKind::IdResult ? bound++
                                                         : anyOperand(spec.kind, bound, random));
  words[0] = firstWord(static_cast<Op>(opcode.value), words.size());
  return words;
}

} // namespace

std::string mutateModule(const std::string &binary, std::mt19937 &random) {
  Words words(std::max<std::size_t>(binary.size() / sizeof(Word), kHeaderWords));
  std::memcpy(words.data(), binary.data(), std::min(binary.size(), std::span(words).size_bytes()));
  std::vector<Words> instructions{{firstWord(Op::Nop, 1)}};
  for (std::span<const Word> rest = std::span(words).subspan(kHeaderWords); !rest.empty();) {
    const auto taken = rest.first(std::clamp<std::size_t>(rest[0] >> 16, 1, rest.size()));
    instructions.emplace_back(taken.begin(), taken.end());
    rest = rest.subspan(taken.size());
  }
  if (instructions.size() > 1)
    instructions.erase(instructions.begin());
  words.resize(kHeaderWords);
  Word &bound = words[kBoundWord] = std::clamp<Word>(words[kBoundWord], 2, 1 << 16);

  Words &chosen = anyOf(instructions, random);
  const std::ptrdiff_t place = &chosen - instructions.data();
  switch (random() % 8) {
  case 0: chosen.clear(); break;
  case 1: instructions.insert(instructions.begin() + place, anyInstruction(bound, random)); break;
  case 2:
    instructions.insert(instructions.begin(), {firstWord(Op::Capability, 2),
                                               anyOperand(OperandKind::Capability, bound, random)});
    break;
  case 3:
    chosen[0] = firstWord(static_cast<Op>(anyOf(grammar::opcodes().entries(), random).value),
                          chosen.size());
    break;
  case 4:
    words[kVersionWord] = versionWord({static_cast<unsigned>(random() % 7)});
    words[kVersionWord + 1] = random();
    break;
  default:
    chosen[std::max<std::size_t>(random() % chosen.size(), chosen.size() > 1)] =
        random() % (random() % 2 ? bound : 200);
  }
  for (const Words &instruction : instructions)
    words.insert(words.end(), instruction.begin(), instruction.end());
  return std::string(bytesOf(words));
}

} // namespace spirv_legal::testing
