/* Check, fix and legalize a module in memory, from C. Safe to call from many threads at once. */
#ifndef SPIRV_LEGAL_C_API_H
#define SPIRV_LEGAL_C_API_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The tool's exit codes. */
typedef enum spirv_legal_status {
  SPIRV_LEGAL_LEGAL = 0,
  SPIRV_LEGAL_ILLEGAL = 1,
  /* An unreadable module, a bad target, or too little memory. */
  SPIRV_LEGAL_FAILED = 2
} spirv_legal_status;

/* Any member may be null. The rest intersect. */
typedef struct spirv_legal_target {
  const char *extensions;  /* As --spirv-ext. */
  const char *environment; /* As --target-env. */
  const char *id;          /* As --target. */
  const char *description; /* The text of a --target-file that holds one target. */
} spirv_legal_target;

typedef struct spirv_legal_result {
  /* The rewritten module; null after a check, and unless the status is SPIRV_LEGAL_LEGAL. */
  uint32_t *words;
  size_t word_count;
  /* The diagnostics as text; null if there are none. */
  char *diagnostics;
} spirv_legal_result;

/* `target` may be null, to allow everything. `result` may be null; otherwise release it with
   spirv_legal_release, whatever the status. */
spirv_legal_status spirv_legal_check(const uint32_t *words, size_t word_count,
                                     const spirv_legal_target *target, spirv_legal_result *result);
spirv_legal_status spirv_legal_fix(const uint32_t *words, size_t word_count,
                                   const spirv_legal_target *target, spirv_legal_result *result);
spirv_legal_status spirv_legal_legalize(const uint32_t *words, size_t word_count,
                                        const spirv_legal_target *target,
                                        spirv_legal_result *result);
void spirv_legal_release(spirv_legal_result *result);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
