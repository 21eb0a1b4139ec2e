#include "formats/llc_encoder.h"
#include "fuzz/properties.h"
#include "helpers.h"

#include <algorithm>
#include <random>
#include <string>
#include <vector>

namespace spirv_legal::testing {
namespace {

constexpr std::string_view kText = R"(OpCapability Kernel
OpCapability BFloat16ArithmeticINTEL
OpExtension "SPV_KHR_bfloat16"
%1 = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %40 "main" %30
OpExecutionMode %40 LocalSize 8 1 1
OpSource OpenCL_C 200000
OpName %40 ""
OpDecorate %30 LinkageAttributes "größe" Import
OpDecorate %44 FPFastMathMode NotNaN|NotInf
%2 = OpTypeFloat 16 0
%3 = OpTypeFloat 16
%4 = OpTypeFloat 32
%5 = OpTypeFloat 64
%6 = OpTypeInt 8 0
%7 = OpTypeInt 32 1
%8 = OpTypeInt 64 0
%9 = OpTypePointer CrossWorkgroup %4
%10 = OpTypeFunction %4 %8
%11 = OpTypeImage %4 2D 0 0 0 0 Unknown ReadOnly
%20 = OpConstant %2 16256
%21 = OpConstant %3 15360
%22 = OpConstant %4 0.100000001
%23 = OpConstant %4 -0x1p+128
%24 = OpConstant %5 -1.0000000000000001e-05
%25 = OpConstant %5 0x1.8p+1024
%26 = OpConstant %6 255
%27 = OpConstant %7 2147483647
%28 = OpConstant %8 18446744073709551615
%30 = OpVariable %9 CrossWorkgroup
%31 = OpSpecConstantOp %9 InBoundsPtrAccessChain %30 %28
%40 = OpFunction %4 Inline|Pure %10 ; -- Begin function main
%41 = OpFunctionParameter %8
%50 = OpLabel
%42 = OpLoad %4 %30 Volatile|Aligned 4
%43 = OpExtInst %4 %1 vloadn %28 %30 4
%44 = OpExtInst %4 %1 fmax %42 %22
%45 = OpExtInst %4 %1 vstore_half_r %42 %28 %30 RTZ
OpSwitch %41 %51 1 %50 4294967296 %51
%51 = OpLabel
%46 = OpPhi %4 %44 %50 %47 %51
%47 = OpCompositeExtract %4 %43 0 1
OpReturnValue %46
OpFunctionEnd
)";

TEST(LlcEncoder, GivesTheAssemblersWordsAndEachStatement) {
  const EncodedText encoded = encodeLlcText(kText).value_or(EncodedText{});
  EXPECT_EQ(encoded.words, assembledLlcText(kText));
  const Assembly assembly(kText, Dialect::Llc, kLatestVersion);
  ASSERT_EQ(encoded.statements.size(), std::ranges::count(kText, '\n'));
  EXPECT_EQ(assembly.textOf(encoded.statements[32]), "%40 = OpFunction %4 Inline|Pure %10");
}

TEST(LlcEncoder, LeavesErrorsToTheAssembler) {
  EXPECT_FALSE(encodeLlcText("; nothing"));
  for (const char *line : {"OpMemoryModel Physical64 OpenCL", "%2 = OpTypeVoid", "OpTypeVoid",
                           "%60 = OpConstant %6 256", "OpStore %30", "OpName %40 \"open", "OpOdd"})
    EXPECT_FALSE(encodeLlcText(concat(kText, line))) << line;
}

TEST(LlcEncoder, AgreesWithTheAssemblerOnEveryMutantThatItTakes) {
  std::vector<std::string> tokens;
  for (const std::string_view line : split(kText, '\n')) {
    for (const std::string_view token : split(line, ' '))
      tokens.emplace_back(token);
    tokens.emplace_back("\n");
  }
  constexpr std::string_view kOdd[] = {"",         "010",        "-1",       "-0",
                                       "0x10",     "!7",         "%07",      "%x",
                                       "1e39",     "1e-40",      "1.",       "1e",
                                       "65536",    "4294967296", "16777217", "1.00000005960464478",
                                       "0x1p+128", "0x1.8p+128", "\"a\\\"",  "\"a b;\"",
                                       "None"};
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  unsigned taken = 0;
  const auto compare = [&](std::size_t at, std::string_view token) {
    std::vector<std::string> mutant = tokens;
    mutant[at] = token;
    const std::string text = join(mutant, " ");
    if (const std::optional<EncodedText> encoded = encodeLlcText(text)) {
      ++taken;
      EXPECT_TRUE(encoded->words == assembledLlcText(text))
          << tokens[at] << " to " << token << " after " << tokens[at - 1];
    }
  };
  for (std::size_t at = 1; at < tokens.size(); ++at) {
    for (const std::string_view token : kOdd)
      compare(at, token);
    for (int i = 0; i < 10; ++i)
      compare(at, tokens[random() % tokens.size()]);
  }
  EXPECT_GT(taken, 500U);
}

} // namespace
} // namespace spirv_legal::testing
