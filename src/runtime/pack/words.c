#include "runtime/pack/words.h"

#include <string.h>

const void *snw_code_bytes(snw_words *words, const void *bytes, uint64_t size) {
    const uint64_t padded = (size + 3) / 4 * 4;
    const uint64_t at = words->at;
    if (words->from && (words->is_short || padded > words->size - at)) {
        words->is_short = true;
        return NULL;
    }
    words->at += padded;
    if (words->to && bytes) {
        memcpy(words->to + at, bytes, (size_t)size);
    }
    return words->from ? words->from + at : bytes;
}

static void code_value(snw_words *words, void *value, size_t size) {
    const void *found = snw_code_bytes(words, value, size);
    if (!found) {
        memset(value, 0, size);
    } else if (words->from) {
        memcpy(value, found, size);
    }
}

uint32_t snw_code_word(snw_words *words, uint32_t word) {
    code_value(words, &word, sizeof word);
    return word;
}

uint64_t snw_code_long(snw_words *words, uint64_t value) {
    code_value(words, &value, sizeof value);
    return value;
}

float snw_code_float(snw_words *words, float value) {
    code_value(words, &value, sizeof value);
    return value;
}

uint32_t snw_code_varint(snw_words *words, uint32_t value) {
    uint64_t found = 0;
    for (unsigned shift = 0; shift < 32 && !(words->from && words->at >= words->size); shift += 7) {
        const uint32_t rest = value >> shift;
        const unsigned byte = words->from ? words->from[words->at] : rest < 128 ? rest : rest % 128 + 128;
        if (words->to) {
            words->to[words->at] = (unsigned char)byte;
        }
        words->at++;
        found |= (uint64_t)(byte % 128) << shift;
        if (byte < 128 && found <= UINT32_MAX) {
            return (uint32_t)found;
        }
    }
    words->is_short = true;
    return 0;
}

void snw_code_padding(snw_words *words) {
    words->at = (words->at + 3) / 4 * 4;
}

const char *snw_code_string(snw_words *words, const char *text) {
    const uint32_t size = snw_code_word(words, text && !words->from ? (uint32_t)strlen(text) + 1 : 0);
    text = size ? snw_code_bytes(words, text, size) : NULL;
    if (text && text[size - 1] != '\0') {
        words->is_short = true;
        return NULL;
    }
    return text;
}

const void *snw_code_numbers(snw_words *words, const void *numbers, uint64_t count) {
    const uint64_t most = UINT64_MAX / 8;
    return snw_code_word(words, numbers != NULL)
               ? snw_code_bytes(words, numbers, 4 * (count < most ? count : most))
               : NULL;
}

void *snw_code_list(snw_words *words, const void *items, uint32_t *count, size_t item_size) {
    *count = snw_code_word(words, *count);
    if (words->from && *count > (words->size - words->at) / 4) { /* Each item takes a word at least. */
        words->is_short = true;
        *count = 0;
    }
    void *list = words->from ? snw_arena_zeroed(words->arena, *count, item_size)
                             : snw_arena_copy(words->arena, items, *count, item_size);
    *count = list ? *count : 0;
    return list;
}

snw_section snw_code_section(snw_words *words, snw_section section) {
    section.tag = snw_code_word(words, section.tag);
    section.version = snw_code_word(words, section.version);
    section.flags = snw_code_word(words, section.flags);
    section.size = snw_code_long(words, section.size);
    return section;
}
