/* Writes a run of rotations into a group's records, at unit length. Nearly every key is of unit length
 * already; the rare cases go lane by lane. No lane depends on its neighbours, so every width stores the same.
 */
#include "runtime/clip/exact/layout.h"
#include "runtime/math/slerp_lanes.h"

static lanes4 normalise_in_doubles(const float *const keys[LANES], size_t offset) {
    float units[LANES][4];
    const float *from[LANES];
    for (size_t lane = 0; lane < LANES; lane++) {
        snw_quat_unit(keys[lane] + offset, units[lane]);
        from[lane] = units[lane];
    }
    return lanes4_gather(from, 0);
}

/* Keys 180 degrees apart go the way that their dot product says as they were given. Where normalising has
 * changed its sign, this moves the later key by a millionth to bring the sign back. */
static lanes4 keep_direction(const float *const keys[LANES], size_t offset, lanes4 previous, lanes4 unit,
                             lanes *changes) {
    const lanes wanted = exact_direction(lanes4_gather(keys, offset - 4), lanes4_gather(keys, offset));
    const lanes is_wrong = lanes_less(lanes_mul(wanted, exact_direction(previous, unit)), lanes_splat(0));
    if (!lanes_any(is_wrong)) {
        return unit;
    }
    *changes = lanes_splat(1);
    return lanes4_select(is_wrong, lanes4_add_scaled(unit, previous, lanes_mul(wanted, lanes_splat(1e-6F))),
                         unit);
}

SNW_INLINE lanes unless_tiny(lanes v) {
    return lanes_select(lanes_less(lanes_abs(v), lanes_splat(SNW_TINY_COMPONENT)), lanes_splat(0), v);
}

/* A run may end inside a vector, where its next row starts. */
SNW_INLINE void store_row(float *row, size_t used, lanes v) {
    if (used == LANES) {
        lanes_store(row, v);
        return;
    }
    float all[LANES];
    lanes_store(all, v);
    if (LANES > 4 && (used & 4)) {
        memcpy(row, all, 4 * sizeof *row);
    }
    if (used & 2) {
        memcpy(row + (used & 4), all + (used & (LANES - 4)), 2 * sizeof *row);
    }
    if (used & 1) {
        row[used - 1] = all[used - 1];
    }
}

/* Returns the `changes` of these lanes. */
SNW_INLINE lanes write_lanes(const snw_group *group, const float *const keys[LANES], float *rows,
                             size_t stride, size_t used, bool drops_tiny, snw_rotations_written *written) {
    const size_t record_floats = group->record_floats;
    const size_t end = 4 * ((size_t)group->timeline.last_key + 1);
    const bool has_arcs = group->mode == SINEW_INTERPOLATION_LINEAR;
    lanes4 previous = lanes4_gather(keys, 0);
    lanes changes = lanes_splat(drops_tiny);
    for (size_t offset = 0; offset < end; offset += 4, rows += record_floats) {
        lanes4 key = lanes4_gather(keys, offset);
        const lanes excess = lanes_abs(lanes_sub(lanes4_dot(key, key), lanes_splat(1)));
        if (!lanes_all(lanes_less(excess, lanes_splat(4e-7F)))) {
            const lanes is_near = lanes_less(excess, lanes_splat(0.5F));
            key = lanes4_normalise(key);
            key = lanes_all(is_near) ? key : lanes4_select(is_near, key, normalise_in_doubles(keys, offset));
            changes = lanes_select(lanes_less(excess, lanes_splat(4e-7F)), changes, lanes_splat(1));
        }
        if (drops_tiny) {
            key = (lanes4){unless_tiny(key.x), unless_tiny(key.y), unless_tiny(key.z), unless_tiny(key.w)};
        }
        const lanes dot = lanes4_dot(previous, key);
        if (SNW_SELDOM(lanes_any(lanes_less(dot, lanes_splat(1 - SNW_SHORT_ARC))) && offset && has_arcs)) {
            const lanes cosine = lanes_abs(dot);
            const bool is_wide = written->kind == SNW_RUN_WIDE_ROTATIONS ||
                                 lanes_any(lanes_less(cosine, lanes_splat(1 - SNW_SHORT_ARC)));
            written->kind = is_wide ? SNW_RUN_WIDE_ROTATIONS : SNW_RUN_FLIPPING_ROTATIONS;
            if (lanes_any(lanes_less(cosine, lanes_splat(SNW_NEAR_RIGHT_ANGLE)))) {
                key = keep_direction(keys, offset, previous, key, &changes);
            }
        }
        store_row(rows, used, key.x);
        store_row(rows + stride, used, key.y);
        store_row(rows + 2 * stride, used, key.z);
        store_row(rows + 3 * stride, used, key.w);
        previous = key;
    }
    return changes;
}

snw_rotations_written SNW_KERNEL(snw_write_rotations)(const snw_group *group, const float *const *keys,
                                                      float *run, size_t width, bool drops_tiny) {
    const float *padded[SNW_ROW];
    for (size_t lane = 0; lane < SNW_ROW; lane++) {
        padded[lane] = keys[lane < width ? lane : 0];
    }
    snw_rotations_written written = {.kind = SNW_RUN_ROTATIONS};
    for (size_t lane = 0; lane < width; lane += LANES) {
        lanes_store(
            written.changes + lane,
            lane + LANES <= width
                ? write_lanes(group, padded + lane, run + lane, width, LANES, drops_tiny, &written)
                : write_lanes(group, padded + lane, run + lane, width, width - lane, drops_tiny, &written));
    }
    return written;
}
