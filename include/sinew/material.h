/* What a host needs to draw a primitive in its base colour. sinew only keeps these, and decodes no image. */
#ifndef SINEW_MATERIAL_H
#define SINEW_MATERIAL_H

#include "sinew/core.h"

SINEW_BEGIN_DECLS

/* An image file, as it was stored. */
typedef struct sinew_image {
    const char *mime_type; /* From its first bytes, such as "image/png"; "" if they are of no known format. */
    const void *bytes;
    size_t size;
    const char *fault; /* Why it could not be read, and has no bytes; or NULL. */
} sinew_image;

typedef enum sinew_alpha_mode {
    SINEW_ALPHA_OPAQUE = 0,
    SINEW_ALPHA_MASK = 1,
    SINEW_ALPHA_BLEND = 2
} sinew_alpha_mode;

typedef enum sinew_wrap {
    SINEW_WRAP_REPEAT = 0,
    SINEW_WRAP_CLAMP = 1,
    SINEW_WRAP_MIRROR = 2
} sinew_wrap;

typedef struct sinew_material {
    const char *name;
    float base_color[4]; /* Linear. It multiplies the image, which is sRGB. */
    bool double_sided;
    sinew_alpha_mode alpha_mode;
    float alpha_cutoff; /* For SINEW_ALPHA_MASK. */

    uint32_t image;        /* Of the base colour, in the asset; or SINEW_NONE. The rest is about it. */
    uint32_t texcoord_set; /* A primitive's `texcoords` are set 0. */
    float uv_transform[2]
                      [3]; /* KHR_texture_transform: these rows times (u, v, 1) give the image's u and v. */
    sinew_wrap wrap[2];    /* Along u and v. */
    bool nearest;          /* It is magnified without filtering. */
} sinew_material;

/* glTF's default material, to start from. */
#define SINEW_DEFAULT_MATERIAL                                                                    \
    {                                                                                             \
        "", {1, 1, 1, 1}, false, SINEW_ALPHA_OPAQUE, 0.5F, SINEW_NONE, 0, {{1, 0, 0}, {0, 1, 0}}, \
            {SINEW_WRAP_REPEAT, SINEW_WRAP_REPEAT}, false                                         \
    }

SINEW_END_DECLS

#endif
