// Runs a kernel on PoCL after its hints and fast-math defaults are gone.
#include "device.h"
#include "kernel.h"

#include <cstring>
#include <gtest/gtest.h>

namespace execution {
namespace {

/// (1 + n/4096)^2 - 1 has a bit that only a fused multiply-add keeps, if n is odd.
constexpr const char *kModule = R"(
declare spir_func i64 @_Z13get_global_idj(i32)
define spir_kernel void @run(ptr addrspace(1) %outs) noinline optnone {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %isSmall = icmp ult i64 %id, 32
  call void @llvm.assume(i1 %isSmall)
  %likely = call i64 @llvm.expect.i64(i64 %id, i64 3)
  %n = uitofp i64 %likely to float
  %step = fmul float %n, 0x3F30000000000000
  %x = fadd float %step, 1.0
  %square = fmul float %x, %x
  %r = fsub float %square, 1.0
  %out = getelementptr float, ptr addrspace(1) %outs, i64 %id
  store float %r, ptr addrspace(1) %out
  ret void
}
)";

TEST(Hints, KernelGivesTheSameResultsWithoutThem) {
  constexpr unsigned kItems = 32;
  const std::string flags =
      "-O0 --spirv-ext=+SPV_KHR_expect_assume,+SPV_EXT_optnone,+SPV_KHR_float_controls2";
  ASSERT_NE(compile(kModule, flags).find("SPV_KHR_expect_assume"), std::string::npos);
  const std::string plain = compile(
      kModule, flags + " --spirv-legal-legalize --spirv-legal-target=bmg:SPV_KHR_expect_assume-"
                       ":SPV_EXT_optnone-:SPV_INTEL_optnone-:SPV_KHR_float_controls2-");
  EXPECT_EQ(plain.find("SPV_"), std::string::npos);

  std::vector<Buffer> buffers{Buffer(kItems * sizeof(float), 0xA5)};
  runKernel(plain, kItems, buffers);
  for (unsigned id = 0; id < kItems; ++id) {
    const double x = 1 + (id / 4096.0);
    float result = 0;
    std::memcpy(&result, &buffers[0][id * sizeof(float)], sizeof(float));
    EXPECT_EQ(result, static_cast<float>(x * x) - 1) << id;
  }
}

} // namespace
} // namespace execution
