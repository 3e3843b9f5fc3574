/* Writes JSON into a text. Each value takes its key, which is NULL inside an array and for the root.
 *
 *     snw_emitter json = snw_emitter_make(&text, 2);
 *     snw_emit_object(&json, NULL);
 *     snw_emit_floats(&json, "scale", scale, 3);
 *     snw_emit_end(&json); */
#ifndef SNW_TEXT_EMIT_H
#define SNW_TEXT_EMIT_H

#include "io/text/text.h"

#define SNW_EMIT_COMPACT 0U
#define SNW_EMIT_MAX_DEPTH 1024U

typedef struct snw_emitter {
    snw_text *text;
    unsigned indented_levels;
    unsigned depth;
    bool follows_value;
    char closers[SNW_EMIT_MAX_DEPTH];
} snw_emitter;

/* The outermost `indented_levels` containers put each member on a line of its own, and deeper ones stay on
 * one line. SNW_EMIT_COMPACT writes no white space at all; anything else ends with a newline. */
snw_emitter snw_emitter_make(snw_text *text, unsigned indented_levels);

/* Each is closed by snw_emit_end. Nesting past SNW_EMIT_MAX_DEPTH is the caller's bug. */
void snw_emit_object(snw_emitter *json, const char *key);
void snw_emit_array(snw_emitter *json, const char *key);
void snw_emit_end(snw_emitter *json);

void snw_emit_null(snw_emitter *json, const char *key);
void snw_emit_bool(snw_emitter *json, const char *key, bool value);
void snw_emit_integer(snw_emitter *json, const char *key, int64_t value);

/* A number, true, false or null that is spelt already. */
void snw_emit_token(snw_emitter *json, const char *key, const char *token);

/* A host's 64 bits: a number, or its digits as a string where a reader's double would round it. */
void snw_emit_bits(snw_emitter *json, const char *key, uint64_t value);

/* Null stands for a NULL string, for SINEW_NONE, and for a number that is not finite. */
void snw_emit_string(snw_emitter *json, const char *key, const char *value);
void snw_emit_index(snw_emitter *json, const char *key, uint32_t value);
void snw_emit_float(snw_emitter *json, const char *key, float value);
void snw_emit_double(snw_emitter *json, const char *key, double value);

/* A whole array, on one line. */
void snw_emit_floats(snw_emitter *json, const char *key, const float *values, size_t count);
void snw_emit_indices(snw_emitter *json, const char *key, const uint32_t *values, size_t count);

#endif
