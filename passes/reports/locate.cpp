#include "reports/locate.h"

#include "module/operands.h"
#include "module/types.h"
#include "reports/names.h"
#include "support/text.h"

namespace spirv_legal {
namespace {

// Many uses can share one name, so a long one must not be copied whole for each.
constexpr std::size_t kLongestInstruction = 200;
constexpr std::size_t kLongestName = 4096;

struct Place {
  Instruction instruction;
  std::uint32_t index;
  /// The enclosing OpFunction, and its index.
  Instruction function;
  std::uint32_t functionIndex;
  /// The OpLine, DebugLine or DebugScope in force.
  Instruction line;
};

bool endsBlock(Op op) {
  return (Op::Branch <= op && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::FunctionEnd;
}

/// Follows the instructions that set and clear the source position.
class LineTracker {
public:
  explicit LineTracker(const Module &module) : module_(module) {}

  /// A line is more exact than a scope.
  [[nodiscard]] Instruction current() const { return line_ ? line_ : scope_; }

  void pass(Instruction instruction) {
    if (instruction.is(Op::Line))
      line_ = instruction;
    else if (instruction.is(Op::NoLine))
      line_ = {};
    else if (endsBlock(instruction.op()))
      line_ = scope_ = {};
    else if (instruction.is(Op::ExtInst))
      passDebugInstruction(instruction);
  }

private:
  void passDebugInstruction(Instruction call) {
    const InstructionSet set = module_.instructionSet(call[3]);
    if (set != InstructionSet::ShaderDebugInfo && set != InstructionSet::OpenCLDebugInfo)
      return;
    // The two sets share the numbers of their common instructions.
    switch (call.as<ShaderDebugInfo>(4)) {
    case ShaderDebugInfo::DebugLine: line_ = call; break;
    case ShaderDebugInfo::DebugNoLine: line_ = {}; break;
    case ShaderDebugInfo::DebugScope: scope_ = call; break;
    case ShaderDebugInfo::DebugNoScope: scope_ = {}; break;
    default: break;
    }
  }

  const Module &module_;
  Instruction line_, scope_;
};

std::vector<Place> findPlaces(const Module &module, std::span<const Offset> offsets) {
  std::vector<Place> places;
  places.reserve(offsets.size());
  Place place{};
  Offset followed = kHeaderWords;
  LineTracker lines(module);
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
    for (; followed < offset; followed += module.at(followed).size())
      lines.pass(module.at(followed));
    place.instruction = instruction;
    place.line = lines.current();
    while (places.size() < offsets.size() && offsets[places.size()] <= offset)
      places.push_back(place);
    if (places.size() == offsets.size())
      break;
  }
  // Offsets past the end belong to code that a pass appended.
  places.resize(offsets.size(), place);
  return places;
}

std::optional<SourceLocation> sourceOf(const Module &module, Instruction line) {
  auto at = [&](Id file, Word row, Word column) -> std::optional<SourceLocation> {
    const Instruction name = module.definition(file);
    if (!name.is(Op::String) || row == 0)
      return std::nullopt;
    return SourceLocation{std::string(name.string(2).substr(0, kLongestName)), row, column};
  };
  if (!line.is(Op::ExtInst))
    return at(line[1], line[2], line[3]);

  // The non-semantic set gives as constants the numbers that the OpenCL one gives as literals.
  const bool hasLiterals = module.instructionSet(line[3]) == InstructionSet::OpenCLDebugInfo;
  auto number = [&](Word word) {
    return hasLiterals ? word : static_cast<Word>(constantValue(module, word).value_or(0));
  };
  auto fileOf = [&](Id debugSource) { return module.definition(debugSource)[5]; };
  if (line.as<ShaderDebugInfo>(4) == ShaderDebugInfo::DebugLine)
    return at(fileOf(line[5]), number(line[6]), number(line[8]));
  const Instruction scope = module.definition(line[5]);
  if (scope.as<ShaderDebugInfo>(4) == ShaderDebugInfo::DebugFunction)
    return at(fileOf(scope[7]), number(scope[8]), number(scope[9]));
  if (scope.as<ShaderDebugInfo>(4) == ShaderDebugInfo::DebugLexicalBlock)
    return at(fileOf(scope[5]), number(scope[6]), number(scope[7]));
  return std::nullopt;
}

std::string operationOf(const Module &module, Instruction instruction) {
  if (instruction.isExtInst())
    if (const grammar::Entry *entry =
            grammar::instructionsOf(module.instructionSet(instruction[3])).find(instruction[4]))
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
  const Module &module = document.module();
  const Assembly *assembly = document.assembly();
  const std::vector<Place> places = findPlaces(module, sortedOffsets);
  std::unordered_set<Id> wanted;
  for (const Place &place : places) {
    wanted.insert(place.function[2]);
    const std::span<const Word> words = place.instruction.words();
    wanted.insert(words.begin(),
                  words.begin() + std::min<std::ptrdiff_t>(std::ssize(words), kLongestInstruction));
  }
  const Names names(module, wanted);
  LineCounter counter(assembly ? assembly->text() : "");

  std::vector<Use> uses;
  uses.reserve(places.size());
  for (const Place &place : places) {
    Use &use = uses.emplace_back(
        Use{.operation = operationOf(module, place.instruction),
            .index = place.index,
            .wordOffset = place.instruction ? module.offsetOf(place.instruction) : 0,
            .source = sourceOf(module, place.line)});
    if (place.function)
      use.function = names.given(place.function[2]).substr(0, kLongestName);
    if (place.function && use.function.empty())
      use.function =
          "%" + (assembly ? shortened(assembly->resultName(
                                assembly->statements()[place.functionIndex - 1], place.function))
                          : concat(place.function[2]));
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

std::vector<Offset> firstDependentsInFunctions(const Module &module, std::span<const Offset> uses) {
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
