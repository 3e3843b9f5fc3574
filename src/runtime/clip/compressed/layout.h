/* The compressed codec: keys as whole numbers of steps, each in as few bits as it needs.
 *
 * A group's keys are cut into short segments. The keys at their ends, the anchors, are stored whole. A key
 * between two anchors stores only its residual: its distance from the line that joins them. Each component
 * has one width for its anchors, and one for its residuals in each segment, so a calm stretch costs nothing
 * and any key is still four reads away. A rotation is stored as the three components of its stereographic
 * projection, so any bits give a unit quaternion.
 *
 * Components come in rows of eight: the rotations' x, their y, their z, and then the floats. */
#ifndef SNW_CLIP_COMPRESSED_LAYOUT_H
#define SNW_CLIP_COMPRESSED_LAYOUT_H

#include "runtime/clip/clip.h"
#include "sinew/compress_private.h"

/* A snw_key_group, in less memory. */
typedef struct snw_stored_group {
    const unsigned char *keys;
    const float *times;
    uint32_t size, last_key;
    float first_frame;
    float rate; /* With `times`, their mean rate, from which a search makes its first guess. */
    uint16_t anchor_size;
    uint8_t rotation_count, float_count, segment_length;
    bool is_step;
} snw_stored_group;

typedef struct snw_compressed {
    const float *constants;
    const void *offsets; /* In the pose: of each constant, and then of each group's values. */
    uint32_t constant_rotations, constant_floats, group_count;
    bool has_long_offsets; /* They have 32 bits, and not 16. */
    snw_stored_group groups[];
} snw_compressed;

static inline uint32_t snw_compressed_offset(const snw_compressed *clip, size_t index) {
    return clip->has_long_offsets ? ((const uint32_t *)clip->offsets)[index]
                                  : ((const uint16_t *)clip->offsets)[index];
}

static inline size_t snw_component_rows(size_t rotation_count, size_t float_count) {
    return (3 * rotation_count + float_count + SNW_ROW - 1) / SNW_ROW;
}

static inline uint32_t snw_segment_count(uint32_t last_key, uint32_t segment_length) {
    return (last_key + segment_length - 1) / segment_length;
}

/* A row's eight widths are kept as the bytes of one number, so that a multiplication adds them up. */
#define SNW_EACH_BYTE 0x0101010101010101U

static inline uint64_t snw_anchor_widths(const unsigned char *widths, size_t row) {
    uint64_t bytes;
    memcpy(&bytes, widths + row * SNW_ROW, sizeof bytes);
    return bytes & 31 * SNW_EACH_BYTE;
}

static inline uint64_t snw_residual_widths(const unsigned char *nibbles, size_t row) {
    uint32_t bytes;
    memcpy(&bytes, nibbles + row * sizeof bytes, sizeof bytes);
    return (bytes | (uint64_t)bytes << 28) & 15 * SNW_EACH_BYTE;
}

static inline size_t snw_total_width(uint64_t widths) {
    return (size_t)(widths * SNW_EACH_BYTE >> 56);
}

/* Fields are packed from the highest bit of each byte. */
static inline uint32_t snw_read_word(const unsigned char *at) {
    return (uint32_t)at[0] << 24 | (uint32_t)at[1] << 16 | (uint32_t)at[2] << 8 | at[3];
}

/* A component's value is base + step * (anchor + residual). */
static inline void snw_component_range(const unsigned char *keys, size_t rows, size_t component, float *step,
                                       float *base) {
    const uint32_t bits = SNW_STEP_BIAS + ((uint32_t)keys[component] << SNW_STEP_SHIFT);
    const unsigned middle = keys[rows * SNW_ROW + component];
    const int quarters = ((keys[2 * rows * SNW_ROW + component] ^ 128) - 128) * 8 + (int)(middle >> 5);
    memcpy(step, &bits, sizeof bits);
    *base = (float)quarters * (*step * (float)(1U << (middle & 31)) / 4);
}

/* The residuals of one segment. */
typedef struct snw_segment {
    const unsigned char *widths;  /* Four bytes for each row. */
    const unsigned char *records; /* For each key but the anchors. */
    size_t record_size;
} snw_segment;

/* `table` follows the last anchor. */
static inline snw_segment snw_find_segment(const unsigned char *keys, const unsigned char *table, size_t rows,
                                           size_t index) {
    uint32_t start;
    uint16_t record_size;
    memcpy(&start, table + index * sizeof start, sizeof start);
    memcpy(&record_size, keys + start, sizeof record_size);
    const unsigned char *widths = keys + start + sizeof record_size;
    return (snw_segment){widths, widths + rows * SNW_ROW / 2, record_size};
}

extern const snw_codec snw_compressed_codec;

/* Checks that every read of a group's keys stays within them, and gives its stored form. `previous` is
 * NULL for the first. */
sinew_status snw_check_group(const snw_key_group *group, const snw_key_group *previous, snw_stored_group *out,
                             sinew_error *error);

/* Checks the lists of values against the tracks, and gives their offsets in a pose, the constants first.
 * `*key_count` grows by the keys that unpacking the clip makes. */
sinew_status snw_check_values(const sinew_rig *rig, const snw_compressed_desc *desc, snw_arena *arena,
                              uint32_t **offsets, uint64_t *key_count, sinew_error *error);

/* With `in_place`, the clip keeps pointers to the groups' keys and times. */
sinew_status snw_compressed_create(const sinew_rig *rig, const snw_compressed_desc *desc, bool in_place,
                                   uint64_t *key_count, sinew_clip **out, sinew_error *error);

/* The description of a compressed clip, in `arena`. With `lists_rest`, the values that are at rest come as
 * constants too. False if the arena failed. */
bool snw_compressed_describe(const sinew_clip *clip, bool lists_rest, snw_arena *arena,
                             snw_compressed_desc *out);

SNW_DECLARE_KERNEL(snw_sample_kernel, snw_sample_compressed);

#endif
