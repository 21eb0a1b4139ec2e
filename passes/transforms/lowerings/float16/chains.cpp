#include "transforms/lowerings/float16/chains.h"

#include "module/operands.h"

namespace spirv_legal::float16 {
namespace {

bool givesScalarOrVector(const ModuleView &module, Instruction instruction, Traits narrow) {
  const Instruction type = module.definition(instruction.resultType());
  return (module.traits(instruction.result()) & narrow) &&
         (type.is(Op::TypeFloat) ||
          (type.is(Op::TypeVector) && lanesOf(type) >= 2 && lanesOf(type) <= 16));
}

} // namespace

Chains::Chains(const ModuleView &module, Builder &builder, const FloatControls &controls,
               Traits narrow, std::span<const Offset> lowered) {
  if (!controls.hasFastMath())
    return;
  roles_.resize(module.idCapacity());
  std::vector<Id> loose;
  for (Offset place : lowered) {
    const Instruction instruction = module.at(place);
    const Id result = instruction.result();
    if ((instruction.opClass() != OpClass::Arithmetic && !instruction.isExtInst()) ||
        result >= roles_.size() || !givesScalarOrVector(module, instruction, narrow) ||
        controls.hasRounding(result))
      continue;
    if (instruction.is(Op::FNegate)) {
      roles_[result] = Role::Exact;
    } else if (controls.maySkipRounding(instruction)) {
      roles_[result] = Role::Loose;
      loose.push_back(result);
    }
  }
  link(module, builder, narrow, std::move(loose));
}

// A value gets a twin if it lies on a path from one loose operation to another.
void Chains::link(const ModuleView &module, Builder &builder, Traits narrow,
                  std::vector<Id> readers) {
  twins_.resize(roles_.size());
  std::vector<bool> isRead(roles_.size());
  std::unordered_multimap<Id, Id> exactReaders;
  std::vector<Id> reached;
  while (!readers.empty()) {
    const Instruction reader = module.definition(readers.back());
    readers.pop_back();
    forEachUsedId(module, reader, [&](unsigned at) {
      const Id operand = reader[at];
      const Instruction source = module.definition(operand);
      if (source.is(Op::Phi) && givesScalarOrVector(module, source, narrow))
        roles_[operand] = Role::Exact;
      if (roleOf(operand) == Role::None)
        return;
      if (roleOf(reader.result()) == Role::Exact)
        exactReaders.emplace(operand, reader.result());
      if (!isRead[operand])
        (roleOf(operand) == Role::Exact ? readers : reached).push_back(operand);
      isRead[operand] = true;
    });
  }

  while (!reached.empty()) {
    const Id value = reached.back();
    reached.pop_back();
    if (twins_[value])
      continue;
    twins_[value] = builder.newId();
    if (module.definition(value).is(Op::Phi))
      phis_.push_back(module.definition(value));
    const auto [first, last] = exactReaders.equal_range(value);
    const auto known = std::ssize(reached);
    for (auto edge = first; edge != last; ++edge)
      reached.push_back(edge->second);
    // The ids must not depend on a hash table's order.
    std::sort(reached.begin() + known, reached.end());
  }
}

} // namespace spirv_legal::float16
