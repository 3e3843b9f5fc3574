#include "io/text/escape.h"

#include <stdio.h>
#include <string.h>

uint32_t snw_next_character(const char **cursor) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)(*cursor)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) {
        return SNW_NOT_UTF8;
    }
    const unsigned following = 1U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t character = bytes[0] & (0x3FU >> following);
    for (unsigned i = 1; i <= following; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return SNW_NOT_UTF8;
        }
        character = character << 6 | (bytes[i] & 0x3FU);
    }
    const bool overlong = character < least[following] && !(following == 1 && character == 0);
    if (overlong || character > 0x10FFFF || (character >= 0xD800 && character <= 0xDFFF)) {
        return SNW_NOT_UTF8;
    }
    *cursor += following;
    return character;
}

/* Whether a terminal would act on the character, or reorder its neighbours. */
static bool is_active(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) || character == 0x061C ||
           character == 0x200E || character == 0x200F || (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

/* One character as it is written. */
typedef struct spelling {
    char text[12];
    uint32_t character;
    bool escaped;
} spelling;

static spelling spell_next(const char **cursor) {
    const char *start = *cursor;
    spelling next = {.character = snw_next_character(cursor), .escaped = true};
    if (next.character == SNW_NOT_UTF8) {
        (void)snprintf(next.text, sizeof next.text, "\\x%02x", (unsigned char)*start);
    } else if (next.character == '\n' || next.character == '\t') {
        memcpy(next.text, next.character == '\n' ? "\\n" : "\\t", 3);
    } else if (is_active(next.character)) {
        (void)snprintf(next.text, sizeof next.text, "\\u%04x", (unsigned)next.character);
    } else {
        memcpy(next.text, start, (size_t)(*cursor - start));
        next.escaped = false;
    }
    return next;
}

void snw_text_terminal(snw_text *text, const char *name) {
    while (*name) {
        const spelling next = spell_next(&name);
        snw_text_add(text, next.text);
    }
}

size_t snw_terminal_width(const char *name) {
    size_t width = 0;
    while (*name) {
        const spelling next = spell_next(&name);
        width += next.escaped ? strlen(next.text) : 1;
    }
    return width;
}

void snw_text_csv(snw_text *text, const char *name) {
    /* Spreadsheets in many locales split at a semicolon. */
    const char *quote = strpbrk(name, ",;\"") ? "\"" : "";
    const char first = name[strspn(name, " ")];
    snw_text_add(text, quote);
    if (first && strchr("=+-@", first)) {
        snw_text_char(text, '\'');
    }
    while (*name) {
        const spelling next = spell_next(&name);
        snw_text_add(text, next.character == '"' ? "\"\"" : next.text);
    }
    snw_text_add(text, quote);
}

void snw_text_json(snw_text *text, const char *name) {
    snw_text_char(text, '"');
    while (*name) {
        const size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyz_");
        if (plain > 0) {
            snw_text_bytes(text, name, plain);
            name += plain;
            continue;
        }
        const spelling next = spell_next(&name);
        if (next.character == '"' || next.character == '\\') {
            snw_text_char(text, '\\');
        }
        snw_text_add(text, next.character == SNW_NOT_UTF8 ? "\\ufffd" : next.text);
    }
    snw_text_char(text, '"');
}
