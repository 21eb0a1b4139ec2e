#include "machine_ir.h"

#include "spirv-legal/error.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SourceMgr.h>

namespace spirv_legal::plugin {

MachineIrInput::MachineIrInput(llvm::Module &head, const llvm::TargetMachine &machine) {
  const std::string &path = head.getModuleIdentifier();
  if (!llvm::sys::fs::is_regular_file(path))
    throw Error("machine IR must be in a regular file, since the plugin reads it again");
  // Otherwise the second copy of each type would get another name.
  for (llvm::StructType *type : head.getIdentifiedStructTypes())
    type->setName("");

  const auto applyOptions = [](llvm::Function &function) {
    llvm::codegen::setFunctionAttributes(llvm::codegen::getCPUStr(),
                                         llvm::codegen::getFeaturesStr(), function);
  };
  llvm::SMDiagnostic failure;
  parser_ = llvm::createMIRParserFromFile(path, failure, head.getContext(), applyOptions);
  if (parser_)
    module_ = parser_->parseIRModule(
        [&](llvm::StringRef, llvm::StringRef) { return head.getDataLayoutStr(); });
  if (!module_)
    throw Error("can't read " + path + " again");
  module_->setTargetTriple(machine.getTargetTriple());
  llvm::for_each(*module_, applyOptions);
}

void MachineIrInput::readFunctions(llvm::MachineModuleInfo &info) {
  if (parser_->parseMachineFunctions(*module_, info))
    throw Error("can't read the machine functions");
}

} // namespace spirv_legal::plugin
