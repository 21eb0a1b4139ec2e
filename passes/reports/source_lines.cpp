#include "reports/source_lines.h"

#include "grammar/extended_accessors.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

using namespace shader_debug;

/// Bounds the work for each position, and ends a chain that loops.
constexpr unsigned kDeepestInlining = 128;

// The OpenCL set shares the numbers and the layouts of the instructions that are read here.
static_assert(opencl_debug::DebugCompilationUnit::kSourceAt == DebugCompilationUnit::kSourceAt &&
              opencl_debug::DebugSource::kFileAt == DebugSource::kFileAt &&
              opencl_debug::DebugFunction::kColumnAt == DebugFunction::kColumnAt &&
              opencl_debug::DebugLexicalBlock::kColumnAt == DebugLexicalBlock::kColumnAt &&
              opencl_debug::DebugScope::kInlinedAtAt == DebugScope::kInlinedAtAt &&
              opencl_debug::DebugInlinedAt::kInlinedAt == DebugInlinedAt::kInlinedAt);

/// DebugInfoNone for anything but debug information.
ShaderDebugInfo debugOp(const ModuleView &module, Instruction instruction) {
  if (!instruction.isExtInst())
    return ShaderDebugInfo::DebugInfoNone;
  const InstructionSet set = extendedSetOf(module, instruction);
  return set == InstructionSet::ShaderDebugInfo || set == InstructionSet::OpenCLDebugInfo
             ? extendedOp<ShaderDebugInfo>(instruction)
             : ShaderDebugInfo::DebugInfoNone;
}

bool endsBlock(Op op) {
  return (Op::Branch <= op && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::FunctionEnd;
}

std::string_view folderOf(std::string_view file) {
  if (file.starts_with("./"))
    file.remove_prefix(2);
  const std::size_t slash = file.find_last_of("/\\");
  return file.substr(0, slash == std::string_view::npos ? 0 : slash + 1);
}

} // namespace

void LineState::pass(const ModuleView &module, Instruction instruction) {
  if (instruction.is(Op::Line))
    line = instruction;
  else if (instruction.is(Op::NoLine))
    line = {};
  else if (endsBlock(instruction.op()))
    line = scope = {};
  switch (debugOp(module, instruction)) {
  case ShaderDebugInfo::DebugLine: line = instruction; break;
  case ShaderDebugInfo::DebugNoLine: line = {}; break;
  case ShaderDebugInfo::DebugScope: scope = instruction; break;
  case ShaderDebugInfo::DebugNoScope: scope = {}; break;
  default: break;
  }
}

SourceMap::SourceMap(const ModuleView &module) : module_(module) {
  if (!module.hasStrings())
    return;
  for (Instruction global : module.globals())
    if (debugOp(module, global) == ShaderDebugInfo::DebugCompilationUnit)
      if (const std::string_view name = nameOf(fileOf(DebugCompilationUnit{global}.source()));
          !name.empty())
        ownFolders_.insert(folderOf(name));
}

/// The non-semantic set gives as constants the numbers that the OpenCL one gives as literals.
Word SourceMap::numberOf(Instruction debug, Word operand) const {
  return extendedSetOf(module_, debug) == InstructionSet::OpenCLDebugInfo
             ? operand
             : static_cast<Word>(constantValue(module_, operand).value_or(0));
}

/// SPIRV-LLVM-Translator gives DebugLine the OpString itself in place of a DebugSource.
Id SourceMap::fileOf(Id source) const {
  const Instruction definition = module_.definition(source);
  return definition.is(Op::String) ? source : DebugSource{definition}.file();
}

std::string_view SourceMap::nameOf(Id file) const {
  const Instruction name = module_.definition(file);
  if (!name.is(Op::String))
    return {};
  const std::string_view bytes =
      bytesOf(name.wordsFrom(op::String::kStringAt)).substr(0, kLongestSharedName);
  return bytes.substr(0, bytes.find('\0'));
}

SourceMap::Position SourceMap::startOf(Id scope) const {
  const Instruction definition = module_.definition(scope);
  auto start = [&](auto debug) {
    return Position{fileOf(debug.source()), numberOf(definition, debug.line()),
                    numberOf(definition, debug.column())};
  };
  switch (debugOp(module_, definition)) {
  case ShaderDebugInfo::DebugFunction: return start(DebugFunction{definition});
  case ShaderDebugInfo::DebugLexicalBlock: return start(DebugLexicalBlock{definition});
  case ShaderDebugInfo::DebugLexicalBlockDiscriminator:
    return {.file = fileOf(DebugLexicalBlockDiscriminator{definition}.source())};
  default: return {};
  }
}

/// A line is more exact than a scope. Compilers give line 0 to code that belongs to no one line.
SourceMap::Position SourceMap::innermost(const LineState &state) const {
  Position position;
  if (const op::Line line{state.line}; state.line.is(Op::Line))
    position = {line.file(), line.line(), line.column()};
  else if (const DebugLine debug{state.line}; state.line)
    position = {fileOf(debug.source()), numberOf(state.line, debug.lineStart()),
                numberOf(state.line, debug.columnStart())};
  return position.line ? position : startOf(DebugScope{state.scope}.scope());
}

bool SourceMap::isOwn(Position position) {
  if (position.line == 0)
    return false;
  const auto [known, isNew] = isOwnFile_.try_emplace(position.file);
  if (isNew) {
    const std::string_view name = nameOf(position.file);
    known->second = !name.empty() && ownFolders_.contains(folderOf(name));
  }
  return known->second;
}

std::optional<SourceMap::Position> SourceMap::ownPosition(const LineState &state) {
  Position position = innermost(state);
  Instruction site = module_.definition(DebugScope{state.scope}.inlinedAt());
  for (unsigned depth = 0; !isOwn(position); ++depth) {
    if (depth == kDeepestInlining || debugOp(module_, site) != ShaderDebugInfo::DebugInlinedAt)
      return std::nullopt;
    // Revision 200 has a column where the others have the scope, and the rest one word later.
    const auto column = constantValue(module_, site[DebugInlinedAt::kScopeAt]);
    const unsigned shift = column ? 1 : 0;
    position = {startOf(site[DebugInlinedAt::kScopeAt + shift]).file,
                numberOf(site, DebugInlinedAt{site}.line()), static_cast<Word>(column.value_or(0))};
    site = module_.definition(site[DebugInlinedAt::kInlinedAt + shift]);
  }
  return position;
}

std::unordered_map<Id, SourceMap::Position> SourceMap::findOwnCallSites() {
  std::vector<std::pair<Id, Position>> arrivals;
  std::unordered_map<Id, std::vector<Id>> callees;
  std::unordered_set<Id> ownFunctions;
  LineState state;
  Id function = 0;
  for (Instruction instruction : module_.from(module_.firstFunction())) {
    state.pass(module_, instruction);
    if (instruction.is(Op::Function)) {
      function = instruction.result();
    } else if (instruction.is(Op::FunctionCall)) {
      const Id callee = op::FunctionCall{instruction}.function();
      if (const std::optional<Position> position = ownPosition(state))
        arrivals.emplace_back(callee, *position);
      else
        callees[function].push_back(callee);
    }
    if (isOwn(innermost(state)))
      ownFunctions.insert(function);
  }

  std::unordered_map<Id, Position> sites;
  for (std::size_t next = 0; next < arrivals.size(); ++next) {
    const auto [reached, site] = arrivals[next];
    if (!ownFunctions.contains(reached) && sites.emplace(reached, site).second)
      for (Id callee : callees[reached])
        arrivals.emplace_back(callee, site);
  }
  return sites;
}

std::optional<SourceLocation> SourceMap::sourceOf(const LineState &state, Id function) {
  std::optional<Position> own = ownPosition(state);
  if (!own && function && !ownFolders_.empty()) {
    if (!ownCallSites_)
      ownCallSites_ = findOwnCallSites();
    if (const auto site = ownCallSites_->find(function); site != ownCallSites_->end())
      own = site->second;
  }
  const Position position = own ? *own : innermost(state);
  if (position.line == 0 || !module_.definition(position.file).is(Op::String))
    return std::nullopt;
  return SourceLocation{std::string(nameOf(position.file)), position.line, position.column};
}

} // namespace spirv_legal
