// Conversions of 8-bit floats that are held in 8-bit integers. They compute in 32 bits.
#pragma once

#include "transforms/rewrite/float_controls.h"
#include "transforms/rewrite/retyping.h"

namespace spirv_legal::float8 {

/// Null unless it declares E4M3 or E5M2.
const FloatFormat *formatOf(Instruction scalarType);

class Conversions {
public:
  Conversions(const ModuleView &module, Builder &builder, const Retyping &retyping,
              FloatControls &controls);

  /// Emits the code that stands for a conversion to or from such a float. Returns why there is
  /// none, or nothing.
  std::string_view lower(Instruction conversion);

private:
  Value widen(Value stored, const FloatFormat &format, unsigned lanes, Id result = 0);
  void widenTo(Instruction conversion, Value stored, const FloatFormat &format);
  void placeInHalf(Instruction conversion, Value stored, const FloatFormat &format);
  /// A 32-bit float that rounds to 8 bits as the operand does, in every mode.
  Value standIn(Instruction conversion, Value operand);
  Value shortenDouble(Value value, Id scalarType, unsigned lanes);
  void narrow(Instruction conversion, Value wide, const FloatFormat &format, Rounding rounding);

  const ModuleView &module_;
  Builder &builder_;
  const Retyping &retyping_;
  FloatControls &controls_;
  std::unordered_set<Id> saturating_;
};

} // namespace spirv_legal::float8
