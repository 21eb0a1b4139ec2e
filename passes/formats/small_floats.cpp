#include "formats/small_floats.h"

#include <charconv>
#include <cmath>

namespace spirv_legal {
namespace {

std::optional<double> parseFloat(std::string_view literal) {
  const bool isNegative = literal.starts_with('-');
  literal.remove_prefix(isNegative || literal.starts_with('+') ? 1 : 0);
  const bool isHex = literal.starts_with("0x") || literal.starts_with("0X");
  literal.remove_prefix(isHex ? 2 : 0);
  double value = 0;
  const auto [end, error] =
      std::from_chars(literal.data(), literal.data() + literal.size(), value,
                      isHex ? std::chars_format::hex : std::chars_format::general);
  if (error != std::errc() || end != literal.data() + literal.size() || !std::isfinite(value) ||
      std::signbit(value))
    return std::nullopt;
  return isNegative ? -value : value;
}

/// A sign, an exponent and a fraction, with subnormals and with no infinity or NaN.
Word encodeFinite(double value, int exponentBits, int fractionBits) {
  const int leastExponent = 2 - (1 << (exponentBits - 1));
  const int exponent = std::max(std::ilogb(value), leastExponent);
  // A normal number's leading one carries into the exponent.
  const double magnitude = std::ldexp(exponent - leastExponent, fractionBits) +
                           std::floor(std::ldexp(std::abs(value), fractionBits - exponent));
  const Word signBit = 1U << (exponentBits + fractionBits);
  return static_cast<Word>(std::min<double>(magnitude, signBit - 1)) |
         (std::signbit(value) ? signBit : 0);
}

} // namespace

std::optional<Word> encodeSmallFloat(FPEncoding encoding, std::string_view literal) {
  const std::optional<double> value = parseFloat(literal);
  if (!value)
    return std::nullopt;
  switch (encoding) {
  case FPEncoding::Float4E2M1EXT:
  case FPEncoding::Float4E2M1INTEL: return encodeFinite(*value, 2, 1);
  case FPEncoding::Float6E2M3EXT: return encodeFinite(*value, 2, 3);
  case FPEncoding::Float6E3M2EXT: return encodeFinite(*value, 3, 2);
  case FPEncoding::Float8UnsignedE8M0EXT: return std::clamp(std::ilogb(*value), -127, 128) + 127;
  case FPEncoding::MXInt8EXT:
    return static_cast<std::uint8_t>(static_cast<int>(std::clamp(*value * 64, -128.0, 127.0)));
  default: return std::nullopt;
  }
}

} // namespace spirv_legal
