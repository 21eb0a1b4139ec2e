#include "transforms/legalize/lowering.h"

#include <cassert>

namespace spirv_legal {

Builder &Rewrite::builder() {
  if (!retyping_)
    retype({});
  return builder_;
}

Retyping &Rewrite::retype(std::span<const TypeChange> changes) {
  assert(!retyping_ && "the builder already knows the types as they were");
  return retyping_.emplace(module(), builder_, changes);
}

void Rewrite::refuse(Instruction place, std::string_view reason) {
  refusals_.push_back({module().offsetOf(place), std::string(reason)});
}

void Rewrite::conclude(Instruction use, std::string_view reason) {
  if (!reason.empty())
    return refuse(use, reason);
  if (builder_.hasCode())
    builder_.replace(use);
  else
    builder_.remove(use);
  countUses();
}

std::size_t Rewrite::rewrittenUses() const {
  return counted_ ? counted_ : std::max<std::size_t>(uses_.size(), 1);
}

Patch Rewrite::finish() {
  builder_.finish();
  return std::move(patch_);
}

bool asksFor(const Requirement &requirement, std::initializer_list<Capability> capabilities) {
  return std::ranges::find_first_of(requirement.capabilities, capabilities) !=
         requirement.capabilities.end();
}

bool asksFor(const Requirement &requirement, std::string_view extension) {
  return std::ranges::count(requirement.extensions, extension) > 0;
}

} // namespace spirv_legal
