#include "io/text/emit.h"

#include "io/text/escape.h"
#include "io/text/number.h"

#include <assert.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

snw_emitter snw_emitter_make(snw_text *text, unsigned indented_levels) {
    return (snw_emitter){.text = text, .indented_levels = indented_levels};
}

static void break_line(snw_emitter *json, unsigned depth) {
    snw_text_char(json->text, '\n');
    snw_text_repeat(json->text, ' ', 2 * (size_t)depth);
}

void snw_emit_token(snw_emitter *json, const char *key, const char *token) {
    const bool spaced = json->indented_levels != SNW_EMIT_COMPACT;
    const bool own_line = json->depth > 0 && json->depth <= json->indented_levels;
    if (json->follows_value) {
        snw_text_add(json->text, spaced && !own_line ? ", " : ",");
    }
    if (own_line) {
        break_line(json, json->depth);
    }
    if (key) {
        snw_text_json(json->text, key);
        snw_text_add(json->text, spaced ? ": " : ":");
    }
    snw_text_add(json->text, token);
    json->follows_value = true;
}

static void open_container(snw_emitter *json, const char *key, const char *opener, char closer) {
    assert(json->depth < SNW_EMIT_MAX_DEPTH);
    snw_emit_token(json, key, opener);
    json->closers[json->depth++] = closer;
    json->follows_value = false;
}

void snw_emit_object(snw_emitter *json, const char *key) {
    open_container(json, key, "{", '}');
}

void snw_emit_array(snw_emitter *json, const char *key) {
    open_container(json, key, "[", ']');
}

void snw_emit_end(snw_emitter *json) {
    assert(json->depth > 0);
    if (json->follows_value && json->depth <= json->indented_levels) {
        break_line(json, json->depth - 1);
    }
    snw_text_char(json->text, json->closers[--json->depth]);
    json->follows_value = true;
    if (json->depth == 0 && json->indented_levels != SNW_EMIT_COMPACT) {
        snw_text_char(json->text, '\n');
    }
}

void snw_emit_null(snw_emitter *json, const char *key) {
    snw_emit_token(json, key, "null");
}

void snw_emit_bool(snw_emitter *json, const char *key, bool value) {
    snw_emit_token(json, key, value ? "true" : "false");
}

void snw_emit_integer(snw_emitter *json, const char *key, int64_t value) {
    snw_emit_token(json, key, "");
    snw_text_printf(json->text, "%" PRId64, value);
}

void snw_emit_bits(snw_emitter *json, const char *key, uint64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRIu64, value);
    if (value >> 53) {
        snw_emit_string(json, key, digits);
    } else {
        snw_emit_integer(json, key, (int64_t)value);
    }
}

void snw_emit_string(snw_emitter *json, const char *key, const char *value) {
    snw_emit_token(json, key, value ? "" : "null");
    if (value) {
        snw_text_json(json->text, value);
    }
}

void snw_emit_index(snw_emitter *json, const char *key, uint32_t value) {
    if (value == SINEW_NONE) {
        snw_emit_null(json, key);
    } else {
        snw_emit_integer(json, key, value);
    }
}

void snw_emit_float(snw_emitter *json, const char *key, float value) {
    const snw_number number = snw_number_float(value);
    snw_emit_token(json, key, isfinite(value) ? number.text : "null");
}

void snw_emit_double(snw_emitter *json, const char *key, double value) {
    const snw_number number = snw_number_double(value);
    snw_emit_token(json, key, isfinite(value) ? number.text : "null");
}

/* Opens an array, and returns an emitter's setting to put back once its items and its end are written. */
static unsigned open_row(snw_emitter *json, const char *key) {
    const unsigned levels = json->indented_levels;
    snw_emit_array(json, key);
    if (json->depth > 1 && levels >= json->depth) {
        json->indented_levels = json->depth - 1;
    }
    return levels;
}

void snw_emit_floats(snw_emitter *json, const char *key, const float *values, size_t count) {
    const unsigned levels = open_row(json, key);
    for (size_t i = 0; i < count; i++) {
        snw_emit_float(json, NULL, values[i]);
    }
    snw_emit_end(json);
    json->indented_levels = levels;
}

void snw_emit_indices(snw_emitter *json, const char *key, const uint32_t *values, size_t count) {
    const unsigned levels = open_row(json, key);
    for (size_t i = 0; i < count; i++) {
        snw_emit_index(json, NULL, values[i]);
    }
    snw_emit_end(json);
    json->indented_levels = levels;
}
