#include "transforms/legalize/erasure.h"

#include "module/operands.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

constexpr Traits kSixteenBit = trait::kBFloat16 | trait::kInt16;

bool declaresBFloat16(const ModuleView &module, Instruction type) {
  return type.is(Op::TypeFloat) && (module.traits(type[1]) & trait::kBFloat16);
}

bool isAggregate(Instruction type) { return type.is(Op::TypeStruct) || isArray(type); }

/// SPIR-V lets these be declared more than once, so that their decorations can differ.
bool mayRepeat(Instruction type) { return isAggregate(type) || isPointer(type); }

} // namespace

Erasure::Erasure(const ModuleView &module, Patch &patch, Builder &builder, bool isActive)
    : module_(module), patch_(patch), builder_(builder) {
  if (isActive)
    replacements_.resize(module.idCapacity());
  for (Instruction global : module.globals()) {
    const OpClass opClass = global.opClass();
    if (global.is(Op::GroupDecorate) || global.is(Op::GroupMemberDecorate))
      distinguished_.insert(global.wordsFrom(2).begin(), global.wordsFrom(2).end());
    else if (global.is(Op::TypeForwardPointer) || global.is(Op::MemberName) ||
             (opClass == OpClass::Annotation && mayRepeat(module.definition(global[1]))) ||
             (global.is(Op::Name) && module.definition(global[1]).is(Op::TypeStruct)))
      distinguished_.insert(global[1]);
    else if (opClass == OpClass::TypeDeclaration && global.result())
      adopt(global, isActive);
  }
}

void Erasure::adopt(Instruction global, bool isActive) {
  const Id id = global[1];
  // A structure that fills its instruction may go on in the next.
  if (mayRepeat(global) && (distinguished_.contains(id) || global.size() == 0xFFFF))
    return;
  mapIds(global);
  if (isActive && declaresBFloat16(module_, global))
    words_ = {firstWord(Op::TypeInt, 4), id, 16, 0};
  const Id first = builder_.adoptType(words_);
  // OpCopyLogical needs twin aggregates to differ, and twin pointers that have nothing to do with
  // bfloat16 are not ours to merge.
  if (isActive && first != id && !isAggregate(global) &&
      (!isPointer(global) || (module_.reachableTraits(id) & kSixteenBit)))
    replacements_[id] = first;
}

bool Erasure::mapIds(Instruction instruction) {
  words_.assign(instruction.words().begin(), instruction.words().end());
  return forEachUsedId(module_, instruction, [&](unsigned at) { words_[at] = mapped(words_[at]); });
}

std::string_view Erasure::obstacleIn(Instruction instruction) const {
  auto holdsIt = [&](unsigned at) { return module_.traits(instruction[at]) & trait::kBFloat16; };
  switch (instruction.op()) {
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV: return holdsIt(2) ? kCooperativeMatrixReason : "";
  case Op::TypeMatrix: return holdsIt(2) ? "SPIR-V has no matrices of integers" : "";
  case Op::TypeImage:
  case Op::TypeTensorARM:
  case Op::TypeVectorIdEXT:
  case Op::TypeJointMatrixINTEL:
  case Op::TypeJointMatrixINTELv2:
    return holdsIt(2) ? "the device would treat this type's elements as integers" : "";
  case Op::AsmCallINTEL:
    return holdsIt(1) || (operandTraits(module_, instruction) & trait::kBFloat16)
               ? "inline assembly would take its operands for integers"
               : "";
  case Op::SpecConstantOp: {
    const grammar::Entry *embedded = grammar::opcodes().find(instruction[3]);
    const bool onlyMoves =
        embedded && (embedded->opClass == OpClass::Composite ||
                     instruction.as<Op>(3) == Op::Select || instruction.as<Op>(3) == Op::Bitcast);
    return !onlyMoves && (holdsIt(1) || holdsIt(4)) ? kSpecConstantReason : "";
  }
  default: return {};
  }
}

bool Erasure::describesWhatIsGone(Instruction instruction) const {
  if (instruction.is(Op::ExecutionModeId))
    return instruction.as<ExecutionMode>(2) == ExecutionMode::FPFastMathDefault &&
           (module_.traits(instruction[3]) & trait::kBFloat16);
  // A name on the integer type would be wrong for one of the two that it now stands for.
  return instruction.is(Op::Name) && mapped(instruction[1]) != instruction[1];
}

std::string_view Erasure::update(Instruction instruction) {
  Id merged = 0;
  Traits involved = 0;
  for (Word word : instruction.wordsFrom(1))
    if (word < replacements_.size()) {
      merged |= replacements_[word];
      involved |= module_.traits(word);
    }
  const bool usesMerged = merged != 0;
  // Loads and stores are half of a typical module, and they take any type alike.
  const bool isIndifferent = instruction.is(Op::Load) || instruction.is(Op::Store);
  if (!usesMerged &&
      (isIndifferent || !((involved & trait::kBFloat16) || instruction.is(Op::Bitcast))))
    return {};
  if (std::string_view obstacle = obstacleIn(instruction); !obstacle.empty())
    return obstacle;
  const Id result = instruction.result();
  if (mapped(result) != result || describesWhatIsGone(instruction)) {
    patch_.replace(module_, instruction, {});
    return {};
  }
  const bool isUnknownCall =
      instruction.isExtInst() && module_.instructionSet(instruction[3]) == InstructionSet::Unknown;
  const bool isKnown = grammar::find(instruction.op()) && !isUnknownCall;
  if (isKnown && !usesMerged)
    words_.assign(instruction.words().begin(), instruction.words().end());
  else if (!isKnown || !mapIds(instruction))
    return "this instruction is unknown, so its operands can't be retyped";

  // A constant's words stay the same, but in assembly it must now be written as an integer.
  const bool mustRewrite = (instruction.is(Op::Constant) || instruction.is(Op::SpecConstant)) &&
                           (module_.traits(result) & trait::kBFloat16);
  const bool castsToOwnType = instruction.is(Op::Bitcast) &&
                              words_[1] == mapped(module_.definition(instruction[3]).resultType());
  if (declaresBFloat16(module_, instruction))
    words_ = {firstWord(Op::TypeInt, 4), result, 16, 0};
  else if (castsToOwnType ||
           (instruction.is(Op::ArithmeticFenceEXT) && (module_.traits(result) & trait::kBFloat16)))
    words_[0] = firstWord(Op::CopyObject, words_.size());
  // A constant has no OpCopyObject.
  if (instruction.is(Op::SpecConstantOp) && instruction.as<Op>(3) == Op::Bitcast &&
      (module_.traits(result) & kSixteenBit) &&
      words_[1] == mapped(module_.definition(instruction[4]).resultType()))
    words_ = {firstWord(Op::SpecConstantOp, 6),
              words_[1],
              result,
              toWord(Op::BitwiseOr),
              instruction[4],
              instruction[4]};
  if (mustRewrite || !std::ranges::equal(words_, instruction.words()))
    patch_.replace(module_, instruction, words_);
  return {};
}

} // namespace spirv_legal
