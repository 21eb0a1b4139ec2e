#include "reports/locate.h"

#include "module/types.h"
#include "reports/names.h"
#include "reports/source_lines.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

constexpr std::size_t kLongestInstruction = 200;

struct Place {
  Instruction instruction;
  std::uint32_t index;
  /// The enclosing OpFunction, and its index.
  Instruction function;
  std::uint32_t functionIndex;
  LineState lines;
};

std::vector<Place> findPlaces(const ModuleView &module, std::span<const Offset> offsets) {
  std::vector<Place> places;
  places.reserve(offsets.size());
  Place place{};
  Offset followed = kHeaderWords;
  for (Instruction instruction : module.instructions()) {
    ++place.index;
    if (instruction.is(Op::Function)) {
      place.function = instruction;
      place.functionIndex = place.index;
    } else if (instruction.is(Op::FunctionEnd)) {
      place.function = {};
      followed = module.offsetOf(instruction);
    }
    const Offset offset = module.offsetOf(instruction);
    if (offset < offsets[places.size()])
      continue;
    // Positions don't outlive a function, so only those of this one need following.
    for (; module.hasStrings() && followed < offset; followed += module.at(followed).size())
      place.lines.pass(module, module.at(followed));
    place.instruction = instruction;
    while (places.size() < offsets.size() && offsets[places.size()] <= offset)
      places.push_back(place);
    if (places.size() == offsets.size())
      break;
  }
  // Offsets past the end belong to code that a pass appended.
  places.resize(offsets.size(), place);
  return places;
}

std::string operationOf(const ModuleView &module, Instruction instruction) {
  if (instruction.isExtInst())
    if (const grammar::Entry *entry = grammar::instructionsOf(extendedSetOf(module, instruction))
                                          .find(op::ExtInst{instruction}.instruction()))
      return std::string(entry->name());
  return grammar::nameOf(instruction.op());
}

std::string shortened(std::string_view text) {
  text = text.substr(0, kLongestInstruction + 1);
  const std::string_view shown =
      text.substr(0, std::min(text.find_first_of("\r\n"), kLongestInstruction));
  return concat(shown, shown.size() < text.size() ? " ..." : "");
}

/// Turns rising byte positions into lines and columns.
class LineCounter {
public:
  explicit LineCounter(std::string_view text)
      : text_(text), counted_(text.size() - withoutByteOrderMark(text).size()),
        lineStart_(counted_) {}

  void place(Use &use, std::size_t position) {
    for (; counted_ < position; ++counted_)
      if (text_[counted_] == '\n') {
        ++line_;
        lineStart_ = counted_ + 1;
      }
    use.line = line_;
    use.column = position - lineStart_ + 1;
  }

private:
  std::string_view text_;
  std::size_t counted_, lineStart_;
  std::uint32_t line_ = 1;
};

} // namespace

std::vector<Use> locate(const Document &document, std::span<const Offset> sortedOffsets) {
  if (sortedOffsets.empty())
    return {};
  const ModuleView &module = document.module();
  const Assembly *assembly = document.assembly();
  const std::vector<Place> places = findPlaces(module, sortedOffsets);
  std::unordered_set<Id> wanted;
  for (const Place &place : places) {
    wanted.insert(place.function.result());
    const std::span<const Word> words = place.instruction.words();
    wanted.insert(words.begin(),
                  words.begin() + std::min<std::ptrdiff_t>(std::ssize(words), kLongestInstruction));
  }
  const Names names(module, wanted);
  SourceMap sources(module);
  LineCounter counter(assembly ? assembly->text() : "");

  std::vector<Use> uses;
  uses.reserve(places.size());
  for (const Place &place : places) {
    Use &use = uses.emplace_back(
        Use{.operation = operationOf(module, place.instruction),
            .index = place.index,
            .wordOffset = place.instruction ? module.offsetOf(place.instruction) : 0,
            .source = sources.sourceOf(place.lines, place.function.result())});
    if (place.function)
      use.function = names.given(place.function.result()).substr(0, kLongestSharedName);
    if (place.function && use.function.empty())
      use.function =
          "%" + (assembly ? shortened(assembly->resultName(
                                assembly->statements()[place.functionIndex - 1], place.function))
                          : concat(place.function.result()));
    if (assembly) {
      const Assembly::Statement statement = assembly->statements()[place.index - 1];
      use.instruction = shortened(assembly->textOf(statement));
      counter.place(use, statement.begin);
    } else {
      use.instruction = shortened(
          printInstruction(module, place.instruction, Dialect::Display, std::cref(names)));
    }
  }
  return uses;
}

} // namespace spirv_legal
