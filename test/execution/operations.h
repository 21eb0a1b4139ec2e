// The bfloat16 operations that the execution tests run, each with its reference.
#pragma once

#include <cstdint>
#include <functional>
#include <ostream>
#include <string>
#include <vector>

namespace execution {

/// The bits of a value of any type.
using Bits = std::uint64_t;

enum class Accuracy : std::uint8_t {
  /// Bit for bit, except that any NaN will do for a NaN.
  Exact,
  /// Bit for bit, NaNs included.
  SameBits,
  /// As Exact, except that either zero will do for a zero.
  ExactValue,
  OneUlp,
};

struct Operation {
  std::string name;
  /// The result's type, then the arguments': b bfloat, f float, d double, s i16, i i32,
  /// l i64, and e for an i32 that holds a small exponent.
  std::string signature;
  /// IR that computes %r from %a, %b and %c. $b and so on stand for a type with the test's lanes,
  /// $? for i1, and `@ocl.NAME(...)` for an OpenCL.std instruction. %p points to a $b, %q to an $i.
  std::string code;
  Accuracy accuracy;
  std::function<Bits(Bits, Bits, Bits)> reference;
  /// Only positive arguments near 1, for formulas that cancel or overflow in 32-bit floats.
  bool needsTameInputs = false;
  /// It reads whole vectors, so it has a form only with one lane for each argument.
  bool isScalarOnly = false;
  /// Widening leaves a conversion as it is, and PoCL has none with a rounding mode or of vectors.
  unsigned mostWidenedLanes = 4;
};

inline std::ostream &operator<<(std::ostream &out, const Operation &operation) {
  return out << operation.name;
}

const std::vector<Operation> &operations();

} // namespace execution
