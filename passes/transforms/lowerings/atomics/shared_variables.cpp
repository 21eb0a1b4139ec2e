#include "transforms/lowerings/atomics/shared_variables.h"

#include "module/operands.h"
#include "module/types.h"
#include "transforms/lowerings/atomics/exchange_loop.h"

namespace spirv_legal::atomics {
namespace {

bool isChain(Instruction instruction) {
  return instruction.is(Op::AccessChain) || instruction.is(Op::InBoundsAccessChain);
}

bool describesVariable(const ModuleView &module, Instruction instruction) {
  if (!instruction.isExtInst())
    return false;
  static_assert(toWord(ShaderDebugInfo::DebugGlobalVariable) ==
                toWord(OpenCLDebugInfo::DebugGlobalVariable));
  const InstructionSet set = extendedSetOf(module, instruction);
  return (set == InstructionSet::ShaderDebugInfo || set == InstructionSet::OpenCLDebugInfo) &&
         extendedOp<ShaderDebugInfo>(instruction) == ShaderDebugInfo::DebugGlobalVariable;
}

} // namespace

SharedVariables::SharedVariables(const ModuleView &module, Builder &builder)
    : module_(module), builder_(builder) {
  for (Instruction instruction : module.instructions())
    if (instruction.is(Op::Variable) && variableStorage(instruction) == StorageClass::Workgroup)
      roots_[instruction.result()] = instruction.result();
    else if (!roots_.empty())
      noteUses(instruction);
}

void SharedVariables::noteUses(Instruction instruction) {
  forEachUsedId(module_, instruction, [&](unsigned at) {
    const auto found = roots_.find(instruction[at]);
    if (found == roots_.end())
      return;
    const Id root = found->second;
    const bool movesScalar =
        (instruction.is(Op::Load) || (instruction.is(Op::Store) && at == op::Store::kPointerAt)) &&
        module_.definition(pointeeOf(module_.typeOf(instruction[at]))).is(Op::TypeFloat);
    if (isChain(instruction))
      roots_[instruction.result()] = root;
    if (isChain(instruction) || movesScalar)
      variables_[root].accesses.push_back(instruction);
    else if (describesVariable(module_, instruction))
      variables_[root].descriptions.push_back(instruction);
    else if (!floatAtomicOf(module_, instruction))
      variables_[root].hasOtherUses = true;
  });
}

Id SharedVariables::integerTypeFor(Instruction type) {
  if (!type.is(Op::TypeArray))
    return builder_.uintType(bitWidthOf(type), 1);
  const Id element = integerTypeFor(module_.definition(elementTypeOf(type)));
  Id &array = arrays_[{element, op::TypeArray{type}.length()}];
  // An array type of the module's own may have a stride, which a work-group variable may not.
  if (!array)
    array = builder_.distinctType(Op::TypeArray, {{element, op::TypeArray{type}.length()}});
  return array;
}

void SharedVariables::rewrite(Instruction access) {
  std::vector<Word> operands(access.operands().begin(), access.operands().end());
  if (access.is(Op::Store)) {
    const op::Store store{access};
    const Id type = integerTypeFor(module_.typeOf(store.object()));
    operands[op::Store::kPointerAt - 1] = integerPointerFor(store.pointer());
    operands[op::Store::kObjectAt - 1] = builder_.emit(Op::Bitcast, type, {store.object()}).id;
    builder_.emitWithoutResult(Op::Store, operands);
    return builder_.replace(access);
  }
  // A load and an access chain both start with the pointer.
  operands.erase(operands.begin(), operands.begin() + op::Load::kPointerAt - 1);
  operands[0] = integerPointerFor(operands[0]);
  const Instruction type = module_.definition(access.resultType());
  if (isChain(access)) {
    const Id pointee = integerTypeFor(module_.definition(pointeeOf(type)));
    builder_.emit(access.op(), builder_.pointerType(StorageClass::Workgroup, pointee), operands,
                  access.result());
  } else {
    const Value bits = builder_.emit(Op::Load, integerTypeFor(type), operands);
    builder_.emit(Op::Bitcast, type.result(), {bits.id}, access.result());
  }
  builder_.replace(access);
}

// The new variable comes after the description, and no longer has the type that it describes.
void SharedVariables::detach(Instruction description, Id variable) {
  const op::ExtInst call{description};
  const Id none = builder_
                      .emit(Op::ExtInst, call.resultType(),
                            {call.set(), toWord(ShaderDebugInfo::DebugInfoNone)})
                      .id;
  std::vector<Word> words(description.words().begin(), description.words().end());
  forEachUsedId(module_, description, [&](unsigned at) {
    if (words[at] == variable)
      words[at] = none;
  });
  builder_.emitWithoutResult(description.op(), std::span(words).subspan(1));
  builder_.replace(description);
}

std::string_view SharedVariables::convert(Id pointer) {
  const auto root = roots_.find(pointer);
  if (root == roots_.end())
    return "its pointer isn't an access chain from one work-group variable";
  const Id id = root->second;
  if (replacements_.contains(id))
    return {};
  const Instruction variable = module_.definition(id);
  const Instruction type = module_.definition(dataTypeOf(module_, variable));
  const Instruction scalar = withoutArrays(module_, type);
  if (!scalar.is(Op::TypeFloat) || bitWidthOf(scalar) == 16)
    return "a work-group variable can change to integers only if it is a 32- or 64-bit float, or "
           "an array of them";
  if (variables_[id].hasOtherUses)
    return "its work-group variable can't change to integers, since it has a use other than "
           "loads, stores and atomics of single floats";
  if (op::Variable{variable}.hasInitializer())
    return "its work-group variable can't change to integers, since it has an initializer";

  replacements_[id] = builder_.globalVariable(StorageClass::Workgroup, integerTypeFor(type), id).id;
  builder_.remove(variable);
  for (Instruction access : variables_[id].accesses)
    rewrite(access);
  for (Instruction description : variables_[id].descriptions)
    detach(description, id);
  return {};
}

Id SharedVariables::integerPointerFor(Id pointer) const {
  const auto root = roots_.find(pointer);
  if (root == roots_.end() || !replacements_.contains(root->second))
    return 0;
  // An access chain keeps its id.
  return pointer == root->second ? replacements_.at(pointer) : pointer;
}

} // namespace spirv_legal::atomics
