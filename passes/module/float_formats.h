// The floating-point types that are narrower than 32 bits.
#pragma once

#include "grammar/accessors.h"

#include <algorithm>

namespace spirv_legal {

/// Which bit patterns of a format are NaNs.
enum class Nans : std::uint8_t {
  None,
  /// Only the largest magnitude.
  AllOnes,
  /// The largest exponent with any fraction but zero.
  Ieee,
};

/// A sign, a biased exponent and a fraction, with subnormals.
struct FloatFormat {
  std::string_view name;
  /// IEEE half has none.
  std::optional<FPEncoding> encoding;
  unsigned exponentBits, fractionBits;
  bool hasInfinities;
  Nans nans;
  /// What a cooperative matrix of it needs, if the format has a capability for that.
  std::optional<Capability> matrixCapability = std::nullopt;
  /// It is from SPV_EXT_ocp_microscaling_types.
  bool isMicroscaling = false;

  [[nodiscard]] constexpr unsigned width() const { return 1 + exponentBits + fractionBits; }
  [[nodiscard]] constexpr Word bias() const { return (1U << (exponentBits - 1)) - 1; }
  [[nodiscard]] constexpr Word signBit() const { return 1U << (width() - 1); }
  /// The exponent field with all its bits set: an infinity, where the format has them.
  [[nodiscard]] constexpr Word topExponent() const { return signBit() - (1U << fractionBits); }
  [[nodiscard]] constexpr Word largestFinite() const {
    return hasInfinities ? topExponent() - 1 : signBit() - (nans == Nans::AllOnes ? 2 : 1);
  }
  /// Means nothing for a format without NaNs.
  [[nodiscard]] constexpr Word quietNan() const {
    return nans == Nans::Ieee ? topExponent() | (1U << (fractionBits - 1)) : signBit() - 1;
  }
  constexpr bool operator==(const FloatFormat &) const = default;
};

inline constexpr FloatFormat kFloatFormats[] = {
    {"half", std::nullopt, 5, 10, true, Nans::Ieee},
    {"bfloat16", FPEncoding::BFloat16KHR, 8, 7, true, Nans::Ieee},
    {"E4M3", FPEncoding::Float8E4M3EXT, 4, 3, false, Nans::AllOnes,
     Capability::Float8CooperativeMatrixEXT},
    {"E5M2", FPEncoding::Float8E5M2EXT, 5, 2, true, Nans::Ieee,
     Capability::Float8CooperativeMatrixEXT},
    {"E2M3", FPEncoding::Float6E2M3EXT, 2, 3, false, Nans::None, std::nullopt, true},
    {"E3M2", FPEncoding::Float6E3M2EXT, 3, 2, false, Nans::None, std::nullopt, true},
    {"E2M1", FPEncoding::Float4E2M1EXT, 2, 1, false, Nans::None, std::nullopt, true},
    {"E2M1", FPEncoding::Float4E2M1INTEL, 2, 1, false, Nans::None,
     Capability::Float4E2M1CooperativeMatrixINTEL}};

/// Microscaling encodings that have no row: one lacks a sign and a fraction, the other an exponent.
inline constexpr FPEncoding kRowlessEncodings[] = {FPEncoding::Float8UnsignedE8M0EXT,
                                                   FPEncoding::MXInt8EXT};

/// Null if the table has no such row.
constexpr const FloatFormat *findFloatFormat(unsigned width, std::optional<FPEncoding> encoding) {
  for (const FloatFormat &format : kFloatFormats)
    if (format.width() == width && format.encoding == encoding)
      return &format;
  return nullptr;
}

inline constexpr const FloatFormat &kHalfFormat = *findFloatFormat(16, std::nullopt);
inline constexpr const FloatFormat &kBFloat16Format = *findFloatFormat(16, FPEncoding::BFloat16KHR);

/// Null unless the instruction declares a type of the table.
inline const FloatFormat *floatFormatOf(Instruction type) {
  if (!type.is(Op::TypeFloat))
    return nullptr;
  const op::TypeFloat declared{type};
  return findFloatFormat(declared.width(), declared.hasFloatingPointEncoding()
                                               ? std::optional(declared.floatingPointEncoding())
                                               : std::nullopt);
}

/// Whether the instruction declares a type of SPV_EXT_ocp_microscaling_types.
inline bool isMicroscaling(Instruction type) {
  if (const FloatFormat *format = floatFormatOf(type))
    return format->isMicroscaling;
  return type.is(Op::TypeFloat) &&
         std::ranges::count(kRowlessEncodings, op::TypeFloat{type}.floatingPointEncoding()) != 0;
}

} // namespace spirv_legal
