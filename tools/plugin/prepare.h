// What must be learned from the IR before the backend runs.
#pragma once

#include <llvm/IR/Module.h>

namespace spirv_legal::plugin {

/// Extensions that the module may need, and whose absence makes the backend abort rather than pick
/// other code. Allowing them changes nothing else, and leaves output that we can diagnose.
std::vector<std::string_view> extensionsToAvertAbort(const llvm::Module &module);

} // namespace spirv_legal::plugin
