/* Decodes the two keys around each character's time, and interpolates them as the exact codec would. Each
 * stage runs for the whole batch before the next, since a processor overlaps short chains far better than
 * long ones. `count` is a constant: 1 or SNW_BATCH. */
#ifndef SNW_CLIP_COMPRESSED_DECODE_H
#define SNW_CLIP_COMPRESSED_DECODE_H

#include "runtime/clip/compressed/field_lanes.h"
#include "runtime/clip/compressed/projected_lanes.h"
#include "runtime/math/row_lanes.h"

/* Only AVX-512 has the registers to gain from unrolling, which is slow to compile. ROW_LANES are those of a
 * vector that one row fills. */
#if LANES > SNW_ROW
#define UNROLL_BATCH SNW_UNROLL_FULLY
#define ROW_LANES SNW_ROW
#else
#define UNROLL_BATCH
#define ROW_LANES LANES
#endif

/* Where the characters stand in one group, a lane each. */
typedef struct snw_group_batch {
    _Alignas(32) float along[2][SNW_BATCH]; /* The fractions of the segment at its key and the next. */
    float weights[8][SNW_BATCH];            /* short_arc_weight of u, whose first term is u, and of 1 - u. */
    int32_t segment[SNW_BATCH];
    int32_t records[2][SNW_BATCH]; /* Of those keys' residuals in the segment, or -1 for an anchor. */
    float *values[SNW_BATCH];      /* Its pose's. */
    snw_idle_blocks idle;
} snw_group_batch;

/* `offsets` are those of the group's values in a pose. */
typedef void snw_decode_kernel(const snw_stored_group *group, const uint32_t *offsets,
                               const snw_group_batch *batch);
SNW_DECLARE_WIDE_KERNEL(snw_decode_kernel, snw_decode_batch);

/* The components at a key and at the next. The spare lanes let a vector be read at any of them. */
typedef struct key_pair {
    _Alignas(64) float keys[2][SNW_MOST_COMPONENTS + LANES];
} key_pair;

/* What one character reads. */
typedef struct cursor {
    field_table table;
    const unsigned char *residuals[2];
    size_t anchor;
} cursor;

SNW_INLINE void find_records(const snw_stored_group *group, size_t rows, const snw_group_batch *batch,
                             size_t count, cursor *cursors) {
    /* The residuals of an anchor, and the widths of a segment that has none. */
    static const unsigned char zeros[SNW_MOST_COMPONENTS * SNW_MOST_RESIDUAL_BITS / 8 + SNW_KEY_PADDING] = {
        0};
    const size_t anchor_count = (size_t)snw_segment_count(group->last_key, group->segment_length) + 1;
    const unsigned char *table =
        group->keys + rows * SNW_ROW_HEADER_BYTES + anchor_count * group->anchor_size;
    const unsigned char *widths[SNW_BATCH];
    UNROLL_BATCH
    for (size_t i = 0; i < count; i++) {
        const size_t index = (size_t)batch->segment[i];
        const snw_segment segment = group->segment_length > 1
                                        ? snw_find_segment(group->keys, table, rows, index)
                                        : (snw_segment){zeros, zeros, 0};
        widths[i] = segment.widths;
        cursors[i].anchor = index * group->anchor_size;
        for (size_t k = 0; k < 2; k++) {
            /* A branch here would be mispredicted for every few characters. */
            const uintptr_t number = (uintptr_t)(intptr_t)batch->records[k][i];
            const uintptr_t record = (uintptr_t)segment.records + number * segment.record_size;
            const uintptr_t is_anchor = 0 - (number >> (8 * sizeof number - 1));
            const uintptr_t chosen = record ^ ((record ^ (uintptr_t)zeros) & is_anchor);
            /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
            cursors[i].residuals[k] = (const unsigned char *)chosen;
        }
    }
    size_t row = 0;
    do { /* A group is never empty. */
        UNROLL_BATCH
        for (size_t i = 0; i < count; i++) {
            locate_fields(widths[i], row, false, &cursors[i].table);
        }
    } while ((row += LOCATED_ROWS) < rows);
}

SNW_INLINE void decode_keys(const snw_stored_group *shared, const snw_group_batch *batch, size_t count,
                            key_pair *pairs) {
    const snw_stored_group group = *shared; /* No store can change a copy. */
    const size_t rows = snw_component_rows(group.rotation_count, group.float_count);
    const unsigned char *anchors = group.keys + rows * SNW_ROW_HEADER_BYTES;
    field_table anchor_table;
    size_t row = 0;
    do {
        locate_fields(group.keys + rows * SNW_ROW, row, true, &anchor_table);
    } while ((row += LOCATED_ROWS) < rows);
    cursor cursors[SNW_BATCH];
    find_records(&group, rows, batch, count, cursors);
    size_t first = 0;
    do {
        vector_format format;
        find_format(group.keys, rows, &anchor_table, first, &format);
        UNROLL_BATCH
        for (size_t i = 0; i < count; i++) {
            const cursor *at = &cursors[i];
            const lanes anchor = read_anchors(&format, anchors, at->anchor);
            const lanes change =
                lanes_sub(read_anchors(&format, anchors + group.anchor_size, at->anchor), anchor);
            lanes keys[2];
            for (size_t k = 0; k < 2; k++) {
                keys[k] = lanes_fma(
                    lanes_fma(change, lanes_splat(batch->along[k][i]), anchor), format.anchor_step,
                    lanes_fma(read_residuals(&at->table, first, at->residuals[k]), format.step, format.base));
            }
            lanes_store(pairs[i].keys[0] + first, keys[0]);
            lanes_store(pairs[i].keys[1] + first, keys[1]);
        }
        first += LANES;
    } while (first < rows * SNW_ROW);
    /* The last rotations or floats may be read in a vector that runs on. */
    const size_t end = 3 * (size_t)group.rotation_count + group.float_count;
    for (size_t i = 0; first < end + SNW_ROW - 1 && i < 2 * count; i++) {
        memset(pairs[i / 2].keys[i % 2] + first, 0, ROW_LANES * sizeof(float));
    }
}

/* From here on a vector has ROW_LANES values for each of CHARACTERS characters. */
#if LANES > SNW_ROW
#define LOAD_SHARED(first, second) lanes_load_rows(first, second)
#define STORE_SHARED(first, second, v) lanes_store_rows(first, second, v)
#else
#define LOAD_SHARED(first, second) ((void)(second), lanes_load(first))
#define STORE_SHARED(first, second, v) ((void)(second), lanes_store(first, v))
#endif

SNW_INLINE lanes load_components(const key_pair *pairs, size_t key, size_t first) {
    return LOAD_SHARED(pairs[0].keys[key] + first, pairs[CHARACTERS - 1].keys[key] + first);
}

SNW_INLINE projected load_projected(const key_pair *pairs, size_t key, size_t first, size_t stride) {
    return (projected){load_components(pairs, key, first), load_components(pairs, key, first + stride),
                       load_components(pairs, key, first + 2 * stride)};
}

/* Writes again the rotations whose keys are far apart, or of opposite signs. Each lane chooses for itself, so
 * its bits do not depend on how many lanes a vector has. */
SNW_NOT_INLINE void mend_wide_arcs(const key_pair *pairs, size_t first, size_t stride,
                                   const uint32_t *offsets, const snw_group_batch *batch, size_t count) {
    for (size_t i = 0; i < count; i += CHARACTERS) {
        const projected from = load_projected(pairs + i, 0, first, stride);
        const projected to = load_projected(pairs + i, 1, first, stride);
        const lanes distance = measure_arc(from, to).distance;
        if (!lanes_any(lanes_less(lanes_splat(SNW_SHORT_ARC), distance))) {
            continue;
        }
        float rows[5][LANES];
        lanes4_store((float *)rows, LANES, slerp_projected_wide(from, to, splat_row(batch->weights[0] + i)));
        lanes_store(rows[4], distance);
        for (size_t lane = 0; lane < LANES; lane++) {
            const bool is_wide = first + lane % ROW_LANES < stride && rows[4][lane] > SNW_SHORT_ARC;
            for (size_t c = 0; is_wide && c < 4; c++) {
                batch->values[i + lane / ROW_LANES][offsets[lane % ROW_LANES] + c * SNW_ROW] = rows[c][lane];
            }
        }
    }
}

SNW_INLINE lanes4 splat_weights(const snw_group_batch *batch, size_t first, size_t i) {
    return (lanes4){splat_row(batch->weights[first] + i), splat_row(batch->weights[first + 1] + i),
                    splat_row(batch->weights[first + 2] + i), splat_row(batch->weights[first + 3] + i)};
}

/* How a vector of rotations goes into a pose. */
typedef struct destination {
    lanes is_used;
    const uint32_t *offsets;
    size_t used;
    bool is_in_order; /* They lie side by side, from the start of a vector. */
} destination;

SNW_INLINE destination find_destination(const uint32_t *offsets, size_t left) {
    static const float lane_numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 1, 2, 3, 4, 5, 6, 7};
    const size_t used = left < ROW_LANES ? left : ROW_LANES;
    uint32_t misfits = offsets[0] % ROW_LANES;
    for (uint32_t lane = 1; lane < ROW_LANES; lane++) {
        misfits |= lane < used ? offsets[lane] - lane - offsets[0] : 0;
    }
    return (destination){lanes_less(lanes_load(lane_numbers), lanes_splat((float)(int32_t)used)), offsets,
                         used, !misfits};
}

SNW_INLINE void store_rotations(lanes4 q, const destination *to, float *const *values) {
    const lanes components[4] = {q.x, q.y, q.z, q.w};
    float *first = values[0] + to->offsets[0];
    float *second = values[CHARACTERS - 1] + to->offsets[0];
    if (to->is_in_order && to->used == ROW_LANES) {
        for (size_t c = 0; c < 4; c++) {
            STORE_SHARED(first + c * SNW_ROW, second + c * SNW_ROW, components[c]);
        }
    } else if (to->is_in_order) {
        for (size_t c = 0; c < 4; c++) {
            const lanes others = LOAD_SHARED(first + c * SNW_ROW, second + c * SNW_ROW);
            STORE_SHARED(first + c * SNW_ROW, second + c * SNW_ROW,
                         lanes_select(to->is_used, components[c], others));
        }
    } else {
        float rows[4][LANES];
        lanes4_store((float *)rows, LANES, q);
        for (size_t lane = 0; lane < to->used; lane++) {
            const size_t offset = to->offsets[lane];
            for (size_t i = 0; i < 4 * (size_t)CHARACTERS; i++) {
                values[i / 4][offset + i % 4 * SNW_ROW] = rows[i % 4][i / 4 * ROW_LANES + lane];
            }
        }
    }
}

SNW_INLINE void write_rotations(const key_pair *pairs, size_t first, size_t stride, const uint32_t *offsets,
                                const snw_group_batch *batch, size_t count) {
    const destination to = find_destination(offsets + first, stride - first);
    const lanes short_arc = lanes_select(to.is_used, lanes_splat(SNW_SHORT_ARC), lanes_splat(INFINITY));
    projected keys[SNW_BATCH][2];
    arc arcs[SNW_BATCH];
    UNROLL_BATCH
    for (size_t i = 0; i < count; i += CHARACTERS) {
        keys[i][0] = load_projected(pairs + i, 0, first, stride);
        keys[i][1] = load_projected(pairs + i, 1, first, stride);
        arcs[i] = measure_arc(keys[i][0], keys[i][1]);
    }
    lanes longest = lanes_splat(0);
    UNROLL_BATCH
    for (size_t i = 0; i < count; i += CHARACTERS) {
        longest = lanes_max(arcs[i].distance, longest);
        store_rotations(slerp_projected(keys[i][0], keys[i][1], &arcs[i], splat_weights(batch, 4, i),
                                        splat_weights(batch, 0, i)),
                        &to, batch->values + i);
    }
    if (SNW_SELDOM(lanes_any(lanes_less(short_arc, longest)))) {
        mend_wide_arcs(pairs, first, stride, offsets + first, batch, count);
    }
}

SNW_INLINE void write_floats(const key_pair *pairs, size_t first, size_t used, const uint32_t *offsets,
                             const snw_group_batch *batch, size_t count) {
    float rows[SNW_BATCH * ROW_LANES];
    UNROLL_BATCH
    for (size_t i = 0; i < count; i += CHARACTERS) {
        const lanes from = load_components(pairs + i, 0, first);
        const lanes change = lanes_sub(load_components(pairs + i, 1, first), from);
        lanes_store(rows + i * ROW_LANES, lanes_fma(change, splat_row(batch->weights[0] + i), from));
    }
    for (size_t lane = 0; lane < ROW_LANES && lane < used; lane++) {
        const size_t offset = offsets[lane];
        UNROLL_BATCH
        for (size_t i = 0; i < count; i++) {
            batch->values[i][offset] = rows[i * ROW_LANES + lane];
        }
    }
}

SNW_INLINE void decode_group(const snw_stored_group *group, const uint32_t *offsets,
                             const snw_group_batch *batch, size_t count) {
    const size_t rotations = group->rotation_count;
    const size_t floats = group->float_count;
    key_pair pairs[SNW_BATCH];
    decode_keys(group, batch, count, pairs);
    for (size_t first = 0; first < rotations; first += ROW_LANES) {
        bool is_idle = count > 1 && batch->idle;
        for (size_t i = first; is_idle && i < first + ROW_LANES && i < rotations; i++) {
            is_idle = batch->idle & snw_block_bit(offsets[i]);
        }
        if (is_idle) {
            continue;
        }
        write_rotations(pairs, first, rotations, offsets, batch, count);
    }
    for (size_t first = 0; first < floats; first += ROW_LANES) {
        write_floats(pairs, 3 * rotations + first, floats - first, offsets + rotations + first, batch, count);
    }
}

#endif
