// LLVM 22's machine IR knows only a float's width, so the backend takes a bfloat for a half.
#pragma once

#include <llvm/IR/LegacyPassManager.h>

namespace spirv_legal::plugin {

/// Adds to the backend's passes one that rewrites the bfloat operations that it gets wrong. That
/// runs as late as it can, because CodeGenPrepare and others make new such operations.
class RepairingPassManager : public llvm::legacy::PassManager {
public:
  void add(llvm::Pass *pass) override;
};

} // namespace spirv_legal::plugin
