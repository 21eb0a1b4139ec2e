// The arithmetic of bfloat16, spelled in 32-bit floats and integers.
#pragma once

#include "transforms/rewrite/float_bits.h"

namespace spirv_legal::bfloat16 {

/// How the patched module holds a bfloat16.
enum class Storage : std::uint8_t { BFloat16, Integer, IntegerWithIntelConversions };

/// In each function, `lanes` is the number of components of every value, and `result` is the id to
/// define, or 0 for a new one.
class Numerics {
public:
  Numerics(Builder &builder, Storage storage) : builder_(builder), storage_(storage) {}

  Value widen(Value stored, unsigned lanes, Id result = 0);
  Value narrow(Value wide, Id storedType, unsigned lanes, Rounding rounding, Id result);

  /// Keeps a fraction below 1 when it is rounded.
  Value capFraction(Value wide, unsigned lanes);
  /// Takes and gives bits as 16-bit integers.
  Value nextAfter(Value from, Value toward, unsigned lanes);

  using Fma = std::function<Value(Value, Value, Value)>;
  /// Corrects `sum`, the 32-bit fma of a, b and c, so that narrowing it rounds only once.
  Value undoDoubleRounding(std::string_view name, Value a, Value b, Value c, Value sum,
                           unsigned lanes, const Fma &fma);

private:
  Value convertExactly(Value value, Id type, unsigned lanes, Id result);

  Builder &builder_;
  Storage storage_;
};

} // namespace spirv_legal::bfloat16
