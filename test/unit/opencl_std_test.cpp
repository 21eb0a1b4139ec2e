// Puts bfloat16 in the result and in each operand of every OpenCL.std instruction in the grammar.
#include "rules/bfloat16.h"
#include "unit/helpers.h"

namespace spirv_legal::testing {
namespace {

/// `place` 0 is the result, and the rest are the operands. Literals are 3, which is the id of %x.
std::string moduleFor(const grammar::Entry &instruction, std::size_t place, std::string_view type,
                      std::string_view scalar) {
  std::string call =
      concat("%r = OpExtInst ", place == 0 ? type : "%f32", " %ocl ", instruction.name());
  std::size_t index = 0;
  for (grammar::OperandSpec spec : instruction.operands()) {
    ++index;
    if (spec.kind == OperandKind::IdRef)
      call += index == place ? " %x" : " %plain";
    else
      call += spec.kind == OperandKind::FPRoundingMode ? " RTN" : " 3";
  }
  return kernel(
      concat("OpName %scalar \"\"\nOpName %x \"\"\n%f32 = OpTypeFloat 32\n%scalar = ", scalar,
             "\n%vector = OpTypeVector %scalar 4\n%pointer = OpTypePointer Function %vector\n"
             "%plain = OpUndef %f32\n%x = OpUndef ",
             type),
      call);
}

/// Whether some diagnostic of the bfloat16 rules points at the call.
bool flagsCall(const std::string &module, std::string_view capability = "") {
  return std::ranges::any_of(process(module).diagnostics, [&](const Diagnostic &diagnostic) {
    return diagnostic.rule.starts_with("bfloat16-") &&
           diagnostic.uses[0].instruction.starts_with("%r = ") &&
           (capability.empty() ||
            (diagnostic.capabilities == std::vector{std::string(capability)} &&
             diagnostic.extensions == std::vector<std::string>{"SPV_INTEL_bfloat16_arithmetic"}));
  });
}

constexpr std::string_view kBFloat16 = "OpTypeFloat 16 BFloat16KHR";

TEST(OpenCLStd, EveryResultAndIdOperandCounts) {
  std::size_t places = 0;
  for (const grammar::Entry &instruction :
       grammar::instructionsOf(InstructionSet::OpenCLStd).entries())
    for (std::size_t place = 0; place <= instruction.operands().size(); ++place) {
      const bool isId = place == 0 || instruction.operands()[place - 1].kind == OperandKind::IdRef;
      SCOPED_TRACE(concat(instruction.name(), " at ", place));
      // No extension allows the integer functions on it.
      const std::string_view capability =
          isIntegerFunction(static_cast<OpenCLStd>(instruction.value)) ? ""
                                                                       : "BFloat16ArithmeticINTEL";
      for (std::string_view type : {"%scalar", "%vector"}) {
        EXPECT_EQ(flagsCall(moduleFor(instruction, place, type, kBFloat16), capability), isId);
        EXPECT_FALSE(flagsCall(moduleFor(instruction, place, type, "OpTypeFloat 16")));
      }
      if (place > 0) {
        EXPECT_EQ(flagsCall(moduleFor(instruction, place, "%pointer", kBFloat16)),
                  isId && instruction.name() != "printf");
      }
      ++places;
    }
  EXPECT_GT(places, 400U);
}

TEST(OpenCLStd, ALiteralThatEqualsABFloat16IdDoesNotCount) {
  const grammar::Entry &load =
      *grammar::instructionsOf(InstructionSet::OpenCLStd).find(toWord(OpenCLStd::Vloadn));
  const std::string module = moduleFor(load, 3, "%scalar", kBFloat16);
  ASSERT_EQ(Document(module, kLatestVersion).module().traits(3), trait::kBFloat16);
  EXPECT_FALSE(flagsCall(module));
}

TEST(OpenCLStd, DebugInformationDoesNotCount) {
  std::string module = kernel(concat("%bf = ", kBFloat16, "\n%x = OpUndef %bf"),
                              "%r = OpExtInst %void %debug DebugValue %x %x %x");
  module.insert(module.find("%ocl"), "%debug = OpExtInstImport \"OpenCL.DebugInfo.100\"\n");
  EXPECT_EQ(rulesIn(process(module)), (std::set<std::string>{"bfloat16-type"}));
}

} // namespace
} // namespace spirv_legal::testing
