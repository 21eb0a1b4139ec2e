// The builder's changes to the instructions that a module already has.
#include "transforms/rewrite/builder.h"

namespace spirv_legal {
namespace {

bool listsGroupMembers(Instruction instruction) {
  return instruction.is(Op::GroupDecorate) || instruction.is(Op::GroupMemberDecorate);
}

} // namespace

void Builder::replace(Instruction old) {
  replace(old, code_);
  code_.clear();
}

void Builder::replace(Instruction old, std::span<const Word> instructions) {
  if (!instructions.empty() &&
      (old.is(Op::Phi) || old.is(Op::EntryPoint) || listsGroupMembers(old)))
    deferred_[module_.offsetOf(old)].assign(instructions.begin(), instructions.end());
  else
    patch_.replace(module_, old, instructions);
}

void Builder::insertBefore(Instruction next) {
  if (hasCode())
    patch_.insert(module_.offsetOf(next), code_);
  code_.clear();
}

void Builder::retype(Instruction instruction, Id resultType) {
  std::vector<Word> words;
  append(words, instruction.op(), {resultType}, instruction.wordsFrom(op::Undef::kResultAt));
  replace(instruction, words);
}

void Builder::remove(Instruction instruction) {
  replace(instruction, {});
  if (const Id result = instruction.result()) {
    removed_.insert(result);
    for (Instruction annotation : annotationsOf(result))
      replace(annotation, {});
  }
}

std::span<const Instruction> Builder::annotationsOf(Id target) {
  auto targetOf = [](Instruction annotation) { return op::Decorate{annotation}.target(); };
  if (!annotations_) {
    annotations_.emplace();
    for (Instruction global : module_.globals())
      if (global.is(Op::Name) || global.is(Op::MemberName) ||
          (global.opClass() == OpClass::Annotation && !global.is(Op::DecorationGroup)))
        annotations_->push_back(global);
    std::ranges::stable_sort(*annotations_, {}, targetOf);
  }
  return std::ranges::equal_range(*annotations_, target, {}, targetOf);
}

std::vector<Word> Builder::takeDeferred(Instruction instruction) {
  if (auto node = deferred_.extract(module_.offsetOf(instruction)))
    return std::move(node.mapped());
  return {instruction.words().begin(), instruction.words().end()};
}

void Builder::updateInterfaces() {
  if (interfaceAdditions_.empty() && removed_.empty())
    return;
  for (Instruction old : module_.entryPoints()) {
    const std::vector<Word> current = takeDeferred(old);
    const op::EntryPoint entryPoint{Instruction(current.data())};
    const auto listAt = std::min<std::ptrdiff_t>(entryPoint.interfacesAt(), std::ssize(current));
    std::vector<Word> operands(current.begin() + 1, current.begin() + listAt);
    auto addThoseListedWith = [&](Id id) {
      if (auto added = interfaceAdditions_.find(id); added != interfaceAdditions_.end())
        operands.insert(operands.end(), added->second.begin(), added->second.end());
    };
    for (Id id : entryPoint.interfaces()) {
      if (!removed_.contains(id))
        operands.push_back(id);
      addThoseListedWith(id);
    }
    addThoseListedWith(0);
    std::vector<Word> words;
    append(words, Op::EntryPoint, {}, operands);
    if (!std::ranges::equal(words, old.words()))
      replace(old, words);
  }
}

void Builder::updateDecorationGroups() {
  if (removed_.empty())
    return;
  for (Instruction old : module_.globals()) {
    if (!listsGroupMembers(old))
      continue;
    const std::vector<Word> current = takeDeferred(old);
    const op::GroupDecorate list{Instruction(current.data())};
    const std::size_t stride = old.is(Op::GroupDecorate) ? 1 : 2;
    std::vector<Word> kept;
    for (auto rest = list.targets(); rest.size() >= stride; rest = rest.subspan(stride))
      if (!removed_.contains(rest.front()))
        std::ranges::copy(rest.first(stride), std::back_inserter(kept));
    std::vector<Word> words;
    if (!kept.empty())
      append(words, old.op(), {list.decorationGroup()}, kept);
    if (!std::ranges::equal(words, old.words()))
      replace(old, words);
  }
}

} // namespace spirv_legal
