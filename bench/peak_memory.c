/* Runs a command, and prints its peak resident memory in KiB. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
  if (argc < 2)
    return 2;
  if (fork() == 0) {
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    execvp(argv[1], argv + 1);
    return 2;
  }
  int status = 0;
  struct rusage usage;
  if (wait3(&status, 0, &usage) < 0 || status != 0)
    return 1;
  printf("%ld\n", usage.ru_maxrss);
  return 0;
}
