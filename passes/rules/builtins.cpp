// What a built-in needs when it is really used, or used in a particular stage.
#include "module/decorations.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kBuiltInUse{"builtin-use",
                           "Using a clip distance, a cull distance, or a point size in a "
                           "tessellation or geometry stage needs its capability"};
constexpr Rule kBuiltInStage{"builtin-stage",
                             "Vulkan needs a capability for this built-in in this stage"};

/// The stages whose interface lists a variable.
struct Stages {
  bool vertex = false, tessellation = false, evaluation = false, geometry = false, fragment = false;
};

struct Interface {
  /// Keyed by a variable, or by the structure that it holds.
  std::unordered_map<Id, Stages> stages;
  std::unordered_map<Id, BuiltIn> variables;
  std::map<std::pair<Id, std::uint64_t>, BuiltIn> members;
};

Id blockOf(const ModuleView &module, Instruction variable) {
  return withoutArrays(module, module.definition(dataTypeOf(module, variable))).result();
}

std::unordered_map<Id, Stages> stagesById(const ModuleView &module) {
  std::unordered_map<Id, Stages> result;
  for (Instruction entryPoint : module.entryPoints()) {
    const auto model = op::EntryPoint{entryPoint}.executionModel();
    for (Id variable : op::EntryPoint{entryPoint}.interfaces())
      for (Id id : {variable, blockOf(module, module.definition(variable))}) {
        Stages &stages = result[id];
        stages.vertex |= model == ExecutionModel::Vertex;
        stages.evaluation |= model == ExecutionModel::TessellationEvaluation;
        stages.tessellation |= stages.evaluation || model == ExecutionModel::TessellationControl;
        stages.geometry |= model == ExecutionModel::Geometry;
        stages.fragment |= model == ExecutionModel::Fragment;
      }
  }
  return result;
}

void visitDecoration(Context &context, const Decorated &decorated, Stages stages) {
  auto require = [&](std::string_view subject, std::initializer_list<Capability> capabilities) {
    context.require(decorated.decoration, {.rule = kBuiltInStage,
                                           .subject = subject,
                                           .capabilities = capabilities,
                                           .level = Level::Vulkan});
  };
  const auto builtIn = static_cast<BuiltIn>(decorated.value);
  const bool isBeforeGeometry = stages.vertex || stages.evaluation;
  if (builtIn == BuiltIn::Layer && isBeforeGeometry)
    require("uses of Layer before the geometry stage", {ShaderLayer, ShaderViewportIndexLayerEXT});
  else if (builtIn == BuiltIn::ViewportIndex && isBeforeGeometry)
    require("uses of ViewportIndex before the geometry stage",
            {ShaderViewportIndex, ShaderViewportIndexLayerEXT});
  else if (builtIn == BuiltIn::PrimitiveId && stages.fragment)
    require("uses of PrimitiveId in a fragment shader",
            {Geometry, Tessellation, MeshShadingEXT, MeshShadingNV});
  else if (builtIn == BuiltIn::PointSize)
    context.keep(decorated.decoration, {TessellationPointSize, GeometryPointSize});
}

void visitUse(Context &context, Instruction use, BuiltIn builtIn, Stages stages) {
  auto require = [&](std::string_view subject, Capability capability) {
    context.require(use, {.rule = kBuiltInUse,
                          .subject = subject,
                          .capabilities = {capability},
                          .level = Level::Warning});
  };
  if (builtIn == BuiltIn::ClipDistance)
    require("accesses to ClipDistance", ClipDistance);
  if (builtIn == BuiltIn::CullDistance)
    require("accesses to CullDistance", CullDistance);
  if (builtIn == BuiltIn::PointSize && stages.tessellation)
    require("accesses to PointSize in a tessellation stage", TessellationPointSize);
  if (builtIn == BuiltIn::PointSize && stages.geometry)
    require("accesses to PointSize in a geometry stage", GeometryPointSize);
}

static_assert(op::AccessChain::kBaseAt == op::InBoundsAccessChain::kBaseAt &&
              op::AccessChain::kIndexesAt == op::InBoundsAccessChain::kIndexesAt);

void visitAccess(Context &context, Interface &interface, Instruction access, Id pointer) {
  const ModuleView &module = context.module;
  if (auto found = interface.variables.find(pointer); found != interface.variables.end())
    return visitUse(context, access, found->second, interface.stages[pointer]);
  if (access.is(Op::Load) || access.is(Op::Store))
    return;
  unsigned index = op::AccessChain::kIndexesAt;
  Instruction block = module.definition(pointeeOf(module.typeOf(pointer)));
  for (; isArray(block) && index < access.size(); ++index)
    block = module.definition(elementTypeOf(block));
  if (std::optional<std::uint64_t> member = constantValue(module, access[index]))
    if (auto found = interface.members.find({block.result(), *member});
        found != interface.members.end())
      visitUse(context, access, found->second, interface.stages[block.result()]);
}

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  if (!context.kind.shader)
    return;
  Interface interface{.stages = stagesById(module)};
  for (const Decorated &decorated : findDecorated(module, Decoration::BuiltIn)) {
    visitDecoration(context, decorated, interface.stages[decorated.target]);
    const auto builtIn = static_cast<BuiltIn>(decorated.value);
    if (builtIn != BuiltIn::PointSize && builtIn != BuiltIn::ClipDistance &&
        builtIn != BuiltIn::CullDistance)
      continue;
    if (decorated.member)
      interface.members[{decorated.target, *decorated.member}] = builtIn;
    else
      interface.variables[decorated.target] = builtIn;
  }
  if (interface.members.empty() && interface.variables.empty())
    return;
  for (Instruction access : module.from(module.firstFunction()))
    if (access.is(Op::Store))
      visitAccess(context, interface, access, op::Store{access}.pointer());
    else if (access.is(Op::Load))
      visitAccess(context, interface, access, op::Load{access}.pointer());
    else if (access.is(Op::AccessChain) || access.is(Op::InBoundsAccessChain))
      visitAccess(context, interface, access, op::AccessChain{access}.base());
}

} // namespace

constinit const RuleFamily kBuiltInRules{.rules = {&kBuiltInUse, &kBuiltInStage},
                                         .capabilities = {TessellationPointSize, GeometryPointSize},
                                         .visitModule = visitModule};

} // namespace spirv_legal
