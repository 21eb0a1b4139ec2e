// Finds the roots, nodes and edges of a ReferenceGraph.
#include "module/decorations.h"
#include "module/reference_graph.h"
#include "module/references.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

bool isContinuation(Instruction instruction) {
  return instruction.is(Op::TypeStructContinuedINTEL) ||
         instruction.is(Op::ConstantCompositeContinuedINTEL) ||
         instruction.is(Op::SpecConstantCompositeContinuedINTEL);
}

ExecutionModel modelOf(Instruction entryPoint) {
  return entryPoint.is(Op::EntryPoint)
             ? op::EntryPoint{entryPoint}.executionModel()
             : op::ConditionalEntryPointINTEL{entryPoint}.executionModel();
}

bool hasWorkGroups(ExecutionModel model) {
  return model == ExecutionModel::GLCompute || model == ExecutionModel::Kernel ||
         model == ExecutionModel::TaskNV || model == ExecutionModel::MeshNV ||
         model == ExecutionModel::TaskEXT || model == ExecutionModel::MeshEXT;
}

} // namespace

class ReferenceGraph::Builder {
public:
  explicit Builder(ReferenceGraph &graph) : graph_(graph), module_(graph.module_) {}

  void run() {
    graph_.nodes_.assign(kFirstRoot, {Kind::Other});
    cutIntoPieces();
    findRoots();
    assignDefinitions();
    assignRoots();
    for (Piece &piece : graph_.pieces_)
      connect(piece);
    graph_.successors_ = adjacency(Adjacency::Direction::Forward);
    if (!initializers_.empty()) {
      connectInitializers();
      graph_.successors_ = adjacency(Adjacency::Direction::Forward);
    }
    graph_.predecessors_ = adjacency(Adjacency::Direction::Backward);
  }

private:
  [[nodiscard]] Adjacency adjacency(Adjacency::Direction direction) const {
    return {graph_.nodeCount(), edges_, direction};
  }

  Node addNode(Kind kind, Offset offset = 0) {
    graph_.nodes_.push_back({kind, offset});
    lastReferrer_.resize(graph_.nodeCount(), kLines);
    return static_cast<Node>(graph_.nodeCount() - 1);
  }

  void addEdge(Node from, Node to) {
    if (to >= kFirstRoot && to != from && std::exchange(lastReferrer_[to], from) != from)
      edges_.push_back({from, to});
  }

  void cutIntoPieces() {
    bool isInside = false;
    for (Instruction instruction : module_.instructions()) {
      const Offset offset = module_.offsetOf(instruction);
      if (!isInside)
        graph_.pieces_.push_back({offset, offset, kModule});
      graph_.pieces_.back().end += instruction.size();
      if (instruction.is(Op::Function) || instruction.is(Op::GraphARM))
        isInside = true;
      else if (instruction.is(Op::FunctionEnd) || instruction.is(Op::GraphEndARM))
        isInside = false;
    }
  }

  void addRoot(std::string_view name, Id id, Instruction instruction, bool isExport) {
    graph_.roots_.push_back({name, id, module_.offsetOf(instruction), isExport});
    addNode(Kind::Root);
  }

  void findRoots() {
    for (Instruction instruction : module_.entryPoints()) {
      const op::EntryPoint entry{instruction};
      addRoot(entry.name(), entry.entryPoint(), instruction, false);
    }
    for (const Piece &piece : graph_.pieces_) {
      const Instruction instruction = module_.at(piece.begin);
      if (const op::ConditionalEntryPointINTEL entry{instruction};
          instruction.is(Op::ConditionalEntryPointINTEL))
        addRoot(entry.name(), entry.entryPoint(), instruction, false);
      if (const op::GraphEntryPointARM entry{instruction}; instruction.is(Op::GraphEntryPointARM))
        addRoot(entry.name(), entry.graph(), instruction, false);
    }
    for (const Decorated &linked : findDecorated(module_, Decoration::LinkageAttributes)) {
      constexpr unsigned kNameAt = op::Decorate::kParametersAt;
      const Instruction linkage = linked.decoration;
      if (!linked.member &&
          linkage.as<LinkageType>(linkage.afterString(kNameAt)) != LinkageType::Import)
        addRoot(linkage.string(kNameAt), linked.target, linkage, true);
    }
  }

  void assignDefinitions() {
    graph_.nodeOfId_.resize(module_.idCapacity());
    Node lastDefined = kModule;
    for (Piece &piece : graph_.pieces_) {
      const Instruction first = module_.at(piece.begin);
      if (isLine(first))
        piece.owner = kLines;
      else if (isContinuation(first))
        piece.owner = lastDefined;
      else if (first.is(Op::Function) || first.is(Op::GraphARM))
        piece.owner = addNode(Kind::Function, piece.begin);
      else if (first.result())
        piece.owner = lastDefined = addNode(Kind::Global, piece.begin);
      for (Instruction instruction : graph_.instructionsOf(piece))
        if (const Id id = instruction.result())
          graph_.nodeOfId_[id] = piece.owner;
        else if (!grammar::find(instruction.op()))
          guessResult(instruction, piece.owner);
    }
  }

  /// An unknown instruction is taken to define those of its first two operands that nothing else
  /// does, so that their names and decorations go where it goes.
  void guessResult(Instruction unknown, Node owner) {
    for (Id id : {unknown[1], unknown[2]})
      if (id && id < module_.idCapacity() && !module_.definition(id) && guessed_.insert(id).second)
        graph_.nodeOfId_[id] = owner;
  }

  void assignRoots() {
    const Node workGroupSize = addNode(Kind::Other);
    for (const Decorated &builtIn : findDecorated(module_, Decoration::BuiltIn))
      if (builtIn.value == toWord(BuiltIn::WorkgroupSize) && !builtIn.member &&
          !isVariable(module_.definition(builtIn.target)))
        addEdge(workGroupSize, graph_.nodeOf(builtIn.target));

    for (RootIndex index = 0; index < graph_.roots_.size(); ++index) {
      const Root &root = graph_.roots_[index];
      const Node node = nodeOfRoot(index);
      addEdge(node, graph_.nodeOf(root.id));
      if (root.isExport)
        continue;
      // One that is misplaced in a function goes with that function.
      if (const Piece &piece = graph_.pieceAt(root.offset); !graph_.isFunction(piece))
        graph_.pieces_[&piece - graph_.pieces_.data()].owner = node;
      auto [modes, isNew] = modes_.try_emplace(root.id);
      if (isNew)
        modes->second = addNode(Kind::Other);
      addEdge(node, modes->second);
      addEdge(launchOf(root.id), node);
      const Instruction entryPoint = module_.at(root.offset);
      if (!entryPoint.is(Op::GraphEntryPointARM) && hasWorkGroups(modelOf(entryPoint)))
        addEdge(node, workGroupSize);
    }
  }

  /// What an instruction that enqueues the function refers to: it, and its entry points.
  Node launchOf(Id function) {
    auto [launch, isNew] = launches_.try_emplace(function);
    if (isNew) {
      launch->second = addNode(Kind::Launch);
      addEdge(launch->second, graph_.nodeOf(function));
    }
    return launch->second;
  }

  void connect(Piece &piece) {
    const Instruction first = module_.at(piece.begin);
    if (graph_.isFunction(piece)) {
      for (Instruction instruction : graph_.instructionsOf(piece))
        if (!isLine(instruction) && !isNonSemantic(module_, instruction))
          connectOperands(piece.owner, instruction);
    } else if (first.is(Op::EntryPoint) || first.is(Op::ConditionalEntryPointINTEL)) {
      connectInterface(piece.owner, first);
    } else if (isGroupDecoration(first)) {
      piece.owner = graph_.nodeOf(subjectOf(first));
      forEachUsedId(module_, first,
                    [&](unsigned at) { addEdge(graph_.nodeOf(first[at]), piece.owner); });
    } else if (!isLine(first)) {
      if (const Id subject = subjectOf(first))
        piece.owner = isExecutionMode(first) ? ownerOfMode({first}) : graph_.nodeOf(subject);
      connectOperands(piece.owner, first);
    }
  }

  /// A mode goes with the function's entry points, as another function may keep its code alive.
  Node ownerOfMode(op::ExecutionMode mode) {
    if (mode.mode() == ExecutionMode::Initializer || mode.mode() == ExecutionMode::Finalizer)
      initializers_.push_back(launchOf(mode.entryPoint()));
    auto modes = modes_.find(mode.entryPoint());
    return modes == modes_.end() ? graph_.nodeOf(mode.entryPoint()) : modes->second;
  }

  void connectOperands(Node owner, Instruction instruction) {
    const bool enqueues = instruction.opClass() == OpClass::DeviceSideEnqueue;
    forEachPossibleId(module_, instruction, [&](unsigned at) {
      const Id id = instruction[at];
      const bool isBlock = enqueues && module_.definition(id).is(Op::Function);
      addEdge(owner, isBlock ? launchOf(id) : graph_.nodeOf(id));
    });
  }

  /// A shader's inputs and outputs must match those of the stages around it, used or not. Other
  /// entries say nothing: llc lists every global on every kernel.
  void connectInterface(Node root, Instruction entryPoint) {
    const bool isShader = modelOf(entryPoint) != ExecutionModel::Kernel;
    const unsigned listAt = interfaceAt(entryPoint);
    forEachUsedId(module_, entryPoint, [&](unsigned at) {
      const Instruction listed = module_.definition(entryPoint[at]);
      if (at < listAt || (isShader && (isVariableIn(listed, StorageClass::Input) ||
                                       isVariableIn(listed, StorageClass::Output))))
        addEdge(root, graph_.nodeOf(entryPoint[at]));
    });
  }

  /// Whatever uses a variable that the initializers and finalizers use needs them all.
  void connectInitializers() {
    std::vector<Node> variables;
    std::vector<bool> seen(graph_.nodeCount());
    graph_.successors_.flood(initializers_, seen, [&](Node node) {
      if (isVariableIn(graph_.definitionOf(node), StorageClass::CrossWorkgroup))
        variables.push_back(node);
      return true;
    });
    const Node all = addNode(Kind::Launch);
    for (Node variable : variables)
      addEdge(variable, all);
    for (Node initializer : initializers_)
      addEdge(all, initializer);
  }

  ReferenceGraph &graph_;
  const ModuleView &module_;
  std::vector<Adjacency::Edge> edges_;
  /// For each node, where its latest edge came from. It weeds out most repeated edges.
  std::vector<Node> lastReferrer_;
  std::unordered_map<Id, Node> modes_, launches_;
  std::unordered_set<Id> guessed_;
  std::vector<Node> initializers_;
};

void ReferenceGraph::build() { Builder(*this).run(); }

} // namespace spirv_legal
