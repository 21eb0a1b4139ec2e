// Where fast-math flags let one operation take another's 32-bit result before it is rounded.
#pragma once

#include "transforms/rewrite/float_controls.h"

namespace spirv_legal::float16 {

/// A value in a chain has an unrounded twin. The rounded value stays for its other uses, and the
/// driver drops that code if there are none.
class Chains {
public:
  /// `lowered` has the instructions that will be rewritten.
  Chains(const ModuleView &module, Builder &builder, const FloatControls &controls, Traits narrow,
         std::span<const Offset> lowered);

  /// The id of the value's twin, or 0.
  [[nodiscard]] Id twinOf(Id value) const { return value < twins_.size() ? twins_[value] : 0; }
  /// Whether the instruction that gives this result reads the twins of its operands.
  [[nodiscard]] bool readsTwins(Id result) const {
    return twinOf(result) || roleOf(result) == Role::Loose;
  }
  /// The OpPhi instructions that have twins.
  [[nodiscard]] std::span<const Instruction> phis() const { return phis_; }

private:
  /// A loose operation may skip roundings. An exact one passes a twin on, whatever its flags.
  enum class Role : std::uint8_t { None, Loose, Exact };

  [[nodiscard]] Role roleOf(Id id) const { return id < roles_.size() ? roles_[id] : Role::None; }
  void link(const ModuleView &module, Builder &builder, Traits narrow, std::vector<Id> readers);

  std::vector<Role> roles_;
  std::vector<Id> twins_;
  std::vector<Instruction> phis_;
};

} // namespace spirv_legal::float16
