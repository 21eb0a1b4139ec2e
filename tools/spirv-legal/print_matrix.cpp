#include "actions.h"
#include "modules.h"
#include "output.h"

#include <utility>

namespace spirv_legal::tool {
namespace {

/// Alternatives share a row, with the best verdict of each column.
MatrixRow judgeAlternatives(const Command &command, Alternatives alternatives) {
  auto judge = [&](const FoundModule &found) {
    return judgeOnEach(found.name, found.read(), command.columns, found.options);
  };
  MatrixRow best = judge(alternatives.front());
  for (const FoundModule &found : alternatives.subspan(1)) {
    if (best.whyUnreadable)
      break;
    MatrixRow row = judge(found);
    if (row.whyUnreadable)
      return row;
    best.name += " or " + row.name;
    for (std::size_t column = 0; column < row.cells.size(); ++column)
      if (row.cells[column].verdict < best.cells[column].verdict)
        best.cells[column] = std::move(row.cells[column]);
  }
  return best;
}

/// The same command with its own target as a part of each column, which spares a copy for each
/// cell.
Command withColumnsNarrowed(Command command) {
  const std::vector<Profile> shared = std::exchange(command.options.target.profiles, {});
  for (MatrixColumn &column : command.columns)
    column.target.profiles.insert(column.target.profiles.begin(), shared.begin(), shared.end());
  return command;
}

Status printNarrowed(const Command &command) {
  Matrix matrix{command.columns};
  forEachModule(
      command,
      [&](Alternatives alternatives) -> Conclusion {
        return [&matrix, row = judgeAlternatives(command, alternatives)]() mutable {
          matrix.rows.push_back(std::move(row));
        };
      },
      [&](const NamedResult &named) {
        matrix.rows.push_back({named.name, {}, named.result.diagnostics.front().message});
      });
  writeStandardOutput(command.format == Format::Json ? renderMatrixJson(matrix)
                                                     : renderMatrix(matrix));
  return matrix.status();
}

} // namespace

Status printMatrix(const Command &command) {
  return command.options.target.profiles.empty() ? printNarrowed(command)
                                                 : printNarrowed(withColumnsNarrowed(command));
}

} // namespace spirv_legal::tool
