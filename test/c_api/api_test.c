/* The objects and reports of the shared library. The argument is the source folder. */
#include "expect.h"

#include <spirv-legal/c_api.h>
#include <string.h>
#include <unistd.h>

#define EXPECT_REFUSED(call, cause) EXPECT(!(call) && takeError(cause))

static char *error;

static bool takeError(const char *cause) {
  const bool names = error && strstr(error, cause);
  if (!names)
    fprintf(stderr, "the error is: %s\n", error ? error : "(none)");
  spirv_legal_free(error);
  return names;
}

static bool equal(const char *a, const char *b) { return strcmp(a, b) == 0; }

static bool has(spirv_legal_strings strings, const char *text) {
  for (size_t i = 0; i < strings.count; ++i)
    if (equal(strings.items[i], text))
      return true;
  return false;
}

static spirv_legal_bytes bytesOf(const char *text) {
  return (spirv_legal_bytes){text, strlen(text)};
}

static spirv_legal_module *moduleAt(const char *path) {
  char text[8192];
  spirv_legal_module *module =
      spirv_legal_module_create(text, readFile(path, text, sizeof text), path, NULL, &error);
  EXPECT(module && !error);
  return module;
}

static spirv_legal_options *optionsFor(spirv_legal_target target, uint32_t flags) {
  spirv_legal_device *device = spirv_legal_device_create(&target, NULL, 0, &error);
  EXPECT(device);
  spirv_legal_options *options = spirv_legal_options_create(device, flags, &error);
  EXPECT(options);
  spirv_legal_device_destroy(device);
  return options;
}

/* Destroys the options, the module and the last report; this one must outlive them. */
static const spirv_legal_report *run(const char *path, spirv_legal_options *options) {
  static const spirv_legal_report *last;
  spirv_legal_report_destroy(last);
  spirv_legal_module *module = moduleAt(path);
  last = spirv_legal_run(module, options, &error);
  EXPECT(last && !error);
  spirv_legal_module_destroy(module);
  spirv_legal_options_destroy(options);
  return last;
}

static const spirv_legal_diagnostic *saying(const spirv_legal_report *report, const char *text) {
  for (size_t i = 0; i < report->diagnostic_count; ++i)
    if (strstr(report->diagnostics[i]->message, text))
      return report->diagnostics[i];
  return NULL;
}

static const char kFabs[] = "examples/fabs.spvasm";
static const char kLimits[] = "test/lit/targets/limits.spvasm";
static const spirv_legal_target kAnything = {NULL};

static void diagnosticsAreStructured(void) {
  const spirv_legal_report *report = run(kFabs, NULL);
  EXPECT(report->status == SPIRV_LEGAL_ILLEGAL && !report->output.data && !report->requirements);
  const spirv_legal_diagnostic *found = saying(report, "BFloat16ArithmeticINTEL");
  EXPECT(found && found->severity == SPIRV_LEGAL_ERROR && found->fixable);
  EXPECT(has(found->capabilities, "BFloat16ArithmeticINTEL"));
  EXPECT(has(found->entry_points, "magnitude"));
  EXPECT(found->use_count == 1 && found->total_uses == 1 && found->uses[0]->line == 18);
  EXPECT(equal(found->uses[0]->operation, "fabs") && equal(found->uses[0]->source_file, ""));
  EXPECT(found->remedy_count > 0);
  EXPECT(found->remedies[0]->kind == SPIRV_LEGAL_REMEDY_ADD_DECLARATIONS);
  EXPECT(has(found->remedies[0]->extensions, "SPV_INTEL_bfloat16_arithmetic"));
  EXPECT_REFUSED(spirv_legal_report_render(report, "xml", &error), "unknown format 'xml'");
}

static void passesRewrite(void) {
  const spirv_legal_report *report = run(kFabs, optionsFor(kAnything, SPIRV_LEGAL_FIX));
  EXPECT(report->status == SPIRV_LEGAL_LEGAL && report->lowering_count == 0);
  EXPECT(has(report->added_capabilities, "BFloat16ArithmeticINTEL"));

  const spirv_legal_target typeOnly = {.extensions = "+SPV_KHR_bfloat16"};
  report = run(kFabs, optionsFor(typeOnly, SPIRV_LEGAL_LEGALIZE));
  EXPECT(report->status == SPIRV_LEGAL_LEGAL);
  EXPECT(report->lowering_count == 1 && report->lowerings[0]->uses == 1);

  spirv_legal_options *options = optionsFor(kAnything, SPIRV_LEGAL_REQUIREMENTS);
  EXPECT(spirv_legal_options_keep_entry_point(options, "open", &error));
  report = run(kLimits, options);
  EXPECT(report->output.size > 0 && report->requirements->entry_point_count == 1);

  const spirv_legal_target gpu = {.id = "gfx942"};
  report = run(kLimits, optionsFor(gpu, SPIRV_LEGAL_DROP_UNSUPPORTED));
  EXPECT(report->status == SPIRV_LEGAL_LEGAL);
  spirv_legal_module *left =
      spirv_legal_module_create(report->output.data, report->output.size, NULL, NULL, &error);
  const spirv_legal_strings names = spirv_legal_module_entry_points(left);
  EXPECT(names.count == 1 && has(names, "open"));
  spirv_legal_module_destroy(left);
}

static void requirementsAreStructured(void) {
  const spirv_legal_requirements *needed =
      run(kLimits, optionsFor(kAnything, SPIRV_LEGAL_REQUIREMENTS))->requirements;
  EXPECT(equal(needed->version, "1.4") && needed->entry_point_count == 3);
  EXPECT(needed->entry_points[0]->work_group_memory->value == 98304);
  const spirv_legal_entry_point *wide = needed->entry_points[1];
  EXPECT(equal(wide->name, "wide") && wide->sub_group_size == 16);
  EXPECT(wide->work_group_size_count == 3 && wide->work_group_size[1]->value == 32);
  EXPECT(needed->entry_points[2]->work_group_size[0]->depends_on_spec_constant);

  needed = run(kFabs, optionsFor(kAnything, SPIRV_LEGAL_REQUIREMENTS))->requirements;
  size_t undeclared = 0;
  for (size_t i = 0; i < needed->need_count; ++i)
    undeclared += !needed->needs[i]->is_declared && needed->needs[i]->use->line == 18;
  EXPECT(undeclared == 2);
}

static void optionsChangeTheVerdict(void) {
  const spirv_legal_target gpu = {.id = "gfx942"};
  spirv_legal_options *options = optionsFor(gpu, 0);
  EXPECT(spirv_legal_options_set_spec_constant(options, 0, "1025", &error));
  EXPECT(saying(run(kLimits, options), "'open' needs 1025 work-items"));

  const char *const doubt = "depends on a specialization constant";
  EXPECT(saying(run(kLimits, optionsFor(gpu, 0)), doubt)->severity == SPIRV_LEGAL_WARNING);
  const spirv_legal_diagnostic *raised =
      saying(run(kLimits, optionsFor(gpu, SPIRV_LEGAL_WERROR)), doubt);
  EXPECT(raised->severity == SPIRV_LEGAL_ERROR);
  options = optionsFor(gpu, 0);
  EXPECT(spirv_legal_options_disable_warning(options, raised->rule, &error));
  EXPECT(!saying(run(kLimits, options), doubt));
}

static void idsPickFromFiles(void) {
  const spirv_legal_bytes file =
      bytesOf("{\"format\": 1, \"targets\": [{\"name\": \"old\", \"members\": [\"dg2\"]},"
              "{\"name\": \"new\", \"members\": [\"gfx942\"]}]}");
  char *ids = spirv_legal_list_targets(&file, 1, &error);
  EXPECT(ids && strlen(ids) == 8 && strstr(ids, "old\n") && strstr(ids, "new\n"));
  spirv_legal_free(ids);
  EXPECT_REFUSED(spirv_legal_device_create(NULL, &file, 1, &error), "several targets");
  const spirv_legal_target picked = {.id = "new"};
  spirv_legal_device *device = spirv_legal_device_create(&picked, &file, 1, &error);
  EXPECT(device);
  EXPECT(saying(run(kLimits, spirv_legal_options_create(device, 0, &error)), "allows 65536"));
  spirv_legal_device_destroy(device);
}

static void errorsNameTheCause(void) {
  const spirv_legal_target unknown = {.id = "no-such-gpu"};
  EXPECT_REFUSED(spirv_legal_device_create(&unknown, NULL, 0, &error), "no-such-gpu");
  EXPECT(!spirv_legal_device_create(&unknown, NULL, 0, NULL));
  EXPECT_REFUSED(spirv_legal_device_create(NULL, NULL, 1, &error), "'files' is null");
  EXPECT_REFUSED(spirv_legal_options_create(NULL, 1U << 20, &error), "1048576");
  EXPECT_REFUSED(spirv_legal_module_create(NULL, 0, NULL, NULL, &error), "empty");
  EXPECT_REFUSED(spirv_legal_run(NULL, NULL, &error), "'module' is null");
  spirv_legal_options *options = optionsFor(kAnything, 0);
  EXPECT_REFUSED(spirv_legal_options_disable_warning(options, "typo", &error), "'typo'");
  EXPECT_REFUSED(spirv_legal_options_set_input_version(options, "2.9", &error), "2.9");
  EXPECT(spirv_legal_options_keep_entry_point(options, "absent", &error));
  const spirv_legal_report *report = run(kFabs, options);
  EXPECT(report->status == SPIRV_LEGAL_FAILED && saying(report, "absent"));
}

int main(int argc, char **argv) {
  EXPECT(argc == 2 && chdir(argv[1]) == 0);
  diagnosticsAreStructured();
  passesRewrite();
  requirementsAreStructured();
  optionsChangeTheVerdict();
  idsPickFromFiles();
  errorsNameTheCause();
  return 0;
}
