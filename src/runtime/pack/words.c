#include "runtime/pack/words.h"

#include <string.h>

/* Steps over `size` bytes and their padding, and gives their place when reading. */
static const void *code_bytes(snw_codec *codec, const void *bytes, uint64_t size) {
    const uint64_t padded = (size + 3) / 4 * 4;
    const uint64_t at = codec->at;
    if (codec->from && (codec->is_short || padded > codec->size - at)) {
        codec->is_short = true;
        return NULL;
    }
    codec->at += padded;
    if (codec->to && bytes) {
        memcpy(codec->to + at, bytes, (size_t)size);
    }
    return codec->from ? codec->from + at : bytes;
}

static void code_value(snw_codec *codec, void *value, size_t size) {
    const void *found = code_bytes(codec, value, size);
    if (!found) {
        memset(value, 0, size);
    } else if (codec->from) {
        memcpy(value, found, size);
    }
}

uint32_t snw_code_word(snw_codec *codec, uint32_t word) {
    code_value(codec, &word, sizeof word);
    return word;
}

uint64_t snw_code_long(snw_codec *codec, uint64_t value) {
    code_value(codec, &value, sizeof value);
    return value;
}

float snw_code_float(snw_codec *codec, float value) {
    code_value(codec, &value, sizeof value);
    return value;
}

const char *snw_code_string(snw_codec *codec, const char *text) {
    const uint32_t size = snw_code_word(codec, text && !codec->from ? (uint32_t)strlen(text) + 1 : 0);
    text = size ? code_bytes(codec, text, size) : NULL;
    if (text && text[size - 1] != '\0') {
        codec->is_short = true;
        return NULL;
    }
    return text;
}

const void *snw_code_numbers(snw_codec *codec, const void *numbers, uint64_t count) {
    const uint64_t most = UINT64_MAX / 8;
    return snw_code_word(codec, numbers != NULL)
               ? code_bytes(codec, numbers, 4 * (count < most ? count : most))
               : NULL;
}

void *snw_code_list(snw_codec *codec, const void *items, uint32_t *count, size_t item_size) {
    *count = snw_code_word(codec, *count);
    if (codec->from && *count > (codec->size - codec->at) / 4) { /* Each item takes a word at least. */
        codec->is_short = true;
        *count = 0;
    }
    void *list = codec->from ? snw_arena_zeroed(codec->arena, *count, item_size)
                             : snw_arena_copy(codec->arena, items, *count, item_size);
    *count = list ? *count : 0;
    return list;
}

snw_section snw_code_section(snw_codec *codec, snw_section section) {
    section.tag = snw_code_word(codec, section.tag);
    section.version = snw_code_word(codec, section.version);
    section.flags = snw_code_word(codec, section.flags);
    section.size = snw_code_long(codec, section.size);
    return section;
}
