#include "api/entry_points.h"
#include "api/unreadable.h"
#include "api/validate.h"
#include "resolve/check.h"
#include "transforms/legalize/driver.h"

#include <vector>

namespace spirv_legal {

std::vector<RuleInfo> allRules() {
  std::vector<RuleInfo> all;
  for (const std::vector<const Rule *> &rules :
       {analysisRules(),
        checkRules(),
        {&kCannotLegalize, &kDropped, &kNothingLeft, &kInvalid, &kNotValidated, &kUnreadable}})
    for (const Rule *rule : rules)
      all.push_back({rule->name, rule->summary});
  return all;
}

} // namespace spirv_legal
