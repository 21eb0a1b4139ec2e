// Everything that relies on the private ways of LLVM 22's SPIR-V backend.
// test/lit/plugin/backend.test fails when those change.
#pragma once

#include "spirv-legal/version.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include <span>

namespace spirv_legal::plugin {

/// The extensions that --spirv-ext can name.
std::span<const std::string_view> llvmExtensions();
/// Those that --spirv-ext and the triple allow.
std::vector<std::string_view> allowedExtensions();

/// Calls `create` while --spirv-ext also holds these, since a machine reads it when it is made.
llvm::TargetMachine *createWhileAllowing(std::span<const std::string_view> more,
                                         llvm::function_ref<llvm::TargetMachine *()> create);

/// Gives the bytes that llc would have written. Throws Error.
void generateCode(llvm::Module &module, llvm::TargetMachine &machine, llvm::CodeGenFileType type,
                  llvm::SmallVectorImpl<char> &output);

/// The version that the backend emits, which its text doesn't state.
Version versionOf(const llvm::Triple &triple);

} // namespace spirv_legal::plugin
