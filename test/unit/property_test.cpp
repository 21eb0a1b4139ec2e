// Properties on seeded input, and the fuzzers' properties on every input that one has found.
#include "formats/spirv_tools.h"
#include "fuzz/mutate.h"
#include "fuzz/properties.h"
#include "spirv-legal/catalog.h"
#include "unit/helpers.h"
#include "unit/json.h"
#include "unit/random_module.h"

#include <filesystem>

namespace spirv_legal::testing {
namespace {

namespace fs = std::filesystem;

/// What SPIRV-Tools' validator has against a binary. Empty if it is valid.
std::string complaintAbout(std::string_view binary) {
  const Document document(binary, kLatestVersion);
  const ModuleView &module = document.module();
  const auto complaint = spirv_tools::validate(module.words(), "spv" + module.version().str());
  return complaint ? complaint->message : "";
}

/// None allows bfloat16 arithmetic, which the validator can't parse.
std::vector<Target> validatedTargets() {
  const std::string most = "all,-SPV_INTEL_bfloat16_arithmetic,-SPV_EXT_bfloat16_arithmetic";
  return {{{extensionListProfile({most})}},
          {{extensionListProfile({most + ",-SPV_KHR_bfloat16"})}},
          {{extensionListProfile({most + ",-SPV_KHR_bfloat16,-SPV_INTEL_bfloat16_conversion"})}}};
}

/// Runs the passes for each target, and returns how many runs gave a changed module.
std::size_t expectValidOrRefused(const std::string &binary, const std::vector<Pass> &passes) {
  static const std::vector<Target> kTargets = validatedTargets();
  std::size_t changed = 0;
  for (const Target &target : kTargets) {
    const Result result = process(binary, {.target = target, .passes = passes});
    EXPECT_NE(result.status, Status::Unreadable);
    if (result.status != Status::Legal || result.output == binary)
      continue;
    EXPECT_EQ(complaintAbout(result.output), "") << "on target " << &target - kTargets.data();
    ++changed;
  }
  return changed;
}

/// Legalizes any module; a valid one must stay valid and have the fuzzer's property. Returns
/// whether a lowering was applied.
bool expectSoundLowering(const std::string &module, std::size_t target) {
  const std::string binary = aimedAt(target, module);
  const Result result = process(binary, {.target = targets()[target], .passes = {Pass::Legalize}});
  if (result.status != Status::Legal)
    return false;
  if (complaintAbout(binary).empty()) {
    EXPECT_NO_THROW(properties().at("legalize")(binary));
    EXPECT_EQ(complaintAbout(result.output), "");
  }
  return !result.lowerings.empty();
}

// NOLINTBEGIN(bugprone-random-generator-seed): a failure must repeat.

TEST(Properties, HoldForMutantsOfRealModules) {
  std::mt19937 random(7);
  std::size_t fixable = 0;
  for (const char *name : {"/examples/fabs.spvasm", "/test/unit/Inputs/shader.spvasm"}) {
    const std::string original = assemble(readFile(SOURCE_DIR + std::string(name)));
    for (int round = 0; round < 600; ++round) {
      std::string mutant = original;
      for (unsigned steps = 1 + (random() % 4); steps > 0; --steps)
        mutant = mutateModule(mutant, random);
      for (const char *property : {"binary", "fix", "trim", "legalize", "prune"})
        ASSERT_NO_THROW(properties().at(property)(mutant))
            << property << " of " << name << ", round " << round;
      fixable += process(mutant, {.passes = {Pass::Fix}}).status == Status::Legal ? 1 : 0;
    }
  }
  EXPECT_GT(fixable, 400U);
}

TEST(Properties, AValidModuleStaysValidOrIsRefused) {
  std::mt19937 random(7);
  std::size_t trimmed = 0;
  std::size_t legalized = 0;
  for (int round = 0; round < 300 && !HasFailure(); ++round) {
    const std::string text = generateModule(random);
    SCOPED_TRACE(text);
    std::string inHalf = text;
    inHalf.replace(text.find(kBFloat16Operands), kBFloat16Operands.size(), "16");
    ASSERT_EQ(complaintAbout(assemble(inHalf)), "");

    // The validator knows no bfloat16 arithmetic, so the twin in half stands in for it.
    for (const std::string &binary : {assemble(text), assemble(inHalf)}) {
      legalized += expectValidOrRefused(binary, {Pass::Legalize});
      expectValidOrRefused(binary, {Pass::Trim, Pass::Legalize, Pass::Trim});
      if (!complaintAbout(binary).empty())
        continue;
      trimmed += expectValidOrRefused(binary, {Pass::Trim});
      expectValidOrRefused(binary, {Pass::Fix});
      expectValidOrRefused(binary, {Pass::Trim, Pass::Fix});
    }
  }
  EXPECT_GT(trimmed, 900U);
  EXPECT_GT(legalized, 600U);
}

TEST(Properties, AValidMutantStaysValidOrIsRefused) {
  std::mt19937 random(7);
  std::size_t changed = 0;
  for (int round = 0; round < 200; ++round) {
    const std::string text = generateModule(random);
    const std::string original = assemble(text);
    if (!complaintAbout(original).empty())
      continue;
    for (int attempt = 0; attempt < 20; ++attempt) {
      const std::string mutant = mutateModule(original, random);
      if (process(mutant).status == Status::Unreadable || !complaintAbout(mutant).empty())
        continue;
      SCOPED_TRACE(concat("round ", round, ", attempt ", attempt));
      for (Pass pass : {Pass::Fix, Pass::Trim, Pass::Legalize})
        changed += expectValidOrRefused(mutant, {pass});
    }
  }
  EXPECT_GT(changed, 500U);
}

/// The parameter names a module in test/fuzz/seeds, which holds uses of one kind of lowering.
class LoweringSeed : public ::testing::TestWithParam<std::string> {};

TEST_P(LoweringSeed, AndItsMutantsStayValidOrAreRefused) {
  const std::string seed =
      assemble(readFile(concat(SOURCE_DIR "/test/fuzz/seeds/", GetParam(), ".spvasm")));
  ASSERT_EQ(complaintAbout(seed), "");
  std::vector<std::size_t> lowering;
  for (std::size_t target = 0; target < targets().size(); ++target) {
    SCOPED_TRACE(concat("target ", target));
    if (expectSoundLowering(seed, target))
      lowering.push_back(target);
  }
  ASSERT_FALSE(HasFailure());
  ASSERT_FALSE(lowering.empty()) << "no target makes a lowering apply";

  std::mt19937 random(7);
  std::size_t lowered = 0;
  for (std::size_t round = 0; round < 300; ++round) {
    const std::size_t target = lowering[round % lowering.size()];
    SCOPED_TRACE(concat("round ", round, ", target ", target));
    const std::string mutant = mutateModule(seed, random);
    lowered += expectSoundLowering(mutant, target) ? 1 : 0;
    if (HasFailure()) {
      const fs::path file = fs::path(::testing::TempDir()) / (GetParam() + "-mutant.spv");
      std::ofstream(file, std::ios::binary) << aimedAt(target, mutant);
      FAIL() << "the mutant is in " << file;
    }
  }
  EXPECT_GT(lowered, 20U);
}

INSTANTIATE_TEST_SUITE_P(Properties, LoweringSeed,
                         ::testing::Values("hints", "fast_math", "shader_version", "kernel_version",
                                           "conversions", "kernel_atomics", "shader_atomics",
                                           "float8", "kernel_half", "small_types", "odd_width",
                                           "dot_products", "bits"),
                         [](const auto &info) { return info.param; });

/// Every value inside `parent`, at any depth.
void addPlacesIn(const rapidjson::Value &parent, const std::string &path,
                 std::vector<std::string> &places) {
  const auto add = [&](const rapidjson::Value &value, const auto &step) {
    const std::string place = concat(path, "/", step);
    places.push_back(place);
    addPlacesIn(value, place, places);
  };
  if (parent.IsObject())
    for (const auto &member : parent.GetObject())
      add(member.value, member.name.GetString());
  for (rapidjson::SizeType i = 0; parent.IsArray() && i < parent.Size(); ++i)
    add(parent[i], i);
}

TEST(Properties, AVulkanProfileWithAValueReplacedLoadsOrIsRefused) {
  const std::string child = readFile(SOURCE_DIR "/test/fuzz/seeds/profile.json");
  const std::string parent = readFile(SOURCE_DIR "/test/fuzz/seeds/parent_profile.json");
  ASSERT_NO_THROW(Catalog().load(child, [&] { return std::vector{parent}; }));

  std::vector<std::string> places;
  addPlacesIn(parsedJson(child), "", places);
  ASSERT_FALSE(places.empty());
  const rapidjson::Document values = parsedJson(R"([null, -1, 1e30, "child", [[]], {"a": 0}])");
  for (const std::string &place : places)
    for (const rapidjson::Value &value : values.GetArray()) {
      rapidjson::Document mutant = parsedJson(child);
      rapidjson::Pointer(place).Set(mutant, value);
      EXPECT_NO_THROW(properties().at("target-file")(compactJson(mutant) + '\0' + parent))
          << place << " = " << compactJson(value);
    }
}

TEST(Properties, EachEntryPointOfAValidMutantIsValidAlone) {
  std::mt19937 random(7);
  std::size_t kept = 0;
  for (const char *name : {"references", "debug", "stages"}) {
    const std::string original =
        assemble(readFile(concat(SOURCE_DIR "/test/lit/entry-points/Inputs/", name, ".spvasm")));
    for (int round = 0; round < 400 && !HasFailure(); ++round) {
      SCOPED_TRACE(concat(name, ", round ", round));
      const std::string mutant = mutateModule(original, random);
      ASSERT_NO_THROW(properties().at("prune")(mutant));
      if (process(mutant).status != Status::Legal || !complaintAbout(mutant).empty())
        continue;
      const Document document(mutant, kLatestVersion);
      for (Instruction entryPoint : document.module().entryPoints()) {
        const Result result =
            process(mutant, {.entryPoints = {std::string(op::EntryPoint{entryPoint}.name())}});
        ASSERT_EQ(result.status, Status::Legal);
        EXPECT_EQ(complaintAbout(result.output), "");
        ++kept;
      }
    }
  }
  EXPECT_GT(kept, 200U);
}

TEST(Properties, WorkGroupMemoryIsWhatAPlainWalkFinds) {
  std::mt19937 random(7);
  for (int round = 0; round < 20; ++round) {
    const CallGraph calls = generateCallGraph(random);
    const Result result = process(calls.text, {.reportRequirements = true});
    ASSERT_TRUE(result.requirements);
    std::vector<std::uint64_t> measured;
    for (const auto &entryPoint : result.requirements->entryPoints)
      measured.push_back(entryPoint.workGroupMemory.value);
    EXPECT_EQ(measured, calls.workGroupBytes) << "round " << round;
  }
}

TEST(Properties, APrintedTargetIdParsesBackToItself) {
  std::mt19937 random(7);
  const std::vector<std::string> features{"xnack",
                                          "sramecc",
                                          "SPV_KHR_bfloat16",
                                          "BFloat16ArithmeticEXT",
                                          "Float64",
                                          "SPV_INTEL_joint_matrix"};
  std::size_t accepted = 0;
  for (const Catalog::Entry &entry : Catalog().entries())
    for (int round = 0; round < 4; ++round) {
      std::string id = entry.aliases.empty() || round % 2 ? entry.profile.name : entry.aliases[0];
      for (int count = 0; count < round; ++count)
        id += ":" + features[random() % features.size()] + (random() % 2 ? "+" : "-");
      ASSERT_NO_THROW(properties().at("target-id")(id)) << id;
      accepted += errorFrom([&] { return Catalog().resolve(id); }).empty() ? 1 : 0;
    }
  EXPECT_GT(accepted, 120U);
}

// NOLINTEND(bugprone-random-generator-seed)

TEST(Properties, HoldForWhatTheFuzzersFound) {
  std::size_t findings = 0;
  for (const fs::directory_entry &entry :
       fs::recursive_directory_iterator(SOURCE_DIR "/test/fuzz/findings"))
    if (entry.is_regular_file()) {
      const Property property = properties().at(entry.path().parent_path().filename().string());
      const std::string bytes = readFile(entry.path());
      EXPECT_NO_THROW(property(bytes)) << entry.path();
      ++findings;
    }
  EXPECT_GT(findings, 0U);
}

} // namespace
} // namespace spirv_legal::testing
