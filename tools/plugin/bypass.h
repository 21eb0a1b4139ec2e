// Says so when a host has loaded the plugin, but makes its SPIR-V without it.
#pragma once

namespace llvm {
class PassBuilder;
} // namespace llvm

namespace spirv_legal::plugin {

/// Reports a SPIR-V module that leaves the optimizer as IR, and so never meets this job's backend.
void watchForIrOutput(llvm::PassBuilder &builder);

/// While it lives, this thread may run the SPIR-V backend. At any other time that is an error,
/// since nothing would check the output.
class BackendPermit {
public:
  BackendPermit();
  ~BackendPermit();
  BackendPermit(const BackendPermit &) = delete;
  BackendPermit &operator=(const BackendPermit &) = delete;
};

} // namespace spirv_legal::plugin
