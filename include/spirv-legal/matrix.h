// Judges modules on each of several targets separately.
#pragma once

#include "spirv-legal/module.h"

namespace spirv_legal {

struct MatrixColumn {
  /// For people; no two columns should share one.
  std::string name;
  Target target;
};

/// One reason why a target refuses a module, or might.
struct Shortfall {
  enum class Kind : std::uint8_t {
    Feature,
    Capability,
    Extension,
    Version,
    Limit,
    /// Only the message describes it.
    Other,
    /// The fault is the module's, whatever the device has.
    Module,
  };

  Kind kind = Kind::Other;
  /// Any one of them would do. Features and limits have Vulkan's names.
  std::vector<std::string> names;
  /// Otherwise the target might have it.
  bool isError = true;
  /// Those of the first diagnostic that has this cause.
  std::string rule, message;
};

enum class Verdict : std::uint8_t {
  Legal,
  /// Legal, but it needs something that is unknown, experimental or settled only at a launch.
  Doubtful,
  Illegal,
};

struct MatrixCell {
  Verdict verdict = Verdict::Legal;
  std::vector<Shortfall> shortfalls;
};

struct MatrixRow {
  std::string name;
  /// One for each column; none if the module is unreadable.
  std::vector<MatrixCell> cells;
  std::optional<std::string> whyUnreadable;
};

struct Matrix {
  std::vector<MatrixColumn> columns;
  std::vector<MatrixRow> rows;

  /// The worst of the rows'.
  [[nodiscard]] Status status() const;
};

/// `options.target` narrows every column, at the price of a copy for each cell. No use is located
/// and no remedy is tried, so a cell costs less than Module::check(). Safe to call from many
/// threads at once.
MatrixRow judgeOnEach(std::string name, const Module &module, std::span<const MatrixColumn> columns,
                      const Options &options = {});

/// A table, then what each failing target lacks.
std::string renderMatrix(const Matrix &matrix);
std::string renderMatrixJson(const Matrix &matrix);

} // namespace spirv_legal
