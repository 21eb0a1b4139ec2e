// What a shader needs to treat pointers as values, and to lay out its variables.
#include "module/decorations.h"
#include "rules/context.h"
#include "rules/pointer_sources.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kVariablePointer{"variable-pointer", "With logical addressing, choosing, storing or "
                                                    "passing a pointer needs a capability"};
constexpr Rule kDescriptorArray{"descriptor-array",
                                "Vulkan needs a capability for an unsized array of descriptors"};
constexpr Rule kWorkgroupLayout{"workgroup-layout",
                                "Workgroup memory with an explicit layout needs a capability"};
constexpr Rule kDescriptorPointer{
    "descriptor-pointer", "Vulkan needs a capability for an untyped pointer to descriptors"};
constexpr Rule kPushConstants{"push-constant-banks", "Vulkan needs a capability for an entry point "
                                                     "with several push-constant variables"};
constexpr Rule kLifetime{"lifetime-size", "A lifetime marker with a size needs Addresses"};

bool hasLogicalPointers(const ModuleView &module) {
  const auto addressing = op::MemoryModel{module.memoryModel()}.addressingModel();
  return addressing != AddressingModel::Physical32 && addressing != AddressingModel::Physical64;
}

void requireBufferPointers(Context &context, Instruction use) {
  context.require(use, {kVariablePointer,
                        "variable pointers into a storage buffer",
                        {VariablePointersStorageBuffer}});
}

void visitBufferChoices(Context &context, std::span<const Instruction> choices) {
  const std::unordered_set<Id> mixed = pointersIntoSeveralBuffers(context.module);
  for (Instruction choice : choices) {
    if (mixed.contains(choice.result())) {
      context.require(
          choice,
          {kVariablePointer, "variable pointers into several storage buffers", {VariablePointers}});
    } else {
      requireBufferPointers(context, choice);
      // One variable can still be an array of buffers.
      context.keep(choice, {VariablePointers});
    }
  }
}

void visitVariablePointer(Context &context, Instruction use, Instruction type) {
  const auto storage = pointerStorage(type);
  if (!isPointer(type) || storage == StorageClass::PhysicalStorageBuffer)
    return;
  if (storage == StorageClass::StorageBuffer && (use.is(Op::Select) || use.is(Op::Phi)))
    context.defer(visitBufferChoices, use);
  else if (storage == StorageClass::StorageBuffer)
    requireBufferPointers(context, use);
  else if (storage == StorageClass::Workgroup)
    context.require(
        use, {kVariablePointer, "variable pointers into workgroup memory", {VariablePointers}});
  else
    context.keep(use, {VariablePointers, VariablePointersStorageBuffer});
}

void visitCall(Context &context, Instruction call) {
  const ModuleView &module = context.module;
  for (Id argument : op::FunctionCall{call}.arguments()) {
    const Instruction type = module.typeOf(argument);
    const Instruction source = module.definition(argument);
    const bool isWholeObject = isVariable(source) || source.is(Op::FunctionParameter);
    const auto storage = pointerStorage(type);
    if (storage == StorageClass::StorageBuffer ||
        (!isWholeObject && storage != StorageClass::UniformConstant))
      visitVariablePointer(context, call, type);
  }
}

/// For variables whose structures hold pointers.
void visitHeldPointers(Context &context, std::span<const Instruction> variables) {
  const ModuleView &module = context.module;
  // One pointer type for each storage class that a type holds pointers into.
  std::unordered_map<Id, std::map<StorageClass, Instruction>> held;
  auto inherit = [&](Id whole, Id part) {
    if (part != whole && held.contains(part))
      held[whole].insert(held[part].begin(), held[part].end());
  };
  for (Instruction type : module.globals()) {
    if (isPointer(type) && pointerStorage(type) <= StorageClass::StorageBuffer)
      held[type.result()].emplace(pointerStorage(type), type);
    else if (isArray(type))
      inherit(type.result(), elementTypeOf(type));
    else if (type.is(Op::TypeStruct))
      for (Id member : op::TypeStruct{type}.memberTypes())
        inherit(type.result(), member);
  }
  for (Instruction variable : variables)
    for (const auto &[storage, pointer] : held[dataTypeOf(module, variable)])
      visitVariablePointer(context, variable, pointer);
}

void visitPushConstants(Context &context, std::span<const Instruction> variables) {
  if (variables.size() < 2)
    return;
  // Before 1.4 an interface doesn't list them.
  context.keep(variables[1], {PushConstantBanksNV});
  for (Instruction entryPoint : context.module.entryPoints()) {
    std::unordered_set<Id> listed;
    for (Id id : op::EntryPoint{entryPoint}.interfaces())
      if (Instruction variable = context.module.definition(id);
          isVariable(variable) && variableStorage(variable) == StorageClass::PushConstant)
        listed.insert(id);
    if (listed.size() > 1)
      context.require(entryPoint, {.rule = kPushConstants,
                                   .subject = "entry points with several push-constant variables",
                                   .capabilities = {PushConstantBanksNV},
                                   .level = Level::Vulkan});
  }
}

void visitUntypedPointer(Context &context, Instruction type) {
  const auto storage = pointerStorage(type);
  if (storage == StorageClass::Workgroup)
    context.require(type, {.rule = kWorkgroupLayout,
                           .subject = "untyped pointers into workgroup memory",
                           .capabilities = {WorkgroupMemoryExplicitLayoutKHR},
                           .level = Level::Vulkan});
  else if (context.kind.shader &&
           (storage == StorageClass::UniformConstant || storage == StorageClass::Image))
    context.require(type, {.rule = kDescriptorPointer,
                           .subject = "untyped pointers to descriptors and texels",
                           .capabilities = {DescriptorHeapEXT},
                           .level = Level::Vulkan});
}

void visitVariable(Context &context, Instruction variable) {
  const ModuleView &module = context.module;
  const Instruction data = module.definition(dataTypeOf(module, variable));
  const Instruction element = withoutArrays(module, data);
  visitVariablePointer(context, variable, element);
  if (element.is(Op::TypeStruct) && (module.traits(element.result()) & trait::kPointer))
    context.defer(visitHeldPointers, variable);

  const auto storage = variableStorage(variable);
  if (storage == StorageClass::PushConstant)
    context.defer(visitPushConstants, variable);
  if (data.is(Op::TypeRuntimeArray) && storage != StorageClass::NodePayloadAMDX)
    context.require(variable, {.rule = kDescriptorArray,
                               .subject = "variables that are unsized arrays",
                               .capabilities = {RuntimeDescriptorArray},
                               .level = Level::Vulkan});
}

Interest visit(Context &context, Instruction instruction) {
  const ModuleView &module = context.module;
  if (!hasLogicalPointers(module))
    return Interest::None;
  switch (instruction.op()) {
  case Op::FunctionCall: visitCall(context, instruction); [[fallthrough]];
  case Op::Select:
  case Op::Phi:
  case Op::Load:
  case Op::Function:
  case Op::ConstantNull:
  case Op::PtrAccessChain:
    // Every result type is in the same word, which spares these common opcodes a look-up.
    if (const Id type = op::Load{instruction}.resultType(); module.traits(type) & trait::kPointer)
      visitVariablePointer(context, instruction, module.definition(type));
    break;
  case Op::Store:
    if (const Id object = op::Store{instruction}.object(); module.traits(object) & trait::kPointer)
      visitVariablePointer(context, instruction, module.typeOf(object));
    break;
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::PtrDiff:
    static_assert(op::PtrDiff::kOperand1At == op::PtrEqual::kOperand1At);
    visitVariablePointer(context, instruction, module.typeOf(op::PtrDiff{instruction}.operand1()));
    break;
  case Op::UntypedPtrAccessChainKHR:
    visitVariablePointer(context, instruction, module.definition(instruction.resultType()));
    break;
  case Op::Variable:
  case Op::UntypedVariableKHR: visitVariable(context, instruction); break;
  case Op::TypeUntypedPointerKHR: visitUntypedPointer(context, instruction); break;
  case Op::LifetimeStart:
  case Op::LifetimeStop:
    static_assert(op::LifetimeStart::kSizeAt == op::LifetimeStop::kSizeAt);
    if (op::LifetimeStart{instruction}.size() != 0)
      context.require(instruction, {kLifetime, "lifetime markers with a size", {Addresses}});
    break;
  default: return Interest::None;
  }
  return Interest::Again;
}

void visitModule(Context &context) {
  const ModuleView &module = context.module;
  if (!context.kind.shader)
    return;
  const std::unordered_set<Id> blocks = idsDecorated(module, Decoration::Block);
  for (Instruction variable : module.globals()) {
    if (!isVariable(variable) || variableStorage(variable) != StorageClass::Workgroup)
      continue;
    if (blocks.contains(dataTypeOf(module, variable))) {
      // Before the capability existed, compilers left layouts on workgroup variables.
      context.require(variable,
                      {.rule = kWorkgroupLayout,
                       .subject = "workgroup variables that are blocks",
                       .capabilities = {WorkgroupMemoryExplicitLayoutKHR},
                       .level = module.version() < Version{4} ? Level::Warning : Level::Error});
      // It lets blocks go without Aliased, and stand beside variables that aren't blocks.
      context.keep(variable, {UntypedPointersKHR});
    } else {
      // It also permits the layout decorations that this variable's type may carry.
      context.keep(variable, {WorkgroupMemoryExplicitLayoutKHR});
    }
  }
}

} // namespace

constinit const RuleFamily kPointerRules{
    .rules = {&kVariablePointer, &kDescriptorArray, &kDescriptorPointer, &kPushConstants,
              &kWorkgroupLayout, &kLifetime},
    .capabilities = {RuntimeDescriptorArray, WorkgroupMemoryExplicitLayoutKHR},
    .visit = visit,
    .visitModule = visitModule};

} // namespace spirv_legal
