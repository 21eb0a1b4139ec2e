// Which functions, globals and types each entry point and export reaches.
#pragma once

#include "module/adjacency.h"
#include "module/module.h"

namespace spirv_legal {

/// Built in linear time, on first need, by ModuleView::references(). Debug information and
/// other non-semantic instructions make nothing reachable. Nor does an interface list, other than a
/// shader's inputs and outputs.
class ReferenceGraph {
public:
  /// An entry point or an export.
  struct Root {
    std::string_view name;
    /// Its function or variable.
    Id id;
    /// Its OpEntryPoint, or the decoration that exports it.
    Offset offset;
    bool isExport;
  };
  /// An index into roots().
  using RootIndex = std::uint32_t;

  using Node = Adjacency::Node;
  enum class Kind : std::uint8_t {
    /// An instruction outside the functions, with its names and decorations.
    Global,
    /// A function or a graph, with all that it holds.
    Function,
    Root,
    /// Leads to code that runs apart from what refers to it, such as an enqueued block.
    Launch,
    /// Has no definition of its own: the execution modes of a function, say.
    Other,
  };
  /// Owns what concerns the whole module.
  static constexpr Node kModule = 0;
  /// Owns each OpLine and OpNoLine outside the functions. Nothing reaches it.
  static constexpr Node kLines = 1;

  explicit ReferenceGraph(const ModuleView &module);

  /// The entry points in module order, with those of module.entryPoints() first; then the exports.
  [[nodiscard]] std::span<const Root> roots() const { return roots_; }
  /// The roots that reach any of these instructions, in rising order. A name, a decoration or an
  /// execution mode is reached with what it applies to, and an OpEntryPoint by its own root and
  /// by those that enqueue it or need it as an initializer.
  /// What concerns the whole module, such as OpMemoryModel, is reached by none.
  [[nodiscard]] std::vector<RootIndex> rootsReaching(std::span<const Offset> instructions) const;
  /// Whether it concerns the whole module, and so stays whichever roots are kept.
  [[nodiscard]] bool isModuleWide(Offset instruction) const;
  /// The instructions in functions that use one of these globals, directly or through other
  /// globals, in module order. Offsets in functions are passed over.
  [[nodiscard]] std::vector<Offset> usersOf(std::span<const Offset> globals) const;

  [[nodiscard]] std::size_t nodeCount() const { return nodes_.size(); }
  [[nodiscard]] Kind kindOf(Node node) const { return nodes_[node].kind; }
  /// The first instruction of a global or a function.
  [[nodiscard]] Instruction definitionOf(Node node) const {
    return nodes_[node].offset ? module_.at(nodes_[node].offset) : Instruction();
  }
  /// The global that defines it or the function that holds it; kModule if there is none.
  [[nodiscard]] Node nodeOf(Id id) const { return id < nodeOfId_.size() ? nodeOfId_[id] : kModule; }
  [[nodiscard]] static Node nodeOfRoot(RootIndex root) { return kFirstRoot + root; }
  [[nodiscard]] const Adjacency &successors() const { return successors_; }
  [[nodiscard]] const Adjacency &predecessors() const { return predecessors_; }
  /// For each node, whether these roots or the module as a whole reach it.
  [[nodiscard]] std::vector<bool> reachedFrom(std::span<const RootIndex> roots) const;

  /// A whole function, or one instruction outside the functions.
  struct Piece {
    Offset begin, end;
    Node owner;
  };
  /// In module order, without gaps.
  [[nodiscard]] std::span<const Piece> pieces() const { return pieces_; }
  [[nodiscard]] InstructionRange instructionsOf(const Piece &piece) const {
    return InstructionRange(module_.words().subspan(piece.begin, piece.end - piece.begin));
  }
  /// Whether the piece is a function, rather than a name or a decoration that a function owns.
  [[nodiscard]] bool isFunction(const Piece &piece) const {
    return kindOf(piece.owner) == Kind::Function && nodes_[piece.owner].offset == piece.begin;
  }

private:
  class Builder;
  struct NodeFacts {
    Kind kind;
    Offset offset = 0;
  };
  static constexpr Node kFirstRoot = 2;

  void build();
  [[nodiscard]] const Piece &pieceAt(Offset instruction) const;

  const ModuleView &module_;
  std::vector<Root> roots_;
  std::vector<NodeFacts> nodes_;
  std::vector<Node> nodeOfId_;
  std::vector<Piece> pieces_;
  Adjacency successors_, predecessors_;
  std::vector<bool> isModuleWide_;
};

} // namespace spirv_legal
