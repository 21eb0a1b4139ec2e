#include "support/text.h"
#include "targets/selector.h"

#include <algorithm>

namespace spirv_legal {
namespace {

using Names = std::vector<std::string_view>;

Names selectorsOf(std::string_view set) {
  if (set == "construct")
    return {"target", "teams", "parallel", "for", "simd", "dispatch"};
  if (set == "implementation")
    return {"vendor", "extension"};
  return set == "user" ? Names{"condition"} : Names{"kind", "arch", "isa"};
}

/// Empty where any property may be named.
Names propertiesOf(std::string_view selector) {
  if (selector == "kind")
    return {"any", "host", "nohost", "cpu", "gpu", "fpga"};
  if (selector == "extension")
    return {"match_all", "match_any", "match_none"};
  return selector == "condition" ? Names{"true", "false", "1", "0"} : Names{};
}

class Parser {
public:
  explicit Parser(std::string_view text) : rest_(text) {}

  ContextSelector parse() {
    do
      parseSet();
    while (accept(','));
    if (!rest_.empty())
      expected("','");
    return std::move(result_);
  }

private:
  [[noreturn]] void expected(std::string_view what) const {
    fail("expected ", what, rest_.empty() ? " at the end" : concat(" at ", quote(rest_)));
  }

  void skipSpace() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
  }

  bool accept(char punctuation) {
    skipSpace();
    const bool found = rest_.starts_with(punctuation);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }

  void expect(char punctuation) {
    if (!accept(punctuation))
      expected(quote({&punctuation, 1}));
  }

  std::string word(std::string_view what, const Names &known = {}) {
    const bool isQuoted = accept('"');
    const std::string_view text =
        rest_.substr(0, rest_.find_first_of(isQuoted ? "\"" : " \t\r\n,(){}=:\""));
    if (text.empty())
      expected(concat("a ", what));
    rest_.remove_prefix(text.size());
    if (isQuoted)
      expect('"');
    if (!known.empty() && !std::ranges::count(known, text))
      fail("unknown ", what, " ", quote(text), "; expected one of: ", join(known));
    return std::string(text);
  }

  void parseSet() {
    const std::string set =
        word("trait set", {"construct", "device", "target_device", "implementation", "user"});
    if (!seen_.insert(set).second)
      fail("the trait set ", set, " is repeated");
    expect('=');
    expect('{');
    do
      result_.traits.push_back(parseTrait(set));
    while (accept(','));
    expect('}');
  }

  TraitSelector parseTrait(const std::string &set) {
    TraitSelector trait{.set = set, .name = word("selector", selectorsOf(set))};
    if (!seen_.insert(concat(set, " ", trait.name)).second)
      fail("the selector ", trait.name, " is repeated");
    if (set == "construct")
      return trait;
    expect('(');
    parseScore(trait);
    do
      trait.properties.push_back(word("property", propertiesOf(trait.name)));
    while (accept(','));
    expect(')');
    return trait;
  }

  void parseScore(TraitSelector &trait) {
    const std::string_view start = rest_;
    if (word("property") != "score" || !accept('(')) {
      rest_ = start;
      return;
    }
    const std::string number = word("score");
    const std::optional<std::uint32_t> score = parseNumber<std::uint32_t>(number);
    if (!score)
      fail("the score ", quote(number), " is not a whole number below 2^32");
    expect(')');
    expect(':');
    if (trait.set.ends_with("device"))
      result_.warnings.push_back(concat("the score on ", trait.name, " is ignored: ", trait.set,
                                        " selectors have scores of their own"));
    else
      trait.score = *score;
  }

  std::string_view rest_;
  std::set<std::string> seen_;
  ContextSelector result_;
};

} // namespace

ContextSelector parseSelector(std::string_view text) {
  try {
    return Parser(text).parse();
  } catch (const Error &error) {
    fail("invalid context selector ", quote(text), ": ", error.what());
  }
}

} // namespace spirv_legal
