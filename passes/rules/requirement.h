#pragma once

#include "module/instruction.h"

namespace spirv_legal {

struct Rule {
  /// Stable: users write it in -Wno-<rule>, and find it in JSON and SARIF.
  std::string_view name;
  std::string_view summary;
};

enum class Level : std::uint8_t {
  /// Never reported or fixed, but --trim keeps what it names.
  Keep,
  Warning,
  /// An error under a Vulkan target, else a warning.
  Vulkan,
  Error,
};

/// Something that a module needs. Any one capability, any one extension, the version or any one
/// device feature satisfies it; with none of those, nothing does.
struct Requirement {
  const Rule *rule;
  Level level;
  /// A plural noun phrase for the uses, such as "64-bit integers".
  std::string subject;
  std::vector<Capability> capabilities;
  std::vector<std::string_view> extensions;
  std::optional<Version> version;
  /// Finishes the sentence that `subject` starts, when nothing satisfies it.
  std::string predicate;
  /// From a grammar, whose alternatives are in no order. A rule lists the narrowest first.
  bool fromGrammar = false;
  /// As in Profile::features. A requirement that has these has no other alternatives.
  std::vector<std::string_view> features;
  /// If set, it applies only to a device that has this feature.
  std::string_view onlyWithFeature;
  std::string_view vuid;
  /// The instructions that ask, in module order.
  std::vector<Offset> uses;

  [[nodiscard]] bool hasAlternatives() const {
    return !capabilities.empty() || !extensions.empty() || version || !features.empty();
  }
};

} // namespace spirv_legal
