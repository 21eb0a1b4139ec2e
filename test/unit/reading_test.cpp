// Input in every form, and input that can't be read.
#include "containers/embedded.h"
#include "fuzz/properties.h"
#include "spirv-legal/limits.h"
#include "unit/helpers.h"

namespace spirv_legal::testing {
namespace {

constexpr Word kMemoryModel = firstWord(Op::MemoryModel, 3);

std::string causeFor(std::string_view input) {
  const Result result = process(input);
  EXPECT_EQ(result.status, Status::Unreadable);
  return result.diagnostics.empty() ? "" : result.diagnostics[0].message;
}

std::string fix(std::string_view input) { return process(input, {.passes = {Pass::Fix}}).output; }

TEST(Reading, NamesWhatIsWrongWithABinary) {
  EXPECT_TRUE(mentions(causeFor(""), "empty"));
  EXPECT_TRUE(mentions(causeFor("BC\xC0\xDE...."), "LLVM bitcode"));
  EXPECT_TRUE(mentions(causeFor("define void @f() { ret void }"), "LLVM IR"));
  EXPECT_TRUE(mentions(causeFor("\xFF\xFEO"), "UTF-16"));
  EXPECT_TRUE(mentions(causeFor({"\xFF\xFE\0\0O\0\0\0", 8}), "UTF-32"));
  EXPECT_TRUE(mentions(causeFor("\x1F\x8B\x08"), "gzip"));
  EXPECT_TRUE(mentions(causeFor("version https://git-lfs.github.com/spec/v1\n"), "Git LFS"));
  EXPECT_TRUE(mentions(causeFor("00000000: 0302 2307 0000 0100  ..#.....\n"), "offsets"));
  EXPECT_TRUE(mentions(causeFor(assemble(kernel("")) + "\n"), "ends in a line feed"));
  EXPECT_TRUE(mentions(causeFor("OpNop\rOpNop\r"), "carriage return"));
  EXPECT_TRUE(mentions(causeFor("\033[32mOpNop\033[0m\n"), "colour codes"));
  EXPECT_TRUE(mentions(causeFor(binary({toWord(Op::Load)})), "word count of zero"));
  EXPECT_TRUE(mentions(causeFor(binary({firstWord(Op::Load, 2), 1})), "too few"));
  EXPECT_TRUE(mentions(causeFor(binary({}, 0xFFFFFFFF)), "id bound 4294967295 is above the limit"));
  EXPECT_TRUE(mentions(causeFor(binary({}, 1, {7})), "unsupported SPIR-V version"));
  EXPECT_TRUE(
      mentions(causeFor(binary({firstWord(Op::TypeVoid, 2), 7}, 7)), "outside the id bound"));
  EXPECT_TRUE(
      mentions(causeFor(binary({firstWord(Op::TypeVoid, 2), 7, firstWord(Op::TypeBool, 2), 7})),
               "defined twice"));
}

TEST(Reading, RefusesEveryTruncationOfAKernel) {
  const std::string whole = assemble(readFile(SOURCE_DIR "/examples/fabs.spvasm"));
  for (std::size_t size = 1; size < whole.size(); ++size) {
    const Result result = process(whole.substr(0, size));
    // Cut straight after the memory model, it is a whole module with nothing in it.
    if (result.status != Status::Unreadable)
      EXPECT_EQ(rulesIn(result), std::set<std::string>{"linkage"}) << size;
    else
      EXPECT_TRUE(mentions(result.diagnostics[0].message, "truncated")) << size;
  }
}

TEST(Reading, RefusesAModuleCutAfterAWholeFunction) {
  const std::string later =
      "%later = OpFunction %void None %fn\n%l = OpLabel\nOpReturn\nOpFunctionEnd\n";
  for (const std::string &first :
       {kernel("", "%r = OpFunctionCall %void %later"), kernel("OpName %later \"later\""),
        kernel("OpDecorate %later LinkageAttributes \"later\" Export")}) {
    EXPECT_EQ(process(first + later).status, Status::Legal) << first;
    EXPECT_TRUE(mentions(causeFor(first), "truncated"));
    const std::string whole = assemble(first + later);
    EXPECT_TRUE(
        mentions(causeFor(whole.substr(0, whole.size() - (9 * sizeof(Word)))), "never defined"));
  }
  // An instruction that we don't know may define the id.
  EXPECT_EQ(process(kernel("OpName %x \"x\"\nOpUnknown(60000, 2) %x")).status, Status::Legal);
  EXPECT_EQ(process(kernel("OpName %x \"x\"\nOpUnknown(60000, 2) %y")).status, Status::Unreadable);
}

TEST(Reading, SaysWhenAFileHoldsTwoModules) {
  const std::string text = kernel("");
  const std::string module = assemble(text);
  std::string dump;
  for (unsigned char byte : module)
    dump += hex(byte, 2) + " ";
  for (const std::string &both :
       {text + text, dump + dump, module + module, module + withOtherByteOrder(module),
        concat(module, std::string(12, '\0'), module)})
    EXPECT_TRUE(mentions(causeFor(both), "more than one module"));
}

TEST(Reading, AssumesAVersionOnlyWhereNobodyGaveOne) {
  const std::string text = kernel("");
  const Document assumed(text, {});
  EXPECT_TRUE(assumed.module().isVersionAssumed());
  EXPECT_TRUE(Document(assumed, Patch(assumed.module())).module().isVersionAssumed());
  EXPECT_FALSE(Document(text, kLatestVersion).module().isVersionAssumed());
  EXPECT_FALSE(Document("; Version: 1.2\n" + text, {}).module().isVersionAssumed());
  EXPECT_FALSE(Document(assemble(text), {}).module().isVersionAssumed());
}

TEST(Reading, EncodesTheConstantsOfMicroscalingTypes) {
  struct Case {
    std::string_view type, literal;
    Word bits;
  };
  for (auto [type, literal, bits] :
       std::initializer_list<Case>{{"4 Float4E2M1EXT", "0.5", 0x1},
                                   {"4 Float4E2M1EXT", "-1.9", 0xB},
                                   {"4 Float4E2M1EXT", "6", 0x7},
                                   {"4 Float4E2M1EXT", "-0.0", 0x8},
                                   {"6 Float6E2M3EXT", "0.4", 0x03},
                                   {"6 Float6E2M3EXT", "0x1.fp0", 0x0F},
                                   {"6 Float6E2M3EXT", "7.5", 0x1F},
                                   {"6 Float6E3M2EXT", "0.07", 0x01},
                                   {"6 Float6E3M2EXT", "-28", 0x3F},
                                   {"8 Float8UnsignedE8M0EXT", "0x1p-20", 0x6B},
                                   {"8 MXInt8EXT", "-0x1p+0", 0xC0},
                                   {"8 MXInt8EXT", "1.5", 0x60}}) {
    const std::string text =
        kernel(concat("%t = OpTypeFloat ", type, "\n%c = OpConstant %t ", literal));
    EXPECT_EQ(Document(text, {}).module().definition(3)[3], bits) << type << " " << literal;
  }
  EXPECT_TRUE(mentions(causeFor(kernel("%t = OpTypeFloat 4 Float4E2M1EXT\n%c = OpConstant %t one")),
                       "not valid"));
}

TEST(Reading, TakesInstructionSetsThatSpirvToolsLacks) {
  const std::string text =
      "%arm = OpExtInstImport \"Arm.ExperimentalMLOperations.1\"\n"
      "%debug = OpExtInstImport \"NonSemantic.Graph.DebugInfo.1\"\nOpMemoryModel Logical Vulkan\n"
      "%void = OpTypeVoid\n%a = OpExtInst %void %arm CALL 7 %void\n%b = OpExtInst %void %debug "
      "DebugTensor %a";
  const Document document(text, {});
  std::vector<std::string_view> sets;
  std::vector<Word> numbers;
  for (Instruction instruction : document.module().instructions()) {
    if (instruction.is(Op::ExtInstImport))
      sets.push_back(instruction.string(2));
    if (instruction.isExtInst())
      numbers.push_back(instruction[4]);
  }
  EXPECT_EQ(sets, (std::vector<std::string_view>{"Arm.ExperimentalMLOperations.1",
                                                 "NonSemantic.Graph.DebugInfo.1"}));
  EXPECT_EQ(numbers, (std::vector<Word>{0, 3}));
}

TEST(Reading, TakesAnUntypedAccessChainInAConstant) {
  const std::string text = kernel("%t = OpTypeUntypedPointerKHR CrossWorkgroup\n%p = OpUndef %t\n"
                                  "%c = OpSpecConstantOp %t UntypedAccessChainKHR %t %p");
  EXPECT_EQ(Document(text, {}).module().definition(4).as<Op>(3), Op::UntypedAccessChainKHR);
}

TEST(Reading, SwitchesOnTheResultOfAnInstructionThatSpirvToolsLacks) {
  const std::string text = kernel(
      "%long = OpTypeInt 64 1\n%x = OpUndef %long",
      "%y = OpPredicatedLoadINTEL %long %x %x %x\nOpSwitch %y %next -2 %next\n%next = OpLabel");
  const Document document(text, {});
  std::vector<Word> literal;
  for (Instruction instruction : document.module().instructions())
    if (instruction.is(Op::Switch))
      literal = {instruction[3], instruction[4]};
  EXPECT_EQ(literal, (std::vector<Word>{0xFFFFFFFE, 0xFFFFFFFF}));
}

TEST(Reading, FollowsTheOverlayWhereItCorrectsTheGrammar) {
  const std::string text = kernel(
      "%int = OpTypeInt 32 0\n%x = OpUndef %int",
      "OpCompositeConstructContinuedINTEL %x %x\nOpHitObjectRecordFromQueryEXT %x %x %x %x %x");
  EXPECT_FALSE(rulesIn(process(text)).contains("unreadable"));
  EXPECT_FALSE(rulesIn(process(text)).contains("unknown-operand"));
  EXPECT_EQ(grammar::withImplied({Capability::Int64ImageEXT}),
            (CapabilitySet{Capability::Int64, Capability::Int64ImageEXT}));
}

TEST(Reading, RefusesCyclicAndTooDeepTypes) {
  EXPECT_TRUE(mentions(causeFor(kernel("%self = OpTypeStruct %self")), "cyclic"));
  EXPECT_TRUE(mentions(causeFor(kernel("%a = OpTypeStruct %b\n%b = OpTypeStruct %a")), "cyclic"));
  EXPECT_TRUE(mentions(causeFor(kernel("OpTypeForwardPointer %a Function\n%b = OpTypeRuntimeArray "
                                       "%a\n%a = OpTypeRuntimeArray %b")),
                       "cyclic"));
  EXPECT_EQ(process(kernel("OpTypeForwardPointer %next CrossWorkgroup\n%node = OpTypeStruct %next\n"
                           "%next = OpTypePointer CrossWorkgroup %node"))
                .status,
            Status::Legal);
  std::string nested = "%t0 = OpTypeInt 32 0\n";
  for (unsigned depth = 1; depth <= kMaxTypeDepth; ++depth)
    nested += concat("%t", depth, " = OpTypeStruct %t", depth - 1, "\n");
  EXPECT_EQ(process(kernel(nested)).status, Status::Legal);
  EXPECT_TRUE(mentions(causeFor(kernel(concat(nested, "%more = OpTypeStruct %t", kMaxTypeDepth))),
                       "nested deeper"));
}

TEST(Reading, TakesSparseIdsUpToTheLimit) {
  const Result result = process(
      binary({kMemoryModel, 0, 2, firstWord(Op::TypeFloat, 3), kMaxIdBound - 1, 64}, kMaxIdBound));
  EXPECT_TRUE(rulesIn(result).contains("type-width"));
}

TEST(Reading, KeepsTheByteOrderAndTakesUnalignedBytes) {
  const std::string module = assemble(kernel("%double = OpTypeFloat 64"));
  ASSERT_EQ(fix(module).size(), module.size() + 8);
  EXPECT_EQ(fix(withOtherByteOrder(module)), withOtherByteOrder(fix(module)));
  const std::string shifted = " " + module;
  EXPECT_EQ(fix(std::string_view(shifted).substr(1)), fix(module));
}

TEST(Reading, TakesHexDumpsAndWritesThemBack) {
  const std::string module = assemble(kernel("%double = OpTypeFloat 64"));
  const Document document(module, {});
  std::string words;
  std::string bytes;
  std::string pairs;
  for (Word word : document.module().words())
    words += hex(word) + ",\r\n";
  for (unsigned char byte : module) {
    bytes += hex(byte).substr(1) + " ";
    pairs += hex(byte, 2).substr(2);
  }
  for (const std::string &dump : {words, bytes, pairs}) {
    EXPECT_EQ(rulesIn(process(dump)), std::set<std::string>{"type-width"}) << dump;
    EXPECT_TRUE(fix(dump).starts_with("0x"));
    EXPECT_EQ(assemble(fix(dump)), fix(module));
  }
  EXPECT_TRUE(mentions(causeFor(words + "0xZZ"), "'0xZZ'"));
}

TEST(Reading, FindsModulesInStringLiterals) {
  auto arraysIn = [](const std::string &text) {
    std::vector<std::string> found;
    containers::forEachArray(text, [&](const std::string &name, const std::string &bytes) {
      found.push_back(name + "=" + bytes);
    });
    return found;
  };
  const std::string start = R"(const char a[] = "\x03\2#\a" /* more */ "0123456789abcdef)";
  EXPECT_EQ(arraysIn(start + R"(\1011\x41" "1\"\\\n\)" + "\n" + R"(z", b[] = "text";)"),
            std::vector<std::string>{"a=\x03\x02#\a0123456789abcdefA1A1\"\\\nz"});
  EXPECT_TRUE(arraysIn(R"(if (!memcmp(p, "\x03\x02\x23\x07", 4)) puts("\q");)").empty());
  for (const char *end : {R"(\x100";)", R"(\q";)", R"(\x";)", "\n;", "\\"})
    EXPECT_TRUE(mentions(errorFrom([&] { arraysIn(start + end); }), "'a' holds the string")) << end;
}

TEST(Reading, ReadsLlcConstantsAsBits) {
  const std::string text =
      "\tOpMemoryModel Physical64 OpenCL\n\t%1 = OpTypeFloat 16 0\n\t%2 = OpTypeFloat 16\n"
      "\t%3 = OpConstant %1 16256\n\t%4 = OpConstant %2 65535\n\tOpName %3 \"a\\\"\n\tOpName %4 "
      "\"b\\n\\\"\"\n";
  const Document document(text, {});
  EXPECT_EQ(document.module().definition(3)[3], 0x3F80U);
  EXPECT_EQ(document.module().definition(4)[3], 0xFFFFU);
  std::vector<std::string_view> names;
  for (Instruction instruction : document.module().instructions())
    if (instruction.is(Op::Name))
      names.push_back(instruction.string(2));
  EXPECT_EQ(names, (std::vector<std::string_view>{"a\\", "b\\n\""}));
}

TEST(Reading, TakesEveryNameThatSpirvToolsLacks) {
  const Document document(
      kernel("%f = OpTypeFloat 32\n%token = OpTypeTokenINTEL\n%x = OpUndef %f",
             "%y = OpFSigmoidINTEL %f %x\nOpPredicatedStoreINTEL %x %y %x Aligned|Volatile 4\n"
             "OpControlBarrierWaitEXT %x %x %x"),
      {});
  std::string printed;
  for (Instruction instruction : document.module().from(document.module().firstFunction()))
    printed += printInstruction(document.module(), instruction, Dialect::Display,
                                [](Id id) { return concat(id); }) +
               "\n";
  EXPECT_TRUE(mentions(printed, "%9 = OpFSigmoidINTEL %2 %4\nOpPredicatedStoreINTEL %4 %9 %4 "
                                "Volatile|Aligned 4\nOpControlBarrierWait"));
}

TEST(Printing, SpellsEveryBFloat16AndHalfConstantExactly) {
  for (std::string_view type : {"OpTypeFloat 16 BFloat16KHR", "OpTypeFloat 16"}) {
    std::string constants = concat("%t = ", type, "\n");
    for (Word bits = 0; bits <= 0xFFFF; bits += 13)
      constants += concat("%c", bits, " = OpConstant %t !", bits, "\n");
    const std::string module = assemble(kernel(constants));
    const Document document(module, {});
    std::string text;
    for (Instruction instruction : document.module().instructions())
      text += printInstruction(document.module(), instruction, Dialect::Assembler,
                               [](Id id) { return concat(id); }) +
              "\n";
    EXPECT_TRUE(assemble(text) == module) << type;
  }
}

TEST(TextPatch, FollowsTheFilesOwnLayout) {
  const std::string rest = "OpMemoryModel Logical OpenCL";
  EXPECT_EQ(fix("\xEF\xBB\xBF" + rest),
            "\xEF\xBB\xBFOpCapability Linkage\nOpCapability Kernel\n" + rest);
  EXPECT_EQ(fix("; top\r\n\tOpCapability Kernel ; why\r\n; model\r\n" + rest),
            "; top\r\n\tOpCapability Kernel ; why\r\n\tOpCapability Linkage\r\n; model\r\n" + rest);
  EXPECT_EQ(fix("OpCapability Kernel " + rest),
            "OpCapability Kernel\nOpCapability Linkage\n " + rest);
  EXPECT_EQ(process("OpCapability Kernel\n  OpCapability\n Int64 ; spare\nOpCapability Linkage "
                    "OpCapability Int8\n" +
                        rest,
                    {.passes = {Pass::Trim}})
                .output,
            "OpCapability Kernel\nOpCapability Linkage \n" + rest);
}

} // namespace
} // namespace spirv_legal::testing
