// The inputs and outputs of shader stages, by Vulkan's rules for assigning locations.
#pragma once

#include "module/type_sizes.h"

namespace spirv_legal {

class Interfaces {
public:
  /// What a variable, or a member of its block, takes. The components of all locations are
  /// numbered in a row, four to each.
  struct Extent {
    Quantity endLocation, endComponent;
    /// Of built-ins, where an array counts as one element.
    Quantity builtInComponents;
    /// The lengths of these built-in arrays.
    Quantity clipDistances, cullDistances, sampleMaskWords;
    /// Up to the end of what transform feedback captures.
    Quantity capturedBytes;
  };
  struct Variable {
    Instruction definition;
    Extent extent;
    /// Its first location, if it has one of its own, and how many it takes.
    std::optional<Word> location;
    Quantity locations;
    bool isPerPrimitive = false;
    std::optional<Word> xfbBuffer;
    Word stream = 0;
  };

  Interfaces(const ModuleView &module, const Constants &constants, const LazyTypeSizes &sizes);

  /// Those of one storage class, without the outer array that some stages give them.
  [[nodiscard]] std::vector<Variable> variablesOf(op::EntryPoint entry, StorageClass storage) const;
  /// How many locations a mesh stage's outputs take for each primitive, or else for each vertex.
  [[nodiscard]] Quantity outputLocations(op::EntryPoint entry, bool perPrimitive) const;

private:
  static constexpr Word kWhole = ~0U;

  struct Shape {
    Quantity locations = fixed(1);
    /// The components that it takes of its last location, and in all.
    Word lastComponents = 1;
    Quantity components = fixed(1);
    /// What the decorations of a structure's members come to.
    Extent members;
    bool isPerPrimitive = false;
    std::optional<Word> xfbBuffer, stream;
  };

  [[nodiscard]] std::vector<Instruction> listTypes();
  [[nodiscard]] std::optional<Word> decoration(Decoration kind, Id target,
                                               Word member = kWhole) const;
  [[nodiscard]] Shape shapeOf(Id type) const;
  [[nodiscard]] Shape measure(Instruction type) const;
  [[nodiscard]] Shape measureStruct(op::TypeStruct type) const;
  void extend(Extent &extent, Id target, Word member, Id type) const;
  [[nodiscard]] bool isArrayed(ExecutionModel model, Instruction variable) const;

  const ModuleView &module_;
  const Constants &constants_;
  const LazyTypeSizes &sizes_;
  std::map<std::tuple<Decoration, Id, Word>, Word> decorations_;
  std::unordered_map<Id, Shape> shapes_;
};

} // namespace spirv_legal
