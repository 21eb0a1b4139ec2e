#include "reports/columns.h"
#include "reports/matrix_summary.h"
#include "reports/wording.h"

#include <algorithm>

namespace spirv_legal {
namespace {

using Kind = Shortfall::Kind;
using Rows = std::vector<std::size_t>;

/// With more inputs than this, those with the same verdicts share a line.
constexpr std::size_t kMostSeparateInputs = 24;
/// A wider table is cut into bands.
constexpr std::size_t kMostColumns = 28;
constexpr std::string_view kMarks[] = {"ok", "?", "NO"};

/// "a.spv, b.spv and 7 more".
std::string namesOf(const Matrix &matrix, const Rows &rows, std::size_t most) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(most, rows.size()); ++i)
    names.push_back(printable(matrix.rows[rows[i]].name));
  if (rows.size() > most)
    names.push_back(concat(rows.size() - most, " more"));
  return listOf(names);
}

struct Table {
  std::vector<std::string> columnNames, rowNames;
  /// By row, then column.
  std::vector<std::vector<Verdict>> verdicts;
};

Table inputsByTargets(const Matrix &matrix) {
  Table table;
  for (const MatrixColumn &column : matrix.columns)
    table.columnNames.push_back(printable(column.name));
  std::vector<Rows> groups;
  std::map<std::vector<Verdict>, std::size_t> groupWith;
  for (std::size_t row = 0; row < matrix.rows.size(); ++row) {
    if (matrix.rows[row].whyUnreadable)
      continue;
    std::vector<Verdict> verdicts(matrix.rows[row].cells.size());
    std::ranges::transform(matrix.rows[row].cells, verdicts.begin(), &MatrixCell::verdict);
    const auto [group, isNew] = groupWith.try_emplace(verdicts, groups.size());
    if (isNew || matrix.rows.size() <= kMostSeparateInputs) {
      groups.push_back({row});
      table.verdicts.push_back(std::move(verdicts));
    } else {
      groups[group->second].push_back(row);
    }
  }
  for (const Rows &rows : groups)
    table.rowNames.push_back(namesOf(matrix, rows, 1));
  return table;
}

Table transposed(const Table &table) {
  Table turned{table.rowNames, table.columnNames};
  turned.verdicts.resize(table.columnNames.size());
  for (const std::vector<Verdict> &row : table.verdicts)
    for (std::size_t column = 0; column < row.size(); ++column)
      turned.verdicts[column].push_back(row[column]);
  return turned;
}

std::string padded(std::string_view text, std::size_t width) {
  return concat(text, std::string(width - std::min(width, text.size()), ' '));
}

/// Each row's name comes last, so that a long one is neither cut nor in the way. Columns are
/// numbered if their names don't fit.
std::string render(const Table &table) {
  std::vector<std::string> heads = table.columnNames;
  const std::size_t longestRowName =
      std::ranges::max(table.rowNames, {}, &std::string::size).size();
  const bool isNumbered =
      join(heads, "  ").size() + 2 + std::min(longestRowName, kLineWidth / 2) > kLineWidth;
  std::string out;
  for (std::size_t column = 0; isNumbered && column < heads.size(); ++column) {
    heads[column] = concat(column + 1);
    out += concat(padded(heads[column], concat(heads.size()).size()), " = ",
                  table.columnNames[column], "\n");
  }
  for (std::size_t first = 0; first < heads.size(); first += kMostColumns) {
    auto addLine = [&](const auto &textAt, std::string_view name) {
      for (std::size_t i = first; i < std::min(first + kMostColumns, heads.size()); ++i)
        out += padded(textAt(i), std::max<std::size_t>(heads[i].size(), 2) + (isNumbered ? 1 : 2));
      out += concat(isNumbered ? " " : "", name);
      out.erase(out.find_last_not_of(' ') + 1);
      out += "\n";
    };
    out += out.empty() ? "" : "\n";
    addLine([&](std::size_t i) { return heads[i]; }, "");
    for (std::size_t row = 0; row < table.rowNames.size(); ++row)
      addLine(
          [&](std::size_t i) { return kMarks[static_cast<std::size_t>(table.verdicts[row][i])]; },
          table.rowNames[row]);
  }
  return out;
}

std::string describe(const Shortfall &shortfall) {
  std::string names = printable(listOf(shortfall.names, "or"));
  switch (shortfall.kind) {
  case Kind::Capability: return "capability " + names;
  case Kind::Version: return "SPIR-V " + names;
  case Kind::Limit: return names.empty() ? "the resources" : "a high enough " + names;
  default: return names;
  }
}

/// Whether a target that supplied `narrow` would thereby supply `wide`.
bool covers(const Shortfall &narrow, const Shortfall &wide) {
  return narrow.kind == Kind::Feature && (narrow.isError || !wide.isError) &&
         !narrow.names.empty() && narrow.names.size() < wide.names.size() &&
         std::ranges::all_of(
             narrow.names,
             [&](const std::string &name) { return std::ranges::count(wide.names, name) > 0; });
}

/// A capability may take any of several features while its use takes just one of them. For an input
/// that lacks both, only the narrower lack is worth a line.
void dropImpliedLacks(std::vector<SharedShortfall> &shared) {
  for (SharedShortfall &wide : shared)
    if (wide.shortfall->kind == Kind::Feature)
      for (const SharedShortfall &narrow : shared)
        if (covers(*narrow.shortfall, *wide.shortfall))
          std::erase_if(wide.rows, [&](std::size_t row) {
            return std::ranges::binary_search(narrow.rows, row);
          });
  std::erase_if(shared, [](const SharedShortfall &one) { return one.rows.empty(); });
}

std::string lacksOf(const Matrix &matrix, const std::vector<SharedShortfall> &shared) {
  std::string out;
  for (const auto &[shortfall, rows] : shared) {
    const std::string what = shortfall->kind == Kind::Other ? "support" : describe(*shortfall);
    out += concat(shortfall->isError ? "  lacks " : "  may lack ", what, ", for ",
                  namesOf(matrix, rows, 2), "\n");
    if (shortfall->kind == Kind::Limit || shortfall->kind == Kind::Other)
      out +=
          concat("    ", rows.size() > 1 ? "the first: " : "", printable(shortfall->message), "\n");
  }
  return out;
}

/// Targets that lack the same for the same inputs share a paragraph.
std::string renderLacks(const Matrix &matrix) {
  struct Paragraph {
    std::vector<std::string> targets;
    std::string lacks;
  };
  std::vector<Paragraph> paragraphs;
  std::map<std::pair<std::string, std::vector<Rows>>, std::size_t> paragraphWith;
  std::vector<std::vector<SharedShortfall>> byColumn = shortfallsByColumn(matrix);
  for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
    std::vector<SharedShortfall> &shared = byColumn[column];
    dropImpliedLacks(shared);
    if (shared.empty())
      continue;
    std::vector<Rows> rows;
    std::ranges::transform(shared, std::back_inserter(rows), &SharedShortfall::rows);
    const auto [found, isNew] =
        paragraphWith.try_emplace({lacksOf(matrix, shared), std::move(rows)}, paragraphs.size());
    if (isNew)
      paragraphs.push_back({{}, found->first.first});
    paragraphs[found->second].targets.push_back(printable(matrix.columns[column].name));
  }
  std::string out;
  for (const auto &[targets, lacks] : paragraphs)
    out += concat("\n", wrappedList("", targets, ""), lacks);
  return out;
}

std::string renderFaultsOfInputs(const Matrix &matrix) {
  std::string out;
  for (const MatrixRow &row : matrix.rows) {
    std::set<std::string_view> messages;
    if (row.whyUnreadable)
      messages.insert(*row.whyUnreadable);
    for (const MatrixCell &cell : row.cells)
      for (const Shortfall &shortfall : cell.shortfalls)
        if (shortfall.kind == Kind::Module)
          messages.insert(shortfall.message);
    for (std::string_view message : messages)
      out += printable(concat(row.name, ": error: ", message)) + "\n";
  }
  return out.empty() ? out : "\n" + out;
}

std::string renderCounts(const Matrix &matrix) {
  std::size_t legalInputs = 0;
  std::size_t unreadable = 0;
  std::vector<bool> isRefusing(matrix.columns.size());
  for (const MatrixRow &row : matrix.rows) {
    unreadable += row.whyUnreadable.has_value();
    legalInputs += !row.whyUnreadable &&
                   !std::ranges::count(row.cells, Verdict::Illegal, &MatrixCell::verdict);
    for (std::size_t column = 0; column < row.cells.size(); ++column)
      if (row.cells[column].verdict == Verdict::Illegal)
        isRefusing[column] = true;
  }
  return concat("\nLegal everywhere: ", legalInputs, " of ", counted(matrix.rows.size(), "input"),
                unreadable ? concat(" (", unreadable, " unreadable)") : "",
                ". Rejecting an input: ", std::count(isRefusing.begin(), isRefusing.end(), true),
                " of ", counted(matrix.columns.size(), "target"), ".\n");
}

} // namespace

std::string renderMatrix(const Matrix &matrix) {
  const Table table = inputsByTargets(matrix);
  std::string out;
  // A terminal has more room down than across.
  if (!table.rowNames.empty() && !table.columnNames.empty())
    out = render(table.columnNames.size() > table.rowNames.size() ? transposed(table) : table);
  out += concat(renderLacks(matrix), renderFaultsOfInputs(matrix), renderCounts(matrix));
  return out.substr(out.starts_with('\n'));
}

} // namespace spirv_legal
