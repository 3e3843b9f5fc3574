/* How the compressor in sinew-gltf hands a clip to the runtime library. Nothing here is part of the API: any
 * name may change. docs/packs.md describes the bytes of a group's keys. */
#ifndef SINEW_COMPRESS_PRIVATE_H
#define SINEW_COMPRESS_PRIVATE_H

#include "sinew/clip.h"

SINEW_BEGIN_DECLS

enum {
    SNW_MOST_COMPONENTS = 192, /* In a group. A rotation has three. */
    SNW_MOST_FRAMES = 1 << 20, /* Floats find a frame and its segment exactly this far. */
    SNW_LONGEST_SEGMENT = 16,
    SNW_MOST_ANCHOR_BITS = 24,
    SNW_MOST_RESIDUAL_BITS = 15,
    SNW_BASE_BITS = 11,
    SNW_ROW_HEADER_BYTES = 24,
    SNW_KEY_PADDING = 32,
    SNW_ANCHOR_PADDING = 64
};

/* A group's keys end in zeros, so that a vector may be read at any field. */
static inline uint64_t snw_padded_size(uint64_t anchors_end, uint64_t end) {
    const uint64_t least = anchors_end + SNW_ANCHOR_PADDING;
    return end + SNW_KEY_PADDING > least ? end + SNW_KEY_PADDING : least;
}

/* A step's code is a float with five bits of exponent and three of fraction; these are the bits of code 0. */
#define SNW_STEP_BIAS 0x33800000U
#define SNW_STEP_SHIFT 20

/* A rotation, or one component of another track. */
typedef struct snw_value_id {
    uint32_t track, component;
} snw_value_id;

typedef struct snw_value_list {
    uint32_t rotation_count, float_count;
    const snw_value_id *ids; /* The rotations, and then the floats. */
} snw_value_list;

/* Values that move on one timeline. */
typedef struct snw_key_group {
    snw_value_list values;
    uint32_t key_count;
    const float *times; /* NULL: key k is at (first_frame + k) / rate, in floats. */
    uint32_t first_frame;
    float rate;
    bool is_step;
    uint32_t segment_length; /* The intervals from one anchor key to the next. */
    const unsigned char *keys;
    uint32_t size;
} snw_key_group;

/* A value that a track drives, and that is listed nowhere, is at rest. */
typedef struct snw_compressed_desc {
    sinew_clip_desc clip; /* Its tracks have only their targets. */
    snw_value_list constant_values;
    const float *constants; /* Four for a rotation. */
    const snw_key_group *groups;
    uint32_t group_count;
} snw_compressed_desc;

/* Checks a description and makes its clip.
 * Ownership: copies `desc`; free with sinew_clip_destroy. Threads: any. Errors: INVALID. */
SINEW_API sinew_status sinew_private_create_compressed(const sinew_rig *rig, const snw_compressed_desc *desc,
                                                       sinew_clip **out, sinew_error *error);

SINEW_END_DECLS

#endif
