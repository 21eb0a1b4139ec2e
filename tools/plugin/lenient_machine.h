// A second target machine would cost a small compilation more than all our other work. So llc's own
// is made to allow the extensions that are allowed for every module.
#pragma once

#include <llvm/Target/TargetMachine.h>

#include <memory>
#include <span>
#include <string_view>

namespace spirv_legal::plugin {

/// Call it before llc makes its target machine. Does nothing in another host.
void makeLlcMachineLenient();

/// A machine like this one that also allows these extensions. Null if this one does.
std::unique_ptr<llvm::TargetMachine> machineAlsoAllowing(const llvm::TargetMachine &machine,
                                                         std::span<const std::string_view> more);

} // namespace spirv_legal::plugin
