#include "formats/small_floats.h"

#include "support/text.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace spirv_legal {
namespace {

// Written out, since std::ilogb and std::ldexp would make every run of the tool load libm.
constexpr int kDoubleBias = 1023, kDoubleFractionBits = 52;

int exponentOf(double value) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(value)) >> kDoubleFractionBits) -
         kDoubleBias;
}

/// A sign, an exponent and a fraction, with subnormals and with no infinity or NaN.
Word encodeFinite(double value, int exponentBits, int fractionBits) {
  const int leastExponent = 2 - (1 << (exponentBits - 1));
  const int exponent = std::clamp(exponentOf(value), leastExponent, 1 << exponentBits);
  const auto unit = std::bit_cast<double>(
      static_cast<std::uint64_t>(exponent - fractionBits + kDoubleBias) << kDoubleFractionBits);
  // A normal number's leading one carries into the exponent.
  const double magnitude = ((exponent - leastExponent) << fractionBits) + std::abs(value) / unit;
  const Word signBit = 1U << (exponentBits + fractionBits);
  return static_cast<Word>(std::min<double>(magnitude, signBit - 1)) |
         (std::signbit(value) ? signBit : 0);
}

} // namespace

std::optional<Word> encodeSmallFloat(FPEncoding encoding, std::string_view literal) {
  const std::optional<double> value = parseReal(literal);
  if (!value || !std::isfinite(*value))
    return std::nullopt;
  switch (encoding) {
  case FPEncoding::Float4E2M1EXT:
  case FPEncoding::Float4E2M1INTEL: return encodeFinite(*value, 2, 1);
  case FPEncoding::Float6E2M3EXT: return encodeFinite(*value, 2, 3);
  case FPEncoding::Float6E3M2EXT: return encodeFinite(*value, 3, 2);
  case FPEncoding::Float8UnsignedE8M0EXT: return std::clamp(exponentOf(*value), -127, 128) + 127;
  case FPEncoding::MXInt8EXT:
    return static_cast<std::uint8_t>(static_cast<int>(std::clamp(*value * 64, -128.0, 127.0)));
  default: return std::nullopt;
  }
}

} // namespace spirv_legal
