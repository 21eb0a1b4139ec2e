#include "transforms/prune.h"

#include "module/references.h"

namespace spirv_legal {

Patch keepOnly(const ModuleView &module, std::span<const ReferenceGraph::RootIndex> kept) {
  const ReferenceGraph &graph = module.references();
  const std::vector<bool> isLive = graph.reachedFrom(kept);
  Patch patch(module);
  for (const ReferenceGraph::Piece &piece : graph.pieces())
    for (Instruction instruction : graph.instructionsOf(piece)) {
      if (!isLive[piece.owner] || isLine(instruction) || isNonSemantic(module, instruction)) {
        patch.replace(module, instruction, {});
        continue;
      }
      const unsigned listAt =
          isGroupDecoration(instruction) ? op::GroupDecorate::kTargetsAt : interfaceAt(instruction);
      if (!listAt || listAt >= instruction.size())
        continue;
      const unsigned step = instruction.is(Op::GroupMemberDecorate) ? 2 : 1;
      std::vector<Word> words(instruction.words().begin(), instruction.words().begin() + listAt);
      for (unsigned at = listAt; at + step <= instruction.size(); at += step)
        for (unsigned i = 0; i < step && isLive[graph.nodeOf(instruction[at])]; ++i)
          words.push_back(instruction[at + i]);
      words[0] = firstWord(instruction.op(), words.size());
      if (words.size() < instruction.size())
        patch.replace(module, instruction, words);
    }
  patch.finish();
  return patch;
}

} // namespace spirv_legal
