#include "source_lines.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace spirv_legal::plugin {
namespace {

constexpr std::string_view kRulesOnBFloat16Operations[] = {
    "bfloat16-arithmetic", "bfloat16-atomic",  "bfloat16-dot",   "bfloat16-illegal",
    "bfloat16-matrix",     "bfloat16-unclear", "cannot-legalize"};

bool isBFloat16(const llvm::Value *value) {
  return value->getType()->getScalarType()->isBFloatTy();
}

/// Whether it does more than move or convert values, or call the module's own code.
bool computes(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
  return instruction.isAtomic() ||
         llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::FCmpInst>(instruction);
}

std::string nameOf(const llvm::Instruction &instruction) {
  if (const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction))
    return call->getCalledFunction()->getName().lower();
  if (const auto *atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction))
    return ("atomic" + llvm::AtomicRMWInst::getOperationName(atomic->getOperation())).str();
  return instruction.getOpcodeName();
}

/// What the name of its IR would contain: OpAtomicFAddEXT gives "atomicfadd".
std::string irSpellingOf(llvm::StringRef operation) {
  if (operation.starts_with("OpFOrd") || operation.starts_with("OpFUnord"))
    return "fcmp";
  if (operation == "OpFNegate")
    return "fneg";
  operation.consume_front("Op");
  operation.consume_back("EXT");
  return operation.lower();
}

} // namespace

SourceLines::SourceLines(const llvm::Module &module) {
  for (const llvm::Function &function : module) {
    if (!function.getSubprogram())
      continue;
    Function &notes = functions_[function.getName()] = {function.getSubprogram(), {}};
    for (const llvm::Instruction &instruction : llvm::instructions(function))
      if (computes(instruction))
        notes.operations.push_back(
            {nameOf(instruction),
             isBFloat16(&instruction) || llvm::any_of(instruction.operand_values(), isBFloat16),
             instruction.getDebugLoc().get()});
  }
}

llvm::DiagnosticLocation SourceLines::locate(const Use &use, std::string_view rule) const {
  const bool involvesBFloat16 = llvm::is_contained(kRulesOnBFloat16Operations, rule);
  auto function = functions_.find(use.function);
  if (function == functions_.end())
    return {};
  const std::string spelling = irSpellingOf(use.operation);
  std::vector<const llvm::DILocation *> named;
  std::vector<const llvm::DILocation *> possible;
  for (const Operation &operation : function->second.operations) {
    if (involvesBFloat16 && !operation.computesWithBFloat16)
      continue;
    if (involvesBFloat16)
      possible.push_back(operation.location);
    if (operation.name.find(spelling) != std::string::npos)
      named.push_back(operation.location);
  }
  const std::vector<const llvm::DILocation *> &candidates = named.empty() ? possible : named;
  const bool isCertain = !candidates.empty() && llvm::all_of(candidates, [&](const auto *location) {
    return location && location->getLine() != 0 &&
           location->getLine() == candidates[0]->getLine() &&
           location->getFile() == candidates[0]->getFile();
  });
  if (isCertain)
    return {llvm::DebugLoc(candidates[0])};
  return {function->second.subprogram};
}

} // namespace spirv_legal::plugin
