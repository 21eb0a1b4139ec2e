// The assembler lays out the words, so it judges the generated accessors.
#include "grammar/extended_accessors.h"
#include "module/types.h"
#include "unit/helpers.h"

namespace spirv_legal::testing {
namespace {

Instruction first(const Document &document, Op op) {
  for (Instruction instruction : document.module().instructions())
    if (instruction.is(op))
      return instruction;
  ADD_FAILURE() << "no " << grammar::nameOf(op);
  return {};
}

class Accessors : public ::testing::Test {
protected:
  [[nodiscard]] Id idOf(Op op) const { return first(document, op).result(); }

  const std::string text = kernel(R"(
    OpEntryPoint Kernel %main "12345678" %global
    OpDecorate %global Alignment 16
    %int = OpTypeInt 64 1
    %float = OpTypeFloat 32
    %pointer = OpTypePointer CrossWorkgroup %int
    %big = OpConstant %int 0x200000001
    %null = OpConstantNull %int
    %global = OpVariable %pointer CrossWorkgroup)",
                                  R"(
    %undef = OpUndef %float
    OpAtomicStore %global %null %null %big
    OpStore %global %big Aligned 8
    %loaded = OpLoad %int %global
    %fraction = OpExtInst %float %ocl frexp %undef %global)");
  const Document document{text, kLatestVersion};
};

TEST_F(Accessors, ReadIdsLiteralsAndEnumerants) {
  const op::AtomicStore store{first(document, Op::AtomicStore)};
  EXPECT_EQ(store.pointer(), idOf(Op::Variable));
  EXPECT_EQ(store.semantics(), idOf(Op::ConstantNull));
  EXPECT_EQ(store.value(), idOf(Op::Constant));
  EXPECT_EQ(op::TypeInt{first(document, Op::TypeInt)}.width(), 64U);
  EXPECT_EQ(pointerStorage(first(document, Op::TypePointer)), StorageClass::CrossWorkgroup);
  EXPECT_EQ(constantValue(document.module(), store.value()), 0x200000001U);
}

TEST_F(Accessors, FindOperandsAfterAStringThatFillsItsWords) {
  const op::EntryPoint entryPoint{first(document, Op::EntryPoint)};
  EXPECT_EQ(entryPoint.name(), "12345678");
  ASSERT_EQ(entryPoint.interfaces().size(), 1U);
  EXPECT_EQ(entryPoint.interfaces().front(), idOf(Op::Variable));
}

TEST_F(Accessors, TellOptionalOperandsAndReadTheirParameters) {
  const op::Store store{first(document, Op::Store)};
  EXPECT_TRUE(store.hasMemoryAccess());
  EXPECT_EQ(store.memoryAccess(), MemoryAccess::Aligned);
  EXPECT_EQ(store.parameter(0), 8U);
  EXPECT_EQ(op::Decorate{first(document, Op::Decorate)}.parameter(0), 16U);

  const op::Load load{first(document, Op::Load)};
  EXPECT_FALSE(load.hasMemoryAccess());
  EXPECT_TRUE(load.parameters().empty());
}

TEST_F(Accessors, ReadExtendedInstructions) {
  const Instruction call = first(document, Op::ExtInst);
  EXPECT_EQ(extendedSetOf(document.module(), call), InstructionSet::OpenCLStd);
  EXPECT_EQ(extendedOp<OpenCLStd>(call), OpenCLStd::Frexp);
  EXPECT_EQ(opencl_std::Frexp{call}.x(), idOf(Op::Undef));
  EXPECT_EQ(opencl_std::Frexp{call}.exp(), idOf(Op::Variable));
}

TEST_F(Accessors, StopAtTheEndOfATruncatedInstruction) {
  const std::vector<Word> words{firstWord(Op::EntryPoint, 2), 6, 7, 0x41, 9};
  const op::EntryPoint entryPoint{Instruction(words.data())};
  EXPECT_EQ(entryPoint.executionModel(), ExecutionModel::Kernel);
  EXPECT_EQ(entryPoint.entryPoint(), 0U);
  EXPECT_EQ(entryPoint.name(), "");
  EXPECT_TRUE(entryPoint.interfaces().empty());
}

} // namespace
} // namespace spirv_legal::testing
