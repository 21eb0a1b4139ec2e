// The commonest kind of device rule, in a form that fits a table.
#pragma once

#include "rules/device/device_rules.h"

#include <array>

namespace spirv_legal {

/// Some uses need one feature.
struct FeatureRule {
  std::string_view subject, feature, vuid;
};

inline void require(Context &context, Instruction use, const FeatureRule &rule,
                    std::string_view subjectEnd = {}) {
  context.require(use, {.rule = kDeviceFeature,
                        .subject = rule.subject,
                        .subjectEnd = subjectEnd,
                        .features = {rule.feature},
                        .vuid = rule.vuid});
}

/// A rule for each IEEE float that Vulkan has: of 16, 32 and 64 bits.
struct FloatRule {
  struct OfWidth {
    std::string_view feature, vuid;
  };
  /// The name of the type follows it.
  std::string_view subject;
  std::array<OfWidth, 3> widths;
};

/// The index of a width in FloatRule::widths.
inline std::optional<unsigned> floatIndexOf(Word width) {
  if (width != 16 && width != 32 && width != 64)
    return std::nullopt;
  return width / 32;
}

/// The width of an IEEE float type; 0 for any other type.
inline Word ieeeWidthOf(Instruction type) {
  const bool isIeee = type.is(Op::TypeFloat) && !op::TypeFloat{type}.hasFloatingPointEncoding();
  return isIeee ? bitWidthOf(type) : 0;
}

inline void require(Context &context, Instruction use, const FloatRule &rule, Word width) {
  constexpr std::array<std::string_view, 3> kTypes{"16-bit floats", "32-bit floats",
                                                   "64-bit floats"};
  const std::optional<unsigned> index = floatIndexOf(width);
  if (!index)
    return;
  const auto &[feature, vuid] = rule.widths[*index];
  if (!feature.empty())
    require(context, use, {rule.subject, feature, vuid}, kTypes[*index]);
}

} // namespace spirv_legal
