#include "transforms/prune.h"

#include "module/references.h"
#include "transforms/prune_debug.h"

namespace spirv_legal {
namespace {

using Piece = ReferenceGraph::Piece;

class Sweeper {
public:
  Sweeper(const ModuleView &module, std::span<const ReferenceGraph::RootIndex> kept)
      : module_(module), graph_(module.references()), isLive_(graph_.reachedFrom(kept)),
        debug_(markDebugInfo(module, isLive_)), patch_(module) {}

  Patch run() {
    markLines();
    for (const Piece &piece : graph_.pieces())
      for (Instruction instruction : graph_.instructionsOf(piece))
        if (!stays(piece, instruction))
          patch_.replace(module_, instruction, {});
        else if (!graph_.isFunction(piece))
          removeDeadOperands(instruction);
    patch_.finish();
    return std::move(patch_);
  }

private:
  [[nodiscard]] bool isLive(Id id) const {
    return isLive_[graph_.nodeOf(id)] && !debug_.removedLocals.contains(id);
  }

  [[nodiscard]] bool stays(const Piece &piece, Instruction instruction) const {
    if (piece.owner == ReferenceGraph::kLines)
      return keptLines_.contains(piece.begin);
    return isLive_[piece.owner] &&
           isLive(graph_.isFunction(piece) ? instruction.result() : subjectOf(instruction));
  }

  /// Outside the functions, a line stays if it applies to something that does.
  void markLines() {
    Instruction pending;
    bool isLineInForce = false;
    for (const Piece &piece : graph_.pieces()) {
      if (piece.owner == ReferenceGraph::kLines) {
        pending = module_.at(piece.begin);
        continue;
      }
      if (isLive_[piece.owner] && pending) {
        if (pending.is(Op::Line) || isLineInForce)
          keptLines_.insert(module_.offsetOf(pending));
        isLineInForce = pending.is(Op::Line);
        if (isLineInForce)
          graph_.successors().flood({{graph_.nodeOf(op::Line{pending}.file())}}, isLive_);
      }
      if (isLive_[piece.owner] || graph_.isFunction(piece))
        pending = {};
    }
  }

  void removeDeadOperands(Instruction instruction) {
    if (const unsigned listAt = interfaceAt(instruction))
      filterList(instruction, listAt, 1);
    else if (instruction.is(Op::GroupDecorate))
      filterList(instruction, op::GroupDecorate::kTargetsAt, 1);
    else if (instruction.is(Op::GroupMemberDecorate))
      filterList(instruction, op::GroupMemberDecorate::kTargetsAt, 2);
    else if (auto found = debug_.omissions.find(module_.offsetOf(instruction));
             found != debug_.omissions.end())
      omit(instruction, found->second);
  }

  /// Each entry of the list is `step` words long, and starts with an id.
  void filterList(Instruction instruction, unsigned listAt, unsigned step) {
    std::vector<Word> words;
    for (unsigned at = 0; at < instruction.size(); ++at)
      if (at < listAt || isLive(instruction[at - ((at - listAt) % step)]))
        words.push_back(instruction[at]);
    if (words.size() == instruction.size())
      return;
    if (words.size() == listAt && isGroupDecoration(instruction))
      patch_.replace(module_, instruction, {});
    else
      rewrite(instruction, std::move(words));
  }

  void omit(Instruction instruction, SurvivingDebugInfo::Omission omission) {
    const Id operand = instruction[omission.at];
    if (isLive(operand))
      return;
    const op::ExtInst user{instruction};
    if (!omission.becomesNone)
      rewrite(instruction,
              {instruction.words().begin(), instruction.words().begin() + omission.at});
    else if (nones_.insert(operand).second)
      patch_.insert(module_.offsetOf(instruction),
                    {{firstWord(Op::ExtInst, op::ExtInst::kArgumentsAt), user.resultType(), operand,
                      user.set(), toWord(ShaderDebugInfo::DebugInfoNone)}});
  }

  void rewrite(Instruction instruction, std::vector<Word> words) {
    words[0] = firstWord(instruction.op(), words.size());
    patch_.replace(module_, instruction, words);
  }

  const ModuleView &module_;
  const ReferenceGraph &graph_;
  std::vector<bool> isLive_;
  SurvivingDebugInfo debug_;
  std::unordered_set<Offset> keptLines_;
  /// The ids of dropped definitions that now stand for DebugInfoNone.
  std::unordered_set<Id> nones_;
  Patch patch_;
};

} // namespace

Patch keepOnly(const ModuleView &module, std::span<const ReferenceGraph::RootIndex> kept) {
  return Sweeper(module, kept).run();
}

} // namespace spirv_legal
