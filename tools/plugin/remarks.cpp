#include "remarks.h"

#include "spirv-legal/report.h"

#include <llvm/Analysis/OptimizationRemarkEmitter.h>

namespace spirv_legal::plugin {
namespace {

constexpr const char *kPassName = "spirv-legal";

/// A remark must be in a function, even one about a global.
const llvm::Function &placeOf(llvm::Module &module, const Use &use) {
  if (const llvm::Function *function = module.getFunction(use.function))
    return *function;
  const auto defined = llvm::find_if_not(module, std::mem_fn(&llvm::Function::isDeclaration));
  if (defined != module.end())
    return *defined;
  return *llvm::cast<llvm::Function>(
      module.getOrInsertFunction("<module>", llvm::Type::getVoidTy(module.getContext()))
          .getCallee());
}

void remarkOn(llvm::Module &module, const SourceLines &lines, const Result &result,
              const std::string &kind, const std::string &name) {
  const std::vector<NeededDeclaration> &needs = result.requirements->needs;
  const auto found = std::ranges::find(needs, name, &NeededDeclaration::name);
  const NeededDeclaration need = found == needs.end() ? NeededDeclaration{} : *found;
  const llvm::Function &function = placeOf(module, need.use);

  const std::string remarkName = "Added" + kind;
  llvm::OptimizationRemark remark =
      function.empty()
          ? llvm::OptimizationRemark(kPassName, remarkName, &function)
          : llvm::OptimizationRemark(kPassName, remarkName, lines.locate(need.use, need.rule),
                                     &function.getEntryBlock());
  remark << "added " << llvm::StringRef(kind).lower() << " " << llvm::ore::NV(kind, name);
  if (!need.use.subject.empty())
    remark << " for " << llvm::ore::NV("Use", printable(need.use.subject));
  module.getContext().diagnose(remark);
}

} // namespace

bool wantsRemarks(const llvm::Module &module) {
  return llvm::OptimizationRemarkEmitter::allowExtraAnalysis(module.getContext(), kPassName);
}

void remarkOnAdditions(llvm::Module &module, const SourceLines &lines, const Result &result) {
  for (const std::string &name : result.addedCapabilities)
    remarkOn(module, lines, result, "Capability", name);
  for (const std::string &name : result.addedExtensions)
    remarkOn(module, lines, result, "Extension", name);
  for (const auto &[name, uses] : result.lowerings)
    module.getContext().diagnose(
        llvm::OptimizationRemark(kPassName, "Lowered", &placeOf(module, {}))
        << "lowered " << llvm::ore::NV("Lowering", name) << ": " << llvm::ore::NV("Uses", uses)
        << (uses == 1 ? " use" : " uses"));
}

} // namespace spirv_legal::plugin
