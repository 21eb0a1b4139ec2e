// Forms of old instructions that only a later version allows.
#include "module/decorations.h"
#include "rules/context.h"

namespace spirv_legal {
namespace {

constexpr Rule kLaterForm{"later-form", "This form of an instruction needs a later version"};

void requireVersion(Context &context, Instruction use, std::string_view subject, unsigned minor) {
  context.require(use, {.rule = kLaterForm, .subject = subject, .version = Version{minor}});
}

void visitSelect(Context &context, Instruction select) {
  const Instruction type = context.module.definition(op::Select{select}.resultType());
  if (type.is(Op::TypeStruct) || type.is(Op::TypeArray) || type.is(Op::TypeMatrix))
    requireVersion(context, select, "selects of a structure, array or matrix", 4);
  else if (type.is(Op::TypeVector) &&
           context.module.typeOf(op::Select{select}.condition()).is(Op::TypeBool))
    requireVersion(context, select, "selects of a vector by a scalar condition", 4);
}

void visitCopy(Context &context, Instruction copy) {
  const unsigned maskAt = copy.is(Op::CopyMemory) ? 3 : 4;
  std::size_t parameters = 0;
  for (const grammar::Entry &bit :
       grammar::kindInfo(OperandKind::MemoryAccess).enumerants.entries())
    parameters += copy[maskAt] & bit.value ? bit.operands().size() : 0;
  if (copy.size() > maskAt + 1 + parameters)
    requireVersion(context, copy, "copies with two memory operands", 4);
}

void visitBitcast(Context &context, Instruction cast) {
  const ModuleView &module = context.module;
  const Id resultType = op::Bitcast{cast}.resultType(), operand = op::Bitcast{cast}.operand();
  if (!((module.traits(resultType) ^ module.traits(operand)) & trait::kPointer))
    return;
  if (module.definition(resultType).is(Op::TypeVector) || module.typeOf(operand).is(Op::TypeVector))
    context.require(cast, {.rule = kLaterForm,
                           .subject = "casts between a pointer and a vector",
                           .extensions = {"SPV_KHR_physical_storage_buffer"},
                           .version = Version{5}});
}

void visitEntryPoint(Context &context, Instruction entryPoint) {
  for (Id id : op::EntryPoint{entryPoint}.interfaces()) {
    const Instruction variable = context.module.definition(id);
    const auto storage = variableStorage(variable);
    if (isVariable(variable) && storage != StorageClass::Input && storage != StorageClass::Output)
      requireVersion(context, entryPoint, "interfaces that list more than inputs and outputs", 4);
  }
}

Interest visit(Context &context, Instruction instruction) {
  switch (instruction.op()) {
  case Op::Select: visitSelect(context, instruction); break;
  case Op::CopyMemory:
  case Op::CopyMemorySized: visitCopy(context, instruction); break;
  case Op::Bitcast: visitBitcast(context, instruction); break;
  case Op::EntryPoint: visitEntryPoint(context, instruction); break;
  case Op::GroupNonUniformBroadcast:
  case Op::GroupNonUniformQuadBroadcast:
    static_assert(op::GroupNonUniformBroadcast::kInvocationIdAt ==
                  op::GroupNonUniformQuadBroadcast::kIndexAt);
    if (context.module.definition(op::GroupNonUniformBroadcast{instruction}.invocationId())
            .opClass() != OpClass::ConstantCreation)
      requireVersion(context, instruction, "broadcasts from a lane chosen at run time", 5);
    break;
  default: return Interest::None;
  }
  return Interest::Again;
}

void visitModule(Context &context) {
  if (!context.kind.shader)
    return;
  for (const Decorated &decorated : findDecorated(context.module, Decoration::NonWritable)) {
    const Instruction variable = context.module.definition(decorated.target);
    const auto storage = variableStorage(variable);
    if (isVariable(variable) &&
        (storage == StorageClass::Function || storage == StorageClass::Private))
      requireVersion(context, decorated.decoration, "NonWritable function and private variables",
                     4);
  }
}

} // namespace

constinit const RuleFamily kVersionRules{
    .rules = {&kLaterForm}, .visit = visit, .visitModule = visitModule};

} // namespace spirv_legal
