// Preloaded, it lets only $THREADS threads start, and notes each answer in $THREAD_LOG.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT.
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *),
                   void *argument) {
  static atomic_int asked;
  const int isAllowed = asked++ < strtol(getenv("THREADS"), NULL, 10);
  FILE *log = fopen(getenv("THREAD_LOG"), "a");
  fputs(isAllowed ? "started\n" : "refused\n", log);
  fclose(log);
  Create *create = (Create *)dlsym(RTLD_NEXT, "pthread_create");
  return isAllowed ? create(thread, attributes, start, argument) : EAGAIN;
}
