#include "transforms/legalize/builder.h"

#include "support/text.h"

#include <utility>

namespace spirv_legal {
namespace {

void append(std::vector<Word> &out, Op op, std::initializer_list<Word> head,
            std::span<const Word> rest = {}) {
  const std::size_t size = 1 + head.size() + rest.size();
  if (size > 0xFFFF)
    fail("a rewritten instruction would have more than 65535 words");
  out.push_back(firstWord(op, size));
  for (Word word : head)
    out.push_back(word);
  for (Word word : rest)
    out.push_back(word);
}

} // namespace

Builder::Builder(const ModuleView &module, Patch &patch) : module_(module), patch_(patch) {
  for (Instruction global : module.globals())
    hasFastMathDefault_ |= global.is(Op::ExecutionModeId) &&
                           global.as<ExecutionMode>(2) == ExecutionMode::FPFastMathDefault;
}

Id Builder::adoptType(std::span<const Word> words) {
  std::vector<Word> key(words.begin() + 1, words.end());
  key[0] = words[0] & 0xFFFF;
  return types_.try_emplace(std::move(key), words[1]).first->second;
}

Id Builder::type(Op op, std::vector<Word> operands) {
  operands.insert(operands.begin(), toWord(op));
  auto [entry, isNew] = types_.try_emplace(std::move(operands));
  if (isNew) {
    entry->second = newId();
    append(globals_, op, {entry->second}, std::span(entry->first).subspan(1));
  }
  return entry->second;
}

Value Builder::constant(Id scalarType, unsigned lanes, Word bits) {
  Value &value = constants_[{scalarType, lanes, bits}];
  if (value.id)
    return value;
  if (lanes == 1) {
    value = {newId(), scalarType};
    append(globals_, Op::Constant, {scalarType, value.id, bits});
  } else {
    const std::vector<Word> components(lanes, constant(scalarType, 1, bits).id);
    value = {newId(), vectorOf(scalarType, lanes)};
    append(globals_, Op::ConstantComposite, {value.type, value.id}, components);
  }
  return value;
}

Value Builder::emit(Op op, Id resultType, std::span<const Word> operands, Id result) {
  const Value value{result ? result : newId(), resultType};
  append(code_, op, {resultType, value.id}, operands);
  return value;
}

void Builder::emitWithoutResult(Op op, std::span<const Word> operands) {
  append(code_, op, {}, operands);
}

void Builder::replace(Instruction old) {
  patch_.replace(module_, old, code_);
  code_.clear();
}

void Builder::decorate(Id target, std::span<const Word> decoration) {
  append(decorations_, Op::Decorate, {target}, decoration);
}

Value Builder::keepUnfused(Value operation) {
  // SPV_KHR_float_controls2 forbids NoContraction under such a default.
  if (hasFastMathDefault_)
    decorate(operation.id, {{toWord(Decoration::FPFastMathMode), 0}});
  else if (module_.memoryModel().as<MemoryModel>(2) != MemoryModel::OpenCL)
    decorate(operation.id, {{toWord(Decoration::NoContraction)}});
  return operation;
}

Value Builder::variable(Id dataType) {
  const Word storage = toWord(StorageClass::Function);
  const Value pointer{newId(), type(Op::TypePointer, {storage, dataType})};
  patch_.insert(variablesAt_, {{firstWord(Op::Variable, 4), pointer.type, pointer.id, storage}});
  return pointer;
}

Value Builder::call(std::string_view name, Id resultType, std::initializer_list<Value> arguments,
                    const Body &body, Id result) {
  const Id firstType = arguments.begin()->type;
  auto known = std::ranges::find_if(helpers_, [&](const Helper &helper) {
    return helper.resultType == resultType && helper.firstParameterType == firstType &&
           helper.name == name;
  });
  if (known == helpers_.end()) {
    const Id id = define(resultType, arguments, body);
    known = helpers_.insert(helpers_.end(), {name, resultType, firstType, id});
  }
  const Value value{result ? result : newId(), resultType};
  code_.insert(code_.end(), {firstWord(Op::FunctionCall, 4 + arguments.size()), resultType,
                             value.id, known->id});
  for (Value argument : arguments)
    code_.push_back(argument.id);
  return value;
}

Id Builder::define(Id resultType, std::initializer_list<Value> arguments, const Body &body) {
  std::vector<Word> callersCode = std::exchange(code_, {});
  std::vector<Word> signature{resultType};
  for (Value argument : arguments)
    signature.push_back(argument.type);
  const Id id = emit(Op::Function, resultType,
                     {toWord(FunctionControl::Inline), type(Op::TypeFunction, signature)})
                    .id;
  std::vector<Value> parameters;
  for (Value argument : arguments)
    parameters.push_back(emit(Op::FunctionParameter, argument.type, {}));
  append(code_, Op::Label, {newId()});
  const Value returned = body(parameters);
  append(code_, Op::ReturnValue, {returned.id});
  append(code_, Op::FunctionEnd, {});
  functions_.insert(functions_.end(), code_.begin(), code_.end());
  code_ = std::move(callersCode);
  return id;
}

void Builder::finish() {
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
                                  {static_cast<Offset>(module_.words().size()), &functions_}})
    if (!words->empty())
      patch_.insert(at, *words);
  patch_.finish();
}

} // namespace spirv_legal
