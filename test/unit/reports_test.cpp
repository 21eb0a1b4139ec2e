#include "spirv-legal/c_api.h"
#include "spirv-legal/matrix.h"
#include "spirv-legal/report.h"
#include "spirv-legal/rule_help.h"
#include "transforms/legalize/lowering.h"
#include "transforms/trim.h"
#include "unit/helpers.h"
#include "unit/json.h"

namespace spirv_legal::testing {
namespace {

TEST(Printable, KeepsTextAndEscapesTheRest) {
  EXPECT_EQ(printable("gr\xC3\xBC\xC3\x9F \xF0\x9F\x98\x80"),
            "gr\xC3\xBC\xC3\x9F \xF0\x9F\x98\x80");
  EXPECT_EQ(printable("a\x1B[2J\n\x7F"), "a\\x1b[2J\\x0a\\x7f");
  EXPECT_EQ(printable("\xC2\x9B"), "\\xc2\\x9b");
  EXPECT_EQ(printable(std::string{'\xE2', '\x80', '\xAE'}), "\\xe2\\x80\\xae");
  EXPECT_EQ(printable("\xC0\xAF\xED\xA0\x80\xFF\xE2"), "\\xc0\\xaf\\xed\\xa0\\x80\\xff\\xe2");
}

TEST(Reports, NamesFromAModuleStayText) {
  const std::string name = "\x1B]0;x\x07\xFF\\\"{0}[a](b)\nerror: forged";
  const NamedResult named{
      "in\x1Bput.spv",
      process(assemble(kernel(concat("%file = OpString \"", name, "\"\nOpName %main \"", name,
                                     "\"\n%u = OpTypeInt 32 0\n%x = OpUndef %u"),
                              "OpLine %file 3 4\n%y = OpBitReverse %u %x")),
              {.reportRequirements = true})};
  const std::string text = renderText({&named, 1}) + renderRequirements({&named, 1});
  EXPECT_TRUE(mentions(text, "\\x1b]0;x\\x07\\xff\"{0}[a](b)\\x0aerror: forged:3:4: error:"));
  EXPECT_EQ(text.find('\x1B'), std::string::npos);

  EXPECT_EQ(jsonAt(renderJson({&named, 1}), "/inputs/0/diagnostics/0/uses/0/function"),
            "\x1B]0;x\x07\xEF\xBF\xBD\"{0}[a](b)\nerror: forged");
  const std::string uri =
      jsonAt(renderSarif({&named, 1}),
             "/runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri");
  EXPECT_EQ(uri.substr(uri.rfind('/') + 1),
            "%1b%5d0%3bx%07%ff%22%7b0%7d%5ba%5d%28b%29%0aerror%3a%20forged");
}

std::string sarifResults(const std::vector<NamedResult> &results) {
  return jsonAt(renderSarif(results), "/runs/0/results");
}

TEST(Sarif, LocatesAContainedModuleAtItsFile) {
  const Result result{.diagnostics = {{.message = "bad", .uses = {{.wordOffset = 9}}}}};
  const std::string found = sarifResults({{"/far/lib.a(k.o)[2]", result, "/far/lib.a"}});
  const std::string physical = jsonAt(found, "/0/locations/0/physicalLocation");
  EXPECT_TRUE(jsonAt(physical, "/artifactLocation/uri").ends_with("far/lib.a"));
  EXPECT_EQ(jsonAt(physical, "/region"),
            R"({"startLine":1,"startColumn":1,"endLine":1,"endColumn":2})");
  EXPECT_EQ(jsonAt(found, "/0/message/text"), "bad; in /far/lib.a(k.o)\\[2\\]");
  EXPECT_EQ(jsonAt(found, "/0/properties/module"), "/far/lib.a(k.o)[2]");
}

TEST(Sarif, FingerprintsOutliveRenumberingAndTellModulesApart) {
  const Result result{.diagnostics = {{.capabilities = {"Int8"}}}};
  const std::string before =
      jsonAt(sarifResults({{"l.a(k.o)[2]", result, "l.a"}}), "/0/partialFingerprints");
  const std::string after = sarifResults({{"l.a(j.o)[1]", result, "l.a"},
                                          {"l.a(k.o)[13]", result, "l.a"},
                                          {"l.a(k.o)[14]", result, "l.a"}});
  EXPECT_NE(jsonAt(after, "/0/partialFingerprints"), before);
  EXPECT_EQ(jsonAt(after, "/1/partialFingerprints"), before);
  EXPECT_NE(jsonAt(after, "/2/partialFingerprints"), before);
}

TEST(Sarif, GivesEachRuleItsOwnReasonAndFix) {
  const std::string rules = jsonAt(renderSarif({}), "/runs/0/tool/driver/rules");
  const auto firstLineOf = [](std::string_view text) { return text.substr(0, text.find('\n')); };
  std::size_t index = 0;
  for (const RuleInfo &rule : allRules()) {
    const std::string described = jsonAt(rules, concat("/", index++));
    const RuleHelp help = ruleHelp(rule.name);
    EXPECT_TRUE(jsonAt(described, "/fullDescription/text").starts_with(firstLineOf(help.reason)));
    EXPECT_NE(jsonAt(described, "/help/text").find(firstLineOf(help.fix)), std::string::npos);
  }
}

TEST(Sarif, KeepsToAThousandLocationsInAResult) {
  const std::string found =
      sarifResults({{"a", {.diagnostics = {{.uses = std::vector<Use>(1003)}}}}});
  EXPECT_EQ(parsedJson(jsonAt(found, "/0/relatedLocations")).Size(), 999U);
  EXPECT_EQ(parsedJson(jsonAt(found, "/0/properties/furtherLocations")).Size(), 3U);
}

TEST(Sarif, KeepsToTheMostResultsWithRoomForErrors) {
  std::string end;
  const auto report = sarifReport([&](std::string_view piece) {
    end = end.substr(end.size() - std::min<std::size_t>(end.size(), 1000)).append(piece);
  });
  report->add({"a", {.diagnostics = std::vector<Diagnostic>(20001, {Severity::Warning})}});
  report->add({"b", {.diagnostics = std::vector<Diagnostic>(5002)}});
  report->finish();
  EXPECT_TRUE(mentions(end, ":5000\""));
  EXPECT_TRUE(mentions(end, "limits: 3 results, and 0 uses"));
}

TEST(Reports, TextCountsWhatReachesAnErrorAndTheOtherFormatsListIt) {
  const Diagnostic diagnostic{.entryPoints = {"a\x1B", "b", "c", "d", "e"}, .exports = {"f"}};
  const NamedResult named{"a.spv", {.diagnostics = {diagnostic}}};
  EXPECT_TRUE(mentions(renderText({&named, 1}), "a.spv: note: reached from entry points 'a\\x1b', "
                                                "'b', 'c' and 2 more, and from export 'f'\n"));
  for (const std::string &json :
       {jsonAt(renderJson({&named, 1}), "/inputs/0/diagnostics/0"),
        jsonAt(renderSarif({&named, 1}), "/runs/0/results/0/properties")}) {
    EXPECT_EQ(jsonAt(json, "/entryPoints"), R"(["a\u001B","b","c","d","e"])");
    EXPECT_EQ(jsonAt(json, "/exports"), R"(["f"])");
  }
}

TEST(Reports, RemediesAreSentencesAndFields) {
  const Diagnostic diagnostic{.notes = {"a fact"},
                              .remedies = {remedy::AddDeclarations{{"Int8"}, {"SPV_A"}, true},
                                           remedy::AllowExtensions{{"SPV_A", "SPV_B"}},
                                           remedy::AcceptFeature{"Int8"}}};
  const NamedResult named{"a.spv", {.diagnostics = {diagnostic}}};
  const std::string json = jsonAt(renderJson({&named, 1}), "/inputs/0/diagnostics/0");
  EXPECT_EQ(jsonAt(json, "/notes"), compactJson(parsedJson(R"([
      "a fact", "--fix -Werror adds OpCapability Int8 and OpExtension \"SPV_A\"",
      "not allowed by --spirv-ext; add --spirv-ext=+SPV_A,+SPV_B",
      "add ':Int8+' to the target ID to accept it"])")));
  EXPECT_EQ(jsonAt(json, "/remedies"), compactJson(parsedJson(R"([
      {"kind": "add-declarations", "capabilities": ["Int8"], "extensions": ["SPV_A"],
       "needsWarningsAsErrors": true},
      {"kind": "allow-extensions", "extensions": ["SPV_A", "SPV_B"]},
      {"kind": "accept-feature", "name": "Int8"}])")));
}

TEST(Reports, TextNamesTheFunctionOnceWhateverThePlace) {
  const SourceLocation source{"a.cl", 7};
  const Diagnostic diagnostic{
      .uses = {{.instruction = "OpNop", .function = "f", .line = 3},
               {.instruction = "OpNop", .function = "g", .line = 4, .source = source},
               {.instruction = "OpNop", .index = 9, .function = "h", .source = source}}};
  const NamedResult named{"in", {.diagnostics = {diagnostic}}};
  const std::string text = renderText({&named, 1});
  EXPECT_TRUE(mentions(text, "OpNop ; function 'f'\n"));
  EXPECT_TRUE(mentions(text, "OpNop ; in:4, function 'g'\n"));
  EXPECT_TRUE(mentions(text, "OpNop ; in: function 'h', instruction 9\n"));
}

TEST(Reports, AreStreamedInSmallPieces) {
  const Diagnostic diagnostic{
      .uses = std::vector<Use>(5000, {.instruction = "OpNop", .index = 1, .function = "main"})};
  const NamedResult named{"a.spv", {.diagnostics = {diagnostic}}};
  std::vector<std::size_t> sizes;
  const TextSink sink = [&](std::string_view piece) { sizes.push_back(piece.size()); };
  for (const auto &report : {textReport(sink), jsonReport(sink), sarifReport(sink)}) {
    sizes.clear();
    report->add(named);
    ASSERT_GT(sizes.size(), 2U);
    EXPECT_LT(std::ranges::max(sizes), 70000U);
  }
}

TEST(Reports, StreamedJsonIsLaidOutAsAWholeDocument) {
  const std::vector<NamedResult> results{
      {"a", process(readFile(SOURCE_DIR "/examples/fabs.spvasm"), {.reportRequirements = true})},
      {"b", {}},
      {"c", {.diagnostics = {{.uses = {{.line = 1}, {.line = 2}}}}}}};
  for (const std::string &text :
       {renderJson(results), renderSarif(results), renderJson({}), renderSarif({})})
    EXPECT_EQ(text, indentedJson(parsedJson(text)));
}

TEST(Reports, MatrixTextLeavesOutALackThatANarrowerOneImplies) {
  const Shortfall wide{Shortfall::Kind::Feature, {"x", "y"}};
  const Shortfall narrow{Shortfall::Kind::Feature, {"y"}};
  const Shortfall doubt{Shortfall::Kind::Feature, {"x"}, false};
  Matrix matrix{{{"gpu"}}, {{"a", {{Verdict::Illegal, {wide, narrow}}}}}};
  EXPECT_TRUE(mentions(renderMatrix(matrix), "gpu\n  lacks y, for a\n\n"));
  matrix.rows.push_back({"b", {{Verdict::Illegal, {wide, doubt}}}});
  EXPECT_TRUE(mentions(renderMatrix(matrix),
                       "gpu\n  lacks x or y, for b\n  lacks y, for a\n  may lack x, for b\n\n"));
}

TEST(Manual, HasARowForEveryRule) {
  const std::string page = readFile(SOURCE_DIR "/docs/rules.md");
  std::set<std::string_view> names;
  for (const RuleInfo &rule : allRules()) {
    EXPECT_NE(page.find(concat("| `", rule.name, "` |")), std::string::npos) << rule.name;
    EXPECT_TRUE(names.insert(rule.name).second) << rule.name;
  }
}

TEST(Manual, StatesTheExactnessOfEveryLowering) {
  const std::string page = readFile(SOURCE_DIR "/docs/legalize.md");
  for (const Lowering *lowering : allLowerings())
    EXPECT_TRUE(mentions(
        page,
        concat("| `", lowering->name, "` | ",
               lowering->exactness == Exactness::Exact ? "Exact" : "Within specification", " |")));
}

TEST(Manual, ListsExactlyTheCapabilitiesThatTrimKeeps) {
  const std::string page = readFile(SOURCE_DIR "/docs/rules.md");
  const std::string section = page.substr(page.find("## What `--trim` keeps"));
  for (const grammar::Entry &entry : grammar::capabilities().entries())
    EXPECT_EQ(section.find(concat("`", entry.name(), "`")) == std::string::npos,
              isTrimmable(static_cast<Capability>(entry.value)))
        << entry.name();
}

TEST(CApi, ChecksFixesAndLegalizes) {
  const std::string text = readFile(SOURCE_DIR "/examples/fabs.spvasm");
  const Document document(text, {});
  const std::span<const Word> words = document.module().words();
  spirv_legal_result result;
  EXPECT_EQ(spirv_legal_check(words.data(), words.size(), nullptr, &result), SPIRV_LEGAL_ILLEGAL);
  EXPECT_TRUE(mentions(result.diagnostics, "BFloat16ArithmeticINTEL"));
  EXPECT_EQ(result.words, nullptr);
  spirv_legal_release(&result);

  ASSERT_EQ(spirv_legal_fix(words.data(), words.size(), nullptr, &result), SPIRV_LEGAL_LEGAL);
  EXPECT_EQ(spirv_legal_check(result.words, result.word_count, nullptr, nullptr),
            SPIRV_LEGAL_LEGAL);
  spirv_legal_release(&result);

  const spirv_legal_target old{.id = "tgllp"};
  EXPECT_EQ(spirv_legal_fix(words.data(), words.size(), &old, nullptr), SPIRV_LEGAL_ILLEGAL);
  ASSERT_EQ(spirv_legal_legalize(words.data(), words.size(), &old, &result), SPIRV_LEGAL_LEGAL);
  EXPECT_EQ(spirv_legal_check(result.words, result.word_count, &old, nullptr), SPIRV_LEGAL_LEGAL);
  spirv_legal_release(&result);

  const spirv_legal_target bad{.environment = "vulkan9"};
  EXPECT_EQ(spirv_legal_check(words.data(), words.size(), &bad, &result), SPIRV_LEGAL_FAILED);
  EXPECT_TRUE(mentions(result.diagnostics, "vulkan9"));
  spirv_legal_release(&result);
  EXPECT_EQ(spirv_legal_check(nullptr, 0, nullptr, nullptr), SPIRV_LEGAL_FAILED);
}

} // namespace
} // namespace spirv_legal::testing
