// What a module needs, whether or not it declares it.
#pragma once

#include "spirv-legal/diagnostic.h"

#include <set>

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

/// Something that a Vulkan program must enable, or its device must have.
struct VulkanNeed {
  struct Way {
    /// As in Profile::features. Empty if a provider alone is enough.
    std::string feature;
    /// The device has it or not; there is nothing to enable.
    bool isProperty = false;
    /// Extensions and later versions, any one of which brings it. Empty if the target's version
    /// does.
    std::set<std::string> providers;

    auto operator<=>(const Way &) const = default;
  };

  /// Any one will do.
  std::vector<Way> alternatives;
  /// Such as "capability Int8".
  std::string cause;
};

/// Sorted, and without the needs that are met whenever another one is.
std::vector<VulkanNeed> withoutImplied(std::vector<VulkanNeed> needs);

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
  /// Only under a Vulkan target.
  std::vector<VulkanNeed> vulkan;

  /// The needed extensions that --spirv-ext can name, in its syntax.
  [[nodiscard]] std::string extensionList() const;
};

/// What several modules need together.
struct RequirementsUnion {
  std::size_t modules = 0;
  /// The highest.
  Version version;
  std::set<std::string> capabilities, extensions;
  std::vector<VulkanNeed> vulkan;

  void add(const Requirements &requirements);
  [[nodiscard]] std::string extensionList() const;
};

} // namespace spirv_legal
