// Says what SPV_KHR_float_controls2 said, or something stricter, with the older modes.
#include "module/decorations.h"
#include "module/references.h"
#include "rules/device/feature_rule.h"
#include "transforms/lowerings/list.h"
#include "transforms/trim.h"

namespace spirv_legal {
namespace {

using enum FPFastMathMode;
constexpr Word kIgnoresSpecials = toWord(NotNaN) | toWord(NotInf) | toWord(NSZ);
constexpr Word kIntelFlags = toWord(AllowContract) | toWord(AllowReassoc);
constexpr Word kRearranges = kIntelFlags | toWord(AllowRecip) | toWord(AllowTransform);
constexpr Word kOldFlags = kIgnoresSpecials | toWord(AllowRecip) | toWord(Fast);

bool allows(Word flags, Word wanted) {
  return (flags & toWord(Fast)) || (flags & wanted) == wanted;
}

bool isFastMathDecoration(Instruction instruction) {
  return instruction.is(Op::Decorate) &&
         op::Decorate{instruction}.decoration() == Decoration::FPFastMathMode;
}

bool computes(const ModuleView &module, Instruction instruction) {
  return instruction.opClass() == OpClass::Arithmetic ||
         (instruction.isExtInst() && !isNonSemantic(module, instruction));
}

/// Vulkan lists the instructions that SignedZeroInfNanPreserve governs, and leaves these out.
bool ignoresPreserveMode(Instruction operation) {
  return operation.isExtInst() || operation.is(Op::FRem) || operation.is(Op::FMod);
}

/// Whether a kernel may decorate it with FPFastMathMode without the extension.
bool takesOldFlags(Instruction operation, Version version) {
  switch (operation.op()) {
  case Op::DecorationGroup:
  case Op::FAdd:
  case Op::FSub:
  case Op::FMul:
  case Op::FDiv:
  case Op::FRem:
  case Op::FMod: return true;
  case Op::FNegate:
  case Op::Ordered:
  case Op::Unordered:
  case Op::ExtInst: return version >= Version{6};
  default:
    return version >= Version{6} && operation.op() >= Op::FOrdEqual &&
           operation.op() <= Op::FUnordGreaterThanEqual;
  }
}

class FastMathRewrite {
public:
  explicit FastMathRewrite(Rewrite &rewrite)
      : rewrite_(rewrite), module_(rewrite.module()), builder_(rewrite.builder()),
        isKernel_(!rewrite.subject().analysis.kind.shader) {}

  void run() {
    readControls();
    // Intel's flags only add freedom: their absence promises nothing.
    if (!isKernel_ || !defaults_.empty() ||
        rewrite_.subject().declared.capabilities.contains(Capability::FloatControls2)) {
      for (Instruction instruction : module_.from(module_.firstFunction()))
        keepPromises(instruction);
      addModes();
    }
    for (Instruction global : module_.globals())
      if (isFastMathDecoration(global))
        lowerDecoration(global);
  }

private:
  struct Default {
    std::size_t entryPoints = 0;
    Word flags = ~Word{0};
  };

  void readControls() {
    for (Instruction global : module_.globals()) {
      if (!isExecutionMode(global))
        continue;
      const op::ExecutionMode mode{global};
      if (mode.mode() != ExecutionMode::FPFastMathDefault) {
        modes_.emplace(mode.entryPoint(), mode.mode(), mode.parameter(0));
        continue;
      }
      withDefaults_.insert(mode.entryPoint());
      Default &ofType = defaults_[mode.parameter(0)];
      ++ofType.entryPoints;
      ofType.flags &= static_cast<Word>(constantValue(module_, mode.parameter(1)).value_or(0));
      builder_.remove(global);
      rewrite_.countUses();
    }
    for (const Decorated &found : findDecorated(module_, Decoration::FPFastMathMode))
      decorated_[found.target] = found.value;
    unfused_ = idsDecorated(module_, Decoration::NoContraction);
  }

  /// The strictest of any entry point. One that has defaults gives its other types no flags.
  [[nodiscard]] Word defaultOf(Id type) const {
    const auto found = defaults_.find(type);
    return found != defaults_.end() && found->second.entryPoints >= withDefaults_.size()
               ? found->second.flags
               : 0;
  }

  void keepPromises(Instruction operation) {
    const auto own = decorated_.find(operation.result());
    const bool isDecorated = own != decorated_.end();
    const bool isComputed = computes(module_, operation);
    const bool readsFloats = isComputed || operation.opClass() == OpClass::Conversion ||
                             operation.opClass() == OpClass::RelationalAndLogical;
    if (!isDecorated && (withDefaults_.empty() || !readsFloats))
      return;
    bool mayRearrange = true, keepsSpecials = false;
    forEachUsedId(module_, operation, [&](unsigned at) {
      const Id id = operation[at];
      Instruction type = id == operation.resultType() ? module_.definition(id) : module_.typeOf(id);
      if (type.is(Op::TypeMatrix))
        type = module_.definition(op::TypeMatrix{type}.columnType());
      type = scalarOf(module_, type);
      if (!type.is(Op::TypeFloat))
        return;
      const Word flags = isDecorated ? own->second : defaultOf(type.result());
      mayRearrange &= allows(flags, isKernel_ ? toWord(AllowContract) : kRearranges);
      if (!allows(flags, kIgnoresSpecials)) {
        preserve(type, isDecorated);
        keepsSpecials = true;
      }
    });
    if (keepsSpecials && isComputed && !isKernel_ && ignoresPreserveMode(operation))
      rewrite_.refuse(operation, "it keeps signed zeros, infinities or NaNs, and "
                                 "SignedZeroInfNanPreserve doesn't cover this instruction");
    if (mayRearrange || !isComputed)
      return;
    if (isKernel_)
      want(ExecutionMode::ContractionOff, 0, isDecorated);
    else if (unfused_.insert(operation.result()).second)
      builder_.decorate(operation.result(), {{toWord(Decoration::NoContraction)}});
  }

  /// OpenCL preserves signed zeros, infinities and NaNs without being asked.
  void preserve(Instruction type, bool isForAll) {
    if (const Word width = ieeeWidthOf(type); width && !isKernel_)
      want(ExecutionMode::SignedZeroInfNanPreserve, width, isForAll);
  }

  void want(ExecutionMode mode, Word width, bool isForAll) { wanted_[{mode, width}] |= isForAll; }

  void addModes() {
    // Loads, stores and copies keep special values under a default, too.
    for (const auto &[type, ofType] : defaults_)
      if (!allows(ofType.flags, kIgnoresSpecials))
        preserve(module_.definition(type), false);
    if (wanted_.empty())
      return;
    if (module_.entryPoints().empty())
      return refuse("a library has no entry point to carry the older execution modes");
    if (!isKernel_ && !rewrite_.environment().allows(Capability::SignedZeroInfNanPreserve))
      return refuse("it keeps signed zeros, infinities or NaNs, and the target isn't known to "
                    "have SignedZeroInfNanPreserve either");
    for (Instruction entryPoint : module_.entryPoints()) {
      const Id function = op::EntryPoint{entryPoint}.entryPoint();
      for (const auto &[key, isForAll] : wanted_) {
        const auto [mode, width] = key;
        if ((!isForAll && !withDefaults_.contains(function)) ||
            !modes_.emplace(function, mode, width).second)
          continue;
        const Word operands[] = {function, toWord(mode), width};
        builder_.emitWithoutResult(Op::ExecutionMode, std::span(operands).first(width ? 3 : 2));
      }
    }
    const Instruction last = module_.entryPoints().back();
    builder_.insertBefore(module_.at(module_.offsetOf(last) + last.size()));
  }

  void refuse(std::string_view reason) {
    for (const UnmetUse &use : rewrite_.uses())
      rewrite_.refuse(use.instruction, reason);
  }

  void lowerDecoration(Instruction instruction) {
    const op::Decorate decoration{instruction};
    const bool hasIntelFlags = rewrite_.environment().allows(Capability::FPFastMathModeINTEL);
    const Word flags = decoration.parameter(0) & (kOldFlags | (hasIntelFlags ? kIntelFlags : 0));
    const Version version =
        std::min(module_.version(), rewrite_.environment().target().highestVersion());
    const bool stays = isKernel_ && takesOldFlags(module_.definition(decoration.target()), version);
    if (stays && flags == decoration.parameter(0))
      return;
    builder_.remove(instruction);
    if (stays && flags)
      builder_.decorate(decoration.target(), {{toWord(Decoration::FPFastMathMode), flags}});
    rewrite_.countUses();
  }

  Rewrite &rewrite_;
  const ModuleView &module_;
  Builder &builder_;
  bool isKernel_;
  /// By type.
  std::map<Id, Default> defaults_;
  std::unordered_set<Id> withDefaults_, unfused_;
  std::unordered_map<Id, Word> decorated_;
  /// By entry point, with the first parameter.
  std::set<std::tuple<Id, ExecutionMode, Word>> modes_;
  /// Whether every entry point needs the mode, or only those with defaults.
  std::map<std::pair<ExecutionMode, Word>, bool> wanted_;
};

bool asksForFastMath(const Subject & /*subject*/, const Requirement &requirement) {
  return asksFor(requirement, {Capability::FloatControls2});
}

std::vector<Offset> usesOfFlags(const Subject &subject, const Environment &environment) {
  return environment.allows(Capability::FloatControls2) ? std::vector<Offset>()
                                                        : usesUnderFloatControls2(subject);
}

void lowerFastMath(Rewrite &rewrite) { FastMathRewrite(rewrite).run(); }

} // namespace

constinit const Lowering kFastMathLowering{.name = "fast-math",
                                           .subject = "fast-math flags",
                                           .exactness = Exactness::WithinSpecification,
                                           .removes = asksForFastMath,
                                           .moreUses = usesOfFlags,
                                           .replaces = Capability::FloatControls2,
                                           .run = lowerFastMath};

} // namespace spirv_legal
