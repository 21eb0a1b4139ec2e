#include "reports/json_stream.h"
#include "reports/notes.h"
#include "reports/sarif_paths.h"
#include "reports/wording.h"

#include <algorithm>
#include <cstdint>
#include <map>

namespace spirv_legal {
namespace {

// GitHub refuses a run with more results, or a result with more locations.
constexpr std::size_t kMaxResults = 25'000;
constexpr std::size_t kMaxLocations = 1'000;
/// Warnings and notes stop here, which leaves room for later errors.
constexpr std::size_t kMaxResultsForWarnings = 20'000;
/// Of uses after each result's first, in the whole run. GitHub takes 10 MB after gzip.
constexpr std::size_t kMaxOtherUses = 250'000;

/// SARIF reads braces as placeholders and square brackets as links.
OrderedJson messageOf(std::string_view text) {
  std::string escaped;
  for (char letter : text) {
    if (letter == '{' || letter == '}')
      escaped += letter;
    else if (letter == '[' || letter == ']' || letter == '\\')
      escaped += '\\';
    escaped += letter;
  }
  return {{"text", escaped}};
}

/// Code scanning needs all four bounds, so a place with no line is the file's first character.
OrderedJson regionAt(std::uint64_t line, std::uint64_t column) {
  column = line && column ? column : 1;
  line = line ? line : 1;
  return {
      {"startLine", line}, {"startColumn", column}, {"endLine", line}, {"endColumn", column + 1}};
}

OrderedJson describeRule(const RuleInfo &rule) {
  const std::string description =
      concat(rule.summary, ". Found by the rule '", rule.name,
             "' of spirv-legal, which checks a SPIR-V module against its declarations and target.");
  const std::string help = concat(
      rule.summary,
      ".\n\nThe alert's message says what the module needs, and names each option of "
      "spirv-legal that fixes it: --fix adds missing declarations, --legalize rewrites what the "
      "target can't take, and --drop-unsupported removes the entry points that can't run. Where it "
      "names none, change the source or the target.\n\nThe row for '",
      rule.name,
      "' in the manual's rules.md lists the uses that the rule covers and what they need.");
  return {{"id", rule.name},
          {"shortDescription", {{"text", rule.summary}}},
          {"fullDescription", {{"text", description}}},
          {"help", {{"text", help}}}};
}

OrderedJson describeTool() {
  OrderedJson driver{{"name", "spirv-legal"}, {"version", release()}};
  for (const RuleInfo &rule : allRules())
    driver["rules"].push_back(describeRule(rule));
  return {{"driver", std::move(driver)}};
}

/// The way from a container to its module, less the [N]s, which shift as modules come and go.
std::string membersOf(const NamedResult &named) {
  if (named.file.empty())
    return {};
  std::string_view name = named.name;
  if (name.starts_with(named.file))
    name.remove_prefix(named.file.size());
  std::string members;
  for (char letter : name)
    if (letter < '0' || letter > '9' || !members.ends_with('['))
      members += letter;
  return members;
}

/// FNV-1a of the module and the cause. It leaves out lines, offsets and IDs, which edits move.
std::uint64_t hashOf(std::string_view module, const Diagnostic &diagnostic) {
  std::uint64_t hash = 0xcbf29ce484222325;
  const auto mix = [&](std::string_view text) {
    for (unsigned char letter : concat(text, "\n"))
      hash = (hash ^ letter) * 0x100000001b3;
  };
  mix(module);
  mix(diagnostic.rule);
  bool namesItsNeed = false;
  for (const auto *names : {&diagnostic.capabilities, &diagnostic.extensions, &diagnostic.features})
    for (const std::string &name : *names) {
      mix(name);
      namesItsNeed = true;
    }
  if (!namesItsNeed && !diagnostic.uses.empty())
    mix(diagnostic.uses.front().subject);
  return hash;
}

class SarifReport final : public Report {
public:
  explicit SarifReport(TextSink sink) : out_(std::move(sink)) {
    out_.openObject();
    out_.add("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    out_.add("version", "2.1.0");
    out_.openArray("runs");
    out_.openObject();
    out_.add("tool", describeTool());
    out_.add("originalUriBaseIds", paths_.bases());
    out_.openArray("results");
  }

  void add(const NamedResult &named) override {
    if (named.result.diagnostics.empty())
      return;
    paths_.enter(named.file.empty() ? named.name : named.file);
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      if (results_ <
          (diagnostic.severity == Severity::Error ? kMaxResults : kMaxResultsForWarnings))
        write(named, diagnostic);
      else
        ++omittedResults_;
  }

  void finish() override {
    out_.close();
    if (omittedResults_ || omittedUses_) {
      const OrderedJson notification{
          {"level", "warning"},
          {"message", messageOf(concat("Left out to fit code scanning's limits: ", omittedResults_,
                                       " results, and ", omittedUses_,
                                       " uses of the others. The JSON report has them all."))}};
      out_.openArray("invocations");
      out_.add({{"executionSuccessful", true},
                {"toolExecutionNotifications", OrderedJson::array({notification})}});
    }
    out_.finish();
  }

private:
  void write(const NamedResult &named, const Diagnostic &diagnostic) {
    ++results_;
    std::string text = diagnostic.message;
    if (!named.file.empty())
      text += "; in " + named.name;
    for (const std::string &note : notesToShow(diagnostic))
      text += "; " + note;
    out_.openObject();
    out_.add("ruleId", diagnostic.rule);
    out_.add("level", nameOf(diagnostic.severity));
    out_.add("message", messageOf(text));
    out_.add("analysisTarget", paths_.input());
    out_.openArray("locations");
    out_.add(locationOf(named, diagnostic.uses.empty() ? nullptr : diagnostic.uses.data()));
    out_.close();
    out_.add("partialFingerprints",
             {{"primaryLocationLineHash", fingerprintOf(named, diagnostic)}});

    const std::size_t end = std::min(diagnostic.uses.size(), 1 + kMaxOtherUses - otherUses_);
    omittedUses_ += diagnostic.uses.size() - end;
    writeUses("relatedLocations", named, diagnostic, 1, std::min(end, kMaxLocations));
    out_.openObject("properties");
    out_.add("module", named.name);
    out_.add("remedies", remediesAsJson(diagnostic));
    out_.add("entryPoints", diagnostic.entryPoints);
    out_.add("exports", diagnostic.exports);
    writeUses("furtherLocations", named, diagnostic, kMaxLocations, end);
    out_.close();
    out_.close();
  }

  void writeUses(std::string_view key, const NamedResult &named, const Diagnostic &diagnostic,
                 std::size_t begin, std::size_t end) {
    if (begin >= end)
      return;
    otherUses_ += end - begin;
    out_.openArray(key);
    for (std::size_t i = begin; i < end; ++i) {
      OrderedJson location = locationOf(named, &diagnostic.uses[i]);
      location["id"] = i;
      out_.add(location);
    }
    out_.close();
  }

  OrderedJson locationOf(const NamedResult &named, const Use *use) {
    OrderedJson location;
    OrderedJson &physical = location["physicalLocation"];
    if (use && use->source && !use->source->file.empty()) {
      physical["artifactLocation"] = paths_.source(use->source->file);
      physical["region"] = regionAt(use->source->line, use->source->column);
    } else {
      // A place in a contained module is no place in its file.
      const bool isInFile = use && named.file.empty();
      physical["artifactLocation"] = paths_.input();
      physical["region"] = isInFile ? regionAt(use->line, use->column) : regionAt(0, 0);
      if (isInFile && !use->line)
        physical["region"]["byteOffset"] = std::uint64_t{use->wordOffset} * 4;
    }
    if (use && !use->function.empty())
      location["logicalLocations"].push_back({{"name", use->function}, {"kind", "function"}});
    if (use && !use->instruction.empty())
      location["message"] = messageOf(use->instruction);
    return location;
  }

  std::string fingerprintOf(const NamedResult &named, const Diagnostic &diagnostic) {
    const std::uint64_t hash =
        hashOf(paths_.input()["uri"].get<std::string>() + membersOf(named), diagnostic);
    return concat(hex(hash, 16).substr(2), ":", ++occurrences_[hash]);
  }

  JsonStream out_;
  SarifPaths paths_;
  std::map<std::uint64_t, std::size_t> occurrences_;
  std::size_t results_ = 0, otherUses_ = 0, omittedResults_ = 0, omittedUses_ = 0;
};

} // namespace

std::unique_ptr<Report> sarifReport(TextSink sink) {
  return std::make_unique<SarifReport>(std::move(sink));
}

} // namespace spirv_legal
