/* A growing buffer of text or bytes. With a sink it streams instead, so its memory stays small.
 *
 * Failure sticks: once memory or the sink fails, additions do nothing. Check the status once, at the end. */
#ifndef SNW_TEXT_TEXT_H
#define SNW_TEXT_TEXT_H

#include "runtime/base/error.h"

/* Takes all of the bytes, or returns false. */
typedef bool (*snw_text_sink)(void *user, const char *bytes, size_t size);

typedef struct snw_text {
    sinew_allocator allocator;
    char *bytes; /* NULL until something is added; then always followed by a NUL. */
    size_t size;
    size_t capacity;
    snw_text_sink sink; /* NULL: everything is kept. */
    void *sink_user;
    sinew_status status; /* SINEW_OK, SINEW_ERROR_OUT_OF_MEMORY or SINEW_ERROR_IO. */
} snw_text;

/* Neither allocates yet. `allocator` may be NULL. */
snw_text snw_text_make(const sinew_allocator *allocator);
snw_text snw_text_stream(const sinew_allocator *allocator, snw_text_sink sink, void *user);

/* Does not flush. The text is then empty, and may be used again. */
void snw_text_free(snw_text *text);

/* Frees a text that served to build `whole`, to which its failure passes. */
void snw_text_finish(snw_text *text, snw_text *whole);

/* Empties the text and keeps its memory. */
void snw_text_clear(snw_text *text);

/* What the text holds; never NULL. It lives until the next change. */
const char *snw_text_string(const snw_text *text);

/* Hands what is held to the sink, if there is one, and reports any failure so far. */
sinew_status snw_text_flush(snw_text *text, sinew_error *error);

void snw_text_bytes(snw_text *text, const void *bytes, size_t size);
void snw_text_add(snw_text *text, const char *string);
void snw_text_char(snw_text *text, char character);
void snw_text_repeat(snw_text *text, char character, size_t count);

/* Not for %f or %g, which follow the locale: see io/text/number.h. */
void snw_text_printf(snw_text *text, const char *format, ...) SNW_PRINTF(2);

/* "1 key", "2 keys". */
void snw_text_count(snw_text *text, uint64_t count, const char *noun);

/* Whether two words differ only in the case of A to Z. In Turkish, strcasecmp holds I and i apart. */
bool snw_same_word(const char *a, const char *b);

#endif
