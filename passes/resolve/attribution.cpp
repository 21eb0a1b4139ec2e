#include "resolve/attribution.h"

namespace spirv_legal {
namespace {

/// Lower is better. Computing with a type says more than moving it, and that more than naming it.
int interestOf(Instruction use) {
  if (use.is(Op::Function) || use.is(Op::FunctionParameter) || use.is(Op::Variable))
    return 3;
  switch (use.opClass()) {
  case OpClass::Arithmetic:
  case OpClass::Atomic:
  case OpClass::Extension:
  case OpClass::RelationalAndLogical: return 0;
  case OpClass::Conversion: return use.is(Op::Bitcast) || use.is(Op::PtrCastToGeneric) ? 2 : 1;
  default: return 2;
  }
}

/// The most telling use in each function, in module order.
std::vector<Offset> bestInEachFunction(const ModuleView &module, std::span<const Offset> uses) {
  std::vector<Offset> best;
  Offset functionEnd = 0;
  for (Offset use : uses) {
    if (use > functionEnd) {
      for (functionEnd = use;
           functionEnd < module.words().size() && !module.at(functionEnd).is(Op::FunctionEnd);)
        functionEnd += module.at(functionEnd).size();
      best.push_back(use);
    } else if (interestOf(module.at(use)) < interestOf(module.at(best.back()))) {
      best.back() = use;
    }
  }
  return best;
}

void addByInterest(std::vector<Problem::Source> &sources, const ModuleView &module,
                   const std::string &subject, std::vector<Offset> uses, int firstRank) {
  for (int interest = 0; !uses.empty(); ++interest) {
    const auto rest = std::ranges::stable_partition(
        uses, [&](Offset use) { return interestOf(module.at(use)) == interest; });
    sources.push_back({subject, {uses.begin(), rest.begin()}, firstRank + interest});
    uses.erase(uses.begin(), rest.begin());
  }
}

void addUsers(Problem &problem, const ModuleView &module, bool oncePerFunction) {
  constexpr int kFurtherUsesRank = 10;
  std::vector<Problem::Source> added;
  for (const Problem::Source &source : problem.sources) {
    if (source.uses.empty() || source.uses.front() >= module.firstFunction() ||
        (!oncePerFunction && module.at(source.uses.back()).is(Op::EntryPoint)))
      continue;
    std::vector<Offset> users = module.references().usersOf(source.uses);
    addByInterest(added, module, source.subject, bestInEachFunction(module, users), 0);
    if (!oncePerFunction)
      addByInterest(added, module, source.subject, std::move(users), kFurtherUsesRank);
  }
  std::ranges::move(added, std::back_inserter(problem.sources));
}

/// Spares a module whose problems are only with its declarations the cost of the graph.
bool isAtDeclarations(const Problem &problem, const ModuleView &module) {
  const Offset end = module.offsetOf(module.memoryModel());
  return std::ranges::all_of(problem.sources, [&](const Problem::Source &source) {
    return source.uses.empty() || source.uses.back() <= end;
  });
}

} // namespace

std::vector<ReferenceGraph::RootIndex> rootsReaching(const Problem &problem,
                                                     const ModuleView &module) {
  std::vector<Offset> uses;
  for (const Problem::Source &source : problem.sources)
    uses.insert(uses.end(), source.uses.begin(), source.uses.end());
  std::ranges::sort(uses);
  return module.references().rootsReaching(uses);
}

void attribute(Problems &problems, const ModuleView &module, bool oncePerFunction) {
  for (Problem &problem : problems) {
    if ((!problem.isError() && !oncePerFunction) || isAtDeclarations(problem, module))
      continue;
    if (problem.isError())
      for (ReferenceGraph::RootIndex index : rootsReaching(problem, module)) {
        const ReferenceGraph::Root &root = module.references().roots()[index];
        (root.isExport ? problem.diagnostic.exports : problem.diagnostic.entryPoints)
            .emplace_back(root.name);
      }
    addUsers(problem, module, oncePerFunction);
  }
}

} // namespace spirv_legal
