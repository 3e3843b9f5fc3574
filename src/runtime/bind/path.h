/* Follows a path such as "Lamp.bulbs[2].color" through a host's types, to the numbers that it names. */
#ifndef SNW_BIND_PATH_H
#define SNW_BIND_PATH_H

#include "runtime/base/values.h"
#include "sinew/bind.h"

#include <string.h>

/* Some numbers of one kind, side by side. */
typedef struct snw_leaf {
    void *address;         /* For a setter, of its struct. NULL if there was no object. */
    sinew_field_kind kind; /* Float, double, int32, bool, colour or setter. */
    sinew_value_type type;
    size_t width;
    sinew_color_space space, mixed;
    sinew_setter set;
    bool is_item; /* Of an array or a vector. */
} snw_leaf;

/* The length of the type's name that starts a path. */
size_t snw_path_type_length(const char *path);

/* Without an `object` only the types are followed, which a list does not allow. */
sinew_status snw_path_resolve(const char *path, const sinew_type *type, void *object, void *user,
                              snw_leaf *out, sinew_error *error);

/* Three floats, or four with alpha. `out` may be `color`, and need not be aligned. */
static inline void snw_convert_color(const float *color, size_t width, sinew_color_space from,
                                     sinew_color_space to, void *out) {
    double wide[4] = {color[0], color[1], color[2], width == 4 ? color[3] : 1};
    sinew_color_convert(wide, from, to, wide);
    float narrow[4];
    for (size_t c = 0; c < 4; c++) {
        narrow[c] = (float)snw_within_floats(wide[c]);
    }
    memcpy(out, narrow, width * sizeof(float));
}

#endif
