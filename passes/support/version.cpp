#include "spirv-legal/version.h"

#include "support/text.h"

namespace spirv_legal {

Version Version::parse(std::string_view text) {
  for (Version version; version <= kLatestVersion; ++version.minor)
    if (version.str() == text)
      return version;
  fail(quote(text), " is not a SPIR-V version; expected 1.0 to ", kLatestVersion.str());
}

std::string Version::str() const { return concat("1.", minor); }

const char *release() { return SPIRV_LEGAL_RELEASE; }

} // namespace spirv_legal
