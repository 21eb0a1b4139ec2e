// What a module needs, whether or not it declares it.
#pragma once

#include "spirv-legal/diagnostic.h"

namespace spirv_legal {

struct NeededDeclaration {
  std::string name;
  bool isExtension = false;
  /// Written in the module, or implied by what is.
  bool isDeclared = false;
  std::string rule;
  /// The first use that asks for it.
  Use use;
};

/// A size that may be settled only when a kernel is specialized or launched.
struct Quantity {
  /// With specialization constants at their defaults and nothing for arguments.
  std::uint64_t value = 0;
  /// The part that nothing can change.
  std::uint64_t least = 0;
  bool dependsOnSpecConstant = false;
  bool dependsOnArgument = false;

  [[nodiscard]] bool isFixed() const { return !dependsOnSpecConstant && !dependsOnArgument; }
};

struct EntryPointResources {
  std::string name;
  std::uint32_t wordOffset = 0;
  /// x, y and z; empty if the launch decides.
  std::vector<Quantity> workGroupSize;
  std::optional<unsigned> subGroupSize;
  /// In bytes.
  Quantity workGroupMemory;
  /// Those of the module's needs that remain if this entry point is kept alone.
  std::vector<std::string> capabilities, extensions;
};

struct Requirements {
  Version version;
  /// The lowest version that allows the module, given the extensions in `needs`.
  Version lowestVersion;
  /// The use that sets it, unless it is 1.0.
  std::optional<Use> lowestVersionUse;
  std::vector<NeededDeclaration> needs;
  /// What the Trim pass would remove.
  std::vector<std::string> unusedCapabilities, unusedExtensions;
  std::vector<EntryPointResources> entryPoints;

  /// The needed extensions that --spirv-ext can name, in its syntax.
  [[nodiscard]] std::string extensionList() const;
};

} // namespace spirv_legal
