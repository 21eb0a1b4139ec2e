// Intel's conversions to and from bfloat16, and its rounding to TF32, in integer code.
#include "module/types.h"
#include "support/text.h"
#include "transforms/lowerings/list.h"
#include "transforms/rewrite/float_controls.h"

namespace spirv_legal {
namespace {

/// No type has this format: its values are held in 32-bit floats.
constexpr FloatFormat kTf32Format{"TF32", std::nullopt, 8, 10, true, Nans::Ieee};

class IntelConversions {
public:
  explicit IntelConversions(Rewrite &rewrite)
      : module_(rewrite.module()), builder_(rewrite.builder()), controls_(module_, builder_) {}

  std::string_view lower(Instruction use) {
    const bool widens = use.is(Op::ConvertBF16ToFINTEL);
    const bool narrows = use.is(Op::ConvertFToBF16INTEL);
    if (!widens && !narrows && !use.is(Op::RoundFToTF32INTEL))
      return "it is not a conversion";
    // All three have their operand where OpFConvert does.
    const Id operand = op::FConvert{use}.floatValue();
    const Instruction from = module_.typeOf(operand);
    const Instruction to = module_.definition(use.resultType());
    if (isCooperativeMatrix(from) || isCooperativeMatrix(to))
      return "the device decides which elements of a cooperative matrix an invocation holds";
    if (!hasComponents(from, widens) || !hasComponents(to, narrows) || lanesOf(from) != lanesOf(to))
      return "its types are not those that its extension defines it on";
    const std::optional<Rounding> rounding =
        narrows ? controls_.roundingOf(use.result()) : Rounding::NearestEven;
    if (!rounding)
      return "its rounding mode comes from a decoration group";

    Lanes math(builder_, lanesOf(to));
    const Value value{operand, from.result()};
    if (widens)
      widen(math, value, use);
    else if (narrows)
      narrow(math, value, *rounding, use);
    else
      roundToTf32(math, value, use);
    controls_.move(use.result(), 0);
    return {};
  }

private:
  /// Whether it is a scalar or a vector of 16-bit integers, or else of 32-bit floats.
  [[nodiscard]] bool hasComponents(Instruction type, bool ofIntegers) const {
    const Instruction scalar = scalarOf(module_, type);
    return !type.is(Op::TypeVectorIdEXT) && scalar.is(ofIntegers ? Op::TypeInt : Op::TypeFloat) &&
           bitWidthOf(scalar) == (ofIntegers ? 16 : 32);
  }

  void widen(Lanes &math, Value stored, Instruction use) {
    builder_.call(
        "widen", use.resultType(), {math.resize(stored, 32)},
        [&](std::span<const Value> bits) { return widenBits(math, kBFloat16Format, bits[0]); },
        use.result());
  }

  void narrow(Lanes &math, Value value, Rounding rounding, Instruction use) {
    const Instruction type = module_.definition(use.resultType());
    const Value bits =
        builder_.call(concat("round ", toWord(rounding)), builder_.uintType(32, lanesOf(type)),
                      {value}, [&](std::span<const Value> wide) {
                        return roundToBits(math, kBFloat16Format, wide[0], rounding);
                      });
    // Both truncate, but OpUConvert can't give a signed type.
    builder_.emit(isSignedInteger(scalarOf(module_, type)) ? Op::SConvert : Op::UConvert,
                  use.resultType(), {bits.id}, use.result());
  }

  void roundToTf32(Lanes &math, Value value, Instruction use) {
    builder_.call(
        "TF32", use.resultType(), {value},
        [&](std::span<const Value> wide) {
          return widenBits(math, kTf32Format,
                           roundToBits(math, kTf32Format, wide[0], Rounding::NearestEven));
        },
        use.result());
  }

  const ModuleView &module_;
  Builder &builder_;
  FloatControls controls_;
};

bool asksForBFloat16Conversion(const Subject & /*subject*/, const Requirement &requirement) {
  return requirement.fromGrammar && asksFor(requirement, {Capability::BFloat16ConversionINTEL});
}

bool asksForTf32Rounding(const Subject & /*subject*/, const Requirement &requirement) {
  return requirement.fromGrammar && asksFor(requirement, {Capability::TensorFloat32RoundingINTEL});
}

void lowerConversions(Rewrite &rewrite) {
  IntelConversions conversions(rewrite);
  rewrite.replaceEachUse([&](Instruction use) { return conversions.lower(use); });
}

} // namespace

constinit const Lowering kBFloat16ConversionLowering{.name = "bfloat16-conversion",
                                                     .subject = "Intel's bfloat16 conversions",
                                                     .exactness = Exactness::WithinSpecification,
                                                     .removes = asksForBFloat16Conversion,
                                                     .run = lowerConversions};

constinit const Lowering kTf32RoundingLowering{.name = "tf32-rounding",
                                               .subject = "TF32 rounding",
                                               .exactness = Exactness::Exact,
                                               .removes = asksForTf32Rounding,
                                               .run = lowerConversions};

} // namespace spirv_legal
