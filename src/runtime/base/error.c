#include "runtime/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void print_whole_characters(char *text, size_t capacity, const char *format, va_list arguments) {
    static const char ellipsis[] = "...";
    const int wanted = vsnprintf(text, capacity, format, arguments);
    if (wanted >= 0 && (size_t)wanted < capacity) {
        return;
    }
    size_t end = wanted < 0 ? 0 : capacity - sizeof ellipsis;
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
