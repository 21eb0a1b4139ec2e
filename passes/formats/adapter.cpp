#include "formats/adapter.h"

#include "formats/llc_operands.h"
#include "formats/small_floats.h"
#include "formats/spirv_tools.h"
#include "module/operands.h"
#include "support/text.h"

#include <cctype>

namespace spirv_legal {
namespace {

bool isName(std::string_view token) { return std::isalpha(static_cast<unsigned char>(token[0])); }

constexpr std::string_view kArmOperations = "Arm.ExperimentalMLOperations.";
/// spirv-as refuses to import a set that it doesn't know, unless it is non-semantic.
constexpr std::string_view kArmStandIn = "NonSemantic.StandInForArmMLO.";
static_assert(kArmStandIn.size() == kArmOperations.size());
constexpr std::string_view kGraphDebugInfo = "NonSemantic.Graph.DebugInfo.";

/// An extended instruction of a set that is newer than the SPIRV-Tools that we load.
struct NewerInstruction {
  std::string_view setPrefix, name;
  Word number;
};

constexpr NewerInstruction kNewerInstructions[] = {{kArmOperations, "CALL", 0},
                                                   {kGraphDebugInfo, "DebugGraph", 1},
                                                   {kGraphDebugInfo, "DebugOperation", 2},
                                                   {kGraphDebugInfo, "DebugTensor", 3}};

/// Follows the grammar through an instruction's operands, one token at a time.
class ExpectedOperands {
public:
  explicit ExpectedOperands(std::span<const grammar::OperandSpec> specs) { expectNext(specs); }

  /// These come before whatever was expected.
  void expectNext(std::span<const grammar::OperandSpec> specs) {
    stack_.insert(stack_.end(), specs.rbegin(), specs.rend());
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
      if (enumerants.back())
        expectNext(enumerants.back()->operands());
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

std::vector<Word> AssemblerAdapter::assemble() {
  if (copied_ == 0)
    return spirv_tools::assemble(text_);
  adapted_ += text_.substr(copied_);
  std::vector<Word> words = spirv_tools::assemble(adapted_);
  const std::string_view bytes = hasStandIn_ ? bytesOf(words) : "";
  for (std::size_t at = 0; (at = bytes.find(kArmStandIn, at)) != std::string_view::npos;)
    at += kArmOperations.copy(reinterpret_cast<char *>(words.data()) + at, kArmOperations.size());
  return words;
}

bool AssemblerAdapter::isUnofficial(std::string_view token) const {
  if (!isName(token))
    return false;
  if (token.find('|') == std::string_view::npos)
    return unofficialNames_.contains(token);
  return std::ranges::any_of(split(token, '|'),
                             [&](std::string_view bit) { return unofficialNames_.contains(bit); });
}

void AssemblerAdapter::drop(std::string_view directive) { respell(directive, ""); }

void AssemblerAdapter::adapt(Tokens tokens) {
  const bool hasResult = tokens.size() > 2 && tokens[1] == "=";
  const Statement statement{tokens, hasResult ? tokens[0] : "", tokens[hasResult ? 2 : 0],
                            tokens.subspan(hasResult ? 3 : 1)};
  if (adaptByOpcode(statement))
    return;

  const bool isLlc = dialect_ == Dialect::Llc;
  if (!isLlc && std::ranges::none_of(tokens, [&](auto token) { return isUnofficial(token); }))
    return;
  const grammar::Spelling *spelling = grammar::opcodes().find(statement.opcode);
  if (!spelling)
    return;
  const grammar::Entry &entry = *grammar::opcodes().find(spelling->value);
  const bool isUnknown =
      entry.unofficial || (isLlc && departsFromGrammar(entry, hasResult, statement.operands));
  if (isUnknown)
    writeAsUnknown(static_cast<Op>(entry.value), statement, statement.operands.size());
  else if (spelling->unofficial)
    respell(statement.opcode, entry.name());
  adaptOperands(entry.operands(), statement.operands, isUnknown);
}

bool AssemblerAdapter::adaptByOpcode(const Statement &statement) {
  const std::string_view opcode = statement.opcode;
  if (statement.operands.empty())
    return false;
  if (opcode == "OpSwitch")
    return adaptSwitch(statement);
  if (statement.result.empty())
    return false;
  if (opcode == "OpExtInst" || opcode == "OpExtInstWithForwardRefsKHR")
    return adaptExtInst(statement);
  if (opcode == "OpSpecConstantOp")
    return adaptSpecConstantOp(statement);
  if (opcode == "OpConstant" || opcode == "OpSpecConstant")
    adaptConstant(statement);
  else if (opcode == "OpTypeFloat")
    adaptFloatType(statement);
  else if (opcode == "OpExtInstImport")
    adaptImport(statement);
  else if (opcode != "OpTypeInt")
    return false;
  else if (parseWord(statement.operands[0]) > 32U)
    twoWordIntegers_.insert(statement.result);
  return true;
}

void AssemblerAdapter::adaptFloatType(const Statement &statement) {
  const Tokens operands = statement.operands;
  const grammar::KindInfo &kind = grammar::kindInfo(OperandKind::FPEncoding);
  const bool hasEncoding = operands.size() == 2;
  const std::optional<Word> value = hasEncoding ? enumValue(kind, operands[1]) : std::nullopt;
  floatTypes_[statement.result] = {
      .width = parseWord(operands[0]).value_or(0),
      .encoding = value ? std::optional(static_cast<FPEncoding>(*value)) : std::nullopt,
      .hasBitConstants = hasEncoding ? parseWord(operands[1]).has_value()
                                     : dialect_ == Dialect::Llc && operands[0] == "16"};
  if (!value)
    return;
  // spirv-as refuses an encoding that it doesn't know, even as a raw word.
  if (const grammar::Entry *encoding = kind.enumerants.find(*value);
      !encoding || encoding->unofficial)
    writeAsUnknown(Op::TypeFloat, statement, operands.size());
  respell(operands[1], rawWord(*value));
}

void AssemblerAdapter::adaptConstant(const Statement &statement) {
  const Tokens literals = statement.operands.subspan(1);
  const auto found = floatTypes_.find(statement.operands[0]);
  const FloatType type = found == floatTypes_.end() ? FloatType{} : found->second;
  // llc writes the words of a specialization constant, and of whatever is wider than 64 bits.
  const bool areWords =
      type.hasBitConstants ||
      (dialect_ == Dialect::Llc &&
       (literals.size() > 1 || (statement.opcode == "OpSpecConstant" && type.width == 32)));
  for (std::string_view literal : literals) {
    std::optional<Word> word = areWords ? parseNumber<Word>(literal) : std::nullopt;
    if (!word && type.encoding)
      word = encodeSmallFloat(*type.encoding, literal);
    if (word)
      respell(literal, rawWord(*word));
  }
}

void AssemblerAdapter::adaptImport(const Statement &statement) {
  const std::string_view quoted = statement.operands[0];
  if (quoted.size() < 2 || !quoted.starts_with('"'))
    return;
  const std::string_view name = imports_[statement.result] = quoted.substr(1, quoted.size() - 2);
  if (name.starts_with(kArmOperations)) {
    respell(name.substr(0, kArmOperations.size()), kArmStandIn);
    hasStandIn_ = true;
  }
}

bool AssemblerAdapter::adaptExtInst(const Statement &statement) {
  const Tokens operands = statement.operands;
  const auto import = operands.size() >= 3 ? imports_.find(operands[1]) : imports_.end();
  if (import == imports_.end())
    return false;
  const std::string_view set = import->second;
  const std::string_view name = operands[2];
  for (const NewerInstruction &newer : kNewerInstructions) {
    if (!set.starts_with(newer.setPrefix) || name != newer.name)
      continue;
    respell(name, rawWord(newer.number));
    return true;
  }
  if (dialect_ != Dialect::Llc)
    return false;
  const grammar::Vocabulary &known = grammar::instructionsOf(grammar::instructionSetNamed(set));
  if (const grammar::Spelling *instruction = known.find(name)) {
    respell(name, rawWord(instruction->value));
    adaptOperands(known.find(instruction->value)->operands(), operands.subspan(3), true);
  } else if (name.starts_with(kNoName)) {
    respell(name, rawWord(kUnknownValue));
  }
  return true;
}

bool AssemblerAdapter::adaptSpecConstantOp(const Statement &statement) {
  const std::string_view name = statement.operands.size() > 1 ? statement.operands[1] : "";
  // Later releases of spirv-as take the untyped access chains here, and llc writes yet others.
  if (dialect_ != Dialect::Llc && !name.starts_with("Untyped"))
    return false;
  if (const grammar::Spelling *opcode = grammar::opcodes().find(concat("Op", name)))
    respell(name, rawWord(opcode->value));
  else if (name == kNoName)
    respell(name, rawWord(kUnknownValue));
  return true;
}

bool AssemblerAdapter::adaptSwitch(const Statement &statement) {
  const Tokens operands = statement.operands;
  auto isLiteral = [](std::string_view token) { return !token.starts_with('%'); };
  // llc writes the words of a case that is wider than 64 bits.
  const bool hasWords = dialect_ == Dialect::Llc && operands.size() > 3 && isLiteral(operands[2]) &&
                        isLiteral(operands[3]);
  // spirv-as doesn't know the type of what an OpUnknown gives.
  const auto untyped = typesOfUnknownResults_.find(operands[0]);
  if (!hasWords && untyped == typesOfUnknownResults_.end())
    return false;
  const bool splits = !hasWords && twoWordIntegers_.contains(untyped->second);
  writeAsUnknown(Op::Switch, statement,
                 operands.size() + (splits ? std::ranges::count_if(operands, isLiteral) : 0));
  for (std::string_view token : operands)
    if (const std::optional<std::uint64_t> bits = splits ? parseBits(token) : std::nullopt)
      respell(token, concat(static_cast<Word>(*bits), " ", *bits >> 32));
  return true;
}

void AssemblerAdapter::writeAsUnknown(Op op, const Statement &statement, std::size_t operandWords) {
  const bool hasResult = !statement.result.empty();
  const std::string head =
      concat("OpUnknown(", toWord(op), ", ", 1 + operandWords + (hasResult ? 1 : 0), ")");
  if (!hasResult)
    return respell(statement.opcode, head);

  // OpUnknown takes the result id in its place among the operands, after any result type.
  respell(statement.tokens[0], "");
  respell(statement.tokens[1], "");
  if (grammar::shapeOf(op).resultAt == 1 || statement.operands.empty())
    return respell(statement.opcode, concat(head, " ", statement.result));
  respell(statement.opcode, head);
  respell(statement.operands[0], concat(statement.operands[0], " ", statement.result));
  typesOfUnknownResults_[statement.result] = statement.operands[0];
}

void AssemblerAdapter::adaptOperands(std::span<const grammar::OperandSpec> specs, Tokens operands,
                                     bool isRaw) {
  const bool isLlc = dialect_ == Dialect::Llc;
  ExpectedOperands expected(specs);
  for (std::string_view token : operands) {
    const OperandKind kind = expected.take();
    const grammar::KindInfo &info = grammar::kindInfo(kind);
    std::optional<Word> value;
    if (info.isEnum())
      value = isLlc ? llcEnumValue(info, token) : enumValue(info, token);
    if (value) {
      // After one raw word spirv-as takes no more names, so all the later ones become numbers too.
      // Nor does it hold the rest to the grammar, which llc's parameters don't always follow.
      isRaw = isRaw || isLlc || isUnofficial(token);
      if (isRaw)
        respell(token, rawWord(*value));
      expected.expectParameters(info, *value);
    } else if (kind == OperandKind::LiteralExtInstInteger) {
      // Only OpenCL.std has instructions that take an enumerant.
      const grammar::Vocabulary &set = grammar::instructionsOf(InstructionSet::OpenCLStd);
      if (const grammar::Spelling *instruction = set.find(token))
        expected.expectNext(set.find(instruction->value)->operands());
    } else if (const std::optional<std::string> spelling =
                   isLlc ? respellLlcOperand(kind, token) : std::nullopt) {
      respell(token, *spelling);
    }
  }
}

} // namespace spirv_legal
