// What must happen to the IR, or be learned from it, before the backend runs.
#pragma once

#include <llvm/IR/Module.h>

namespace spirv_legal::plugin {

/// Extensions that the module may need, and whose absence makes the backend abort rather than pick
/// other code. Allowing them changes nothing else, and leaves output that we can diagnose.
std::vector<std::string_view> extensionsToAvertAbort(const llvm::Module &module);

/// The backend expands llvm.is.fpclass on bfloat with half's masks. This makes it test the 32-bit
/// float that has the same top bits, and so the same class.
void repairBFloat16Classification(llvm::Module &module);

} // namespace spirv_legal::plugin
