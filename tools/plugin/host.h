// What the program that loaded the plugin has been asked to do.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace spirv_legal::plugin {

bool isLlc();

/// Whether the host is llc and has this Boolean option on.
bool hasLlcFlag(llvm::StringRef name);

/// Whether the output is machine IR, as with -stop-after, -run-pass and -passes.
bool writesMachineIr();

/// The backend has no pipeline for the new pass manager, and llc says so.
bool usesNewPassManager();

/// Whether llc reads this input as machine IR.
bool readsMachineIr(llvm::StringRef path);

} // namespace spirv_legal::plugin
