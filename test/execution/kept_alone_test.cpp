// Runs each kernel of a module on PoCL, in the whole module and after the others are dropped.
#include "device.h"
#include "kernel.h"

#include <cstring>
#include <gtest/gtest.h>
#include <regex>

namespace execution {
namespace {

constexpr std::uint32_t kItems = 32;

/// Kernels that share a callee and a table, or have work-group memory to themselves.
constexpr const char *kModule = R"(
@primes = internal addrspace(2) constant [4 x i32] [i32 2, i32 3, i32 5, i32 7]
@tile = internal addrspace(3) global [16 x i32] undef
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
define internal spir_func i32 @prime(i64 %id) noinline {
  %index = and i64 %id, 3
  %at = getelementptr [4 x i32], ptr addrspace(2) @primes, i64 0, i64 %index
  %value = load i32, ptr addrspace(2) %at
  ret i32 %value
}
define spir_kernel void @lookup(ptr addrspace(1) %outs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %r = call spir_func i32 @prime(i64 %id)
  %out = getelementptr i32, ptr addrspace(1) %outs, i64 %id
  store i32 %r, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @scale(ptr addrspace(1) %outs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %wide = uitofp i64 %id to double
  %scaled = fmul double %wide, 2.5
  %r = fptoui double %scaled to i32
  %out = getelementptr i32, ptr addrspace(1) %outs, i64 %id
  store i32 %r, ptr addrspace(1) %out
  ret void
}
define spir_kernel void @exchange(ptr addrspace(1) %outs) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %own = and i64 %id, 15
  %other = xor i64 %own, 1
  %value = call spir_func i32 @prime(i64 %id)
  %to = getelementptr [16 x i32], ptr addrspace(3) @tile, i64 0, i64 %own
  store i32 %value, ptr addrspace(3) %to
  call spir_func void @_Z7barrierj(i32 1)
  %from = getelementptr [16 x i32], ptr addrspace(3) @tile, i64 0, i64 %other
  %r = load i32, ptr addrspace(3) %from
  %out = getelementptr i32, ptr addrspace(1) %outs, i64 %id
  store i32 %r, ptr addrspace(1) %out
  ret void
}
)";

struct Kernel {
  std::string name;
  std::uint32_t (*expected)(std::uint32_t id);
};

std::ostream &operator<<(std::ostream &out, const Kernel &kernel) { return out << kernel.name; }

std::uint32_t prime(std::uint32_t id) { return std::array{2U, 3U, 5U, 7U}.at(id % 4); }

std::string keepOnlyRun(const std::string &module) {
  return rewrite(module, "--entry-point=run --trim");
}

std::vector<std::uint32_t> resultsOf(const std::string &module) {
  std::vector<std::uint32_t> results(kItems);
  std::vector<Buffer> buffers{Buffer(kItems * sizeof(std::uint32_t), 0xA5)};
  runKernel(module, kItems, buffers);
  std::memcpy(results.data(), buffers[0].data(), buffers[0].size());
  return results;
}

class KeptAlone : public testing::TestWithParam<Kernel> {};

TEST_P(KeptAlone, GivesTheSameResults) {
  const std::string whole =
      compile(std::regex_replace(kModule, std::regex("@" + GetParam().name), "@run"), "-O0");
  const std::string alone = keepOnlyRun(whole);
  EXPECT_LT(alone.size(), whole.size());

  std::vector<std::uint32_t> expected(kItems);
  for (std::uint32_t id = 0; id < kItems; ++id)
    expected[id] = GetParam().expected(id);
  EXPECT_EQ(resultsOf(whole), expected);
  EXPECT_EQ(resultsOf(alone), expected);
}

INSTANTIATE_TEST_SUITE_P(
    EntryPoints, KeptAlone,
    testing::Values(Kernel{"lookup", prime},
                    Kernel{"scale", [](std::uint32_t id) { return id * 5 / 2; }},
                    Kernel{"exchange", [](std::uint32_t id) { return prime(id ^ 1); }}),
    [](const auto &info) { return info.param.name; });

} // namespace
} // namespace execution
