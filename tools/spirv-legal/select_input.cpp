#include "actions.h"
#include "folders.h"
#include "input_file.h"
#include "output.h"
#include "parts.h"
#include "spirv-legal/error.h"
#include "spirv-legal/select.h"

#include <deque>
#include <unistd.h>

namespace spirv_legal::tool {
namespace {

/// A path may hold '@' too, so the tag starts only after a path that exists.
std::size_t tagSeparator(const std::string &argument) {
  std::size_t at = argument.size();
  while (at != std::string::npos && at > 0 && access(argument.substr(0, at).c_str(), F_OK) != 0)
    at = argument.rfind('@', at - 1);
  return at == std::string::npos || at == 0 ? argument.rfind('@') : at;
}

} // namespace

Status selectInput(const Command &command) {
  std::deque<InputFile> files;
  std::vector<Candidate> candidates;
  for (const std::string &argument : command.inputs) {
    const std::size_t separator = tagSeparator(argument);
    const std::string tag = separator < argument.size() ? argument.substr(separator + 1) : "";
    for (const auto &[path, whyUnreadable] : expandFolder(argument.substr(0, separator))) {
      try {
        if (!whyUnreadable.empty())
          throw Error(whyUnreadable);
        OpenFile file(path);
        if (isContainer(file) || holdsArrays(files.emplace_back(file).bytes()))
          throw Error("this file is a container, but --select chooses among modules; " +
                      std::string(kExtractRemedy));
        candidates.push_back({path, files.back().bytes(), tag});
      } catch (const Error &error) {
        throw Error(path + ": " + error.what());
      }
    }
  }

  const Selection selection =
      select(candidates, command.options, command.catalog, command.constructs);
  std::string explanation;
  for (const std::string &warning : selection.warnings)
    explanation += "spirv-legal: warning: " + printable(warning) + "\n";
  for (std::size_t i = 0; i < candidates.size(); ++i)
    if (i != selection.best)
      explanation +=
          printable(candidates[i].name + ": note: not selected: " + selection.reasons[i]) + "\n";
  if (!selection.best) {
    writeStandardError(explanation + "spirv-legal: error: no candidate is legal on the target\n");
    return Status::Illegal;
  }
  writeStandardError(explanation);
  writeStandardOutput(candidates[*selection.best].name + "\n");
  return Status::Legal;
}

} // namespace spirv_legal::tool
