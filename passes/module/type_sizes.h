#pragma once

#include "module/module.h"
#include "spirv-legal/requirements.h"

#include <unordered_set>

namespace spirv_legal {

// These saturate rather than wrap, so that an absurd size stays absurd.
Quantity operator+(const Quantity &left, const Quantity &right);
Quantity operator*(const Quantity &left, const Quantity &right);
Quantity largerOf(const Quantity &left, const Quantity &right);

inline Quantity fixed(std::uint64_t value) { return {value, value}; }
/// A count given by a constant or a specialization constant.
Quantity countOf(const ModuleView &module, Id constant);

/// Sizes in bytes: by explicit layout where there is one, else by OpenCL C's rules in a kernel and
/// the standard storage buffer layout in a shader.
class TypeSizes {
public:
  explicit TypeSizes(const ModuleView &module);
  [[nodiscard]] Quantity sizeOf(Id type) const { return layoutOf(type).size; }

private:
  struct Layout {
    Quantity size;
    std::uint64_t alignment = 1;
  };

  [[nodiscard]] Layout layoutOf(Id type) const;
  [[nodiscard]] Layout measure(Instruction type) const;
  [[nodiscard]] Layout measureArray(Instruction type, Quantity count) const;
  [[nodiscard]] Layout measureStruct(Instruction type) const;

  const ModuleView &module_;
  bool isKernel_;
  std::unordered_set<Id> packed_;
  std::unordered_map<Id, Word> strides_;
  std::map<std::pair<Id, Word>, Word> offsets_;
  std::unordered_map<Id, Layout> layouts_;
};

} // namespace spirv_legal
