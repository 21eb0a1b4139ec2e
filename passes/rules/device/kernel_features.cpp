// What a kernel needs of an OpenCL device, where no capability stands for it.
#include "rules/device/feature_rule.h"
#include "rules/device/memory_access.h"
#include "support/device_names.h"

namespace spirv_legal {
namespace {

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  if (!(module.allTraits() & trait::kHalf))
    return;
  for (Instruction atomic : module.from(module.firstFunction())) {
    if (!atomic.is(Op::AtomicLoad) && !atomic.is(Op::AtomicStore) && !atomic.is(Op::AtomicExchange))
      continue;
    const MemoryAccessOperands access = accessOf(module, atomic);
    if (ieeeWidthOf(access.type) != 16)
      continue;
    // A generic pointer may point to either.
    const StorageClass storage = pointerStorage(module.typeOf(access.pointer));
    constexpr std::string_view kSubject = "atomic loads, stores and exchanges of half";
    if (storage != StorageClass::Workgroup)
      require(context, atomic, {kSubject, kHalfAtomicsInGlobalMemory}, " in global memory");
    if (storage != StorageClass::CrossWorkgroup)
      require(context, atomic, {kSubject, kHalfAtomicsInLocalMemory}, " in local memory");
  }
}

} // namespace

constinit const RuleFamily kKernelFeatureRules{.visitModule = visitModule};

} // namespace spirv_legal
