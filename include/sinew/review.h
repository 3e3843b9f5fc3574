/* Reviews a glTF or GLB: what it declares, whether that is consistent, and whether a receiver will play it.
 * A review never certifies a file, and says nothing of a physical result. Link with sinew-gltf, which
 * brings in the library sinew-review. */
#ifndef SINEW_REVIEW_H
#define SINEW_REVIEW_H

#include "sinew/motion.h"

SINEW_BEGIN_DECLS

typedef struct sinew_profile sinew_profile; /* What a receiving application needs. Immutable. */
typedef struct sinew_review sinew_review;   /* Of one file. Only a baseline changes it. */

typedef enum sinew_severity { /* The worst first. */
    SINEW_SEVERITY_ERROR = 0,
    SINEW_SEVERITY_WARNING = 1,
    SINEW_SEVERITY_INFO = 2
} sinew_severity;

/* "error", "warning" or "info".
 * Ownership: lasts for good. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_severity_name(sinew_severity severity);

/* One kind of finding. */
typedef struct sinew_rule {
    const char *code;
    /* "file", "times", "values", "interpolation", "target", "skin", "motion" or "receiver". */
    const char *pass;
    sinew_severity severity;
    const char *explanation;
    const char *fix;
} sinew_rule;

/* The rules from 0 up. Their order may change between versions.
 * Ownership: the strings last for good. Threads: any. Errors: false past the last. */
SINEW_API bool sinew_rule_at(uint32_t index, sinew_rule *out);

/* The rule with that code, in any case.
 * Ownership: the strings last for good. Threads: any. Errors: ARGUMENT, with the nearest code, for none. */
SINEW_API sinew_status sinew_rule_find(const char *code, sinew_rule *out, sinew_error *error);

/* The names of the built-in profiles, from 0 up.
 * Ownership: lasts for good. Threads: any. Errors: NULL past the last. */
SINEW_API const char *sinew_profile_builtin_name(uint32_t index);

/* A profile from JSON text, which can extend only a built-in one. `options` may be NULL; its allocator and
 * limits apply.
 * Ownership: `json` is not kept; free `*out` with sinew_profile_destroy. Threads: any. Errors: INVALID, which
 * names the key; LIMIT; OUT_OF_MEMORY; ARGUMENT. */
SINEW_API sinew_status sinew_profile_load(const void *json, size_t size, const sinew_load_options *options,
                                          sinew_profile **out, sinew_error *error);

/* The profile that is built in or, failing that, in the file of that name.
 * Ownership: free `*out` with sinew_profile_destroy. Threads: any. Errors: as sinew_profile_load, and IO. */
SINEW_API sinew_status sinew_profile_load_file(const char *name_or_path, const sinew_load_options *options,
                                               sinew_profile **out, sinew_error *error);

/* Frees a profile; reviews that were made with it stay valid.
 * Ownership: takes `profile`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_profile_destroy(sinew_profile *profile);

typedef struct sinew_review_options {
    const sinew_load_options *load; /* NULL: the defaults. `warn` and `skip_meshes` are ignored. */
    const sinew_profile *profile;   /* NULL: no receiver is checked. */
    const char *scene;              /* A name or an index. NULL: the profile's, or else the file's default. */
    const char *name;               /* What the report calls a file that is in memory. */
    const char *const *ignored;     /* Codes to leave out; the report lists them as not checked. */
    uint32_t ignored_count;
    bool keep_motion;   /* Keep the keys and a pack of the model, for the plots and the player of a page. */
    bool write_profile; /* For sinew_review_profile. */
    const sinew_profile *const *profiles; /* More receivers, after `profile`. Each is checked by itself. */
    uint32_t profile_count;
    const char *const *animations; /* Names or indices. If there are any, the others are left out. */
    uint32_t animation_count;
} sinew_review_options;

/* Reviews a glTF or GLB in memory. A file that is damaged, or past a limit, is no failure: it gives findings.
 * `options` may be NULL.
 * Ownership: keeps neither `data` nor `options`; free `*out` with sinew_review_destroy. Threads: any; a
 * profile may be shared. Errors: ARGUMENT for an unknown code in `ignored`; OUT_OF_MEMORY. */
SINEW_API sinew_status sinew_review_load(const void *data, size_t size, const sinew_review_options *options,
                                         sinew_review **out, sinew_error *error);

/* The same for a file, with the buffers that it names.
 * Ownership: free `*out` with sinew_review_destroy. Threads: any. Errors: as sinew_review_load, and IO if
 * `path` itself cannot be read. */
SINEW_API sinew_status sinew_review_load_file(const char *path, const sinew_review_options *options,
                                              sinew_review **out, sinew_error *error);

/* Frees a review and its findings.
 * Ownership: takes `review`, which may be NULL. Threads: no other may be using it. Errors: none. */
SINEW_API void sinew_review_destroy(sinew_review *review);

/* A number behind a finding, such as "error" or "time". */
typedef struct sinew_measurement {
    const char *name;
    double value;
} sinew_measurement;

typedef struct sinew_finding {
    const char *code;
    const char *pass;
    sinew_severity severity; /* The rule's, or the profile's for it. */
    const char *pointer;     /* A JSON pointer into the file. */
    const char *message;
    const char *fix;                   /* Advice, which ends in `command` if there is one. */
    uint32_t animation, channel, node; /* What it concerns; each may be SINEW_NONE. */
    uint32_t measurement_count;
    const sinew_measurement *measurements;
    const char *command;   /* The call of sinew that repairs it, or NULL. */
    const char *profile;   /* The name of the profile that asks for it, where there are several; or NULL. */
    bool invalid;          /* The file breaks a rule of glTF. */
    bool affects_playback; /* It will probably not play as meant. */
    bool known;            /* The baseline has it too. */
    uint32_t pointer_count;
    const char *const *pointers; /* Every place where this one cause shows, starting with `pointer`. */
} sinew_finding;

/* The number of findings of that severity or a worse one, which come first. SINEW_SEVERITY_INFO counts all.
 * Ownership: borrows. Threads: any. Errors: 0 for NULL. */
SINEW_API uint32_t sinew_review_finding_count(const sinew_review *review, sinew_severity severity);

/* The findings from 0 up, in order of severity.
 * Ownership: the review's. Threads: any. Errors: NULL past the last. */
SINEW_API const sinew_finding *sinew_review_finding(const sinew_review *review, uint32_t index);

/* Whether a finding of that severity or a worse one is not `known`.
 * Ownership: borrows. Threads: any. Errors: false for NULL. */
SINEW_API bool sinew_review_fails(const sinew_review *review, sinew_severity severity);

/* Marks as `known` the findings that an earlier JSON report has too. A file is found there by its path, or
 * else by its name; one review and a report of one file always match.
 * Ownership: `json` is not kept. Threads: no other may be using the reviews. Errors: INVALID if it is no such
 * report; LIMIT; OUT_OF_MEMORY; ARGUMENT. */
SINEW_API sinew_status sinew_review_apply_baseline(sinew_review *const *reviews, size_t count,
                                                   const void *json, size_t size, sinew_error *error);

/* The JSON of a profile that the file meets: its size, its joints and its clips.
 * Ownership: the review's. Threads: any. Errors: NULL without `write_profile`, or if the file does not load.
 */
SINEW_API const char *sinew_review_profile(const sinew_review *review);

typedef enum sinew_report_format {
    SINEW_REPORT_TEXT = 0,
    SINEW_REPORT_JSON = 1,
    SINEW_REPORT_MARKDOWN = 2,
    SINEW_REPORT_SARIF = 3,
    SINEW_REPORT_HTML = 4 /* The page of one review; or with `pages`, an index of any number. */
} sinew_report_format;

typedef struct sinew_report_options {
    sinew_report_format format;
    sinew_severity fail_on;   /* Decides the verdict. */
    const char *const *pages; /* For an HTML index: the path from it to each review's page, with slashes. */
    bool color;               /* For text. */
    bool every_channel;       /* For text and Markdown: sum nothing up, and list each channel and finding. */
    const char *index;        /* For an HTML page: the path from it to its index, with slashes; or NULL. */
} sinew_report_options;

/* Writes one report on `count` reviews, with the first one's allocator. `options` may be NULL.
 * Ownership: borrows. Threads: any. Errors: ARGUMENT for no review, or several as HTML without `pages`; IO if
 * the writer fails, or OUT_OF_MEMORY, after either of which a part may have been written. */
SINEW_API sinew_status sinew_report_write(const sinew_review *const *reviews, size_t count,
                                          const sinew_report_options *options, sinew_writer writer,
                                          sinew_error *error);

/* Writes a page that overlays two models, with the distance between them over time. `diff` is of these two
 * sources, which are loaded again. `summary` is lines of plain text for the page to show, or NULL.
 * Ownership: borrows. Threads: any. Errors: those of loading; IO if the writer fails, or OUT_OF_MEMORY, after
 * either of which a part may have been written. */
SINEW_API sinew_status sinew_diff_write_page(const sinew_source *first, const sinew_source *second,
                                             const sinew_diff *diff, const char *summary, sinew_writer writer,
                                             sinew_error *error);

SINEW_END_DECLS

#endif
