// Loads and stores of memory that keeps its narrow layout.
#include "module/operands.h"
#include "transforms/lowerings/promotion/promoter.h"

namespace spirv_legal {
namespace {

/// An array that takes more accesses than this is copied in a loop.
constexpr std::uint64_t kMostUnrolled = 64;
/// Nested structures can double in size with each declaration.
constexpr std::uint64_t kMostAccesses = 16384;

Word bytesIn(Word width) { return (width + 7) / 8; }

Op conversionOf(Instruction scalar) {
  if (scalar.is(Op::TypeFloat))
    return Op::FConvert;
  return isSignedInteger(scalar) ? Op::SConvert : Op::UConvert;
}

/// The words that one set of memory operands takes.
std::size_t lengthOf(std::span<const Word> operands) {
  constexpr Word kWithParameter =
      toWord(MemoryAccess::Aligned) | toWord(MemoryAccess::MakePointerAvailable) |
      toWord(MemoryAccess::MakePointerVisible) | toWord(MemoryAccess::AliasScopeINTELMask) |
      toWord(MemoryAccess::NoAliasINTELMask);
  return operands.empty() ? 0
                          : std::min<std::size_t>(operands.size(),
                                                  1 + std::popcount(operands[0] & kWithParameter));
}

} // namespace

void Promoter::measure(Instruction type) {
  Measure whole{.isUnsized = type.is(Op::TypeRuntimeArray)};
  if (const Shape shape = shapeOf(type.result()); shape.width) {
    whole.alignment = std::bit_ceil(bytesIn(shape.width));
    whole.isResized = whole.alignment != bytesIn(shape.wideWidth);
  } else if (isPointer(type)) {
    whole.alignment = 8;
  } else {
    forEachUsedId(module_, type, [&](unsigned at) {
      if (const auto part = measures_.find(type[at]); part != measures_.end()) {
        whole.accesses += part->second.accesses;
        whole.alignment = std::max(whole.alignment, part->second.alignment);
        whole.isUnsized |= part->second.isUnsized;
        whole.isResized |= part->second.isResized;
      }
    });
    if (type.is(Op::TypeArray) && !isCopiedInLoop(type))
      whole.accesses *= partsOf(type).size();
  }
  whole.accesses = std::clamp<std::uint64_t>(whole.accesses, 1, kMostAccesses + 1);
  measures_[type.result()] = whole;
}

bool Promoter::isCopiedInLoop(Instruction type) const {
  if (!type.is(Op::TypeArray))
    return false;
  const std::optional<std::uint64_t> length = constantValue(module_, op::TypeArray{type}.length());
  const auto element = measures_.find(elementTypeOf(type));
  return !length || element == measures_.end() ||
         *length > kMostUnrolled / element->second.accesses;
}

std::vector<Id> Promoter::partsOf(Instruction type) const {
  if (type.is(Op::TypeStruct)) {
    const std::span<const Word> members = type.wordsFrom(op::TypeStruct::kResultAt + 1);
    return {members.begin(), members.end()};
  }
  if (type.is(Op::TypeMatrix))
    return std::vector<Id>(std::min<Word>(op::TypeMatrix{type}.columnCount(), 4),
                           op::TypeMatrix{type}.columnType());
  return std::vector<Id>(constantValue(module_, op::TypeArray{type}.length()).value_or(0),
                         elementTypeOf(type));
}

void Promoter::forEachElement(Instruction array, const std::function<void(Value)> &body) {
  const Id length = op::TypeArray{array}.length();
  const Value count = resize(bitsOf(length), shapeOf(typeIdOf(length)).wideWidth, 32);
  Lanes math(builder_, 1);
  builder_.loop({{index(0)}}, [&](std::span<const Value> carried) {
    body(carried[0]);
    const Value next = math.apply(Op::IAdd, carried[0], 1);
    return Builder::Iteration{{next}, math.test(Op::UGreaterThanEqual, next, count)};
  });
}

std::vector<Word> Promoter::withAccess(std::vector<Word> operands, const Access &access,
                                       Word alignment) const {
  const std::size_t maskAt = operands.size();
  operands.insert(operands.end(), access.operands.begin(), access.operands.end());
  if (access.isOfPart && access.operands.size() > 1 &&
      (access.operands[0] & toWord(MemoryAccess::Aligned)))
    operands[maskAt + 1] = std::min(operands[maskAt + 1], alignment);
  return operands;
}

Id Promoter::partPointer(Id pointer, Id partType, Value index, const Access &access) {
  const Id part =
      emit(Op::AccessChain, builder_.pointerType(access.storage, partType), {pointer, index.id}).id;
  if (access.isNonUniform)
    builder_.decorate(part, {{toWord(Decoration::NonUniform)}});
  return part;
}

Id Promoter::bytePointer(Id pointer, Word at, const Access &access) {
  const Id type = builder_.pointerType(access.storage, builder_.uintType(8, 1));
  return emit(Op::InBoundsPtrAccessChain, type,
              {emit(Op::Bitcast, type, {pointer}).id, index(at).id})
      .id;
}

// LLVM accesses only the bytes that an integer reaches into: the next may be another object's.

Value Promoter::loadBytes(Id pointer, const Shape &shape, const Access &access) {
  Value bits;
  for (Word at = 0; at < bytesIn(shape.width); ++at) {
    const Value byte = emit(Op::Load, builder_.uintType(8, 1),
                            withAccess({bytePointer(pointer, at, access)}, access, 1));
    const Value piece = resize(byte, 8, shape.wideWidth);
    bits = at == 0 ? piece
                   : emit(Op::BitwiseOr, piece.type,
                          {bits.id, emit(Op::ShiftLeftLogical, piece.type,
                                         {piece.id, constant(shape, 8ULL * at).id})
                                        .id});
  }
  return bits;
}

void Promoter::storeBytes(Id pointer, const Shape &shape, Value bits, const Access &access) {
  for (Word at = 0; at < bytesIn(shape.width); ++at) {
    const Value piece =
        emit(Op::ShiftRightLogical, bits.type, {bits.id, constant(shape, 8ULL * at).id});
    builder_.emitWithoutResult(Op::Store, withAccess({bytePointer(pointer, at, access),
                                                      resize(piece, shape.wideWidth, 8).id},
                                                     access, 1));
  }
}

Value Promoter::load(Id pointer, Id type, const Access &access) {
  const Shape shape = shapeOf(type);
  const Instruction declaration = module_.definition(type);
  Access ofPart = access;
  ofPart.isOfPart = true;
  if (isKernel_ && bytesIn(shape.width) != bytesIn(shape.wideWidth))
    return loadBytes(pointer, shape, ofPart);
  const std::vector<Word> operands = withAccess({pointer}, access, measures_[type].alignment);
  if (!isExternal(access.storage) || !holdsNarrow(type))
    return emit(Op::Load, wide(type), operands);
  if (shape.isPromoted())
    return emit(conversionOf(shape.scalar), wide(type), {emit(Op::Load, type, operands).id});

  auto loadPart = [&](Id part, Value at) {
    return load(partPointer(pointer, part, at, access), part, ofPart).id;
  };
  if (isCopiedInLoop(declaration)) {
    const Id element = elementTypeOf(declaration);
    const Value copy = builder_.variable(wide(type));
    forEachElement(declaration, [&](Value at) {
      const Id to = partPointer(copy.id, wide(element), at, {StorageClass::Function, {}});
      builder_.emitWithoutResult(Op::Store, {{to, loadPart(element, at)}});
    });
    return emit(Op::Load, wide(type), {copy.id});
  }
  std::vector<Word> parts = partsOf(declaration);
  for (Word at = 0; at < parts.size(); ++at)
    parts[at] = loadPart(parts[at], index(at));
  return emit(Op::CompositeConstruct, wide(type), parts);
}

void Promoter::store(Id pointer, Id type, Value object, const Access &access) {
  const Shape shape = shapeOf(type);
  const Instruction declaration = module_.definition(type);
  Access ofPart = access;
  ofPart.isOfPart = true;
  if (isKernel_ && bytesIn(shape.width) != bytesIn(shape.wideWidth))
    return storeBytes(pointer, shape, object, ofPart);
  const bool mustNarrow = isExternal(access.storage) && holdsNarrow(type);
  if (!mustNarrow || shape.isPromoted()) {
    if (const auto found = unrounded_.find(object.id); mustNarrow && found != unrounded_.end())
      object = found->second;
    if (mustNarrow)
      object = emit(conversionOf(shape.scalar), type, {object.id});
    return builder_.emitWithoutResult(
        Op::Store, withAccess({pointer, object.id}, access, measures_[type].alignment));
  }

  if (isCopiedInLoop(declaration)) {
    const Id element = elementTypeOf(declaration);
    const Value copy = builder_.variable(object.type);
    builder_.emitWithoutResult(Op::Store, {{copy.id, object.id}});
    return forEachElement(declaration, [&](Value at) {
      const Id from = partPointer(copy.id, wide(element), at, {StorageClass::Function, {}});
      const Value part = emit(Op::Load, wide(element), {from});
      store(partPointer(pointer, element, at, access), element, part, ofPart);
    });
  }
  const std::vector<Id> parts = partsOf(declaration);
  for (Word at = 0; at < parts.size(); ++at) {
    const Value part = emit(Op::CompositeExtract, wide(parts[at]), {object.id, at});
    store(partPointer(pointer, parts[at], index(at), access), parts[at], part, ofPart);
  }
}

void Promoter::promoteTransfer(Instruction transfer) {
  const bool isLoad = transfer.is(Op::Load);
  const bool isStore = transfer.is(Op::Store);
  static_assert(op::Store::kPointerAt == op::CopyMemory::kTargetAt);
  const Id pointer = isLoad ? op::Load{transfer}.pointer() : op::Store{transfer}.pointer();
  const Id type = isLoad    ? transfer.resultType()
                  : isStore ? typeIdOf(op::Store{transfer}.object())
                            : pointeeOf(module_.typeOf(pointer));
  if (!holdsNarrow(type))
    return;
  if (measures_[type].isUnsized || measures_[type].accesses > kMostAccesses)
    return refuse("the object has too many members to copy them one by one");
  if (!module_.typeOf(pointer).is(Op::TypePointer) &&
      (!isKernel_ || vectorHolders_.contains(type) || measures_[type].isResized))
    return refuse("an untyped pointer is used with it");
  auto accessTo = [&](Id place, std::span<const Word> operands) {
    return Access{pointerStorage(module_.typeOf(place)), operands,
                  isDecorated(place, Decoration::NonUniform)};
  };

  if (isLoad) {
    const Access access = accessTo(pointer, transfer.wordsFrom(op::Load::kMemoryAccessAt));
    if (isExternal(access.storage))
      extended_[transfer.result()] =
          isSignedInteger(shapeOf(type).scalar) ? Extension::Sign : Extension::Zero;
    return conclude(load(pointer, type, access));
  }
  if (isStore) {
    const Value object =
        extend(op::Store{transfer}.object(), isKernel_ ? Extension::Zero : Extension::None);
    store(pointer, type, object, accessTo(pointer, transfer.wordsFrom(op::Store::kMemoryAccessAt)));
    return replaceCurrent();
  }
  const std::span<const Word> both = transfer.wordsFrom(op::CopyMemory::kMemoryAccessAt);
  const std::span<const Word> ofTarget = both.first(lengthOf(both));
  const std::span<const Word> ofSource =
      both.size() > ofTarget.size() ? both.subspan(ofTarget.size()) : ofTarget;
  constexpr Word kOneWay =
      toWord(MemoryAccess::MakePointerAvailable) | toWord(MemoryAccess::MakePointerVisible);
  if (!both.empty() && both.size() == ofTarget.size() && (both[0] & kOneWay))
    return refuse("one set of memory operands orders both sides of the copy");
  const Id source = op::CopyMemory{transfer}.source();
  store(pointer, type, load(source, type, accessTo(source, ofSource)), accessTo(pointer, ofTarget));
  replaceCurrent();
}

} // namespace spirv_legal
