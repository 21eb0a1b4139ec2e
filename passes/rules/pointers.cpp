// What a shader needs to treat pointers as values, and to lay out its variables.
#include "module/decorations.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

using enum Capability;

constexpr Rule kVariablePointer{"variable-pointer", "With logical addressing, choosing, storing or "
                                                    "passing a pointer needs a capability"};
constexpr Rule kDescriptorArray{"descriptor-array",
                                "Vulkan needs a capability for an unsized array of descriptors"};
constexpr Rule kWorkgroupLayout{"workgroup-layout",
                                "Workgroup memory with an explicit layout needs a capability"};
constexpr Rule kLifetime{"lifetime-size", "A lifetime marker with a size needs Addresses"};

bool hasLogicalPointers(const Module &module) {
  const auto addressing = module.memoryModel().as<AddressingModel>(1);
  return addressing != AddressingModel::Physical32 && addressing != AddressingModel::Physical64;
}

void visitVariablePointer(Context &context, Instruction use, Instruction type) {
  const auto storage = type.as<StorageClass>(2);
  if (!isPointer(type) || storage == StorageClass::PhysicalStorageBuffer)
    return;
  if (storage == StorageClass::StorageBuffer)
    context.require(use, {kVariablePointer,
                          "variable pointers into a storage buffer",
                          {VariablePointersStorageBuffer}});
  else if (storage == StorageClass::Workgroup)
    context.require(
        use, {kVariablePointer, "variable pointers into workgroup memory", {VariablePointers}});
  else
    context.keep(use, {VariablePointers, VariablePointersStorageBuffer});
}

void visitCall(Context &context, Instruction call) {
  const Module &module = context.module;
  for (Id argument : call.wordsFrom(4)) {
    const Instruction type = module.typeOf(argument);
    const Instruction source = module.definition(argument);
    const bool isWholeObject = isVariable(source) || source.is(Op::FunctionParameter);
    const auto storage = type.as<StorageClass>(2);
    if (storage == StorageClass::StorageBuffer ||
        (!isWholeObject && storage != StorageClass::UniformConstant))
      visitVariablePointer(context, call, type);
  }
}

void visitVariable(Context &context, Instruction variable) {
  const Module &module = context.module;
  const Instruction data = module.definition(dataTypeOf(module, variable));
  const Instruction element = withoutArrays(module, data);
  visitVariablePointer(context, variable, element);
  if (element.is(Op::TypeStruct) && (module.traits(element[1]) & trait::kPointer))
    context.keep(variable, {VariablePointers, VariablePointersStorageBuffer});

  const auto storage = variable.as<StorageClass>(3);
  if (data.is(Op::TypeRuntimeArray) && storage != StorageClass::NodePayloadAMDX)
    context.require(variable, {.rule = kDescriptorArray,
                               .subject = "variables that are unsized arrays",
                               .capabilities = {RuntimeDescriptorArray},
                               .level = Level::Vulkan});
}

Interest visit(Context &context, Instruction instruction) {
  const Module &module = context.module;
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
    if (module.traits(instruction[1]) & trait::kPointer)
      visitVariablePointer(context, instruction, module.definition(instruction[1]));
    break;
  case Op::Store:
    if (module.traits(instruction[2]) & trait::kPointer)
      visitVariablePointer(context, instruction, module.typeOf(instruction[2]));
    break;
  case Op::PtrEqual:
  case Op::PtrNotEqual:
  case Op::PtrDiff:
    visitVariablePointer(context, instruction, module.typeOf(instruction[3]));
    break;
  case Op::UntypedPtrAccessChainKHR:
    visitVariablePointer(context, instruction, module.definition(instruction[1]));
    break;
  case Op::Variable:
  case Op::UntypedVariableKHR: visitVariable(context, instruction); break;
  case Op::TypeUntypedPointerKHR:
    if (instruction.as<StorageClass>(2) == StorageClass::Workgroup)
      context.require(instruction, {.rule = kWorkgroupLayout,
                                    .subject = "untyped pointers into workgroup memory",
                                    .capabilities = {WorkgroupMemoryExplicitLayoutKHR},
                                    .level = Level::Vulkan});
    break;
  case Op::LifetimeStart:
  case Op::LifetimeStop:
    if (instruction[2] != 0)
      context.require(instruction, {kLifetime, "lifetime markers with a size", {Addresses}});
    break;
  default: return Interest::None;
  }
  return Interest::Again;
}

void visitModule(Context &context) {
  const Module &module = context.module;
  if (!context.kind.shader)
    return;
  const std::unordered_set<Id> blocks = idsDecorated(module, Decoration::Block);
  for (Instruction variable : module.globals()) {
    if (!isVariable(variable) || variable.as<StorageClass>(3) != StorageClass::Workgroup)
      continue;
    if (blocks.contains(dataTypeOf(module, variable)))
      context.require(variable, {kWorkgroupLayout,
                                 "workgroup variables that are blocks",
                                 {WorkgroupMemoryExplicitLayoutKHR}});
    else
      // It also permits the layout decorations that this variable's type may carry.
      context.keep(variable, {WorkgroupMemoryExplicitLayoutKHR});
  }
}

} // namespace

constinit const RuleFamily kPointerRules{
    .rules = {&kVariablePointer, &kDescriptorArray, &kWorkgroupLayout, &kLifetime},
    .capabilities = {RuntimeDescriptorArray, WorkgroupMemoryExplicitLayoutKHR},
    .visit = visit,
    .visitModule = visitModule};

} // namespace spirv_legal
