// Promoted types, constants and variables.
#include "module/decorations.h"
#include "module/operands.h"
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {
namespace {

Word floatBitsOfHalf(Word half) {
  const Word sign = (half & 0x8000) << 16;
  const Word size = half & 0x7FFF;
  if (size >= kHalfFormat.topExponent())
    return sign | Lanes::kInfinity | (size << 13);
  if (size >= 0x400)
    return sign | ((size << 13) + ((127 - kHalfFormat.bias()) << 23));
  return sign | std::bit_cast<Word>(static_cast<float>(size) * 0x1p-24F);
}

} // namespace

bool Promoter::isExternal(StorageClass storage) const {
  return !isKernel_ && storage != StorageClass::Function && storage != StorageClass::Private &&
         (storage != StorageClass::Workgroup || hasWorkgroupBlocks_);
}

Id Promoter::wide(Id type) const {
  const auto found = wideTypes_.find(type);
  return found == wideTypes_.end() ? type : found->second;
}

Promoter::Shape Promoter::shapeOf(Id type) const {
  const Instruction declaration = module_.definition(type);
  const Instruction scalar = scalarOf(module_, declaration);
  const Word width = scalar.is(Op::TypeInt) || scalar.is(Op::TypeFloat) ? bitWidthOf(scalar) : 0;
  const auto promoted = promotions_.find(scalar.result());
  return {scalar, lanesOf(declaration), width,
          promoted == promotions_.end() ? width : promoted->second};
}

void Promoter::findStoredTypes() {
  const std::unordered_set<Id> blocks = idsDecorated(module_, Decoration::Block);
  for (Instruction global : module_.globals())
    if (isVariable(global) && variableStorage(global) == StorageClass::Workgroup)
      hasWorkgroupBlocks_ |= blocks.contains(dataTypeOf(module_, global));

  std::vector<Id> pending;
  for (Instruction global : module_.globals())
    if (global.is(Op::TypePointer) && isExternal(pointerStorage(global)))
      pending.push_back(pointeeOf(global));
  while (!pending.empty()) {
    const Instruction type = module_.definition(pending.back());
    pending.pop_back();
    if (type.opClass() == OpClass::TypeDeclaration && stored_.insert(type.result()).second)
      forEachUsedId(module_, type, [&](unsigned at) { pending.push_back(type[at]); });
  }
}

/// The module's constants and variables need it, so it can't wait for the builder's new types.
Id Promoter::declare(Op op, std::vector<Word> operands) {
  const Id fresh = builder_.newId();
  operands.insert(operands.begin(), {firstWord(op, operands.size() + 2), fresh});
  const Id id = operands[1] = builder_.adoptType(operands);
  const Instruction existing = module_.definition(id);
  const bool comesLater = existing && module_.offsetOf(existing) > module_.offsetOf(current_) &&
                          hoisted_.insert(id).second;
  if (comesLater)
    builder_.replace(existing, {});
  if (id == fresh || comesLater)
    builder_.emitWithoutResult(op, std::span(operands).subspan(1));
  return id;
}

void Promoter::promoteType(Instruction type) {
  const Id id = type.result();
  if (!id || hoisted_.contains(id))
    return;
  measure(type);
  if (type.is(Op::TypePointer) && isExternal(pointerStorage(type)))
    return;
  std::vector<Word> words(type.words().begin(), type.words().end());
  bool holds = promotions_.contains(id);
  bool holdsVector = false;
  if (holds)
    words[op::TypeInt::kWidthAt] = promotions_[id];
  forEachUsedId(module_, type, [&](unsigned at) {
    words[at] = wide(type[at]);
    holds |= holdsNarrow(type[at]);
    holdsVector |= vectorHolders_.contains(type[at]);
  });
  if (!holds && std::ranges::equal(words, type.words()))
    return;

  const bool isAggregate = type.is(Op::TypeStruct) || isArray(type);
  if (!isAggregate && !promotions_.contains(id) && !type.is(Op::TypeVector) &&
      !type.is(Op::TypeMatrix) && !type.is(Op::TypePointer) && !type.is(Op::TypeFunction))
    return refuse("the components of a cooperative matrix, a tensor or an image can't be widened");
  if (type.is(Op::TypePointer) && isKernel_)
    checkKernelLayout(type);
  if (!type.is(Op::TypePointer) && !type.is(Op::TypeFunction))
    holders_.insert(id);
  if (!type.is(Op::TypePointer) && (holdsVector || type.is(Op::TypeVector)))
    vectorHolders_.insert(id);

  const bool stays = stored_.contains(id);
  const std::span<const Word> operands = std::span(words).subspan(1);
  if (stays)
    builder_.emitWithoutResult(type.op(), type.operands());
  if (isAggregate || type.is(Op::TypePointer)) {
    // These may repeat, so one that needn't stay keeps its id, names and decorations.
    if (stays && measures_[id].isUnsized)
      return builder_.replace(type);
    if (stays)
      words[op::TypeStruct::kResultAt] = wideTypes_[id] = builder_.newId();
    builder_.emitWithoutResult(type.op(), operands);
  } else {
    const Id twin = declare(type.op(), {operands.begin() + 1, operands.end()});
    if (twin == id)
      builder_.emitWithoutResult(type.op(), operands);
    else
      wideTypes_[id] = twin;
    if (!stays && twin != id)
      for (Instruction annotation : builder_.annotationsOf(id))
        builder_.remove(annotation);
  }
  if (stays)
    builder_.replace(type);
  else
    replaceCurrent();
}

/// LLVM gives an integer the room of the next power of two, and packs a vector's bits.
void Promoter::checkKernelLayout(Instruction pointer) {
  if (vectorHolders_.contains(pointeeOf(pointer)))
    refuse("a vector of them is packed in memory, so widening would move its components");
  else if (holdsNarrow(pointeeOf(pointer)) && measures_[pointeeOf(pointer)].isResized)
    refuse("it is in memory, and the target has no integer of the same size");
}

void Promoter::promoteConstant(Instruction constant) {
  if (constant.is(Op::SpecConstant) && isDecorated(constant.result(), Decoration::SpecId))
    return refuse("the application gives this specialization constant in its narrow size");
  const Shape shape = shapeOf(constant.resultType());
  const std::span<const Word> given = op::Constant{constant}.value();
  std::vector<Word> literal(given.begin(), given.end());
  if (shape.isFloat() && !literal.empty())
    literal[0] = floatBitsOfHalf(literal[0]);
  else if (!isSignedInteger(shape.scalar) && !literal.empty())
    literal.back() &= static_cast<Word>(shape.mask() >> (shape.width > 32 ? 32 : 0));
  conclude(builder_.emit(constant.op(), wide(constant.resultType()), literal, constant.result()));
}

void Promoter::promoteVariable(Instruction variable) {
  if (!holdsNarrow(dataTypeOf(module_, variable)))
    return;
  if (variable.is(Op::UntypedVariableKHR))
    return isKernel_ ? promoteOperation(variable) : refuse("an untyped variable holds it");
  if (!isExternal(variableStorage(variable)))
    handled_.insert(module_.offsetOf(variable));
  else if (op::Variable{variable}.hasInitializer())
    refuse("a variable that must stay narrow has an initializer");
}

} // namespace spirv_legal
