#include "formats/adapter.h"

#include "support/text.h"

#include <cctype>

namespace spirv_legal {
namespace {

bool isName(std::string_view token) { return std::isalpha(static_cast<unsigned char>(token[0])); }

/// Looks a name up among the kinds of operand still to come, and queues its parameters.
std::optional<Word> resolveName(std::string_view name,
                                std::vector<grammar::OperandSpec> &expected) {
  for (grammar::OperandSpec spec : expected) {
    const grammar::Vocabulary &enumerants = grammar::kindInfo(spec.kind).enumerants;
    if (const grammar::Spelling *spelling = enumerants.find(name)) {
      std::span<const grammar::OperandSpec> parameters =
          enumerants.find(spelling->value)->operands();
      // Parameters come before the operands that follow them.
      if (expected.size() < 64)
        expected.insert(expected.begin(), parameters.begin(), parameters.end());
      return spelling->value;
    }
  }
  return std::nullopt;
}

} // namespace

AssemblerAdapter::AssemblerAdapter(std::string_view text, Dialect dialect)
    : text_(withoutByteOrderMark(text)), dialect_(dialect) {
  auto collect = [&](const grammar::Vocabulary &vocabulary) {
    for (const grammar::Spelling &spelling : vocabulary.spellings())
      if (spelling.unofficial)
        unofficialNames_.insert(spelling.name());
  };
  collect(grammar::opcodes());
  for (const grammar::KindInfo &kind : grammar::kinds())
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

  if (std::ranges::any_of(instruction, [&](auto token) { return isUnofficial(token); })) {
    if (const grammar::Spelling *spelling = grammar::opcodes().find(opcode)) {
      const grammar::Entry &entry = *grammar::opcodes().find(spelling->value);
      if (entry.unofficial)
        writeAsUnknown(entry, statement, operands);
      else if (spelling->unofficial)
        respell(opcode, entry.name());
      adaptNames(entry, operands);
    }
  } else if (dialect_ == Dialect::Llc) {
    for (std::string_view token : operands)
      adaptLlcString(token);
  }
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

void AssemblerAdapter::adaptLlcString(std::string_view token) {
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

void AssemblerAdapter::adaptNames(const grammar::Entry &opcode, Tokens operands) {
  // After one raw word spirv-as takes no more names, so all the later ones become numbers too.
  bool isRaw = opcode.unofficial;
  std::vector<grammar::OperandSpec> expected(opcode.operands().begin(), opcode.operands().end());
  for (std::string_view token : operands) {
    if (!isName(token))
      continue;
    std::optional<Word> value = 0;
    for (std::string_view name : split(token, '|')) {
      std::optional<Word> part = resolveName(name, expected);
      value = value && part ? std::optional(*value | *part) : std::nullopt;
    }
    isRaw = isRaw || isUnofficial(token);
    if (isRaw && value)
      respell(token, concat("!", *value));
  }
}

} // namespace spirv_legal
