#include "api/isolated.h"

#include "support/text.h"

#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <memory>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace spirv_legal {
namespace {

/// Shared memory, not a pipe and an exit status: other children of the caller would inherit the
/// pipe, and a caller that ignores SIGCHLD gets no status.
struct Mailbox {
  enum class State : std::uint8_t { Working, Answered, OutOfMemory } state;
  std::size_t size;
  std::array<char, std::size_t{64} << 10> text;
};

void lowerLimit(decltype(RLIMIT_AS) resource, rlim_t value) {
  rlimit limit{};
  getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, value);
  setrlimit(resource, &limit);
}

std::size_t addressesInUse() {
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  return pages * sysconf(_SC_PAGESIZE);
}

/// The child must not run the caller's crash handlers, print, dump core or outlive the caller.
void detachFromCaller() {
  for (int number = 1; number < NSIG; ++number)
    if (std::signal(number, SIG_DFL) == SIG_IGN && number != SIGXCPU && number != SIGALRM)
      std::signal(number, SIG_IGN);
  sigset_t limits{};
  sigemptyset(&limits);
  sigaddset(&limits, SIGXCPU);
  sigaddset(&limits, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &limits, nullptr);
  close(STDOUT_FILENO);
  close(STDERR_FILENO);
  prctl(PR_SET_DUMPABLE, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

[[noreturn]] void runChild(const std::function<std::string()> &work, Budget budget,
                           Mailbox &mailbox) {
  detachFromCaller();
  lowerLimit(RLIMIT_CPU, budget.processorSeconds);
  // A deadlock uses no processor time. The margin is for a busy machine.
  constexpr unsigned kWallTimeFactor = 20;
  alarm(kWallTimeFactor * budget.processorSeconds);
  try {
    if (const std::size_t inUse = addressesInUse())
      lowerLimit(RLIMIT_AS, inUse + budget.bytes);
    mailbox.size = work().copy(mailbox.text.data(), mailbox.text.size());
    mailbox.state = Mailbox::State::Answered;
  } catch (const std::bad_alloc &) {
    mailbox.state = Mailbox::State::OutOfMemory;
  } catch (...) {
    // Unwinding further would carry on as a second copy of the caller.
    _exit(1);
  }
  _exit(0);
}

std::string describeDeath(int status, Budget budget) {
  if (!WIFSIGNALED(status))
    return "crashed";
  if (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM)
    return concat("didn't finish in ", counted(budget.processorSeconds, "second"));
  return concat("crashed (", std::string_view(strsignal(WTERMSIG(status))), ")");
}

IsolatedOutcome notStarted() {
  return {.failure = concat("couldn't be started (", std::generic_category().message(errno), ")")};
}

} // namespace

IsolatedOutcome runIsolated(const std::function<std::string()> &work, Budget budget) {
  void *const shared =
      mmap(nullptr, sizeof(Mailbox), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED)
    return notStarted();
  const std::unique_ptr<Mailbox, void (*)(Mailbox *)> mailbox(
      static_cast<Mailbox *>(shared), [](Mailbox *mapped) { munmap(mapped, sizeof(Mailbox)); });
  const pid_t child = fork();
  if (child < 0)
    return notStarted();
  if (child == 0)
    runChild(work, budget, *mailbox);

  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (mailbox->state == Mailbox::State::Answered)
    return {.answer = {mailbox->text.data(), std::min(mailbox->size, mailbox->text.size())}};
  return {.failure = mailbox->state == Mailbox::State::OutOfMemory ? "ran out of memory"
                                                                   : describeDeath(status, budget)};
}

} // namespace spirv_legal
