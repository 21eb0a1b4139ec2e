#pragma once

#include "source_lines.h"

namespace spirv_legal::plugin {

/// Passes diagnostics on to LLVM, in the words that its own backend uses.
class Reporter {
public:
  /// Make it before the backend runs.
  explicit Reporter(const llvm::Module &module) : module_(module), lines_(module) {}

  void report(const Diagnostic &diagnostic) const;
  void report(Severity severity, std::string_view message) const;

private:
  const llvm::Module &module_;
  SourceLines lines_;
};

/// Deletes the empty output file that llc would keep after an error, and `make` take for good.
void discardOutput();

/// While it lives, the backend's abort for want of an extension becomes an error with exit
/// status 1.
class AbortGuard {
public:
  explicit AbortGuard(const Reporter &reporter);
  ~AbortGuard();
  AbortGuard(const AbortGuard &) = delete;
  AbortGuard &operator=(const AbortGuard &) = delete;
};

} // namespace spirv_legal::plugin
