#include "unit/sample_modules.h"

#include "fuzz/mutate.h"
#include "unit/helpers.h"
#include "unit/random_module.h"

#include <algorithm>
#include <filesystem>
#include <optional>
#include <random>

namespace spirv_legal::testing {
namespace {

using Words = std::vector<Word>;

Words wordsOf(std::string_view binary) {
  Words words(binary.size() / sizeof(Word));
  binary.copy(reinterpret_cast<char *>(words.data()), words.size() * sizeof(Word));
  return words;
}

void append(Words &module, Words instruction) {
  if (const unsigned resultAt = grammar::shapeOf(Instruction(instruction.data()).op()).resultAt)
    instruction[resultAt] = module[kBoundWord]++;
  module.insert(module.end(), instruction.begin(), instruction.end());
}

/// The scanner would refuse most modules with more of these.
bool isStructural(Op op) {
  return op == Op::MemoryModel || op == Op::EntryPoint || op == Op::Function ||
         op == Op::FunctionEnd || grammar::nameOf(op).starts_with("OpType");
}

/// Follows each instruction with a copy, and with copies that differ in one operand. A memo must
/// tell them apart.
Words withNearCopies(const Words &original, std::mt19937 &random) {
  const ModuleView module(original);
  Words words(original.begin(), original.begin() + kHeaderWords);
  for (Instruction instruction : module.instructions()) {
    const Words same(instruction.words().begin(), instruction.words().end());
    words.insert(words.end(), same.begin(), same.end());
    if (isStructural(instruction.op()) || !grammar::find(instruction.op()))
      continue;
    for (unsigned at = 1; at < std::min(instruction.size(), 8U); ++at) {
      Words changed = same;
      changed[at] = random() % module.bound();
      append(words, same);
      if (module.definition(changed[at]))
        append(words, changed);
    }
  }
  return words;
}

/// Adds each opcode a few times, with operands at random. A family that loses interest in an opcode
/// because of one instruction's operands misses the next.
Words withEveryOpcode(const Words &original, std::mt19937 &random) {
  const ModuleView module(original);
  std::vector<Id> ids;
  for (Instruction instruction : module.instructions())
    if (instruction.result())
      ids.push_back(instruction.result());
  Words words(original.begin(), original.end() - 1);
  for (const grammar::Entry &entry : grammar::opcodes().entries()) {
    const auto op = static_cast<Op>(entry.value);
    if (isStructural(op))
      continue;
    const std::size_t size = grammar::shapeOf(op).leastWords + (random() % 2);
    for (int copy = 0; copy < 3; ++copy) {
      Words instruction{firstWord(op, size)};
      while (instruction.size() < size)
        instruction.push_back(ids[random() % ids.size()]);
      append(words, instruction);
    }
  }
  words.push_back(original.back());
  return words;
}

/// Word counts, opcodes and ids at and near the edges that the scanner tests.
Words withOneWordSpoiled(Words words, std::mt19937 &random) {
  const Word bound = words[kBoundWord];
  if (random() % 2)
    words[kBoundWord] = 100000;
  Word &word = words[kHeaderWords + (random() % (words.size() - kHeaderWords))];
  const auto size = static_cast<Word>(words.size());
  const Word choices[] = {0,          word - 1,       word + 1, bound - 1,      bound,
                          size - 1,   size,           99999,    word + 0x10000, word - 0x10000,
                          word + 512, word | 1U << 31};
  word = choices[random() % std::size(choices)];
  return words;
}

std::vector<Sample> makeSamples() {
  std::mt19937 random(14); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  std::vector<Sample> originals;
  for (const auto &[path, text] : sampleTexts())
    originals.push_back({path, wordsOf(assemble(text))});
  for (int round = 0; round < 10; ++round) {
    originals.push_back(
        {concat("random module ", round), wordsOf(assemble(generateModule(random)))});
    originals.push_back(
        {concat("call graph ", round), wordsOf(assemble(generateCallGraph(random).text))});
  }

  std::vector<Sample> all = originals;
  for (const auto &[name, words] : originals) {
    all.push_back({name + " with near copies", withNearCopies(words, random)});
    if (words.back() == firstWord(Op::FunctionEnd, 1) && random() % 4 == 0)
      all.push_back({name + " with every opcode", withEveryOpcode(words, random)});
    std::string mutant(bytesOf(words));
    for (int round = 0; round < 4; ++round) {
      mutant = mutateModule(mutant, random);
      all.push_back({concat(name, ", mutant ", round), wordsOf(mutant)});
    }
    for (int round = 0; round < 8; ++round)
      all.push_back({concat(name, ", spoiled ", round), withOneWordSpoiled(words, random)});
  }
  return all;
}

} // namespace

const std::vector<std::pair<std::string, std::string>> &sampleTexts() {
  static const auto kTexts = [] {
    std::vector<std::pair<std::string, std::string>> texts;
    for (const char *folder : {SOURCE_DIR "/examples", SOURCE_DIR "/test"})
      for (const auto &entry : std::filesystem::recursive_directory_iterator(folder))
        if (entry.path().extension() == ".spvasm")
          texts.emplace_back(entry.path(), readFile(entry.path()));
    // Some are templates, or are broken on purpose.
    std::erase_if(texts, [](const auto &named) {
      return !errorFrom([&] { assemble(named.second); }).empty();
    });
    std::ranges::sort(texts);
    return texts;
  }();
  return kTexts;
}

const std::vector<Sample> &samples() {
  static const std::vector<Sample> kSamples = makeSamples();
  return kSamples;
}

void forEachSample(const std::function<void(const ModuleView &)> &visit) {
  std::size_t visited = 0;
  for (const Sample &sample : samples()) {
    std::optional<ModuleView> module;
    if (!errorFrom([&] { module.emplace(sample.words); }).empty())
      continue;
    SCOPED_TRACE(sample.name);
    visit(*module);
    if (::testing::Test::HasFailure())
      return;
    ++visited;
  }
  EXPECT_GT(visited, samples().size() / 4);
}

} // namespace spirv_legal::testing
