#pragma once

#include "spirv-legal/matrix.h"
#include "spirv-legal/report.h"

namespace spirv_legal::tool {

enum class Action : std::uint8_t {
  Process,
  Select,
  Matrix,
  WriteBaseline,
  Extract,
  PrintTarget,
  ListTargets,
  Explain
};
enum class Format : std::uint8_t { Text, Json, Sarif };

struct Command {
  Action action = Action::Process;
  std::vector<std::string> inputs;
  /// Empty if nothing is to be written, or with `inPlace`.
  std::string output;
  bool inPlace = false;
  Options options;
  Catalog catalog;
  /// For Action::Matrix. The target in `options` narrows each.
  std::vector<MatrixColumn> columns;
  /// The path for Action::WriteBaseline.
  std::string baseline;
  std::string extractFolder;
  /// For Action::Explain.
  std::string rule;
  std::vector<std::string> constructs;
  Format format = Format::Text;
  TextStyle style;
  /// 0 for one on each core.
  unsigned jobs = 0;

  [[nodiscard]] bool changesModules() const {
    return !options.passes.empty() || !options.entryPoints.empty();
  }
};

/// Nothing once it has printed the help or the version. Throws Error on bad usage.
std::optional<Command> parseCommandLine(int argc, const char *const *argv);

} // namespace spirv_legal::tool
