// Moves the values of narrow scalar types to wider ones.
//
// A promoted integer has its value in the low bits, and the rest are arbitrary: wrapping operations
// then cost nothing, and those that see the high bits extend their operands first. A promoted half
// is a float that half can represent.
#pragma once

#include "module/types.h"
#include "transforms/legalize/lowering.h"
#include "transforms/rewrite/float_controls.h"

namespace spirv_legal {

/// The new width of each scalar type to promote.
using Promotions = std::unordered_map<Id, Word>;

class Promoter {
public:
  Promoter(Rewrite &rewrite, Promotions promotions);
  void run();

private:
  enum class Extension : std::uint8_t { None, Zero, Sign };

  /// A scalar or a vector type of the original module.
  struct Shape {
    Instruction scalar;
    unsigned lanes;
    Word width, wideWidth;

    [[nodiscard]] bool isPromoted() const { return width != wideWidth; }
    [[nodiscard]] bool isFloat() const { return scalar.is(Op::TypeFloat); }
    [[nodiscard]] Word spareBits() const { return wideWidth - width; }
    [[nodiscard]] std::uint64_t mask() const {
      return width >= 64 ? ~std::uint64_t{0} : (std::uint64_t{1} << width) - 1;
    }
  };

  /// What the entry points' execution modes ask of half.
  struct HalfModes {
    bool roundsToEven = false, roundsToZero = false, preserves = false, flushes = false;
  };

  /// A load or a store, as it applies to each part of its object.
  struct Access {
    StorageClass storage;
    std::span<const Word> operands;
    bool isNonUniform = false;
    bool isOfPart = false;
  };

  // promoter.cpp
  void visit(Instruction instruction);
  void refuse(std::string_view reason) { rewrite_.refuse(current_, reason); }
  void replaceCurrent();
  /// Replaces the current instruction by the code so far, with this as its result.
  void conclude(Value result);
  [[nodiscard]] bool involvesNarrow(Instruction instruction) const;
  [[nodiscard]] bool isDecorated(Id id, Decoration decoration);
  /// These two write specialization constants when outside a function.
  Value emit(Op op, Id type, std::vector<Word> operands, Id result = 0);
  Value constant(const Shape &shape, std::uint64_t bits);

  // globals.cpp
  void findStoredTypes();
  void promoteType(Instruction type);
  void checkKernelLayout(Instruction pointer);
  void promoteConstant(Instruction constant);
  void promoteVariable(Instruction variable);
  Id declare(Op op, std::vector<Word> operands);
  /// Whether something outside the shader sees the layout of this memory.
  [[nodiscard]] bool isExternal(StorageClass storage) const;
  [[nodiscard]] Id wide(Id type) const;
  [[nodiscard]] Id typeIdOf(Id value) const { return module_.definition(value).resultType(); }
  [[nodiscard]] Value valueOf(Id id) const { return {id, wide(typeIdOf(id))}; }
  [[nodiscard]] bool holdsNarrow(Id type) const { return holders_.contains(type); }
  [[nodiscard]] Shape shapeOf(Id type) const;

  // integers.cpp
  Value extend(Id value, Extension extension);
  Value shift(Op op, Value value, const Shape &shape);
  void convertInteger(Op op, Id operand);
  void promoteSwitch(Instruction branch);
  void promoteBitcast(Instruction cast);
  Value bitsOf(Id value);
  Value resize(Value bits, Word from, Word to, unsigned lanes = 1);

  // halves.cpp
  void readHalfModes();
  Value roundToHalf(Value real, Id narrowType, Rounding rounding, bool mustBeExact);
  void concludeRounded(Value operation);
  void convertFloat(Id operand);
  /// For sums that must be rounded only once: OpFmaKHR, and any toward zero.
  void promoteExactSum(Instruction sum);
  Value narrowToOdd(Value real, unsigned lanes);
  Value halfFromBits(Value bits);
  Value bitsOfHalf(Value real);

  // operations.cpp
  struct Recipe;
  static std::optional<Recipe> recipeFor(Op op);
  static std::optional<Recipe> recipeFor(GLSLStd450 op);
  static std::optional<Recipe> recipeFor(OpenCLStd op);
  void promoteDotProduct(Instruction dot);
  void promoteOperation(Instruction operation);
  void follow(const Recipe &recipe, Instruction operation, Op op);

  // memory.cpp
  void promoteTransfer(Instruction transfer);
  Value load(Id pointer, Id type, const Access &access);
  void store(Id pointer, Id type, Value object, const Access &access);
  Value loadBytes(Id pointer, const Shape &shape, const Access &access);
  void storeBytes(Id pointer, const Shape &shape, Value bits, const Access &access);
  Id partPointer(Id pointer, Id partType, Value index, const Access &access);
  Id bytePointer(Id pointer, Word index, const Access &access);
  [[nodiscard]] std::vector<Word> withAccess(std::vector<Word> operands, const Access &access,
                                             Word alignment) const;
  [[nodiscard]] std::vector<Id> partsOf(Instruction type) const;
  [[nodiscard]] bool isCopiedInLoop(Instruction type) const;
  void forEachElement(Instruction array, const std::function<void(Value index)> &body);
  void measure(Instruction type);
  Value index(Word number) { return builder_.constant(builder_.uintType(32, 1), 1, number); }

  /// What it takes to copy a type part by part.
  struct Measure {
    std::uint64_t accesses = 1;
    Word alignment = 1;
    /// It has a runtime array, so it has no values.
    bool isUnsized = false;
    /// Promotion changes its size in a kernel's memory.
    bool isResized = false;
  };

  Rewrite &rewrite_;
  const ModuleView &module_;
  Builder &builder_;
  FloatControls controls_;
  Promotions promotions_;
  bool isKernel_, hasWorkgroupBlocks_ = false;
  HalfModes halfModes_;
  Instruction current_, previous_;
  /// Types that are promoted, or hold such a type by value.
  std::unordered_set<Id> holders_;
  /// Types in external memory. They stay, and their values get a twin type.
  std::unordered_set<Id> stored_;
  /// Types that hold a vector of promoted scalars.
  std::unordered_set<Id> vectorHolders_;
  std::unordered_map<Id, Id> wideTypes_;
  std::unordered_map<Id, Measure> measures_;
  /// Types of the module that were needed before their place, and have moved up.
  std::unordered_set<Id> hoisted_;
  /// Values whose high bits are known.
  std::unordered_map<Id, Extension> extended_;
  /// Halves before their rounding, which a narrowing store does for free.
  std::unordered_map<Id, Value> unrounded_;
  std::unordered_set<Offset> handled_;
};

} // namespace spirv_legal
