#include "containers/embedded.h"
#include "helpers.h"

#include <algorithm>
#include <random>
#include <tuple>

namespace spirv_legal::testing {
namespace {

using namespace containers;

class Memory : public Source {
public:
  explicit Memory(std::string_view bytes) : bytes_(bytes) {}
  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }
  void read(std::uint64_t offset, std::span<char> into) const override {
    ASSERT_LE(offset + into.size(), size());
    bytes_.copy(into.data(), into.size(), offset);
    bytesRead += into.size();
    largestRead = std::max(largestRead, into.size());
  }

  mutable std::size_t bytesRead = 0, largestRead = 0;

private:
  std::string_view bytes_;
};

using Found = std::vector<std::tuple<std::uint64_t, std::uint64_t, bool>>;
using Arrays = std::vector<std::pair<std::string, std::string>>;

Found modulesIn(const Memory &memory) {
  Found found;
  forEachEmbeddedModule(memory, {0, memory.size()}, [&](Extent module, bool isWhole) {
    found.emplace_back(module.offset, module.size, isWhole);
  });
  return found;
}
Found modulesIn(std::string_view bytes) { return modulesIn(Memory(bytes)); }

Arrays arraysIn(std::string_view text) {
  Arrays arrays;
  forEachArray(text, [&](std::string name, std::string bytes) {
    arrays.emplace_back(std::move(name), std::move(bytes));
  });
  return arrays;
}

std::string raw(const std::vector<Word> &words) { return std::string(bytesOf(words)); }
Word head(Op op, Word count) { return (count << 16) | static_cast<Word>(op); }

std::string swapped(std::string bytes) {
  for (auto word = bytes.begin(); word != bytes.end(); word += 4)
    std::reverse(word, word + 4);
  return bytes;
}

std::string withoutFunctions() {
  return assemble("OpCapability Linkage\nOpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                  "OpName %one \"one\"\n%int = OpTypeInt 32 0\n%one = OpConstant %int 1\n");
}

TEST(Embedded, FindsTheEndWhateverFollows) {
  const std::string withNote =
      assemble("OpCapability Linkage\nOpExtension \"SPV_KHR_non_semantic_info\"\n"
               "%set = OpExtInstImport \"NonSemantic.Note\"\nOpMemoryModel Logical GLSL450\n"
               "%void = OpTypeVoid\n%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n"
               "%entry = OpLabel\nOpReturn\nOpFunctionEnd\n%note = OpExtInst %void %set 1\n");
  for (const std::string &module : {assemble(kernel("")), withoutFunctions(), withNote})
    for (const std::string &tail :
         {std::string(), std::string(64, '\0'), module.substr(20), raw({kMagicNumber}),
          raw({head(Op::FunctionEnd, 1)}), raw({head(Op::TypeVoid, 2), 1}),
          raw({head(Op::Nop, 1), 0x0002FFF0, 0}), raw({head(Op::Capability, 2), 1})})
      for (std::size_t shift = 0; shift < 4; ++shift) {
        const std::string bytes = concat(std::string(shift, '\3'), module, tail);
        EXPECT_EQ(modulesIn(bytes), (Found{{shift, module.size(), true}}));
        EXPECT_EQ(moduleSizeAt(Memory(bytes), {shift, bytes.size() - shift}), module.size());
      }
}

TEST(Embedded, FindsNeighboursInEitherByteOrderAcrossChunks) {
  const std::string module = assemble(kernel(""));
  const std::size_t size = module.size();
  for (std::size_t gap = 65500; gap < 65600; ++gap)
    EXPECT_EQ(modulesIn(concat(std::string(gap, 'x'), swapped(module), module)),
              (Found{{gap, size, true}, {gap + size, size, true}}));
}

TEST(Embedded, TakesNoStrayMagicNumber) {
  for (const std::string &bytes : {raw({kMagicNumber}), binary({}), binary({0, 0, 0}),
                                   binary({head(Op::Capability, 2), 1, 0, 0})}) {
    EXPECT_EQ(modulesIn(bytes), Found{});
    EXPECT_FALSE(moduleSizeAt(Memory(bytes), {0, bytes.size()}));
  }
}

TEST(Embedded, GoesPastUnknownOpcodes) {
  const std::string module = assemble(kernel(""));
  const std::string unknown = raw({0x0003FFF0, 0, 0});
  const std::size_t function = module.find(raw({head(Op::Function, 5)}));
  for (const std::size_t at : {std::size_t{28}, function, module.size() - 4}) {
    const std::string longer = std::string(module).insert(at, unknown);
    EXPECT_EQ(modulesIn(longer + unknown), (Found{{0, longer.size(), true}}));
  }
}

TEST(Embedded, ReportsACutModuleAndFindsTheNext) {
  const std::string module = assemble("OpCapability Shader\nOpMemoryModel Logical GLSL450\n"
                                      "OpEntryPoint GLCompute %f \"f\"\n%void = OpTypeVoid\n"
                                      "%fn = OpTypeFunction %void\n%f = OpFunction %void None %fn\n"
                                      "%entry = OpLabel\nOpReturn\nOpFunctionEnd\n");
  for (std::size_t size = 28; size < module.size(); ++size) {
    const Found found = modulesIn(module.substr(0, size) + module);
    ASSERT_FALSE(found.empty());
    EXPECT_EQ(found.back(), std::make_tuple(size, module.size(), true));
    if (size >= 40) {
      ASSERT_EQ(found.size(), 2U) << size;
      EXPECT_FALSE(std::get<bool>(found[0])) << size;
    }
  }
}

TEST(Embedded, ReadsPlausibleHeadersAFewTimesAndInPieces) {
  std::string bytes;
  while (bytes.size() < (1U << 20))
    bytes += binary({head(Op::Capability, 2), 1, 0xFFFFFFF0}, ~0U);
  const Memory memory(bytes);
  EXPECT_EQ(modulesIn(memory), Found{});
  EXPECT_LT(memory.bytesRead, 3 * bytes.size());
  EXPECT_LT(memory.largestRead, bytes.size() / 2);
}

TEST(Embedded, FindsAModuleAfterAnyMutant) {
  const std::string module = assemble(kernel("%double = OpTypeFloat 64"));
  for (unsigned seed = 0; seed < 2000; ++seed) {
    std::mt19937 random(seed);
    std::string mutant = module.substr(0, module.size() - (random() % 16));
    for (unsigned count = 0; count < 3; ++count)
      mutant[random() % mutant.size()] = static_cast<char>(random());
    const Found found = modulesIn(mutant + module);
    ASSERT_FALSE(found.empty()) << seed;
    EXPECT_EQ(found.back(), std::make_tuple(mutant.size(), module.size(), true)) << seed;
    EXPECT_LE(found.size(), 2U) << seed;
  }
}

TEST(CText, ReadsEveryFormOfArray) {
  for (const std::string_view text : {
           "\t// 1115.0.0\n\t #pragma once\nconst uint32_t a[] = {\n\t0x07230203,0x00010000\n};",
           "unsigned char a[] = {\n  0x03, 0x02, 0x23, 0x07, 0, 0, 1, 0\n};\nunsigned a_len = 8;",
           "\xEF\xBB\xBF#include <a's.h>\r\nint a[2] = {119734787u, /* }\" */ 65536UL, // {\r\n};",
           "#if 0\n; it's {1}\n#if 1\n#endif\n/*\n#endif\nconst BYTE a[] = {3,2,35,7,0,0,1,0};",
           "namespace n { constexpr std::array<uint32_t, 2> a{{0x0723'0203, 0200000}}; }",
           "auto a = std::to_array<uint32_t>({UINT32_C(0x07230203), (uint32_t)0x10000});",
           "std::vector<uint32_t> a({0x07230203, static_cast<uint32_t>(65536)});",
           "alignas(4) char a[] __attribute__((used)) = {'\\3', '\\x02', '#', '\\a', 0, 0, 1, 0};",
           "[[maybe_unused]] std::byte a[]{std::byte{3}, std::byte{2}, B{35}, B{7}, 0, 0, 1, 0};",
           "extern \"C\" { unsigned long long a[] = {0x0001000007230203ULL}; }",
           "#define a { 0x07230203, \\\n 0x10000 }\n",
       }) {
    EXPECT_TRUE(isCText(text)) << text;
    EXPECT_EQ(arraysIn(text), (Arrays{{"a", raw({kMagicNumber, 0x10000})}})) << text;
  }
  for (const std::string_view text : {"{0x07230203,\n0x00010000}\n", "119734787, 65536,"}) {
    EXPECT_TRUE(isCText(text)) << text;
    EXPECT_EQ(arraysIn(text), (Arrays{{"", raw({kMagicNumber, 0x10000})}})) << text;
  }
}

TEST(CText, ReadsSeveralArrays) {
  EXPECT_EQ(arraysIn("char *s = \"{1}\"; float f[] = {1, 2.5}; char a[] = {-1, 2}, b[] = {3};\n"
                     "int c[] = {0x07230203, -2};"),
            (Arrays{{"a", "\xFF\2"}, {"b", "\3"}, {"c", raw({kMagicNumber, ~1U})}}));
}

TEST(CText, LeavesAssemblyAndHexDumpsToTheirReaders) {
  for (const std::string_view text :
       {"", "; {1}", "OpCapability Shader ; {1}", "%1 = OpString \"\" ; {1}", "int main() {}",
        "0x07230203,0x00010000", "  0x03, 0x02, 0x23, 0x07", "03022307", "// {1}\n0x07230203,"})
    EXPECT_FALSE(isCText(text)) << text;

  const std::string module = assemble(kernel(""));
  const Document document(module, {});
  std::string dump = "\t// 1115.0.0\n";
  for (const Word word : document.module().words())
    dump += hex(word, 8) + "/* a, b */,";
  EXPECT_EQ(assemble(dump), module);
}

TEST(CText, NamesAMalformedArrayAndReadsTheRest) {
  for (const std::string_view list :
       {"0x07230203,\n0xZZ}", "3,2,35,7,\n256}", "0x07230203,\n0x100000000}", "0x07230203\n1}",
        "0x07230203,\n#ifdef A\n1\n#endif\n}"}) {
    std::string seen;
    const std::string error = errorFrom([&] {
      forEachArray(concat("int bad[] = {", list, "; char good[] = {1};"),
                   [&](const std::string &name, const std::string &) { seen += name; });
    });
    EXPECT_TRUE(mentions(error, "line 2: the array 'bad'"));
    EXPECT_EQ(seen, "good");
  }
  EXPECT_TRUE(mentions(errorFrom([] { arraysIn("int a[] = {0x07230203,"); }), "no closing brace"));
}

TEST(CText, ReadsAnArrayBeforeAnyMutant) {
  const std::string text = "#if 0\n'\n#endif\n/* a */ int b[] = {0x07230203, (int)-1, '\\3'}; // c";
  constexpr std::string_view kMarks = "{}()[]#\\'\"/*,;-0x\n";
  for (unsigned seed = 0; seed < 5000; ++seed) {
    std::mt19937 random(seed);
    std::string mutant = text.substr(0, 1 + (random() % text.size()));
    for (unsigned count = 0; count < 3; ++count)
      mutant[random() % mutant.size()] = kMarks[random() % kMarks.size()];
    std::string names;
    const std::string error = errorFrom([&] {
      forEachArray("char a[] = {1};\n" + mutant,
                   [&](const std::string &name, const std::string &) { names += name; });
    });
    EXPECT_TRUE(names.starts_with('a')) << seed;
    EXPECT_TRUE(error.empty() || error.starts_with("line ")) << seed;
  }
}

} // namespace
} // namespace spirv_legal::testing
