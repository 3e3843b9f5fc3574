/* Writes a run of rotations into a group's records: each key at unit length, and its arc to the next. Nearly
 * every key is near unit length and nearly every arc is short; the others go lane by lane. */
#include "runtime/clip/layout.h"
#include "runtime/math/lanes.h"
#include "runtime/math/quaternion.h"

/* The square of the sine of half an angle, up to which the series below is within 3e-9. */
#define SHORT_ARC 0.04F

typedef struct key {
    lanes4 stored, unit;
} key;

typedef float quaternions[4][LANES];

static void take_lane(quaternions from, size_t lane, float q[4]) {
    for (size_t c = 0; c < 4; c++) {
        q[c] = from[c][lane];
    }
}

static lanes4 normalise_in_doubles(lanes4 stored) {
    quaternions all;
    lanes4_store((float *)all, LANES, stored);
    for (size_t lane = 0; lane < LANES; lane++) {
        float q[4];
        take_lane(all, lane, q);
        snw_quat_unit(q, q);
        for (size_t c = 0; c < 4; c++) {
            all[c][lane] = q[c];
        }
    }
    return lanes4_load((float *)all, LANES);
}

SNW_INLINE key read_key(lanes4 stored) {
    const lanes excess = lanes_abs(lanes_sub(lanes4_dot(stored, stored), lanes_splat(1)));
    if (lanes_all(lanes_less(excess, lanes_splat(4e-7F)))) {
        return (key){stored, stored};
    }
    const bool is_near_unit = lanes_all(lanes_less(excess, lanes_splat(0.5F)));
    return (key){stored, is_near_unit ? lanes4_normalise(stored) : normalise_in_doubles(stored)};
}

/* Near half a turn, only the stored keys in double precision can say which way to go. */
static lanes exact_direction(lanes4 from, lanes4 to) {
    quaternions starts;
    quaternions ends;
    float signs[LANES];
    lanes4_store((float *)starts, LANES, from);
    lanes4_store((float *)ends, LANES, to);
    for (size_t lane = 0; lane < LANES; lane++) {
        float start[4];
        float end[4];
        take_lane(starts, lane, start);
        take_lane(ends, lane, end);
        signs[lane] = snw_quat_direction(start, end);
    }
    return lanes_load(signs);
}

static lanes stretch_long_arcs(lanes sine_square, lanes series) {
    float squares[LANES];
    float stretches[LANES];
    lanes_store(squares, sine_square);
    lanes_store(stretches, series);
    for (size_t lane = 0; lane < LANES; lane++) {
        if (squares[lane] >= SHORT_ARC) {
            stretches[lane] = asinf(sqrtf(squares[lane])) / sqrtf(squares[lane]);
        }
    }
    return lanes_load(stretches);
}

/* The three rows of runtime/clip/layout.h, in x, y and z. The direction goes into the factors, so that keys
 * keep their own signs. */
SNW_INLINE lanes4 arc_between(const key *from, const key *to) {
    const lanes one = lanes_splat(1);
    const lanes cosine = lanes4_dot(from->unit, to->unit);
    lanes sign = lanes_flip(one, cosine);
    if (SNW_SELDOM(lanes_any(lanes_less(lanes_abs(cosine), lanes_splat(1e-4F))))) {
        sign = exact_direction(from->stored, to->stored);
    }
    const lanes4 chord = lanes4_add_scaled(from->unit, to->unit, lanes_sub(lanes_splat(0), sign));
    const lanes chord_square = lanes4_dot(chord, chord);
    /* With s the sine of half the angle, the angle is the chord times asin(s) / s. */
    const lanes sine_square = lanes_mul(chord_square, lanes_splat(0.25F));
    lanes stretch = lanes_quartic(sine_square, 1.0F / 6, 3.0F / 40, 5.0F / 112, 35.0F / 1152);
    if (SNW_SELDOM(!lanes_all(lanes_less(sine_square, lanes_splat(SHORT_ARC))))) {
        stretch = stretch_long_arcs(sine_square, stretch);
    }
    /* Zeros hold the key exactly. */
    const lanes moves = lanes_select(lanes_less(chord_square, lanes_splat(1e-30F)), lanes_splat(0), one);
    sign = lanes_mul(sign, moves);
    return (lanes4){.x = lanes_mul(lanes_mul(chord_square, moves), lanes_mul(stretch, stretch)),
                    .y = lanes_div(lanes_mul(sign, stretch), lanes_sqrt(lanes_sub(one, sine_square))),
                    .z = lanes_mul(sign, lanes_fnma(chord_square, lanes_splat(0.5F), one))};
}

/* A loose run may end inside a vector, where the next row starts. */
SNW_INLINE void store_row(float *row, size_t used, lanes v) {
    float all[LANES];
    lanes_store(used == LANES ? row : all, v);
    for (size_t lane = 0; used < LANES && lane < LANES && lane < used; lane++) {
        row[lane] = all[lane];
    }
}

SNW_INLINE void write_lanes(const snw_group *group, const snw_rotation_keys *from, float *rows, size_t stride,
                            size_t used) {
    const size_t record_floats = group->record_floats;
    const size_t last_key = group->timeline.last_key;
    const bool has_arcs = group->mode == SINEW_INTERPOLATION_LINEAR;
    key previous = {0};
    for (size_t number = 0; number <= last_key; number++, rows += record_floats) {
        const float *stored[LANES];
        for (size_t lane = 0; lane < LANES; lane++) {
            stored[lane] = from[lane].values + number * from[lane].step;
        }
        const key current = read_key(lanes4_gather(stored, 0));
        store_row(rows, used, current.unit.x);
        store_row(rows + stride, used, current.unit.y);
        store_row(rows + 2 * stride, used, current.unit.z);
        store_row(rows + 3 * stride, used, current.unit.w);
        if (number && has_arcs) {
            const lanes4 arc = arc_between(&previous, &current);
            store_row(rows - record_floats + 4 * stride, used, arc.x);
            store_row(rows - record_floats + 5 * stride, used, arc.y);
            store_row(rows - record_floats + 6 * stride, used, arc.z);
        }
        previous = current;
    }
}

void SNW_KERNEL(snw_write_rotations)(const snw_group *group, const snw_rotation_keys *given, float *run,
                                     size_t width) {
    snw_rotation_keys from[SNW_ROW];
    for (size_t lane = 0; lane < SNW_ROW; lane++) {
        from[lane] = given[lane < width ? lane : 0];
    }
    for (size_t lane = 0; lane < width; lane += LANES) {
        if (lane + LANES <= width) {
            write_lanes(group, from + lane, run + lane, width, LANES);
        } else {
            write_lanes(group, from + lane, run + lane, width, width - lane);
        }
    }
}
