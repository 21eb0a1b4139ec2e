#pragma once

#include "grammar/grammar.h"

#include <set>
#include <string>

namespace spirv_legal {

using ExtensionSet = std::set<std::string, std::less<>>;

/// Capabilities and extensions, as written in OpCapability and OpExtension.
struct Declarations {
  CapabilitySet capabilities;
  ExtensionSet extensions;

  void add(const Declarations &more) {
    capabilities.insert(more.capabilities.begin(), more.capabilities.end());
    extensions.insert(more.extensions.begin(), more.extensions.end());
  }
  [[nodiscard]] bool empty() const { return capabilities.empty() && extensions.empty(); }
  [[nodiscard]] std::vector<std::string> capabilityNames() const;
  [[nodiscard]] Declarations without(const Declarations &other) const;
  /// "capability A and extensions B and C".
  [[nodiscard]] std::string describe() const;
  bool operator==(const Declarations &) const = default;
};

} // namespace spirv_legal
