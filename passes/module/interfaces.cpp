#include "module/interfaces.h"

#include "module/decorations.h"
#include "module/references.h"

namespace spirv_legal {
namespace {

constexpr Word kPerLocation = 4;

void raise(Quantity &most, const Quantity &amount) { most = largerOf(most, amount); }

bool isInputOrOutput(Instruction variable) {
  return isVariableIn(variable, StorageClass::Input) ||
         isVariableIn(variable, StorageClass::Output);
}

} // namespace

Interfaces::Interfaces(const ModuleView &module, const Constants &constants,
                       const LazyTypeSizes &sizes)
    : module_(module), constants_(constants), sizes_(sizes) {
  if (std::ranges::all_of(module.entryPoints(), [](Instruction entry) {
        return op::EntryPoint{entry}.executionModel() == ExecutionModel::GLCompute;
      }))
    return;
  const std::vector<Instruction> types = listTypes();
  for (Decoration kind : {Decoration::Location, Decoration::Component, Decoration::BuiltIn,
                          Decoration::Patch, Decoration::PerPrimitiveEXT, Decoration::PerVertexKHR,
                          Decoration::Offset, Decoration::XfbBuffer, Decoration::Stream})
    for (const Decorated &decorated : findDecorated(module, kind))
      if (isInputOrOutput(module.definition(decorated.target)) ||
          shapes_.contains(decorated.target))
        decorations_[{kind, decorated.target, decorated.member.value_or(kWhole)}] = decorated.value;
  for (Instruction type : types)
    shapes_[type.result()] = measure(type);
}

/// Those that the inputs and outputs hold, parts first. Gives each its place in `shapes_`.
std::vector<Instruction> Interfaces::listTypes() {
  std::vector<Instruction> types;
  auto add = [&](Id id) {
    if (module_.definition(id) && shapes_.try_emplace(id).second)
      types.push_back(module_.definition(id));
  };
  for (Instruction entry : module_.entryPoints())
    for (Id id : op::EntryPoint{entry}.interfaces())
      if (isInputOrOutput(module_.definition(id)))
        add(dataTypeOf(module_, module_.definition(id)));
  // NOLINTNEXTLINE(modernize-loop-convert): the list grows as it is read.
  for (std::size_t next = 0; next < types.size(); ++next)
    if (const Instruction type = types[next]; type.is(Op::TypeStruct))
      std::ranges::for_each(op::TypeStruct{type}.memberTypes(), add);
    else if (isArray(type) || type.is(Op::TypeMatrix))
      add(elementTypeOf(type));
  std::ranges::sort(types, {}, [&](Instruction type) { return module_.offsetOf(type); });
  return types;
}

std::optional<Word> Interfaces::decoration(Decoration kind, Id target, Word member) const {
  auto found = decorations_.find({kind, target, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

Interfaces::Shape Interfaces::shapeOf(Id type) const {
  auto found = shapes_.find(type);
  return found == shapes_.end() ? Shape{} : found->second;
}

Interfaces::Shape Interfaces::measure(Instruction type) const {
  switch (type.op()) {
  case Op::TypeInt:
  case Op::TypeFloat:
  case Op::TypeVector: {
    const Word components =
        std::max(lanesOf(type), 1U) * (bitWidthOf(scalarOf(module_, type)) > 32 ? 2 : 1);
    return {fixed((components + kPerLocation - 1) / kPerLocation),
            ((components - 1) % kPerLocation) + 1, fixed(components)};
  }
  case Op::TypeMatrix: {
    const Shape column = shapeOf(op::TypeMatrix{type}.columnType());
    const Quantity columns = fixed(op::TypeMatrix{type}.columnCount());
    return {column.locations * columns, column.lastComponents, column.components * columns};
  }
  case Op::TypeArray: {
    Shape shape = shapeOf(elementTypeOf(type));
    shape.locations = shape.locations * constants_.count(op::TypeArray{type}.length());
    return shape;
  }
  case Op::TypeStruct: return measureStruct({type});
  default: return {};
  }
}

Interfaces::Shape Interfaces::measureStruct(op::TypeStruct type) const {
  Shape whole{.locations = {}, .components = {}};
  Word index = 0;
  for (Id memberType : type.memberTypes()) {
    const Shape member = shapeOf(memberType);
    whole.locations = whole.locations + member.locations;
    whole.components = whole.components + member.components;
    whole.lastComponents = member.lastComponents;
    extend(whole.members, type.result(), index, memberType);
    if (decoration(Decoration::PerPrimitiveEXT, type.result(), index))
      whole.isPerPrimitive = true;
    if (const auto buffer = decoration(Decoration::XfbBuffer, type.result(), index))
      whole.xfbBuffer = buffer;
    if (const auto stream = decoration(Decoration::Stream, type.result(), index))
      whole.stream = stream;
    ++index;
  }
  return whole;
}

void Interfaces::extend(Extent &extent, Id target, Word member, Id type) const {
  const Shape shape = shapeOf(type);
  if (const auto location = decoration(Decoration::Location, target, member)) {
    const Quantity end = fixed(*location) + shape.locations;
    const Word last =
        decoration(Decoration::Component, target, member).value_or(0) + shape.lastComponents;
    raise(extent.endLocation, end);
    raise(extent.endComponent, spanOf(end, kPerLocation, fixed(last)));
  }
  if (const auto offset = decoration(Decoration::Offset, target, member))
    raise(extent.capturedBytes, fixed(*offset) + sizes_.sizeOf(type));
  const auto builtIn = decoration(Decoration::BuiltIn, target, member);
  if (!builtIn)
    return;
  extent.builtInComponents = extent.builtInComponents + shape.components;
  // Each element of these arrays is a scalar, and so counts as one location.
  if (builtIn == toWord(BuiltIn::ClipDistance))
    extent.clipDistances = shape.locations;
  else if (builtIn == toWord(BuiltIn::CullDistance))
    extent.cullDistances = shape.locations;
  else if (builtIn == toWord(BuiltIn::SampleMask))
    extent.sampleMaskWords = shape.locations;
}

bool Interfaces::isArrayed(ExecutionModel model, Instruction variable) const {
  const bool isInput = variableStorage(variable) == StorageClass::Input;
  const Id id = variable.result();
  switch (model) {
  case ExecutionModel::TessellationControl: return !decoration(Decoration::Patch, id);
  case ExecutionModel::TessellationEvaluation: return isInput && !decoration(Decoration::Patch, id);
  case ExecutionModel::Geometry: return isInput;
  case ExecutionModel::MeshNV:
  case ExecutionModel::MeshEXT: return !isInput;
  case ExecutionModel::Fragment: return decoration(Decoration::PerVertexKHR, id).has_value();
  default: return false;
  }
}

std::vector<Interfaces::Variable> Interfaces::variablesOf(op::EntryPoint entry,
                                                          StorageClass storage) const {
  std::vector<Variable> variables;
  if (entry.executionModel() == ExecutionModel::GLCompute)
    return variables;
  // Before SPIR-V 1.4 a list may name a variable twice.
  std::unordered_set<Id> seen;
  for (Id id : entry.interfaces()) {
    const Instruction definition = module_.definition(id);
    if (!isVariableIn(definition, storage) || !seen.insert(id).second)
      continue;
    Id type = dataTypeOf(module_, definition);
    if (isArray(module_.definition(type)) && isArrayed(entry.executionModel(), definition))
      type = elementTypeOf(module_.definition(type));
    const Shape shape = shapeOf(type);
    const auto buffer = decoration(Decoration::XfbBuffer, id);
    Variable variable{
        .definition = definition,
        .extent = shape.members,
        .location = decoration(Decoration::Location, id),
        .locations = shape.locations,
        .isPerPrimitive = shape.isPerPrimitive || decoration(Decoration::PerPrimitiveEXT, id),
        .xfbBuffer = buffer ? buffer : shape.xfbBuffer,
        .stream = decoration(Decoration::Stream, id).value_or(shape.stream.value_or(0))};
    extend(variable.extent, id, kWhole, type);
    variables.push_back(variable);
  }
  return variables;
}

Quantity Interfaces::outputLocations(op::EntryPoint entry, bool perPrimitive) const {
  std::vector<Variable> outputs = variablesOf(entry, StorageClass::Output);
  std::erase_if(outputs, [&](const Variable &output) {
    return output.isPerPrimitive != perPrimitive || output.extent.endLocation.value == 0;
  });
  std::ranges::sort(outputs, {}, &Variable::location);
  // Variables may share a location, each with its own components.
  Quantity total;
  std::uint64_t end = 0;
  for (const Variable &output : outputs) {
    if (output.location && *output.location < end)
      continue;
    total = total + output.locations;
    end = output.location ? output.extent.endLocation.value : 0;
  }
  return total;
}

} // namespace spirv_legal
