// Times the library on one binary, beside merely stepping over its instructions. Prints JSON.
#include "rules/analysis.h"
#include "spirv-legal/c_api.h"
#include "spirv-legal/process.h"
#include "support/json_writer.h"

#include <chrono>
#include <fstream>
#include <functional>
#include <iostream>
#include <sstream>

namespace {

using namespace spirv_legal;

constexpr int kRounds = 101;

std::size_t countInstructions(std::span<const Word> words) {
  std::size_t count = 0;
  for ([[maybe_unused]] Instruction instruction : InstructionRange(words.subspan(kHeaderWords)))
    ++count;
  return count;
}

/// The median seconds of each job. They take turns, so that noise falls on all alike.
OrderedJson measure(const std::map<std::string, std::function<std::size_t()>> &jobs) {
  std::map<std::string, std::vector<double>> times;
  for (int round = 0; round < kRounds; ++round)
    for (const auto &[name, job] : jobs) {
      const auto start = std::chrono::steady_clock::now();
      [[maybe_unused]] volatile const std::size_t kept = job();
      times[name].push_back(
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
  OrderedJson medians;
  for (auto &[name, samples] : times) {
    std::ranges::sort(samples);
    medians[name] = samples[samples.size() / 2];
  }
  return medians;
}

} // namespace

int main(int argc, char **argv) try {
  if (argc != 2)
    throw std::runtime_error("usage: bench-in-process MODULE.spv");
  const std::string bytes = (std::ostringstream() << std::ifstream(argv[1]).rdbuf()).str();
  std::vector<Word> words(bytes.size() / sizeof(Word));
  std::memcpy(words.data(), bytes.data(), std::span(words).size_bytes());
  const ModuleView wellFormed(words);

  std::cout << writeJson(
      measure({{"step", [&] { return countInstructions(words); }},
               {"analysis", [&] { return analyze(ModuleView(words)).requirements.size(); }},
               {"check", [&] { return process(bytes).diagnostics.size(); }},
               {"fix", [&] { return process(bytes, {.passes = {Pass::Fix}}).output.size(); }},
               {"c-check",
                [&] { return spirv_legal_check(words.data(), words.size(), nullptr, nullptr); }}}));
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
