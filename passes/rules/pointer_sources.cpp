#include "rules/pointer_sources.h"

#include "module/types.h"

namespace spirv_legal {
namespace {

/// The word that holds the pointer from which an instruction derives its own, or 0.
unsigned baseWord(Op op) {
  switch (op) {
  case Op::AccessChain:
  case Op::InBoundsAccessChain:
  case Op::PtrAccessChain:
  case Op::InBoundsPtrAccessChain:
  case Op::CopyObject:
    static_assert(op::AccessChain::kBaseAt == op::PtrAccessChain::kBaseAt &&
                  op::AccessChain::kBaseAt == op::CopyObject::kOperandAt);
    return op::AccessChain::kBaseAt;
  case Op::UntypedAccessChainKHR:
  case Op::UntypedInBoundsAccessChainKHR:
  case Op::UntypedPtrAccessChainKHR:
  case Op::UntypedInBoundsPtrAccessChainKHR:
    static_assert(op::UntypedAccessChainKHR::kBaseAt == op::UntypedPtrAccessChainKHR::kBaseAt);
    return op::UntypedAccessChainKHR::kBaseAt;
  default: return 0;
  }
}

/// Where each pointer goes. A variable stands for the pointers that it holds too, and a function
/// for those that it returns.
class PointerFlow {
public:
  explicit PointerFlow(const ModuleView &module) : module_(module) {
    for (Instruction instruction : module.instructions())
      visit(instruction);
    for (op::FunctionCall call : calls_) {
      const std::vector<Id> &parameters = parameters_[call.function()];
      const std::span<const Id> arguments = call.arguments();
      for (unsigned i = 0; i < parameters.size() && i < arguments.size(); ++i)
        connect(arguments[i], parameters[i]);
    }
  }

  /// An id changes at most twice: to one source, then to several.
  std::unordered_set<Id> reachedBySeveral() {
    std::unordered_map<Id, Id> firstSource;
    std::unordered_set<Id> several;
    std::vector<std::pair<Id, Id>> arrivals;
    arrivals.reserve(buffers_.size());
    for (Id buffer : buffers_)
      arrivals.emplace_back(buffer, buffer);
    while (!arrivals.empty()) {
      const auto [id, source] = arrivals.back();
      arrivals.pop_back();
      const auto [first, isNew] = firstSource.try_emplace(id, source);
      if (isNew || (first->second != source && several.insert(id).second))
        for (Id next : successors_[id])
          arrivals.emplace_back(next, source);
    }
    return several;
  }

private:
  void connect(Id from, Id to) {
    if (module_.traits(from) & trait::kPointer)
      successors_[from].push_back(to);
  }

  [[nodiscard]] Id rootOf(Id pointer) const {
    auto found = roots_.find(pointer);
    return found == roots_.end() ? pointer : found->second;
  }

  void visit(Instruction instruction) {
    const Id result = instruction.result();
    if (unsigned at = baseWord(instruction.op())) {
      roots_.emplace(result, rootOf(instruction[at]));
      return connect(instruction[at], result);
    }
    switch (instruction.op()) {
    case Op::Variable:
    case Op::UntypedVariableKHR:
      if (variableStorage(instruction) == StorageClass::StorageBuffer)
        buffers_.push_back(result);
      return connect(instruction.is(Op::Variable)
                         ? op::Variable{instruction}.initializer()
                         : op::UntypedVariableKHR{instruction}.initializer(),
                     result);
    case Op::Select:
      connect(op::Select{instruction}.object1(), result);
      return connect(op::Select{instruction}.object2(), result);
    case Op::Phi:
      for (Id choice : op::Phi{instruction}.variables())
        connect(choice, result);
      return;
    case Op::Load: return connect(op::Load{instruction}.pointer(), result);
    case Op::Store:
      return connect(op::Store{instruction}.object(), rootOf(op::Store{instruction}.pointer()));
    case Op::Function: function_ = result; return;
    case Op::FunctionParameter: return parameters_[function_].push_back(result);
    case Op::ReturnValue: return connect(op::ReturnValue{instruction}.value(), function_);
    case Op::FunctionCall:
      calls_.push_back({instruction});
      return successors_[op::FunctionCall{instruction}.function()].push_back(result);
    default: return;
    }
  }

  const ModuleView &module_;
  std::unordered_map<Id, std::vector<Id>> successors_, parameters_;
  std::unordered_map<Id, Id> roots_;
  std::vector<op::FunctionCall> calls_;
  std::vector<Id> buffers_;
  Id function_ = 0;
};

} // namespace

std::unordered_set<Id> pointersIntoSeveralBuffers(const ModuleView &module) {
  return PointerFlow(module).reachedBySeveral();
}

} // namespace spirv_legal
