// The format that docs/fleets.md describes.
#include "reports/json_stream.h"
#include "reports/matrix_summary.h"

namespace spirv_legal {
namespace {

constexpr unsigned kMatrixFormat = 1;

OrderedJson toJson(const Shortfall &shortfall) {
  constexpr std::string_view kKinds[] = {"feature", "capability", "extension", "version",
                                         "limit",   "other",      "module"};
  return {{"kind", kKinds[static_cast<std::size_t>(shortfall.kind)]},
          {"names", shortfall.names},
          {"severity", shortfall.isError ? "error" : "warning"},
          {"rule", shortfall.rule},
          {"message", shortfall.message}};
}

OrderedJson describeColumn(const Matrix &matrix, std::size_t column) {
  OrderedJson json{{"name", matrix.columns[column].name}, {"lacks", OrderedJson::array()}};
  for (const auto &[shortfall, rows] : shortfallsInColumn(matrix, column)) {
    OrderedJson lack = toJson(*shortfall);
    for (std::size_t row : rows)
      lack["inputs"].push_back(matrix.rows[row].name);
    json["lacks"].push_back(std::move(lack));
  }
  return json;
}

OrderedJson describeRow(const Matrix &matrix, const MatrixRow &row) {
  constexpr std::string_view kVerdicts[] = {"legal", "doubtful", "illegal"};
  OrderedJson json{{"name", row.name}, {"cells", OrderedJson::array()}};
  if (row.whyUnreadable)
    json["unreadable"] = *row.whyUnreadable;
  for (auto column = matrix.columns.begin(); const MatrixCell &cell : row.cells) {
    OrderedJson described{{"target", (column++)->name},
                          {"verdict", kVerdicts[static_cast<std::size_t>(cell.verdict)]},
                          {"reasons", OrderedJson::array()}};
    for (const Shortfall &shortfall : cell.shortfalls)
      described["reasons"].push_back(toJson(shortfall));
    json["cells"].push_back(std::move(described));
  }
  return json;
}

} // namespace

std::string renderMatrixJson(const Matrix &matrix) {
  std::string text;
  JsonStream out([&](std::string_view piece) { text += piece; });
  out.openObject();
  out.add("format", kMatrixFormat);
  out.openArray("targets");
  for (std::size_t column = 0; column < matrix.columns.size(); ++column)
    out.add(describeColumn(matrix, column));
  out.close();
  out.openArray("inputs");
  for (const MatrixRow &row : matrix.rows)
    out.add(describeRow(matrix, row));
  out.finish();
  return text;
}

} // namespace spirv_legal
