#pragma once

#include "module/constants.h"

#include <unordered_set>

namespace spirv_legal {

// These saturate rather than wrap, so that an absurd size stays absurd.
Quantity operator+(const Quantity &left, const Quantity &right);
Quantity operator*(const Quantity &left, const Quantity &right);
Quantity largerOf(const Quantity &left, const Quantity &right);
/// Up to the end of the last of `count` elements.
Quantity spanOf(const Quantity &count, std::uint64_t stride, const Quantity &element);

inline Quantity fixed(std::uint64_t value) { return {value, value}; }

/// Whether to count the gaps that no decoration asks for.
enum class Padding : std::uint8_t { Standard, None };

/// Sizes in bytes: by explicit layout where there is one, else by OpenCL C's rules in a kernel and
/// the standard storage buffer layout in a shader.
class TypeSizes {
public:
  explicit TypeSizes(const ModuleView &module) : TypeSizes(module, Constants(module)) {}
  TypeSizes(const ModuleView &module, const Constants &constants,
            Padding padding = Padding::Standard);
  [[nodiscard]] Quantity sizeOf(Id type) const { return layoutOf(type).size; }

private:
  struct Layout {
    Quantity size;
    std::uint64_t alignment = 1;
  };

  [[nodiscard]] Layout scalar(std::uint64_t bytes) const;
  [[nodiscard]] Layout layoutOf(Id id) const;
  [[nodiscard]] std::optional<Layout> measureComposite(Instruction type,
                                                       const Constants &constants) const;
  [[nodiscard]] Layout measureArray(Instruction type, Quantity count) const;
  [[nodiscard]] Layout measureMember(Id structure, Word index, Id type) const;
  [[nodiscard]] Layout measureStruct(Instruction type) const;

  const ModuleView &module_;
  bool isKernel_, isPadded_;
  std::unordered_set<Id> packed_;
  std::unordered_map<Id, Word> strides_;
  std::map<std::pair<Id, Word>, Word> offsets_, matrixStrides_;
  std::set<std::pair<Id, Word>> rowMajor_;
  std::unordered_map<Id, Layout> layouts_;
};

/// TypeSizes that are worked out only if one is asked for. Not for several threads.
class LazyTypeSizes {
public:
  /// Both must outlive it.
  LazyTypeSizes(const ModuleView &module, const Constants &constants, Padding padding)
      : module_(module), constants_(constants), padding_(padding) {}

  [[nodiscard]] Quantity sizeOf(Id type) const {
    if (!sizes_)
      sizes_.emplace(module_, constants_, padding_);
    return sizes_->sizeOf(type);
  }

private:
  const ModuleView &module_;
  const Constants &constants_;
  Padding padding_;
  mutable std::optional<TypeSizes> sizes_;
};

} // namespace spirv_legal
