// The shortcuts in reading and indexing a module, each against a plain way to the same answer.
#include "containers/embedded.h"
#include "formats/hex.h"
#include "module/operands.h"
#include "reports/locate.h"
#include "reports/names.h"
#include "reports/source_lines.h"
#include "support/sorting.h"
#include "unit/helpers.h"
#include "unit/sample_modules.h"

#include <algorithm>
#include <map>
#include <random>
#include <unordered_set>

namespace spirv_legal::testing {
namespace {

/// Looks at every instruction in the same way.
struct PlainIndex {
  std::map<Id, Offset> definitions;
  /// Part of the scanner's message for the first fault; empty if there is none.
  std::string fault;

  explicit PlainIndex(std::span<const Word> words) {
    for (Offset at = kHeaderWords; at < words.size() && fault.empty(); at += words[at] >> 16)
      add(Instruction(&words[at]), at, words);
    if (fault.empty() && refersToNothing(InstructionRange(words.subspan(kHeaderWords))))
      fault = "never defined";
  }

  void add(Instruction instruction, Offset at, std::span<const Word> words) {
    const grammar::OpcodeShape shape = grammar::shapeOf(instruction.op());
    if (instruction.size() > words.size() - at)
      fault = concat("at word ", at, " has ", instruction.size(), " words");
    else if (instruction.size() < std::max<unsigned>(shape.leastWords, 1))
      fault = concat("at word ", at, " has a word count");
    else if (shape.resultAt && (!instruction.result() || instruction.result() >= words[kBoundWord]))
      fault = concat("at word ", at, " is outside the id bound");
    else if (shape.resultAt && !definitions.emplace(instruction.result(), at).second)
      fault = concat("the id ", instruction.result(), " is defined twice");
  }

  /// Only the commonest of the references that may point ahead.
  [[nodiscard]] bool refersToNothing(InstructionRange instructions) const {
    bool found = false;
    for (Instruction one : instructions) {
      if (!grammar::find(one.op()))
        return false;
      if (one.is(Op::Name) || one.is(Op::Decorate))
        found |= !definitions.contains(op::Name{one}.target());
      else if (one.is(Op::FunctionCall))
        found |= !definitions.contains(op::FunctionCall{one}.function());
    }
    return found;
  }
};

TEST(FastPaths, TheScannerRefusesWhatAPlainIndexDoes) {
  std::size_t named = 0;
  std::size_t faulty = 0;
  for (const Sample &sample : samples()) {
    const std::string fault = PlainIndex(sample.words).fault;
    const std::string error = errorFrom([&] { const ModuleView module(sample.words); });
    if (fault.empty()) {
      for (const char *part : {"word count", "remain", "id bound", "defined twice"})
        ASSERT_FALSE(mentions(error, part)) << sample.name << ": " << error;
      continue;
    }
    ++faulty;
    // It may meet a fault of another kind first, such as a type out of order.
    ASSERT_NE(error, "") << sample.name << ": " << fault;
    named += error.find(fault) != std::string::npos;
  }
  EXPECT_GT(faulty, 100U);
  EXPECT_GT(named, faulty * 3 / 4);
}

TEST(FastPaths, TheScannerIndexesWhatAPlainIndexDoes) {
  forEachSample([](const ModuleView &module) {
    const std::map<Id, Offset> definitions = PlainIndex(module.words()).definitions;
    std::map<Id, Offset> found;
    for (Id id = 0; id < module.idCapacity(); ++id)
      if (const Instruction definition = module.definition(id))
        found[id] = module.offsetOf(definition);
    ASSERT_EQ(found, definitions);

    for (const auto &[id, at] : definitions) {
      const Id type = module.at(at).resultType();
      const bool isTypeKnown = definitions.contains(type) && definitions.at(type) < at;
      if (!grammar::nameOf(module.at(at).op()).starts_with("OpType")) {
        ASSERT_EQ(module.traits(id), isTypeKnown ? module.traits(type) : 0) << id;
      }
    }

    std::map<Op, std::vector<Offset>> places;
    for (Instruction instruction : module.instructions())
      places[instruction.op()].push_back(module.offsetOf(instruction));
    EXPECT_EQ(module.hasStrings(), places.contains(Op::String));
    EXPECT_EQ(module.entryPoints().size(), places[Op::EntryPoint].size());
    EXPECT_EQ(module.declaringInstructions().size(),
              places[Op::Capability].size() + places[Op::Extension].size() +
                  places[Op::ConditionalCapabilityINTEL].size() +
                  places[Op::ConditionalExtensionINTEL].size());
    places[Op::Function].push_back(module.words().size());
    EXPECT_EQ(module.firstFunction(), places[Op::Function].front());
  });
}

TEST(FastPaths, BlocksOfTraitsHideNoId) {
  forEachSample([](const ModuleView &module) {
    for (const Traits wanted : {trait::kBFloat16, Traits{trait::kHalf | trait::kPointer}}) {
      std::vector<Id> plain;
      std::vector<Id> fast;
      for (Id id = 0; id < module.idCapacity(); ++id)
        if (module.traits(id) & wanted)
          plain.push_back(id);
      module.forEachIdWith(wanted, [&](Id id) { fast.push_back(id); });
      EXPECT_EQ(fast, plain);
    }
  });
}

TEST(FastPaths, TheTraitFilterPassesEveryInstructionThatUsesTheTrait) {
  forEachSample([](const ModuleView &module) {
    for (Instruction instruction : module.instructions())
      forEachUsedId(module, instruction, [&](unsigned at) {
        const Traits traits = module.traits(instruction[at]);
        EXPECT_EQ(traits & ~module.allTraits() & ~trait::kPointer, 0);
        EXPECT_EQ(mayInvolve(module, instruction, traits), traits != 0);
      });
  });
}

TEST(FastPaths, AFewNamesAreThoseOfAllNames) {
  // The filter has 4,096 slots, so some of these ids share one.
  constexpr Id kIds = 9000;
  std::string names;
  std::string values = "%bool = OpTypeBool\n";
  for (Id i = 0; i < kIds; ++i) {
    names += concat("OpName %v", i, " \"name", i, "\"\n");
    values += concat("%v", i, " = OpUndef %bool\n");
  }
  const std::string text = kernel(names + values);
  const Document document(text, kLatestVersion);
  std::map<Id, std::string_view> plain;
  std::unordered_set<Id> wanted;
  for (Instruction instruction : document.module().instructions())
    if (const op::Name name{instruction}; instruction.is(Op::Name))
      plain[name.target()] = name.name();
  for (Id id = 0; id < kIds; id += 7)
    wanted.insert(id);
  const Names few(document.module(), wanted);
  ASSERT_EQ(plain.size(), kIds);
  for (const auto &[id, name] : plain)
    ASSERT_EQ(few.given(id), wanted.contains(id) ? name : "") << id;
}

TEST(FastPaths, SourcePositionsAreThoseOfFollowingEveryInstruction) {
  std::size_t positions = 0;
  auto spelled = [](const std::optional<SourceLocation> &source) {
    return source ? concat(source->file, ":", source->line, ":", source->column) : "";
  };
  for (const auto &[path, text] : sampleTexts()) {
    const Document document(text, kLatestVersion);
    const ModuleView &module = document.module();
    SourceMap sources(module);
    LineState state;
    Id function = 0;
    for (Instruction instruction : module.instructions()) {
      if (instruction.is(Op::Function) || instruction.is(Op::FunctionEnd))
        function = instruction.result();
      if (function) {
        const std::string plain = spelled(sources.sourceOf(state, function));
        const Offset offset = module.offsetOf(instruction);
        ASSERT_EQ(spelled(locate(document, {&offset, 1}).at(0).source), plain) << path << offset;
        positions += !plain.empty();
      }
      state.pass(module, instruction);
    }
  }
  EXPECT_GT(positions, 10U);
}

TEST(FastPaths, SortingTheTailAloneIsAStableSort) {
  using Item = std::pair<unsigned, unsigned>;
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (unsigned round = 0; round < 500; ++round) {
    std::vector<Item> items(round % 60);
    for (unsigned place = 0; Item &item : items)
      item = {random() % 8, place++};
    std::ranges::stable_sort(std::span(items).first(random() % (items.size() + 1)), {},
                             &Item::first);
    std::vector<Item> plain = items;
    std::ranges::stable_sort(plain, {}, &Item::first);
    sortMostlySorted(items, &Item::first);
    ASSERT_EQ(items, plain);
  }
}

TEST(FastPaths, SniffingTakesNoModuleForCText) {
  for (const auto &[path, text] : sampleTexts()) {
    const std::string binary = assemble(text);
    const std::string array = concat("{", writeHexDump(binary, {1, "", "\n"}), "}");
    const std::string bare = text.substr(text.find("OpCapability"));
    for (const std::string &module :
         {text, bare + "; {1, 2}\n", "; " + array.substr(0, 12) + "}\n" + text,
          writeHexDump(binary, {1, "", "\n"}), writeHexDump(binary, {4, "", "\n"})})
      ASSERT_FALSE(containers::isCText(module)) << path << "\n" << module.substr(0, 200);
  }
}

TEST(FastPaths, SniffingFindsCTextHoweverItStarts) {
  const std::string binary = assemble(kernel(""));
  const std::string array = concat("{", writeHexDump(binary, {1, "", "\n"}), "};");
  for (const std::string &start : std::initializer_list<std::string>{
           "", "char a[] = ", "#pragma once\nchar a[] = ", "#include <a>\nchar a[] = ",
           "[[maybe_unused]] char a[] = ", "Options a = ", "\xEF\xBB\xBF// b\r\nchar a[] = ",
           "/*" + std::string(100000, ' ') + "*/ char a[] = "}) {
    std::vector<std::string> found;
    containers::forEachArray(start + array, [&](const std::string &, std::string bytes) {
      found.push_back(std::move(bytes));
    });
    EXPECT_EQ(found, std::vector{binary});
    EXPECT_TRUE(containers::isCText(start + array)) << start.substr(0, 40);
  }
}

} // namespace
} // namespace spirv_legal::testing
