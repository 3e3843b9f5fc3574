/* Writes a document again with other animations, and all else as it was. To keep animation 0 and add a clip:
 *
 *     const snw_new_animation list[] = {{.source = 0}, {.source = SINEW_NONE, .name = "wave", .clip =
 * &desc}}; snw_write_with_animations(&loaded, list, 2, true, &writer, error); */
#ifndef SNW_GLTF_WRITE_ANIMATIONS_H
#define SNW_GLTF_WRITE_ANIMATIONS_H

#include "io/gltf/import/load.h"

typedef struct snw_new_channel {
    /* A channel of the source animation, whose target, extras and extensions it keeps. SINEW_NONE: it is a
     * new one, with the track's target in the asset's rig. */
    uint32_t source;
    const sinew_track *track; /* Its keys, with `width` filled in. NULL: those of its source. */
    snw_json extras;          /* For a new one. It may be another document's. */
    const char *pointer;      /* For a new one of a property. NULL: the property's path. */
} snw_new_channel;

typedef struct snw_new_animation {
    uint32_t source;  /* An animation of the document, whose extras and extensions it keeps; or SINEW_NONE. */
    const char *name; /* NULL: that of its source, if any. */
    const snw_new_channel *channels; /* At least one. NULL: those of its source, or else the clip's tracks. */
    uint32_t channel_count;
    const sinew_clip_desc *clip; /* If not NULL, it gives the duration and the events. */
    snw_json extras;             /* For a new one. It may be another document's. */
} snw_new_animation;

/* The result has these animations, in this order. An animation or a channel that none names as its source is
 * dropped, and several may name one. Keys are written as they are given: see snw_make_valid. A node that a
 * new channel moves has its matrix split. */
sinew_status snw_write_with_animations(snw_loaded *loaded, const snw_new_animation *animations,
                                       uint32_t count, bool glb, const sinew_writer *writer,
                                       sinew_error *error);

#endif
