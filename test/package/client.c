#include <spirv-legal/c_api.h>
#include <stdio.h>

int main(int argc, char **argv) {
  static uint32_t words[4096];
  FILE *file = argc == 2 ? fopen(argv[1], "rb") : NULL;
  if (!file)
    return 2;
  const size_t count = fread(words, sizeof words[0], sizeof words / sizeof words[0], file);
  fclose(file);

  spirv_legal_result result;
  if (spirv_legal_check(words, count, NULL, &result) != SPIRV_LEGAL_LEGAL)
    fputs(result.diagnostics, stdout);
  spirv_legal_release(&result);
  const spirv_legal_status status = spirv_legal_fix(words, count, NULL, &result);
  printf("fixed: %zu more bytes\n", (result.word_count - count) * sizeof words[0]);
  spirv_legal_release(&result);
  return status;
}
