#include "reports/matrix_summary.h"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace spirv_legal {
namespace {

/// What makes two shortfalls the same, in the order in which they are listed.
using Cause = std::tuple<bool, Shortfall::Kind, const std::vector<std::string> &, std::string_view>;

Cause causeOf(const Shortfall &one) {
  return {!one.isError, one.kind, one.names,
          one.names.empty() ? std::string_view(one.rule) : std::string_view()};
}

struct HashOfCause {
  std::size_t operator()(const Shortfall *one) const {
    return std::hash<std::string>()(one->names.empty() ? one->rule : one->names.front());
  }
};

struct SameCause {
  bool operator()(const Shortfall *left, const Shortfall *right) const {
    return causeOf(*left) == causeOf(*right);
  }
};

using RowsByCause =
    std::unordered_map<const Shortfall *, std::vector<std::size_t>, HashOfCause, SameCause>;

std::vector<SharedShortfall> inOrder(RowsByCause &rowsByCause) {
  std::vector<SharedShortfall> shared;
  shared.reserve(rowsByCause.size());
  for (auto &[shortfall, rows] : rowsByCause)
    shared.push_back({shortfall, std::move(rows)});
  std::ranges::sort(shared, [](const SharedShortfall &left, const SharedShortfall &right) {
    return causeOf(*left.shortfall) < causeOf(*right.shortfall);
  });
  return shared;
}

} // namespace

std::vector<std::vector<SharedShortfall>> shortfallsByColumn(const Matrix &matrix) {
  std::vector<RowsByCause> columns(matrix.columns.size());
  // Row by row, which is how the cells lie in memory.
  for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
    if (matrix.rows[row].whyUnreadable)
      continue;
    for (std::size_t column = 0; column < columns.size(); ++column)
      for (const Shortfall &one : matrix.rows[row].cells[column].shortfalls) {
        if (one.kind == Shortfall::Kind::Module)
          continue;
        std::vector<std::size_t> &rows = columns[column][&one];
        if (rows.empty() || rows.back() != row)
          rows.push_back(row);
      }
  }
  std::vector<std::vector<SharedShortfall>> shared(columns.size());
  std::ranges::transform(columns, shared.begin(), inOrder);
  return shared;
}

} // namespace spirv_legal
