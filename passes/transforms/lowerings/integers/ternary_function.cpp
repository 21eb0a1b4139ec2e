// OpBitwiseFunctionINTEL becomes the shortest expression of and, or, xor and not for its table.
#include "transforms/lowerings/integers/integer_math.h"
#include "transforms/lowerings/list.h"

#include <array>

namespace spirv_legal {
namespace {

using Table = std::uint8_t;
using Inputs = std::array<Value, 3>;

/// The tables of the functions that return A, B and C.
constexpr std::array<Table, 3> kInputTables{0xAA, 0xCC, 0xF0};

/// An expression's last operation, on the functions with these tables. Nop for a leaf.
struct Step {
  Op op = Op::Nop;
  Table left = 0, right = 0;
};
using Steps = std::array<std::optional<Step>, 256>;

/// A breadth-first search by the number of operations.
Steps findShortestExpressions() {
  Steps steps;
  std::vector<std::vector<Table>> byLength;
  std::size_t found = 0;
  auto offer = [&](Table table, Step step) {
    if (steps[table])
      return;
    steps[table] = step;
    byLength.back().push_back(table);
    ++found;
  };
  byLength.emplace_back();
  for (Table leaf : {Table{0}, Table{0xFF}, kInputTables[0], kInputTables[1], kInputTables[2]})
    offer(leaf, {});
  for (std::size_t inOperands = 0; found < steps.size(); ++inOperands) {
    byLength.emplace_back();
    for (Table operand : byLength[inOperands])
      offer(static_cast<Table>(~operand), {Op::Not, operand});
    for (std::size_t inLeft = 0; inLeft <= inOperands / 2; ++inLeft)
      for (Table left : byLength[inLeft])
        for (Table right : byLength[inOperands - inLeft]) {
          offer(left & right, {Op::BitwiseAnd, left, right});
          offer(left | right, {Op::BitwiseOr, left, right});
          offer(left ^ right, {Op::BitwiseXor, left, right});
        }
  }
  return steps;
}

Value expressionFor(IntegerMath &math, const Inputs &inputs, Table table) {
  static const Steps kSteps = findShortestExpressions();
  const Step step = kSteps[table].value_or(Step{});
  if (step.op == Op::Nop) {
    const auto input = std::ranges::find(kInputTables, table) - kInputTables.begin();
    return input < std::ssize(inputs) ? inputs[input] : math.constant(table ? math.allOnes() : 0);
  }
  const Value left = expressionFor(math, inputs, step.left);
  return step.op == Op::Not ? math.apply(Op::Not, left)
                            : math.apply(step.op, left, expressionFor(math, inputs, step.right));
}

/// For a table that specialization decides: each input in turn chooses half of the entries.
Value lookUp(Builder &builder, IntegerMath &math, const Inputs &inputs, Value table) {
  IntegerMath word(builder, 32, 1);
  std::array<Value, 8> entries;
  for (Word index = 0; index < entries.size(); ++index) {
    const Value bit =
        word.apply(Op::BitwiseAnd, word.apply(Op::ShiftRightLogical, table, index), 1U);
    entries[index] = math.apply(Op::ISub, 0U, math.splat(bit, 32));
  }
  std::size_t remaining = entries.size();
  for (Value input : inputs) {
    remaining /= 2;
    for (std::size_t index = 0; index < remaining; ++index)
      entries[index] = math.blend(input, entries[(2 * index) + 1], entries[2 * index]);
  }
  return entries[0];
}

std::string_view lowerFunction(Builder &builder, const ModuleView &module, Instruction use) {
  const Instruction type = module.definition(use.resultType());
  if (!IntegerMath::supports(module, type))
    return IntegerMath::kUnsupportedType;
  const op::BitwiseFunctionINTEL function{use};
  const Inputs inputs{operandValue(module, function.a()), operandValue(module, function.b()),
                      operandValue(module, function.c())};
  IntegerMath math(builder, module, type);
  const std::optional table = constantValue(module, function.lutIndex());
  const Value value =
      table ? expressionFor(math, inputs, static_cast<Table>(*table))
            : lookUp(builder, math, inputs, operandValue(module, function.lutIndex()));
  builder.emit(Op::CopyObject, use.resultType(), {value.id}, use.result());
  return {};
}

bool asksForTernaryFunctions(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, {Capability::TernaryBitwiseFunctionINTEL});
}

void lowerFunctions(Rewrite &rewrite) {
  rewrite.replaceEachUse(
      [&](Instruction use) { return lowerFunction(rewrite.builder(), rewrite.module(), use); });
}

} // namespace

constinit const Lowering kTernaryFunctionLowering{.name = "ternary-bitwise-function",
                                                  .subject = "a ternary bitwise function",
                                                  .exactness = Exactness::Exact,
                                                  .removes = asksForTernaryFunctions,
                                                  .run = lowerFunctions};

} // namespace spirv_legal
