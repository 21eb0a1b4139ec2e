#include "module/decorations.h"

namespace spirv_legal {

std::vector<Decorated> findDecorated(const ModuleView &module, Decoration wanted) {
  std::vector<Decorated> found;
  std::unordered_map<Id, Instruction> groups;
  for (Instruction instruction : module.globals()) {
    if (instruction.is(Op::Decorate)) {
      if (instruction.as<Decoration>(2) != wanted)
        continue;
      if (module.definition(instruction[1]).is(Op::DecorationGroup))
        groups.emplace(instruction[1], instruction);
      else
        found.push_back({instruction, instruction[1], std::nullopt, instruction[3]});
    } else if (instruction.is(Op::MemberDecorate)) {
      if (instruction.as<Decoration>(3) == wanted)
        found.push_back({instruction, instruction[1], instruction[2], instruction[4]});
    } else if (instruction.is(Op::GroupDecorate) || instruction.is(Op::GroupMemberDecorate)) {
      auto group = groups.find(instruction[1]);
      const bool onMembers = instruction.is(Op::GroupMemberDecorate);
      for (unsigned at = 2; group != groups.end() && at < instruction.size(); at += 1 + onMembers)
        found.push_back({group->second, instruction[at],
                         onMembers ? std::optional(instruction[at + 1]) : std::nullopt,
                         group->second[3]});
    } else if (Op::TypeVoid <= instruction.op() && instruction.op() <= Op::TypeForwardPointer) {
      break;
    }
  }
  return found;
}

std::unordered_set<Id> idsDecorated(const ModuleView &module, Decoration wanted) {
  std::unordered_set<Id> ids;
  for (const Decorated &decorated : findDecorated(module, wanted))
    ids.insert(decorated.target);
  return ids;
}

} // namespace spirv_legal
