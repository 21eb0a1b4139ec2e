// The shortcuts of a check against a target, beside the plain way to the same answer.
#include "fuzz/properties.h"
#include "helpers.h"
#include "module/decorations.h"
#include "module/resources.h"
#include "sample_modules.h"
#include "spirv-legal/matrix.h"

namespace spirv_legal::testing {
namespace {

TEST(FastPaths, NoDecorationIsFilteredOut) {
  std::size_t compared = 0;
  forEachSample([&](const ModuleView &module) {
    for (Instruction global : module.globals()) {
      if (Op::TypeVoid <= global.op() && global.op() <= Op::TypeForwardPointer)
        break;
      const bool isMember = global.is(Op::MemberDecorate);
      if ((!isMember && !global.is(Op::Decorate)) ||
          module.definition(op::Decorate{global}.target()).is(Op::DecorationGroup))
        continue;
      const Decoration kind =
          isMember ? op::MemberDecorate{global}.decoration() : op::Decorate{global}.decoration();
      EXPECT_TRUE(std::ranges::any_of(findDecorated(module, kind), [&](const Decorated &found) {
        return module.offsetOf(found.decoration) == module.offsetOf(global);
      }));
      ++compared;
    }
  });
  EXPECT_GT(compared, 100U);
}

TEST(FastPaths, AllWorkGroupVariablesBoundThoseReached) {
  std::size_t withMemory = 0;
  forEachSample([&](const ModuleView &module) {
    const Constants constants(module);
    const auto all = measureEntryPoints(module, constants, Padding::Standard, Counted::All);
    const auto reached = measureEntryPoints(module, constants, Padding::Standard);
    for (std::size_t i = 0; i < all.size(); ++i) {
      EXPECT_GE(all[i].workGroupMemory.value, reached[i].workGroupMemory.value);
      withMemory += reached[i].workGroupMemory.value > 0;
    }
  });
  EXPECT_GT(withMemory, 0U);
}

TEST(FastPaths, OnlyTheMemoryThatIsReachedCountsAgainstALimit) {
  const std::string text = R"(
    OpCapability Addresses
    OpCapability Kernel
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %main "main" %used
    %u32 = OpTypeInt 32 0
    %pointer = OpTypePointer Workgroup %u32
    %used = OpVariable %pointer Workgroup
    %unused = OpVariable %pointer Workgroup
    %void = OpTypeVoid
    %fn = OpTypeFunction %void
    %main = OpFunction %void None %fn
    %entry = OpLabel
    %value = OpLoad %u32 %used
    OpReturn
    OpFunctionEnd)";
  const Module module(text);
  for (std::uint64_t limit = 0; limit <= 9; ++limit) {
    const Result result =
        module.check({{{.limits = {{spirv_legal::Property::WorkGroupMemory, limit}}}}});
    EXPECT_EQ(result.diagnostics.size(), limit < 4 ? 1U : 0U) << limit;
    if (limit < 4) {
      EXPECT_TRUE(mentions(result.diagnostics.at(0).message, "needs 4 bytes"));
    }
  }
}

TEST(FastPaths, ARowOfTheMatrixIsWhatEachCheckGives) {
  std::vector<MatrixColumn> columns;
  for (const Target &target : targets())
    columns.push_back({"", target});
  // Naming any target of its own makes each cell start afresh.
  const Options afresh{.target = {{extensionListProfile({"all"})}}};
  std::set<Verdict> seen;
  for (const auto &[path, text] : sampleTexts()) {
    const Module module(text);
    const MatrixRow shared = judgeOnEach(path, module, columns);
    const MatrixRow plain = judgeOnEach(path, module, columns, afresh);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const MatrixCell &cell = shared.cells.at(i);
      seen.insert(cell.verdict);
      EXPECT_EQ(cell.verdict == Verdict::Illegal,
                module.check(columns[i].target).status == Status::Illegal)
          << path << " on target " << i;
      EXPECT_TRUE(std::ranges::equal(cell.shortfalls, plain.cells.at(i).shortfalls, {},
                                     &Shortfall::message, &Shortfall::message))
          << path << " on target " << i;
    }
  }
  EXPECT_TRUE(seen.contains(Verdict::Legal) && seen.contains(Verdict::Illegal));
}

} // namespace
} // namespace spirv_legal::testing
