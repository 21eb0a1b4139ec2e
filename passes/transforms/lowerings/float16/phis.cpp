// Carries a chain through OpPhi, so that a loop rounds only when it is left.
#include "transforms/lowerings/float16/recipes.h"

namespace spirv_legal::float16 {
namespace {

/// Where code may go in a function's blocks.
struct Places {
  /// By label: the merge instruction, or failing that the branch.
  std::unordered_map<Id, Instruction> ends;
  /// By the result of an OpPhi: what follows the last one in its block.
  std::unordered_map<Id, Instruction> afterPhis;
};

Places findPlaces(const ModuleView &module) {
  Places places;
  Id label = 0;
  std::vector<Id> phis;
  Instruction previous;
  Instruction afterPhis;
  for (Instruction instruction : module.from(module.firstFunction())) {
    if (previous.is(Op::Phi))
      afterPhis = instruction;
    previous = instruction;
    switch (instruction.op()) {
    case Op::Label: label = instruction.result(); break;
    case Op::Phi: phis.push_back(instruction.result()); break;
    case Op::LoopMerge:
    case Op::SelectionMerge:
    case Op::LoopControlINTEL:
    case Op::Branch:
    case Op::BranchConditional:
    case Op::Switch: places.ends.try_emplace(label, instruction); break;
    default: break;
    }
    if (instruction.is(Op::Label) || instruction.is(Op::FunctionEnd)) {
      for (Id phi : phis)
        places.afterPhis.emplace(phi, afterPhis);
      phis.clear();
    }
  }
  return places;
}

} // namespace

Instruction Recipes::widenPhis() {
  if (chains_.phis().empty())
    return {};
  const Places places = findPlaces(module_);
  // By value and block. A block that branches here twice must bring the same value each time.
  std::map<std::pair<Id, Id>, Id> widened;
  for (Instruction phi : chains_.phis()) {
    const Id type = phi.resultType();
    const auto afterPhis = places.afterPhis.find(phi.result());
    if (afterPhis == places.afterPhis.end())
      return phi;
    const std::span<const Word> incoming = phi.wordsFrom(op::Phi::kResultAt + 1);
    std::vector<Word> operands(incoming.begin(), incoming.end());
    for (std::size_t at = 0; at + 1 < operands.size(); at += 2) {
      const Id value = operands[at];
      const auto end = places.ends.find(operands[at + 1]);
      if (end == places.ends.end())
        return phi;
      Id &wide = widened[{value, end->first}];
      if (!wide)
        wide = chains_.twinOf(value) ? chains_.twinOf(value) : widen(value, type).id;
      builder_.insertBefore(end->second);
      operands[at] = wide;
    }
    const Value twin =
        builder_.emit(Op::Phi, wideType(type), operands, chains_.twinOf(phi.result()));
    builder_.replace(phi);
    narrow(twin, type, Rounding::NearestEven, phi.result());
    builder_.insertBefore(afterPhis->second);
    controls_.move(phi.result(), 0);
  }
  return {};
}

} // namespace spirv_legal::float16
