// Passes diagnostics on to LLVM, in the words that its own backend uses.
#pragma once

#include "source_lines.h"

namespace spirv_legal::plugin {

void report(const llvm::Module &module, Severity severity, std::string_view message);

void report(const llvm::Module &module, const SourceLines &lines, const Diagnostic &diagnostic);

/// Deletes the empty output file that llc would keep after an error, and `make` take for good.
void discardOutput();

/// While it lives, the backend's abort for want of an extension becomes an error with exit
/// status 1.
class AbortGuard {
public:
  explicit AbortGuard(llvm::Module &module);
  ~AbortGuard();
  AbortGuard(const AbortGuard &) = delete;
  AbortGuard &operator=(const AbortGuard &) = delete;
};

} // namespace spirv_legal::plugin
