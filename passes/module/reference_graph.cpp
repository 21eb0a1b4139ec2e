#include "module/reference_graph.h"

#include "module/references.h"

namespace spirv_legal {

const ReferenceGraph &ModuleView::references() const {
  std::call_once(referencesBuilt_,
                 [&] { references_ = std::make_shared<const ReferenceGraph>(*this); });
  return *references_;
}

ReferenceGraph::ReferenceGraph(const ModuleView &module) : module_(module) {
  build();
  isModuleWide_.resize(nodeCount());
  successors_.flood({{kModule}}, isModuleWide_);
}

const ReferenceGraph::Piece &ReferenceGraph::pieceAt(Offset instruction) const {
  return *std::ranges::upper_bound(pieces_, instruction, {}, &Piece::end);
}

std::vector<bool> ReferenceGraph::reachedFrom(std::span<const RootIndex> roots) const {
  std::vector<Node> seeds(roots.size());
  std::ranges::transform(roots, seeds.begin(), nodeOfRoot);
  std::vector<bool> reached = isModuleWide_;
  successors_.flood(seeds, reached);
  return reached;
}

std::vector<ReferenceGraph::RootIndex>
ReferenceGraph::rootsReaching(std::span<const Offset> instructions) const {
  std::vector<Node> seeds;
  for (Offset instruction : instructions)
    if (instruction >= kHeaderWords)
      seeds.push_back(pieceAt(instruction).owner);
  std::vector<RootIndex> found;
  std::vector<bool> seen(nodeCount());
  predecessors_.flood(seeds, seen, [&](Node node) {
    if (kindOf(node) == Kind::Root)
      found.push_back(node - kFirstRoot);
    return true;
  });
  std::ranges::sort(found);
  return found;
}

bool ReferenceGraph::isModuleWide(Offset instruction) const {
  return instruction < kHeaderWords || isModuleWide_[pieceAt(instruction).owner];
}

std::vector<Offset> ReferenceGraph::usersOf(std::span<const Offset> globals) const {
  std::vector<Node> seeds;
  // What is applied to a function, or to a value in one, is used where that is defined.
  std::vector<Offset> users;
  auto start = [&](Id id) {
    const Node node = nodeOf(id);
    if (kindOf(node) == Kind::Global)
      seeds.push_back(node);
    else if (kindOf(node) == Kind::Function && module_.definition(id))
      users.push_back(module_.offsetOf(module_.definition(id)));
  };
  for (Offset offset : globals) {
    if (offset < kHeaderWords || isFunction(pieceAt(offset)))
      continue;
    const Node owner = pieceAt(offset).owner;
    if (kindOf(owner) == Kind::Root)
      start(roots_[owner - kFirstRoot].id);
    else if (kindOf(owner) == Kind::Global)
      seeds.push_back(owner);
    else
      start(subjectOf(module_.at(offset)));
  }

  std::vector<bool> seen(nodeCount());
  std::vector<Node> functions;
  predecessors_.flood(seeds, seen, [&](Node node) {
    if (kindOf(node) == Kind::Function)
      functions.push_back(node);
    return kindOf(node) == Kind::Global;
  });
  auto isAffected = [&](Id id) { return seen[nodeOf(id)] && kindOf(nodeOf(id)) == Kind::Global; };
  for (Node function : functions)
    for (Instruction instruction : instructionsOf(pieceAt(nodes_[function].offset))) {
      if (std::ranges::none_of(instruction.wordsFrom(1), isAffected) || isLine(instruction) ||
          isNonSemantic(module_, instruction))
        continue;
      forEachUsedId(module_, instruction, [&](unsigned at) {
        if (isAffected(instruction[at]))
          users.push_back(module_.offsetOf(instruction));
      });
    }
  std::ranges::sort(users);
  users.erase(std::ranges::unique(users).begin(), users.end());
  return users;
}

} // namespace spirv_legal
