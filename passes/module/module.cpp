#include "module/module.h"

#include "module/float_formats.h"
#include "spirv-legal/limits.h"
#include "support/text.h"

#include <array>
#include <unordered_set>

namespace spirv_legal {
namespace {

Traits traitsOfInteger(Word width) {
  switch (width) {
  case 4: return trait::kInt4;
  case 8: return trait::kInt8;
  case 16: return trait::kInt16;
  default: return 0;
  }
}

Traits traitsOfFloat(Instruction type) {
  const FloatFormat *format = floatFormatOf(type);
  if (format == &kHalfFormat)
    return trait::kHalf;
  if (format == &kBFloat16Format)
    return trait::kBFloat16;
  // The rules for narrower floats go by width, even for an encoding that the table lacks.
  switch (op::TypeFloat{type}.width()) {
  case 4: return trait::kFloat4;
  case 8: return trait::kFloat8;
  default: return 0;
  }
}

/// The word that names something which may be defined only later, or 0.
unsigned forwardReferenceAt(Op op) {
  switch (op) {
  case Op::Name:
  case Op::MemberName:
  case Op::Decorate:
  case Op::DecorateId:
  case Op::DecorateString:
  case Op::MemberDecorate:
  case Op::TypeForwardPointer: return 1;
  case Op::FunctionCall:
  case Op::ConstantFunctionPointerINTEL:
  case Op::GetKernelWorkGroupSize:
  case Op::GetKernelPreferredWorkGroupSizeMultiple:
  case Op::GetKernelMaxNumSubgroups: return 3;
  case Op::GetKernelNDrangeSubGroupCount:
  case Op::GetKernelNDrangeMaxSubGroupSize:
  case Op::GetKernelLocalSizeForSubgroupCount: return 4;
  case Op::EnqueueKernel: return 9;
  default: return 0;
  }
}

/// Looks past any padding.
void refuseSecondModule(std::span<const Word> words, Offset offset) {
  constexpr Word kSwappedMagicNumber = 0x03022307;
  const auto next = std::find_if(words.begin() + offset, words.end(), std::identity());
  if (next != words.end() && (*next == kMagicNumber || *next == kSwappedMagicNumber))
    fail(kSeveralModules, ": another starts at word ", next - words.begin());
}

constexpr Word kEarlyOpcodes = 512;

struct RoutineShape {
  /// The first word of the shortest such instruction. If the opcode is unknown, or record() wants
  /// it, its low half is another opcode's.
  Word leastFirstWord = 0;
  std::uint16_t resultAt = 0, referenceAt = 0;

  /// False too for some very long instructions, which spares a second comparison.
  [[nodiscard]] bool fits(Word first) const { return !((first - leastFirstWord) & 0x8000FFFF); }
};

std::array<RoutineShape, kEarlyOpcodes> routineShapes() {
  std::array<RoutineShape, kEarlyOpcodes> shapes;
  for (Word value = 0; value < kEarlyOpcodes; ++value) {
    const auto op = static_cast<Op>(value);
    const grammar::OpcodeShape shape = grammar::shapeOf(op);
    const bool isRecorded =
        (Op::Extension <= op && op <= Op::TypeForwardPointer && op != Op::ExtInst) ||
        op == Op::String || op == Op::Function || op == Op::FunctionEnd;
    shapes[value] = {firstWord(op, shape.leastWords) + (!shape.leastWords || isRecorded),
                     shape.resultAt, static_cast<std::uint16_t>(forwardReferenceAt(op))};
  }
  return shapes;
}

[[noreturn]] void refuseWordCount(Instruction instruction, Offset offset, std::size_t wordsLeft) {
  std::string name = grammar::nameOf(instruction.op());
  if (instruction.size() == 0)
    fail("the instruction at word ", offset, " has a word count of zero");
  if (instruction.size() > wordsLeft)
    fail("the module is truncated: ", name, " at word ", offset, " has ", instruction.size(),
         " words, but only ", wordsLeft, " remain");
  fail(name, " at word ", offset, " has a word count of ", instruction.size(),
       ", too few for its operands");
}

} // namespace

ModuleView::ModuleView(std::span<const Word> words, bool isVersionAssumed)
    : words_(words), isVersionAssumed_(isVersionAssumed) {
  checkHeader();
  // A bound may be far above the ids in use, so the tables start no larger than the module.
  definitions_.resize(std::clamp<std::size_t>(bound(), 1, words.size()));
  traits_.resize(definitions_.size());
  scan();
  checkComplete();
  checkForwardReferences();
  if (!firstFunction_)
    firstFunction_ = static_cast<Offset>(words.size());
}

void ModuleView::checkHeader() const {
  if (words_.size() < kHeaderWords)
    fail("the module is truncated: its header is incomplete");
  if (words_.size_bytes() > kMaxInputBytes)
    fail("the module is larger than the limit of ", kMaxInputBytes >> 20, " MiB");
  if (words_[0] != kMagicNumber)
    fail("not a SPIR-V module: its magic number is ", hex(words_[0], 8));
  if (words_[kVersionWord] != versionWord(version()) || version() > kLatestVersion)
    fail("unsupported SPIR-V version ", hex(words_[kVersionWord], 8), "; expected 1.0 to ",
         kLatestVersion.str());
  if (bound() > kMaxIdBound)
    fail("the id bound ", bound(), " is above the limit of ", kMaxIdBound);
}

void ModuleView::scan() {
  // Locals, because a store to the traits could alias any member.
  const Word *const words = words_.data();
  const std::size_t end = words_.size();
  Offset *definitions = definitions_.data();
  Traits *traits = traits_.data();
  std::size_t capacity = definitions_.size();
  std::size_t fulfilled = 0;
  static const std::array<RoutineShape, kEarlyOpcodes> kShapes = routineShapes();

  for (std::size_t offset = kHeaderWords, next = 0; offset < end; offset = next) {
    const Word first = words[offset];
    next = offset + (first >> 16);
    // Nearly every instruction is routine: early, well formed, and with at most a new id to note.
    const RoutineShape &shape = kShapes[first % kEarlyOpcodes];
    if (shape.fits(first) && next < end) [[likely]] {
      if (shape.referenceAt) [[unlikely]]
        noteReference(Instruction(words + offset), shape.referenceAt);
      if (!shape.resultAt)
        continue;
      const Id id = words[offset + shape.resultAt];
      // Without a result type this is the id itself, which has no traits yet.
      const Id type = words[offset + 1];
      if (id && id < capacity && type < capacity && definitions[id] <= kExpected) [[likely]] {
        fulfilled += definitions[id] == kExpected;
        definitions[id] = offset;
        traits[id] = traits[type];
        continue;
      }
    }
    scanWithCare(offset);
    definitions = definitions_.data();
    traits = traits_.data();
    capacity = definitions_.size();
  }
  unfulfilled_ -= fulfilled;
}

inline void ModuleView::noteReference(Instruction instruction, unsigned at) {
  expectDefinition(instruction[at]);
  const bool isMember = instruction.is(Op::MemberDecorate);
  if (!isMember && !instruction.is(Op::Decorate))
    return;
  const Word decoration =
      instruction[isMember ? op::MemberDecorate::kDecorationAt : op::Decorate::kDecorationAt];
  decorations_.set(decoration % decorations_.size());
  firstDecoration_ = std::min(firstDecoration_, offsetOf(instruction));
}

void ModuleView::expectDefinition(Id id) {
  const bool isListed = id < definitions_.size();
  if (isListed && definitions_[id])
    return;
  ++unfulfilled_;
  if (isListed)
    definitions_[id] = kExpected;
}

[[gnu::noinline]] void ModuleView::scanWithCare(Offset offset) {
  const Instruction instruction = at(offset);
  const std::size_t wordsLeft = words_.size() - offset;
  const grammar::OpcodeShape shape = grammar::shapeOf(instruction.op());
  refuseSecondModule(words_, offset);
  if (instruction.size() == 0 || instruction.size() > wordsLeft ||
      instruction.size() < shape.leastWords)
    refuseWordCount(instruction, offset, wordsLeft);
  if (shape.resultAt) {
    const Id id = instruction.result();
    makeRoomFor(id, offset);
    unfulfilled_ -= definitions_[id] == kExpected;
    definitions_[id] = offset;
    traits_[id] = traits(instruction.resultType());
  }
  if (const unsigned referenceAt = forwardReferenceAt(instruction.op()))
    noteReference(instruction, referenceAt);
  record(instruction);
}

void ModuleView::makeRoomFor(Id id, Offset offset) {
  if (id == 0 || id >= bound())
    fail("the result id ", id, " at word ", offset, " is outside the id bound ", bound());
  if (definition(id))
    fail("the id ", id, " is defined twice, at words ", definitions_[id], " and ", offset);
  if (id >= definitions_.size()) {
    definitions_.resize(std::min(bound(), 2 * id));
    traits_.resize(definitions_.size());
  }
}

void ModuleView::record(Instruction instruction) {
  switch (instruction.op()) {
  case Op::Capability:
    declarations_.capabilities.insert(instruction.as<Capability>(1));
    return declaring_.push_back(instruction);
  case Op::Extension:
    declarations_.extensions.emplace(instruction.string(1));
    return declaring_.push_back(instruction);
  case Op::ConditionalCapabilityINTEL:
  case Op::ConditionalExtensionINTEL: return declaring_.push_back(instruction);
  case Op::ExtInstImport:
    imports_[instruction[1]] = grammar::instructionSetNamed(instruction.string(2));
    return;
  case Op::MemoryModel:
    if (memoryModel_)
      fail(kSeveralModules, ": there is a second OpMemoryModel at word ", offsetOf(instruction));
    memoryModel_ = instruction;
    return;
  case Op::String: hasStrings_ = true; return;
  case Op::EntryPoint: return entryPoints_.push_back(instruction);
  case Op::Function:
    if (!firstFunction_)
      firstFunction_ = offsetOf(instruction);
    inFunction_ = true;
    return;
  case Op::FunctionEnd: inFunction_ = false; return;
  case Op::TypeForwardPointer:
    types_.try_emplace(instruction[1], TypeFacts{.isForwardPointer = true});
    return;
  case Op::TypeInt: return recordType(instruction, {}, traitsOfInteger(instruction[2]));
  case Op::TypeFloat: return recordType(instruction, {}, traitsOfFloat(instruction));
  case Op::TypeUntypedPointerKHR: return recordType(instruction, {}, trait::kPointer);
  case Op::TypePointer:
    return recordType(instruction, instruction.wordsFrom(3).first(1), trait::kPointer);
  case Op::TypeStruct: return recordType(instruction, instruction.wordsFrom(2), 0);
  case Op::TypeVector:
  case Op::TypeVectorIdEXT:
  case Op::TypeMatrix:
  case Op::TypeArray:
  case Op::TypeRuntimeArray:
  case Op::TypeCooperativeMatrixKHR:
  case Op::TypeCooperativeMatrixNV:
    return recordType(instruction, instruction.wordsFrom(2).first(1), 0);
  default: return;
  }
}

void ModuleView::recordType(Instruction type, std::span<const Word> parts, Traits own) {
  const Id id = type[1];
  TypeFacts facts = types_[id];
  Traits held = own;
  Traits reachable = own;
  for (Id part : parts) {
    auto known = types_.find(part);
    const bool isForward = known != types_.end() && known->second.isForwardPointer;
    if (part == id || (!definition(part) && !isForward))
      fail("the type ", id, " at word ", offsetOf(type), " is cyclic or out of order: it uses ",
           part, " before that is defined");
    held |= isForward ? trait::kPointer : traits(part);
    if (known != types_.end()) {
      reachable |= known->second.reachable;
      facts.depth = std::max(facts.depth, known->second.depth + 1);
    }
  }
  if (facts.depth > kMaxTypeDepth)
    fail("the type ", id, " is nested deeper than the limit of ", kMaxTypeDepth);
  if (facts.isForwardPointer && own != trait::kPointer)
    fail("the type ", id, " is cyclic: it was declared as a forward pointer, but is no pointer");
  facts.reachable = facts.isForwardPointer ? own : reachable;
  types_[id] = facts;
  traits_[id] = own == trait::kPointer ? own : held;
  allTraits_ |= own;
}

void ModuleView::checkComplete() const {
  if (inFunction_)
    fail("the module is truncated: its last function has no OpFunctionEnd");
  if (!memoryModel_)
    fail("the module is truncated or incomplete: it has no OpMemoryModel");
  for (Instruction entryPoint : entryPoints_)
    if (!definition(entryPoint[2]))
      fail("the module is truncated or incomplete: the entry point ", quote(entryPoint.string(3)),
           " has no function");
}

/// A cut between two functions, or two globals, shows only in what the rest still refers to.
void ModuleView::checkForwardReferences() const {
  if (unfulfilled_ == 0)
    return;
  // An instruction that we don't know has its result, if any, in one of its first two operands.
  std::unordered_set<Id> mayBeDefined;
  for (Instruction instruction : instructions())
    if (!grammar::find(instruction.op()))
      mayBeDefined.insert({instruction[1], instruction[2]});
  for (Instruction user : instructions())
    if (const unsigned at = forwardReferenceAt(user.op());
        at && !definition(user[at]) && (!user[at] || !mayBeDefined.contains(user[at])))
      fail("the module is truncated or incomplete: ", grammar::nameOf(user.op()), " at word ",
           offsetOf(user), " refers to the id ", user[at], ", which is never defined");
}

InstructionSet ModuleView::instructionSet(Id import) const {
  auto found = imports_.find(import);
  return found == imports_.end() ? InstructionSet::Unknown : found->second;
}

Traits ModuleView::reachableTraits(Id type) const {
  auto found = types_.find(type);
  return found == types_.end() ? 0 : found->second.reachable;
}

} // namespace spirv_legal
