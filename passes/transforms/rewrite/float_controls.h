// The decorations that govern a floating-point operation, and must follow it when it is rewritten.
#pragma once

#include "transforms/rewrite/float_bits.h"

#include <unordered_set>

namespace spirv_legal {

class FloatControls {
public:
  FloatControls(const ModuleView &module, Builder &builder);

  /// Nothing if a decoration group gives it, since the group's other members still need that.
  [[nodiscard]] std::optional<Rounding> roundingOf(Id result) const;
  [[nodiscard]] bool hasRounding(Id result) const;
  /// A quick filter: false only if `maySkipRounding` is false of every instruction.
  [[nodiscard]] bool hasFastMath() const { return hasFastMath_ || !looseTypes_.empty(); }
  /// Whether its fast-math flags, or else its type's in every entry point, allow contraction or
  /// reassociation. Either may change the number of roundings.
  [[nodiscard]] bool maySkipRounding(Instruction operation) const;
  /// Moves the decorations of `result` to the 32-bit operation, or drops them if `operation` is 0.
  void move(Id result, Id operation);
  void dropRounding(Id result);
  /// Drops the decorations that are left on values of the type.
  void dropRemaining(Traits type);

private:
  void findLooseTypes();

  const ModuleView &module_;
  Builder &builder_;
  std::map<Id, std::vector<Instruction>> byTarget_;
  std::unordered_set<Id> roundedByGroup_;
  std::unordered_set<Id> looseTypes_;
  bool hasFastMath_ = false;
  /// New 32-bit operations must not pick up a default that the narrow ones didn't have.
  bool hasLooseFloatDefault_ = false;
};

} // namespace spirv_legal
