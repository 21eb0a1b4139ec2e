// Optimization remarks: -pass-remarks=spirv-legal in llc, -Rpass=spirv-legal in clang.
#pragma once

#include "source_lines.h"
#include "spirv-legal/process.h"

namespace spirv_legal::plugin {

bool wantsRemarks(const llvm::Module &module);

/// One remark for each added declaration. `result` must have its requirements.
void remarkOnAdditions(llvm::Module &module, const SourceLines &lines, const Result &result);

} // namespace spirv_legal::plugin
