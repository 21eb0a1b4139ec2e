// The layout of Vulkan's feature and property structures. generate_structures.py fills the tables.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vulkan/vulkan.h>

namespace probe {

enum class Kind : std::uint8_t {
  Boolean,
  Unsigned,
  Signed,
  Float,
  Text,
  Enumeration,
  Flags,
  Structure
};

struct Enumerator {
  const char *name;
  std::uint64_t value;
};

struct Field {
  const char *name;
  /// An array's size is more than its element's.
  std::size_t offset, size, elementSize;
  Kind kind;
  std::span<const Enumerator> enumerators;
  std::span<const Field> fields;
};

struct Structure {
  const char *name;
  VkStructureType type;
  std::size_t size;
  std::span<const Field> fields;
  /// The versions and extensions, any one of which brings it, with spaces between them.
  const char *providers;
};

#include "vulkan_structures.inc"

} // namespace probe
