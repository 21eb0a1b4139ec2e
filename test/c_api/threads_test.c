/* Threads share a device, options and a module of the shared library, and must all get the right
   answers. The argument is examples/fabs.spvasm. */
#include "expect.h"

#include <pthread.h>
#include <spirv-legal/c_api.h>
#include <string.h>

enum { THREADS = 4, ROUNDS = 5 };

static char text[4096];
static size_t textSize;
static pthread_barrier_t barrier;
static spirv_legal_device *device;
static spirv_legal_options *checking;
static spirv_legal_module *module;

/* The first use of each of the library's tables comes from all threads at once. */
static void create(bool shares) {
  const spirv_legal_target target = {.id = "bmg", .extensions = "+SPV_KHR_bfloat16"};
  spirv_legal_device *ownDevice = spirv_legal_device_create(&target, NULL, 0, NULL);
  spirv_legal_module *ownModule = spirv_legal_module_create(text, textSize, NULL, NULL, NULL);
  EXPECT(ownDevice && ownModule);
  if (shares) {
    device = ownDevice;
    module = ownModule;
    checking = spirv_legal_options_create(device, SPIRV_LEGAL_REQUIREMENTS, NULL);
    EXPECT(checking);
    return;
  }
  spirv_legal_device_destroy(ownDevice);
  spirv_legal_module_destroy(ownModule);
}

static void check(void) {
  const spirv_legal_report *report = spirv_legal_run(module, checking, NULL);
  EXPECT(report && report->status == SPIRV_LEGAL_ILLEGAL && report->requirements);
  char *json = spirv_legal_report_render(report, "json", NULL);
  EXPECT(json && strstr(json, "BFloat16ArithmeticINTEL"));
  spirv_legal_free(json);
  spirv_legal_report_destroy(report);
}

static void legalize(void) {
  spirv_legal_options *options =
      spirv_legal_options_create(device, SPIRV_LEGAL_LEGALIZE | SPIRV_LEGAL_TRIM, NULL);
  EXPECT(spirv_legal_options_keep_entry_point(options, "magnitude", NULL));
  const spirv_legal_report *report = spirv_legal_run(module, options, NULL);
  EXPECT(report && report->status == SPIRV_LEGAL_LEGAL);
  EXPECT(report->lowering_count > 0 && report->output.size > 0);
  spirv_legal_report_destroy(report);
  spirv_legal_options_destroy(options);
}

static void refuse(void) {
  char *error = NULL;
  EXPECT(!spirv_legal_module_create("\3\2#\7", 4, NULL, NULL, &error) && error);
  spirv_legal_free(error);
}

static void *work(void *shares) {
  pthread_barrier_wait(&barrier);
  create(shares != NULL);
  pthread_barrier_wait(&barrier);
  for (int round = 0; round < ROUNDS; ++round) {
    check();
    legalize();
    refuse();
  }
  return NULL;
}

int main(int argc, char **argv) {
  EXPECT(argc == 2);
  textSize = readFile(argv[1], text, sizeof text);

  pthread_t threads[THREADS];
  EXPECT(pthread_barrier_init(&barrier, NULL, THREADS) == 0);
  for (int i = 0; i < THREADS; ++i)
    EXPECT(pthread_create(&threads[i], NULL, work, i == 0 ? threads : NULL) == 0);
  for (int i = 0; i < THREADS; ++i)
    EXPECT(pthread_join(threads[i], NULL) == 0);
  spirv_legal_module_destroy(module);
  spirv_legal_options_destroy(checking);
  spirv_legal_device_destroy(device);
  return 0;
}
