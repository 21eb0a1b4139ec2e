// Runs a kernel on PoCL after its version is lowered to 1.0.
#include "device.h"

#include <cstring>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <unistd.h>

namespace execution {
namespace {

/// Each work-item writes its distance from the sixth cell, or 100 if it has that one.
constexpr const char *kModule = R"(; Version: 1.5
OpCapability Addresses
OpCapability Kernel
OpCapability Int64
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %run "run" %ids
OpDecorate %ids BuiltIn GlobalInvocationId
%void = OpTypeVoid
%bool = OpTypeBool
%u32 = OpTypeInt 32 0
%u64 = OpTypeInt 64 0
%halves = OpTypeVector %u32 2
%u64x3 = OpTypeVector %u64 3
%Box = OpTypeStruct %u32
%five = OpConstant %u64 5
%hundred = OpConstant %u32 100
%input = OpTypePointer Input %u64x3
%global = OpTypePointer CrossWorkgroup %u32
%private = OpTypePointer Function %u32
%signature = OpTypeFunction %void %global
%ids = OpVariable %input Input
%run = OpFunction %void None %signature
%cells = OpFunctionParameter %global
%entry = OpLabel
%local = OpVariable %private Function
%all = OpLoad %u64x3 %ids
%id = OpCompositeExtract %u64 %all 0
%own = OpPtrAccessChain %global %cells %id
%sixth = OpPtrAccessChain %global %cells %five
%isSixth = OpPtrEqual %bool %own %sixth
%distance = OpPtrDiff %u32 %own %sixth
%first = OpCompositeConstruct %Box %hundred
%second = OpCompositeConstruct %Box %distance
%box = OpSelect %Box %isSixth %first %second
%value = OpCompositeExtract %u32 %box 0
OpStore %local %value
%address = OpBitcast %halves %own
%again = OpBitcast %global %address
OpCopyMemory %again %local Aligned 4 Volatile
OpReturn
OpFunctionEnd
)";

std::string lowered() {
  namespace fs = std::filesystem;
  const fs::path tool = fs::path(PLUGIN).parent_path().parent_path() / "bin/spirv-legal";
  const fs::path assembler = fs::path(LLC).parent_path() / "spirv-as";
  const fs::path file =
      fs::temp_directory_path() / ("spirv-legal-version-" + std::to_string(getpid()) + ".spv");
  const std::string quoted = "'" + file.string() + "'";
  std::ofstream(file) << kModule;
  const std::string command = "'" + assembler.string() + "' --target-env spv1.5 " + quoted +
                              " -o " + quoted + " && '" + tool.string() +
                              "' --legalize --target-env=spv1.0 --in-place " + quoted;
  EXPECT_EQ(std::system(command.c_str()), 0); // NOLINT(bugprone-command-processor)
  std::string module = (std::ostringstream() << std::ifstream(file).rdbuf()).str();
  fs::remove(file);
  return module;
}

TEST(Version, PointersAndSelectsGiveTheSameResults) {
  constexpr int kItems = 16;
  const std::string module = lowered();
  ASSERT_EQ(module.substr(4, 4), std::string("\0\0\1\0", 4));
  std::vector<Buffer> buffers{Buffer(kItems * sizeof(int), 0xA5)};
  runKernel(module, kItems, buffers);
  for (int id = 0; id < kItems; ++id) {
    int result = 0;
    std::memcpy(&result, &buffers[0][id * sizeof(int)], sizeof(int));
    EXPECT_EQ(result, id == 5 ? 100 : id - 5);
  }
}

} // namespace
} // namespace execution
