#include "reports/source_lines.h"

#include "module/types.h"

namespace spirv_legal {
namespace {

bool endsBlock(Op op) {
  return (Op::Branch <= op && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::FunctionEnd;
}

} // namespace

void LineTracker::pass(Instruction instruction) {
  if (instruction.is(Op::Line))
    line_ = instruction;
  else if (instruction.is(Op::NoLine))
    line_ = {};
  else if (endsBlock(instruction.op()))
    line_ = scope_ = {};
  else if (instruction.is(Op::ExtInst))
    passDebugInstruction(instruction);
}

void LineTracker::passDebugInstruction(Instruction call) {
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

std::optional<SourceLocation> sourceOf(const ModuleView &module, Instruction line) {
  auto at = [&](Id file, Word row, Word column) -> std::optional<SourceLocation> {
    const Instruction name = module.definition(file);
    if (!name.is(Op::String) || row == 0)
      return std::nullopt;
    return SourceLocation{std::string(name.string(2).substr(0, kLongestSharedName)), row, column};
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

} // namespace spirv_legal
