#include "bypass.h"

#include "host.h"
#include "reporter.h"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/Pass.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Target/RegisterTargetPassConfigCallback.h>

namespace spirv_legal::plugin {
namespace {

thread_local bool isBackendPermitted = false;

/// A pass, since an ordinary error needs a module, and clang takes a fatal one for a crash.
struct RefusalPass : llvm::ModulePass {
  static inline char id;
  RefusalPass() : ModulePass(id) {}

  bool doInitialization(llvm::Module &module) override {
    report(module, Severity::Error,
           "spirv-legal: the plugin is loaded, but isn't given the module to check");
    report(module, Severity::Note,
           "load it with llc's --load-pass-plugin or clang's -fpass-plugin, or run the spirv-legal "
           "tool on the output instead");
    return false;
  }
  bool runOnModule(llvm::Module & /*module*/) override { return false; }
};

/// `llc -load`, `clang -fplugin` and linkers load the plugin, but never offer it the module.
void refuseUncheckedBackend(llvm::TargetMachine &machine, llvm::PassManagerBase &passes,
                            llvm::TargetPassConfig * /*config*/) {
  if (machine.getTargetTriple().isSPIRV() && !isBackendPermitted && !writesMachineIr())
    passes.add(new RefusalPass);
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): -load calls nothing else.
const llvm::RegisterTargetPassConfigCallback kBackendWatch(refuseUncheckedBackend);

bool writesIr(llvm::StringRef pass) {
  return pass.ends_with("BitcodeWriterPass") || pass == "PrintModulePass";
}

/// For LTO and HIP, clang's driver leaves the SPIR-V to a job that gets no plugins.
bool isFinishedWithoutPlugins(const llvm::Module &module) {
  const auto isHipUnitId = [](const llvm::GlobalVariable &global) {
    return global.getName().starts_with("__hip_cuid_");
  };
  return module.getModuleFlag("EnableSplitLTOUnit") || llvm::any_of(module.globals(), isHipUnitId);
}

void reportIrOutput(const llvm::Module &module, bool wasOptimized) {
  const bool isLastChance = isFinishedWithoutPlugins(module);
  // With -save-temps, the next job optimizes the IR and generates code, and it has the plugin.
  // AMD's toolchain leaves all its IR unoptimized.
  if (!isLastChance && !wasOptimized && module.getTargetTriple().getVendor() != llvm::Triple::AMD)
    return;
  report(module, isLastChance ? Severity::Error : Severity::Warning,
         "spirv-legal: this job writes LLVM IR, so the plugin has no SPIR-V to check or fix");
  report(module, Severity::Note,
         "leave the plugin out of this command; then run the spirv-legal tool on the final SPIR-V, "
         "or compile the output of -emit-llvm with llc --load-pass-plugin");
}

} // namespace

// No pass of ours would do, since HIP's device job runs with -disable-llvm-passes.
void watchForIrOutput(llvm::PassBuilder &builder) {
  llvm::PassInstrumentationCallbacks *callbacks = builder.getPassInstrumentationCallbacks();
  if (!callbacks || isLlc())
    return;
  callbacks->registerBeforeNonSkippedPassCallback(
      [wasOptimized = false](llvm::StringRef pass, const llvm::Any &unit) mutable {
        const auto *module = llvm::any_cast<const llvm::Module *>(&unit);
        if (!module || !(*module)->getTargetTriple().isSPIRV())
          return;
        if (writesIr(pass))
          reportIrOutput(**module, wasOptimized);
        else if (pass != "VerifierPass")
          wasOptimized = true;
      });
}

BackendPermit::BackendPermit() { isBackendPermitted = true; }

BackendPermit::~BackendPermit() { isBackendPermitted = false; }

} // namespace spirv_legal::plugin
