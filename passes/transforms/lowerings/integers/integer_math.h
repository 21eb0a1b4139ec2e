#pragma once

#include "module/types.h"
#include "transforms/rewrite/builder.h"

namespace spirv_legal {

/// Lane-wise operations whose results have one integer type. An operand is a Value of the same
/// width and lanes, or the bits of a constant.
class IntegerMath {
public:
  static constexpr std::string_view kUnsupportedType =
      "its type isn't a scalar or a fixed-size vector of integers of up to 64 bits";

  static bool supports(const ModuleView &module, Instruction type) {
    const Instruction scalar = scalarOf(module, type);
    return (type.is(Op::TypeInt) || type.is(Op::TypeVector)) && scalar.is(Op::TypeInt) &&
           bitWidthOf(scalar) >= 1 && bitWidthOf(scalar) <= 64;
  }

  /// On a type of the module that it `supports`.
  IntegerMath(Builder &builder, const ModuleView &module, Instruction type)
      : builder_(builder), scalar_(scalarOf(module, type).result()), type_(type.result()),
        width_(bitWidthOf(scalarOf(module, type))), lanes_(lanesOf(type)) {}
  /// On an unsigned type.
  IntegerMath(Builder &builder, Word width, unsigned lanes)
      : builder_(builder), scalar_(builder.uintType(width, 1)),
        type_(builder.vectorOf(scalar_, lanes)), width_(width), lanes_(lanes) {}

  [[nodiscard]] Id type() const { return type_; }
  [[nodiscard]] Word width() const { return width_; }
  [[nodiscard]] unsigned lanes() const { return lanes_; }
  [[nodiscard]] std::uint64_t allOnes() const { return ~std::uint64_t{0} >> (64 - width_); }

  Value constant(std::uint64_t bits) { return builder_.constant(scalar_, lanes_, bits); }
  Value apply(Op op, Value operand) { return builder_.emit(op, type_, {operand.id}); }
  Value apply(Op op, auto left, auto right) {
    return builder_.emit(op, type_, {valueOf(left).id, valueOf(right).id});
  }
  Value test(Op op, Value left, auto right) {
    return builder_.emit(op, builder_.boolType(lanes_), {left.id, valueOf(right).id});
  }
  Value select(Value condition, auto ifTrue, auto ifFalse) {
    return builder_.emit(Op::Select, type_,
                         {condition.id, valueOf(ifTrue).id, valueOf(ifFalse).id});
  }
  /// The bits of `ifSet` where `mask` has ones, and of `ifClear` elsewhere.
  Value blend(Value mask, Value ifSet, Value ifClear) {
    return apply(Op::BitwiseXor, ifClear,
                 apply(Op::BitwiseAnd, mask, apply(Op::BitwiseXor, ifSet, ifClear)));
  }

  /// Truncates, or extends with zeros or the sign, a value of this type's lanes.
  Value from(Value value, Word width, bool isSigned = false) {
    // Only OpSConvert may have a signed result.
    if (width > width_ || (width < width_ && isSigned))
      return apply(Op::SConvert, value);
    if (width < width_)
      value = builder_.emit(Op::UConvert, builder_.uintType(width_, lanes_), {value.id});
    return value.type == type_ ? value : apply(Op::Bitcast, value);
  }
  /// Converts a scalar likewise, and puts it in every lane.
  Value splat(Value scalar, Word width) {
    if (lanes_ == 1)
      return from(scalar, width);
    IntegerMath lane = *this;
    lane.type_ = scalar_;
    lane.lanes_ = 1;
    return builder_.emit(Op::CompositeConstruct, type_,
                         std::vector<Word>(lanes_, lane.from(scalar, width).id));
  }

private:
  static Value valueOf(Value value) { return value; }
  Value valueOf(std::uint64_t bits) { return constant(bits); }

  Builder &builder_;
  Id scalar_, type_;
  Word width_;
  unsigned lanes_;
};

/// One of the module's values, with its type.
inline Value operandValue(const ModuleView &module, Id id) {
  return {id, module.definition(id).resultType()};
}

/// The width of the components of one of the module's types.
inline Word componentWidth(const ModuleView &module, Id type) {
  return bitWidthOf(scalarOf(module, module.definition(type)));
}

} // namespace spirv_legal
