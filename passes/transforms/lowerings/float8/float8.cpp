// Turns E4M3 and E5M2 into 8-bit integers with the same bits, so that no layout changes.
#include "module/decorations.h"
#include "module/operands.h"
#include "module/types.h"
#include "rules/allow_list.h"
#include "transforms/lowerings/float8/conversions.h"
#include "transforms/lowerings/list.h"
#include "transforms/rewrite/erased_floats.h"

namespace spirv_legal::float8 {
namespace {

class Eraser {
public:
  Eraser(Rewrite &rewrite, Retyping &retyping)
      : rewrite_(rewrite), module_(rewrite.module()), retyping_(retyping),
        builder_(rewrite.builder()), controls_(module_, builder_),
        conversions_(module_, builder_, retyping_, controls_) {}

  /// Returns why the instruction can't do without the type, or nothing.
  std::string_view erase(Instruction instruction) {
    if (onlyGovernsFloat8(instruction)) {
      builder_.remove(instruction);
      return {};
    }
    if (!involvesFloat8(instruction))
      return retyping_.update(instruction);

    std::string_view reason = obstacleIn(instruction);
    if (reason.empty())
      reason = rewriteValue(instruction);
    if (instruction.resultType() && retyping_.holdsChanged(instruction.result()))
      controls_.move(instruction.result(), 0);
    return reason;
  }

private:
  std::string_view rewriteValue(Instruction instruction) {
    builder_.moveTo(instruction);
    if (instruction.is(Op::ArithmeticFenceEXT)) {
      emitCopyForFence(instruction, retyping_, builder_);
    } else if (instruction.opClass() != OpClass::Conversion || instruction.is(Op::Bitcast)) {
      return retyping_.update(instruction);
    } else if (const std::string_view reason = conversions_.lower(instruction); !reason.empty()) {
      return reason;
    }
    builder_.replace(instruction);
    rewrite_.countUses();
    return {};
  }

  [[nodiscard]] bool involvesFloat8(Instruction instruction) const {
    bool involves = false;
    forEachUsedId(module_, instruction, [&](unsigned at) {
      involves |= (module_.traits(instruction[at]) & trait::kFloat8) &&
                  retyping_.holdsChanged(instruction[at]);
    });
    return involves;
  }

  /// A decoration or an execution mode that means nothing for an integer.
  [[nodiscard]] bool onlyGovernsFloat8(Instruction instruction) const {
    if (const Id type = typeWithFastMathDefault(instruction))
      return retyping_.holdsChanged(type);
    const op::Decorate decorate{instruction};
    return instruction.is(Op::Decorate) &&
           decorate.decoration() == Decoration::SaturatedToLargestFloat8NormalConversionEXT &&
           (retyping_.holdsChanged(decorate.target()) ||
            module_.definition(decorate.target()).is(Op::DecorationGroup));
  }

  [[nodiscard]] std::string_view obstacleIn(Instruction instruction) const {
    const std::string_view obstacle = obstacleToErasing(
        instruction, "a specialization constant can't hold the code that converts it");
    if (!obstacle.empty() || instruction.opClass() == OpClass::TypeDeclaration ||
        instruction.is(Op::SpecConstantOp))
      return obstacle;
    return movesOrConverts(instruction) || isBeyondJudgement(module_, instruction)
               ? ""
               : "this instruction does more than move or convert it";
  }

  Rewrite &rewrite_;
  const ModuleView &module_;
  Retyping &retyping_;
  Builder &builder_;
  FloatControls controls_;
  Conversions conversions_;
};

/// Another module's function is retyped when that module is, but not one that the driver defines.
void refuseBuiltinImports(Rewrite &rewrite, const Retyping &retyping) {
  const ModuleView &module = rewrite.module();
  constexpr unsigned kNameAt = op::Decorate::kDecorationAt + 1;
  for (const Decorated &linked : findDecorated(module, Decoration::LinkageAttributes)) {
    const Instruction linkage = linked.decoration;
    const Instruction function = module.definition(linked.target);
    if (!function.is(Op::Function) ||
        linkage.as<LinkageType>(linkage.afterString(kNameAt)) != LinkageType::Import)
      continue;
    const std::string_view name = linkage.string(kNameAt);
    const bool isBuiltin = name.starts_with("llvm.") ||
                           name.find("__spirv_") != std::string_view::npos ||
                           name.find("__builtin_") != std::string_view::npos;
    const Instruction signature = module.definition(op::Function{function}.functionType());
    if (isBuiltin && std::ranges::any_of(signature.wordsFrom(op::TypeFunction::kResultAt + 1),
                                         [&](Id type) { return retyping.holdsChanged(type); }))
      rewrite.refuse(function, "the driver defines this function for floats, not for integers");
  }
}

bool asksForFloat8(const Subject & /*subject*/, const Requirement &requirement) {
  return asksFor(requirement, {Capability::Float8EXT});
}

void erase(Rewrite &rewrite) {
  std::vector<TypeChange> changes;
  for (Instruction global : rewrite.module().globals())
    if (const FloatFormat *format = formatOf(global))
      changes.push_back({global.result(), Op::TypeInt, {format->width(), 0}});
  if (changes.empty())
    return;
  Retyping &retyping = rewrite.retype(changes);
  refuseBuiltinImports(rewrite, retyping);
  Eraser eraser(rewrite, retyping);
  for (Instruction instruction : rewrite.module().instructions())
    if (const std::string_view reason = eraser.erase(instruction); !reason.empty())
      rewrite.refuse(instruction, reason);
}

} // namespace
} // namespace spirv_legal::float8

namespace spirv_legal {

constinit const Lowering kFloat8Lowering{.name = "float8",
                                         .subject = "an 8-bit float",
                                         .exactness = Exactness::WithinSpecification,
                                         .needs = {Capability::Int8},
                                         .removes = float8::asksForFloat8,
                                         .run = float8::erase};

} // namespace spirv_legal
