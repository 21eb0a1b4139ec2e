#include "bfloat16_repairs.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsSPIRV.h>
#include <llvm/IR/Module.h>
#include <llvm/Pass.h>

namespace spirv_legal::plugin {
namespace {

using Builder = llvm::IRBuilder<>;
using llvm::Value;

bool isBFloat(const Value *value) { return value->getType()->getScalarType()->isBFloatTy(); }

llvm::Type *shapedLike(const Value *value, llvm::Type *scalar) {
  return value->getType()->getWithNewType(scalar);
}

unsigned laneCount(const Value *value) {
  const auto *vector = llvm::dyn_cast<llvm::FixedVectorType>(value->getType());
  return vector ? vector->getNumElements() : 1;
}

Value *constantLike(const Value *value, double number) {
  return llvm::ConstantFP::get(value->getType(), number);
}

Value *widened(Builder &builder, Value *value) {
  return builder.CreateFPExt(value, shapedLike(value, builder.getFloatTy()));
}

/// The backend uses half's masks. The float with the same top bits has the same class.
Value *repairClassTest(Builder &builder, llvm::IntrinsicInst &call) {
  Value *value = call.getArgOperand(0);
  // Not fpext, which would quiet a signalling NaN.
  Value *bits =
      builder.CreateZExt(builder.CreateBitCast(value, shapedLike(value, builder.getInt16Ty())),
                         shapedLike(value, builder.getInt32Ty()));
  Value *wide =
      builder.CreateBitCast(builder.CreateShl(bits, 16), shapedLike(value, builder.getFloatTy()));
  return builder.CreateIntrinsic(llvm::Intrinsic::is_fpclass, {wide->getType()},
                                 {wide, call.getArgOperand(1)});
}

/// The backend folds a constant as half, also one that it has itself folded from integers.
Value *repairConversion(Builder &builder, llvm::CastInst &cast) {
  Value *source = cast.getOperand(0);
  // A decoration can ask for another rounding mode.
  if (llvm::isa<llvm::ConstantData>(source) && !cast.hasMetadata("spirv.Decorations"))
    return builder.CreateCast(cast.getOpcode(), source, cast.getType());
  // It folds no true vectors and nothing through a freeze, for which it writes no instruction.
  if (laneCount(source) > 1)
    return nullptr;
  llvm::Instruction *copy = cast.clone();
  copy->setOperand(0, builder.CreateFreeze(source));
  return builder.Insert(copy);
}

/// The backend picks fmin or fmax, which drop a NaN and may return either of two zeros.
Value *extremum(Builder &builder, bool wantsLarger, Value *left, Value *right) {
  const llvm::FastMathFlags flags = builder.getFastMathFlags();
  Value *result =
      wantsLarger ? builder.CreateMaxNum(left, right) : builder.CreateMinNum(left, right);
  if (flags.noSignedZeros() && flags.noNaNs())
    return result;
  Value *wideLeft = widened(builder, left);
  Value *wideRight = widened(builder, right);
  Value *isLeftNegative =
      builder.CreateIsNeg(builder.CreateBitCast(wideLeft, shapedLike(left, builder.getInt32Ty())));
  Value *ofEquals =
      builder.CreateSelect(isLeftNegative, wantsLarger ? right : left, wantsLarger ? left : right);
  result = builder.CreateSelect(builder.CreateFCmpOEQ(wideLeft, wideRight), ofEquals, result);
  return builder.CreateSelect(builder.CreateFCmpUNO(wideLeft, wideRight),
                              llvm::ConstantFP::getQNaN(left->getType()), result);
}

Value *extremumOfLanes(Builder &builder, bool wantsLarger, Value *vector) {
  Value *result = builder.CreateExtractElement(vector, builder.getInt32(0));
  for (unsigned lane = 1; lane < laneCount(vector); ++lane)
    result = extremum(builder, wantsLarger, result,
                      builder.CreateExtractElement(vector, builder.getInt32(lane)));
  return result;
}

/// The backend types both results as 16-bit integers.
Value *repairModf(Builder &builder, llvm::IntrinsicInst &call) {
  Value *value = call.getArgOperand(0);
  Value *whole = builder.CreateUnaryIntrinsic(llvm::Intrinsic::trunc, value);
  // An infinity's fraction is zero.
  Value *fraction = builder.CreateSelect(builder.CreateFCmpOEQ(value, whole),
                                         constantLike(value, 0), builder.CreateFSub(value, whole));
  Value *parts[] = {builder.CreateCopySign(fraction, value), whole};
  for (llvm::User *user : llvm::make_early_inc_range(call.users()))
    if (auto *part = llvm::dyn_cast<llvm::ExtractValueInst>(user)) {
      part->replaceAllUsesWith(parts[part->getIndices()[0]]);
      part->eraseFromParent();
    }
  Value *pair = llvm::PoisonValue::get(call.getType());
  if (call.use_empty())
    return pair;
  return builder.CreateInsertValue(builder.CreateInsertValue(pair, parts[0], 0), parts[1], 1);
}

Value *repairCall(Builder &builder, llvm::IntrinsicInst &call) {
  namespace Intrinsic = llvm::Intrinsic;
  const Intrinsic::ID id = call.getIntrinsicID();
  Value *value = call.getArgOperand(0);
  if (llvm::isa<llvm::FPMathOperator>(call))
    builder.setFastMathFlags(call.getFastMathFlags());
  switch (id) {
  case Intrinsic::is_fpclass: return repairClassTest(builder, call);
  case Intrinsic::minimum:
  case Intrinsic::maximum:
    return extremum(builder, id == Intrinsic::maximum, value, call.getArgOperand(1));
  case Intrinsic::vector_reduce_fminimum:
  case Intrinsic::vector_reduce_fmaximum:
    return extremumOfLanes(builder, id == Intrinsic::vector_reduce_fmaximum, value);
  case Intrinsic::modf: return repairModf(builder, call);
  // For the rest, the backend makes constants of its own, in another format.
  case Intrinsic::log10:
    // OpenCL has an instruction for it, and a shader multiplies log2.
    if (call.getModule()->getTargetTriple().getOS() != llvm::Triple::Vulkan)
      return nullptr;
    return builder.CreateFPTrunc(builder.CreateUnaryIntrinsic(id, widened(builder, value)),
                                 call.getType());
  case Intrinsic::spv_saturate:
    return builder.CreateIntrinsic(call.getType(), Intrinsic::spv_nclamp,
                                   {value, constantLike(value, 0), constantLike(value, 1)});
  case Intrinsic::spv_all:
  case Intrinsic::spv_any:
    return builder.CreateIntrinsic(call.getType(), id, {widened(builder, value)});
  default: return nullptr;
  }
}

/// Returns what takes the instruction's place, or null if it stays.
Value *repair(llvm::Instruction &instruction) {
  Builder builder(&instruction);
  // The backend takes a signed true for 1. This goes for every float type, because the optimizer
  // merges the conversion to bfloat with an fpext that follows it.
  if (llvm::isa<llvm::SIToFPInst>(instruction) &&
      instruction.getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return builder.CreateSelect(instruction.getOperand(0), constantLike(&instruction, -1),
                                constantLike(&instruction, 0));
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction) && isBFloat(&instruction))
    return repairConversion(builder, llvm::cast<llvm::CastInst>(instruction));
  auto *call = llvm::dyn_cast<llvm::IntrinsicInst>(&instruction);
  if (call && !call->arg_empty() && isBFloat(call->getArgOperand(0)))
    return repairCall(builder, *call);
  return nullptr;
}

class RepairPass : public llvm::ModulePass {
public:
  RepairPass() : ModulePass(id) {}

  [[nodiscard]] llvm::StringRef getPassName() const override { return "Repair bfloat operations"; }

  bool runOnModule(llvm::Module &module) override {
    bool hasChanged = false;
    for (llvm::Function &function : module)
      for (llvm::BasicBlock &block : function)
        for (auto next = block.begin(); next != block.end();) {
          // A repair may erase later instructions, so it comes before the step.
          Value *replacement = repair(*next);
          llvm::Instruction &old = *next++;
          if (!replacement)
            continue;
          replacement->takeName(&old);
          old.replaceAllUsesWith(replacement);
          old.eraseFromParent();
          hasChanged = true;
        }
    return hasChanged;
  }

private:
  static inline char id = 0;
};

} // namespace

void RepairingPassManager::add(llvm::Pass *pass) {
  // From this pass on, the IR carries the backend's own notes on each value's type.
  if (pass->getPassName() == "SPIRV emit intrinsics")
    PassManager::add(new RepairPass);
  PassManager::add(pass);
}

} // namespace spirv_legal::plugin
