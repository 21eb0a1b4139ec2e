#include "actions.h"
#include "modules.h"
#include "output.h"
#include "spirv-legal/baseline.h"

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
      [&](const std::string &name, const Module &module) -> Conclusion {
        Baseline part;
        NamedResult named{name, part.add(name, module, command.options)};
        return [&, part = std::move(part), named = std::move(named)] {
          whole.add(part);
          note(named);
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
