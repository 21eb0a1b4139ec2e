// Compiles random bfloat16 programs through the plugin, runs them on PoCL, and checks every step.
#include "device.h"
#include "kernel.h"
#include "random_program.h"
#include "reference.h"

#include <cstring>
#include <gtest/gtest.h>

namespace execution {
namespace {

constexpr unsigned kSeeds = 6;

struct Build {
  const char *name, *flags;
  bool isOptimizedFirst;
};

std::ostream &operator<<(std::ostream &out, const Build &build) { return out << build.name; }

constexpr Build kBuilds[] = {{"O0", "-O0", false}, {"O2", "-O2", false}, {"opt_O2", "-O2", true}};

class RandomProgram : public testing::TestWithParam<std::tuple<unsigned, Build>> {};

TEST_P(RandomProgram, MatchesTheHost) {
  const auto &[seed, build] = GetParam();
  const Program program = randomProgram(seed);
  std::vector<std::uint16_t> output(program.steps.size() * kRowLength);
  std::vector<Buffer> buffers{Buffer(output.size() * 2, 0xA5), Buffer(program.input.size() * 2)};
  std::memcpy(buffers[1].data(), program.input.data(), buffers[1].size());
  runKernel(compile(build.isOptimizedFirst ? optimize(program.ir) : program.ir, build.flags),
            kProgramItems, buffers);
  std::memcpy(output.data(), buffers[0].data(), buffers[0].size());

  for (std::size_t row = 0; row < program.steps.size(); ++row) {
    const Step &step = program.steps[row];
    for (unsigned place = 0; place < kRowLength; place += kProgramLanes / step.lanes) {
      const Bits actual = output[(row * kRowLength) + place];
      const Bits expected = step.expected[place];
      ASSERT_TRUE(actual == expected || (bf(actual).isNaN() && bf(expected).isNaN()))
          << step.code
          << (testing::Message() << "\nat place " << place << std::hex << " gave " << actual
                                 << ", not " << expected);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(BFloat16, RandomProgram,
                         testing::Combine(testing::Range(0U, kSeeds), testing::ValuesIn(kBuilds)),
                         [](const auto &info) {
                           return "seed" + std::to_string(std::get<0>(info.param)) + "_" +
                                  std::get<1>(info.param).name;
                         });

} // namespace
} // namespace execution
