#include "transforms/rewrite/retyping.h"

#include "module/operands.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

bool isAggregate(Instruction type) { return type.is(Op::TypeStruct) || isArray(type); }

/// SPIR-V lets these be declared more than once, so that their decorations can differ.
bool mayRepeat(Instruction type) { return isAggregate(type) || isPointer(type); }

} // namespace

Retyping::Retyping(const ModuleView &module, Builder &builder, std::span<const TypeChange> changes)
    : module_(module), builder_(builder) {
  for (const TypeChange &change : changes)
    changes_.emplace(change.type, change);
  for (Instruction global : module.globals()) {
    const OpClass opClass = global.opClass();
    const Id target = op::Decorate{global}.target();
    if (global.is(Op::GroupDecorate) || global.is(Op::GroupMemberDecorate)) {
      const std::span<const Word> targets = op::GroupDecorate{global}.targets();
      distinguished_.insert(targets.begin(), targets.end());
    } else if (global.is(Op::TypeForwardPointer) || global.is(Op::MemberName) ||
               (opClass == OpClass::Annotation && mayRepeat(module.definition(target))) ||
               (global.is(Op::Name) && module.definition(target).is(Op::TypeStruct))) {
      distinguished_.insert(target);
    } else if (opClass == OpClass::TypeDeclaration && global.result()) {
      adopt(global);
    }
  }
}

void Retyping::adopt(Instruction type) {
  const Id id = type.result();
  bool holds = changes_.contains(id);
  bool isAffected = holds;
  if (!changes_.empty())
    forEachUsedId(module_, type, [&](unsigned at) {
      holds |= holders_.contains(type[at]) && !isPointer(type) && !type.is(Op::TypeFunction);
      isAffected |= affected_.contains(type[at]);
    });
  if (holds)
    holders_.insert(id);

  // A structure that fills its instruction may go on in the next.
  if (!mayRepeat(type) || (!distinguished_.contains(id) && type.size() != 0xFFFF)) {
    translate(type);
    const Id first = builder_.adoptType(words_);
    // OpCopyLogical needs twin aggregates to differ, and twin pointers that have nothing to do with
    // the change are not ours to merge.
    if (!changes_.empty() && first != id && !isAggregate(type) &&
        (!isPointer(type) || isAffected || affected_.contains(first))) {
      replacements_.resize(std::max<std::size_t>(replacements_.size(), id + 1));
      replacements_[id] = first;
      isAffected = true;
    }
  }
  if (isAffected)
    affected_.insert(id);
}

bool Retyping::translate(Instruction instruction) {
  if (auto found = changes_.find(instruction.result()); found != changes_.end()) {
    const TypeChange &change = found->second;
    words_ = {firstWord(change.op, 2 + change.operands.size()), change.type};
    words_.insert(words_.end(), change.operands.begin(), change.operands.end());
    return true;
  }
  words_.assign(instruction.words().begin(), instruction.words().end());
  return forEachUsedId(module_, instruction, [&](unsigned at) { words_[at] = mapped(words_[at]); });
}

bool Retyping::isUnknown(Instruction instruction) const {
  return !grammar::find(instruction.op()) ||
         (instruction.isExtInst() &&
          module_.instructionSet(op::ExtInst{instruction}.set()) == InstructionSet::Unknown);
}

void Retyping::dropCastToOwnType(Instruction instruction) {
  const Id type = mapped(instruction.resultType());
  auto hasThatType = [&](Id value) {
    return mapped(module_.definition(value).resultType()) == type;
  };
  if (instruction.is(Op::Bitcast) && hasThatType(op::Bitcast{instruction}.operand()))
    words_[0] = firstWord(Op::CopyObject, words_.size());
  if (!instruction.is(Op::SpecConstantOp) ||
      instruction.as<Op>(op::SpecConstantOp::kOpcodeAt) != Op::Bitcast)
    return;
  // A constant has no OpCopyObject.
  const Id operand = instruction[op::SpecConstantOp::kOpcodeAt + 1];
  if (hasThatType(operand) && (holdsChanged(instruction.result()) || holdsChanged(operand)))
    words_ = {firstWord(Op::SpecConstantOp, 6),
              type,
              instruction.result(),
              toWord(Op::BitwiseOr),
              operand,
              operand};
}

std::string_view Retyping::update(Instruction instruction) {
  constexpr std::string_view kUnknown =
      "this instruction is unknown, so its operands can't be retyped";
  const std::span<const Word> operands = instruction.wordsFrom(1);
  const bool usesMerged = usesMergedType(instruction);
  if (isUnknown(instruction))
    return usesMerged || std::ranges::any_of(operands, [&](Id id) { return holdsChanged(id); })
               ? kUnknown
               : "";

  // A constant's words stay the same, but in assembly it must be written in its new type's way.
  const bool mustRewrite = (instruction.is(Op::Constant) || instruction.is(Op::SpecConstant)) &&
                           changes_.contains(instruction.resultType());
  if (!usesMerged && !mustRewrite && !instruction.is(Op::Bitcast) &&
      !instruction.is(Op::SpecConstantOp) && !instruction.is(Op::TypeFloat) &&
      !instruction.is(Op::TypeInt) && !instruction.is(Op::TypeBool))
    return {};

  // A name on the surviving type would be wrong for one of the two that it now stands for.
  const Id described =
      instruction.is(Op::Name) ? op::Name{instruction}.target() : instruction.result();
  if (mapped(described) != described) {
    builder_.replace(instruction, {});
    return {};
  }
  if (instruction.is(Op::Bitcast) && !usesMerged)
    words_.assign(instruction.words().begin(), instruction.words().end());
  else if (!translate(instruction) && usesMerged)
    return kUnknown;
  dropCastToOwnType(instruction);
  if (mustRewrite || !std::ranges::equal(words_, instruction.words()))
    builder_.replace(instruction, words_);
  return {};
}

} // namespace spirv_legal
