#include "module/patch.h"

#include "spirv-legal/limits.h"
#include "support/sorting.h"
#include "support/text.h"

#include <tuple>

namespace spirv_legal {
namespace {

std::vector<Word> encodeExtension(std::string_view name) {
  std::vector<Word> words((name.size() / sizeof(Word)) + 2);
  words[0] = firstWord(Op::Extension, words.size());
  std::memcpy(&words[1], name.data(), name.size());
  return words;
}

/// The end of the run of `plain` and `conditional` instructions that starts at `first`.
Offset endOfSection(const ModuleView &module, Offset first, Op plain, Op conditional) {
  for (Instruction instruction : module.from(first)) {
    if (!instruction.is(plain) && !instruction.is(conditional))
      break;
    first += instruction.size();
  }
  return first;
}

} // namespace

void Patch::add(Offset at, std::uint32_t removedWords, std::span<const Word> instructions) {
  if (std::span(inserted_).size_bytes() > kMaxInputBytes)
    fail("the rewritten module would be larger than the limit of ", kMaxInputBytes >> 20, " MiB");
  edits_.push_back({at, removedWords, static_cast<std::uint32_t>(inserted_.size()),
                    static_cast<std::uint32_t>(instructions.size())});
  inserted_.insert(inserted_.end(), instructions.begin(), instructions.end());
}

Id Patch::newId() {
  if (bound_ >= kMaxIdBound)
    fail("the rewritten module's id bound would be above the limit of ", kMaxIdBound);
  return bound_++;
}

void Patch::finish() {
  auto place = [](const Edit &edit) { return std::tuple(edit.at, edit.removedWords); };
  // Most edits come in order, with a few for earlier places after them.
  sortMostlySorted(edits_, place);

  std::size_t kept = 0;
  for (const Edit &edit : edits_) {
    const bool repeats = kept && edit.removedWords && place(edits_[kept - 1]) == place(edit);
    if (!repeats)
      edits_[kept++] = edit;
    else if (edits_[kept - 1].insertedWords)
      edits_[kept - 1] = edit;
  }
  edits_.resize(kept);
}

std::vector<Word> Patch::applied(const ModuleView &module) const {
  std::vector<Word> words;
  words.reserve(module.words().size() + inserted_.size());
  apply(module, [&](std::span<const Word> piece) {
    words.insert(words.end(), piece.begin(), piece.end());
  });
  return words;
}

std::vector<Offset> Patch::origins(std::span<const Offset> sortedOffsets) const {
  std::vector<Offset> result;
  result.reserve(sortedOffsets.size());
  auto edit = edits_.begin();
  std::int64_t growth = 0;
  for (Offset offset : sortedOffsets) {
    for (; edit != edits_.end() && edit->at + growth + edit->insertedWords <= offset; ++edit)
      growth += std::int64_t{edit->insertedWords} - edit->removedWords;
    bool isNew = edit != edits_.end() && edit->at + growth <= offset;
    result.push_back(isNew ? edit->at : static_cast<Offset>(offset - growth));
  }
  return result;
}

Patch redeclare(const ModuleView &module, const Declarations &wanted) {
  Patch patch(module);
  const Declarations added = wanted.without(module.declarations());
  const Offset afterCapabilities =
      endOfSection(module, kHeaderWords, Op::Capability, Op::ConditionalCapabilityINTEL);
  // spirv-val takes OpenCL's other image capabilities only after ImageBasic.
  for (Capability capability : added.capabilities)
    patch.insert(capability == Capability::ImageBasic ? kHeaderWords : afterCapabilities,
                 {{firstWord(Op::Capability, 2), toWord(capability)}});
  const Offset afterExtensions =
      endOfSection(module, afterCapabilities, Op::Extension, Op::ConditionalExtensionINTEL);
  for (const std::string &extension : added.extensions)
    patch.insert(afterExtensions, encodeExtension(extension));

  for (Instruction old : module.declaringInstructions())
    if ((old.is(Op::Capability) && !wanted.capabilities.contains(old.as<Capability>(1))) ||
        (old.is(Op::Extension) && !wanted.extensions.contains(old.string(1))))
      patch.replace(module, old, {});
  patch.finish();
  return patch;
}

} // namespace spirv_legal
