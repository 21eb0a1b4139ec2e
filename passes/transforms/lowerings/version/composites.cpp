// The copies, selects and constant operations that came with 1.4.
#include "module/types.h"
#include "transforms/lowerings/version/parts.h"

namespace spirv_legal {
namespace {

/// Longer arrays are copied in a loop.
constexpr std::uint64_t kMostUnrolled = 16;

/// Writes one function for each pair of types, so that the code grows no faster than the types.
class LogicalCopier {
public:
  explicit LogicalCopier(Rewrite &rewrite)
      : module_(rewrite.module()), builder_(rewrite.builder()) {}

  Value copy(Value source, Id type, Id result = 0) {
    if (source.type == type && !result)
      return source;
    return builder_.call(
        "copy_logical", type, {source},
        [&](std::span<const Value> parameters) { return copyParts(parameters[0], type); }, result);
  }

private:
  static Id partOf(Instruction type, Word index) {
    return isArray(type) ? elementTypeOf(type) : type[op::TypeStruct::kMemberTypesAt + index];
  }

  Value copyParts(Value source, Id type) {
    const Instruction from = module_.definition(source.type), to = module_.definition(type);
    std::uint64_t count = to.is(Op::TypeStruct) ? op::TypeStruct{to}.memberTypes().size() : 0;
    if (to.is(Op::TypeArray)) {
      const auto length = constantValue(module_, op::TypeArray{to}.length());
      if (!length || *length > kMostUnrolled)
        return copyInLoop(source, from, to);
      count = *length;
    }
    std::vector<Word> parts;
    parts.reserve(count);
    for (Word index = 0; index < count; ++index) {
      const Value part =
          builder_.emit(Op::CompositeExtract, partOf(from, index), {source.id, index});
      parts.push_back(copy(part, partOf(to, index)).id);
    }
    return builder_.emit(Op::CompositeConstruct, type, parts);
  }

  Value copyInLoop(Value source, Instruction from, Instruction to) {
    const Id length = op::TypeArray{to}.length();
    const Id counter = module_.definition(length).resultType();
    const Value input = builder_.variable(source.type), output = builder_.variable(to.result());
    builder_.emitWithoutResult(Op::Store, std::array{input.id, source.id});
    builder_.loop(std::array{builder_.constant(counter, 1, 0)}, [&](std::span<const Value> index) {
      auto elementOf = [&](Value array, Instruction type) {
        const Id pointer = builder_.pointerType(StorageClass::Function, elementTypeOf(type));
        return builder_.emit(Op::AccessChain, pointer, {array.id, index[0].id}).id;
      };
      const Value element = builder_.emit(Op::Load, elementTypeOf(from), {elementOf(input, from)});
      const Value copied = copy(element, elementTypeOf(to));
      builder_.emitWithoutResult(Op::Store, std::array{elementOf(output, to), copied.id});
      const Value next =
          builder_.emit(Op::IAdd, counter, {index[0].id, builder_.constant(counter, 1, 1).id});
      return Builder::Iteration{{next},
                                builder_.emit(Op::IEqual, builder_.boolType(1), {next.id, length})};
    });
    return builder_.emit(Op::Load, to.result(), {output.id});
  }

  const ModuleView &module_;
  Builder &builder_;
};

bool isAggregateOrMatrix(Instruction type) {
  return type.is(Op::TypeStruct) || type.is(Op::TypeArray) || type.is(Op::TypeMatrix);
}

void lowerSelect(Rewrite &rewrite, Instruction use) {
  const ModuleView &module = rewrite.module();
  Builder &builder = rewrite.builder();
  const op::Select select{use};
  const Instruction type = module.definition(use.resultType());
  const Instruction conditionType = module.typeOf(select.condition());
  const Value first{select.object1(), type.result()}, second{select.object2(), type.result()};
  if (isAggregateOrMatrix(type))
    builder.call(
        "select", type.result(), {Value{select.condition(), conditionType.result()}, first, second},
        [&](std::span<const Value> given) {
          return builder.ifElse(given[0], [&] { return given[1]; }, [&] { return given[2]; });
        },
        use.result());
  else if (type.is(Op::TypeVector) && conditionType.is(Op::TypeBool))
    selectByScalar(builder, lanesOf(type), select.condition(), first, second, use.result());
  else
    return;
  builder.replace(use);
}

/// Goes lane by lane, since a vector of conditions may have no type yet.
std::string_view lowerConstantSelect(Rewrite &rewrite, Instruction use) {
  const std::span<const Word> arguments = op::SpecConstantOp{use}.arguments();
  const Instruction type = rewrite.module().definition(use.resultType());
  if (isAggregateOrMatrix(type))
    return "before SPIR-V 1.4, a specialization constant can't select a structure, array or matrix";
  if (arguments.size() != 3 || !type.is(Op::TypeVector) ||
      !rewrite.module().typeOf(arguments[0]).is(Op::TypeBool))
    return {};
  Builder &builder = rewrite.builder();
  auto compute = [&](std::initializer_list<Word> operation) {
    return builder.emit(Op::SpecConstantOp, elementTypeOf(type), operation).id;
  };
  std::vector<Word> lanes(std::min(lanesOf(type), 0xFFFFU));
  for (Word lane = 0; lane < lanes.size(); ++lane)
    lanes[lane] = compute({toWord(Op::Select), arguments[0],
                           compute({toWord(Op::CompositeExtract), arguments[1], lane}),
                           compute({toWord(Op::CompositeExtract), arguments[2], lane})});
  builder.emit(Op::SpecConstantComposite, type.result(), lanes, use.result());
  builder.replace(use);
  return {};
}

/// Extends the sign instead, and clears the new bits. Later constants may use the result, so the
/// mask is written in place.
void lowerConstantConversion(Rewrite &rewrite, Instruction use) {
  const ModuleView &module = rewrite.module();
  Builder &builder = rewrite.builder();
  const Id operand = use[op::SpecConstantOp::kArgumentsAt];
  const Instruction type = module.definition(use.resultType()), scalar = scalarOf(module, type);
  const Word from = bitWidthOf(scalarOf(module, module.typeOf(operand)));
  const bool widens = from < bitWidthOf(scalar) && from <= 32;
  const Value converted = builder.emit(Op::SpecConstantOp, type.result(),
                                       {toWord(Op::SConvert), operand}, widens ? 0 : use.result());
  if (widens) {
    std::vector<Word> bits(bitWidthOf(scalar) > 32 ? 2 : 1);
    bits[0] = static_cast<Word>((std::uint64_t{1} << from) - 1);
    Id mask = builder.emit(Op::Constant, scalar.result(), bits).id;
    if (type.is(Op::TypeVector))
      mask = builder
                 .emit(Op::ConstantComposite, type.result(),
                       std::vector<Word>(std::min(lanesOf(type), 0xFFFFU), mask))
                 .id;
    builder.emit(Op::SpecConstantOp, type.result(), {toWord(Op::BitwiseAnd), converted.id, mask},
                 use.result());
  }
  builder.replace(use);
}

} // namespace

Value selectByScalar(Builder &builder, unsigned lanes, Id condition, Value ifTrue, Value ifFalse,
                     Id result) {
  if (lanes > 1)
    condition = builder
                    .emit(Op::CompositeConstruct, builder.boolType(lanes),
                          std::vector<Word>(std::min(lanes, 0xFFFFU), condition))
                    .id;
  return builder.emit(Op::Select, ifTrue.type, {condition, ifTrue.id, ifFalse.id}, result);
}

std::string_view lowerComposite(Rewrite &rewrite, Instruction instruction, Version to) {
  if (to >= Version{4})
    return {};
  if (instruction.is(Op::Select)) {
    lowerSelect(rewrite, instruction);
  } else if (instruction.is(Op::CopyLogical)) {
    const Id source = op::CopyLogical{instruction}.operand();
    LogicalCopier(rewrite).copy({source, rewrite.module().definition(source).resultType()},
                                instruction.resultType(), instruction.result());
    rewrite.builder().replace(instruction);
  } else if (instruction.is(Op::SpecConstantOp)) {
    const auto operation = static_cast<Op>(op::SpecConstantOp{instruction}.opcode());
    if (operation == Op::Select)
      return lowerConstantSelect(rewrite, instruction);
    if (operation == Op::UConvert && !rewrite.environment().kind().kernel)
      lowerConstantConversion(rewrite, instruction);
  }
  return {};
}

} // namespace spirv_legal
