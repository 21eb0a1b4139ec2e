/* Checks and rewrites modules in memory, from C. Any number of threads may call these functions at
   once, and share any object that they pass as const. */
#ifndef SPIRV_LEGAL_C_API_H
#define SPIRV_LEGAL_C_API_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this header is C. */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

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

/* ---- One call, which loads the target and reads the module each time ---- */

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

/* ---- Objects that are made once and used many times ----

   A function that takes `error` fails by returning null or false. Unless `error` is null, it sets
   *error to the cause, to be freed with spirv_legal_free; or to null on success, and if there is no
   memory even for a message. Functions copy what they are given, so objects may be destroyed in any
   order. Destroying null does nothing. */

/* The release of spirv-legal, such as "0.1.0". */
const char *spirv_legal_version(void);
/* Frees a `char *` that one of the functions below gave. */
void spirv_legal_free(char *text);

typedef struct spirv_legal_bytes {
  const void *data;
  size_t size;
} spirv_legal_bytes;

typedef struct spirv_legal_strings {
  const char *const *items;
  size_t count;
} spirv_legal_strings;

typedef struct spirv_legal_device spirv_legal_device;

/* Loads the intersection of `target`, which may be null, and a device file, if there is one.
   files[0] is anything that --target-file takes; further files hold Vulkan profiles that it
   inherits from. If it has several targets, `target->id` picks one. */
spirv_legal_device *spirv_legal_device_create(const spirv_legal_target *target,
                                              const spirv_legal_bytes *files, size_t file_count,
                                              char **error);
void spirv_legal_device_destroy(spirv_legal_device *device);
/* The IDs to pick from, each ended by a newline: those of files[0], or else the built-in ones. */
char *spirv_legal_list_targets(const spirv_legal_bytes *files, size_t file_count, char **error);

/* Each is the tool's option of the same name. With none, a run only checks. */
enum {
  SPIRV_LEGAL_FIX = 1 << 0,
  SPIRV_LEGAL_TRIM = 1 << 1,
  SPIRV_LEGAL_LEGALIZE = 1 << 2,
  SPIRV_LEGAL_DROP_UNSUPPORTED = 1 << 3,
  SPIRV_LEGAL_WERROR = 1 << 4,
  /* Fills in the report's requirements. */
  SPIRV_LEGAL_REQUIREMENTS = 1 << 5,
  /* The validator runs in a child process. */
  SPIRV_LEGAL_VALIDATE = 1 << 6
};

typedef struct spirv_legal_options spirv_legal_options;

/* A null `device` allows everything. */
spirv_legal_options *spirv_legal_options_create(const spirv_legal_device *device, uint32_t flags,
                                                char **error);
void spirv_legal_options_destroy(spirv_legal_options *options);
/* Adds an entry point or export to keep. Those that no call names are removed. */
bool spirv_legal_options_keep_entry_point(spirv_legal_options *options, const char *name,
                                          char **error);
/* Judges with this value, such as "64", "0.5" or "true". It changes no output. */
bool spirv_legal_options_set_spec_constant(spirv_legal_options *options, uint32_t spec_id,
                                           const char *value, char **error);
/* As -Wno-RULE. */
bool spirv_legal_options_disable_warning(spirv_legal_options *options, const char *rule,
                                         char **error);
/* How many of its uses a diagnostic describes; 4 by default. */
bool spirv_legal_options_set_max_uses(spirv_legal_options *options, size_t count, char **error);
/* As --input-version. Only spirv_legal_module_create reads it. */
bool spirv_legal_options_set_input_version(spirv_legal_options *options, const char *version,
                                           char **error);

typedef struct spirv_legal_module spirv_legal_module;

/* Reads and analyses a binary, a hex dump or assembly. `name` is for reports. `options` settle the
   version of assembly that states none. Both may be null. */
spirv_legal_module *spirv_legal_module_create(const void *bytes, size_t size, const char *name,
                                              const spirv_legal_options *options, char **error);
void spirv_legal_module_destroy(spirv_legal_module *module);
/* In module order. They last as long as the module. */
spirv_legal_strings spirv_legal_module_entry_points(const spirv_legal_module *module);

/* ---- Reports ----

   Only the library makes the structs below, and they are reached through pointers, so later
   releases can add members at their ends. Enumerations may gain values too. No string is null: one
   that doesn't apply is empty. Names from a module are its raw bytes. The members mean what those
   in diagnostic.h, remedy.h, requirements.h and process.h do. Versions are such as "1.4". */

typedef struct spirv_legal_use {
  const char *subject, *instruction, *operation, *function;
  uint32_t index, word_offset;
  /* In an assembly input; otherwise 0. */
  uint32_t line, column;
  /* From OpLine or debug information. */
  const char *source_file;
  uint32_t source_line, source_column;
} spirv_legal_use;

typedef enum spirv_legal_remedy_kind {
  SPIRV_LEGAL_REMEDY_ADD_DECLARATIONS = 0,
  SPIRV_LEGAL_REMEDY_ALLOW_EXTENSIONS = 1,
  SPIRV_LEGAL_REMEDY_ACCEPT_FEATURE = 2,
  SPIRV_LEGAL_REMEDY_TRIM = 3,
  SPIRV_LEGAL_REMEDY_LEGALIZE = 4,
  SPIRV_LEGAL_REMEDY_DROP_ENTRY_POINTS = 5,
  SPIRV_LEGAL_REMEDY_STATE_VERSION = 6
} spirv_legal_remedy_kind;

typedef struct spirv_legal_remedy {
  spirv_legal_remedy_kind kind;
  bool needs_werror;
  spirv_legal_strings capabilities, extensions;
  const char *feature;
} spirv_legal_remedy;

typedef enum spirv_legal_severity {
  SPIRV_LEGAL_NOTE = 0,
  SPIRV_LEGAL_WARNING = 1,
  SPIRV_LEGAL_ERROR = 2
} spirv_legal_severity;

typedef struct spirv_legal_diagnostic {
  spirv_legal_severity severity;
  bool fixable, legalizable;
  const char *rule, *message, *vuid, *version;
  spirv_legal_strings capabilities, extensions, forbidden_extensions, features;
  spirv_legal_strings entry_points, exports, notes;
  /* The first `use_count` of `total_uses`. */
  const spirv_legal_use *const *uses;
  size_t use_count, total_uses;
  const spirv_legal_remedy *const *remedies;
  size_t remedy_count;
} spirv_legal_diagnostic;

typedef struct spirv_legal_need {
  const char *name, *rule;
  bool is_extension, is_declared;
  const spirv_legal_use *use;
} spirv_legal_need;

typedef struct spirv_legal_quantity {
  uint64_t value, least;
  bool depends_on_spec_constant, depends_on_argument;
} spirv_legal_quantity;

typedef struct spirv_legal_entry_point {
  const char *name;
  /* What it needs if it is kept alone. */
  spirv_legal_strings capabilities, extensions;
  /* x, y and z; none if the launch decides. */
  const spirv_legal_quantity *const *work_group_size;
  size_t work_group_size_count;
  const spirv_legal_quantity *work_group_memory;
  /* 0 if any will do. */
  uint32_t sub_group_size;
} spirv_legal_entry_point;

typedef struct spirv_legal_vulkan_way {
  const char *feature;
  bool is_property;
  spirv_legal_strings providers;
} spirv_legal_vulkan_way;

typedef struct spirv_legal_vulkan_need {
  const char *cause;
  /* Any one will do. */
  const spirv_legal_vulkan_way *const *alternatives;
  size_t alternative_count;
} spirv_legal_vulkan_need;

typedef struct spirv_legal_requirements {
  const char *version, *lowest_version;
  const spirv_legal_need *const *needs;
  size_t need_count;
  spirv_legal_strings unused_capabilities, unused_extensions;
  const spirv_legal_entry_point *const *entry_points;
  size_t entry_point_count;
  /* Only on a Vulkan target. */
  const spirv_legal_vulkan_need *const *vulkan_needs;
  size_t vulkan_need_count;
} spirv_legal_requirements;

typedef struct spirv_legal_lowering {
  const char *name;
  size_t uses;
} spirv_legal_lowering;

typedef struct spirv_legal_report {
  spirv_legal_status status;
  /* In the form of the input, aligned for words. Null unless the module is legal, and there was a
     pass or an entry point to keep. */
  spirv_legal_bytes output;
  const spirv_legal_diagnostic *const *diagnostics;
  size_t diagnostic_count;
  const spirv_legal_lowering *const *lowerings;
  size_t lowering_count;
  spirv_legal_strings added_capabilities, added_extensions;
  /* Of the module after the passes; null without SPIRV_LEGAL_REQUIREMENTS. */
  const spirv_legal_requirements *requirements;
} spirv_legal_report;

/* Runs the passes, then checks. `options` may be null. Options that don't suit the module, such as
   an unknown entry point, give a report with SPIRV_LEGAL_FAILED and a diagnostic. */
const spirv_legal_report *spirv_legal_run(const spirv_legal_module *module,
                                          const spirv_legal_options *options, char **error);
void spirv_legal_report_destroy(const spirv_legal_report *report);
/* As the tool writes it. `format` is "text", "json" or "sarif". */
char *spirv_legal_report_render(const spirv_legal_report *report, const char *format, char **error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
