// The fuzzers' properties on seeded input, and on every input that a fuzzer has found.
#include "fuzz/mutate.h"
#include "fuzz/properties.h"
#include "spirv-legal/catalog.h"
#include "unit/helpers.h"

#include <filesystem>

namespace spirv_legal::testing {
namespace {

namespace fs = std::filesystem;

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
      for (const char *property : {"binary", "fix", "trim", "legalize"})
        ASSERT_NO_THROW(properties().at(property)(mutant))
            << property << " of " << name << ", round " << round;
      fixable += process(mutant, {.passes = {Pass::Fix}}).status == Status::Legal ? 1 : 0;
    }
  }
  EXPECT_GT(fixable, 400U);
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
