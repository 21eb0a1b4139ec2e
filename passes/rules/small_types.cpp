// In a shader, 8- and 16-bit types may be only stored, or also computed with.
#include "module/decorations.h"
#include "module/operands.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kSmallStorage{"small-type-storage", "A shader variable that holds 8- or 16-bit "
                                                   "values needs its storage class's capability"};
constexpr Rule kSmallValue{"small-type-value", "A shader that does more than move and convert 8- "
                                               "or 16-bit values needs the full capability"};

struct StorageCapabilities {
  Capability buffer, uniform, pushConstant, workgroup;
  std::optional<Capability> inputOutput;
};

constexpr StorageCapabilities k8Bit{StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess,
                                    StoragePushConstant8,
                                    WorkgroupMemoryExplicitLayout8BitAccessKHR, std::nullopt};
constexpr StorageCapabilities k16Bit{
    StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StoragePushConstant16,
    WorkgroupMemoryExplicitLayout16BitAccessKHR, StorageInputOutput16};

struct SmallType {
  Traits trait;
  std::string_view name;
  Capability full;
  const StorageCapabilities &storage;
  /// Types of the same width. They have no full capability, but devices tie them to the same
  /// storage features.
  Traits relatives;
};

constexpr SmallType kSmallTypes[] = {
    {trait::kInt8, "8-bit integers", Int8, k8Bit, trait::kFloat8},
    {trait::kInt16, "16-bit integers", Int16, k16Bit, trait::kBFloat16},
    {trait::kHalf, "half", Float16, k16Bit, 0}};
constexpr Traits kSmall = trait::kInt8 | trait::kInt16 | trait::kHalf;

std::optional<Capability> storageCapability(const SmallType &type, StorageClass storage,
                                            bool isBufferBlock) {
  switch (storage) {
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer: return type.storage.buffer;
  case StorageClass::Uniform: return isBufferBlock ? type.storage.buffer : type.storage.uniform;
  case StorageClass::PushConstant: return type.storage.pushConstant;
  case StorageClass::Workgroup: return type.storage.workgroup;
  case StorageClass::Input:
  case StorageClass::Output: return type.storage.inputOutput;
  default: return std::nullopt;
  }
}

struct Blocks {
  std::unordered_set<Id> plain, buffer;
};

/// As spirv-val does, this counts what the variable's pointers point to.
void visitVariable(Context &context, Instruction variable, const Blocks &blocks) {
  const ModuleView &module = context.module;
  const Traits held = module.reachableTraits(dataTypeOf(module, variable));
  if (!(held & kSmall))
    return;
  auto storage = variableStorage(variable);
  Instruction data = module.definition(dataTypeOf(module, variable));
  for (; data.is(Op::TypePointer) && (module.reachableTraits(data.result()) & kSmall);
       data = module.definition(pointeeOf(data)))
    storage = pointerStorage(data);
  const bool isBufferBlock = blocks.buffer.contains(withoutArrays(module, data).result());

  for (const SmallType &type : kSmallTypes) {
    if (!(held & type.trait))
      continue;
    auto require = [&](std::initializer_list<Capability> capabilities) {
      context.require(variable, {.rule = kSmallStorage,
                                 .subject = "variables that hold ",
                                 .capabilities = capabilities,
                                 .subjectEnd = type.name});
    };
    const std::optional<Capability> narrow = storageCapability(type, storage, isBufferBlock);
    if (!narrow)
      require({type.full});
    else if (storage == StorageClass::Workgroup && !blocks.plain.contains(data.result()))
      require({type.full, *narrow});
    else
      require({*narrow, type.full});
  }
}

/// Devices enable storage by these capabilities, even where the full one satisfies SPIR-V.
void keepStorageCapabilities(Context &context, Instruction pointer) {
  const ModuleView &module = context.module;
  const Traits held =
      pointer.is(Op::TypePointer) ? module.traits(pointeeOf(pointer)) : module.allTraits();
  for (const SmallType &type : kSmallTypes) {
    if (!(held & (type.trait | type.relatives)))
      continue;
    for (bool isBufferBlock : {false, true})
      if (auto narrow = storageCapability(type, pointerStorage(pointer), isBufferBlock))
        context.keep(pointer, {*narrow});
    if ((held & type.trait) && pointer.is(Op::TypePointer) &&
        pointerStorage(pointer) == StorageClass::PhysicalStorageBuffer)
      context.require(pointer, {.rule = kSmallStorage,
                                .subject = "buffer references to ",
                                .capabilities = {type.storage.buffer, type.full},
                                .level = Level::Warning,
                                .subjectEnd = type.name});
  }
}

bool onlyCopiesOrConverts(Op op) {
  return op == Op::CopyObject || op == Op::FConvert || op == Op::UConvert || op == Op::SConvert;
}

Instruction typeMovedBy(const ModuleView &module, Instruction transfer) {
  if (transfer.is(Op::Load))
    return module.definition(op::Load{transfer}.resultType());
  if (transfer.is(Op::Store))
    return module.typeOf(op::Store{transfer}.object());
  return module.definition(pointeeOf(module.typeOf(op::CopyMemory{transfer}.target())));
}

/// Storage capabilities let only scalars, vectors and matrices be loaded and stored.
void visitTransfer(Context &context, Instruction transfer) {
  const ModuleView &module = context.module;
  const Instruction moved = typeMovedBy(module, transfer);
  const bool isAllowed = isPointer(moved) || (!transfer.is(Op::CopyMemory) &&
                                              !moved.is(Op::TypeStruct) && !isArray(moved));
  if (isAllowed)
    return;
  for (const SmallType &type : kSmallTypes)
    if (module.reachableTraits(moved.result()) & type.trait)
      context.require(transfer, {.rule = kSmallValue,
                                 .subject = "copies of whole objects that hold ",
                                 .capabilities = {type.full},
                                 .subjectEnd = type.name});
}

/// The small types in a value, or behind the pointers in an aggregate, as spirv-val counts them.
Traits smallTypesIn(const ModuleView &module, Id value) {
  const Instruction type = module.typeOf(value);
  return isPointer(type) ? 0 : module.reachableTraits(type.result()) & kSmall;
}

void visitUse(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  const OpClass opClass = instruction.opClass();
  Traits used = 0;
  forEachUsedId(module, instruction, [&](unsigned at) {
    if (module.traits(instruction[at]))
      used |= smallTypesIn(module, instruction[at]);
  });
  // spirv-val counts a cast of a pointer as a conversion of what it points to.
  if (instruction.is(Op::Bitcast))
    used |= module.reachableTraits(instruction.resultType()) |
            module.reachableTraits(module.typeOf(op::Bitcast{instruction}.operand()).result());
  const Traits made = module.traits(instruction.resultType());
  // spirv-val judges other values by their users, so it passes one that is only stored.
  const bool isJudgedByResult = opClass == OpClass::ConstantCreation ||
                                opClass == OpClass::Conversion || opClass == OpClass::Composite ||
                                opClass == OpClass::Image || instruction.is(Op::Undef);
  const bool describesValue =
      opClass == OpClass::Debug ||
      (instruction.isExtInst() && grammar::isAnnotationSet(extendedSetOf(module, instruction)));

  for (const SmallType &type : kSmallTypes) {
    if (!((used | made) & type.trait))
      continue;
    const bool isCertain = (used & type.trait) || isJudgedByResult;
    if (describesValue)
      context.keep(instruction, {type.full});
    else
      context.require(instruction, {.rule = kSmallValue,
                                    .subject = "computations with ",
                                    .capabilities = {type.full},
                                    .level = isCertain ? Level::Error : Level::Warning,
                                    .subjectEnd = type.name});
  }
}

Interest visit(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  if (!context.kind.shader || !(module.allTraits() & (kSmall | trait::kBFloat16 | trait::kFloat8)))
    return Interest::None;
  if (isPointer(instruction)) {
    keepStorageCapabilities(context, instruction);
    return Interest::Again;
  }
  if (isCooperativeMatrix(instruction) || instruction.is(Op::TypeVectorIdEXT) ||
      instruction.is(Op::TypeTensorARM) || instruction.is(Op::TypeImage)) {
    for (const SmallType &type : kSmallTypes)
      if (module.traits(elementTypeOf(instruction)) & type.trait)
        context.keep(instruction, {type.full});
    return Interest::Again;
  }
  if (instruction.is(Op::Load) || instruction.is(Op::Store) || instruction.is(Op::CopyMemory)) {
    visitTransfer(context, instruction);
    return Interest::Again;
  }
  if (onlyCopiesOrConverts(instruction.op()) || instruction.opClass() == OpClass::Annotation ||
      instruction.opClass() == OpClass::TypeDeclaration)
    return Interest::None;
  // A pointer matters only inside an aggregate, which these two common ones never take.
  const bool takesNoAggregate = instruction.is(Op::AccessChain) || instruction.is(Op::Variable);
  if (mayInvolve(module, instruction, takesNoAggregate ? kSmall : kSmall | trait::kPointer))
    visitUse(context, instruction);
  return Interest::Again;
}

void visitModule(Context &context) {
  if (!context.kind.shader || !(context.module.allTraits() & kSmall))
    return;
  const Blocks blocks{idsDecorated(context.module, Decoration::Block),
                      idsDecorated(context.module, Decoration::BufferBlock)};
  for (Instruction instruction : context.module.instructions())
    if (isVariable(instruction))
      visitVariable(context, instruction, blocks);
}

} // namespace

constinit const RuleFamily kSmallTypeRules{
    .rules = {&kSmallStorage, &kSmallValue},
    .capabilities = {StorageBuffer8BitAccess, UniformAndStorageBuffer8BitAccess,
                     StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR,
                     StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess,
                     StoragePushConstant16, WorkgroupMemoryExplicitLayout16BitAccessKHR,
                     StorageInputOutput16},
    .visit = visit,
    .visitModule = visitModule};

} // namespace spirv_legal
