#include "formats/adapter.h"

#include "module/operands.h"
#include "support/text.h"

#include <cctype>

namespace spirv_legal {
namespace {

bool isName(std::string_view token) { return std::isalpha(static_cast<unsigned char>(token[0])); }

/// The value of an enumeration written as a number, a name, or names joined by '|'.
std::optional<Word> enumValue(const grammar::KindInfo &kind, std::string_view token) {
  if (std::optional<Word> number = parseWord(token.substr(token.starts_with('!') ? 1 : 0)))
    return number;
  Word value = 0;
  for (std::string_view name : split(token, '|')) {
    const grammar::Spelling *spelling = kind.enumerants.find(name);
    if (!spelling)
      return std::nullopt;
    value |= spelling->value;
  }
  return value;
}

/// Follows the grammar through an instruction's operands, one token at a time.
class ExpectedOperands {
public:
  explicit ExpectedOperands(const grammar::Entry &opcode) { expectNext(&opcode); }

  /// `entry`'s operands come before whatever was expected.
  void expectNext(const grammar::Entry *entry) {
    if (entry)
      stack_.insert(stack_.end(), entry->operands().rbegin(), entry->operands().rend());
  }

  OperandKind take() {
    if (!stack_.empty() && stack_.back().kind == OperandKind::IdResult)
      stack_.pop_back();
    if (stack_.empty())
      return OperandKind::IdRef;
    const grammar::OperandSpec next = stack_.back();
    if (next.quantifier != grammar::Quantifier::Repeated)
      stack_.pop_back();
    return next.kind;
  }

  void expectParameters(const grammar::KindInfo &kind, Word value) {
    std::vector<const grammar::Entry *> enumerants;
    forEachEnumerant(kind, value,
                     [&](Word one) { enumerants.push_back(kind.enumerants.find(one)); });
    for (; !enumerants.empty(); enumerants.pop_back())
      expectNext(enumerants.back());
  }

private:
  std::vector<grammar::OperandSpec> stack_;
};

} // namespace

AssemblerAdapter::AssemblerAdapter(std::string_view text, Dialect dialect)
    : text_(withoutByteOrderMark(text)), dialect_(dialect) {
  auto collect = [&](const grammar::Vocabulary &vocabulary) {
    for (const grammar::Spelling &spelling : vocabulary.spellings())
      if (spelling.unofficial)
        unofficialNames_.insert(spelling.name());
  };
  collect(grammar::opcodes());
  for (const grammar::KindInfo &kind : grammar::kAllKinds)
    collect(kind.enumerants);
}

void AssemblerAdapter::respell(std::string_view token, std::string_view spelling) {
  const std::size_t at = token.data() - text_.data();
  if (at < copied_)
    return;
  adapted_ += text_.substr(copied_, at - copied_);
  adapted_ += spelling;
  copied_ = at + token.size();
}

std::string_view AssemblerAdapter::finish() {
  if (copied_ == 0)
    return text_;
  adapted_ += text_.substr(copied_);
  return adapted_;
}

bool AssemblerAdapter::isUnofficial(std::string_view token) const {
  if (!isName(token))
    return false;
  if (token.find('|') == std::string_view::npos)
    return unofficialNames_.contains(token);
  return std::ranges::any_of(split(token, '|'),
                             [&](std::string_view bit) { return unofficialNames_.contains(bit); });
}

void AssemblerAdapter::adapt(Tokens statement) {
  const bool hasResult = statement.size() > 2 && statement[1] == "=";
  const Tokens instruction = statement.subspan(hasResult ? 2 : 0);
  const std::string_view opcode = instruction[0];
  const Tokens operands = instruction.subspan(1);

  if (hasResult && opcode == "OpTypeFloat")
    adaptFloatType(statement, operands);
  if ((opcode == "OpConstant" || opcode == "OpSpecConstant") && operands.size() == 2 &&
      typesWithBitConstants_.contains(operands[0]) && parseNumber<Word>(operands[1]))
    respell(operands[1], concat("!", operands[1]));

  // llc writes some enumerants as numbers, and strings in its own way.
  auto needsAdapting = [&](std::string_view token) {
    return isName(token) ? isUnofficial(token) : dialect_ == Dialect::Llc && token[0] != '%';
  };
  const grammar::Spelling *spelling =
      std::ranges::any_of(instruction, needsAdapting) ? grammar::opcodes().find(opcode) : nullptr;
  if (!spelling)
    return;
  const grammar::Entry &entry = *grammar::opcodes().find(spelling->value);
  if (entry.unofficial)
    writeAsUnknown(entry, statement, operands);
  else if (spelling->unofficial)
    respell(opcode, entry.name());
  adaptOperands(entry, operands);
}

void AssemblerAdapter::adaptFloatType(Tokens statement, Tokens operands) {
  const grammar::Vocabulary &encodings = grammar::kindInfo(OperandKind::FPEncoding).enumerants;
  const std::optional<Word> number = operands.size() == 2 ? parseWord(operands[1]) : std::nullopt;
  const grammar::Entry *encoding = number ? encodings.find(*number) : nullptr;
  // spirv-as refuses an encoding that it doesn't know, even as a raw word.
  if (operands.size() == 2 &&
      (number ? !encoding || encoding->unofficial : isUnofficial(operands[1])))
    writeAsUnknown(*grammar::find(Op::TypeFloat), statement, operands);
  else if (encoding)
    respell(operands[1], encoding->name());
  if (number || (dialect_ == Dialect::Llc && operands.size() == 1 && operands[0] == "16"))
    typesWithBitConstants_.insert(statement[0]);
}

void AssemblerAdapter::adaptLlcLiteral(OperandKind kind, std::string_view token) {
  // A 64-bit case has a sign, though the selector's type has none.
  if (kind == OperandKind::PairLiteralIntegerIdRef && token.starts_with('-'))
    respell(token,
            concat(static_cast<std::uint64_t>(parseNumber<std::int64_t>(token).value_or(0))));
  if (!token.starts_with('"') || token.find('\\') == std::string_view::npos)
    return;
  std::string escaped;
  for (std::size_t i = 0; i < token.size(); ++i) {
    const bool escapesQuote = i + 2 < token.size() && token[i + 1] == '"';
    escaped.append(token[i] == '\\' && !escapesQuote ? 2 : 1, token[i]);
  }
  respell(token, escaped);
}

void AssemblerAdapter::writeAsUnknown(const grammar::Entry &opcode, Tokens statement,
                                      Tokens operands) {
  const bool hasResult = statement.size() > operands.size() + 1;

  // OpUnknown takes the result id in its place among the operands, after any result type.
  const std::string head =
      concat("OpUnknown(", opcode.value, ", ", 1 + operands.size() + (hasResult ? 1 : 0), ")");
  if (!hasResult)
    return respell(statement[0], head);
  respell(statement[0], "");
  respell(statement[1], "");
  if (grammar::shapeOf(static_cast<Op>(opcode.value)).resultAt == 2 && !operands.empty()) {
    respell(statement[2], head);
    respell(operands[0], concat(operands[0], " ", statement[0]));
  } else {
    respell(statement[2], concat(head, " ", statement[0]));
  }
}

void AssemblerAdapter::adaptOperands(const grammar::Entry &opcode, Tokens operands) {
  // After one raw word spirv-as takes no more names, so all the later ones become numbers too.
  bool isRaw = opcode.unofficial;
  const bool isLlc = dialect_ == Dialect::Llc;
  ExpectedOperands expected(opcode);
  for (std::string_view token : operands) {
    const OperandKind kind = expected.take();
    const grammar::KindInfo &info = grammar::kindInfo(kind);
    if (const std::optional<Word> value = info.isEnum() ? enumValue(info, token) : std::nullopt) {
      isRaw = isRaw || isUnofficial(token) || (isLlc && parseWord(token));
      if (isRaw)
        respell(token, concat("!", *value));
      expected.expectParameters(info, *value);
    } else if (kind == OperandKind::LiteralExtInstInteger) {
      // Only OpenCL.std has instructions that take an enumerant.
      const grammar::Vocabulary &set = grammar::instructionsOf(InstructionSet::OpenCLStd);
      if (const grammar::Spelling *instruction = set.find(token))
        expected.expectNext(set.find(instruction->value));
    } else if (isLlc) {
      adaptLlcLiteral(kind, token);
    }
  }
}

} // namespace spirv_legal
