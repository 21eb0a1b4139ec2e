#include "transforms/lowerings/atomics/buffer_views.h"

#include "module/types.h"
#include "transforms/rewrite/lanes.h"

#include <ranges>

namespace spirv_legal::atomics {
namespace {

constexpr std::string_view kNoLayout = "its buffer's layout isn't stated on the types themselves";
/// Each atomic walks its own pointer, so this keeps the time linear.
constexpr unsigned kMostSteps = 256;

} // namespace

BufferViews::BufferViews(const ModuleView &module, Builder &builder)
    : module_(module), builder_(builder) {
  for (Instruction global : module.globals())
    if (global.is(Op::Decorate)) {
      const op::Decorate whole{global};
      decorations_[{whole.target(), whole.decoration(), kNoMember}] =
          global[op::Decorate::kParametersAt];
    } else if (global.is(Op::MemberDecorate)) {
      const op::MemberDecorate part{global};
      decorations_[{part.structureType(), part.decoration(), part.member()}] =
          global[op::MemberDecorate::kParametersAt];
    }
}

std::optional<Word> BufferViews::decoration(Id target, Decoration kind, Word member) const {
  const auto found = decorations_.find({target, kind, member});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

std::string_view BufferViews::find(Id pointer, Place &place) const {
  std::vector<Instruction> chains;
  Instruction step = module_.definition(pointer);
  for (unsigned steps = 0; !step.is(Op::Variable); ++steps) {
    if (steps == kMostSteps)
      return "its pointer is more than 256 instructions away from its buffer";
    const bool isChain = step.is(Op::AccessChain) || step.is(Op::InBoundsAccessChain);
    const Instruction base =
        module_.definition(isChain ? op::AccessChain{step}.base() : op::CopyObject{step}.operand());
    if (!isChain && !step.is(Op::CopyObject))
      return "its pointer isn't an access chain from one buffer, so there is none to bind again";
    place.isNonUniform |= decoration(step.result(), Decoration::NonUniform).has_value();
    if (isChain)
      chains.push_back(step);
    step = base;
  }
  place.variable = step;
  place.type = module_.definition(dataTypeOf(module_, step));
  if (!decoration(step.result(), Decoration::Binding) ||
      !decoration(step.result(), Decoration::DescriptorSet))
    return "its buffer has no set and binding of its own to bind again";

  bool isInBlock = false;
  for (Instruction chain : chains | std::views::reverse)
    for (Id index : op::AccessChain{chain}.indexes()) {
      isInBlock |= !isArray(place.type);
      if (!isInBlock) {
        place.descriptor.push_back(index);
        place.isNonUniform |= decoration(index, Decoration::NonUniform).has_value();
        place.type = module_.definition(elementTypeOf(place.type));
      } else if (const std::string_view reason = enter(index, place); !reason.empty()) {
        return reason;
      }
    }
  return {};
}

std::string_view BufferViews::enter(Id index, Place &place) const {
  const Instruction type = place.type;
  const std::optional<std::uint64_t> constant = constantValue(module_, index);
  if (type.is(Op::TypeStruct)) {
    const auto members = op::TypeStruct{type}.memberTypes();
    if (!constant || *constant >= members.size())
      return "its access chain names no member of the structure";
    const auto member = static_cast<Word>(*constant);
    const std::optional<Word> offset = decoration(type.result(), Decoration::Offset, member);
    if (!offset)
      return kNoLayout;
    place.offset += *offset;
    place.matrixStride = decoration(type.result(), Decoration::MatrixStride, member).value_or(0);
    place.isRowMajor = decoration(type.result(), Decoration::RowMajor, member).has_value();
    place.type = module_.definition(members[member]);
    return {};
  }

  Word stride = 0;
  if (isArray(type)) {
    place.type = module_.definition(elementTypeOf(type));
    stride = decoration(type.result(), Decoration::ArrayStride).value_or(0);
  } else if (type.is(Op::TypeMatrix) || type.is(Op::TypeVector) || type.is(Op::TypeVectorIdEXT)) {
    const bool isMatrix = type.is(Op::TypeMatrix);
    place.type =
        module_.definition(isMatrix ? op::TypeMatrix{type}.columnType() : elementTypeOf(type));
    place.isRowMajor &= place.matrixStride != 0;
    stride = isMatrix == place.isRowMajor ? bitWidthOf(scalarOf(module_, place.type)) / 8
                                          : place.matrixStride;
  }
  if (!stride)
    return kNoLayout;
  if (constant)
    place.offset += static_cast<Word>(*constant) * stride;
  else
    place.terms.emplace_back(index, stride);
  return {};
}

/// The place's offset in units of so many bytes.
Value BufferViews::indexOf(const Place &place, Word unit) {
  Lanes math(builder_, 1);
  Value sum = place.offset || place.terms.empty() ? math.integer(place.offset / unit) : Value{};
  for (const auto &[index, stride] : place.terms) {
    Value term{index, builder_.uintType(32, 1)};
    if (bitWidthOf(module_.typeOf(index)) != 32)
      term = builder_.emit(Op::SConvert, term.type, {index});
    if (stride != unit)
      term = math.apply(Op::IMul, term, stride / unit);
    sum = sum.id ? math.apply(Op::IAdd, sum, term) : term;
  }
  return sum;
}

Id BufferViews::withDescriptorArrays(Instruction type, Id block) {
  if (!isArray(type))
    return block;
  std::vector<Word> operands{withDescriptorArrays(module_.definition(elementTypeOf(type)), block)};
  if (type.is(Op::TypeArray))
    operands.push_back(op::TypeArray{type}.length());
  return builder_.distinctType(type.op(), operands);
}

void BufferViews::markAliased(Instruction variable) {
  const Id id = variable.result();
  const Id block =
      withoutArrays(module_, module_.definition(dataTypeOf(module_, variable))).result();
  if (!aliased_.contains(id) && !decoration(id, Decoration::Aliased))
    builder_.decorate(id, {{toWord(Decoration::Aliased)}});
  for (Id target : {id, block})
    if (aliased_.insert(target).second)
      for (Instruction note : builder_.annotationsOf(target))
        if ((note.is(Op::Decorate) && op::Decorate{note}.decoration() == Decoration::Restrict) ||
            (note.is(Op::MemberDecorate) &&
             op::MemberDecorate{note}.decoration() == Decoration::Restrict))
          builder_.remove(note);
}

Id BufferViews::viewOf(Instruction variable, Word width) {
  Id &view = views_[{variable.result(), width}];
  if (view)
    return view;
  const StorageClass storage = variableStorage(variable);
  const Id words = builder_.distinctType(Op::TypeRuntimeArray, {{builder_.uintType(width, 1)}});
  builder_.decorate(words, {{toWord(Decoration::ArrayStride), width / 8}});
  const Id block = builder_.distinctType(Op::TypeStruct, {&words, 1});
  builder_.decorate(block, {{toWord(storage == StorageClass::Uniform ? Decoration::BufferBlock
                                                                     : Decoration::Block)}});
  builder_.decorateMember(block, 0, {{toWord(Decoration::Offset), 0}});

  const Id type = withDescriptorArrays(module_.definition(dataTypeOf(module_, variable)), block);
  view = builder_.globalVariable(storage, type, variable.result()).id;
  for (Decoration kind : {Decoration::DescriptorSet, Decoration::Binding})
    builder_.decorate(view, {{toWord(kind), decoration(variable.result(), kind).value_or(0)}});
  for (Decoration kind : {Decoration::Coherent, Decoration::Volatile, Decoration::NonWritable})
    if (decoration(variable.result(), kind))
      builder_.decorate(view, {{toWord(kind)}});
  builder_.decorate(view, {{toWord(Decoration::Aliased)}});
  markAliased(variable);
  return view;
}

Cell BufferViews::cellOf(Id pointer, Word floatWidth) {
  Place place;
  if (const std::string_view reason = find(pointer, place); !reason.empty())
    return {.refusal = reason};
  const Word unit = floatWidth / 8;
  if (place.offset % unit ||
      std::ranges::any_of(place.terms, [&](const auto &term) { return term.second % unit != 0; }))
    return {.refusal = "its buffer's layout doesn't align it to its size"};

  Lanes math(builder_, 1);
  Cell cell;
  Value index = indexOf(place, unit);
  if (floatWidth == 16) {
    cell.shift = math.apply(Op::ShiftLeftLogical, math.apply(Op::BitwiseAnd, index, 1U), 4U);
    index = math.apply(Op::ShiftRightLogical, index, 1U);
  }
  const Word width = cellWidthFor(floatWidth);
  std::vector<Word> operands{viewOf(place.variable, width)};
  operands.insert(operands.end(), place.descriptor.begin(), place.descriptor.end());
  operands.insert(operands.end(), {math.integer(0).id, index.id});
  const Id type =
      builder_.pointerType(variableStorage(place.variable), builder_.uintType(width, 1));
  cell.pointer = builder_.emit(Op::AccessChain, type, operands).id;
  if (place.isNonUniform)
    builder_.decorate(cell.pointer, {{toWord(Decoration::NonUniform)}});
  return cell;
}

} // namespace spirv_legal::atomics
