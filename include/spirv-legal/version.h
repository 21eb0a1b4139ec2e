#pragma once

#include <compare>
#include <string>
#include <string_view>

namespace spirv_legal {

/// A SPIR-V version, 1.minor.
struct Version {
  unsigned minor = 0;

  /// Reads "1.0" to "1.6". Throws Error.
  static Version parse(std::string_view text);
  [[nodiscard]] std::string str() const;
  auto operator<=>(const Version &) const = default;
};

inline constexpr Version kLatestVersion{6};

/// The release of spirv-legal itself.
const char *release();

} // namespace spirv_legal
