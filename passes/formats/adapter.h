#pragma once

#include "formats/statements.h"

#include <unordered_map>
#include <unordered_set>

namespace spirv_legal {

/// Respells what spirv-as would refuse or misread: names from our overlay, and llc's own forms.
/// Lines keep their numbers.
class AssemblerAdapter {
public:
  AssemblerAdapter(std::string_view text, Dialect dialect);

  void adapt(std::span<const std::string_view> statement);
  /// The text to assemble, valid while the adapter lives.
  std::string_view finish();

private:
  using Tokens = std::span<const std::string_view>;

  void respell(std::string_view token, std::string_view spelling);
  void adaptFloatType(Tokens statement, Tokens operands);
  void adaptLlcLiteral(OperandKind kind, std::string_view token);
  void adaptOperands(const grammar::Entry &opcode, Tokens operands);
  void writeAsUnknown(const grammar::Entry &opcode, Tokens statement, Tokens operands);
  [[nodiscard]] bool isUnofficial(std::string_view token) const;

  std::string_view text_;
  Dialect dialect_;
  std::string adapted_;
  std::size_t copied_ = 0;
  std::unordered_set<std::string_view> unofficialNames_;
  /// The 16-bit float types whose constants are written as their bits.
  std::unordered_set<std::string_view> typesWithBitConstants_;
};

} // namespace spirv_legal
