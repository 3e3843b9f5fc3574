/* What the readers of hand-written JSON share: profiles, baselines, graphs and maps. */
#ifndef SNW_JSON_SETTINGS_H
#define SNW_JSON_SETTINGS_H

#include "io/json/json.h"

/* As snw_json_parse, but it takes a byte order mark, and the UTF-16 that Windows PowerShell's `>` writes.
 * The text is held to `file_bytes` and `depth` of `limits`, and the arena to `decoded_bytes`. NULL or 0 is
 * the default. */
sinew_status snw_settings_parse(snw_arena *arena, const void *text, size_t size, const sinew_limits *limits,
                                snw_json *root, sinew_error *error);

/* A whole number from 0 up that is below SINEW_NONE. */
bool snw_settings_is_count(snw_json value);

/* SINEW_NONE unless it is a whole number below `count`. */
uint32_t snw_settings_index(snw_json value, size_t count);

typedef struct snw_hint {
    char text[256];
} snw_hint;

/* The index of `word` among `choices`, which end in NULL. For SINEW_NONE, `hint` gives the nearest or else
 * all. */
uint32_t snw_settings_choose(const char *word, const char *const *choices, snw_hint *hint);

/* What to add to "not found" for a name that may look like one that is there; "" for plain ASCII. */
const char *snw_accent_hint(const char *name);

#endif
