#include "module/dependents.h"

#include "module/operands.h"

#include <unordered_set>

namespace spirv_legal {

std::vector<Offset> firstDependentsInFunctions(const ModuleView &module,
                                               std::span<const Offset> uses) {
  std::unordered_set<Id> tainted;
  for (Offset use : uses)
    if (const Instruction global = module.at(use); use < module.firstFunction()) {
      const bool appliesToId = global.opClass() == OpClass::Annotation ||
                               global.is(Op::ExecutionMode) || global.is(Op::ExecutionModeId);
      tainted.insert(appliesToId                 ? global[1]
                     : global.is(Op::EntryPoint) ? global[2]
                                                 : global.result());
    }
  tainted.erase(0);
  if (tainted.empty())
    return {};

  std::vector<Offset> dependents;
  bool isFunctionListed = false;
  for (Instruction instruction : module.instructions()) {
    const Offset offset = module.offsetOf(instruction);
    isFunctionListed = isFunctionListed && !instruction.is(Op::Function);
    if (isFunctionListed)
      continue;
    bool depends = tainted.contains(instruction.result());
    forEachUsedId(module, instruction,
                  [&](unsigned at) { depends |= tainted.contains(instruction[at]); });
    if (depends && offset >= module.firstFunction()) {
      dependents.push_back(offset);
      isFunctionListed = true;
    } else if (depends && instruction.result()) {
      tainted.insert(instruction.result());
    }
  }
  return dependents;
}

} // namespace spirv_legal
