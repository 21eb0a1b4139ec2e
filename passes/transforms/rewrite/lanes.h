#pragma once

#include "transforms/rewrite/builder.h"

namespace spirv_legal {

/// Lane-wise operations on 32-bit values. An operand is a Value, or the bits of a constant.
class Lanes {
public:
  static constexpr Word kSign = 0x80000000;
  static constexpr Word kInfinity = 0x7F800000;
  static constexpr Word kQuietBit = 0x00400000;

  Lanes(Builder &builder, unsigned lanes) : builder_(builder), lanes_(lanes) {}

  Value integer(Word bits) { return builder_.constant(builder_.uintType(32, 1), lanes_, bits); }
  Value real(Word bits) { return builder_.constant(builder_.floatType(1), lanes_, bits); }

  Value apply(Op op, Value left, auto right) {
    return builder_.emit(op, left.type, {left.id, valueOf(right).id});
  }
  Value test(Op op, Value left, auto right) {
    return builder_.emit(op, builder_.boolType(lanes_), {left.id, valueOf(right).id});
  }
  Value select(Value condition, auto ifTrue, auto ifFalse) {
    const Value chosen = valueOf(ifTrue);
    return builder_.emit(Op::Select, chosen.type, {condition.id, chosen.id, valueOf(ifFalse).id});
  }

  Value bitsOf(Value real) {
    return builder_.emit(Op::Bitcast, builder_.uintType(32, lanes_), {real.id});
  }
  Value realOf(Value bits) {
    return builder_.emit(Op::Bitcast, builder_.floatType(lanes_), {bits.id});
  }
  Value convertToReal(Value integer) {
    return builder_.emit(Op::ConvertUToF, builder_.floatType(lanes_), {integer.id});
  }
  /// Zero-extends or truncates an integer of another width.
  Value resize(Value integer, Word width) {
    return builder_.emit(Op::UConvert, builder_.uintType(width, lanes_), {integer.id});
  }

  // These take the bits of a float.
  Value magnitude(Value bits) { return apply(Op::BitwiseAnd, bits, ~kSign); }
  Value isNan(Value bits) { return test(Op::UGreaterThan, magnitude(bits), kInfinity); }
  Value isNegative(Value bits) { return test(Op::UGreaterThanEqual, bits, kSign); }

private:
  static Value valueOf(Value value) { return value; }
  Value valueOf(Word bits) { return integer(bits); }

  Builder &builder_;
  unsigned lanes_;
};

} // namespace spirv_legal
