#include "module/constants.h"

#include "module/decorations.h"
#include "module/types.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

using Scalar = Constants::Scalar;

/// An insertion copies its composite, so a longer one would make the time quadratic.
constexpr std::uint64_t kMostCopiedParts = 256;

unsigned widthOf(Instruction type) {
  return type.is(Op::TypeInt) ? std::clamp(bitWidthOf(type), 1U, 64U) : 1;
}

std::uint64_t maskOf(unsigned width) { return ~std::uint64_t{0} >> (64 - width); }

std::optional<Scalar> literalOf(const ModuleView &module, Instruction constant) {
  const Instruction type = module.definition(constant.resultType());
  const unsigned width = widthOf(type);
  switch (constant.op()) {
  case Op::ConstantTrue:
  case Op::SpecConstantTrue: return Scalar{1};
  case Op::ConstantFalse:
  case Op::SpecConstantFalse: return Scalar{0};
  case Op::ConstantNull: return Scalar{0, width};
  case Op::Constant:
  case Op::SpecConstant: {
    if (!type.is(Op::TypeInt))
      return std::nullopt;
    constexpr unsigned kAt = op::Constant::kValueAt;
    return Scalar{(constant[kAt] | (std::uint64_t{constant[kAt + 1]} << 32)) & maskOf(width),
                  width};
  }
  default: return std::nullopt;
  }
}

/// Hexadecimal gives the bits. A kernel's integers have no sign, so they take either range.
std::optional<std::uint64_t> parseInteger(std::string_view text, Instruction type, bool isKernel) {
  const std::uint64_t mask = maskOf(widthOf(type));
  const bool isNegative = text.starts_with('-');
  text.remove_prefix(isNegative || text.starts_with('+'));
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  const auto magnitude = parseNumber<std::uint64_t>(text.substr(isHex ? 2 : 0), isHex ? 16 : 10);
  std::uint64_t most = isSignedInteger(type) && !isHex ? mask / 2 : mask;
  if (isNegative)
    most = isSignedInteger(type) || isKernel ? (mask / 2) + 1 : 0;
  if (!magnitude || *magnitude > most)
    return std::nullopt;
  return (isNegative ? 0 - *magnitude : *magnitude) & mask;
}

/// A float is checked and dropped, since no size is computed from one.
std::optional<Scalar> parse(const ModuleView &module, Instruction type, Word specId,
                            std::string_view text) {
  std::string expected;
  if (type.is(Op::TypeBool)) {
    if (text == "true" || text == "1" || text == "false" || text == "0")
      return Scalar{text == "true" || text == "1"};
    expected = "true or false";
  } else if (type.is(Op::TypeInt)) {
    const bool isKernel =
        op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL;
    if (const auto bits = parseInteger(text, type, isKernel))
      return Scalar{*bits, widthOf(type)};
    const std::string_view sign = isSignedInteger(type) ? "a signed" : "an unsigned";
    expected = concat(isKernel ? "an" : sign, " integer of ", bitWidthOf(type), " bits");
  } else {
    if (parseReal(text))
      return std::nullopt;
    expected = "a floating-point number";
  }
  fail("specialization constant ", specId, " takes ", expected, ", not ", quote(text));
}

std::optional<std::uint64_t> divideSigned(Op op, std::int64_t left, std::int64_t right) {
  if (right == 0)
    return std::nullopt;
  // The least number over -1 overflows.
  if (right == -1)
    return op == Op::SDiv ? 0 - static_cast<std::uint64_t>(left) : 0;
  if (op == Op::SDiv)
    return left / right;
  const std::int64_t rest = left % right;
  return op == Op::SMod && rest != 0 && (rest < 0) != (right < 0) ? rest + right : rest;
}

std::optional<std::uint64_t> compute(Op op, const Scalar &first, const Scalar &second) {
  const std::uint64_t left = first.bits;
  const std::uint64_t right = second.bits;
  const std::int64_t signedLeft = first.asSigned();
  const std::int64_t signedRight = second.asSigned();
  switch (op) {
  case Op::Bitcast:
  case Op::UConvert: return left;
  case Op::SConvert: return signedLeft;
  case Op::SNegate: return 0 - left;
  case Op::LogicalNot:
  case Op::Not: return ~left;
  case Op::IAdd: return left + right;
  case Op::ISub: return left - right;
  case Op::IMul: return left * right;
  case Op::UDiv: return right ? std::optional(left / right) : std::nullopt;
  case Op::UMod: return right ? std::optional(left % right) : std::nullopt;
  case Op::SDiv:
  case Op::SRem:
  case Op::SMod: return divideSigned(op, signedLeft, signedRight);
  case Op::ShiftLeftLogical:
    return right < first.width ? std::optional(left << right) : std::nullopt;
  case Op::ShiftRightLogical:
    return right < first.width ? std::optional(left >> right) : std::nullopt;
  case Op::ShiftRightArithmetic:
    return right < first.width ? std::optional<std::uint64_t>(signedLeft >> right) : std::nullopt;
  case Op::LogicalOr:
  case Op::BitwiseOr: return left | right;
  case Op::LogicalAnd:
  case Op::BitwiseAnd: return left & right;
  case Op::BitwiseXor: return left ^ right;
  case Op::LogicalEqual:
  case Op::IEqual: return left == right;
  case Op::LogicalNotEqual:
  case Op::INotEqual: return left != right;
  case Op::ULessThan: return left < right;
  case Op::ULessThanEqual: return left <= right;
  case Op::UGreaterThan: return left > right;
  case Op::UGreaterThanEqual: return left >= right;
  case Op::SLessThan: return signedLeft < signedRight;
  case Op::SLessThanEqual: return signedLeft <= signedRight;
  case Op::SGreaterThan: return signedLeft > signedRight;
  case Op::SGreaterThanEqual: return signedLeft >= signedRight;
  default: return std::nullopt;
  }
}

} // namespace

Constants::Constants(const ModuleView &module, const SpecValues &given)
    : module_(module), nextId_(static_cast<Id>(module.idCapacity()) + 1) {
  std::unordered_map<Id, SpecValues::const_iterator> texts;
  if (!given.empty())
    for (const Decorated &specId : findDecorated(module, Decoration::SpecId))
      if (auto text = given.find(specId.value); text != given.end())
        texts.emplace(specId.target, text);
  // Operands come before their uses, so one pass needs no recursion.
  for (Instruction global : module.globals()) {
    if (global.is(Op::SpecConstantOp))
      evaluate({global});
    if (!global.is(Op::SpecConstant) && !global.is(Op::SpecConstantTrue) &&
        !global.is(Op::SpecConstantFalse))
      continue;
    auto text = texts.find(global.result());
    std::optional<Scalar> value = text == texts.end()
                                      ? literalOf(module, global)
                                      : parse(module, module.definition(global.resultType()),
                                              text->second->first, text->second->second);
    if (value) {
      value->isDefault = texts.empty();
      scalars_[global.result()] = *value;
    }
  }
}

Id Constants::resolved(Id id) const {
  auto result = results_.find(id);
  return result == results_.end() ? id : result->second;
}

std::optional<Scalar> Constants::scalar(Id id) const {
  id = resolved(id);
  auto found = scalars_.find(id);
  return found == scalars_.end() ? literalOf(module_, module_.definition(id)) : found->second;
}

Id Constants::part(Id composite, Word index) const {
  composite = resolved(composite);
  auto pick = [&](std::span<const Id> parts) { return index < parts.size() ? parts[index] : 0; };
  if (auto found = composites_.find(composite); found != composites_.end())
    return pick(found->second);
  const Instruction definition = module_.definition(composite);
  switch (definition.op()) {
  case Op::ConstantComposite:
  case Op::SpecConstantComposite: return pick(op::ConstantComposite{definition}.constituents());
  case Op::ConstantCompositeReplicateEXT:
  case Op::SpecConstantCompositeReplicateEXT:
    return op::ConstantCompositeReplicateEXT{definition}.value();
  case Op::ConstantNull: return composite;
  default: return 0;
  }
}

Quantity Constants::count(Id id) const {
  const Scalar value = scalar(id).value_or(Scalar{.bits = 1, .isDefault = true});
  return {.value = value.bits,
          .least = value.isDefault ? std::min<std::uint64_t>(value.bits, 1) : value.bits,
          .dependsOnSpecConstant = value.isDefault};
}

Id Constants::add(Scalar value) {
  scalars_[nextId_] = value;
  return nextId_++;
}

Id Constants::add(std::vector<Id> parts) {
  composites_[nextId_] = std::move(parts);
  return nextId_++;
}

std::vector<Id> Constants::partsOf(Id composite, Instruction type) const {
  std::uint64_t length = lanesOf(type);
  if (type.is(Op::TypeStruct))
    length = op::TypeStruct{type}.memberTypes().size();
  else if (type.is(Op::TypeArray) || type.is(Op::TypeVectorIdEXT))
    length = count(op::TypeArray{type}.length()).value;
  std::vector<Id> parts(std::min(length, kMostCopiedParts));
  for (Word i = 0; i < parts.size(); ++i)
    parts[i] = part(composite, i);
  return parts;
}

void Constants::evaluate(op::SpecConstantOp operation) {
  const Instruction type = module_.definition(operation.resultType());
  const auto opcode = static_cast<Op>(operation.opcode());
  Id result = 0;
  if (opcode == Op::CompositeExtract) {
    result = operation.argument(0);
    for (unsigned i = 1; i < operation.arguments().size(); ++i)
      result = part(result, operation.argument(i));
  } else if (opcode == Op::CompositeInsert) {
    result = insert(operation);
  } else if (opcode == Op::VectorShuffle) {
    result = shuffle(operation);
  } else if (type.is(Op::TypeInt) || type.is(Op::TypeBool)) {
    result = evaluateLane(operation, std::nullopt);
  } else {
    std::vector<Id> lanes = partsOf(0, type);
    for (Word lane = 0; lane < lanes.size(); ++lane)
      lanes[lane] = evaluateLane(operation, lane);
    result = add(std::move(lanes));
  }
  results_[operation.result()] = resolved(result);
}

Id Constants::evaluateLane(op::SpecConstantOp operation, std::optional<Word> lane) {
  auto argument = [&](unsigned index) {
    // OpSelect may choose between composites by one condition.
    const Id id = operation.argument(index);
    return scalar(lane && !module_.typeOf(id).is(Op::TypeBool) ? part(id, *lane) : id);
  };
  const auto opcode = static_cast<Op>(operation.opcode());
  const std::optional<Scalar> first = argument(0);
  if (!first)
    return 0;
  const bool isSelect = opcode == Op::Select;
  const std::optional<Scalar> second =
      operation.arguments().size() == 1 ? first : argument(isSelect && !first->bits ? 2 : 1);
  if (!second)
    return 0;
  const bool isDefault = first->isDefault || second->isDefault;
  if (isSelect)
    return add(Scalar{second->bits, second->width, isDefault});
  const Instruction type = scalarOf(module_, module_.definition(operation.resultType()));
  const std::optional<std::uint64_t> bits = compute(opcode, *first, *second);
  if (!bits || type.is(Op::TypeFloat))
    return 0;
  return add(Scalar{*bits & maskOf(widthOf(type)), widthOf(type), isDefault});
}

Id Constants::insert(op::SpecConstantOp operation) {
  constexpr unsigned kFirstIndex = 2;
  std::vector<std::vector<Id>> levels;
  Id composite = operation.argument(1);
  Instruction type = module_.definition(operation.resultType());
  for (unsigned i = kFirstIndex; i < operation.arguments().size(); ++i) {
    const Word index = operation.argument(i);
    levels.push_back(partsOf(composite, type));
    if (index >= levels.back().size())
      return 0;
    composite = levels.back()[index];
    type = module_.definition(type.is(Op::TypeStruct) ? op::TypeStruct{type}.memberTypes()[index]
                                                      : elementTypeOf(type));
  }
  Id result = operation.argument(0);
  for (auto level = static_cast<unsigned>(levels.size()); level-- > 0;) {
    levels[level][operation.argument(kFirstIndex + level)] = result;
    result = add(std::move(levels[level]));
  }
  return result;
}

Id Constants::shuffle(op::SpecConstantOp operation) {
  const Word firstLanes = lanesOf(module_.typeOf(operation.argument(0)));
  std::vector<Id> lanes;
  lanes.reserve(operation.arguments().size());
  for (unsigned i = 2; i < operation.arguments().size(); ++i) {
    const Word lane = operation.argument(i);
    lanes.push_back(lane < firstLanes ? part(operation.argument(0), lane)
                                      : part(operation.argument(1), lane - firstLanes));
  }
  return add(std::move(lanes));
}

} // namespace spirv_legal
