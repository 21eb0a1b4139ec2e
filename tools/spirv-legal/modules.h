// The modules in a command's inputs, for the modes that ask each one many questions.
#pragma once

#include "command_line.h"
#include "spirv-legal/module.h"

namespace spirv_legal::tool {

/// What is left to do for a module once those before it are done.
using Conclusion = std::function<void()>;

/// Calls `examine` with each module, in parallel. What it returns, or `onUnreadable`, is then
/// called in the order of the inputs, one at a time.
void forEachModule(
    const Command &command,
    const std::function<Conclusion(const std::string &name, const Module &)> &examine,
    const std::function<void(const NamedResult &)> &onUnreadable);

} // namespace spirv_legal::tool
