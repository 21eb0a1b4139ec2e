// Takes over code generation for SPIR-V, and runs the library on its result.
#include "backend.h"
#include "bypass.h"
#include "host.h"
#include "lenient_machine.h"
#include "options.h"
#include "prepare.h"
#include "remarks.h"
#include "reporter.h"
#include "spirv-legal/error.h"

#include <llvm/Plugins/PassPlugin.h>

namespace spirv_legal::plugin {
namespace {

/// Nothing if the backend itself has failed.
std::optional<llvm::SmallString<0>> compile(llvm::Module &module, llvm::TargetMachine &machine,
                                            llvm::CodeGenFileType type,
                                            std::span<const std::string_view> more) {
  const std::unique_ptr<llvm::TargetMachine> lenient = machineAlsoAllowing(machine, more);
  const BackendPermit permit;
  const AbortGuard guard(module);
  llvm::SmallString<0> output;
  generateCode(module, lenient ? *lenient : machine, type, output);
  if (module.getContext().getDiagHandlerPtr()->HasErrors)
    return std::nullopt;
  return output;
}

/// Returns whether there is output.
bool compileAndMend(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                    llvm::raw_pwrite_stream &stream) {
  const std::vector<std::string_view> allowed = allowedExtensions();
  std::vector<std::string_view> more = extensionsToAvertAbort(module);
  std::erase_if(more, [&](std::string_view name) { return llvm::is_contained(allowed, name); });
  Options options = optionsFor(machine.getTargetTriple(), allowed, more);
  options.reportRequirements = wantsRemarks(module);

  const SourceLines lines(module);
  const bool isSilent = type == llvm::CodeGenFileType::Null;
  const auto code =
      compile(module, machine, isSilent ? llvm::CodeGenFileType::ObjectFile : type, more);
  if (!code)
    return false;

  const Result result = process(code->str(), options);
  if (result.status == Status::Unreadable)
    throw Error("can't check the backend's output: " + result.diagnostics[0].message);
  for (const Diagnostic &diagnostic : result.diagnostics)
    report(module, lines, diagnostic);
  if (result.status != Status::Legal)
    return false;
  if (options.reportRequirements)
    remarkOnAdditions(module, lines, result);
  if (!isSilent)
    stream << (options.passes.empty() ? code->str() : llvm::StringRef(result.output));
  return true;
}

bool beforeCodeGen(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                   llvm::raw_pwrite_stream &stream) {
  if (!machine.getTargetTriple().isSPIRV())
    return false;
  if (writesMachineIr()) {
    if (isAnyOptionGiven())
      report(module, Severity::Warning,
             "spirv-legal: the output is machine IR, so the plugin's options have no effect");
    return false;
  }
  if (usesNewPassManager())
    return false;
  try {
    if (compileAndMend(module, machine, type, stream))
      return true;
  } catch (const std::exception &error) {
    report(module, Severity::Error, std::string("spirv-legal: ") + error.what());
  }
  discardOutput();
  return true;
}

} // namespace
} // namespace spirv_legal::plugin

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  spirv_legal::plugin::makeLlcMachineLenient();
  return {LLVM_PLUGIN_API_VERSION, "SPIRVLegal", spirv_legal::release(),
          spirv_legal::plugin::watchForIrOutput, spirv_legal::plugin::beforeCodeGen};
}
