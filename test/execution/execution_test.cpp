// Runs legalized kernels on PoCL, and compares every result with a reference.
#include "device.h"
#include "kernel.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <gtest/gtest.h>
#include <random>

namespace execution {
namespace {

using Arguments = std::array<Bits, 3>;

constexpr std::size_t kSeededInputs = std::size_t{1} << 20;
constexpr unsigned char kUnwritten = 0xA5;
// The type and nothing else.
constexpr const char *kWiden = "--spirv-ext=+SPV_KHR_bfloat16 "
                               "--spirv-legal-target=bmg:SPV_KHR_bfloat16+:BFloat16DotProductKHR-";
constexpr Bits kSign = 0x8000;
constexpr Bits kSpecials[] = {0x0000, 0x0001, 0x0002, 0x007F, 0x0080, 0x0081, 0x1F80,
                              0x3F00, 0x3F7F, 0x3F80, 0x3F81, 0x3FC0, 0x4000, 0x5F80,
                              0x7F00, 0x7F7F, 0x7F80, 0x7F81, 0x7FC0, 0x7FFF};

Bits randomArgument(std::mt19937_64 &random, char type, bool isTame) {
  if (type == 'e')
    return static_cast<std::uint32_t>(static_cast<int>(random() % 601) - 300);
  if (isTame)
    return 0x3E00 + (random() % 0x280);
  const Bits bits = random() >> (64 - 8 * widthOf(type));
  // Halfway cases are the ones that tell rounding rules apart.
  return widthOf(type) == 4 && random() % 2 ? (bits & ~Bits{0xFFFF}) | (0x7FFF + (random() % 3))
                                            : bits;
}

std::vector<Arguments> inputsFor(const Operation &operation) {
  const std::string types = operation.signature.substr(1);
  std::vector<Arguments> inputs;
  if ((types == "b" || types == "s") && !operation.needsTameInputs) {
    for (Bits bits = 0; bits <= 0xFFFF; ++bits)
      inputs.push_back({bits});
    return inputs;
  }
  std::mt19937_64 random(2027); // NOLINT(bugprone-random-generator-seed)
  for (std::size_t i = 0; i < kSeededInputs; ++i) {
    Arguments &arguments = inputs.emplace_back();
    for (std::size_t at = 0; at < types.size(); ++at)
      arguments[at] = randomArgument(random, types[at], operation.needsTameInputs);
    // Operands of like size exercise rounding; those far apart mostly don't.
    if (types.starts_with("bb") && !operation.needsTameInputs && i % 2)
      arguments[types.size() - 1] =
          ((types == "bbb" ? arguments[0] + arguments[1] - 0x3F80 : arguments[0]) +
           (random() % 0x1000) - 0x800 + (random() & kSign)) &
          0xFFFF;
  }
  if (operation.needsTameInputs)
    return inputs;

  constexpr std::size_t kSigned = 2 * std::size(kSpecials);
  for (std::size_t combination = 0; combination < kSigned * kSigned * kSigned; ++combination) {
    Arguments &arguments = inputs.emplace_back(inputs[combination]);
    for (std::size_t at = 0, rest = combination; at < types.size(); ++at, rest /= kSigned) {
      const Bits special = kSpecials[rest % kSigned / 2] | (rest % 2 ? kSign : 0);
      if (types[at] == 'b' || types[at] == 'f')
        arguments[at] = types[at] == 'b' ? special : (special << 16) | (arguments[at] & 0xFFFF);
    }
  }
  return inputs;
}

bool isNan(Bits bits, char type) {
  if (type == 'd')
    return std::isnan(std::bit_cast<double>(bits));
  return (type == 'b' || type == 'f') && std::isnan(std::bit_cast<float>(static_cast<std::uint32_t>(
                                             type == 'b' ? bits << 16 : bits)));
}

bool agrees(const Operation &operation, Bits actual, Bits expected) {
  const char type = operation.signature[0];
  if (actual == expected || operation.accuracy == Accuracy::SameBits)
    return actual == expected;
  if (isNan(actual, type) || isNan(expected, type))
    return isNan(actual, type) && isNan(expected, type);
  auto rank = [](Bits bits) { return static_cast<int>(bits & ~kSign) * (bits & kSign ? -1 : 1); };
  return type == 'b' && operation.accuracy != Accuracy::Exact &&
         std::abs(rank(actual) - rank(expected)) <=
             (operation.accuracy == Accuracy::OneUlp ? 1 : 0);
}

std::vector<Bits> run(const Operation &operation, const std::vector<Arguments> &inputs,
                      unsigned lanes, const std::string &flags) {
  const unsigned resultWidth = widthOf(operation.signature[0]);
  std::vector<Buffer> buffers(6, Buffer(inputs.size() * 8));
  buffers[0].assign(inputs.size() * resultWidth, kUnwritten);
  for (std::size_t at = 1; at < operation.signature.size(); ++at) {
    const unsigned width = widthOf(operation.signature[at]);
    for (std::size_t i = 0; i < inputs.size(); ++i)
      std::memcpy(&buffers[at][i * width], &inputs[i][at - 1], width);
  }
  runKernel(compile(kernelFor(operation, lanes), flags), inputs.size() / lanes, buffers);
  EXPECT_LT(std::ranges::count(buffers[0], kUnwritten), std::ssize(buffers[0]) / 2)
      << "the kernel wrote nothing";

  std::vector<Bits> results(inputs.size());
  for (std::size_t i = 0; i < inputs.size(); ++i)
    std::memcpy(&results[i], &buffers[0][i * resultWidth], resultWidth);
  return results;
}

class Execution : public testing::TestWithParam<Operation> {};

TEST_P(Execution, MatchesTheReference) {
  const Operation &operation = GetParam();
  const std::vector<Arguments> inputs = inputsFor(operation);
  std::vector<Bits> expected;
  expected.reserve(inputs.size());
  for (const auto &[a, b, c] : inputs)
    expected.push_back(operation.reference(a, b, c));

  for (const std::string flags : {kWiden, ""})
    for (unsigned lanes : {1, 4}) {
      if ((lanes > 1 && operation.isScalarOnly) ||
          (flags == kWiden && lanes > operation.mostWidenedLanes))
        continue;
      const std::vector<Bits> actual = run(operation, inputs, lanes, flags);
      std::ostringstream examples;
      std::size_t wrong = 0;
      for (std::size_t i = 0; i < inputs.size(); ++i)
        if (!agrees(operation, actual[i], expected[i]) && ++wrong <= 3)
          examples << std::hex << "\n  (" << inputs[i][0] << ", " << inputs[i][1] << ", "
                   << inputs[i][2] << ") gave " << actual[i] << ", not " << expected[i];
      EXPECT_EQ(wrong, 0U) << (flags.empty() ? "erased" : "widened") << ", lanes: " << lanes
                           << examples.str();
    }
}

INSTANTIATE_TEST_SUITE_P(BFloat16, Execution, testing::ValuesIn(operations()),
                         [](const auto &info) { return info.param.name; });

} // namespace

} // namespace execution
