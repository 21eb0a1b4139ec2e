#include "parallel.h"

#include <algorithm>
#include <atomic>
#include <pthread.h>
#include <sched.h>
#include <thread>
#include <vector>

namespace spirv_legal::tool {

void inParallel(std::size_t count, unsigned jobs, const std::function<void(std::size_t)> &work) {
  std::atomic<std::size_t> next = 0;
  auto drain = [&] {
    for (std::size_t index = next++; index < count; index = next++)
      work(index);
  };
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof cores, &cores);
  const std::size_t threads = std::min<std::size_t>(jobs ? jobs : CPU_COUNT(&cores), count);

  // A new thread waits on its parent's core for the next tick, which can outlast the whole run.
  CPU_CLR(sched_getcpu(), &cores);
  std::vector<std::jthread> helpers;
  for (std::size_t started = 1; started < threads; ++started)
    pthread_setaffinity_np(helpers.emplace_back(drain).native_handle(), sizeof cores, &cores);
  drain();
}

} // namespace spirv_legal::tool
