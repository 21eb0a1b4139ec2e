#include "reports/matrix_summary.h"

#include <tuple>

namespace spirv_legal {

std::vector<SharedShortfall> shortfallsInColumn(const Matrix &matrix, std::size_t column) {
  using Key = std::tuple<bool, Shortfall::Kind, std::vector<std::string>, std::string_view>;
  std::map<Key, SharedShortfall> byCause;
  for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
    if (matrix.rows[row].whyUnreadable)
      continue;
    for (const Shortfall &one : matrix.rows[row].cells[column].shortfalls) {
      if (one.kind == Shortfall::Kind::Module)
        continue;
      Key key{!one.isError, one.kind, one.names,
              one.names.empty() ? std::string_view(one.rule) : std::string_view()};
      std::vector<std::size_t> &rows =
          byCause.try_emplace(std::move(key), SharedShortfall{&one}).first->second.rows;
      if (rows.empty() || rows.back() != row)
        rows.push_back(row);
    }
  }
  std::vector<SharedShortfall> shared;
  shared.reserve(byCause.size());
  for (auto &[key, one] : byCause)
    shared.push_back(std::move(one));
  return shared;
}

} // namespace spirv_legal
