#include "module/resources.h"

#include "module/components.h"
#include "module/decorations.h"
#include "module/footprints.h"
#include "module/reference_graph.h"
#include "module/references.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

using Node = ReferenceGraph::Node;

bool takesWorkGroupPointer(const ModuleView &module, op::Function function) {
  const op::TypeFunction type{module.definition(function.functionType())};
  return std::ranges::any_of(type.parameterTypes(), [&](Id parameter) {
    const Instruction pointer = module.definition(parameter);
    return isPointer(pointer) && op::TypePointer{pointer}.storageClass() == StorageClass::Workgroup;
  });
}

bool isWorkGroupVariable(Instruction instruction) {
  return isVariableIn(instruction, StorageClass::Workgroup);
}

/// The nodes that lead to a work-group variable. An enqueued block has memory of its own.
std::vector<bool> leadingTo(const ReferenceGraph &graph, std::span<const Node> variables) {
  std::vector<bool> leads(graph.nodeCount());
  graph.predecessors().flood(variables, leads, [&](Node node) {
    return graph.kindOf(node) != ReferenceGraph::Kind::Launch;
  });
  for (Node node = 0; node < graph.nodeCount(); ++node)
    leads[node] = leads[node] && graph.kindOf(node) != ReferenceGraph::Kind::Launch;
  return leads;
}

std::vector<Footprint> footprintsOf(const ModuleView &module, const TypeSizes &types,
                                    std::span<const Instruction> variables) {
  const std::unordered_set<Id> blocks = idsDecorated(module, Decoration::Block);
  std::vector<Footprint> footprints;
  for (Instruction variable : variables) {
    const Id type = dataTypeOf(module, variable);
    Footprint &footprint = footprints.emplace_back();
    (blocks.contains(type) ? footprint.shared : footprint.separate) = types.sizeOf(type);
  }
  return footprints;
}

/// For each component, the memory of all the variables that it reaches.
std::vector<Quantity> sumOverComponents(const ModuleView &module, const TypeSizes &types,
                                        const Components &components) {
  const ReferenceGraph &graph = module.references();
  auto forEachCallee = [&](Node node, const auto &visit) {
    for (Node next : graph.successors()[node])
      if (components.of[next] != Components::kNone && components.of[next] != components.of[node])
        visit(components.of[next]);
  };
  std::vector<std::uint32_t> usesLeft(components.count);
  for (Node node : components.order)
    forEachCallee(node, [&](std::uint32_t callee) { ++usesLeft[callee]; });

  // Numbered in this order, the variables that a function reaches mostly lie side by side.
  std::vector<Instruction> variables;
  for (Node node : components.order)
    if (isWorkGroupVariable(graph.definitionOf(node)))
      variables.push_back(graph.definitionOf(node));
  const FootprintSets sets(footprintsOf(module, types, variables));
  std::size_t nextVariable = 0;
  std::vector<FootprintSets::Set> reached(components.count);
  std::vector<Quantity> totals(components.count);
  for (std::size_t i = 0; i < components.order.size();) {
    const std::uint32_t component = components.of[components.order[i]];
    FootprintSets::Set set;
    for (; i < components.order.size() && components.of[components.order[i]] == component; ++i) {
      if (isWorkGroupVariable(graph.definitionOf(components.order[i])))
        set = sets.unionOf(set, sets.only(nextVariable++));
      forEachCallee(components.order[i], [&](std::uint32_t callee) {
        set = sets.unionOf(set, reached[callee]);
        if (--usesLeft[callee] == 0)
          reached[callee].reset();
      });
    }
    totals[component] = FootprintSets::bytesIn(set);
    if (usesLeft[component])
      reached[component] = std::move(set);
  }
  return totals;
}

/// For each entry point, the memory of its work-group variables.
std::vector<Quantity> measureWorkGroupVariables(const ModuleView &module,
                                                const Constants &constants, Padding padding,
                                                Counted counted) {
  std::vector<Quantity> memory(module.entryPoints().size());
  std::vector<Instruction> definitions;
  for (Instruction global : module.globals())
    if (isWorkGroupVariable(global))
      definitions.push_back(global);
  if (definitions.empty())
    return memory;
  const TypeSizes types(module, constants, padding);
  if (counted == Counted::All) {
    std::ranges::fill(memory, bytesIn(footprintsOf(module, types, definitions)));
    return memory;
  }

  const ReferenceGraph &graph = module.references();
  std::vector<Node> variables;
  variables.reserve(definitions.size());
  for (Instruction variable : definitions)
    variables.push_back(graph.nodeOf(variable.result()));
  std::vector<Node> functions;
  for (Instruction entryPoint : module.entryPoints())
    functions.push_back(graph.nodeOf(op::EntryPoint{entryPoint}.entryPoint()));
  const Components components =
      findComponents(graph.successors(), functions, leadingTo(graph, variables));
  const std::vector<Quantity> totals = sumOverComponents(module, types, components);
  for (std::size_t i = 0; i < functions.size(); ++i)
    if (components.of[functions[i]] != Components::kNone)
      memory[i] = totals[components.of[functions[i]]];
  return memory;
}

/// The sizes that each function's execution modes give.
std::unordered_map<Id, EntryPointResources> readExecutionModes(const ModuleView &module,
                                                               const Constants &constants) {
  std::unordered_map<Id, EntryPointResources> byFunction;
  for (Instruction instruction : module.globals()) {
    if (instruction.opClass() == OpClass::TypeDeclaration)
      break;
    if (!isExecutionMode(instruction))
      continue;
    const op::ExecutionMode mode{instruction};
    EntryPointResources &resources = byFunction[mode.entryPoint()];
    if (mode.mode() == ExecutionMode::LocalSize)
      resources.workGroupSize = {fixed(mode.parameter(0)), fixed(mode.parameter(1)),
                                 fixed(mode.parameter(2))};
    else if (mode.mode() == ExecutionMode::LocalSizeId)
      resources.workGroupSize = {constants.count(mode.parameter(0)),
                                 constants.count(mode.parameter(1)),
                                 constants.count(mode.parameter(2))};
    else if (mode.mode() == ExecutionMode::SubgroupSize)
      resources.subGroupSize = mode.parameter(0);
  }
  return byFunction;
}

/// A constant decorated WorkgroupSize overrides the execution modes.
std::vector<Quantity> builtInWorkGroupSize(const ModuleView &module, const Constants &constants) {
  for (const Decorated &builtIn : findDecorated(module, Decoration::BuiltIn)) {
    auto axis = [&](Word index) { return constants.count(constants.part(builtIn.target, index)); };
    if (builtIn.value == toWord(BuiltIn::WorkgroupSize) && constants.part(builtIn.target, 0))
      return {axis(0), axis(1), axis(2)};
  }
  return {};
}

} // namespace

bool hasComputeLimits(const ModuleView &module, const EntryPointResources &entry) {
  const ExecutionModel model = op::EntryPoint{module.at(entry.wordOffset)}.executionModel();
  return model == ExecutionModel::GLCompute || model == ExecutionModel::Kernel;
}

std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const SpecValues &specValues) {
  return measureEntryPoints(module, Constants(module, specValues), Padding::Standard);
}

std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module,
                                                    const Constants &constants, Padding padding,
                                                    Counted counted) {
  if (module.entryPoints().empty())
    return {};
  std::unordered_map<Id, EntryPointResources> modes = readExecutionModes(module, constants);
  const std::vector<Quantity> builtInSize = builtInWorkGroupSize(module, constants);
  const std::vector<Quantity> memory =
      measureWorkGroupVariables(module, constants, padding, counted);

  std::vector<EntryPointResources> result;
  for (Instruction instruction : module.entryPoints()) {
    const op::EntryPoint entryPoint{instruction};
    EntryPointResources resources = modes[entryPoint.entryPoint()];
    resources.name = entryPoint.name();
    resources.wordOffset = module.offsetOf(instruction);
    if (!builtInSize.empty() && (entryPoint.executionModel() == ExecutionModel::GLCompute ||
                                 !resources.workGroupSize.empty()))
      resources.workGroupSize = builtInSize;
    resources.workGroupMemory = memory[result.size()];
    resources.workGroupMemory.dependsOnArgument =
        takesWorkGroupPointer(module, {module.definition(entryPoint.entryPoint())});
    result.push_back(std::move(resources));
  }
  return result;
}

} // namespace spirv_legal
