// Weighs requirements against what is declared and what the target allows.
#pragma once

#include "resolve/environment.h"

#include <memory>

namespace spirv_legal {

/// A requirement that the declarations don't meet.
struct Finding {
  const Requirement *requirement = nullptr;
  /// What would meet it. Empty if no declaration does.
  Declarations wanted;
  /// The part of `wanted` that the target refuses.
  Declarations forbidden;
  /// Set when only a later version would meet it.
  std::optional<Version> version;
  /// Set when `wanted` would change the kind of module.
  bool changesKind = false;
  /// Declarations that the target allows would meet it.
  bool isFixable = false;
  /// It is only a warning, and a fix leaves it: the addition might make a driver refuse the module.
  bool isLeftByFix = false;
};

struct Resolution {
  std::vector<Finding> findings;
  /// What a fix adds.
  Declarations additions;
  /// What the declarations themselves require. Findings may point into it.
  std::vector<std::unique_ptr<Requirement>> derived;
};

/// A module, with the declarations that the passes so far have left it.
struct Subject {
  const ModuleView &module;
  const Analysis &analysis;
  const Declarations &declared;
};

using RuleNames = std::set<std::string, std::less<>>;

bool isError(const Requirement &requirement, const Target &target);

/// Whether some declarations that the target allows would meet it.
bool canBeMet(const Requirement &requirement, const Environment &environment);

Resolution resolve(const Subject &subject, const Target &target, const RuleNames &disabledWarnings,
                   bool warningsAreErrors = false);

} // namespace spirv_legal
