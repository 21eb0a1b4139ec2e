// What must be learned from the IR before the backend runs.
#pragma once

#include <llvm/IR/Module.h>

#include <span>

namespace spirv_legal::plugin {

/// Extensions that the module may need, and whose absence makes the backend abort rather than pick
/// other code. Allowing them changes nothing else, and leaves output that we can diagnose.
std::vector<std::string_view> extensionsToAvertAbort(const llvm::Module &module);

/// Those of them that don't depend on the module.
std::span<const std::string_view> extensionsForEveryModule();

} // namespace spirv_legal::plugin
