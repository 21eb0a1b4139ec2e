#include "rules/device/block_layouts.h"

#include "module/decorations.h"
#include "module/types.h"

#include <algorithm>

namespace spirv_legal {
namespace {

using enum LayoutRules;

constexpr LayoutRules kAllRules[] = {Extended, RelaxedExtended, Standard, RelaxedStandard, Scalar};
/// The bytes of a four-component vector, which extended rules round up to and vectors mustn't
/// cross.
constexpr unsigned kSlot = 16;
constexpr unsigned kPointerSize = 8;

bool isRelaxed(LayoutRules rules) { return rules == RelaxedExtended || rules == RelaxedStandard; }

bool isVector(Instruction type) { return type.is(Op::TypeVector) || type.is(Op::TypeVectorIdEXT); }

std::uint64_t roundUp(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

std::uint64_t aggregateAlignment(std::uint64_t ofParts, LayoutRules rules) {
  return rules == Extended || rules == RelaxedExtended ? roundUp(ofParts, kSlot) : ofParts;
}

/// Vectors in arrays and matrices are never relaxed.
LayoutRules forRepeatedVectors(LayoutRules rules) { return rules == Scalar ? Scalar : Standard; }

/// Where a whole may start, given where its part at `offset` may.
std::uint16_t startsOfWhole(std::uint16_t ofPart, std::uint64_t offset) {
  return std::rotr(ofPart, static_cast<int>(offset % kSlot));
}

} // namespace

BlockLayouts::BlockLayouts(const ModuleView &module) : module_(module) {
  for (const Decorated &stride : findDecorated(module, Decoration::ArrayStride))
    strides_.emplace(stride.target, stride.value);
  auto memberOf = [&](const Decorated &decorated) -> Member & {
    return members_[{decorated.target, decorated.member.value_or(~Word{0})}];
  };
  for (const Decorated &offset : findDecorated(module, Decoration::Offset))
    memberOf(offset).offset = offset.value;
  for (const Decorated &stride : findDecorated(module, Decoration::MatrixStride))
    memberOf(stride).matrixStride = stride.value;
  for (const Decorated &rowMajor : findDecorated(module, Decoration::RowMajor))
    memberOf(rowMajor).isRowMajor = true;

  for (Instruction instruction : module.globals()) {
    if (instruction.is(Op::SamplerImageAddressingModeNV))
      handleSize_ = op::SamplerImageAddressingModeNV{instruction}.bitWidth() / 8;
    readIdDecoration(instruction);
    if (const std::optional<Layout> layout = measure(instruction, {}))
      layouts_.emplace(instruction.result(), *layout);
  }
}

bool BlockLayouts::obeys(Id type, LayoutRules rules) const {
  return (layoutOf(type).fits[toWord(rules)].starts & 1) != 0;
}

void BlockLayouts::readIdDecoration(Instruction instruction) {
  if (const op::DecorateId decorate{instruction};
      instruction.is(Op::DecorateId) && decorate.decoration() == Decoration::ArrayStrideIdEXT) {
    if (const auto stride = constantValue(module_, decorate.parameter(0)))
      strides_.emplace(decorate.target(), static_cast<Word>(*stride));
  } else if (const op::MemberDecorateIdEXT member{instruction};
             instruction.is(Op::MemberDecorateIdEXT) &&
             member.decoration() == Decoration::OffsetIdEXT) {
    if (const auto offset = constantValue(module_, member.parameter(0)))
      members_[{member.structureType(), member.member()}].offset = static_cast<Word>(*offset);
  }
}

BlockLayouts::Layout BlockLayouts::layoutOf(Id type) const {
  if (const auto known = layouts_.find(type); known != layouts_.end())
    return known->second;
  // A pointer may be declared after the structure that holds it.
  return isPointer(module_.definition(type)) ? measureScalar(kPointerSize) : Layout{};
}

/// Recurs only through arrays of matrices, and ModuleView bounds how deep types nest.
BlockLayouts::Layout BlockLayouts::layoutIn(const Member &member, Id type) const {
  const Layout alone = layoutOf(type);
  return alone.dependsOnMember && member.matrixStride
             ? measure(module_.definition(type), member).value_or(alone)
             : alone;
}

std::optional<BlockLayouts::Layout> BlockLayouts::measure(Instruction type,
                                                          const Member &member) const {
  switch (type.op()) {
  case Op::TypeInt:
  case Op::TypeFloat: return measureScalar(bitWidthOf(type) / 8);
  case Op::TypeImage:
  case Op::TypeSampler:
  case Op::TypeSampledImage: return measureScalar(handleSize_);
  case Op::TypeVector: return measureVector(elementTypeOf(type), lanesOf(type));
  case Op::TypeVectorIdEXT:
    return measureVector(
        elementTypeOf(type),
        constantValue(module_, op::TypeVectorIdEXT{type}.componentCount()).value_or(0));
  case Op::TypeMatrix: return measureMatrix(op::TypeMatrix{type}, member);
  case Op::TypeArray:
  case Op::TypeRuntimeArray: return measureArray(type, member);
  case Op::TypeStruct: return measureStruct(op::TypeStruct{type});
  default: return std::nullopt;
  }
}

BlockLayouts::Layout BlockLayouts::measureScalar(std::uint64_t size) {
  Layout layout{.size = size};
  layout.fits.fill({.alignment = std::max<std::uint64_t>(size, 1)});
  return layout;
}

BlockLayouts::Layout BlockLayouts::measureVector(Id component, std::uint64_t count) const {
  const Instruction scalar = module_.definition(component);
  Layout layout = measureScalar(isPointer(scalar) ? kPointerSize : bitWidthOf(scalar) / 8);
  layout.size *= count;
  // One that fits in a slot must stay within it, and a longer one must start one.
  const Starts unstraddled =
      layout.size > kSlot ? 1 : kAnywhere >> (std::max<std::uint64_t>(layout.size, 1) - 1);
  for (LayoutRules rules : kAllRules) {
    Fit &fit = layout.fits[toWord(rules)];
    if (isRelaxed(rules))
      fit.starts = unstraddled;
    else if (rules != Scalar)
      fit.alignment *= count > 2 ? 4 : std::max<std::uint64_t>(count, 1);
  }
  return layout;
}

BlockLayouts::Layout BlockLayouts::measureMatrix(op::TypeMatrix matrix,
                                                 const Member &member) const {
  const Instruction column = module_.definition(matrix.columnType());
  const std::uint64_t rows = lanesOf(column);
  const std::uint64_t columns = matrix.columnCount();
  const std::uint64_t stride = member.matrixStride;
  const Layout line = measureVector(elementTypeOf(column), member.isRowMajor ? columns : rows);
  Layout layout{.size = member.isRowMajor ? ((rows - 1) * stride) + line.size : columns * stride,
                .dependsOnMember = true};
  for (LayoutRules rules : kAllRules) {
    Fit &fit = layout.fits[toWord(rules)];
    fit.alignment =
        aggregateAlignment(line.fits[toWord(forRepeatedVectors(rules))].alignment, rules);
    if (stride && (stride % fit.alignment || stride < line.size))
      fit.starts = 0;
  }
  return layout;
}

BlockLayouts::Layout BlockLayouts::measureArray(Instruction array, const Member &member) const {
  const Id elementType = elementTypeOf(array);
  const Layout element = layoutIn(member, elementType);
  const bool ofVectors = isVector(module_.definition(elementType));
  const auto stated = strides_.find(array.result());
  const std::uint64_t stride = stated == strides_.end() ? 0 : stated->second;
  const std::uint64_t count =
      array.is(Op::TypeArray) ? constantValue(module_, op::TypeArray{array}.length()).value_or(0)
                              : 0;
  Layout layout{.size = count ? ((count - 1) * stride) + element.size : 0,
                .dependsOnMember = element.dependsOnMember};
  for (LayoutRules rules : kAllRules) {
    const Fit &ofElement = element.fits[toWord(ofVectors ? forRepeatedVectors(rules) : rules)];
    Fit &fit = layout.fits[toWord(rules)];
    fit.alignment = aggregateAlignment(ofElement.alignment, rules);
    if (!stride)
      continue;
    if (stride % fit.alignment || stride < element.size)
      fit.starts = 0;
    // Offsets repeat within a slot. Of an array of unknown length only the first element counts.
    for (std::uint64_t i = 0; i < std::clamp<std::uint64_t>(count, 1, kSlot); ++i)
      fit.starts &= startsOfWhole(ofElement.starts, i * stride);
  }
  return layout;
}

BlockLayouts::Layout BlockLayouts::measureStruct(op::TypeStruct structure) const {
  struct Placed {
    std::uint64_t offset;
    Layout layout;
    /// Whether the next member must keep out of its padding, as all rules but the scalar say.
    bool ownsPadding;
  };
  const std::span<const Id> types = structure.memberTypes();
  std::vector<Placed> placed;
  Layout layout;
  for (Word i = 0; i < types.size(); ++i) {
    const auto stated = members_.find({structure.result(), i});
    const Member member = stated == members_.end() ? Member{} : stated->second;
    const Layout part = layoutIn(member, types[i]);
    for (LayoutRules rules : kAllRules) {
      std::uint64_t &alignment = layout.fits[toWord(rules)].alignment;
      alignment =
          aggregateAlignment(std::max(alignment, part.fits[toWord(rules)].alignment), rules);
    }
    const Instruction type = module_.definition(types[i]);
    if (member.offset)
      placed.push_back({*member.offset, part, type.is(Op::TypeArray) || type.is(Op::TypeStruct)});
  }
  std::ranges::stable_sort(placed, {}, &Placed::offset);
  if (!placed.empty() && placed.size() == types.size())
    layout.size = placed.back().offset + placed.back().layout.size;

  for (LayoutRules rules : kAllRules) {
    Starts &starts = layout.fits[toWord(rules)].starts;
    std::uint64_t end = 0;
    for (const Placed &member : placed) {
      const Fit &fit = member.layout.fits[toWord(rules)];
      if (member.offset % fit.alignment || member.offset < end)
        starts = 0;
      starts &= startsOfWhole(fit.starts, member.offset);
      end = member.offset + member.layout.size;
      if (member.ownsPadding && rules != Scalar)
        end = roundUp(end, fit.alignment);
    }
  }
  return layout;
}

} // namespace spirv_legal
