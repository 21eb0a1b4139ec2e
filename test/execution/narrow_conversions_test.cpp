// Runs the lowered conversions of 8-bit floats, and Intel's, on PoCL against APFloat.
#include "device.h"
#include "reference.h"

#include <llvm/ADT/APSInt.h>

#include <cmath>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <map>
#include <random>
#include <sstream>
#include <unistd.h>

namespace execution {
namespace {

constexpr unsigned kInputs = 65536;

struct Type {
  std::string name;
  unsigned width;
  /// Null for an integer.
  const llvm::fltSemantics *semantics = nullptr;
};

const Type kE4M3{"e4m3", 8, &APFloat::Float8E4M3FN()};
const Type kE5M2{"e5m2", 8, &APFloat::Float8E5M2()};
const Type kHalf{"f16", 16, &APFloat::IEEEhalf()};
const Type kFloat{"f32", 32, &APFloat::IEEEsingle()};
const Type kDouble{"f64", 64, &APFloat::IEEEdouble()};
const Type kBFloat16Bits{"u16", 16, &APFloat::BFloat()};

Type integer(unsigned width) { return {"u" + std::to_string(width), width}; }

struct Mode {
  std::string name;
  APFloat::roundingMode rounding = kNearest;
};

const Mode kModes[] = {{"RTE"},
                       {"RTZ", APFloat::rmTowardZero},
                       {"RTP", APFloat::rmTowardPositive},
                       {"RTN", APFloat::rmTowardNegative}};

struct Conversion {
  std::string op;
  Type from, to;
  Mode mode = {};
  bool saturates = false;
};

APFloat valueOf(const Type &type, Bits bits) {
  return {*type.semantics, llvm::APInt(64, bits).trunc(type.width)};
}

/// Every value of up to 16 bits. Of wider ones, ties and their neighbours, and random bits.
std::vector<Bits> inputsOf(const Type &type) {
  std::mt19937_64 random(type.width); // NOLINT(bugprone-random-generator-seed)
  std::vector<Bits> inputs(kInputs);
  for (unsigned index = 0; index < kInputs; ++index) {
    const Bits nudge = Bits{index % 3} - 1;
    if (type.width <= 16)
      inputs[index] = index;
    else if (!type.semantics)
      inputs[index] = (random() >> (random() % 64)) ^ (index % 2 ? ~Bits{0} : 0);
    else if (index < 3 * 16384) // Floats with 5 bits of fraction.
      inputs[index] = bitsOf(converted(bf((index / 3) << 2), *type.semantics)) + nudge;
    else if (index < 3 * 18432) // Ties of bfloat16 and TF32, in a float.
      inputs[index] = (random() << (index % 2 ? 12 : 15)) + nudge;
    else
      inputs[index] = random();
  }
  return inputs;
}

/// SPV_EXT_float8 gives one result for all that is out of range, in whichever way it is rounded.
APFloat roundedToFloat8(const Conversion &conversion, const APFloat &exact) {
  const llvm::fltSemantics &to = *conversion.to.semantics;
  APFloat result = converted(exact, to, conversion.mode.rounding);
  const double firstBeyond = &to == kE4M3.semantics ? 480 : 65536;
  if (exact.isNaN() || (result.isFinite() && std::abs(exact.convertToDouble()) < firstBeyond))
    return result;
  if (conversion.saturates)
    return APFloat::getLargest(to, exact.isNegative());
  return &to == kE4M3.semantics ? APFloat::getNaN(to) : APFloat::getInf(to, exact.isNegative());
}

/// Nothing where the result is undefined.
std::optional<Bits> expectedOf(const Conversion &conversion, Bits input) {
  const auto &[op, from, to, mode, saturates] = conversion;
  APFloat exact = from.semantics ? valueOf(from, input) : APFloat(0.0);
  if (!from.semantics)
    exact.convertFromAPInt(llvm::APInt(64, input).trunc(from.width), op == "ConvertSToF", kNearest);
  if (!to.semantics) {
    llvm::APSInt result(to.width, op == "ConvertFToU");
    bool isExact = false;
    if (exact.convertToInteger(result, APFloat::rmTowardZero, &isExact) == APFloat::opInvalidOp)
      return std::nullopt;
    return result.getZExtValue();
  }
  if (op == "RoundFToTF32INTEL")
    exact = converted(exact, APFloat::FloatTF32());
  return bitsOf(to.width == 8 ? roundedToFloat8(conversion, exact)
                              : converted(exact, *to.semantics, mode.rounding));
}

/// A kernel `run(out, in)` with a row of 64-bit integers in each buffer for each conversion.
std::string assemblyFor(const std::vector<Conversion> &conversions, unsigned lanes) {
  std::ostringstream decorations;
  std::ostringstream globals;
  std::ostringstream code;
  const std::string type = lanes == 1 ? " %" : " %v";
  for (const char *name : {"u8", "u16", "u32", "u64", "e4m3", "e5m2", "f16", "f32", "f64"})
    if (lanes > 1)
      globals << "%v" << name << " = OpTypeVector %" << name << ' ' << lanes << '\n';
  for (std::size_t row = 0; row < conversions.size(); ++row) {
    const auto &[op, from, to, mode, saturates] = conversions[row];
    const std::string id = " %r" + std::to_string(row);
    if (!mode.name.empty())
      decorations << "OpDecorate" << id << " FPRoundingMode " << mode.name << '\n';
    if (saturates)
      decorations << "OpDecorate" << id << " SaturatedToLargestFloat8NormalConversionEXT\n";
    globals << id << "start = OpConstant %u64 " << row * kInputs / lanes << '\n';
    auto resize = [](const Type &one) { return one.width == 64 ? "CopyObject" : "UConvert"; };
    auto cast = [](const Type &one) { return one.name[0] == 'u' ? "CopyObject" : "Bitcast"; };
    code << id << "at = OpIAdd %u64 %item" << id << "start\n"
         << id << "in = OpPtrAccessChain %pointer %in" << id << "at\n"
         << id << "a = OpLoad" << type << "u64" << id << "in\n"
         << id << "b = Op" << resize(from) << type << 'u' << from.width << id << "a\n"
         << id << "c = Op" << cast(from) << type << from.name << id << "b\n"
         << id << " = Op" << op << type << to.name << id << "c\n"
         << id << "d = Op" << cast(to) << type << 'u' << to.width << id << '\n'
         << id << "e = Op" << resize(to) << type << "u64" << id << "d\n"
         << id << "out = OpPtrAccessChain %pointer %out" << id << "at\n"
         << "OpStore" << id << "out" << id << "e\n";
  }
  return R"(; Version: 1.2
OpCapability Addresses
OpCapability Kernel
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability Float8EXT
OpCapability BFloat16ConversionINTEL
OpCapability TensorFloat32RoundingINTEL
OpExtension "SPV_EXT_float8"
OpExtension "SPV_INTEL_bfloat16_conversion"
OpExtension "SPV_INTEL_tensor_float32_conversion"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %run "run" %ids
OpDecorate %ids BuiltIn GlobalInvocationId
OpDecorate %ids Constant
)" + decorations.str() +
         R"(%void = OpTypeVoid
%e4m3 = OpTypeFloat 8 Float8E4M3EXT
%u8 = OpTypeInt 8 0
%u16 = OpTypeInt 16 0
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%e5m2 = OpTypeFloat 8 Float8E5M2EXT
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%triple = OpTypeVector %u64 3
%input = OpTypePointer Input %triple
)" + globals.str() +
         "%pointer = OpTypePointer CrossWorkgroup" + type + R"(u64
%signature = OpTypeFunction %void %pointer %pointer
%ids = OpVariable %input Input
%run = OpFunction %void None %signature
%out = OpFunctionParameter %pointer
%in = OpFunctionParameter %pointer
%entry = OpLabel
%items = OpLoad %triple %ids
%item = OpCompositeExtract %u64 %items 0
)" + code.str() +
         "OpReturn\nOpFunctionEnd\n";
}

std::string legalized(const std::string &assembly) {
  namespace fs = std::filesystem;
  const std::string tool = fs::path(PLUGIN).parent_path().parent_path() / "bin/spirv-legal";
  const std::string assembler = fs::path(LLC).parent_path() / "spirv-as";
  const std::string file =
      fs::temp_directory_path() / ("spirv-legal-narrow-" + std::to_string(getpid()));
  std::ofstream(file) << assembly;
  const std::string command = "'" + tool + "' --legalize --spirv-ext= --in-place '" + file +
                              "' && '" + assembler + "' --target-env spv1.2 '" + file + "' -o '" +
                              file + "'";
  EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
  std::string module = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  fs::remove(file);
  return module;
}

void check(const std::vector<Conversion> &conversions, unsigned lanes) {
  std::map<std::string, std::vector<Bits>> inputs;
  constexpr std::size_t kRowBytes = kInputs * sizeof(Bits);
  std::vector<Buffer> buffers(2, Buffer(conversions.size() * kRowBytes));
  for (std::size_t row = 0; row < conversions.size(); ++row) {
    std::vector<Bits> &values = inputs[conversions[row].from.name];
    if (values.empty())
      values = inputsOf(conversions[row].from);
    std::memcpy(&buffers[1][row * kRowBytes], values.data(), kRowBytes);
  }
  runKernel(legalized(assemblyFor(conversions, lanes)), kInputs / lanes, buffers);

  std::vector<Bits> results(kInputs);
  for (std::size_t row = 0; row < conversions.size(); ++row) {
    const auto &[op, from, to, mode, saturates] = conversions[row];
    const std::vector<Bits> &values = inputs[from.name];
    std::memcpy(results.data(), &buffers[0][row * kRowBytes], kRowBytes);
    for (unsigned index = 0; index < (from.width == 8 ? 256 : kInputs); ++index) {
      const std::optional<Bits> expected = expectedOf(conversions[row], values[index]);
      if (!expected || *expected == results[index] ||
          (to.semantics && valueOf(to, *expected).isNaN() && valueOf(to, results[index]).isNaN()))
        continue;
      ADD_FAILURE() << op << " from " << from.name << " to " << to.name << ' ' << mode.name
                    << (saturates ? " saturated" : "") << std::hex << ": " << values[index]
                    << " gives " << results[index] << ", not " << *expected;
      break;
    }
  }
}

TEST(NarrowConversions, FloatsRoundOnceToFloat8InEveryMode) {
  std::vector<Conversion> conversions;
  for (const Type &from : {kHalf, kFloat, kDouble})
    for (const Type &to : {kE4M3, kE5M2})
      for (const Mode &mode : kModes)
        for (bool saturates : {false, true})
          conversions.push_back({"FConvert", from, to, mode, saturates});
  // PoCL converts halves only as scalars.
  for (const Type &from : {kE4M3, kE5M2})
    conversions.push_back({"FConvert", from, kHalf});
  check(conversions, 1);
}

TEST(NarrowConversions, VectorsConvertToAndFromFloatsAndIntegers) {
  std::vector<Conversion> conversions;
  for (const auto &[narrow, other] : {std::pair(kE4M3, kE5M2), {kE5M2, kE4M3}}) {
    for (const Type &real : {other, kFloat, kDouble}) {
      conversions.push_back({"FConvert", narrow, real});
      conversions.push_back({"FConvert", real, narrow, kModes[1], true});
    }
    for (unsigned width : {8, 16, 32, 64}) {
      conversions.push_back({"ConvertFToS", narrow, integer(width)});
      conversions.push_back({"ConvertFToU", narrow, integer(width)});
      conversions.push_back({"ConvertSToF", integer(width), narrow});
      conversions.push_back({"ConvertUToF", integer(width), narrow, kModes[2], true});
    }
  }
  check(conversions, 2);
}

TEST(NarrowConversions, IntelConversionsNeedNoExtension) {
  for (unsigned lanes : {1, 4})
    check({{"ConvertBF16ToFINTEL", kBFloat16Bits, kFloat},
           {"ConvertFToBF16INTEL", kFloat, kBFloat16Bits},
           {"ConvertFToBF16INTEL", kFloat, kBFloat16Bits, kModes[3]},
           {"RoundFToTF32INTEL", kFloat, kFloat}},
          lanes);
}

} // namespace
} // namespace execution
