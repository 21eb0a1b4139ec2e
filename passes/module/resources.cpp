#include "module/resources.h"

#include "module/decorations.h"
#include "module/operands.h"
#include "module/type_sizes.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

bool takesWorkGroupPointer(const ModuleView &module, Id function) {
  const Instruction type = module.definition(module.definition(function)[4]);
  return std::ranges::any_of(type.wordsFrom(3), [&](Id parameter) {
    const Instruction pointer = module.definition(parameter);
    return isPointer(pointer) && pointer.as<StorageClass>(2) == StorageClass::Workgroup;
  });
}

/// Which functions and globals lead to work-group variables.
class WorkGroupMemory {
public:
  explicit WorkGroupMemory(const ModuleView &module) : module_(module) {
    for (Instruction global : module.globals())
      if (isVariable(global) && global.as<StorageClass>(3) == StorageClass::Workgroup)
        sizes_[global[2]];
    if (sizes_.empty())
      return;
    const TypeSizes types(module);
    const std::unordered_set<Id> blocks = idsDecorated(module, Decoration::Block);
    for (auto &[variable, size] : sizes_) {
      const Id type = dataTypeOf(module, module.definition(variable));
      size = {types.sizeOf(type), blocks.contains(type)};
    }
    findReferences();
  }

  /// The memory of all that a function can reach. Variables that are blocks share their storage.
  Quantity usedBy(Id function) {
    auto [known, isNew] = totals_.try_emplace(function);
    if (!isNew)
      return known->second;
    Quantity separate;
    Quantity shared;
    std::unordered_set<Id> seen{function};
    for (std::vector<Id> pending{function}; !pending.empty();) {
      const Id id = pending.back();
      pending.pop_back();
      if (auto variable = sizes_.find(id); variable != sizes_.end()) {
        const auto &[size, isBlock] = variable->second;
        (isBlock ? shared : separate) = isBlock ? largerOf(shared, size) : separate + size;
      }
      if (auto found = references_.find(id); found != references_.end())
        for (Id next : found->second)
          if (seen.insert(next).second)
            pending.push_back(next);
    }
    separate.dependsOnArgument = takesWorkGroupPointer(module_, function);
    return known->second = separate + shared;
  }

private:
  void findReferences() {
    std::vector<bool> leadsOn(module_.idCapacity());
    for (const auto &[variable, size] : sizes_)
      leadsOn[variable] = true;
    auto mayLead = [&](Id id) { return id < leadsOn.size() && leadsOn[id]; };

    Id function = 0;
    for (Instruction instruction : module_.instructions()) {
      if (instruction.is(Op::Function))
        function = instruction[2];
      const Id owner = function ? function : instruction.result();
      if (instruction.is(Op::FunctionCall))
        references_[owner].push_back(instruction[3]);
      if (!owner || !std::ranges::any_of(instruction.wordsFrom(1), mayLead) ||
          (instruction.isExtInst() &&
           grammar::isAnnotationSet(module_.instructionSet(instruction[3]))))
        continue;
      forEachUsedId(module_, instruction, [&](unsigned at) {
        if (!mayLead(instruction[at]))
          return;
        references_[owner].push_back(instruction[at]);
        leadsOn[owner] = true;
      });
    }
  }

  const ModuleView &module_;
  /// Each variable's size, and whether it is a block.
  std::unordered_map<Id, std::pair<Quantity, bool>> sizes_;
  std::unordered_map<Id, std::vector<Id>> references_;
  std::unordered_map<Id, Quantity> totals_;
};

std::vector<Quantity> countsOf(const ModuleView &module, Instruction instruction, unsigned first) {
  return {countOf(module, instruction[first]), countOf(module, instruction[first + 1]),
          countOf(module, instruction[first + 2])};
}

/// The sizes that each function's execution modes give.
std::unordered_map<Id, EntryPointResources> readExecutionModes(const ModuleView &module) {
  std::unordered_map<Id, EntryPointResources> byFunction;
  for (Instruction mode : module.globals()) {
    if (mode.opClass() == OpClass::TypeDeclaration)
      break;
    if (!mode.is(Op::ExecutionMode) && !mode.is(Op::ExecutionModeId))
      continue;
    EntryPointResources &resources = byFunction[mode[1]];
    if (mode.as<ExecutionMode>(2) == ExecutionMode::LocalSize)
      resources.workGroupSize = {fixed(mode[3]), fixed(mode[4]), fixed(mode[5])};
    else if (mode.as<ExecutionMode>(2) == ExecutionMode::LocalSizeId)
      resources.workGroupSize = countsOf(module, mode, 3);
    else if (mode.as<ExecutionMode>(2) == ExecutionMode::SubgroupSize)
      resources.subGroupSize = mode[3];
  }
  return byFunction;
}

/// A constant decorated WorkgroupSize overrides the execution modes.
std::vector<Quantity> builtInWorkGroupSize(const ModuleView &module) {
  for (const Decorated &builtIn : findDecorated(module, Decoration::BuiltIn)) {
    const Instruction constant = module.definition(builtIn.target);
    if (builtIn.value == toWord(BuiltIn::WorkgroupSize) &&
        (constant.is(Op::ConstantComposite) || constant.is(Op::SpecConstantComposite)))
      return countsOf(module, constant, 3);
  }
  return {};
}

} // namespace

std::vector<EntryPointResources> measureEntryPoints(const ModuleView &module) {
  if (module.entryPoints().empty())
    return {};
  std::unordered_map<Id, EntryPointResources> modes = readExecutionModes(module);
  const std::vector<Quantity> builtInSize = builtInWorkGroupSize(module);
  WorkGroupMemory memory(module);

  std::vector<EntryPointResources> result;
  for (Instruction entryPoint : module.entryPoints()) {
    EntryPointResources resources = modes[entryPoint[2]];
    resources.name = entryPoint.string(3);
    resources.wordOffset = module.offsetOf(entryPoint);
    if (!builtInSize.empty() && (entryPoint.as<ExecutionModel>(1) == ExecutionModel::GLCompute ||
                                 !resources.workGroupSize.empty()))
      resources.workGroupSize = builtInSize;
    resources.workGroupMemory = memory.usedBy(entryPoint[2]);
    result.push_back(std::move(resources));
  }
  return result;
}

} // namespace spirv_legal
