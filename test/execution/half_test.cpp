// Runs half kernels that were legalized for a device without Float16, against LLVM's APFloat.
#include "device.h"
#include "kernel.h"
#include "reference.h"

#include <cmath>
#include <cstring>
#include <gtest/gtest.h>
#include <random>

namespace execution {
namespace {

/// Every half is the first argument once in each round.
constexpr std::size_t kItems = std::size_t{4} << 16;
constexpr Bits kSign = 0x8000;

struct Input {
  std::uint16_t a, b, c, unused;
  double d;
};

APFloat half(Bits bits) { return {APFloat::IEEEhalf(), llvm::APInt(16, bits)}; }
double wide(Bits bits) { return converted(half(bits), APFloat::IEEEdouble()).convertToDouble(); }
Bits toHalf(double value, APFloat::roundingMode mode = kNearest) {
  return bitsOf(converted(APFloat(value), APFloat::IEEEhalf(), mode));
}

struct HalfOperation {
  /// IR that gives a half from %a, %b, %c and the double %d. `@@` is a prefix for its own names.
  const char *code;
  Bits (*reference)(const Input &);
};

constexpr HalfOperation kOperations[] = {
    {"@@r = fneg half %a", [](const Input &in) { return in.a ^ kSign; }},
    {"@@r = call half @llvm.sqrt.f16(half %a)",
     [](const Input &in) { return toHalf(std::sqrt(wide(in.a))); }},
    {"@@r = call half @llvm.floor.f16(half %a)",
     [](const Input &in) { return toHalf(std::floor(wide(in.a))); }},
    {"@@n = call spir_func i32 @_Z8isnormalDh(half %a)\n@@r = sitofp i32 @@n to half",
     [](const Input &in) { return toHalf(half(in.a).isNormal()); }},
    {"@@i = bitcast half %a to i16\n@@r = uitofp i16 @@i to half",
     [](const Input &in) { return toHalf(in.a); }},
    {"@@w = fpext half %a to double\n@@t = fmul double @@w, 3.0\n@@r = fptrunc double @@t to half",
     [](const Input &in) { return toHalf(3 * wide(in.a)); }},
    {"@@r = fptrunc double %d to half", [](const Input &in) { return toHalf(in.d); }},
    {"@@r = call spir_func half @_Z26__spirv_FConvert_Rhalf_rtpd(double %d)",
     [](const Input &in) { return toHalf(in.d, APFloat::rmTowardPositive); }},
    {"@@f = call spir_func float @_Z10vload_halfmPU3AS1KDh(i64 1, ptr addrspace(1) %ap)\n"
     "@@r = fptrunc float @@f to half",
     [](const Input &in) { return Bits{in.b}; }},
    {"@@r = fadd half %a, %b", [](const Input &in) { return bitsOf(half(in.a) + half(in.b)); }},
    {"@@r = fmul half %a, %b", [](const Input &in) { return bitsOf(half(in.a) * half(in.b)); }},
    {"@@r = fdiv half %a, %b", [](const Input &in) { return bitsOf(half(in.a) / half(in.b)); }},
    {"@@l = fcmp olt half %a, %b\n@@r = select i1 @@l, half %a, half %c",
     [](const Input &in) { return Bits{wide(in.a) < wide(in.b) ? in.a : in.c}; }},
    {"@@r = call half @llvm.fma.f16(half %a, half %b, half %c)",
     [](const Input &in) {
       APFloat value = half(in.a);
       value.fusedMultiplyAdd(half(in.b), half(in.c), kNearest);
       return bitsOf(value);
     }},
    {"@@r = call spir_func half @_Z9nextafterDhDh(half %a, half %b)",
     [](const Input &in) {
       APFloat value = half(in.a);
       if (value.isNaN() || half(in.b).isNaN() || wide(in.a) == wide(in.b))
         return Bits{value.isNaN() ? in.a : in.b};
       value.next(wide(in.b) < wide(in.a));
       return bitsOf(value);
     }},
    {"@@u = insertelement <4 x half> zeroinitializer, half %a, i32 2\n"
     "@@w = fpext <4 x half> @@u to <4 x float>\n"
     "@@t = fmul <4 x float> @@w, splat (float 3.0)\n"
     "@@v = fptrunc <4 x float> @@t to <4 x half>\n"
     "@@r = extractelement <4 x half> @@v, i32 2",
     [](const Input &in) { return toHalf(3 * wide(in.a)); }},
    {"@@u = insertelement <2 x double> zeroinitializer, double %d, i32 1\n"
     "@@v = fptrunc <2 x double> @@u to <2 x half>\n"
     "@@r = extractelement <2 x half> @@v, i32 1",
     [](const Input &in) { return toHalf(in.d); }},
    {"@@i = bitcast half %a to i16\n"
     "@@u = insertelement <3 x i16> zeroinitializer, i16 @@i, i32 2\n"
     "@@v = sitofp <3 x i16> @@u to <3 x half>\n"
     "@@r = extractelement <3 x half> @@v, i32 2",
     [](const Input &in) { return toHalf(static_cast<std::int16_t>(in.a)); }},
    {"@@u = insertelement <2 x half> zeroinitializer, half %a, i32 1\n"
     "@@v = fsub <2 x half> @@u, <half 2.0, half 0xH0001>\n"
     "@@r = extractelement <2 x half> @@v, i32 1",
     [](const Input &in) { return bitsOf(half(in.a) - half(1)); }}};
constexpr std::size_t kCount = std::size(kOperations);

std::string kernelOfAll() {
  std::ostringstream ir;
  ir << R"(
declare spir_func i64 @_Z13get_global_idj(i32)
declare spir_func i32 @_Z8isnormalDh(half)
declare spir_func half @_Z26__spirv_FConvert_Rhalf_rtpd(double)
declare spir_func half @_Z9nextafterDhDh(half, half)
declare spir_func float @_Z10vload_halfmPU3AS1KDh(i64, ptr addrspace(1))
define spir_kernel void @run(ptr addrspace(1) %outs, ptr addrspace(1) %ins, ptr addrspace(1) %ds) {
  %id = call spir_func i64 @_Z13get_global_idj(i32 0)
  %at = mul i64 %id, 8
  %ap = getelementptr half, ptr addrspace(1) %ins, i64 %at
  %bp = getelementptr half, ptr addrspace(1) %ap, i64 1
  %cp = getelementptr half, ptr addrspace(1) %ap, i64 2
  %even = mul i64 %id, 2
  %odd = add i64 %even, 1
  %dp = getelementptr double, ptr addrspace(1) %ds, i64 %odd
  %a = load half, ptr addrspace(1) %ap
  %b = load half, ptr addrspace(1) %bp
  %c = load half, ptr addrspace(1) %cp
  %d = load double, ptr addrspace(1) %dp
  %first = mul i64 %id, )"
     << kCount << "\n";
  for (std::size_t index = 0; index < kCount; ++index) {
    std::string code = std::string(kOperations[index].code) + "\n@@at = add i64 %first, " +
                       std::to_string(index) +
                       "\n@@p = getelementptr half, ptr addrspace(1) %outs, i64 @@at"
                       "\nstore half @@r, ptr addrspace(1) @@p\n";
    for (std::size_t at = code.find("@@"); at != std::string::npos; at = code.find("@@"))
      code.replace(at, 2, "%op" + std::to_string(index));
    ir << code;
  }
  return ir.str() + "ret void\n}\n";
}

std::vector<Input> inputs() {
  std::mt19937 random(2027); // NOLINT(bugprone-random-generator-seed)
  std::vector<Input> all(kItems);
  for (std::size_t index = 0; index < kItems; ++index) {
    Input &in = all[index];
    in.a = index;
    // A product with 1.5 is often halfway, and then a tiny addend decides.
    in.b = index >> 16 == 0 ? 0x3E00 : random();
    in.c = index >> 16 < 2 ? random() & 0x8003 : random();
    // Halfway to the next half, or so near it that a float can't tell.
    const double halfway = (wide(in.a) + wide((in.a + 1) & 0xFFFF)) / 2;
    in.d = index >> 16 == 3 ? std::ldexp(wide(in.a), static_cast<int>(random() % 400) - 200)
                            : halfway * (1 + ((static_cast<int>(index >> 16) - 1) * 0x1p-40));
  }
  return all;
}

TEST(HalfWithoutFloat16, MatchesTheReference) {
  const std::string module = compile(kernelOfAll(), "-O0 --spirv-legal-target=pvc:Float16-");
  ASSERT_EQ(module.find(std::string("\x11\0\2\0\x09\0\0\0", 8)), std::string::npos)
      << "OpCapability Float16 remains";
  const std::vector<Input> all = inputs();
  Buffer data(kItems * sizeof(Input));
  std::memcpy(data.data(), all.data(), data.size());
  std::vector<Buffer> buffers{Buffer(kItems * kCount * 2, 0xA5), data, data};
  runKernel(module, kItems, buffers);

  for (std::size_t index = 0; index < kCount; ++index)
    for (std::size_t item = 0; item < kItems; ++item) {
      std::uint16_t actual = 0;
      std::memcpy(&actual, &buffers[0][2 * ((item * kCount) + index)], 2);
      const Input &in = all[item];
      const Bits expected = kOperations[index].reference(in);
      if (actual != expected && !(half(actual).isNaN() && half(expected).isNaN())) {
        ADD_FAILURE() << kOperations[index].code << std::hex << "\n(" << in.a << ", " << in.b
                      << ", " << in.c << ", " << in.d << ") gave " << actual << ", not "
                      << expected;
        break;
      }
    }
}

} // namespace
} // namespace execution
