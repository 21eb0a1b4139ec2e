#include "lenient_machine.h"

#include "backend.h"
#include "host.h"
#include "prepare.h"

#include <llvm/MC/TargetRegistry.h>

#include <map>
#include <optional>

namespace spirv_legal::plugin {
namespace {

/// The SPIR-V targets as they were, by their entries in LLVM's registry.
std::map<const llvm::Target *, llvm::Target> &originalTargets() {
  static std::map<const llvm::Target *, llvm::Target> targets;
  return targets;
}

/// llc has one machine at a time, on one thread.
const llvm::TargetMachine *lenientMachine = nullptr;

llvm::TargetMachine *createMachine(const llvm::Target &target, const llvm::Triple &triple,
                                   llvm::StringRef cpu, llvm::StringRef features,
                                   const llvm::TargetOptions &options,
                                   std::optional<llvm::Reloc::Model> relocation,
                                   std::optional<llvm::CodeModel::Model> codeModel,
                                   llvm::CodeGenOptLevel level, bool isJit) {
  const auto create = [&] {
    return originalTargets().at(&target).createTargetMachine(triple, cpu, features, options,
                                                             relocation, codeModel, level, isJit);
  };
  lenientMachine = nullptr;
  // A vendor's machine adds its own extensions to --spirv-ext, which must not be lost among ours.
  if (triple.getVendor() != llvm::Triple::UnknownVendor || writesMachineIr() ||
      usesNewPassManager())
    return create();
  llvm::TargetMachine *machine = createWhileAllowing(extensionsForEveryModule(), create);
  lenientMachine = machine;
  return machine;
}

} // namespace

void makeLlcMachineLenient() {
  if (!isLlc())
    return;
  for (const llvm::Target &target : llvm::TargetRegistry::targets())
    if (llvm::StringRef(target.getName()).starts_with("spirv") &&
        originalTargets().emplace(&target, target).second)
      // NOLINTNEXTLINE(*-const-cast): the registry lists its mutable entries only as constant.
      llvm::TargetRegistry::RegisterTargetMachine(const_cast<llvm::Target &>(target),
                                                  createMachine);
}

std::unique_ptr<llvm::TargetMachine> machineAlsoAllowing(const llvm::TargetMachine &machine,
                                                         std::span<const std::string_view> more) {
  const auto isAllowed = [&](std::string_view name) {
    return &machine == lenientMachine && llvm::is_contained(extensionsForEveryModule(), name);
  };
  if (llvm::all_of(more, isAllowed))
    return nullptr;
  return std::unique_ptr<llvm::TargetMachine>(createWhileAllowing(more, [&] {
    return machine.getTarget().createTargetMachine(
        machine.getTargetTriple(), machine.getTargetCPU(), machine.getTargetFeatureString(),
        machine.Options, machine.getRelocationModel(), machine.getCodeModel(),
        machine.getOptLevel());
  }));
}

} // namespace spirv_legal::plugin
