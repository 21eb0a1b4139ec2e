#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <sys/resource.h>
#include <thread>
#include <vector>

namespace spirv_legal::tool {
namespace {

/// A thread's stack and heap take about 140 MiB of addresses before it does any work, so under a
/// tight limit more threads would fail inputs that one thread can handle.
std::size_t threadsThatFit() {
  constexpr rlim_t kAddressesPerThread = rlim_t{512} << 20;
  rlimit limit{.rlim_cur = RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur / kAddressesPerThread;
}

} // namespace

void inParallel(std::size_t count, unsigned jobs, const IndexedStep &work,
                const IndexedStep &report) {
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::vector<bool> isDone(count);
  std::size_t reported = 0;
  std::exception_ptr failure;
  auto drain = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        work(index);
        const std::scoped_lock lock(mutex);
        isDone[index] = true;
        while (reported < count && isDone[reported]) {
          // Cleared first, so that no other thread repeats a report that throws.
          isDone[reported] = false;
          report(reported);
          ++reported;
        }
      }
    } catch (...) {
      next = count;
      const std::scoped_lock lock(mutex);
      failure = std::current_exception();
    }
  };

  std::vector<std::jthread> helpers;
  if (count > 1) {
    const std::size_t threads =
        std::min<std::size_t>(jobs ? jobs : std::thread::hardware_concurrency(), threadsThatFit());
    try {
      while (helpers.size() + 1 < std::min(threads, count))
        helpers.emplace_back(drain);
    } catch (const std::system_error &) { // NOLINT(bugprone-empty-catch)
      // The threads that there are do all the work.
    }
  }
  drain();
  helpers.clear();
  if (failure)
    std::rethrow_exception(failure);
}

} // namespace spirv_legal::tool
