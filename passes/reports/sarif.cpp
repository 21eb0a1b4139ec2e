#include "reports/notes.h"
#include "reports/sarif_paths.h"
#include "reports/wording.h"
#include "spirv-legal/rule_help.h"
#include "support/json_stream.h"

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

void addText(JsonStream &out, JsonStream::Literal key, std::string_view text) {
  out.openObject(key);
  out.add("text", text);
  out.close();
}

bool isBrace(char letter) { return letter == '{' || letter == '}'; }
bool isLinkMark(char letter) { return '[' <= letter && letter <= ']'; }

/// SARIF reads braces as placeholders, and square brackets and the backslash as parts of links.
void addMessage(JsonStream &out, std::string_view text) {
  if (allLetters(text, [](char letter) { return !isBrace(letter) && !isLinkMark(letter); }))
    return addText(out, "message", text);
  std::string escaped;
  for (char letter : text) {
    if (isBrace(letter))
      escaped += letter;
    else if (isLinkMark(letter))
      escaped += '\\';
    escaped += letter;
  }
  addText(out, "message", escaped);
}

void addArtifact(JsonStream &out, JsonStream::Literal key, const Artifact &artifact) {
  out.openObject(key);
  out.add("uri", artifact.uri);
  if (artifact.startsAtRoot)
    out.add("uriBaseId", kRootId);
  out.close();
}

/// Code scanning needs all four bounds, so a place with no line is the file's first character.
void addRegion(JsonStream &out, std::uint64_t line, std::uint64_t column,
               std::optional<std::uint64_t> byteOffset = {}) {
  column = line && column ? column : 1;
  line = line ? line : 1;
  out.openObject("region");
  out.add("startLine", line);
  out.add("startColumn", column);
  out.add("endLine", line);
  out.add("endColumn", column + 1);
  if (byteOffset)
    out.add("byteOffset", *byteOffset);
  out.close();
}

std::string unwrapped(std::string_view paragraph) { return join(split(paragraph, '\n'), " "); }

void describeRule(JsonStream &out, const RuleInfo &rule) {
  const RuleHelp help = ruleHelp(rule.name);
  const std::string reason = unwrapped(help.reason);
  out.add("id", rule.name);
  addText(out, "shortDescription", rule.summary);
  addText(out, "fullDescription", reason);
  addText(out, "help",
          concat(reason, "\n\nFix: ", unwrapped(help.fix),
                 "\n\nFor an example, run: spirv-legal --explain=", rule.name));
}

void addTool(JsonStream &out) {
  out.openObject("tool");
  out.openObject("driver");
  out.add("name", "spirv-legal");
  out.add("version", release());
  out.addObjects("rules", allRules(), describeRule);
  out.close();
  out.close();
}

void addWarningAboutRun(JsonStream &out, std::string_view text) {
  out.openArray("invocations");
  out.openObject();
  out.add("executionSuccessful", true);
  out.openArray("toolExecutionNotifications");
  out.openObject();
  out.add("level", "warning");
  addMessage(out, text);
  out.close();
  out.close();
  out.close();
  out.close();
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
    constexpr std::uint64_t kPrime = 0x100000001b3;
    for (unsigned char letter : text)
      hash = (hash ^ letter) * kPrime;
    hash = (hash ^ std::uint64_t{'\n'}) * kPrime;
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
    addTool(out_);
    out_.openObject("originalUriBaseIds");
    out_.key(kRootId).openObject();
    out_.add("uri", paths_.rootUri());
    out_.close();
    out_.close();
    out_.openArray("results");
  }

  void add(const NamedResult &named) override {
    if (named.result.diagnostics.empty())
      return;
    paths_.enter(named.file.empty() ? named.name : named.file);
    module_ = paths_.input().uri + membersOf(named);
    for (const Diagnostic &diagnostic : named.result.diagnostics)
      if (results_ <
          (diagnostic.severity == Severity::Error ? kMaxResults : kMaxResultsForWarnings))
        write(named, diagnostic);
      else
        ++omittedResults_;
  }

  void finish() override {
    out_.close();
    if (omittedResults_ || omittedUses_)
      addWarningAboutRun(out_, concat("Left out to fit code scanning's limits: ", omittedResults_,
                                      " results, and ", omittedUses_,
                                      " uses of the others. The JSON report has them all."));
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
    addMessage(out_, text);
    addArtifact(out_, "analysisTarget", paths_.input());
    out_.openArray("locations");
    out_.openObject();
    describeLocation(named, diagnostic.uses.empty() ? nullptr : diagnostic.uses.data());
    out_.close();
    out_.close();
    out_.openObject("partialFingerprints");
    out_.add("primaryLocationLineHash", fingerprintOf(diagnostic));
    out_.close();

    const std::size_t end = std::min(diagnostic.uses.size(), 1 + kMaxOtherUses - otherUses_);
    omittedUses_ += diagnostic.uses.size() - end;
    writeUses("relatedLocations", named, diagnostic, 1, std::min(end, kMaxLocations));
    out_.openObject("properties");
    out_.add("module", named.name);
    addRemedies(out_, diagnostic);
    out_.add("entryPoints", diagnostic.entryPoints);
    out_.add("exports", diagnostic.exports);
    writeUses("furtherLocations", named, diagnostic, kMaxLocations, end);
    out_.close();
    out_.close();
  }

  void writeUses(JsonStream::Literal key, const NamedResult &named, const Diagnostic &diagnostic,
                 std::size_t begin, std::size_t end) {
    if (begin >= end)
      return;
    otherUses_ += end - begin;
    out_.openArray(key);
    for (std::size_t i = begin; i < end; ++i) {
      out_.openObject();
      describeLocation(named, &diagnostic.uses[i]);
      out_.add("id", i);
      out_.close();
    }
    out_.close();
  }

  void describeLocation(const NamedResult &named, const Use *use) {
    out_.openObject("physicalLocation");
    if (use && use->source && !use->source->file.empty()) {
      addArtifact(out_, "artifactLocation", paths_.source(use->source->file));
      addRegion(out_, use->source->line, use->source->column);
    } else {
      addArtifact(out_, "artifactLocation", paths_.input());
      // A place in a contained module is no place in its file.
      if (!use || !named.file.empty())
        addRegion(out_, 0, 0);
      else if (use->line)
        addRegion(out_, use->line, use->column);
      else
        addRegion(out_, 0, 0, std::uint64_t{use->wordOffset} * 4);
    }
    out_.close();
    if (use && !use->function.empty()) {
      out_.openArray("logicalLocations");
      out_.openObject();
      out_.add("name", use->function);
      out_.add("kind", "function");
      out_.close();
      out_.close();
    }
    if (use && !use->instruction.empty())
      addMessage(out_, use->instruction);
  }

  std::string fingerprintOf(const Diagnostic &diagnostic) {
    const std::uint64_t hash = hashOf(module_, diagnostic);
    return concat(hex(hash, 16).substr(2), ":", ++occurrences_[hash]);
  }

  JsonStream out_;
  SarifPaths paths_;
  /// How fingerprints name the module being written.
  std::string module_;
  std::map<std::uint64_t, std::size_t> occurrences_;
  std::size_t results_ = 0, otherUses_ = 0, omittedResults_ = 0, omittedUses_ = 0;
};

} // namespace

std::unique_ptr<Report> sarifReport(TextSink sink) {
  return std::make_unique<SarifReport>(std::move(sink));
}

} // namespace spirv_legal
