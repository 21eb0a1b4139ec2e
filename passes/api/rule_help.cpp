#include "spirv-legal/rule_help.h"

#include "spirv-legal/diagnostic.h"
#include "spirv-legal/error.h"
#include "support/text.h"

#include <algorithm>
#include <string>
#include <vector>

namespace spirv_legal {
namespace {

/// docs/rule-reference.md.
constexpr char kPage[] =
#include "api/rule_reference.inc"
    ;
constexpr std::string_view kParagraphBreak = "\n\n", kFixLabel = "**Fix:** ";

[[noreturn]] void refuseUnknown(std::string_view rule) {
  const std::vector<RuleInfo> rules = allRules();
  std::vector<std::string_view> names;
  names.reserve(rules.size());
  for (const RuleInfo &known : rules)
    names.push_back(known.name);
  throw Error(concat("unknown rule ", quote(rule), suggestion(rule, names)));
}

std::string_view firstParagraph(std::string_view text) {
  return text.substr(0, std::min(text.find(kParagraphBreak), text.size() - 1));
}

} // namespace

RuleHelp ruleHelp(std::string_view rule) {
  const std::string_view page(kPage, sizeof(kPage) - 1);
  const std::string heading = concat("### ", rule, kParagraphBreak);
  const std::size_t start = page.find(heading);
  if (start == std::string_view::npos || rule.find('\n') != std::string_view::npos)
    refuseUnknown(rule);
  const std::string_view rest = page.substr(start);
  const std::size_t fixAt = rest.find(kFixLabel) + kFixLabel.size();
  const std::string_view fix = firstParagraph(rest.substr(fixAt));
  return {.reason = firstParagraph(rest.substr(heading.size())),
          .fix = fix,
          .text = rest.substr(0, fixAt + fix.size() + 1)};
}

} // namespace spirv_legal
