#include "formats/llc_encoder.h"

#include "formats/statements.h"
#include "grammar/accessors.h"
#include "module/operands.h"
#include "support/text.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <span>
#include <type_traits>
#include <unordered_map>
#include <utility>

namespace spirv_legal {
namespace {

/// What SPIRV-Tools' assembler puts in the header.
constexpr Word kGenerator = 7U << 16;
constexpr std::size_t kMostInstructionWords = 0xFFFF;

/// Without a leading zero, which would make it octal.
std::optional<std::uint64_t> decimal(std::string_view token) {
  if (token.size() > 1 && token[0] == '0')
    return std::nullopt;
  return parseNumber<std::uint64_t>(token);
}

/// The bits of a float or a double, as llc prints it.
template <typename Real> std::optional<std::uint64_t> bitsOfReal(std::string_view token) {
  using Limits = std::numeric_limits<Real>;
  constexpr bool kIsFloat = std::is_same_v<Real, float>;
  const auto bitsOf = [](Real value) -> std::uint64_t {
    return std::bit_cast<std::conditional_t<kIsFloat, std::uint32_t, std::uint64_t>>(value);
  };
  const std::uint64_t sign = token.starts_with('-') ? bitsOf(-Real{0}) : 0;
  token.remove_prefix(sign ? 1 : 0);
  if (token == (kIsFloat ? "0x1p+128" : "0x1p+1024"))
    return sign | bitsOf(Limits::infinity());
  if (token == (kIsFloat ? "0x1.8p+128" : "0x1.8p+1024"))
    return sign | bitsOf(Limits::quiet_NaN());
  if (token.find_first_of("0123456789") != 0 ||
      token.find_first_not_of("0123456789.e+-") != std::string_view::npos)
    return std::nullopt;
  const std::optional<double> value = parseReal(token);
  if (!value || *value > Limits::max() || (*value != 0 && *value < Limits::min()))
    return std::nullopt;
  // Half way between two floats, a second rounding could go the wrong way.
  constexpr std::uint64_t kHalf = 1U << 28;
  if (kIsFloat && std::bit_cast<std::uint64_t>(*value) % (2 * kHalf) == kHalf)
    return std::nullopt;
  return sign | bitsOf(static_cast<Real>(*value));
}

/// Each function that returns a bool tells whether the text was ordinary.
class Encoder {
public:
  explicit Encoder(std::string_view text) : text_(text) {}

  std::optional<EncodedText> run() {
    StatementReader reader(text_, Dialect::Llc);
    EncodedText encoded;
    for (auto tokens = reader.next(); !tokens.empty(); tokens = reader.next()) {
      if (!encodeStatement(tokens))
        return std::nullopt;
      encoded.statements.push_back(
          {toWord(tokens.front().data() - text_.data()),
           toWord(tokens.back().data() + tokens.back().size() - text_.data())});
    }
    if (encoded.statements.empty())
      return std::nullopt;
    words_[kBoundWord] = toWord(definitions_.size());
    encoded.words = std::move(words_);
    return encoded;
  }

private:
  const grammar::Entry *opcodeNamed(std::string_view name) {
    const auto [known, isNew] = opcodes_.try_emplace(name);
    if (const grammar::Spelling *spelling = isNew ? grammar::opcodes().find(name) : nullptr)
      known->second = grammar::opcodes().find(spelling->value);
    return known->second;
  }

  bool encodeStatement(std::span<const std::string_view> tokens) {
    const bool hasResult = tokens.size() > 2 && tokens[1] == "=";
    const grammar::Entry *opcode = opcodeNamed(tokens[hasResult ? 2 : 0]);
    if (!opcode)
      return false;
    op_ = static_cast<Op>(opcode->value);
    const unsigned resultAt = grammar::shapeOf(op_).resultAt;
    if (hasResult != (resultAt != 0) ||
        (op_ == Op::MemoryModel && std::exchange(hasMemoryModel_, true)))
      return false;
    result_ = tokens[0];
    operands_ = tokens.subspan(hasResult ? 3 : 1);
    start_ = words_.size();
    words_.push_back(0);
    if (!encodeOperands(opcode->operands()) || !operands_.empty() ||
        words_.size() - start_ > kMostInstructionWords)
      return false;
    words_[start_] = toWord(words_.size() - start_) << 16 | opcode->value;
    return !hasResult || std::exchange(definitions_[words_[start_ + resultAt]], start_) == 0;
  }

  bool encodeOperands(std::span<const grammar::OperandSpec> specs) {
    for (const grammar::OperandSpec spec : specs) {
      if (spec.quantifier == grammar::Quantifier::Repeated) {
        while (!operands_.empty())
          if (!encodeOperand(spec.kind))
            return false;
      } else if ((spec.quantifier == grammar::Quantifier::One || !operands_.empty()) &&
                 !encodeOperand(spec.kind)) {
        return false;
      }
    }
    return true;
  }

  bool encodeOperand(OperandKind kind) {
    if (kind == OperandKind::IdResult)
      return encodeId(result_);
    const grammar::KindInfo &info = grammar::kindInfo(kind);
    if (info.category == grammar::Category::Composite && op_ != Op::Switch)
      return encodeOperands(info.bases());
    if (operands_.empty())
      return false;
    const std::string_view token = operands_[0];
    operands_ = operands_.subspan(1);
    if (info.category == grammar::Category::Id)
      return encodeId(token);
    if (info.isEnum())
      return encodeEnum(info, token);
    switch (kind) {
    case OperandKind::LiteralInteger: return encodeBits(decimal(token), 32);
    case OperandKind::LiteralString: return encodeString(token);
    case OperandKind::LiteralContextDependentNumber:
      return op_ == Op::Constant &&
             encodeNumber(words_[start_ + op::Constant::kResultTypeAt], token);
    case OperandKind::PairLiteralIntegerIdRef:
      return encodeCase(token) && encodeOperand(OperandKind::IdRef);
    case OperandKind::LiteralExtInstInteger: return encodeExtendedInstruction(token);
    case OperandKind::LiteralSpecConstantOpInteger: return encodeSpecConstantOp(token);
    default: return false;
    }
  }

  /// The assembler numbers ids in the order in which it meets them.
  bool encodeId(std::string_view token) {
    const auto name = token.starts_with('%') ? decimal(token.substr(1)) : std::nullopt;
    if (!name || *name > text_.size())
      return false;
    if (*name >= ids_.size())
      ids_.resize(*name + 1);
    if (ids_[*name] == 0) {
      ids_[*name] = toWord(definitions_.size());
      definitions_.push_back(0);
    }
    words_.push_back(ids_[*name]);
    return true;
  }

  bool encodeEnum(const grammar::KindInfo &kind, std::string_view token) {
    // Only bfloat16's encoding is written as a number, after its width.
    const bool isExpected = op_ == Op::TypeFloat ? words_.back() == 16 && token == "0"
                                                 : !token.starts_with('!') && !parseWord(token);
    if (!isExpected)
      return false;
    const std::optional<Word> value = enumValue(kind, token);
    if (!value)
      return false;
    words_.push_back(*value);
    bool isOrdinary = true;
    forEachEnumerant(kind, *value, [&](Word one) {
      const grammar::Entry *enumerant = kind.enumerants.find(one);
      isOrdinary = isOrdinary && enumerant && encodeOperands(enumerant->operands());
    });
    return isOrdinary;
  }

  bool encodeString(std::string_view token) {
    if (token.size() < 2 || token[0] != '"' ||
        token.find_first_of("\"\\\n", 1) != token.size() - 1 || token.back() != '"')
      return false;
    const std::string_view text = token.substr(1, token.size() - 2);
    if (op_ == Op::ExtInstImport) {
      const InstructionSet set = grammar::instructionSetNamed(text);
      if (set == InstructionSet::Unknown)
        return false;
      sets_[words_[start_ + op::ExtInstImport::kResultAt]] = set;
    }
    const std::size_t first = words_.size();
    words_.resize(first + (text.size() / sizeof(Word)) + 1);
    for (std::size_t i = 0; i < text.size(); ++i)
      words_[first + (i / sizeof(Word))] |= Word{static_cast<unsigned char>(text[i])}
                                            << (8 * (i % sizeof(Word)));
    return true;
  }

  /// Fails unless the value fits in `usedBits`.
  bool encodeBits(std::optional<std::uint64_t> bits, Word usedBits) {
    if (!bits || std::cmp_greater(std::bit_width(*bits), usedBits))
      return false;
    words_.push_back(static_cast<Word>(*bits));
    if (usedBits > 32)
      words_.push_back(static_cast<Word>(*bits >> 32));
    return true;
  }

  /// The instruction that has defined an id so far. Valid until the next word is added.
  [[nodiscard]] Instruction definitionOf(Id id) const {
    return definitions_[id] ? Instruction(&words_[definitions_[id]]) : Instruction();
  }

  bool encodeInteger(Id typeId, std::string_view token) {
    const op::TypeInt integer{definitionOf(typeId)};
    if (!integer.self.is(Op::TypeInt))
      return false;
    const Word width = integer.width();
    return std::has_single_bit(width) && width >= 8 && width <= 64 &&
           encodeBits(decimal(token), integer.signedness() ? width - 1 : width);
  }

  bool encodeNumber(Id typeId, std::string_view token) {
    const op::TypeFloat real{definitionOf(typeId)};
    if (!real.self.is(Op::TypeFloat))
      return encodeInteger(typeId, token);
    // llc writes the bits of a 16-bit float.
    if (real.width() == 16)
      return encodeBits(decimal(token), 32);
    if (real.hasFloatingPointEncoding())
      return false;
    if (real.width() == 32)
      return encodeBits(bitsOfReal<float>(token), 32);
    return real.width() == 64 && encodeBits(bitsOfReal<double>(token), 64);
  }

  bool encodeCase(std::string_view token) {
    const Id type = definitionOf(words_[start_ + op::Switch::kSelectorAt]).resultType();
    return encodeInteger(type, token);
  }

  bool encodeExtendedInstruction(std::string_view name) {
    const auto set = sets_.find(words_.back());
    if (set == sets_.end())
      return false;
    const grammar::Vocabulary &known = grammar::instructionsOf(set->second);
    const grammar::Spelling *instruction = known.find(name);
    if (!instruction)
      return false;
    words_.push_back(instruction->value);
    return encodeOperands(known.find(instruction->value)->operands());
  }

  bool encodeSpecConstantOp(std::string_view name) {
    const grammar::Spelling *opcode = grammar::opcodes().find(concat("Op", name));
    if (!opcode)
      return false;
    words_.push_back(opcode->value);
    constexpr grammar::OperandSpec kIds{OperandKind::IdRef, grammar::Quantifier::Repeated};
    return encodeOperands({&kIds, 1});
  }

  std::string_view text_;
  std::vector<Word> words_{kMagicNumber, versionWord(kLatestVersion), kGenerator, 0, 0};
  /// By the number that names them in the text.
  std::vector<Id> ids_;
  /// By id: where its instruction starts, or 0.
  std::vector<std::size_t> definitions_{0};
  std::unordered_map<Id, InstructionSet> sets_;
  std::unordered_map<std::string_view, const grammar::Entry *> opcodes_;
  bool hasMemoryModel_ = false;

  // The statement at hand.
  Op op_ = Op::Nop;
  std::size_t start_ = 0;
  std::string_view result_;
  std::span<const std::string_view> operands_;
};

} // namespace

std::optional<EncodedText> encodeLlcText(std::string_view text) {
  // The assembler stops at a null byte, even in a comment.
  return text.find('\0') == std::string_view::npos ? Encoder(text).run() : std::nullopt;
}

} // namespace spirv_legal
