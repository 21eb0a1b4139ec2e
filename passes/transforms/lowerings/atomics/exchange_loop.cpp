// A float atomic as integer atomics on the cell that holds it.
#include "transforms/lowerings/atomics/exchange_loop.h"

#include "module/float_formats.h"
#include "module/types.h"

namespace spirv_legal::atomics {
namespace {

constexpr Word kVolatileSemantics = 0x8000;

/// Bits are held in the cell's integer type, those of a 16-bit float in its low half.
class Emitter {
public:
  Emitter(const ModuleView &module, Builder &builder, const FloatAtomic &atomic, const Cell &cell)
      : module_(module), builder_(builder), atomic_(atomic), cell_(cell),
        real_(atomic.type.result()), width_(bitWidthOf(atomic.type)),
        word_(builder.uintType(cellWidthFor(width_), 1)),
        isKernel_(op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL) {}

  void emit(Value givesUp) {
    if (atomic_.op == Op::AtomicLoad)
      return giveResult(load(atomic_.semantics));
    const Value operand = atomic_.op == Op::AtomicFAddEXT ? Value{} : bitsOf(atomic_.value);
    if (needsLoop(atomic_))
      return giveResult(loop(operand, givesUp));
    const std::array operands{cell_.pointer, atomic_.scope, atomic_.semantics, operand.id};
    if (atomic_.op == Op::AtomicStore)
      return builder_.emitWithoutResult(Op::AtomicStore, operands);
    giveResult(builder_.emit(Op::AtomicExchange, word_, operands));
  }

private:
  Value constant(std::uint64_t bits) { return builder_.constant(word_, 1, bits); }
  Value apply(Op op, Value left, Value right) {
    return builder_.emit(op, left.type, {left.id, right.id});
  }
  Value test(Op op, Value left, Value right) {
    return builder_.emit(op, builder_.boolType(1), {left.id, right.id});
  }
  Value load(Id semantics) {
    return builder_.emit(Op::AtomicLoad, word_, {cell_.pointer, atomic_.scope, semantics});
  }

  // Many Vulkan devices have no 16-bit integers, so a shader casts a pair of floats instead.
  Value bitsOf(Id real) {
    if (width_ != 16)
      return builder_.emit(Op::Bitcast, word_, {real});
    if (isKernel_)
      return builder_.emit(Op::UConvert, word_,
                           {builder_.emit(Op::Bitcast, builder_.uintType(16, 1), {real}).id});
    const Value pair = builder_.emit(Op::CompositeConstruct, builder_.vectorOf(real_, 2),
                                     {real, builder_.constant(real_, 1, 0).id});
    return builder_.emit(Op::Bitcast, word_, {pair.id});
  }

  /// The float in a value of the cell.
  Value realIn(Value word, Id result = 0) {
    if (width_ != 16)
      return builder_.emit(Op::Bitcast, real_, {word.id}, result);
    const Value low = apply(Op::ShiftRightLogical, word, cell_.shift);
    if (isKernel_)
      return builder_.emit(Op::Bitcast, real_,
                           {builder_.emit(Op::UConvert, builder_.uintType(16, 1), {low.id}).id},
                           result);
    const Value pair = builder_.emit(Op::Bitcast, builder_.vectorOf(real_, 2), {low.id});
    return builder_.emit(Op::CompositeExtract, real_, {pair.id, 0}, result);
  }

  void giveResult(Value word) {
    if (atomic_.result)
      realIn(word, atomic_.result);
  }

  [[nodiscard]] std::uint64_t signBit() const { return std::uint64_t{1} << (width_ - 1); }

  Value isNan(Value bits) {
    const FloatFormat *narrow = floatFormatOf(atomic_.type);
    const std::uint64_t wideInfinity = width_ == 64 ? 0x7FF0000000000000 : 0x7F800000;
    return test(Op::UGreaterThan, apply(Op::BitwiseAnd, bits, constant(signBit() - 1)),
                constant(narrow ? narrow->topExponent() : wideInfinity));
  }

  /// Integers compare exactly, whatever the device does with subnormals and fast math.
  Value extremum(Value old, Value operand) {
    const bool isMinimum = atomic_.op == Op::AtomicFMinEXT;
    // The order of the bits is that of the numbers, and the reverse if either is negative.
    const Value isReversed =
        test(Op::UGreaterThanEqual, apply(Op::BitwiseOr, old, operand), constant(signBit()));
    const Value isBeyond = test(isMinimum ? Op::LogicalNotEqual : Op::LogicalEqual,
                                test(Op::ULessThan, operand, old), isReversed);
    const Value takesOperand = test(Op::LogicalOr, isNan(old), isBeyond);
    const Value chosen = builder_.emit(Op::Select, word_, {takesOperand.id, operand.id, old.id});
    return builder_.emit(Op::Select, word_, {isNan(operand).id, old.id, chosen.id});
  }

  Value newBits(Value word, Value operand) {
    if (atomic_.op == Op::AtomicFAddEXT)
      return bitsOf(builder_.keepUnfused(apply(Op::FAdd, realIn(word), {atomic_.value, real_})).id);
    if (atomic_.op != Op::AtomicFMinEXT && atomic_.op != Op::AtomicFMaxEXT)
      return operand;
    if (width_ == 16)
      word =
          apply(Op::BitwiseAnd, apply(Op::ShiftRightLogical, word, cell_.shift), constant(0xFFFF));
    return extremum(word, operand);
  }

  /// Returns what the cell held. Only the exchange that succeeds is the atomic, so it has the
  /// semantics, and the reads before it are relaxed.
  Value loop(Value operand, Value givesUp) {
    const Word volatility =
        constantValue(module_, atomic_.semantics).value_or(0) & kVolatileSemantics;
    const Id relaxed = builder_.constant(builder_.uintType(32, 1), 1, volatility).id;
    Value neighbour;
    if (width_ == 16)
      neighbour = apply(Op::ShiftRightLogical, constant(0xFFFF0000), cell_.shift);
    const Value first = load(relaxed);
    return builder_.loop({&first, 1}, [&](std::span<const Value> carried) {
      const Value expected = carried[0];
      Value desired = newBits(expected, operand);
      if (width_ == 16) {
        desired = apply(Op::ShiftLeftLogical, desired, cell_.shift);
        desired = apply(Op::BitwiseOr, desired, apply(Op::BitwiseAnd, expected, neighbour));
      }
      const Value seen = builder_.emit(
          Op::AtomicCompareExchange, word_,
          {cell_.pointer, atomic_.scope, atomic_.semantics, relaxed, desired.id, expected.id});
      const Value isDone = test(Op::IEqual, seen, expected);
      return Builder::Iteration{{seen}, givesUp.id ? test(Op::LogicalOr, isDone, givesUp) : isDone};
    })[0];
  }

  const ModuleView &module_;
  Builder &builder_;
  const FloatAtomic &atomic_;
  const Cell &cell_;
  Id real_;
  Word width_;
  Id word_;
  bool isKernel_;
};

} // namespace

FloatAtomic floatAtomicOf(const ModuleView &module, Instruction instruction) {
  FloatAtomic atomic;
  switch (instruction.op()) {
  case Op::AtomicStore: {
    const op::AtomicStore store{instruction};
    atomic = {instruction.op(),
              module.typeOf(store.value()),
              0,
              store.pointer(),
              store.memory(),
              store.semantics(),
              store.value()};
    break;
  }
  case Op::AtomicLoad:
  case Op::AtomicExchange:
  case Op::AtomicFAddEXT:
  case Op::AtomicFMinEXT:
  case Op::AtomicFMaxEXT: {
    // These have the same operands, but a load's end before the value.
    const op::AtomicExchange any{instruction};
    atomic = {instruction.op(), module.definition(any.resultType()),
              any.result(),     any.pointer(),
              any.memory(),     any.semantics(),
              any.value()};
    break;
  }
  default: return {};
  }
  const Word width = atomic.type.is(Op::TypeFloat) ? bitWidthOf(atomic.type) : 0;
  return width == 16 || width == 32 || width == 64 ? atomic : FloatAtomic{};
}

bool needsLoop(const FloatAtomic &atomic) {
  if (atomic.op == Op::AtomicStore || atomic.op == Op::AtomicExchange)
    return bitWidthOf(atomic.type) == 16;
  return atomic.op != Op::AtomicLoad;
}

void emitOnIntegers(const ModuleView &module, Builder &builder, const FloatAtomic &atomic,
                    const Cell &cell, Value givesUp) {
  Emitter(module, builder, atomic, cell).emit(givesUp);
}

} // namespace spirv_legal::atomics
