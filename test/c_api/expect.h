#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define EXPECT(condition) ((condition) ? (void)0 : failAt(__LINE__, #condition))

static inline _Noreturn void failAt(int line, const char *condition) {
  fprintf(stderr, "line %d: expected %s\n", line, condition);
  abort();
}

/* Returns the size of the file, which must fit. */
static inline size_t readFile(const char *path, char *buffer, size_t capacity) {
  FILE *file = fopen(path, "rb");
  EXPECT(file);
  const size_t size = fread(buffer, 1, capacity, file);
  EXPECT(feof(file));
  fclose(file);
  return size;
}
