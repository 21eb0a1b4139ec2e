// The values of a module's constants, once it is specialized.
#pragma once

#include "module/module.h"
#include "spirv-legal/requirements.h"

namespace spirv_legal {

/// The text of values by SpecId, as in Options::specConstants. Empty means the defaults.
using SpecValues = std::map<std::uint32_t, std::string>;

/// A module that has any of the given SpecIds is specialized, and as in a pipeline its other
/// constants are then settled at their defaults.
class Constants {
public:
  /// An integer or a boolean.
  struct Scalar {
    /// Zero above the width.
    std::uint64_t bits = 0;
    unsigned width = 1;
    /// Whether specialization may still change it.
    bool isDefault = false;

    [[nodiscard]] std::int64_t asSigned() const {
      return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
    }
  };

  /// Throws Error if a value doesn't suit its constant's type.
  explicit Constants(const ModuleView &module, const SpecValues &given = {});

  /// Nothing for other types, for run-time values and for undefined results.
  [[nodiscard]] std::optional<Scalar> scalar(Id id) const;
  /// An id that scalar() and part() take; 0 if there is no such part.
  [[nodiscard]] Id part(Id composite, Word index) const;
  /// An array's length or the like, which is taken as 1 where it has no value.
  [[nodiscard]] Quantity count(Id id) const;

private:
  [[nodiscard]] Id resolved(Id id) const;
  [[nodiscard]] std::vector<Id> partsOf(Id composite, Instruction type) const;
  void evaluate(op::SpecConstantOp operation);
  [[nodiscard]] Id evaluateLane(op::SpecConstantOp operation, std::optional<Word> lane);
  [[nodiscard]] Id insert(op::SpecConstantOp operation);
  [[nodiscard]] Id shuffle(op::SpecConstantOp operation);
  [[nodiscard]] Id add(Scalar value);
  [[nodiscard]] Id add(std::vector<Id> parts);

  const ModuleView &module_;
  /// Results get ids beyond the module's own. Ordinary constants are read in place.
  Id nextId_;
  std::unordered_map<Id, Id> results_;
  std::unordered_map<Id, Scalar> scalars_;
  std::unordered_map<Id, std::vector<Id>> composites_;
};

} // namespace spirv_legal
