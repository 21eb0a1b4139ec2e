#include "api/isolated.h"

#include <csignal>
#include <gtest/gtest.h>
#include <stdexcept>
#include <unistd.h>

namespace spirv_legal {
namespace {

constexpr Budget kBudget{1, std::size_t{1} << 30};

std::string recurse(std::size_t depth) { return depth ? recurse(depth - 1) + "." : ""; }

TEST(Isolated, ReturnsTheAnswer) {
  const IsolatedOutcome outcome = runIsolated([] { return recurse(3); }, kBudget);
  EXPECT_EQ(outcome.answer, "...");
  EXPECT_EQ(outcome.failure, "");
}

TEST(Isolated, SurvivesAStackOverflow) {
  EXPECT_EQ(runIsolated([] { return recurse(1 << 30); }, kBudget).failure,
            "crashed (Segmentation fault)");
}

TEST(Isolated, StopsAnEndlessLoop) {
  auto spin = [] {
    for (volatile bool goesOn = true; goesOn;) {
    }
    return std::string();
  };
  EXPECT_EQ(runIsolated(spin, kBudget).failure, "didn't finish in 1 second");
}

TEST(Isolated, KeepsExceptionsInTheChild) {
  EXPECT_EQ(runIsolated([]() -> std::string { throw std::bad_alloc(); }, kBudget).failure,
            "ran out of memory");
  EXPECT_EQ(runIsolated([]() -> std::string { throw std::logic_error(""); }, kBudget).failure,
            "crashed");
}

TEST(Isolated, LeavesOutTheCallersCrashHandler) {
  const auto previous = std::signal(SIGABRT, [](int) { _exit(0); });
  EXPECT_EQ(runIsolated([]() -> std::string { std::abort(); }, kBudget).failure,
            "crashed (Aborted)");
  std::signal(SIGABRT, previous);
}

} // namespace
} // namespace spirv_legal
