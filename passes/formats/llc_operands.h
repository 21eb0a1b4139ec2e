// Where the operands in llc's text are not what spirv-as takes.
#pragma once

#include "module/instruction.h"

namespace spirv_legal {

/// What llc writes in place of a value that it has no name for.
constexpr std::string_view kNoName = "UNKNOWN";
/// Stands for such a value. It is in no enumeration, and is no mask's bit.
constexpr Word kUnknownValue = 0x80000000;

/// Whether llc wrote a result or more operands than the opcode has, or left its result out.
bool departsFromGrammar(const grammar::Entry &opcode, bool hasResult,
                        std::span<const std::string_view> operands);
std::optional<Word> llcEnumValue(const grammar::KindInfo &kind, std::string_view token);
/// For an operand other than an enumerant. Nothing if spirv-as takes the token as it is.
std::optional<std::string> respellLlcOperand(OperandKind kind, std::string_view token);

} // namespace spirv_legal
