#include "formats/assembly.h"

#include "formats/adapter.h"
#include "formats/llc_encoder.h"
#include "formats/plain_text.h"
#include "formats/spirv_tools.h"
#include "support/text.h"

#include <utility>

namespace spirv_legal {
namespace {

/// The version in the header that spirv-dis writes.
std::optional<Version> statedVersion(std::string_view leadingComments) {
  constexpr std::string_view kLabel = "; Version: ";
  for (std::string_view rest = withoutByteOrderMark(leadingComments); !rest.empty();) {
    std::string_view line = rest.substr(0, rest.find('\n'));
    rest.remove_prefix(std::min(rest.size(), line.size() + 1));
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(" \t")));
    if (line.starts_with(kLabel)) {
      line.remove_prefix(kLabel.size());
      return Version::parse(line.substr(0, line.find_first_of(" \t\r")));
    }
  }
  return std::nullopt;
}

} // namespace

EncodedText encodeWithAssembler(std::string_view text, Dialect dialect) {
  std::vector<Assembly::Statement> statements;
  AssemblerAdapter adapter(text, dialect);
  StatementReader reader(text, dialect);
  std::size_t dropped = 0;
  auto dropDirectivesBefore = [&](const char *end) {
    for (; dropped < reader.directives().size() && reader.directives()[dropped].data() < end;
         ++dropped)
      adapter.drop(reader.directives()[dropped]);
  };
  bool hasMemoryModel = false;
  for (auto tokens = reader.next(); !tokens.empty(); tokens = reader.next()) {
    // The assembler would speak only of the ids that both modules define.
    if (tokens[0] == "OpMemoryModel" && std::exchange(hasMemoryModel, true))
      throw TextError(concat(kSeveralModules, ": this is a second OpMemoryModel"),
                      1 + std::ranges::count(text.substr(0, tokens[0].data() - text.data()), '\n'));
    dropDirectivesBefore(tokens[0].data());
    adapter.adapt(tokens);
    statements.push_back(
        {static_cast<std::uint32_t>(tokens.front().data() - text.data()),
         static_cast<std::uint32_t>(tokens.back().data() + tokens.back().size() - text.data())});
  }
  dropDirectivesBefore(text.data() + text.size());
  if (statements.empty())
    fail("the input is empty apart from comments and white space");
  return {std::move(statements), adapter.assemble()};
}

Dialect Assembly::dialectOf(std::string_view text) {
  const bool isLlc =
      contains(text, "; -- Begin function") || contains(text, "= OpTypeFloat 16 0") ||
      (withoutByteOrderMark(text).starts_with("\tOpCapability ") && contains(text, "\n\t%1 = Op"));
  return isLlc ? Dialect::Llc : Dialect::Assembler;
}

Assembly::Assembly(std::string_view text, Dialect dialect, Version defaultVersion)
    : text_(text), dialect_(dialect) {
  std::optional<EncodedText> encoded = dialect == Dialect::Llc ? encodeLlcText(text) : std::nullopt;
  if (!encoded)
    encoded = encodeWithAssembler(text, dialect);
  statements_ = std::move(encoded->statements);
  words_ = std::move(encoded->words);

  const std::optional<Version> stated = statedVersion(text.substr(0, statements_[0].begin));
  statesVersion_ = stated.has_value();
  words_[kVersionWord] = versionWord(stated.value_or(defaultVersion));
}

std::string_view Assembly::resultName(Statement statement, Instruction instruction) const {
  StatementReader reader(textOf(statement), dialect_);
  std::span<const std::string_view> tokens = reader.next();
  // In a raw instruction, the result id stands among the operands.
  const bool isAssignment = tokens.size() > 1 && tokens[1] == "=";
  unsigned idsToGo = isAssignment ? 1 : grammar::shapeOf(instruction.op()).resultAt;
  for (std::string_view token : tokens)
    if (token.starts_with('%') && --idsToGo == 0)
      return token.substr(1);
  return {};
}

void Assembly::checkPairing(const ModuleView &module) const {
  std::size_t instructions = 0;
  for ([[maybe_unused]] Instruction instruction : module.instructions())
    ++instructions;
  if (instructions != statements_.size())
    fail("the raw '!' words in this assembly don't line up with its instructions; write each raw "
         "instruction as OpUnknown(opcode, words), or assemble the file first");
}

} // namespace spirv_legal
