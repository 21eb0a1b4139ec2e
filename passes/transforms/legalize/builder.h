#pragma once

#include "module/patch.h"

#include <functional>

namespace spirv_legal {

/// An id with its type, since new instructions are in no ModuleView yet.
struct Value {
  Id id = 0;
  Id type = 0;
};

/// Writes new instructions, and the types, constants and functions that they need.
class Builder {
public:
  Builder(const ModuleView &module, Patch &patch);

  /// Registers a type as it will stand in the patched module. `words` has the result id at [1].
  /// Returns the id of the first type registered with the same operands.
  Id adoptType(std::span<const Word> words);
  Id type(Op op, std::vector<Word> operands);
  Id boolType(unsigned lanes) { return vectorOf(type(Op::TypeBool, {}), lanes); }
  Id uintType(Word width, unsigned lanes) { return vectorOf(type(Op::TypeInt, {width, 0}), lanes); }
  Id floatType(unsigned lanes) {
    Id &id = floatTypes_[lanes];
    return id ? id : id = vectorOf(type(Op::TypeFloat, {32}), lanes);
  }
  /// A constant of a scalar type, in every lane.
  Value constant(Id scalarType, unsigned lanes, Word bits);

  Id newId() { return patch_.newId(); }
  /// Appends to the code. With `result` 0 it takes a new id.
  Value emit(Op op, Id resultType, std::span<const Word> operands, Id result = 0);
  Value emit(Op op, Id resultType, std::initializer_list<Word> operands, Id result = 0) {
    return emit(op, resultType, std::span(operands), result);
  }
  void emitWithoutResult(Op op, std::span<const Word> operands);
  /// Replaces an instruction by the code emitted since the last replacement.
  void replace(Instruction old);

  void decorate(Id target, std::span<const Word> decoration);
  /// Stops the device's compiler from reordering the operation, and a shader's from fusing it.
  Value keepUnfused(Value operation);
  /// The place for new variables: after the first label of the function being rewritten.
  void enterFunction(Offset variablesAt) { variablesAt_ = variablesAt; }
  Value variable(Id dataType);

  using Body = std::function<Value(std::span<const Value> parameters)>;
  /// Calls a function of the module's own, which `body` writes on the first call with this name and
  /// these types. A call is far smaller than the code, and drivers inline it.
  Value call(std::string_view name, Id resultType, std::initializer_list<Value> arguments,
             const Body &body, Id result = 0);

  /// Puts the new globals and functions into the patch.
  void finish();

private:
  struct Helper {
    std::string_view name;
    Id resultType, firstParameterType, id;
  };

  Id vectorOf(Id scalar, unsigned lanes) {
    return lanes == 1 ? scalar : type(Op::TypeVector, {scalar, lanes});
  }
  Id define(Id resultType, std::initializer_list<Value> arguments, const Body &body);

  const ModuleView &module_;
  Patch &patch_;
  std::vector<Word> code_, decorations_, globals_, functions_;
  /// Keyed by opcode and operands.
  std::map<std::vector<Word>, Id> types_;
  std::map<std::tuple<Id, unsigned, Word>, Value> constants_;
  /// By lanes. Nearly every rewrite asks for these several times.
  std::map<unsigned, Id> floatTypes_;
  std::vector<Helper> helpers_;
  Offset variablesAt_ = 0;
  bool hasFastMathDefault_ = false;
};

} // namespace spirv_legal
