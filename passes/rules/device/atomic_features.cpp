// Any one feature enables an atomic's capability, but each memory, type and operation has its own.
#include "rules/device/feature_rule.h"
#include "rules/device/memory_access.h"

namespace spirv_legal {
namespace {

struct Memory {
  FeatureRule int64;
  FloatRule exchange, add, minMax;
};

constexpr Memory kBuffer{
    .int64 = {"atomics on 64-bit integers in buffers", "shaderBufferInt64Atomics",
              "VUID-RuntimeSpirv-None-06278"},
    .exchange = {"atomic loads, stores and exchanges in buffers of ",
                 {{{"shaderBufferFloat16Atomics", "VUID-RuntimeSpirv-None-06337"},
                   {"shaderBufferFloat32Atomics", "VUID-RuntimeSpirv-None-06338"},
                   {"shaderBufferFloat64Atomics", "VUID-RuntimeSpirv-None-06339"}}}},
    .add = {"atomic additions in buffers of ",
            {{{"shaderBufferFloat16AtomicAdd", "VUID-RuntimeSpirv-None-06337"},
              {"shaderBufferFloat32AtomicAdd", "VUID-RuntimeSpirv-None-06338"},
              {"shaderBufferFloat64AtomicAdd", "VUID-RuntimeSpirv-None-06339"}}}},
    .minMax = {"atomic minimums and maximums in buffers of ",
               {{{"shaderBufferFloat16AtomicMinMax", "VUID-RuntimeSpirv-None-06337"},
                 {"shaderBufferFloat32AtomicMinMax", "VUID-RuntimeSpirv-None-06338"},
                 {"shaderBufferFloat64AtomicMinMax", "VUID-RuntimeSpirv-None-06339"}}}}};

constexpr Memory kShared{
    .int64 = {"atomics on 64-bit integers in shared memory", "shaderSharedInt64Atomics",
              "VUID-RuntimeSpirv-None-06279"},
    .exchange = {"atomic loads, stores and exchanges in shared memory of ",
                 {{{"shaderSharedFloat16Atomics", "VUID-RuntimeSpirv-None-06337"},
                   {"shaderSharedFloat32Atomics", "VUID-RuntimeSpirv-None-06338"},
                   {"shaderSharedFloat64Atomics", "VUID-RuntimeSpirv-None-06339"}}}},
    .add = {"atomic additions in shared memory of ",
            {{{"shaderSharedFloat16AtomicAdd", "VUID-RuntimeSpirv-None-06337"},
              {"shaderSharedFloat32AtomicAdd", "VUID-RuntimeSpirv-None-06338"},
              {"shaderSharedFloat64AtomicAdd", "VUID-RuntimeSpirv-None-06339"}}}},
    .minMax = {"atomic minimums and maximums in shared memory of ",
               {{{"shaderSharedFloat16AtomicMinMax", "VUID-RuntimeSpirv-None-06337"},
                 {"shaderSharedFloat32AtomicMinMax", "VUID-RuntimeSpirv-None-06338"},
                 {"shaderSharedFloat64AtomicMinMax", "VUID-RuntimeSpirv-None-06339"}}}}};

constexpr Memory kImage{
    .int64 = {"atomics on 64-bit integers in images", "shaderImageInt64Atomics",
              "VUID-RuntimeSpirv-None-06288"},
    .exchange = {"atomic loads, stores and exchanges in images of ",
                 {{{}, {"shaderImageFloat32Atomics", "VUID-RuntimeSpirv-None-06286"}, {}}}},
    .add = {"atomic additions in images of ",
            {{{}, {"shaderImageFloat32AtomicAdd", "VUID-RuntimeSpirv-None-06286"}, {}}}},
    .minMax = {"atomic minimums and maximums in images of ",
               {{{}, {"shaderImageFloat32AtomicMinMax", "VUID-RuntimeSpirv-None-06286"}, {}}}}};

const Memory *memoryOf(StorageClass storage) {
  switch (storage) {
  case StorageClass::Uniform:
  case StorageClass::StorageBuffer:
  case StorageClass::PhysicalStorageBuffer: return &kBuffer;
  case StorageClass::Workgroup:
  case StorageClass::TaskPayloadWorkgroupEXT: return &kShared;
  case StorageClass::Image: return &kImage;
  default: return nullptr;
  }
}

const FloatRule &ruleFor(Op op, const Memory &memory) {
  if (op == Op::AtomicFAddEXT)
    return memory.add;
  return op == Op::AtomicFMinEXT || op == Op::AtomicFMaxEXT ? memory.minMax : memory.exchange;
}

Interest visit(Context &context, Instruction atomic) {
  if (atomic.opClass() != OpClass::Atomic)
    return Interest::None;
  const ModuleView &module = context.module;
  const MemoryAccessOperands access = accessOf(module, atomic);
  const Memory *memory = memoryOf(pointerStorage(module.typeOf(access.pointer)));
  if (!memory)
    return Interest::Again;
  if (access.type.is(Op::TypeInt) && bitWidthOf(access.type) == 64)
    require(context, atomic, memory->int64);
  else if (lanesOf(access.type) > 1 && (module.traits(access.type.result()) & trait::kHalf))
    require(context, atomic,
            {"atomics on vectors of half", "shaderFloat16VectorAtomics",
             "VUID-RuntimeSpirv-shaderFloat16VectorAtomics-09581"});
  else
    require(context, atomic, ruleFor(atomic.op(), *memory), ieeeWidthOf(access.type));
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kAtomicFeatureRules{.visit = visit};

} // namespace spirv_legal
