#include "host.h"

#include <llvm-c/Core.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Support/CommandLine.h>

#include <cstdio>
#include <cstdlib>

// LLVM has had it since 16.
#pragma weak LLVMGetVersion

namespace spirv_legal::plugin {
namespace {

namespace cl = llvm::cl;

/// LLVM's C++ ABI holds only within one minor version, and nothing stops another host from loading
/// us. This runs before the plugin's options are constructed, and uses only the C API.
[[gnu::constructor(101)]] void refuseOtherHosts() {
  unsigned major = 0;
  unsigned minor = 0;
  unsigned patch = 0;
  if (&LLVMGetVersion)
    LLVMGetVersion(&major, &minor, &patch);
  if (major == LLVM_VERSION_MAJOR && minor == LLVM_VERSION_MINOR)
    return;
  const std::string host = major ? "is LLVM " + std::to_string(major) + "." + std::to_string(minor)
                                 : "states no LLVM version";
  std::fprintf(stderr,
               "error: spirv-legal: the plugin was built for LLVM %d.%d, and this program %s\n"
               "note: compile without the plugin, and run the spirv-legal tool on the output\n",
               LLVM_VERSION_MAJOR, LLVM_VERSION_MINOR, host.c_str());
  std::_Exit(1);
}

cl::Option *llcOption(llvm::StringRef name) {
  return isLlc() ? cl::getRegisteredOptions().lookup(name) : nullptr;
}

template <typename Value> Value llcValue(llvm::StringRef name) {
  const auto *option = static_cast<const cl::opt<Value> *>(llcOption(name));
  return option ? option->getValue() : Value{};
}

} // namespace

bool isLlc() { return cl::getRegisteredOptions().contains("run-pass"); }

bool hasLlcFlag(llvm::StringRef name) { return llcValue<bool>(name); }

bool writesMachineIr() {
  const cl::Option *runPass = llcOption("run-pass");
  return !llvm::TargetPassConfig::willCompleteCodeGenPipeline() ||
         (runPass && runPass->getNumOccurrences()) || !llcValue<std::string>("passes").empty();
}

bool usesNewPassManager() { return hasLlcFlag("enable-new-pm"); }

bool readsMachineIr(llvm::StringRef path) {
  const auto language = llcValue<std::string>("x");
  return isLlc() && (language.empty() ? path.ends_with(".mir") : language == "mir");
}

} // namespace spirv_legal::plugin
