// usage: bench-in-process C++|C SECONDS ARGUMENT...
//        bench-in-process analysis SECONDS MODULE
// Times the library on what the tool would do with the arguments, and exits as the tool would. Or
// times the analysis of a binary, then mere stepping over it. Prints median seconds.
#include "request.h"
#include "spirv-legal/module.h"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iostream>
#include <stdexcept>

namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// The jobs take turns, so that noise falls on all alike.
void printMedians(Seconds duration, const std::vector<std::function<void()>> &jobs) {
  constexpr std::size_t kMostTurns = 1000;
  std::vector<std::vector<Seconds>> times(jobs.size());
  const auto deadline = Clock::now() + duration;
  do {
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      const auto start = Clock::now();
      jobs[i]();
      times[i].emplace_back(Clock::now() - start);
    }
  } while (Clock::now() < deadline && times[0].size() < kMostTurns);
  for (std::vector<Seconds> &samples : times) {
    std::ranges::sort(samples);
    std::cout << samples[(samples.size() - 1) / 2].count() << '\n';
  }
}

void stepOverInstructions(std::string_view binary) {
  constexpr std::size_t kHeaderBytes = 20;
  std::size_t offset = kHeaderBytes;
  for (std::uint32_t word = 0; offset + sizeof word <= binary.size();) {
    std::memcpy(&word, binary.data() + offset, sizeof word);
    if (word >> 16 == 0)
      break;
    offset += (word >> 16) * sizeof word;
  }
  if (offset != binary.size())
    throw std::runtime_error("the module isn't a well-formed binary in the host's byte order");
}

int measure(const std::vector<std::string> &arguments) {
  const std::string &mode = arguments.at(0);
  const Seconds duration(std::stod(arguments.at(1)));
  const bench::Request request{std::span(arguments).subspan(2)};
  int status = 0;
  if (mode == "C++") {
    printMedians(duration, {[&] { status = bench::runThroughCpp(request); }});
  } else if (mode == "C") {
    printMedians(duration, {[&] { status = bench::runThroughC(request); }});
  } else if (mode == "analysis") {
    const std::string &binary = request.inputs.at(0).bytes;
    printMedians(duration, {[&] { spirv_legal::Module::borrowing(binary); },
                            [&] { stepOverInstructions(binary); }});
  } else {
    throw std::runtime_error("unknown mode " + mode);
  }
  return status;
}

} // namespace

int main(int argc, char **argv) {
  try {
    return measure({argv + 1, argv + argc});
  } catch (const std::exception &error) {
    std::cerr << "bench-in-process: error: " << error.what() << '\n';
    return 2;
  }
}
