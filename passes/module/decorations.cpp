#include "module/decorations.h"

namespace spirv_legal {

std::vector<Decorated> findDecorated(const ModuleView &module, Decoration wanted) {
  std::vector<Decorated> found;
  if (!module.mayUse(wanted))
    return found;
  std::unordered_map<Id, op::Decorate> groups;
  for (Instruction instruction : module.fromFirstDecoration()) {
    if (instruction.is(Op::Decorate)) {
      const op::Decorate decorate{instruction};
      if (decorate.decoration() != wanted)
        continue;
      if (module.definition(decorate.target()).is(Op::DecorationGroup))
        groups.emplace(decorate.target(), decorate);
      else
        found.push_back({instruction, decorate.target(), std::nullopt, decorate.parameter(0)});
    } else if (instruction.is(Op::MemberDecorate)) {
      if (const op::MemberDecorate decorate{instruction}; decorate.decoration() == wanted)
        found.push_back(
            {instruction, decorate.structureType(), decorate.member(), decorate.parameter(0)});
    } else if (instruction.is(Op::GroupDecorate) || instruction.is(Op::GroupMemberDecorate)) {
      auto group = groups.find(op::GroupDecorate{instruction}.decorationGroup());
      const bool onMembers = instruction.is(Op::GroupMemberDecorate);
      for (unsigned at = op::GroupDecorate::kTargetsAt;
           group != groups.end() && at < instruction.size(); at += 1 + onMembers)
        found.push_back({group->second.self, instruction[at],
                         onMembers ? std::optional(instruction[at + 1]) : std::nullopt,
                         group->second.parameter(0)});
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
