// Float atomics become integer ones. This file picks the uses and the way to each one's memory.
#include "module/types.h"
#include "transforms/lowerings/atomics/buffer_views.h"
#include "transforms/lowerings/atomics/exchange_loop.h"
#include "transforms/lowerings/atomics/loop_sites.h"
#include "transforms/lowerings/atomics/shared_variables.h"
#include "transforms/lowerings/list.h"
#include "transforms/rewrite/lanes.h"

namespace spirv_legal {
namespace atomics {
namespace {

using enum Capability;

bool asksForFloatAtomics(const Requirement &requirement) {
  return asksFor(requirement, {AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT,
                               AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT,
                               AtomicFloat64MinMaxEXT, AtomicBFloat16LoadStoreINTEL,
                               AtomicBFloat16AddINTEL, AtomicBFloat16MinMaxINTEL}) ||
         asksFor(requirement, "SPV_EXT_shader_atomic_float_add") ||
         asksFor(requirement, "SPV_EXT_shader_atomic_float_min_max") ||
         std::ranges::any_of(requirement.features, [](std::string_view feature) {
           return feature.find("Atomic") != std::string_view::npos ||
                  feature == kHalfAtomicsInGlobalMemory || feature == kHalfAtomicsInLocalMemory;
         });
}

/// Each such requirement is about one type, so its first use stands for all.
template <Word CellWidth> bool removes(const Subject &subject, const Requirement &requirement) {
  if (requirement.uses.empty() || !asksForFloatAtomics(requirement))
    return false;
  const FloatAtomic atomic = floatAtomicOf(subject.module, subject.module.at(requirement.uses[0]));
  return atomic && cellWidthFor(bitWidthOf(atomic.type)) == CellWidth;
}

class Lowerer {
public:
  explicit Lowerer(Rewrite &rewrite)
      : rewrite_(rewrite), module_(rewrite.module()), builder_(rewrite.builder()),
        addressing_(op::MemoryModel{module_.memoryModel()}.addressingModel()),
        sites_(rewrite.subject().declared, module_, builder_), buffers_(module_, builder_),
        shared_(module_, builder_) {}

  void run() {
    std::unordered_set<Offset> uses;
    for (const UnmetUse &use : rewrite_.uses()) {
      const Id pointer = floatAtomicOf(module_, use.instruction).pointer;
      const Instruction type = module_.typeOf(pointer);
      const bool isShared = !hasAddresses() && type.is(Op::TypePointer) &&
                            pointerStorage(type) == StorageClass::Workgroup;
      if (const std::string_view reason = isShared ? shared_.convert(pointer) : ""; !reason.empty())
        rewrite_.refuse(use.instruction, reason);
      else
        uses.insert(module_.offsetOf(use.instruction));
    }
    // On a variable that has changed to integers, the atomics that the target has change too.
    for (Instruction instruction : module_.from(module_.firstFunction())) {
      const FloatAtomic atomic = floatAtomicOf(module_, instruction);
      if (!atomic || !(uses.contains(module_.offsetOf(instruction)) ||
                       shared_.integerPointerFor(atomic.pointer)))
        continue;
      if (const std::string_view reason = lower(instruction, atomic); !reason.empty())
        rewrite_.refuse(instruction, reason);
    }
  }

private:
  [[nodiscard]] bool hasAddresses() const {
    return addressing_ == AddressingModel::Physical32 || addressing_ == AddressingModel::Physical64;
  }

  std::string_view lower(Instruction instruction, const FloatAtomic &atomic) {
    const bool loops = needsLoop(atomic);
    if (loops && !sites_.obstacleAt(instruction).empty())
      return sites_.obstacleAt(instruction);
    builder_.moveTo(instruction);
    const Cell cell = cellOf(atomic.pointer, bitWidthOf(atomic.type));
    if (!cell.refusal.empty())
      return cell.refusal;
    emitOnIntegers(module_, builder_, atomic, cell, loops ? sites_.isHelperInvocation() : Value{});
    builder_.replace(instruction);
    rewrite_.countUses();
    return {};
  }

  Cell cellOf(Id pointer, Word width) {
    const Instruction type = module_.typeOf(pointer);
    if (!isPointer(type))
      return {.refusal = "its first operand isn't a pointer"};
    const StorageClass storage = pointerStorage(type);
    const bool isUntyped = type.is(Op::TypeUntypedPointerKHR);
    if (storage == StorageClass::Image)
      return {.refusal = "integer atomics need an image view with an integer format, which only "
                         "the application can bind"};
    if (isUntyped && width != 16)
      return {pointer};
    if (hasAddresses() || storage == StorageClass::PhysicalStorageBuffer) {
      const Id cast =
          isUntyped ? type.result()
                    : builder_.pointerType(storage, builder_.uintType(cellWidthFor(width), 1));
      return width == 16 ? enclosingWord(pointer, cast)
                         : Cell{builder_.emit(Op::Bitcast, cast, {pointer}).id};
    }
    if (storage == StorageClass::StorageBuffer || storage == StorageClass::Uniform)
      return buffers_.cellOf(pointer, width);
    if (const Id converted = shared_.integerPointerFor(pointer))
      return {converted};
    return {.refusal = "a shader has no way to view this memory as 32-bit integers"};
  }

  Cell enclosingWord(Id pointer, Id wordPointerType) {
    Lanes math(builder_, 1);
    Value low;
    Value word;
    if (hasAddresses() || rewrite_.subject().declared.capabilities.contains(Int64)) {
      const Word width = addressing_ == AddressingModel::Physical32 ? 32 : 64;
      const Value address =
          builder_.emit(Op::ConvertPtrToU, builder_.uintType(width, 1), {pointer});
      low = width == 32 ? address : math.resize(address, 32);
      const Value aligned = math.apply(Op::BitwiseAnd, address,
                                       builder_.constant(address.type, 1, ~std::uint64_t{3}));
      word = builder_.emit(Op::ConvertUToPtr, wordPointerType, {aligned.id});
    } else {
      const Value pair = builder_.emit(Op::Bitcast, builder_.uintType(32, 2), {pointer});
      low = builder_.emit(Op::CompositeExtract, builder_.uintType(32, 1), {pair.id, 0});
      const Value aligned = builder_.emit(Op::CompositeInsert, pair.type,
                                          {math.apply(Op::BitwiseAnd, low, ~3U).id, pair.id, 0});
      word = builder_.emit(Op::Bitcast, wordPointerType, {aligned.id});
    }
    return {word.id, math.apply(Op::ShiftLeftLogical, math.apply(Op::BitwiseAnd, low, 2U), 3U)};
  }

  Rewrite &rewrite_;
  const ModuleView &module_;
  Builder &builder_;
  AddressingModel addressing_;
  LoopSites sites_;
  BufferViews buffers_;
  SharedVariables shared_;
};

void lowerAtomics(Rewrite &rewrite) { Lowerer(rewrite).run(); }

} // namespace
} // namespace atomics

constinit const Lowering kFloatAtomicsLowering{.name = "float-atomics",
                                               .subject = "a float atomic",
                                               .exactness = Exactness::WithinSpecification,
                                               .removes = atomics::removes<32>,
                                               .run = atomics::lowerAtomics};

constinit const Lowering kDoubleAtomicsLowering{.name = "double-atomics",
                                                .subject = "a 64-bit float atomic",
                                                .exactness = Exactness::WithinSpecification,
                                                .needs = {Capability::Int64Atomics},
                                                .removes = atomics::removes<64>,
                                                .run = atomics::lowerAtomics};

} // namespace spirv_legal
