#include "review/validate/label.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum {
    LONGEST_NAME = 100
};

int snw_shown_size(const char *name) {
    size_t size = strnlen(name, LONGEST_NAME);
    while (size > 0 && ((unsigned char)name[size] & 0xC0) == 0x80) {
        size--;
    }
    return (int)size;
}

snw_label snw_label_of(const char *kind, uint32_t index, const char *name) {
    snw_label label;
    if (name && *name) {
        const int size = snw_shown_size(name);
        snprintf(label.text, sizeof label.text, "%s %" PRIu32 " \"%.*s%s\"", kind, index, size, name,
                 name[size] ? "..." : "");
    } else {
        snprintf(label.text, sizeof label.text, "%s %" PRIu32, kind, index);
    }
    return label;
}
