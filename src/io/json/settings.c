#include "io/json/settings.h"

#include "runtime/base/limits.h"
#include "runtime/base/nearest.h"

#include <math.h>
#include <stdio.h>

sinew_status snw_settings_parse(snw_arena *arena, const void *text, size_t size, const sinew_limits *limits,
                                snw_json *root, sinew_error *error) {
    const sinew_limits most = snw_limits_for(limits, size);
    arena->limit = most.decoded_bytes;
    SNW_TRY(SNW_CHECK_LIMIT(&most, file_bytes, size, "bytes of text", error));
    if (snw_json_is_wide(text, size)) {
        char *narrow = snw_arena_uninitialised(arena, size, 2);
        if (!narrow) {
            return snw_arena_failure(arena, error);
        }
        size = snw_json_to_utf8(text, size, narrow);
        if (size == SIZE_MAX) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "the file is not text in UTF-8 or UTF-16");
        }
        text = narrow;
    }
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    return snw_json_parse(arena, (const char *)text + mark, size - mark, most.depth, root, error);
}

bool snw_settings_is_count(snw_json value) {
    const double number = snw_json_number(value);
    return snw_json_type_of(value) == SNW_JSON_NUMBER && number >= 0 && number < UINT32_MAX &&
           number == floor(number);
}

uint32_t snw_settings_index(snw_json value, size_t count) {
    return snw_settings_is_count(value) && snw_json_number(value) < (double)count
               ? (uint32_t)snw_json_number(value)
               : SINEW_NONE;
}

uint32_t snw_settings_choose(const char *word, const char *const *choices, snw_hint *hint) {
    for (uint32_t i = 0; choices[i]; i++) {
        if (strcmp(word, choices[i]) == 0) {
            return i;
        }
    }
    snw_nearest nearest = {.wanted = word};
    *hint = (snw_hint){"the choices are"};
    for (size_t i = 0; choices[i]; i++) {
        snw_nearest_offer(&nearest, choices[i]);
        const size_t size = strlen(hint->text);
        snprintf(hint->text + size, sizeof hint->text - size, "%s %s", i ? "," : "", choices[i]);
    }
    if (nearest.best) {
        snprintf(hint->text, sizeof hint->text, "did you mean \"%s\"?", nearest.best);
    }
    return SINEW_NONE;
}

const char *snw_accent_hint(const char *name) {
    while (*name && (unsigned char)*name < 0x80) {
        name++;
    }
    return *name
               ? " (names are compared byte by byte, so accents must be in the same Unicode form, NFC or NFD)"
               : "";
}
