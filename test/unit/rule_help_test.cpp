#include "spirv-legal/diagnostic.h"
#include "spirv-legal/error.h"
#include "spirv-legal/rule_help.h"

#include <gtest/gtest.h>
#include <string>

namespace spirv_legal::testing {
namespace {

TEST(RuleHelp, CutsASectionIntoItsParts) {
  const RuleHelp help = ruleHelp("lifetime-size");
  EXPECT_TRUE(help.reason.starts_with("The size in `OpLifetimeStart`"));
  EXPECT_TRUE(help.reason.ends_with("`Addresses`."));
  EXPECT_EQ(help.fix, "Write a size of 0, or let `--fix` add `Addresses`.");
  EXPECT_THROW(ruleHelp("lifetime"), Error);
}

TEST(RuleHelp, CoversEveryRule) {
  for (const RuleInfo &rule : allRules()) {
    const RuleHelp help = ruleHelp(rule.name);
    EXPECT_TRUE(help.reason.ends_with('.')) << rule.name;
    EXPECT_TRUE(help.fix.ends_with('.')) << rule.name;
    EXPECT_TRUE(help.text.starts_with("### " + std::string(rule.name) + "\n")) << rule.name;
    EXPECT_EQ(help.text.find("\n#"), std::string_view::npos) << rule.name;
  }
}

} // namespace
} // namespace spirv_legal::testing
