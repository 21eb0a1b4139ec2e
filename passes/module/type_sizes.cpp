#include "module/type_sizes.h"

#include "module/decorations.h"
#include "module/types.h"

namespace spirv_legal {
namespace {

constexpr std::uint64_t kHuge = std::uint64_t{1} << 62;

template <typename Operation>
Quantity combine(const Quantity &left, const Quantity &right, Operation operation) {
  auto apply = [&](std::uint64_t one, std::uint64_t other) {
    return std::min(kHuge, operation(std::min(kHuge, one), std::min(kHuge, other)));
  };
  return {apply(left.value, right.value), apply(left.least, right.least),
          left.dependsOnSpecConstant || right.dependsOnSpecConstant,
          left.dependsOnArgument || right.dependsOnArgument};
}

Quantity roundedUp(const Quantity &size, std::uint64_t alignment) {
  return combine(size, fixed(alignment), [](std::uint64_t value, std::uint64_t step) {
    return (value + step - 1) / step * step;
  });
}

} // namespace

Quantity spanOf(const Quantity &count, std::uint64_t stride, const Quantity &element) {
  const Quantity gaps = combine(count, fixed(1), [](std::uint64_t value, std::uint64_t one) {
    return std::max(value, one) - one;
  });
  return (gaps * fixed(stride)) + element;
}

Quantity operator+(const Quantity &left, const Quantity &right) {
  return combine(left, right, std::plus());
}

Quantity operator*(const Quantity &left, const Quantity &right) {
  return combine(left, right, [](std::uint64_t one, std::uint64_t other) {
    return other && one > kHuge / other ? kHuge : one * other;
  });
}

Quantity largerOf(const Quantity &left, const Quantity &right) {
  return combine(left, right,
                 [](std::uint64_t one, std::uint64_t other) { return std::max(one, other); });
}

TypeSizes::TypeSizes(const ModuleView &module, const Constants &constants, Padding padding)
    : module_(module),
      isKernel_(op::MemoryModel{module.memoryModel()}.memoryModel() == MemoryModel::OpenCL),
      isPadded_(padding == Padding::Standard), packed_(idsDecorated(module, Decoration::CPacked)) {
  for (const Decorated &stride : findDecorated(module, Decoration::ArrayStride))
    strides_[stride.target] = stride.value;
  for (const Decorated &offset : findDecorated(module, Decoration::Offset))
    offsets_[{offset.target, offset.member.value_or(0)}] = offset.value;
  if (!offsets_.empty()) {
    for (const Decorated &stride : findDecorated(module, Decoration::MatrixStride))
      matrixStrides_[{stride.target, stride.member.value_or(0)}] = stride.value;
    for (const Decorated &rowMajor : findDecorated(module, Decoration::RowMajor))
      rowMajor_.emplace(rowMajor.target, rowMajor.member.value_or(0));
  }
  // A type's parts come before it, so one pass needs no recursion.
  for (Instruction type : module.globals())
    if (const std::optional<Layout> layout = measureComposite(type, constants))
      layouts_.emplace(type.result(), *layout);
}

TypeSizes::Layout TypeSizes::scalar(std::uint64_t bytes) const {
  return {fixed(bytes), isPadded_ ? std::max<std::uint64_t>(bytes, 1) : 1};
}

TypeSizes::Layout TypeSizes::layoutOf(Id id) const {
  const Instruction type = module_.definition(id);
  switch (type.op()) {
  case Op::TypeBool: return scalar(isKernel_ ? 1 : 4);
  case Op::TypeInt:
  case Op::TypeFloat:
    return scalar(std::bit_ceil((std::uint64_t{op::TypeInt{type}.width()} + 7) / 8));
  case Op::TypeUntypedPointerKHR:
  case Op::TypePointer:
    return scalar(op::MemoryModel{module_.memoryModel()}.addressingModel() ==
                          AddressingModel::Physical32
                      ? 4
                      : 8);
  default: break;
  }
  auto found = layouts_.find(id);
  return found == layouts_.end() ? Layout{} : found->second;
}

std::optional<TypeSizes::Layout> TypeSizes::measureComposite(Instruction type,
                                                             const Constants &constants) const {
  switch (type.op()) {
  case Op::TypeVector: {
    // Three components are aligned as four, and in a kernel they also fill as much.
    const Word lanes = op::TypeVector{type}.componentCount();
    const Quantity component = sizeOf(op::TypeVector{type}.componentType());
    const Layout padded = scalar((component * fixed(lanes == 3 ? 4 : lanes)).value);
    return isKernel_ ? padded : Layout{component * fixed(lanes), padded.alignment};
  }
  case Op::TypeMatrix: return measureArray(type, fixed(op::TypeMatrix{type}.columnCount()));
  case Op::TypeVectorIdEXT:
  case Op::TypeArray: return measureArray(type, constants.count(op::TypeArray{type}.length()));
  case Op::TypeStruct: return measureStruct(type);
  default: return std::nullopt;
  }
}

TypeSizes::Layout TypeSizes::measureArray(Instruction type, Quantity count) const {
  const Layout element = layoutOf(op::TypeArray{type}.elementType());
  auto stride = strides_.find(type.result());
  if (stride != strides_.end() && !isPadded_)
    return {spanOf(count, stride->second, element.size)};
  return {count * (stride == strides_.end() ? roundedUp(element.size, element.alignment)
                                            : fixed(stride->second)),
          element.alignment};
}

TypeSizes::Layout TypeSizes::measureMember(Id structure, Word index, Id type) const {
  const op::TypeMatrix matrix{module_.definition(type)};
  auto stride = matrixStrides_.find({structure, index});
  if (!matrix.self.is(Op::TypeMatrix) || stride == matrixStrides_.end())
    return layoutOf(type);
  const Instruction column = module_.definition(matrix.columnType());
  Word vectors = matrix.columnCount();
  Word lanes = lanesOf(column);
  if (rowMajor_.contains({structure, index}))
    std::swap(vectors, lanes);
  return {spanOf(fixed(vectors), stride->second, sizeOf(elementTypeOf(column)) * fixed(lanes)),
          layoutOf(type).alignment};
}

TypeSizes::Layout TypeSizes::measureStruct(Instruction type) const {
  Layout whole;
  Word index = 0;
  bool isExplicit = false;
  for (Id memberType : op::TypeStruct{type}.memberTypes()) {
    const Layout member = measureMember(type.result(), index, memberType);
    const std::uint64_t alignment = packed_.contains(type.result()) ? 1 : member.alignment;
    auto offset = offsets_.find({type.result(), index++});
    isExplicit = offset != offsets_.end();
    const Quantity start = isExplicit ? fixed(offset->second) : roundedUp(whole.size, alignment);
    whole = {largerOf(whole.size, start + member.size), std::max(whole.alignment, alignment)};
  }
  return {isExplicit ? whole.size : roundedUp(whole.size, whole.alignment), whole.alignment};
}

} // namespace spirv_legal
