#include "formats/llc_operands.h"

#include "formats/statements.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

/// llc escapes quotes, but not backslashes.
std::string withBackslashesEscaped(std::string_view quoted) {
  std::string escaped;
  for (std::size_t i = 0; i < quoted.size(); ++i) {
    const bool escapesQuote = i + 2 < quoted.size() && quoted[i + 1] == '"';
    escaped.append(quoted[i] == '\\' && !escapesQuote ? 2 : 1, quoted[i]);
  }
  return escaped;
}

bool isOneWordAtMost(grammar::OperandSpec spec) {
  return spec.quantifier != grammar::Quantifier::Repeated &&
         (grammar::kindInfo(spec.kind).category == grammar::Category::Id ||
          spec.kind == OperandKind::LiteralInteger);
}

} // namespace

bool departsFromGrammar(const grammar::Entry &opcode, bool hasResult,
                        std::span<const std::string_view> operands) {
  if (hasResult != (grammar::shapeOf(static_cast<Op>(opcode.value)).resultAt != 0))
    return true;
  return operands.size() + (hasResult ? 1 : 0) > opcode.operands().size() &&
         std::ranges::all_of(opcode.operands(), isOneWordAtMost);
}

std::optional<Word> llcEnumValue(const grammar::KindInfo &kind, std::string_view token) {
  // A builtin's call may leave an id where its mask belongs.
  if (token == kNoName || token.starts_with('%'))
    return kUnknownValue;
  return enumValue(kind, token);
}

std::optional<std::string> respellLlcOperand(OperandKind kind, std::string_view token) {
  if (token.starts_with('%'))
    return std::nullopt;
  if (token.starts_with('"'))
    return withBackslashesEscaped(token);
  if (const std::optional<std::uint64_t> bits = parseBits(token))
    // A case is as wide as its selector, and has a sign though the selector's type has none.
    return kind == OperandKind::PairLiteralIntegerIdRef ? concat(*bits)
                                                        : rawWord(static_cast<Word>(*bits));
  // In OpCopyMemory, llc prints the id of an alias scope as if it were a mask, and so loses it.
  if (llcEnumValue(grammar::kindInfo(OperandKind::MemoryAccess), token))
    return rawWord(0);
  return std::nullopt;
}

} // namespace spirv_legal
