#pragma once

#include "spirv-legal/diagnostic.h"

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>

namespace spirv_legal::plugin {

/// LLVM 22 puts no lines into SPIR-V, so a use is matched with the IR that it must have come from.
class SourceLines {
public:
  /// Takes its notes now, since the backend rewrites the IR.
  explicit SourceLines(const llvm::Module &module);

  /// The use's line if only one can be meant, else its function's.
  [[nodiscard]] llvm::DiagnosticLocation locate(const Use &use, std::string_view rule) const;

private:
  struct Operation {
    /// In lower case: an opcode, or the name of what it calls.
    std::string name;
    bool computesWithBFloat16;
    const llvm::DILocation *location;
  };

  struct Function {
    const llvm::DISubprogram *subprogram;
    std::vector<Operation> operations;
  };

  llvm::StringMap<Function> functions_;
};

} // namespace spirv_legal::plugin
