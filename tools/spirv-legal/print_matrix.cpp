#include "actions.h"
#include "modules.h"
#include "output.h"

namespace spirv_legal::tool {

Status printMatrix(const Command &command) {
  Matrix matrix{command.columns};
  forEachModule(
      command,
      [&](const std::string &name, const Module &module) -> Conclusion {
        return
            [&matrix, row = judgeOnEach(name, module, command.columns, command.options)]() mutable {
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

} // namespace spirv_legal::tool
