// Runs integers of odd widths on PoCL, which has none, against 64-bit arithmetic on the host.
#include "device.h"
#include "kernel.h"

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <random>
#include <regex>
#include <unistd.h>

namespace execution {
namespace {

constexpr std::size_t kItems = 4096, kResults = 8;

/// $ is the width. The last result is stored narrow, into a cell that is filled beforehand.
constexpr const char *kKernel = R"(
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @run(ptr addrspace(1) %outs, ptr addrspace(1) %ins) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %in = getelementptr i64, ptr addrspace(1) %ins, i64 %id
  %x = load i64, ptr addrspace(1) %in
  %y = lshr i64 %x, 13
  %a = trunc i64 %x to i$
  %b = trunc i64 %y to i$
  %sum = add i$ %a, %b
  %product = mul i$ %a, %b
  %odd = or i$ %b, 1
  %quotient = udiv i$ %sum, %odd
  %third = sdiv i$ %product, 3
  %logical = lshr i$ %product, 1
  %arithmetic = ashr i$ %sum, 2
  %rest = urem i$ %product, %odd
  %r0 = zext i$ %sum to i64
  %r1 = sext i$ %product to i64
  %r2 = zext i$ %quotient to i64
  %r3 = sext i$ %third to i64
  %r4 = zext i$ %logical to i64
  %r5 = sext i$ %arithmetic to i64
  %r6 = zext i$ %rest to i64
  %first = shl i64 %id, 3
  %out = getelementptr i64, ptr addrspace(1) %outs, i64 %first
)";

std::string legalizedKernel(unsigned width) {
  std::ostringstream ir;
  ir << kKernel;
  for (std::size_t at = 0; at < kResults; ++at) {
    ir << "%out" << at << " = getelementptr i64, ptr addrspace(1) %out, i64 " << at << "\n";
    ir << (at + 1 < kResults ? "store i64 %r" + std::to_string(at) : "store i$ %sum")
       << ", ptr addrspace(1) %out" << at << "\n";
  }
  ir << "ret void }\n";
  const std::string odd =
      compile(std::regex_replace(ir.str(), std::regex("\\$"), std::to_string(width)),
              "-O0 --spirv-ext=+SPV_ALTERA_arbitrary_precision_integers");

  namespace fs = std::filesystem;
  const fs::path tool = fs::path(PLUGIN).parent_path().parent_path() / "bin/spirv-legal";
  const fs::path file =
      fs::temp_directory_path() / ("spirv-legal-odd-" + std::to_string(getpid()) + ".spv");
  std::ofstream(file) << odd;
  const std::string command =
      "'" + tool.string() + "' --legalize --spirv-ext= --in-place '" + file.string() + "'";
  EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
  std::string promoted = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  fs::remove(file);
  EXPECT_NE(promoted, odd);
  return promoted;
}

class OddWidth : public testing::TestWithParam<unsigned> {};

TEST_P(OddWidth, WrapsAndExtendsAsBefore) {
  const unsigned width = GetParam();
  const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
  const std::uint64_t untouched = 0xA5A5A5A5A5A5A5A5 & (~std::uint64_t{0} << ((width + 7) / 8 * 8));
  auto asSigned = [&](std::uint64_t bits) {
    return static_cast<std::int64_t>(bits << (64 - width)) >> (64 - width);
  };
  std::vector<std::uint64_t> inputs(kItems);
  std::ranges::generate(inputs, std::mt19937_64(width));
  std::vector<Buffer> buffers{Buffer(kItems * kResults * 8, 0xA5), Buffer(kItems * 8)};
  std::memcpy(buffers[1].data(), inputs.data(), buffers[1].size());
  runKernel(legalizedKernel(width), kItems, buffers);

  using Results = std::array<std::uint64_t, kResults>;
  for (std::size_t item = 0; item < kItems; ++item) {
    const std::uint64_t a = inputs[item] & mask, b = (inputs[item] >> 13) & mask;
    const std::uint64_t sum = (a + b) & mask, product = (a * b) & mask;
    const Results expected{sum,
                           static_cast<std::uint64_t>(asSigned(product)),
                           sum / (b | 1),
                           static_cast<std::uint64_t>(asSigned(product) / 3),
                           product >> 1,
                           static_cast<std::uint64_t>(asSigned(sum) >> 2),
                           product % (b | 1),
                           untouched | sum};
    Results actual;
    std::memcpy(actual.data(), &buffers[0][item * sizeof(Results)], sizeof(Results));
    ASSERT_EQ(actual, expected) << "for " << a << " and " << b;
  }
}

INSTANTIATE_TEST_SUITE_P(Widths, OddWidth, testing::Values(3, 12, 24, 33, 48),
                         testing::PrintToStringParamName());

} // namespace
} // namespace execution
