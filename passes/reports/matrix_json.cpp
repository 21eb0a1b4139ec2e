// The format that docs/fleets.md describes.
#include "reports/matrix_summary.h"
#include "support/json_stream.h"

namespace spirv_legal {
namespace {

constexpr unsigned kMatrixFormat = 1;

void describeShortfall(JsonStream &out, const Shortfall &shortfall) {
  static constexpr std::string_view kKinds[] = {"feature", "capability", "extension", "version",
                                                "limit",   "other",      "module"};
  out.add("kind", kKinds[static_cast<std::size_t>(shortfall.kind)]);
  out.add("names", shortfall.names);
  out.add("severity", shortfall.isError ? "error" : "warning");
  out.add("rule", shortfall.rule);
  out.add("message", shortfall.message);
}

void addTargets(JsonStream &out, const Matrix &matrix) {
  const auto describeLack = [&](JsonStream &out, const SharedShortfall &lack) {
    describeShortfall(out, *lack.shortfall);
    out.openArray("inputs");
    for (std::size_t row : lack.rows)
      out.add(matrix.rows[row].name);
    out.close();
  };
  auto column = matrix.columns.begin();
  out.addObjects("targets", shortfallsByColumn(matrix),
                 [&](JsonStream &out, const std::vector<SharedShortfall> &lacks) {
                   out.add("name", (column++)->name);
                   out.addObjects("lacks", lacks, describeLack);
                 });
}

void addInputs(JsonStream &out, const Matrix &matrix) {
  static constexpr std::string_view kVerdicts[] = {"legal", "doubtful", "illegal"};
  out.addObjects("inputs", matrix.rows, [&](JsonStream &out, const MatrixRow &row) {
    out.add("name", row.name);
    auto column = matrix.columns.begin();
    out.addObjects("cells", row.cells, [&](JsonStream &out, const MatrixCell &cell) {
      out.add("target", (column++)->name);
      out.add("verdict", kVerdicts[static_cast<std::size_t>(cell.verdict)]);
      out.addObjects("reasons", cell.shortfalls, describeShortfall);
    });
    if (row.whyUnreadable)
      out.add("unreadable", *row.whyUnreadable);
  });
}

} // namespace

std::string renderMatrixJson(const Matrix &matrix) {
  return jsonObject([&](JsonStream &out) {
    out.add("format", kMatrixFormat);
    addTargets(out, matrix);
    addInputs(out, matrix);
  });
}

} // namespace spirv_legal
