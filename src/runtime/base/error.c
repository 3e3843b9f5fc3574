#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* The length of what the first `size` bytes of a format print. */
static size_t printed_length(const char *format, size_t size, va_list arguments) {
    char start[512] = "";
    memcpy(start, format, size < sizeof start ? size : 0);
    va_list copy;
    va_copy(copy, arguments);
    const int length = vsnprintf(NULL, 0, start, copy);
    va_end(copy);
    return length < 0 ? 0 : (size_t)length;
}

/* ISO C cannot print in a locale other than the program's. So this finds what each %e, %f and %g printed, and
 * puts a point for its decimal separator, which may be several bytes long. */
static void restore_points(char *text, const char *format, va_list arguments) {
    size_t removed = 0;
    for (const char *at = format; (at = strchr(at, '%')); at++) {
        const size_t start = (size_t)(at - format);
        at += 1 + strspn(at + 1, "+-.*0123456789l");
        if (*at != 'e' && *at != 'f' && *at != 'g') {
            continue;
        }
        const size_t first = printed_length(format, start, arguments) - removed;
        const size_t end = printed_length(format, (size_t)(at - format) + 1, arguments) - removed;
        const size_t point = first < strlen(text) ? first + strspn(text + first, " +-0123456789aefin") : end;
        if (point < end && text[point]) {
            const size_t size = strcspn(text + point, "0123456789");
            memmove(text + point + 1, text + point + size, strlen(text + point + size) + 1);
            text[point] = '.';
            removed += size - 1;
        }
    }
}

static void print_whole_characters(char *text, size_t capacity, const char *format, va_list arguments) {
    static const char ellipsis[] = "...";
    va_list copy;
    va_copy(copy, arguments);
    const int wanted = vsnprintf(text, capacity, format, copy);
    va_end(copy);
    if (wanted >= 0) {
        restore_points(text, format, arguments);
    }
    if (wanted >= 0 && (size_t)wanted < capacity) {
        return;
    }
    size_t end = wanted < 0 ? 0 : strlen(text) + 1 - sizeof ellipsis;
    while (end > 0 && ((unsigned char)text[end] & 0xC0) == 0x80) {
        end--;
    }
    memcpy(text + end, ellipsis, sizeof ellipsis);
}

void snw_error_set(sinew_error *error, sinew_status status, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    print_whole_characters(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    error->pointer[0] = '\0';
}

void snw_error_point(sinew_error *error, const char *format, ...) {
    if (!error) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    print_whole_characters(error->pointer, sizeof error->pointer, format, arguments);
    va_end(arguments);
}
