// Runs the lowerings of integer and bit instructions on PoCL, against references on the host.
#include "device.h"
#include "kernel.h"

#include <llvm/ADT/APInt.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <filesystem>
#include <format>
#include <fstream>
#include <gtest/gtest.h>
#include <random>
#include <unistd.h>

namespace execution {
namespace {

using llvm::APInt;
using Vector = std::array<Bits, 4>;
constexpr unsigned kWidths[] = {8, 16, 32, 64};

struct Inputs {
  Vector a, b, c;
};

struct Case {
  /// Computes %@r, where @ makes a name the case's own. %a8x4 is `a` cut to four lanes of 8 bits,
  /// %i8x4 is its type, %id is the work-item and %n5 is 5.
  std::string code;
  unsigned width, lanes;
  /// Nothing where the result is undefined.
  std::function<std::optional<Bits>(std::span<const Inputs>, unsigned item, unsigned lane)>
      expected;
};

std::string shape(unsigned width, unsigned lanes) { return std::format("{}x{}", width, lanes); }
APInt cut(Bits bits, unsigned width) { return APInt(64, bits).zextOrTrunc(width); }

std::string moduleFor(const std::vector<Case> &cases) {
  std::string text = R"(OpCapability Addresses
OpCapability Kernel
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %run "run" %globalId %maxSize
OpDecorate %globalId BuiltIn GlobalInvocationId
OpDecorate %maxSize BuiltIn SubgroupMaxSize
)";
  for (unsigned width : kWidths)
    text += std::format("%i{0}x1 = OpTypeInt {0} 0\n%i{0}x4 = OpTypeVector %i{0}x1 4\n", width);
  for (unsigned number = 0; number <= 256; ++number)
    text += std::format("%n{0} = OpConstant %i32x1 {0}\n", number);
  text += std::format("%cases = OpConstant %i32x1 {}\n", cases.size());
  text += R"(%specialized = OpSpecConstant %i32x1 0xCA
%float = OpTypeFloat 32
%void = OpTypeVoid
%size3 = OpTypeVector %i64x1 3
%size3In = OpTypePointer Input %size3
%wordIn = OpTypePointer Input %i32x1
%row = OpTypePointer CrossWorkgroup %i64x4
%signature = OpTypeFunction %void %row %row
%globalId = OpVariable %size3In Input
%maxSize = OpVariable %wordIn Input
%run = OpFunction %void None %signature
%out = OpFunctionParameter %row
%in = OpFunctionParameter %row
%entry = OpLabel
%ids = OpLoad %size3 %globalId
%wideId = OpCompositeExtract %i64x1 %ids 0
%id = OpUConvert %i32x1 %wideId
%firstIn = OpIMul %i32x1 %id %n3
%firstOut = OpIMul %i32x1 %id %cases
)";
  for (char name : {'a', 'b', 'c'}) {
    text += std::format("%{0}i = OpIAdd %i32x1 %firstIn %n{1}\n"
                        "%{0}p = OpPtrAccessChain %row %in %{0}i\n%{0}64x4 = OpLoad %i64x4 %{0}p\n",
                        name, name - 'a');
    for (unsigned width : kWidths) {
      if (width != 64)
        text += std::format("%{0}{1}x4 = OpUConvert %i{1}x4 %{0}64x4\n", name, width);
      text += std::format("%{0}{1}x1 = OpCompositeExtract %i{1}x1 %{0}{1}x4 0\n", name, width);
    }
  }
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case &one = cases[index];
    const std::string code =
        one.code +
        std::format("\n%@wide = {} %i64x{} %@r\n%@all = {}\n%@i = OpIAdd %i32x1 %firstOut %n{}\n"
                    "%@p = OpPtrAccessChain %row %out %@i\nOpStore %@p %@all\n",
                    one.width == 64 ? "OpCopyObject" : "OpUConvert", one.lanes,
                    one.lanes == 4 ? "OpCopyObject %i64x4 %@wide"
                                   : "OpCompositeConstruct %i64x4 %@wide %@wide %@wide %@wide",
                    index);
    for (char letter : code)
      text += letter == '@' ? std::format("case{}_", index) : std::string(1, letter);
  }
  return text + "OpReturn\nOpFunctionEnd\n";
}

/// For a target without extensions, and so without any of the instructions under test.
std::string legalized(const std::string &assembly) {
  namespace fs = std::filesystem;
  const fs::path file = fs::temp_directory_path() / std::format("spirv-legal-bits-{}", getpid());
  std::ofstream(file) << assembly;
  const std::string command = std::format(
      "'{0}/bin/spirv-legal' --legalize --spirv-ext= --target-env=spv1.3 --in-place "
      "'{2}' && '{1}/spirv-as' --target-env spv1.3 '{2}' -o '{2}' && '{1}/spirv-val' '{2}'",
      fs::path(PLUGIN).parent_path().parent_path().string(), fs::path(LLC).parent_path().string(),
      file.string());
  EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
  std::string binary = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  fs::remove(file);
  return binary;
}

/// Half of the values lie at the limits of some width.
std::vector<Inputs> randomInputs(unsigned items) {
  std::mt19937_64 random(items);
  std::vector<Inputs> all(items);
  for (Inputs &inputs : all)
    for (Vector *vector : {&inputs.a, &inputs.b, &inputs.c})
      for (Bits &bits : *vector) {
        const Bits limit = (random() % 2) << (kWidths[random() % 4] - 1);
        const Bits nearLimit = limit + (random() % 5) - 2;
        bits = random() % 2 ? random() : nearLimit;
      }
  return all;
}

std::vector<Vector> resultsOf(const std::string &module, std::span<const Inputs> inputs,
                              std::size_t cases) {
  std::vector<Vector> results(inputs.size() * cases);
  std::vector buffers{Buffer(results.size() * sizeof(Vector)), Buffer(inputs.size_bytes())};
  std::memcpy(buffers[1].data(), inputs.data(), inputs.size_bytes());
  runKernel(module, inputs.size(), buffers);
  std::memcpy(results.data(), buffers[0].data(), buffers[0].size());
  return results;
}

void check(const std::vector<Case> &cases, const std::vector<Inputs> &inputs) {
  const std::vector results = resultsOf(legalized(moduleFor(cases)), inputs, cases.size());
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case &one = cases[index];
    unsigned defined = 0;
    for (unsigned item = 0; item < inputs.size(); ++item)
      for (unsigned lane = 0; lane < one.lanes; ++lane)
        if (const std::optional expected = one.expected(inputs, item, lane)) {
          ++defined;
          ASSERT_EQ(results[(item * cases.size()) + index][lane], *expected)
              << one.code << "\nitem " << item << ", lane " << lane;
        }
    EXPECT_GT(defined, 0U) << one.code;
  }
}

/// An `input` width of 0 stands for packed bytes.
Case dotCase(const std::string &signs, bool accumulates, unsigned input, unsigned width) {
  auto expected = [=](std::span<const Inputs> all, unsigned item, unsigned) -> std::optional<Bits> {
    constexpr unsigned kExact = 132;
    const bool isSigned = signs != "U";
    auto component = [&](const Vector &vector, unsigned lane, bool extendsSign) {
      const APInt bits = input ? cut(vector[lane], input) : cut(vector[0] >> (8 * lane), 8);
      return extendsSign ? bits.sext(kExact) : bits.zext(kExact);
    };
    APInt sum(kExact, 0);
    for (unsigned lane = 0; lane < 4; ++lane) {
      sum += component(all[item].a, lane, isSigned) * component(all[item].b, lane, signs == "S");
      if (accumulates && !(isSigned ? sum.isSignedIntN(width) : sum.isIntN(width)))
        return std::nullopt;
    }
    const APInt dot = sum.trunc(width);
    const APInt accumulator = cut(accumulates ? all[item].c[0] : 0, width);
    return (isSigned ? dot.sadd_sat(accumulator) : dot.uadd_sat(accumulator)).getZExtValue();
  };
  return {std::format("%@r = Op{0}Dot{1} %i{2}x1 %a{3} %b{3} {4} {5}", signs,
                      accumulates ? "AccSat" : "", width, input ? shape(input, 4) : "32x1",
                      accumulates ? "%c" + shape(width, 1) : "",
                      input ? "" : "PackedVectorFormat4x8Bit"),
          width, 1, expected};
}

TEST(IntegerInstructions, DotProducts) {
  std::vector<Case> cases;
  for (const char *signs : {"S", "U", "SU"})
    for (bool accumulates : {false, true})
      for (unsigned width : kWidths)
        for (unsigned input : {0U, 8U, 16U, 32U, 64U})
          if (input <= width)
            cases.push_back(dotCase(signs, accumulates, input, width));
  std::vector inputs = randomInputs(1024);
  // Small factors, so that the narrow saturating forms are defined often enough.
  for (unsigned item = 0; item < 256; ++item)
    for (Vector *vector : {&inputs[item].a, &inputs[item].b})
      for (Bits &bits : *vector)
        bits &= item % 2 ? 0x03030303 : 3;
  check(cases, inputs);
}

/// The work-items go through every offset and count, from an empty field to a full one.
Case fieldCase(const std::string &kind, unsigned width, unsigned lanes) {
  auto expected = [=](std::span<const Inputs> all, unsigned item, unsigned lane) -> Bits {
    const unsigned count = item % (width + 1);
    const unsigned offset = item / (width + 1) % (width + 1 - count);
    APInt base = cut(all[item].a[lane], width);
    if (count == 0)
      return kind == "Insert" ? base.getZExtValue() : 0;
    const APInt field = base.extractBits(count, offset);
    base.insertBits(cut(all[item].b[lane], count), offset);
    if (kind == "Insert")
      return base.getZExtValue();
    return (kind == "SExtract" ? field.sext(width) : field).getZExtValue();
  };
  return {std::format("%@count = OpUMod %i32x1 %id %n{0}\n%@rest = OpUDiv %i32x1 %id %n{0}\n"
                      "%@room = OpISub %i32x1 %n{0} %@count\n%@at = OpUMod %i32x1 %@rest %@room\n"
                      "%@r = OpBitField{1} %i{2} %a{2} {3} %@at %@count",
                      width + 1, kind, shape(width, lanes),
                      kind == "Insert" ? "%b" + shape(width, lanes) : ""),
          width, lanes, expected};
}

TEST(IntegerInstructions, BitFields) {
  std::vector<Case> cases;
  for (const char *kind : {"Insert", "SExtract", "UExtract"})
    for (unsigned width : kWidths)
      for (unsigned lanes : {1U, 4U})
        cases.push_back(fieldCase(kind, width, lanes));
  check(cases, randomInputs(65 * 80));
}

TEST(IntegerInstructions, Reversals) {
  std::vector<Case> cases;
  for (unsigned width : kWidths)
    for (unsigned lanes : {1U, 4U})
      cases.push_back({std::format("%@r = OpBitReverse %i{0} %a{0}", shape(width, lanes)), width,
                       lanes, [=](auto all, unsigned item, unsigned lane) {
                         return cut(all[item].a[lane], width).reverseBits().getZExtValue();
                       }});
  std::vector inputs = randomInputs(1 << 16);
  for (Bits item = 0; item < inputs.size(); ++item)
    inputs[item].a[0] = (inputs[item].a[0] << 16) | item;
  check(cases, inputs);
}

Case ternaryCase(const std::string &tableId, unsigned table, unsigned width, unsigned lanes) {
  return {std::format("%@r = OpBitwiseFunctionINTEL %i{0} %a{0} %b{0} %c{0} {1}",
                      shape(width, lanes), tableId),
          width, lanes, [=](auto all, unsigned item, unsigned lane) {
            Bits result = 0;
            for (unsigned bit = 0; bit < width; ++bit) {
              auto of = [&](const Vector &vector) { return (vector[lane] >> bit) & 1; };
              const Bits entry = of(all[item].a) + (2 * of(all[item].b)) + (4 * of(all[item].c));
              result |= Bits{(table >> entry) & 1} << bit;
            }
            return result;
          }};
}

TEST(IntegerInstructions, EveryTernaryFunction) {
  std::vector cases{ternaryCase("%specialized", 0xCA, 16, 4)};
  for (unsigned table = 0; table < 256; ++table)
    cases.push_back(
        ternaryCase(std::format("%n{}", table), table, kWidths[table % 4], table % 5 ? 1 : 4));
  check(cases, randomInputs(32));
}

TEST(IntegerInstructions, Rotations) {
  const std::vector inputs = randomInputs(64);
  const Case readSize{"%@r = OpLoad %i32x1 %maxSize", 32, 1, {}};
  const Bits subGroup = resultsOf(legalized(moduleFor({readSize})), inputs, 1)[0][0];
  ASSERT_GE(subGroup, 4U);
  std::vector<Case> cases;
  for (unsigned cluster : {0U, 1U, 4U})
    for (unsigned delta : {0U, 3U, 37U})
      cases.push_back({std::format("%@r = OpGroupNonUniformRotateKHR %i32x1 %n3 %a32x1 %n{} {}",
                                   delta, cluster ? std::format("%n{}", cluster) : ""),
                       32, 1, [=](auto all, unsigned item, unsigned) {
                         const Bits size = cluster ? cluster : subGroup;
                         return all[(item / size * size) + ((item + delta) % size)].a[0] & ~0U;
                       }});
  check(cases, inputs);
}

TEST(IntegerInstructions, FmaRoundsOnce) {
  auto real = [](Bits bits) { return std::bit_cast<float>(static_cast<std::uint32_t>(bits)); };
  std::vector inputs = randomInputs(256);
  // The result is the product's rounding error, which is 0 if it rounds twice.
  for (auto &[a, b, c] : inputs) {
    a[0] = 0x3F800000 | (a[0] & 0x7FFFFF);
    b[0] = 0x3F800000 | (b[0] & 0x7FFFFF);
    c[0] = std::bit_cast<std::uint32_t>(-(real(a[0]) * real(b[0])));
  }
  check({{"%@a = OpBitcast %float %a32x1\n%@b = OpBitcast %float %b32x1\n"
          "%@c = OpBitcast %float %c32x1\n%@f = OpFmaKHR %float %@a %@b %@c\n"
          "%@r = OpBitcast %i32x1 %@f",
          32, 1,
          [&](auto all, unsigned item, unsigned) -> Bits {
            const auto &[a, b, c] = all[item];
            return std::bit_cast<std::uint32_t>(std::fma(real(a[0]), real(b[0]), real(c[0])));
          }}},
        inputs);
}

} // namespace
} // namespace execution
