#include "containers/embedded_layout.h"

#include "grammar/grammar.h"

#include <algorithm>
#include <string_view>

namespace spirv_legal::containers {
namespace {

using Section = Layout::Section;

Op opcodeIn(Word first) { return static_cast<Op>(first & 0xFFFF); }

/// Nothing for an instruction that only a function or a graph holds.
std::optional<Section> sectionOf(const grammar::Entry &entry) {
  switch (static_cast<Op>(entry.value)) {
  case Op::Capability:
  case Op::ConditionalCapabilityINTEL: return Section::Capabilities;
  case Op::Extension:
  case Op::ConditionalExtensionINTEL: return Section::Extensions;
  case Op::ExtInstImport: return Section::Imports;
  case Op::MemoryModel:
  case Op::SamplerImageAddressingModeNV: return Section::MemoryModel;
  case Op::EntryPoint:
  case Op::ConditionalEntryPointINTEL: return Section::EntryPoints;
  case Op::ExecutionMode:
  case Op::ExecutionModeId: return Section::Modes;
  case Op::Name:
  case Op::MemberName: return Section::Names;
  case Op::ModuleProcessed: return Section::Processes;
  case Op::Variable:
  case Op::UntypedVariableKHR:
  case Op::Undef:
  case Op::PoisonKHR:
  case Op::ExtInst:
  case Op::ExtInstWithForwardRefsKHR:
  case Op::AsmTargetINTEL:
  case Op::AsmINTEL:
  case Op::AliasDomainDeclINTEL:
  case Op::AliasScopeDeclINTEL:
  case Op::AliasScopeListDeclINTEL:
  case Op::ConditionalCopyObjectINTEL: return Section::Globals;
  case Op::Function:
  case Op::GraphARM:
  case Op::GraphEntryPointARM: return Section::Definitions;
  default: break;
  }
  if (entry.opClass == OpClass::Debug)
    return Section::Sources;
  if (entry.opClass == OpClass::Annotation)
    return Section::Annotations;
  // The grammar's classes leave out many vendors' types and constants.
  const std::string_view name = entry.name();
  if (name.starts_with("OpType") || name.find("Constant") != std::string_view::npos)
    return Section::Globals;
  return std::nullopt;
}

bool hasSoundLength(const grammar::Entry &entry, std::size_t count) {
  const bool isFixed = std::ranges::all_of(entry.operands(), [](grammar::OperandSpec operand) {
    return operand.quantifier == grammar::Quantifier::One &&
           (grammar::kindInfo(operand.kind).category == grammar::Category::Id ||
            operand.kind == OperandKind::LiteralInteger || operand.kind == OperandKind::Capability);
  });
  const std::size_t least = grammar::shapeOf(static_cast<Op>(entry.value)).leastWords;
  return isFixed && !entry.unofficial ? count == least : count >= least;
}

} // namespace

bool Layout::canStartWith(Word first) {
  const grammar::Entry *entry = grammar::find(opcodeIn(first));
  return entry && hasSoundLength(*entry, first >> 16) &&
         sectionOf(*entry).value_or(Section::Definitions) <= Section::MemoryModel;
}

Layout::Step Layout::take(std::span<const Word> words) {
  const Op op = opcodeIn(words[0]);
  if (bodyEnd_)
    return takeInBody(op, words);
  const grammar::Entry *entry = grammar::find(op);
  if (!entry)
    return takeUnknown(words);
  if (op == Op::Line || op == Op::NoLine || op == Op::Nop) {
    const bool isSound = op != Op::Nop && hasSoundLength(*entry, words.size()) &&
                         (op == Op::NoLine || defined_.contains(words[1]));
    return isSound && isPastPreamble() && !inDoubt_ ? Step::Belongs : Step::Undecided;
  }

  const std::optional<Section> section = sectionOf(*entry);
  if (!section || !hasSoundLength(*entry, words.size()) || !hasSoundOperands(op, words)) {
    inDoubt_ = true;
    return takeStrange(words);
  }
  strangeWords_ = 0;
  if (op == Op::Function || op == Op::GraphARM) {
    record(op, words);
    bodyEnd_ = op == Op::Function ? Op::FunctionEnd : Op::GraphEndARM;
    return Step::Undecided;
  }
  // Non-semantic instructions may also stand between the functions and after them.
  const bool isFree = op == Op::ExtInst || op == Op::ExtInstWithForwardRefsKHR;
  // Tools disagree on whether these go before the decorations that name them.
  const bool isAlias = op == Op::AliasDomainDeclINTEL || op == Op::AliasScopeDeclINTEL ||
                       op == Op::AliasScopeListDeclINTEL;
  inDoubt_ |= (*section < section_ && !isFree) || (op == Op::MemoryModel && isPastPreamble());
  if (!isAlias)
    section_ = std::max(section_, *section);
  record(op, words);
  return inDoubt_ ? Step::Undecided : Step::Belongs;
}

Layout::Step Layout::takeInBody(Op op, std::span<const Word> words) {
  if (op == bodyEnd_ && words.size() == 1) {
    bodyEnd_.reset();
    inDoubt_ = false;
    section_ = Section::Definitions;
    return Step::Belongs;
  }
  if (op == Op::Function || op == Op::MemoryModel)
    return Step::Stop;
  if (words.size() >= grammar::shapeOf(op).leastWords)
    record(op, words);
  return Step::Undecided;
}

Layout::Step Layout::takeUnknown(std::span<const Word> words) {
  if (inDoubt_ || section_ == Section::Definitions)
    return takeStrange(words);
  hasUnknown_ = true;
  // It looks like a new kind of type or constant. Its result is a guess, so it isn't recorded.
  const bool defines = (words.size() > 1 && isFresh(words[1])) ||
                       (words.size() > 2 && defined_.contains(words[1]) && isFresh(words[2]));
  if (!defines || !isPastPreamble())
    return takeStrange(words);
  strangeWords_ = 0;
  return Step::Belongs;
}

// Text and random bytes read as an endless chain of long, unknown instructions.
Layout::Step Layout::takeStrange(std::span<const Word> words) {
  constexpr std::size_t kMaxStrangeWords = 1U << 18;
  strangeWords_ += words.size();
  return strangeWords_ > kMaxStrangeWords ? Step::Stop : Step::Undecided;
}

bool Layout::hasSoundOperands(Op op, std::span<const Word> words) const {
  const unsigned resultAt = grammar::shapeOf(op).resultAt;
  if (resultAt != 0 && !isFresh(words[resultAt]))
    return false;
  if (resultAt == 2 && !(hasUnknown_ ? isInBound(words[1]) : defined_.contains(words[1])))
    return false;
  if (op == Op::Function)
    return words.size() == 5 && signatures_.contains(words.back());
  if (op == Op::EntryPoint)
    return isInBound(words[2]);
  const std::span<const grammar::OperandSpec> operands = grammar::find(op)->operands();
  return words.size() == 1 || operands.empty() || operands[0].kind != OperandKind::IdRef ||
         isInBound(words[1]);
}

void Layout::record(Op op, std::span<const Word> words) {
  if (const unsigned resultAt = grammar::shapeOf(op).resultAt)
    defined_.insert(words[resultAt]);
  if (op == Op::TypeFunction)
    signatures_.insert(words[1]);
  else if (op == Op::FunctionCall)
    called_.push_back(words[3]);
  else if (inDoubt_)
    return;
  else if (op == Op::Capability)
    isLibrary_ |= static_cast<Capability>(words[1]) == Capability::Linkage;
  else if (op == Op::EntryPoint)
    called_.push_back(words[2]);
  else if (op == Op::GraphEntryPointARM)
    called_.push_back(words[1]);
  else if (op == Op::Name || op == Op::Decorate)
    described_.push_back(words[1]);
}

bool Layout::isWhole() const {
  const auto isDefined = [this](Id id) { return defined_.contains(id); };
  if (bodyEnd_ || !isPastPreamble() || !std::ranges::all_of(called_, isDefined))
    return false;
  if (section_ < Section::Globals && !isLibrary_)
    return false;
  // Compilers leave names of deleted values behind, so those count only where nothing else tells.
  return section_ == Section::Definitions || hasUnknown_ ||
         std::ranges::all_of(described_, isDefined);
}

} // namespace spirv_legal::containers
