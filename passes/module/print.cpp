#include "module/print.h"

#include "module/operands.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// The hexadecimal form of spirv-as, which is exact and also spells infinities and NaNs.
std::string hexFloat(std::uint64_t bits, unsigned width, unsigned fractionBits) {
  const unsigned exponentBits = width - 1 - fractionBits;
  const std::uint64_t leadingOne = std::uint64_t{1} << fractionBits;
  const char *sign = (bits >> (width - 1)) & 1 ? "-" : "";
  std::uint64_t fraction = bits & (leadingOne - 1);
  auto exponent = static_cast<int>((bits >> fractionBits) & ((1U << exponentBits) - 1));
  if (exponent == 0) {
    if (fraction == 0)
      return concat(sign, "0x0p+0");
    for (exponent = 1; !(fraction & leadingOne); --exponent)
      fraction <<= 1;
  }
  exponent -= (1 << (exponentBits - 1)) - 1;
  const unsigned digitCount = (fractionBits + 3) / 4;
  std::string digits =
      hex((fraction & (leadingOne - 1)) << (4 * digitCount - fractionBits), digitCount).substr(2);
  digits.erase(digits.find_last_not_of('0') + 1);
  return concat(sign, "0x1", digits.empty() ? "" : ".", digits, exponent < 0 ? "p" : "p+",
                exponent);
}

std::string quoted(std::string_view text, Dialect dialect) {
  std::string out = "\"";
  for (char letter : text) {
    if (letter == '"' || (letter == '\\' && dialect != Dialect::Llc))
      out += '\\';
    out += letter;
  }
  return out + '"';
}

class Printer {
public:
  Printer(const ModuleView &module, Instruction instruction, Dialect dialect, const IdNamer &nameOf)
      : module_(module), instruction_(instruction), dialect_(dialect), nameOf_(nameOf) {}

  std::string print() {
    if (dialect_ != Dialect::Assembler || !usesUnofficialName())
      return symbolic();
    std::string comment = symbolic();
    std::ranges::replace(comment, '\n', ' ');
    return numeric() + " ; " + comment;
  }

private:
  [[nodiscard]] bool usesUnofficialName() const {
    const grammar::Entry *entry = grammar::find(instruction_.op());
    bool found = !entry || entry->unofficial;
    forEachOperand(module_, instruction_, [&](Operand operand) {
      const grammar::KindInfo &kind = grammar::kindInfo(operand.kind);
      if (kind.isEnum())
        forEachEnumerant(kind, instruction_[operand.at], [&](Word value) {
          const grammar::Entry *enumerant = kind.enumerants.find(value);
          found |= !enumerant || enumerant->unofficial;
        });
    });
    return found;
  }

  /// The instruction with numbers in place of names, which any recent spirv-as takes.
  [[nodiscard]] std::string numeric() const {
    if (instruction_.is(Op::Capability))
      return concat("OpCapability !", toWord(op::Capability{instruction_}.capability()));
    return concat("OpUnknown(", toWord(instruction_.op()), ", ", instruction_.size(), ")",
                  operands([&](Operand operand) {
                    bool isId = grammar::kindInfo(operand.kind).category == grammar::Category::Id;
                    return isId ? id(instruction_[operand.at]) : raw(operand);
                  }));
  }

  [[nodiscard]] std::string symbolic() const {
    const Id result = instruction_.result();
    const bool isKnown = grammar::find(instruction_.op()) != nullptr;
    return concat(
        result ? id(result) + " = " : "",
        isKnown ? grammar::nameOf(instruction_.op())
                : concat("OpUnknown(", toWord(instruction_.op()), ", ", instruction_.size(), ")"),
        operands([&](Operand operand) { return spell(operand); }));
  }

  template <typename Spell> [[nodiscard]] std::string operands(const Spell &spellOne) const {
    std::string out;
    unsigned next = 1;
    forEachOperand(module_, instruction_, [&](Operand operand) {
      if (std::string text = spellOne(operand); !text.empty())
        out += " " + text;
      next = operand.at + operand.size;
    });
    if (next < instruction_.size())
      out += " " + raw({OperandKind::LiteralInteger, next, instruction_.size() - next});
    return out;
  }

  [[nodiscard]] std::string id(Id value) const { return "%" + nameOf_(value); }

  [[nodiscard]] std::string raw(Operand operand) const {
    return "!" + join(instruction_.wordsFrom(operand.at).first(operand.size), " !");
  }

  [[nodiscard]] std::string spell(Operand operand) const {
    const Word word = instruction_[operand.at];
    const grammar::KindInfo &kind = grammar::kindInfo(operand.kind);
    switch (operand.kind) {
    case OperandKind::IdResult: return {};
    case OperandKind::LiteralString: return quoted(instruction_.string(operand.at), dialect_);
    case OperandKind::LiteralFloat: return hexFloat(word, 32, 23);
    case OperandKind::LiteralContextDependentNumber: return constant(operand);
    case OperandKind::LiteralExtInstInteger:
      return nameIn(grammar::instructionsOf(extendedSetOf(module_, instruction_)), word);
    case OperandKind::LiteralSpecConstantOpInteger:
      return grammar::find(static_cast<Op>(word)) ? grammar::nameOf(static_cast<Op>(word)).substr(2)
                                                  : raw(operand);
    default: break;
    }
    if (kind.category == grammar::Category::Id)
      return id(word);
    // A debug set's own enumerations are plain words to us, and spirv-as wants their names.
    if (dialect_ == Dialect::Assembler && instruction_.isExtInst() &&
        grammar::isAnnotationSet(extendedSetOf(module_, instruction_)))
      return raw(operand);
    if (!kind.isEnum() || (operand.kind == OperandKind::FPEncoding && dialect_ == Dialect::Llc))
      return concat(number(operand));
    std::vector<std::string> names;
    forEachEnumerant(kind, word,
                     [&](Word value) { names.push_back(nameIn(kind.enumerants, value)); });
    return names.empty() ? nameIn(kind.enumerants, 0) : join(names, "|");
  }

  static std::string nameIn(const grammar::Vocabulary &vocabulary, Word value) {
    const grammar::Entry *entry = vocabulary.find(value);
    return entry ? std::string(entry->name()) : concat(value);
  }

  [[nodiscard]] std::uint64_t number(Operand operand) const {
    return instruction_[operand.at] |
           (operand.size > 1 ? std::uint64_t{instruction_[operand.at + 1]} << 32 : 0);
  }

  [[nodiscard]] std::string constant(Operand operand) const {
    const Instruction type = module_.definition(instruction_.resultType());
    const std::uint64_t bits = number(operand);
    const Word width = bitWidthOf(type);
    if (isSignedInteger(type) && operand.size <= 2)
      return width > 32 ? concat(static_cast<std::int64_t>(bits))
                        : concat(static_cast<std::int32_t>(bits));
    if (operand.size > 2 || width == 0 || (width < 64 && bits >> width))
      return raw(operand);
    if (type.is(Op::TypeInt) || (width == 16 && dialect_ == Dialect::Llc))
      return concat(bits);
    if (width == 16)
      return hexFloat(bits, 16, module_.traits(type.result()) & trait::kBFloat16 ? 7 : 10);
    if (width == 32 || width == 64)
      return hexFloat(bits, width, width == 32 ? 23 : 52);
    return raw(operand);
  }

  const ModuleView &module_;
  Instruction instruction_;
  Dialect dialect_;
  const IdNamer &nameOf_;
};

} // namespace

std::string printInstruction(const ModuleView &module, Instruction instruction, Dialect dialect,
                             const IdNamer &nameOf) {
  return Printer(module, instruction, dialect, nameOf).print();
}

} // namespace spirv_legal
