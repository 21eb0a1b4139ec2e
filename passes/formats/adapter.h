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

  void adapt(std::span<const std::string_view> tokens);
  void drop(std::string_view directive);
  /// Call it last. Throws TextError.
  std::vector<Word> assemble();

private:
  using Tokens = std::span<const std::string_view>;

  struct Statement {
    Tokens tokens;
    /// The result is empty if there is none.
    std::string_view result, opcode;
    Tokens operands;
  };

  struct FloatType {
    Word width = 0;
    std::optional<FPEncoding> encoding;
    /// Its constants are written as their bits.
    bool hasBitConstants = false;
  };

  // Those that return a bool tell whether they have dealt with the statement.
  bool adaptByOpcode(const Statement &statement);
  void adaptFloatType(const Statement &statement);
  void adaptConstant(const Statement &statement);
  void adaptImport(const Statement &statement);
  bool adaptExtInst(const Statement &statement);
  bool adaptSpecConstantOp(const Statement &statement);
  bool adaptSwitch(const Statement &statement);
  void adaptOperands(std::span<const grammar::OperandSpec> specs, Tokens operands, bool isRaw);
  void writeAsUnknown(Op op, const Statement &statement, std::size_t operandWords);
  void respell(std::string_view token, std::string_view spelling);
  [[nodiscard]] bool isUnofficial(std::string_view token) const;

  std::string_view text_;
  Dialect dialect_;
  std::string adapted_;
  std::size_t copied_ = 0;
  bool hasStandIn_ = false;
  std::unordered_set<std::string_view> unofficialNames_;
  // These are keyed by the names of ids.
  std::unordered_map<std::string_view, FloatType> floatTypes_;
  std::unordered_set<std::string_view> twoWordIntegers_;
  std::unordered_map<std::string_view, std::string_view> imports_, typesOfUnknownResults_;
};

} // namespace spirv_legal
