// What would make a diagnostic go away. Each front end words these with its own options.
#pragma once

#include <string>
#include <variant>
#include <vector>

namespace spirv_legal {
namespace remedy {

/// The Fix pass adds these.
struct AddDeclarations {
  std::vector<std::string> capabilities, extensions;
  /// It does so only where warnings are errors.
  bool needsWarningsAsErrors = false;
};

/// The extension list leaves these out.
struct AllowExtensions {
  std::vector<std::string> extensions;
};

/// Turning this capability or extension on in the target ID accepts it.
struct AcceptFeature {
  std::string name;
};

/// The Trim pass removes the declaration.
struct Trim {};

/// The Legalize pass rewrites the module so that it needs none of this.
struct Legalize {};

/// The DropUnsupported pass removes the diagnostic's entry points, and others are left.
struct DropEntryPoints {};

/// The assembly states no version, and its real one may differ from the one assumed.
struct StateVersion {};

} // namespace remedy

using Remedy =
    std::variant<remedy::AddDeclarations, remedy::AllowExtensions, remedy::AcceptFeature,
                 remedy::Trim, remedy::Legalize, remedy::DropEntryPoints, remedy::StateVersion>;

} // namespace spirv_legal
