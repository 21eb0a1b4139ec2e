// A sum of ones shows where a loop rounds: in bfloat16, 256 + 1 is 256.
#include "device.h"
#include "kernel.h"
#include "reference.h"

#include <cstring>
#include <gtest/gtest.h>

namespace execution {
namespace {

std::string countingKernel(const std::string &flags) {
  return R"(
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @run(ptr addrspace(1) %outs) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %last = mul i64 %id, 67
  br label %loop
loop:
  %i = phi i64 [0, %entry], [%next, %loop]
  %before = phi bfloat [0xR4000, %entry], [%sum, %loop]
  %sum = fadd )" +
         flags + R"( bfloat %before, 0xR3F80
  %next = add i64 %i, 1
  %done = icmp eq i64 %i, %last
  br i1 %done, label %exit, label %loop
exit:
  %out = getelementptr bfloat, ptr addrspace(1) %outs, i64 %id
  store bfloat %before, ptr addrspace(1) %out
  ret void
})";
}

TEST(Chain, RoundsOnceOnlyUnderFastMath) {
  constexpr std::size_t kItems = 16;
  for (const std::string target : {"", "--spirv-ext=+SPV_KHR_bfloat16"})
    for (const std::string flags : {"fast", "nnan ninf"}) {
      std::vector<Buffer> buffers{Buffer(2 * kItems)};
      runKernel(compile(countingKernel(flags), "-O0 " + target), kItems, buffers);
      for (std::size_t id = 0; id < kItems; ++id) {
        std::uint16_t actual = 0;
        std::memcpy(&actual, &buffers[0][2 * id], 2);
        const double exact = 2 + (67 * static_cast<double>(id));
        EXPECT_EQ(actual, rounded(flags == "fast" ? exact : std::min(exact, 256.0)))
            << flags << ' ' << target << " at " << id;
      }
    }
}

} // namespace
} // namespace execution
