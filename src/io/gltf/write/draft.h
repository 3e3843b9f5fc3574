/* A glTF file on its way out: its JSON, and the one buffer that takes new data. Failures of memory stick, in
 * the arena and in `binary`. */
#ifndef SNW_GLTF_WRITE_DRAFT_H
#define SNW_GLTF_WRITE_DRAFT_H

#include "io/gltf/read/document.h"
#include "io/gltf/write/tree.h"

#define SNW_BUFFER_TYPE "application/octet-stream"

typedef struct snw_draft {
    snw_arena *arena;
    snw_branch *root;
    snw_text binary;
    uint32_t buffer;         /* The index of `binary` in the result. */
    snw_branch *buffer_json; /* NULL: it is added at the end, if it has any bytes. */
    snw_map extensions;      /* Those that snw_draft_use_extension has seen. */
    snw_bytes chunks;        /* Whole chunks that follow those of a GLB. */
} snw_draft;

enum {
    SNW_VERTEX_BUFFER = 34962,
    SNW_INDEX_BUFFER = 34963
};

/* Stores bytes, and returns their view: the one that is given, or for SINEW_NONE a new one. `target` is one
 * of the above, or 0. */
uint32_t snw_draft_view(snw_draft *draft, uint32_t view, const void *bytes, size_t size, uint32_t target);

/* Describes `count` elements in an accessor: `*index`, or for SINEW_NONE a new one. `view` may be SINEW_NONE.
 */
snw_branch *snw_draft_accessor(snw_draft *draft, uint32_t *index, uint32_t view, snw_component component,
                               snw_shape shape, size_t count);

/* The numbers that a sampler's input or output holds. */
typedef struct snw_key_data {
    const float *floats;
    size_t count;
    snw_shape shape;
    bool are_times, are_bools;
} snw_key_data;

snw_key_data snw_track_times(const sinew_track *track);
snw_key_data snw_track_outputs(const sinew_rig *rig, const sinew_track *track);

/* Stores them and returns their accessor. It and its view are as for the two functions above. */
uint32_t snw_draft_keys(snw_draft *draft, snw_key_data data, uint32_t accessor, uint32_t view);

void snw_draft_sampler(snw_branch *sampler, uint32_t times, uint32_t values,
                       sinew_interpolation interpolation);

/* Gives a channel the track's target. `pointer` is that of a property. */
void snw_draft_target(snw_draft *draft, snw_branch *channel, const sinew_track *track, const char *pointer);

/* Saves a clip's events and its duration in an animation's extras, as glTF has no fields for them. */
void snw_draft_events(snw_branch *animation, const sinew_clip_desc *clip, float duration);

/* Gives a node a translation, a rotation and a scale in place of its matrix, so that it may be animated.
 * False, with no change, if the matrix shears. */
bool snw_draft_split_matrix(snw_draft *draft, uint32_t node, const float matrix[16]);

/* `name` is kept. */
void snw_draft_use_extension(snw_draft *draft, const char *name, size_t size);

/* Sets an object's "uri" to a data: URI. */
void snw_draft_embed(snw_branch *object, const char *media_type, snw_bytes bytes);

sinew_status snw_draft_write(snw_draft *draft, bool glb, const sinew_writer *writer, sinew_error *error);

#endif
