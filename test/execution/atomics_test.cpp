// Runs float atomics, rewritten as loops, on PoCL while many work-items contend for them.
#include "device.h"
#include "kernel.h"

#include <bit>
#include <cstdint>
#include <cstring>
#include <gtest/gtest.h>
#include <regex>

namespace execution {
namespace {

constexpr std::size_t kItems = 8192;

/// Each work-item adds 1 and takes it away again, which keeps sums exact in the narrowest type. Odd
/// and even work-items use neighbouring cells, which share a word if they have 16 bits.
constexpr const char *kModule = R"(
@tile = internal addrspace(3) global [2 x REAL] undef, align 8
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i64 @_Z12get_local_idj(i32)
declare spir_func i64 @_Z12get_group_idj(i32)
declare spir_func void @_Z7barrierj(i32) convergent
define spir_kernel void @run(ptr addrspace(1) %cells) {
entry:
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %side = and i64 %id, 1
  %sum = getelementptr REAL, ptr addrspace(1) %cells, i64 %side
  %generic = addrspacecast ptr addrspace(1) %sum to ptr addrspace(4)
  br label %again
again:
  %round = phi i32 [0, %entry], [%next, %again]
  %up = atomicrmw fadd ptr addrspace(1) %sum, REAL 1.0 monotonic
  %down = atomicrmw fadd ptr addrspace(4) %generic, REAL -1.0 acq_rel
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 32
  br i1 %more, label %again, label %rest
rest:
  %small = and i64 %id, 63
  %centred = sub i64 %small, 40
  %wide = sitofp i64 %centred to float
  %value = NARROW
  %least = getelementptr REAL, ptr addrspace(1) %sum, i64 2
  %a = atomicrmw fmin ptr addrspace(1) %least, REAL %value release
  %most = getelementptr REAL, ptr addrspace(1) %sum, i64 4
  %b = atomicrmw fmax ptr addrspace(1) %most, REAL %value seq_cst
  %nanAt = getelementptr REAL, ptr addrspace(1) %sum, i64 6
  %nan = atomicrmw fadd ptr addrspace(1) %nanAt, REAL 1.0 monotonic
  %c = atomicrmw fmin ptr addrspace(1) %least, REAL %nan monotonic
  %d = atomicrmw fmax ptr addrspace(1) %most, REAL %nan monotonic

  ; One work-group is enough, and PoCL's threads would share this variable between several.
  %group = call spir_func i64 @_Z12get_group_idj(i32 0)
  %isFirst = icmp eq i64 %group, 0
  br i1 %isFirst, label %tickets, label %end
tickets:
  %local = getelementptr [2 x REAL], ptr addrspace(3) @tile, i64 0, i64 %side
  %e = atomicrmw xchg ptr addrspace(3) %local, REAL 2.0 monotonic
  call spir_func void @_Z7barrierj(i32 1)
  %own = call spir_func i64 @_Z12get_local_idj(i32 0)
  %draws = icmp ult i64 %own, 16
  br i1 %draws, label %draw, label %end
draw:
  %ticket = atomicrmw fadd ptr addrspace(3) %local, REAL 1.0 monotonic
  %last = getelementptr REAL, ptr addrspace(1) %sum, i64 8
  %f = atomicrmw fmax ptr addrspace(1) %last, REAL %ticket monotonic
  br label %end
end:
  ret void
}
)";

struct Real {
  std::string name, narrow;
  unsigned bytes;
  /// Takes a NaN or a small integer.
  std::uint64_t (*bitsOf)(float);
};

std::ostream &operator<<(std::ostream &out, const Real &real) { return out << real.name; }

std::uint64_t floatBits(float value) { return std::bit_cast<std::uint32_t>(value); }
std::uint64_t doubleBits(float value) { return std::bit_cast<std::uint64_t>(double{value}); }
std::uint64_t bfloatBits(float value) { return floatBits(value) >> 16; }
std::uint64_t halfBits(float value) {
  const std::uint64_t bits = floatBits(value * 0x1p-112F);
  return ((bits >> 16) & 0x8000) | ((bits >> 13) & 0x7FFF);
}

class Atomics : public testing::TestWithParam<Real> {
protected:
  static Buffer cellsOf(std::initializer_list<float> values) {
    Buffer cells;
    for (float value : values)
      for (unsigned byte = 0; byte < GetParam().bytes; ++byte)
        cells.push_back(GetParam().bitsOf(value) >> (8 * byte));
    return cells;
  }
};

/// No extension stands for an exchange of half, so only a device can say that it lacks one.
constexpr const char *kForPlainHalfAtomics = R"(--legalize --target-file=- <<'END'
  {"format": 2, "targets": [{"name": "cpu", "otherCapabilities": "supported",
    "otherExtensions": "supported",
    "deviceFeatures": {"__opencl_c_ext_fp16_local_atomic_load_store": "unsupported"}}]}
END
)";

TEST_P(Atomics, LoseNoUpdateAndEndOnANan) {
  std::string ir = std::regex_replace(kModule, std::regex("NARROW"), GetParam().narrow);
  ir = std::regex_replace(ir, std::regex("REAL"), GetParam().name);
  const std::string module = rewrite(compile(ir, "-O0 -mtriple=spirv64"), kForPlainHalfAtomics);
  EXPECT_EQ(module.find("SPV_EXT_shader_atomic"), std::string::npos);

  constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
  std::vector<Buffer> buffers{cellsOf({3, 5, kNan, 100, -100, kNan, kNan, kNan, 1, 1})};
  runKernel(module, kItems, buffers);
  // Eight work-items of a group draw tickets from each local cell, starting at 2.
  EXPECT_EQ(buffers[0], cellsOf({3, 5, -40, -39, 22, 23, kNan, kNan, 9, 9}));
}

INSTANTIATE_TEST_SUITE_P(
    Types, Atomics,
    testing::Values(Real{"float", "fadd float %wide, 0.0", 4, floatBits},
                    Real{"double", "fpext float %wide to double", 8, doubleBits},
                    Real{"half", "fptrunc float %wide to half", 2, halfBits},
                    Real{"bfloat", "fptrunc float %wide to bfloat", 2, bfloatBits}),
    [](const auto &info) { return info.param.name; });

} // namespace
} // namespace execution
