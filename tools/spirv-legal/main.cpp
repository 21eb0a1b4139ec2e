#include "actions.h"
#include "help.h"
#include "output.h"

#include <csignal>
#include <cstdlib>

namespace spirv_legal::tool {
namespace {

Status run(const Command &command) {
  const Target &target = command.options.target;
  switch (command.action) {
  case Action::Process: return processInputs(command);
  case Action::Select: return selectInput(command);
  case Action::Matrix: return printMatrix(command);
  case Action::WriteBaseline: return writeBaseline(command);
  case Action::Extract: return extractModules(command);
  case Action::PrintTarget:
    writeStandardOutput(command.format == Format::Json ? writeTargetFile(target)
                                                       : renderTarget(target));
    break;
  case Action::ListTargets: writeStandardOutput(renderTargetTable(command.catalog)); break;
  case Action::Explain: writeStandardOutput(explainRule(command.rule)); break;
  }
  return Status::Legal;
}

} // namespace
} // namespace spirv_legal::tool

int main(int argc, char **argv) {
  using namespace spirv_legal;
  // A closed pipe or a file size limit should be an error that we report and clean up after.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    const std::optional<tool::Command> command = tool::parseCommandLine(argc, argv);
    // Unlike a return, this leaves the targets' thousands of entries for the system to free.
    std::exit(command ? static_cast<int>(tool::run(*command)) : 0);
  } catch (const std::exception &error) {
    tool::writeStandardError("spirv-legal: error: " + printable(error.what()) + "\n");
    return static_cast<int>(Status::Unreadable);
  }
}
