// Results as text, JSON and SARIF.
#pragma once

#include "spirv-legal/catalog.h"
#include "spirv-legal/process.h"

#include <functional>
#include <memory>
#include <span>

namespace spirv_legal {

struct NamedResult {
  std::string name;
  Result result;
  /// The file that holds a module found inside a container; else empty.
  std::string file;
};

struct TextStyle {
  bool color = false;
  /// The most errors to show; 0 shows them all.
  std::size_t errorLimit = 0;
};

/// Takes a report in consecutive pieces, which last only for the call.
using TextSink = std::function<void(std::string_view piece)>;

/// A report that is written as its results come, in memory that doesn't grow with its length.
class Report {
public:
  virtual ~Report() = default;
  virtual void add(const NamedResult &named) = 0;
  /// Call it once, after the last result.
  virtual void finish() = 0;
};

/// Diagnostics in clang's style, with a closing count. Empty if there are none.
std::unique_ptr<Report> textReport(TextSink sink, TextStyle style = {});
std::unique_ptr<Report> jsonReport(TextSink sink);
/// SARIF 2.1.0, within the limits of GitHub's code scanning. Paths start at the root of the git
/// checkout around the working directory, or else at that directory.
std::unique_ptr<Report> sarifReport(TextSink sink);
/// Each result's requirements as text, then their union if there are several or `alwaysUnites`.
std::unique_ptr<Report> requirementsReport(TextSink sink, bool alwaysUnites = false);

/// The same reports, each as one string.
std::string renderText(std::span<const NamedResult> results, TextStyle style = {});
std::string renderJson(std::span<const NamedResult> results);
std::string renderSarif(std::span<const NamedResult> results);

/// Such as "reached from entry points 'a', 'b', 'c' and 5 more", not yet made printable. Empty
/// unless the diagnostic is an error that an entry point or an export reaches.
std::string describeReach(const Diagnostic &diagnostic);

std::string renderRequirements(std::span<const NamedResult> results);

/// Starts with a line that holds the canonical ID.
std::string renderTarget(const Target &target);
std::string renderTargetTable(const Catalog &catalog);

/// Writes control characters and invalid UTF-8 as \xNN, so that the text is safe on a terminal.
std::string printable(std::string_view text);

} // namespace spirv_legal
