// New globals, instructions and functions. blocks.cpp has control flow, and edits.cpp the rest.
#include "transforms/rewrite/builder.h"

#include "support/text.h"

#include <utility>

namespace spirv_legal {
namespace {

std::vector<Word> encode(std::string_view text) {
  std::vector<Word> words((text.size() / sizeof(Word)) + 1);
  std::memcpy(words.data(), text.data(), text.size());
  return words;
}

/// The words of a literal. `type` is the opcode and operands of an integer or a float type.
std::vector<Word> literal(std::span<const Word> type, std::uint64_t bits) {
  const Word width = std::clamp<Word>(type[1], 1, 64);
  const bool isSigned = type[0] == toWord(Op::TypeInt) && type[2];
  const std::uint64_t beyond = width == 64 ? 0 : ~std::uint64_t{0} << width;
  bits = isSigned && ((bits >> (width - 1)) & 1) ? bits | beyond : bits & ~beyond;
  if (width > 32)
    return {static_cast<Word>(bits), static_cast<Word>(bits >> 32)};
  return {static_cast<Word>(bits)};
}

} // namespace

void Builder::append(std::vector<Word> &out, Op op, std::initializer_list<Word> head,
                     std::span<const Word> rest) {
  const std::size_t size = 1 + head.size() + rest.size();
  if (size > 0xFFFF)
    fail("a rewritten instruction would have more than 65535 words");
  out.push_back(firstWord(op, size));
  for (Word word : head)
    out.push_back(word);
  for (Word word : rest)
    out.push_back(word);
}

Builder::Builder(const ModuleView &module, Patch &patch) : module_(module), patch_(patch) {
  for (Instruction global : module.globals())
    if (global.is(Op::ExtInstImport))
      sets_.emplace(op::ExtInstImport{global}.name(), global.result());
    else if (global.is(Op::ExecutionModeId))
      hasFastMathDefault_ |= op::ExecutionModeId{global}.mode() == ExecutionMode::FPFastMathDefault;
}

Id Builder::adoptType(std::span<const Word> words) {
  std::vector<Word> key(words.begin() + 1, words.end());
  const Id id = std::exchange(key[0], words[0] & 0xFFFF);
  const auto entry = types_.try_emplace(std::move(key), id).first;
  typeKeys_[id] = entry->first;
  return entry->second;
}

Id Builder::type(Op op, std::vector<Word> operands) {
  operands.insert(operands.begin(), toWord(op));
  auto [entry, isNew] = types_.try_emplace(std::move(operands));
  if (isNew) {
    entry->second = distinctType(op, std::span(entry->first).subspan(1));
    typeKeys_[entry->second] = entry->first;
  }
  return entry->second;
}

Id Builder::distinctType(Op op, std::span<const Word> operands) {
  const Id id = newId();
  append(globals_, op, {id}, operands);
  return id;
}

Value Builder::constant(Id scalarType, unsigned lanes, std::uint64_t bits) {
  Value &value = constants_[{scalarType, lanes, bits}];
  if (value.id)
    return value;
  if (lanes != 1) {
    const std::vector<Word> components(lanes, constant(scalarType, 1, bits).id);
    value = {newId(), vectorOf(scalarType, lanes)};
    append(globals_, Op::ConstantComposite, {value.type, value.id}, components);
    return value;
  }
  const std::span<const Word> type = typeKeys_[scalarType];
  const Op kind = type.empty() ? Op::Nop : static_cast<Op>(type[0]);
  value = {newId(), scalarType};
  if (kind == Op::TypeBool)
    append(globals_, bits ? Op::ConstantTrue : Op::ConstantFalse, {scalarType, value.id});
  else if (kind == Op::TypeInt || kind == Op::TypeFloat)
    append(globals_, Op::Constant, {scalarType, value.id}, literal(type, bits));
  else
    fail("can't rewrite this module: the id ", scalarType, " should be a scalar type");
  return value;
}

Value Builder::nullConstant(Id type) {
  Value &value = nulls_[type];
  if (!value.id) {
    value = {newId(), type};
    append(globals_, Op::ConstantNull, {type, value.id});
  }
  return value;
}

Id Builder::importSet(std::string_view name) {
  if (auto known = sets_.find(name); known != sets_.end())
    return known->second;
  const Id id = newId();
  std::vector<Word> words;
  append(words, Op::ExtInstImport, {id}, encode(name));
  patch_.insert(module_.offsetOf(module_.memoryModel()), words);
  sets_.emplace(name, id);
  return id;
}

Id Builder::importFunction(std::string_view name, Id resultType,
                           std::span<const Id> parameterTypes) {
  std::vector<Word> signature{resultType};
  signature.insert(signature.end(), parameterTypes.begin(), parameterTypes.end());
  const Id id = newId();
  append(declarations_, Op::Function, {resultType, id, 0, type(Op::TypeFunction, signature)});
  for (Id parameterType : parameterTypes)
    append(declarations_, Op::FunctionParameter, {parameterType, newId()});
  append(declarations_, Op::FunctionEnd, {});
  std::vector<Word> linkage = encode(name);
  linkage.push_back(toWord(LinkageType::Import));
  append(decorations_, Op::Decorate, {id, toWord(Decoration::LinkageAttributes)}, linkage);
  return id;
}

Value Builder::globalVariable(StorageClass storage, Id dataType, Id listedWith) {
  const Value pointer{newId(), pointerType(storage, dataType)};
  append(globals_, Op::Variable, {pointer.type, pointer.id, toWord(storage)});
  if (patch_.version() >= Version{4} || storage == StorageClass::Input ||
      storage == StorageClass::Output)
    interfaceAdditions_[listedWith].push_back(pointer.id);
  return pointer;
}

void Builder::decorate(Id target, std::span<const Word> decoration) {
  append(decorations_, Op::Decorate, {target}, decoration);
}

void Builder::decorateMember(Id structure, Word member, std::span<const Word> decoration) {
  append(decorations_, Op::MemberDecorate, {structure, member}, decoration);
}

Value Builder::keepUnfused(Value operation) {
  // SPV_KHR_float_controls2 forbids NoContraction under such a default.
  if (hasFastMathDefault_)
    decorate(operation.id, {{toWord(Decoration::FPFastMathMode), 0}});
  else if (op::MemoryModel{module_.memoryModel()}.memoryModel() != MemoryModel::OpenCL)
    decorate(operation.id, {{toWord(Decoration::NoContraction)}});
  return operation;
}

Value Builder::emit(Op op, Id resultType, std::span<const Word> operands, Id result) {
  const Value value{result ? result : newId(), resultType};
  append(code_, op, {resultType, value.id}, operands);
  return value;
}

void Builder::emitWithoutResult(Op op, std::span<const Word> operands) {
  append(code_, op, {}, operands);
}

Value Builder::variable(Id dataType) {
  const Value pointer{newId(), pointerType(StorageClass::Function, dataType)};
  std::vector<Word> words;
  append(newFunction_ ? newFunction_->variables : words, Op::Variable,
         {pointer.type, pointer.id, toWord(StorageClass::Function)});
  if (!newFunction_)
    patch_.insert(locate().variablesAt, words);
  return pointer;
}

Value Builder::call(std::string_view name, Id resultType, std::span<const Value> arguments,
                    const Body &body, Id result) {
  const Id function = helperFor(name, resultType, arguments, body);
  const Value value{result ? result : newId(), resultType};
  for (Word word :
       {firstWord(Op::FunctionCall, 4 + arguments.size()), resultType, value.id, function})
    code_.push_back(word);
  for (Value argument : arguments)
    code_.push_back(argument.id);
  return value;
}

Id Builder::helperFor(std::string_view name, Id resultType, std::span<const Value> arguments,
                      const Body &body) {
  // Few names share a length and a signature.
  std::size_t hash = (name.size() * 31) + resultType;
  for (Value argument : arguments)
    hash = (hash * 31) + argument.type;
  for (auto at = helpers_.lower_bound(hash); at != helpers_.end() && at->first == hash; ++at)
    if (const Helper &helper = at->second;
        helper.name == name && helper.signature.front() == resultType &&
        std::ranges::equal(std::span(helper.signature).subspan(1), arguments, {}, {}, &Value::type))
      return helper.function;

  std::vector<Id> signature{resultType};
  std::ranges::transform(arguments, std::back_inserter(signature), &Value::type);
  const Id function = define(signature, body);
  helpers_.emplace(hash, Helper{std::string(name), std::move(signature), function});
  return function;
}

Id Builder::define(const std::vector<Id> &signature, const Body &body) {
  std::vector<Word> callersCode = std::exchange(code_, {});
  const Id id = emit(Op::Function, signature.front(),
                     {toWord(FunctionControl::Inline), type(Op::TypeFunction, signature)})
                    .id;
  std::vector<Value> parameters;
  parameters.reserve(signature.size() - 1);
  for (Id parameterType : std::span(signature).subspan(1))
    parameters.push_back(emit(Op::FunctionParameter, parameterType, {}));
  const Id entry = newId();
  std::optional<NewFunction> caller = std::exchange(newFunction_, NewFunction{entry, {}});
  append(code_, Op::Label, {entry});
  const auto variablesAt = std::ssize(code_);

  if (const Value returned = body(parameters); returned.id)
    append(code_, Op::ReturnValue, {returned.id});
  else
    append(code_, Op::Return, {});
  append(code_, Op::FunctionEnd, {});
  const std::vector<Word> &variables = newFunction_->variables;
  code_.insert(code_.begin() + variablesAt, variables.begin(), variables.end());
  functions_.insert(functions_.end(), code_.begin(), code_.end());
  code_ = std::move(callersCode);
  newFunction_ = std::move(caller);
  return id;
}

void Builder::finish() {
  updatePhis();
  updateInterfaces();
  updateDecorationGroups();
  for (const auto &[at, words] : deferred_)
    patch_.replace(module_, module_.at(at), words);

  Offset afterAnnotations = kHeaderWords;
  for (Instruction global : module_.globals()) {
    if (global.opClass() == OpClass::TypeDeclaration)
      break;
    // Debug lines may precede the first type, but annotations may not follow them.
    if (!global.is(Op::Line) && !global.is(Op::NoLine))
      afterAnnotations = module_.offsetOf(global) + global.size();
  }
  for (const auto &[at, words] : {std::pair(afterAnnotations, &decorations_),
                                  {module_.firstFunction(), &globals_},
                                  {module_.firstFunction(), &declarations_},
                                  {static_cast<Offset>(module_.words().size()), &functions_}})
    if (!words->empty())
      patch_.insert(at, *words);
  patch_.finish();
}

} // namespace spirv_legal
