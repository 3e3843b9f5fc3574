#include "io/text/text.h"

#include "runtime/base/arena.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    FIRST_CAPACITY = 256,
    STREAM_CAPACITY = 64 * 1024
};

snw_text snw_text_make(const sinew_allocator *allocator) {
    return snw_text_stream(allocator, NULL, NULL);
}

snw_text snw_text_stream(const sinew_allocator *allocator, snw_text_sink sink, void *user) {
    return (snw_text){.allocator = snw_allocator_or_heap(allocator), .sink = sink, .sink_user = user};
}

void snw_text_free(snw_text *text) {
    if (text->bytes) {
        text->allocator.release(text->allocator.user, text->bytes);
    }
    text->bytes = NULL;
    text->size = 0;
    text->capacity = 0;
}

void snw_text_finish(snw_text *text, snw_text *whole) {
    if (whole->status == SINEW_OK) {
        whole->status = text->status;
    }
    snw_text_free(text);
}

void snw_text_clear(snw_text *text) {
    text->size = 0;
    if (text->bytes) {
        text->bytes[0] = '\0';
    }
}

const char *snw_text_string(const snw_text *text) {
    return text->bytes ? text->bytes : "";
}

static void drain(snw_text *text) {
    if (text->sink && text->size > 0 && text->status == SINEW_OK) {
        if (!text->sink(text->sink_user, text->bytes, text->size)) {
            text->status = SINEW_ERROR_IO;
        }
        snw_text_clear(text);
    }
}

sinew_status snw_text_flush(snw_text *text, sinew_error *error) {
    drain(text);
    if (text->status == SINEW_ERROR_IO) {
        return SNW_FAIL(error, SINEW_ERROR_IO, "the output could not be written");
    }
    return text->status == SINEW_OK ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

static void grow(snw_text *text, size_t more) {
    if (more > SIZE_MAX / 4 || text->size > SIZE_MAX / 4) {
        text->status = SINEW_ERROR_OUT_OF_MEMORY;
        return;
    }
    const size_t least = text->sink ? STREAM_CAPACITY : FIRST_CAPACITY;
    const size_t wanted = 2 * text->size + more + 1;
    const size_t capacity = wanted < least ? least : wanted;
    char *bytes = text->allocator.allocate(text->allocator.user, capacity);
    if (!bytes) {
        text->status = SINEW_ERROR_OUT_OF_MEMORY;
        return;
    }
    if (text->bytes) {
        memcpy(bytes, text->bytes, text->size);
        text->allocator.release(text->allocator.user, text->bytes);
    }
    text->bytes = bytes;
    text->capacity = capacity;
}

/* Lengthens the text, and returns the new part for the caller to fill. NULL after a failure. */
static char *extend(snw_text *text, size_t more) {
    if (more >= text->capacity - text->size) {
        drain(text);
    }
    if (text->status == SINEW_OK && more >= text->capacity - text->size) {
        grow(text, more);
    }
    if (text->status != SINEW_OK) {
        return NULL;
    }
    char *part = text->bytes + text->size;
    text->size += more;
    part[more] = '\0';
    return part;
}

void snw_text_bytes(snw_text *text, const void *bytes, size_t size) {
    char *part = size > 0 ? extend(text, size) : NULL;
    if (part) {
        memcpy(part, bytes, size);
    }
}

void snw_text_add(snw_text *text, const char *string) {
    snw_text_bytes(text, string, strlen(string));
}

void snw_text_char(snw_text *text, char character) {
    snw_text_bytes(text, &character, 1);
}

void snw_text_repeat(snw_text *text, char character, size_t count) {
    char *part = extend(text, count);
    if (part) {
        memset(part, character, count);
    }
}

void snw_text_printf(snw_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *part = extend(text, size < 0 ? SIZE_MAX : (size_t)size);
    if (part) {
        va_start(arguments, format);
        (void)vsnprintf(part, (size_t)size + 1, format, arguments);
        va_end(arguments);
    }
}

void snw_text_count(snw_text *text, uint64_t count, const char *noun) {
    snw_text_printf(text, "%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

static int lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool snw_same_word(const char *a, const char *b) {
    for (; *a && lower(*a) == lower(*b); a++) {
        b++;
    }
    return !*a && !*b;
}
