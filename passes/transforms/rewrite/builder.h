#pragma once

#include "module/patch.h"

#include <functional>
#include <unordered_set>

namespace spirv_legal {

/// An id with its type, since new instructions are in no ModuleView yet.
struct Value {
  Id id = 0;
  Id type = 0;
};

/// Writes new instructions, and the types, constants, variables and functions that they need. New
/// globals go after the module's own, so only code in functions may use them.
class Builder {
public:
  Builder(const ModuleView &module, Patch &patch);

  // Types and constants. Each is made once.

  /// Registers a type as it will stand in the patched module. `words` has the result id at [1].
  /// Returns the id of the first type registered with the same operands.
  Id adoptType(std::span<const Word> words);
  Id type(Op op, std::vector<Word> operands);
  /// A type of its own, which may be decorated: a structure, an array or a pointer.
  Id distinctType(Op op, std::span<const Word> operands);
  Id voidType() { return type(Op::TypeVoid, {}); }
  Id vectorOf(Id scalar, unsigned lanes) {
    return lanes == 1 ? scalar : type(Op::TypeVector, {scalar, lanes});
  }
  Id boolType(unsigned lanes) { return vectorOf(type(Op::TypeBool, {}), lanes); }
  Id uintType(Word width, unsigned lanes) { return vectorOf(type(Op::TypeInt, {width, 0}), lanes); }
  Id floatType(unsigned lanes) {
    Id &id = floatTypes_[lanes];
    return id ? id : id = vectorOf(type(Op::TypeFloat, {32}), lanes);
  }
  Id pointerType(StorageClass storage, Id pointee) {
    return type(Op::TypePointer, {toWord(storage), pointee});
  }
  /// A constant of a Boolean or numeric type of up to 64 bits, in every lane. Bits beyond the
  /// type's width are ignored.
  Value constant(Id scalarType, unsigned lanes, std::uint64_t bits);
  Value nullConstant(Id type);

  // Other globals.

  /// The id of an extended instruction set, which is imported if the module lacks it.
  Id importSet(std::string_view name);
  /// Declares a function that another module defines. Each call makes a new one.
  Id importFunction(std::string_view name, Id resultType, std::span<const Id> parameterTypes);
  /// If the version wants it in interfaces, it joins those that list `listedWith`, or all with 0.
  Value globalVariable(StorageClass storage, Id dataType, Id listedWith = 0);
  void decorate(Id target, std::span<const Word> decoration);
  void decorateMember(Id structure, Word member, std::span<const Word> decoration);
  /// Stops the device's compiler from reordering the operation, and a shader's from fusing it.
  Value keepUnfused(Value operation);
  void setVersion(Version version) { patch_.setVersion(version); }

  // Code.

  /// Says which instruction the next code is for. `variable` and control flow need it. Going
  /// through the module in order takes linear time.
  void moveTo(Instruction instruction) { place_ = module_.offsetOf(instruction); }
  Id newId() { return patch_.newId(); }
  /// Appends to the code. With `result` 0 it takes a new id.
  Value emit(Op op, Id resultType, std::span<const Word> operands, Id result = 0);
  Value emit(Op op, Id resultType, std::initializer_list<Word> operands, Id result = 0) {
    return emit(op, resultType, std::span(operands), result);
  }
  void emitWithoutResult(Op op, std::span<const Word> operands);
  [[nodiscard]] bool hasCode() const { return !code_.empty(); }
  /// A variable of the function that the code goes into.
  Value variable(Id dataType);

  using Body = std::function<Value(std::span<const Value> parameters)>;
  /// Calls a function of the module's own, which `body` writes on the first call with this name and
  /// these types. A call is far smaller than the code, and drivers inline it. For a void result,
  /// `body` returns `Value{}`.
  Value call(std::string_view name, Id resultType, std::span<const Value> arguments,
             const Body &body, Id result = 0);
  Value call(std::string_view name, Id resultType, std::initializer_list<Value> arguments,
             const Body &body, Id result = 0) {
    return call(name, resultType, std::span(arguments), body, result);
  }

  // Structured control flow, in a new function or in place. In place it splits the block, and fixes
  // the OpPhi instructions that follow it and the loop that it heads.

  /// Returns what the branch taken gives. Both give one type, or both `Value{}`.
  Value ifElse(Value condition, const std::function<Value()> &ifTrue,
               const std::function<Value()> &ifFalse, Id result = 0);
  struct Iteration {
    /// One for each carried value.
    std::vector<Value> next;
    Value isDone;
  };
  /// Runs `body` at least once, and until it is done. Returns its last `next`; whatever else it
  /// computes outside a branch may be used after the loop too.
  std::vector<Value> loop(std::span<const Value> initial,
                          const std::function<Iteration(std::span<const Value> carried)> &body);

  // Changes to the module's instructions. Of two changes to one, a removal wins, or else the later.

  /// Replaces an instruction by the code emitted since the last replacement or insertion.
  void replace(Instruction old);
  void replace(Instruction old, std::span<const Word> instructions);
  /// Puts that code before an instruction.
  void insertBefore(Instruction next);
  /// Changes an instruction's result type. Its id, names and decorations stay.
  void retype(Instruction instruction, Id resultType);
  /// Removes an instruction with its result's names, decorations and interface entries.
  void remove(Instruction instruction);
  /// The names and decorations whose target is this id, other than through a group.
  std::span<const Instruction> annotationsOf(Id target);

  /// Puts the new globals and functions into the patch, and finishes it.
  void finish();

private:
  /// The function that `call` is writing.
  struct NewFunction {
    Id block;
    std::vector<Word> variables;
  };
  struct Helper {
    std::string name;
    /// The result type, then the parameters' types.
    std::vector<Id> signature;
    Id function;
  };
  /// How far the module has been walked, and what encloses that place.
  struct Cursor {
    Offset at = 0, variablesAt = 0;
    Instruction label;
  };

  static void append(std::vector<Word> &out, Op op, std::initializer_list<Word> head,
                     std::span<const Word> rest = {});
  Id helperFor(std::string_view name, Id resultType, std::span<const Value> arguments,
               const Body &body);
  Id define(const std::vector<Id> &signature, const Body &body);
  const Cursor &locate();
  /// The label of the block that the code is in, which may now be ended.
  Id blockToEnd();
  void startBlock(Id label);
  void keepLoopHeader(Instruction label);
  [[nodiscard]] std::vector<Word> takeDeferred(Instruction instruction);
  void updatePhis();
  void updateInterfaces();
  void updateDecorationGroups();

  const ModuleView &module_;
  Patch &patch_;
  std::vector<Word> code_, decorations_, globals_, declarations_, functions_;
  /// Keyed by opcode and operands.
  std::map<std::vector<Word>, Id> types_;
  /// The keys of `types_`, by id.
  std::unordered_map<Id, std::span<const Word>> typeKeys_;
  std::map<std::tuple<Id, unsigned, std::uint64_t>, Value> constants_;
  std::map<Id, Value> nulls_;
  /// By lanes. Nearly every rewrite asks for these several times.
  std::map<unsigned, Id> floatTypes_;
  std::map<std::string, Id, std::less<>> sets_;
  /// By a hash of the name and the signature.
  std::multimap<std::size_t, Helper> helpers_;
  std::optional<NewFunction> newFunction_;
  Offset place_ = 0;
  Cursor cursor_;
  /// For each block that was split, the label of its last part.
  std::unordered_map<Id, Id> lastParts_;
  /// Replacements of the instructions that `finish` may change further.
  std::map<Offset, std::vector<Word>> deferred_;
  /// New variables, by the one that they are listed with.
  std::unordered_map<Id, std::vector<Id>> interfaceAdditions_;
  std::unordered_set<Id> removed_;
  /// By target, then in module order.
  std::optional<std::vector<Instruction>> annotations_;
  bool hasFastMathDefault_ = false;
};

} // namespace spirv_legal
