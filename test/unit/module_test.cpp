#include "spirv-legal/module.h"
#include "spirv-legal/report.h"
#include "unit/helpers.h"

#include <future>

namespace spirv_legal::testing {
namespace {

using Names = std::vector<std::string>;

constexpr std::string_view kTwoKernels = R"(; Version: 1.2
OpCapability Addresses
OpCapability Kernel
OpCapability Float64
OpCapability Int16
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %narrow "narrow"
OpEntryPoint Kernel %wide "wide"
%void = OpTypeVoid
%u16 = OpTypeInt 16 0
%f64 = OpTypeFloat 64
%fn = OpTypeFunction %void
%short = OpConstant %u16 1
%double = OpConstant %f64 1
%narrow = OpFunction %void None %fn
%1 = OpLabel
%a = OpIAdd %u16 %short %short
OpReturn
OpFunctionEnd
%wide = OpFunction %void None %fn
%2 = OpLabel
%b = OpFAdd %f64 %double %double
OpReturn
OpFunctionEnd
)";

Target withoutDouble() { return {{Catalog().resolve("dg2")}}; }

TEST(Module, OutlivesTheBytesThatItWasGiven) {
  const Module copy = [] { return Module(std::string(kTwoKernels)); }();
  EXPECT_EQ(copy.entryPoints(), (Names{"narrow", "wide"}));
  EXPECT_EQ(copy.version(), Version{2});
  EXPECT_EQ(copy.transform({Pass::Fix}).output, kTwoKernels);
}

TEST(Module, ThrowsAtBadInputAndUnknownNames) {
  EXPECT_THROW(Module("OpNonsense"), Error);
  EXPECT_THROW((void)Module::borrowing(kTwoKernels).requirements("absent"), Error);
}

TEST(Module, AnErrorNamesItsUsesAndEntryPoints) {
  const Result result = Module::borrowing(kTwoKernels).check(withoutDouble());
  ASSERT_EQ(result.diagnostics.size(), 1U);
  const Diagnostic &error = result.diagnostics[0];
  EXPECT_EQ(error.entryPoints, Names{"wide"});
  ASSERT_EQ(error.uses.size(), 2U);
  EXPECT_EQ(error.uses[1].operation, "OpFAdd");
  EXPECT_EQ(error.uses[1].function, "wide");
  ASSERT_EQ(error.remedies.size(), 1U);
  EXPECT_TRUE(std::holds_alternative<remedy::DropEntryPoints>(error.remedies[0]));
}

TEST(Module, AnEntryPointNeedsWhatItWouldAlone) {
  const Module module = Module::borrowing(kTwoKernels);
  const std::vector<EntryPointResources> entryPoints = module.requirements().entryPoints;
  ASSERT_EQ(entryPoints.size(), 2U);
  EXPECT_EQ(entryPoints[0].capabilities, (Names{"Addresses", "Kernel", "Int16"}));
  EXPECT_EQ(entryPoints[1].capabilities, (Names{"Addresses", "Kernel", "Float64"}));
  for (const EntryPointResources &entryPoint : entryPoints) {
    Names alone;
    for (const NeededDeclaration &need : module.requirements(entryPoint.name).needs)
      alone.push_back(need.name);
    EXPECT_EQ(alone, entryPoint.capabilities);
  }
}

TEST(Module, GivesManyThreadsTheAnswersThatItGivesOne) {
  auto ask = [](const Module &module) {
    const NamedResult results[] = {
        {"check", module.process({.target = withoutDouble(), .reportRequirements = true})},
        {"drop", module.transform({Pass::DropUnsupported}, withoutDouble())}};
    return renderJson(results) + results[1].result.output;
  };
  const std::string expected = ask(Module::borrowing(kTwoKernels));
  const Module shared = Module::borrowing(kTwoKernels);
  std::vector<std::future<std::string>> answers(8);
  for (std::future<std::string> &answer : answers)
    answer = std::async(std::launch::async, ask, shared);
  for (std::future<std::string> &answer : answers)
    EXPECT_EQ(answer.get(), expected);
}

TEST(Module, ARuleOfOneFeatureHoldsThoughAnotherDeviceLacksThatFeature) {
  const Module module(R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %u32 = OpTypeInt 32 0
    %device = OpConstant %u32 1
    %semantics = OpConstant %u32 72
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %main = OpFunction %void None %fn
    %entry = OpLabel
    OpMemoryBarrier %device %semantics
    OpReturn
    OpFunctionEnd)");
  const Profile without{.name = "old", .api = "vulkan", .features = {{}, Support::Unsupported}};
  Profile with = without;
  with.features.listed["vulkanMemoryModel"] = Support::Supported;
  EXPECT_EQ(module.check({{without}}).status, Status::Legal);
  EXPECT_EQ(module.check({{with}}).status, Status::Illegal);
  EXPECT_EQ(module.check({{without, with}}).status, Status::Illegal);
}

} // namespace
} // namespace spirv_legal::testing
