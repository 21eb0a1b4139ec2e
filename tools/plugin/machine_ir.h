#pragma once

#include <llvm/CodeGen/MIRParser/MIRParser.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

namespace spirv_legal::plugin {

/// llc shows plugins only the LLVM IR at the head of a .mir file. This reads the file again, for
/// its machine functions.
class MachineIrInput {
public:
  MachineIrInput(llvm::Module &head, const llvm::TargetMachine &machine);

  /// Takes the place of llc's module.
  llvm::Module &module() { return *module_; }
  void readFunctions(llvm::MachineModuleInfo &info);

private:
  std::unique_ptr<llvm::MIRParser> parser_;
  std::unique_ptr<llvm::Module> module_;
};

} // namespace spirv_legal::plugin
