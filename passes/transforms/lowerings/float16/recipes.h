#pragma once

#include "transforms/lowerings/float16/chains.h"
#include "transforms/lowerings/float16/erasure.h"
#include "transforms/lowerings/float16/numerics.h"
#include "transforms/rewrite/float_controls.h"

namespace spirv_legal::float16 {

/// Rewrites one instruction at a time so that it no longer computes in the narrow type.
class Recipes {
public:
  Recipes(const ModuleView &module, Builder &builder, const Retyping &erasure,
          FloatControls &controls, const Chains &chains, NarrowType type, Storage storage,
          bool hasInt16)
      : module_(module), builder_(builder), erasure_(erasure), controls_(controls), chains_(chains),
        type_(type), numerics_(builder, type, storage, hasInt16),
        isErasing_(storage != Storage::Native), hasInt16_(hasInt16) {}

  /// Emits the code that stands for the instruction, which need not be one of the module's.
  /// Returns why no rewrite would be faithful, or nothing.
  std::string_view lower(Instruction instruction);
  /// Rewrites the OpPhi instructions of chains. Returns one that is malformed, if any.
  Instruction widenPhis();

private:
  /// What widening needs on top of the plain recipe.
  enum class Extra : std::uint8_t { None, OnlyMoves, Fraction, FusedMultiplyAdd };

  std::string_view choose(Instruction instruction);
  std::string_view lowerImageAccess(Instruction access);
  std::string_view lowerOpenCL(Instruction call);
  std::string_view lowerGlsl(Instruction call);
  std::string_view lowerGroupOperation(Instruction operation);
  std::string_view lowerConversion(Instruction conversion);

  std::string_view computeWide(Instruction instruction, Extra extra = Extra::None);
  std::string_view computeOnBits(Instruction instruction);
  std::string_view changeSign(Instruction instruction, Op op, Word mask);
  std::string_view copySign(Instruction call);
  std::string_view testNormal(Instruction test);
  std::string_view makeNan(Instruction call);
  std::string_view nextAfter(Instruction call);

  [[nodiscard]] bool holdsNarrow(Id id) const { return module_.traits(id) & type_.trait; }
  [[nodiscard]] bool isKernel() const {
    return op::MemoryModel{module_.memoryModel()}.memoryModel() == MemoryModel::OpenCL;
  }
  [[nodiscard]] Id typeIdOf(Id value) const { return module_.definition(value).resultType(); }
  [[nodiscard]] Value stored(Id value) const { return {value, erasure_.mapped(typeIdOf(value))}; }
  [[nodiscard]] bool hasPlainShape(Id type) const;
  /// Whether FPRoundingMode is valid on the instruction once it is widened.
  [[nodiscard]] bool wideFormCanRound(Instruction instruction) const;
  [[nodiscard]] bool writesSecondFloat(Instruction call) const;
  /// Calls `visit` with the position of each operand that is an id. `choose` has found them.
  template <typename Visit> void forEachIdOperand(Instruction instruction, const Visit &visit);

  // `type` is the id of the original type, which holds the narrow one.
  Id wideType(Id type);
  Value widen(Id value, Id type);
  Value narrow(Value wide, Id type, Rounding rounding, Id result);
  Value bitsOf(Id value);
  /// Ends a computation on bits with the operation that gives the instruction's result.
  std::string_view finishOnBits(Instruction instruction, Op op, std::span<const Word> operands);
  Id bitMask(Instruction instruction, Word mask);

  const ModuleView &module_;
  Builder &builder_;
  const Retyping &erasure_;
  FloatControls &controls_;
  const Chains &chains_;
  NarrowType type_;
  Numerics numerics_;
  bool isErasing_, hasInt16_;
  /// The twin that the instruction being rewritten has yet to define, or 0.
  Id pendingTwin_ = 0;
  /// The words of the instruction being built.
  std::vector<Word> words_;
  /// The positions of the ids that the instruction being rewritten uses.
  std::vector<unsigned> usedIds_;
  /// The last type that was found to have a plain shape. Most instructions repeat it.
  Id lastPlainType_ = 0;
};

} // namespace spirv_legal::float16
