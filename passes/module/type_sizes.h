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

  [[nodiscard]] Layout layoutOf(Id type) const;
  [[nodiscard]] Layout measure(Instruction type, const Constants &constants) const;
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

} // namespace spirv_legal
