#include "actions.h"
#include "modules.h"
#include "output.h"
#include "spirv-legal/baseline.h"

#include <algorithm>
#include <utility>

namespace spirv_legal::tool {

Status writeBaseline(const Command &command) {
  const std::unique_ptr<Report> report = textReport(writeStandardError, command.style);
  Status worst = Status::Legal;
  auto note = [&](const NamedResult &named) {
    worst = std::max(worst, named.result.status);
    report->add(named);
  };
  Baseline whole;
  forEachModule(
      command,
      [&](Alternatives alternatives) -> Conclusion {
        Baseline part;
        std::vector<NamedResult> results;
        for (const FoundModule &found : alternatives) {
          NamedResult named = found.with(part.add(found.name, found.read(), found.options));
          if (named.result.status == Status::Legal) {
            results = {std::move(named)};
            break;
          }
          results.push_back(std::move(named));
        }
        return [&, part = std::move(part), results = std::move(results)] {
          whole.add(part);
          std::ranges::for_each(results, note);
        };
      },
      note);
  report->finish();
  if (worst == Status::Legal) {
    const std::string file = writeTargetFile(whole.target());
    writeFile(command.baseline, {{file}}, {});
  }
  return worst;
}

} // namespace spirv_legal::tool
