#include "transforms/prune_debug.h"

#include "grammar/extended_accessors.h"
#include "module/references.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

using Node = ReferenceGraph::Node;
using Kind = ReferenceGraph::Kind;
/// The debug sets number the instructions that they share alike.
using Debug = ShaderDebugInfo;

/// Whether it declares a type that some target may lack.
bool isDemandingType(Instruction type) {
  if (type.is(Op::TypeInt) || type.is(Op::TypeFloat))
    return op::TypeInt{type}.width() != 32;
  return type.opClass() == OpClass::TypeDeclaration && !type.is(Op::TypeVoid) &&
         !type.is(Op::TypeBool);
}

class DebugMarker {
public:
  DebugMarker(const ModuleView &module, std::vector<bool> &isLive)
      : module_(module), graph_(module.references()), isLive_(isLive),
        isNonSemantic_(graph_.nodeCount()), isReferenced_(graph_.nodeCount()) {
    for (Node node = 0; node < graph_.nodeCount(); ++node) {
      isNonSemantic_[node] = isNonSemantic(module, graph_.definitionOf(node));
      isReferenced_[node] = !graph_.predecessors()[node].empty();
      if (isNonSemantic_[node])
        globals_.push_back(node);
    }
  }

  SurvivingDebugInfo run() {
    isGone_ = deadDependents([&](Node node) {
      return graph_.kindOf(node) == Kind::Function || isVariable(graph_.definitionOf(node));
    });
    isDemanding_ =
        deadDependents([&](Node node) { return isDemandingType(graph_.definitionOf(node)); });
    connect();
    std::vector<Node> seeds = readFunctions();
    for (Node node : globals_)
      if (isAnchored(node))
        seeds.push_back(node);
    keep(seeds);
    keepLocalVariables();
    keepUnreferenced();
    keepSourceContinuations();
    return std::move(result_);
  }

private:
  [[nodiscard]] bool hasLiteralOperands(op::ExtInst instruction) const {
    const InstructionSet set = module_.instructionSet(instruction.set());
    return set == InstructionSet::OpenCLDebugInfo || set == InstructionSet::DebugInfo;
  }

  [[nodiscard]] std::optional<Debug> debugOpOf(Instruction instruction) const {
    const op::ExtInst extended{instruction};
    const op::ExtInstImport import{module_.definition(extended.set())};
    if (hasLiteralOperands(extended) || import.name().starts_with("NonSemantic.Shader.DebugInfo."))
      return static_cast<Debug>(extended.instruction());
    return std::nullopt;
  }
  [[nodiscard]] std::optional<Debug> debugOpOf(Node node) const {
    return debugOpOf(graph_.definitionOf(node));
  }

  /// The word that holds the code or the value that a debug instruction describes, or 0.
  [[nodiscard]] unsigned describedAt(Instruction instruction) const {
    const bool hasLiterals = hasLiteralOperands({instruction});
    switch (debugOpOf(instruction).value_or(Debug::DebugInfoNone)) {
    case Debug::DebugFunction: return hasLiterals ? opencl_debug::DebugFunction::kFunctionAt : 0;
    case Debug::DebugGlobalVariable: return shader_debug::DebugGlobalVariable::kVariableAt;
    case Debug::DebugDeclare: return shader_debug::DebugDeclare::kVariableAt;
    case Debug::DebugValue: return shader_debug::DebugValue::kValueAt;
    case Debug::DebugTypeTemplateParameter:
      return shader_debug::DebugTypeTemplateParameter::kValueAt;
    case Debug::DebugTypeMember:
      return hasLiterals ? opencl_debug::DebugTypeMember::kValueAt
                         : shader_debug::DebugTypeMember::kValueAt;
    default: return 0;
    }
  }

  /// A value isn't worth a capability that the code no longer needs.
  [[nodiscard]] bool losesWhatItDescribes(Instruction instruction) const {
    const unsigned at = describedAt(instruction);
    const Node described = at ? graph_.nodeOf(instruction[at]) : ReferenceGraph::kModule;
    return isGone_[described] || isDemanding_[described];
  }

  /// How an instruction that others refer to can stay without what it describes.
  [[nodiscard]] std::optional<SurvivingDebugInfo::Omission>
  omissionIn(Instruction instruction) const {
    const unsigned at = describedAt(instruction);
    const std::optional<Debug> debugOp = debugOpOf(instruction);
    if (debugOp == Debug::DebugTypeMember)
      return {{at, false}};
    // What is shorter than a DebugInfoNone can't make room for one.
    if ((debugOp == Debug::DebugFunction || debugOp == Debug::DebugTypeTemplateParameter) &&
        module_.definition(instruction[at]).size() >= op::ExtInst::kArgumentsAt)
      return {{at, true}};
    return std::nullopt;
  }

  /// The dead semantic nodes that are, or that need, one of the dead nodes that `matches` picks.
  template <typename Predicate>
  [[nodiscard]] std::vector<bool> deadDependents(const Predicate &matches) const {
    std::vector<Node> seeds;
    std::vector<bool> passed(graph_.nodeCount());
    for (Node node = 0; node < graph_.nodeCount(); ++node) {
      passed[node] = isLive_[node] || isNonSemantic_[node];
      if (matches(node))
        seeds.push_back(node);
    }
    std::vector<bool> found(graph_.nodeCount());
    graph_.predecessors().flood(seeds, passed, [&](Node node) {
      found[node] = true;
      return true;
    });
    return found;
  }

  /// Finds what each dead node needs in order to stay, and which nodes therefore can't.
  void connect() {
    std::vector<Adjacency::Edge> edges;
    std::vector<Node> gone;
    for (Node node = 0; node < graph_.nodeCount(); ++node) {
      if (isLive_[node])
        continue;
      const Instruction instruction = graph_.definitionOf(node);
      Node omitted = ReferenceGraph::kModule;
      if (isGone_[node]) {
        gone.push_back(node);
      } else if (isNonSemantic_[node] && losesWhatItDescribes(instruction)) {
        if (const auto omission = omissionIn(instruction)) {
          result_.omissions.emplace(module_.offsetOf(instruction), *omission);
          omitted = graph_.nodeOf(instruction[omission->at]);
          forEachPossibleId(module_, instruction, [&](unsigned at) {
            if (at != omission->at)
              edges.push_back({node, graph_.nodeOf(instruction[at])});
          });
        } else if (debugOpOf(node) != Debug::DebugTypeTemplateParameter) {
          gone.push_back(node);
        }
      }
      for (Node needed : graph_.successors()[node])
        if (needed != omitted)
          edges.push_back({node, needed});
    }
    needs_ = Adjacency(graph_.nodeCount(), edges, Adjacency::Direction::Forward);
    neededBy_ = Adjacency(graph_.nodeCount(), edges, Adjacency::Direction::Backward);
    isGone_.assign(graph_.nodeCount(), false);
    neededBy_.flood(gone, isGone_);
  }

  /// Returns what the lines and the non-semantic instructions of live functions need.
  std::vector<Node> readFunctions() {
    std::vector<Node> needed;
    std::vector<Node> operands;
    for (const ReferenceGraph::Piece &piece : graph_.pieces()) {
      if (!graph_.isFunction(piece))
        continue;
      for (Instruction instruction : graph_.instructionsOf(piece)) {
        if (!isLine(instruction) && !isNonSemantic(module_, instruction))
          continue;
        bool stays =
            isLive_[piece.owner] && (isLine(instruction) || !losesWhatItDescribes(instruction));
        operands.clear();
        forEachPossibleId(module_, instruction, [&](unsigned at) {
          const Node operand = graph_.nodeOf(instruction[at]);
          operands.push_back(operand);
          isReferenced_[operand] = true;
          stays = stays && !isGone_[operand] && !result_.removedLocals.contains(instruction[at]);
        });
        std::ranges::copy(operands, std::back_inserter(stays ? needed : abandoned_));
        if (!stays && isLive_[piece.owner] && instruction.result())
          result_.removedLocals.insert(instruction.result());
      }
    }
    return needed;
  }

  /// Whether it describes the whole module, or a function or a variable that stays.
  [[nodiscard]] bool isAnchored(Node node) const {
    return debugOpOf(node) == Debug::DebugCompilationUnit ||
           std::ranges::any_of(needs_[node], [&](Node needed) {
             return graph_.kindOf(needed) == Kind::Function ||
                    isVariable(graph_.definitionOf(needed));
           });
  }

  void keep(std::vector<Node> seeds) {
    std::erase_if(seeds, [&](Node node) { return isGone_[node]; });
    needs_.flood(seeds, isLive_);
  }

  /// A scope that stays keeps its variables, even those that no longer have a value.
  void keepLocalVariables() {
    std::vector<Node> seeds;
    for (Node node : globals_)
      if (debugOpOf(node) == Debug::DebugLocalVariable &&
          isLive_[graph_.nodeOf(
              shader_debug::DebugLocalVariable{graph_.definitionOf(node)}.parent())])
        seeds.push_back(node);
    keep(seeds);
  }

  /// What nothing refers to stands for itself, like a macro or an imported entity.
  /// It stays, unless it is debug information that builds on that of dropped code.
  void keepUnreferenced() {
    for (Node node : globals_)
      if (isGone_[node] || debugOpOf(node) == Debug::DebugFunction)
        abandoned_.push_back(node);
    std::vector<Node> ofDroppedCode;
    std::vector<bool> passed = isLive_;
    needs_.flood(abandoned_, passed, [&](Node node) {
      if (isNonSemantic_[node])
        ofDroppedCode.push_back(node);
      return isNonSemantic_[node];
    });
    std::vector<bool> buildsOnDropped(graph_.nodeCount());
    neededBy_.flood(ofDroppedCode, buildsOnDropped);

    std::vector<Node> seeds;
    for (Node node : globals_) {
      const std::optional<Debug> debugOp = debugOpOf(node);
      if (!isReferenced_[node] && debugOp != Debug::DebugSourceContinued &&
          !(debugOp && buildsOnDropped[node]))
        seeds.push_back(node);
    }
    keep(seeds);
  }

  void keepSourceContinuations() {
    std::vector<Node> seeds;
    bool sourceStays = false;
    for (Node node : globals_)
      if (debugOpOf(node) == Debug::DebugSource)
        sourceStays = isLive_[node];
      else if (debugOpOf(node) == Debug::DebugSourceContinued && sourceStays)
        seeds.push_back(node);
    keep(seeds);
  }

  const ModuleView &module_;
  const ReferenceGraph &graph_;
  std::vector<bool> &isLive_;
  std::vector<bool> isNonSemantic_, isReferenced_;
  /// Dead nodes that can't be brought back, and those that would bring a demanding type back.
  std::vector<bool> isGone_, isDemanding_;
  /// The non-semantic instructions outside the functions, in module order.
  std::vector<Node> globals_;
  /// What the instructions that go referred to.
  std::vector<Node> abandoned_;
  Adjacency needs_, neededBy_;
  SurvivingDebugInfo result_;
};

} // namespace

SurvivingDebugInfo markDebugInfo(const ModuleView &module, std::vector<bool> &isLive) {
  return DebugMarker(module, isLive).run();
}

} // namespace spirv_legal
