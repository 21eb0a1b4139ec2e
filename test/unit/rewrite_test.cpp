// The rewriter and the driver, on binaries and on text, with SPIRV-Tools' validator as the judge.
#include "formats/spirv_tools.h"
#include "helpers.h"
#include "transforms/legalize/driver.h"
#include "transforms/legalize/lowering.h"
#include "transforms/rewrite/lanes.h"

namespace spirv_legal::testing {
namespace {

std::string shader(std::string_view annotations, std::string_view globals, std::string_view body) {
  return concat("; Version: 1.4\nOpCapability Shader\nOpCapability Int64\n"
                "OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\" %cell\n"
                "OpExecutionMode %main LocalSize 1 1 1\n",
                annotations,
                "\n%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n"
                "%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1\n%yes = OpConstantTrue %bool\n"
                "%ptr = OpTypePointer Private %uint\n%cell = OpVariable %ptr Private\n",
                globals, "\n%main = OpFunction %void None %fn\n%entry = OpLabel\n", body,
                "\nOpReturn\nOpFunctionEnd\n");
}

constexpr std::string_view kSum = "%sum = OpIAdd %uint %one %one\n";

Instruction firstOf(const ModuleView &module, Op op) {
  for (Instruction instruction : module.instructions())
    if (instruction.is(op))
      return instruction;
  return {};
}

/// Rewrites the text and its binary, and checks that both are valid. Returns the new text.
std::string rewritten(const std::string &text, const std::function<void(Rewrite &)> &change) {
  std::string output;
  for (const std::string &bytes : {assemble(text), text}) {
    const AnalyzedModule input(bytes, std::nullopt);
    Draft draft(input);
    const Target target;
    const Environment environment(draft.module(), draft.analysis().kind, target);
    Rewrite rewrite(draft.subject(), environment, {});
    change(rewrite);
    draft.apply(rewrite.finish());
    draft.write([&](std::span<const std::string_view> pieces) { output = join(pieces, ""); });
    const Document written(output, std::nullopt);
    const auto complaint =
        spirv_tools::validate(written.module().words(), "spv" + written.module().version().str());
    EXPECT_FALSE(complaint) << complaint->message;
  }
  return output;
}

/// Replaces the module's OpIAdd by what `emit` gives for its first operand.
std::string withSumAs(const std::string &text, const std::function<Value(Builder &, Value)> &emit) {
  return rewritten(text, [&](Rewrite &rewrite) {
    const Instruction sum = firstOf(rewrite.module(), Op::IAdd);
    Builder &builder = rewrite.builder();
    builder.moveTo(sum);
    const Value value = emit(builder, {op::IAdd{sum}.operand1(), sum.resultType()});
    builder.emit(Op::CopyObject, value.type, {value.id}, sum.result());
    builder.replace(sum);
  });
}

Value countUp(Builder &builder, Value start) {
  Lanes math(builder, 1);
  return builder.loop({{start}}, [&](std::span<const Value> carried) {
    const Value next = builder.ifElse(
        math.test(Op::IEqual, carried[0], 1), [&] { return math.apply(Op::IMul, carried[0], 2); },
        [&] { return math.apply(Op::IMul, carried[0], 3); });
    return Builder::Iteration{{next}, math.test(Op::UGreaterThan, next, 9)};
  })[0];
}

TEST(Rewriter, SplitsBlocksOfEveryKind) {
  constexpr std::string_view kHead = "OpBranch %head\n%head = OpLabel\n";
  for (const std::string &body :
       {concat(kSum, "OpSelectionMerge %end None\nOpBranchConditional %yes %then %end\n"
                     "%then = OpLabel\nOpBranch %end\n%end = OpLabel\n"
                     "%x = OpPhi %uint %sum %entry %one %then"),
        concat(kHead, "%x = OpPhi %uint %one %entry %sum %head\n", kSum,
               "OpLoopMerge %end %head None\nOpBranchConditional %yes %end %head\n%end = OpLabel"),
        concat(kHead, kSum,
               "OpLoopMerge %end %next None\nOpBranchConditional %yes %a %b\n%a = OpLabel\n"
               "OpBranch %next\n%b = OpLabel\nOpBranch %next\n%next = OpLabel\n"
               "OpBranchConditional %yes %end %head\n%end = OpLabel"),
        concat(kHead, "%x = OpPhi %uint %one %entry %sum %next\n",
               "OpLoopMerge %end %next None\nOpBranch %next\n%next = OpLabel\n", kSum,
               "OpBranchConditional %yes %end %head\n%end = OpLabel")})
    EXPECT_TRUE(mentions(withSumAs(shader("", "", body), countUp), "OpUGreaterThan"));
}

TEST(Rewriter, WritesFunctionsWithLoopsVariablesAndNoResult) {
  const std::string text = withSumAs(shader("", "", kSum), [](Builder &builder, Value one) {
    builder.call("store", builder.voidType(), {}, [&](std::span<const Value>) {
      const Value count = countUp(builder, one);
      builder.emitWithoutResult(Op::Store, {{builder.variable(one.type).id, count.id}});
      return Value{};
    });
    return one;
  });
  EXPECT_TRUE(mentions(text, "OpFunctionCall %void"));
}

TEST(Rewriter, AddsConstantsImportsAndVariables) {
  const std::string text = withSumAs(shader("", "", kSum), [](Builder &builder, Value one) {
    builder.constant(builder.uintType(64, 1), 2, 0x100000002);
    builder.constant(builder.type(Op::TypeInt, {64, 1}), 1, -5);
    const Value global = builder.globalVariable(StorageClass::Private, one.type);
    builder.decorate(global.id, {{toWord(Decoration::RelaxedPrecision)}});
    const Value loaded = builder.emit(Op::Load, one.type, {global.id});
    return builder.emit(Op::ExtInst, one.type,
                        {builder.importSet("GLSL.std.450"), toWord(GLSLStd450::SAbs), loaded.id});
  });
  for (std::string_view part : {" 4294967298\n", " -5\n", "SAbs", "RelaxedPrecision"})
    EXPECT_TRUE(mentions(text, part));
}

TEST(Rewriter, ImportsFunctions) {
  const std::string text =
      withSumAs(kernel("%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1", kSum),
                [](Builder &builder, Value one) {
                  const Id twice = builder.importFunction("twice", one.type, {{one.type}});
                  return builder.emit(Op::FunctionCall, one.type, {twice, one.id});
                });
  EXPECT_TRUE(mentions(text, "\"twice\" Import"));
}

TEST(Rewriter, ChangesTheVersion) {
  auto lower = [](Rewrite &rewrite) { rewrite.builder().setVersion({2}); };
  EXPECT_EQ(rewritten("; Version: 1.5\n" + kernel(""), lower), "; Version: 1.2\n" + kernel(""));
  EXPECT_EQ(rewritten(kernel(""), lower), "; Version: 1.2\n" + kernel(""));
}

TEST(Rewriter, RemovesNamesDecorationsAndInterfaceEntries) {
  const std::string text = rewritten(
      shader("OpName %cell \"c\"\nOpDecorate %cell RelaxedPrecision\n"
             "%group = OpDecorationGroup\nOpGroupDecorate %group %cell %sum",
             "", kSum),
      [](Rewrite &rewrite) {
        Builder &builder = rewrite.builder();
        builder.remove(firstOf(rewrite.module(), Op::Variable));
        builder.retype(firstOf(rewrite.module(), Op::IAdd), builder.type(Op::TypeInt, {32, 1}));
      });
  EXPECT_FALSE(mentions(text, "%cell"));
  EXPECT_FALSE(mentions(text, "OpIAdd %uint"));
  EXPECT_TRUE(mentions(text, "OpGroupDecorate %group %sum"));
}

TEST(Rewriter, MergesTypesThatBecomeEqual) {
  const std::string text = rewritten(
      shader("OpName %float \"f\"",
             "%float = OpTypeFloat 32\n%u2 = OpTypeVector %uint 2\n%f2 = OpTypeVector %float 2\n"
             "%two = OpConstant %float 2\n%pair = OpConstantComposite %f2 %two %two",
             "%bits = OpBitcast %u2 %pair"),
      [](Rewrite &rewrite) {
        const TypeChange change{
            firstOf(rewrite.module(), Op::TypeFloat).result(), Op::TypeInt, {32, 0}};
        Retyping &retyping = rewrite.retype({{change}});
        for (Instruction instruction : rewrite.module().instructions())
          EXPECT_EQ(retyping.update(instruction), "");
      });
  EXPECT_TRUE(mentions(text, "OpConstant %uint 1073741824"));
  EXPECT_TRUE(mentions(text, "OpCopyObject %u2 %pair"));
  EXPECT_FALSE(mentions(text, "%f2"));
}

// Two lowerings for the driver. The first one's new code needs the second.
bool asksForBits(const Subject &, const Requirement &requirement) {
  return asksFor(requirement, {Capability::BitInstructions});
}

void replaceBitInstruction(Rewrite &rewrite, Op from, Op to) {
  rewrite.replaceEachUse([&](Instruction use) -> std::string_view {
    rewrite.builder().emit(to, use.resultType(), {op::BitReverse{use}.base()}, use.result());
    return use.is(from) ? "" : "it is another instruction";
  });
}

void lowerReverse(Rewrite &rewrite) { replaceBitInstruction(rewrite, Op::BitReverse, Op::Not); }
void lowerExtract(Rewrite &rewrite) {
  replaceBitInstruction(rewrite, Op::BitFieldUExtract, Op::BitReverse);
}

constinit const Lowering kReverse{.name = "reverse",
                                  .subject = "bits",
                                  .exactness = Exactness::Exact,
                                  .removes = asksForBits,
                                  .run = lowerReverse};
constinit const Lowering kExtract{.name = "extract",
                                  .subject = "bits",
                                  .exactness = Exactness::Exact,
                                  .removes = asksForBits,
                                  .run = lowerExtract};

class LoweringDriver : public ::testing::Test {
protected:
  LegalizeOutcome run(Support support, std::vector<const Lowering *> lowerings) {
    Profile profile;
    profile.capabilities.others = profile.extensions.others = Support::Supported;
    profile.capabilities.listed[toWord(Capability::BitInstructions)] = support;
    profile.capabilities.listed[toWord(Capability::Shader)] = Support::Unsupported;
    return legalize(draft, {{profile}}, lowerings);
  }

  const std::string text =
      "OpCapability BitInstructions\n" +
      kernel("%uint = OpTypeInt 32 0\n%one = OpConstant %uint 1",
             "%a = OpBitReverse %uint %one\n%b = OpBitFieldUExtract %uint %a %one %one");
  const AnalyzedModule input{text, std::nullopt};
  Draft draft{input};
};

TEST_F(LoweringDriver, LowersNewCodeAndDropsTheDeclaration) {
  const LegalizeOutcome outcome = run(Support::Unsupported, {&kReverse, &kExtract});
  EXPECT_TRUE(outcome.refusals.empty());
  ASSERT_EQ(outcome.applied.size(), 2U);
  EXPECT_EQ(outcome.applied[0].uses, 2U);
  EXPECT_EQ(outcome.applied[1].uses, 1U);
  EXPECT_FALSE(draft.declared().capabilities.contains(Capability::BitInstructions));
}

TEST_F(LoweringDriver, RefusesInTheGivenDraftAndLeavesIt) {
  const LegalizeOutcome outcome = run(Support::Unsupported, {&kReverse});
  ASSERT_EQ(outcome.refusals.size(), 1U);
  EXPECT_EQ(outcome.refusals[0].sources[0].uses,
            std::vector{draft.module().offsetOf(firstOf(draft.module(), Op::BitFieldUExtract))});
  EXPECT_FALSE(draft.wasRewritten());
}

TEST_F(LoweringDriver, LeavesARefusedUseWhoseSupportIsUnknown) {
  EXPECT_TRUE(run(Support::Unknown, {&kReverse}).refusals.empty());
  EXPECT_FALSE(firstOf(draft.module(), Op::BitReverse));
  EXPECT_TRUE(firstOf(draft.module(), Op::BitFieldUExtract));
  EXPECT_TRUE(draft.declared().capabilities.contains(Capability::BitInstructions));
}

TEST_F(LoweringDriver, LeavesALegalModule) {
  EXPECT_TRUE(run(Support::Supported, {&kReverse, &kExtract}).applied.empty());
  EXPECT_EQ(bytesOf(draft.words()), bytesOf(input.document.module().words()));
}

} // namespace
} // namespace spirv_legal::testing
