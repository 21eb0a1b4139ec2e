/* Runs a command and exits as it does. Its peak resident memory in KiB takes the place of its
   standard error. A child's peak starts at its parent's size, so the parent must be this small. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { kFailed = 125 };

int main(int argc, char **argv) {
  if (argc < 2)
    return kFailed;
  if (fork() == 0) {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execvp(argv[1], argv + 1);
    return kFailed;
  }
  int status = 0;
  struct rusage usage;
  if (wait3(&status, 0, &usage) < 0 || !WIFEXITED(status))
    return kFailed;
  fprintf(stderr, "%ld\n", usage.ru_maxrss);
  return WEXITSTATUS(status);
}
