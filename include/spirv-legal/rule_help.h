#pragma once

#include <string_view>

namespace spirv_legal {

/// A rule's section of the manual, in Markdown. The views last as long as the program.
struct RuleHelp {
  /// The first paragraph: what the rule reports, and why.
  std::string_view reason;
  /// The last paragraph: what to do about it.
  std::string_view fix;
  /// The whole section, from its heading to its last newline, with the example.
  std::string_view text;
};

/// Takes a name from allRules() or Diagnostic::rule. Throws Error for any other.
RuleHelp ruleHelp(std::string_view rule);

} // namespace spirv_legal
