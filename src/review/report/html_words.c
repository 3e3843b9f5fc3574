/* Writes a page's keys and packs as text; web/report/words.js reads it.
 *
 * Base64 of the packs and the plots' keys would hold each key twice, and spend over five characters on a
 * 16-bit index. Here a run of 32-bit words that came before, however far back, is a reference to it, and a
 * small word is short. A number is a lead digit and up to four more, in base 94: printable ASCII without "<".
 */
#include "review/report/html.h"

#include <string.h>

enum {
    BASE = 94,
    COPY = BASE - 1, /* A lead digit. The distance back and the length follow, in words. */
    HASHED_WORDS = 4,
    MOST_HASH_BITS = 24
};

/* Each form's lead digits start at `lead`, and its numbers are below `end`. */
static const struct {
    uint32_t lead, digits;
    uint64_t end;
} forms[] = {{0, 1, 16}, {16, 2, 1128}, {28, 3, 79524}, {37, 5, (uint64_t)1 << 32}};

static size_t form_of(uint32_t number) {
    size_t form = 0;
    while (number >= forms[form].end) {
        form++;
    }
    return form;
}

static size_t size_of(uint32_t number) {
    return forms[form_of(number)].digits;
}

static char character_of(uint32_t digit) {
    return (char)(' ' + digit + (' ' + digit >= '<'));
}

static void add_number(snw_text *out, uint32_t number) {
    const size_t form = form_of(number);
    char text[5];
    for (size_t i = forms[form].digits - 1; i > 0; i--, number /= BASE) {
        text[i] = character_of(number % BASE);
    }
    text[0] = character_of(forms[form].lead + number);
    snw_text_bytes(out, text, forms[form].digits);
}

static size_t hash_of(const uint32_t *words, unsigned bits) {
    uint64_t hash = 0;
    for (int i = 0; i < HASHED_WORDS; i++) {
        hash = (hash + words[i]) * 0x9E3779B97F4A7C15U;
    }
    return (size_t)(hash >> (64 - bits));
}

/* How many words from `at` to copy from `distance` back. 0 if writing them out is as short. */
static uint32_t copy_length(const uint32_t *words, uint32_t count, uint32_t at, uint32_t distance) {
    uint32_t length = 0;
    size_t written = 0;
    while (distance && at + length < count && words[at + length] == words[at + length - distance]) {
        written += size_of(words[at + length++]);
    }
    return written > 1 + size_of(distance) + size_of(length) ? length : 0;
}

static void add_words(snw_text *out, const uint32_t *words, uint32_t count, uint32_t *seen, unsigned bits) {
    for (uint32_t at = 0; at < count;) {
        uint32_t distance = 0;
        if (count - at >= HASHED_WORDS) {
            uint32_t *last = &seen[hash_of(words + at, bits)];
            distance = at - *last;
            *last = at;
        }
        const uint32_t length = copy_length(words, count, at, distance);
        if (length) {
            snw_text_char(out, character_of(COPY));
            add_number(out, distance);
        }
        add_number(out, length ? length : words[at]);
        at += length ? length : 1;
    }
}

void snw_add_words(snw_text *out, const snw_text *const *parts, size_t part_count, snw_arena *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < part_count; i++) {
        count += parts[i]->size / sizeof(uint32_t);
    }
    unsigned bits = 8;
    while (bits < MOST_HASH_BITS && (size_t)1 << bits < 2 * count) {
        bits++;
    }
    uint32_t *words = SNW_NEW(scratch, uint32_t, count);
    uint32_t *seen = SNW_NEW(scratch, uint32_t, (size_t)1 << bits);
    if (!words || !seen) {
        return;
    }
    add_number(out, (uint32_t)part_count);
    for (size_t i = 0, at = 0; i < part_count; at += parts[i++]->size / sizeof(uint32_t)) {
        add_number(out, (uint32_t)(parts[i]->size / sizeof(uint32_t)));
        memcpy(words + at, snw_text_string(parts[i]), parts[i]->size);
    }
    add_words(out, words, (uint32_t)count, seen, bits);
}
