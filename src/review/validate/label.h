/* How a message names an object of the file. */
#ifndef SNW_VALIDATE_LABEL_H
#define SNW_VALIDATE_LABEL_H

#include <stdint.h>

typedef struct snw_label {
    char text[160];
} snw_label;

/* `node 3 "arm"`, with a long name cut short. `name` may be NULL. */
snw_label snw_label_of(const char *kind, uint32_t index, const char *name);

/* How many bytes of `name` to show, without splitting a character. */
int snw_shown_size(const char *name);

#endif
