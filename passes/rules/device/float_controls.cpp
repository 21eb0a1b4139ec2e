// Denormals, rounding and special values: a device states what it can do for each width.
#include "module/decorations.h"
#include "module/operands.h"
#include "rules/device/feature_rule.h"

namespace spirv_legal {
namespace {

/// How far the widths may differ in one kind of mode.
struct Independence {
  std::string_view subject, only32Bits, all, vuidOf16And64, vuidOf32;
};
constexpr Independence kDenormals{
    "denormal modes that differ",
    "denormBehaviorIndependence.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY",
    "denormBehaviorIndependence.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL",
    "VUID-RuntimeSpirv-denormBehaviorIndependence-06289",
    "VUID-RuntimeSpirv-denormBehaviorIndependence-06290"};
constexpr Independence kRounding{
    "rounding modes that differ",
    "roundingModeIndependence.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY",
    "roundingModeIndependence.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL",
    "VUID-RuntimeSpirv-roundingModeIndependence-06291",
    "VUID-RuntimeSpirv-roundingModeIndependence-06292"};

struct Control {
  ExecutionMode mode;
  const Independence *independence;
  FloatRule rule;
};
constexpr Control kControls[] = {
    {ExecutionMode::SignedZeroInfNanPreserve,
     nullptr,
     {"preserved signed zeros, infinities and NaNs of ",
      {{{"shaderSignedZeroInfNanPreserveFloat16",
         "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-06293"},
        {"shaderSignedZeroInfNanPreserveFloat32",
         "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-06294"},
        {"shaderSignedZeroInfNanPreserveFloat64",
         "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-06295"}}}}},
    {ExecutionMode::DenormPreserve,
     &kDenormals,
     {"preserved denormals of ",
      {{{"shaderDenormPreserveFloat16", "VUID-RuntimeSpirv-shaderDenormPreserveFloat16-06296"},
        {"shaderDenormPreserveFloat32", "VUID-RuntimeSpirv-shaderDenormPreserveFloat32-06297"},
        {"shaderDenormPreserveFloat64", "VUID-RuntimeSpirv-shaderDenormPreserveFloat64-06298"}}}}},
    {ExecutionMode::DenormFlushToZero,
     &kDenormals,
     {"flushed denormals of ",
      {{{"shaderDenormFlushToZeroFloat16",
         "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat16-06299"},
        {"shaderDenormFlushToZeroFloat32",
         "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat32-06300"},
        {"shaderDenormFlushToZeroFloat64",
         "VUID-RuntimeSpirv-shaderDenormFlushToZeroFloat64-06301"}}}}},
    {ExecutionMode::RoundingModeRTE,
     &kRounding,
     {"modes that round to even for ",
      {{{"shaderRoundingModeRTEFloat16", "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat16-06302"},
        {"shaderRoundingModeRTEFloat32", "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat32-06303"},
        {"shaderRoundingModeRTEFloat64",
         "VUID-RuntimeSpirv-shaderRoundingModeRTEFloat64-06304"}}}}},
    {ExecutionMode::RoundingModeRTZ,
     &kRounding,
     {"modes that round toward zero for ",
      {{{"shaderRoundingModeRTZFloat16", "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat16-06305"},
        {"shaderRoundingModeRTZFloat32", "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat32-06306"},
        {"shaderRoundingModeRTZFloat64",
         "VUID-RuntimeSpirv-shaderRoundingModeRTZFloat64-06307"}}}}}};

constexpr FloatRule kStrictDefault{
    "fast-math defaults that keep signed zeros, infinities or NaNs of ",
    {{{"shaderSignedZeroInfNanPreserveFloat16",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09559"},
      {"shaderSignedZeroInfNanPreserveFloat32",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09561"},
      {"shaderSignedZeroInfNanPreserveFloat64",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09563"}}}};
constexpr FloatRule kStrictDecoration{
    "fast-math modes that keep signed zeros, infinities or NaNs of ",
    {{{"shaderSignedZeroInfNanPreserveFloat16",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat16-09560"},
      {"shaderSignedZeroInfNanPreserveFloat32",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat32-09562"},
      {"shaderSignedZeroInfNanPreserveFloat64",
       "VUID-RuntimeSpirv-shaderSignedZeroInfNanPreserveFloat64-09564"}}}};

bool keepsSpecialValues(std::uint64_t flags) {
  using enum FPFastMathMode;
  constexpr Word kIgnored = toWord(NotNaN) | toWord(NotInf) | toWord(NSZ);
  return (flags & kIgnored) != kIgnored && !(flags & toWord(Fast));
}

/// One entry point's modes of one kind, as in FloatRule::widths.
using ModeByWidth = std::array<Instruction, 3>;

void checkIndependence(Context &context, const Independence &kind, const ModeByWidth &modes) {
  // A width without a mode leaves the choice to the device.
  auto differ = [](Instruction left, Instruction right) {
    return left && right && op::ExecutionMode{left}.mode() != op::ExecutionMode{right}.mode();
  };
  const auto &[of16, of32, of64] = modes;
  if (differ(of16, of64))
    require(context, of64, {kind.subject, kind.all, kind.vuidOf16And64},
            " between 16- and 64-bit floats");
  else if (differ(of32, of16) || differ(of32, of64))
    context.require(of32, {.rule = kDeviceFeature,
                           .subject = kind.subject,
                           .subjectEnd = " between 32-bit and other floats",
                           .features = {kind.only32Bits, kind.all},
                           .vuid = kind.vuidOf32});
}

void checkModes(Context &context, std::span<const Instruction> instructions) {
  std::map<std::pair<Id, const Independence *>, ModeByWidth> chosen;
  for (Instruction instruction : instructions) {
    const op::ExecutionMode mode{instruction};
    const auto *control = std::ranges::find(kControls, mode.mode(), &Control::mode);
    const std::optional<unsigned> index = floatIndexOf(mode.parameter(0));
    if (control == std::end(kControls) || !index)
      continue;
    require(context, instruction, control->rule, mode.parameter(0));
    if (control->independence)
      chosen[{mode.entryPoint(), control->independence}][*index] = instruction;
  }
  for (const auto &[key, modes] : chosen)
    checkIndependence(context, *key.second, modes);
}

void checkDefault(Context &context, Instruction instruction) {
  const op::ExecutionModeId mode{instruction};
  if (mode.mode() != ExecutionMode::FPFastMathDefault)
    return;
  const auto flags = constantValue(context.module, mode.parameter(1));
  if (flags && keepsSpecialValues(*flags))
    require(context, instruction, kStrictDefault,
            ieeeWidthOf(context.module.definition(mode.parameter(0))));
}

void checkDecorations(Context &context, std::span<const Instruction> /*causes*/) {
  const ModuleView &module = context.module;
  std::unordered_set<Id> checked;
  for (const Decorated &found : findDecorated(module, Decoration::FPFastMathMode)) {
    if (!keepsSpecialValues(found.value) || !checked.insert(found.target).second)
      continue;
    const Instruction target = module.definition(found.target);
    forEachUsedId(module, target, [&](unsigned at) {
      const Id id = target[at];
      Instruction type = id == target.resultType() ? module.definition(id) : module.typeOf(id);
      if (type.is(Op::TypeMatrix))
        type = module.definition(op::TypeMatrix{type}.columnType());
      require(context, target, kStrictDecoration, ieeeWidthOf(scalarOf(module, type)));
    });
  }
}

Interest visit(Context &context, Instruction instruction) {
  switch (instruction.op()) {
  case Op::ExecutionMode: context.defer(checkModes, instruction); break;
  case Op::ExecutionModeId: checkDefault(context, instruction); break;
  case Op::Decorate:
    if (op::Decorate{instruction}.decoration() == Decoration::FPFastMathMode)
      context.defer(checkDecorations, instruction);
    break;
  default: return Interest::None;
  }
  return Interest::Again;
}

} // namespace

constinit const RuleFamily kFloatControlRules{.visit = visit};

} // namespace spirv_legal
