// The arithmetic of a 16-bit float, spelled in 32-bit floats and integers.
#pragma once

#include "transforms/lowerings/float16/narrow_type.h"
#include "transforms/rewrite/float_bits.h"

namespace spirv_legal::float16 {

/// How the patched module holds a narrow value.
enum class Storage : std::uint8_t { Native, Integer, IntegerWithIntelConversions };

/// In each function, `lanes` is the number of components of every value, and `result` is the id to
/// define, or 0 for a new one.
class Numerics {
public:
  Numerics(Builder &builder, NarrowType type, Storage storage, bool hasInt16)
      : builder_(builder), type_(type), storage_(storage),
        usesFConvert_(storage == Storage::Native && !hasInt16) {}

  Value widen(Value stored, unsigned lanes, Id result = 0);
  Value narrow(Value wide, Id storedType, unsigned lanes, Rounding rounding, Id result);

  /// Converts a double to a float whose last bit is set if any were lost, so that narrowing it
  /// rounds only once.
  Value roundToOdd(Value real64, unsigned lanes);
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
  NarrowType type_;
  Storage storage_;
  /// A driver may make a library call of OpFConvert, so it is only for want of 16-bit integers.
  bool usesFConvert_;
};

} // namespace spirv_legal::float16
