// The builder's control flow.
#include "support/text.h"
#include "transforms/rewrite/builder.h"

namespace spirv_legal {

const Builder::Cursor &Builder::locate() {
  if (!cursor_.at || cursor_.at > place_)
    cursor_ = {.at = module_.firstFunction()};
  for (; cursor_.at < place_; cursor_.at += module_.at(cursor_.at).size()) {
    const Instruction instruction = module_.at(cursor_.at);
    if (instruction.is(Op::FunctionEnd)) {
      cursor_.label = {};
    } else if (instruction.is(Op::Label)) {
      if (!cursor_.label)
        cursor_.variablesAt = cursor_.at + instruction.size();
      cursor_.label = instruction;
    }
  }
  if (!cursor_.label)
    fail("can't rewrite this module: the instruction at word ", place_, " is in no block");
  return cursor_;
}

Id Builder::blockToEnd() {
  if (newFunction_)
    return newFunction_->block;
  const Instruction label = locate().label;
  if (lastParts_.try_emplace(label.result(), label.result()).second)
    keepLoopHeader(label);
  return lastParts_[label.result()];
}

void Builder::startBlock(Id label) {
  append(code_, Op::Label, {label});
  (newFunction_ ? newFunction_->block : lastParts_[locate().label.result()]) = label;
}

// The back edge still goes to the block's first part, so OpLoopMerge must move up into that.
void Builder::keepLoopHeader(Instruction label) {
  Instruction merge;
  for (Instruction instruction : module_.from(place_)) {
    if (instruction.is(Op::LoopMerge))
      merge = instruction;
    if (merge || instruction.is(Op::Label) || instruction.is(Op::FunctionEnd))
      break;
  }
  if (!merge)
    return;
  const op::LoopMerge loop{merge};
  const Id rest = newId();
  // In a loop of one block, the other parts become the continue construct.
  const Id continueTarget = loop.continueTarget() == label.result() ? rest : loop.continueTarget();
  append(code_, Op::LoopMerge, {loop.mergeBlock(), continueTarget},
         merge.wordsFrom(op::LoopMerge::kLoopControlAt));
  append(code_, Op::Branch, {rest});
  startBlock(rest);

  // Without OpLoopMerge, a branch that neither breaks nor continues needs a merge of its own.
  const Instruction branch = module_.at(module_.offsetOf(merge) + merge.size());
  auto leaves = [&](Id to) { return to == loop.mergeBlock() || to == loop.continueTarget(); };
  const op::BranchConditional choice{branch};
  std::vector<Word> selection;
  if (branch.is(Op::BranchConditional) && !leaves(choice.trueLabel()) &&
      !leaves(choice.falseLabel())) {
    const Id unreached = newId();
    append(selection, Op::SelectionMerge, {unreached, 0});
    patch_.insert(module_.offsetOf(branch) + branch.size(),
                  {{firstWord(Op::Label, 2), unreached, firstWord(Op::Unreachable, 1)}});
  }
  replace(merge, selection);
}

Value Builder::ifElse(Value condition, const std::function<Value()> &ifTrue,
                      const std::function<Value()> &ifFalse, Id result) {
  blockToEnd();
  const Id whenTrue = newId();
  const Id whenFalse = newId();
  const Id merge = newId();
  append(code_, Op::SelectionMerge, {merge, 0});
  append(code_, Op::BranchConditional, {condition.id, whenTrue, whenFalse});
  std::vector<Word> incoming;
  Value value;
  for (const auto &[label, branch] : {std::pair(whenTrue, &ifTrue), {whenFalse, &ifFalse}}) {
    startBlock(label);
    value = (*branch)();
    incoming.insert(incoming.end(), {value.id, blockToEnd()});
    append(code_, Op::Branch, {merge});
  }
  startBlock(merge);
  return value.id ? emit(Op::Phi, value.type, incoming, result) : value;
}

std::vector<Value> Builder::loop(std::span<const Value> initial,
                                 const std::function<Iteration(std::span<const Value>)> &body) {
  const Id before = blockToEnd();
  const Id header = newId();
  const Id first = newId();
  const Id latch = newId();
  const Id merge = newId();
  append(code_, Op::Branch, {header});
  startBlock(header);
  std::vector<Value> carried;
  // Each OpPhi's second value is known only once the body is written.
  std::vector<std::size_t> gaps;
  for (Value value : initial) {
    carried.push_back(emit(Op::Phi, value.type, {value.id, before, 0, latch}));
    gaps.push_back(code_.size() - 2);
  }
  append(code_, Op::LoopMerge, {merge, latch, 0});
  append(code_, Op::Branch, {first});

  startBlock(first);
  Iteration iteration = body(carried);
  for (std::size_t index = 0; index < gaps.size(); ++index)
    code_[gaps[index]] = iteration.next.at(index).id;
  append(code_, Op::Branch, {latch});
  startBlock(latch);
  append(code_, Op::BranchConditional, {iteration.isDone.id, merge, header});
  startBlock(merge);
  return std::move(iteration.next);
}

void Builder::updatePhis() {
  if (lastParts_.empty())
    return;
  for (Instruction old : module_.from(module_.firstFunction())) {
    if (!old.is(Op::Phi))
      continue;
    std::vector<Word> words = takeDeferred(old);
    for (std::size_t at = 0; at < words.size(); at += Instruction(&words[at]).size()) {
      const Instruction phi(&words[at]);
      if (phi.is(Op::Phi))
        for (unsigned parent = op::Phi::kVariablesAt + 1; parent < phi.size(); parent += 2)
          if (auto last = lastParts_.find(phi[parent]); last != lastParts_.end())
            words[at + parent] = last->second;
    }
    if (!std::ranges::equal(words, old.words()))
      replace(old, words);
  }
}

} // namespace spirv_legal
