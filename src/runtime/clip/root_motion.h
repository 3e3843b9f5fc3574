/* The root motion of one clip.
 *
 * F(t) is the chosen part of the node's motion since the start, as a rigid move of the scene: a rotation
 * about the vertical through the node, and a translation. The pose keeps inverse(F(t)) times the motion, so
 * F(t) times the pose is the clip as it was authored. Both are fitted with cubic pieces when a graph is
 * compiled, so a frame reads one piece, and no track. */
#ifndef SNW_CLIP_ROOT_MOTION_H
#define SNW_CLIP_ROOT_MOTION_H

#include "runtime/clip/chain.h"
#include "runtime/clip/timeline.h"
#include "runtime/math/trig.h"
#include "sinew/graph.h"

/* A rotation about Y, as the quaternion (0, y, 0, w), and then a translation. */
typedef struct snw_rigid {
    snw_vec3 translation;
    double y, w;
} snw_rigid;

#define SNW_RIGID_IDENTITY ((snw_rigid){.w = 1})

/* Rotates `a` by (0, y, 0, w). */
static inline snw_vec3 snw_rotate_about_y(double y, double w, snw_vec3 a) {
    const double sine = 2 * y * w;
    const double cosine = w * w - y * y;
    return (snw_vec3){cosine * a.x + sine * a.z, a.y, cosine * a.z - sine * a.x};
}

/* `b`, in the frame that `a` leaves. */
static inline snw_rigid snw_rigid_product(snw_rigid a, snw_rigid b) {
    return (snw_rigid){snw_vec3_add(a.translation, snw_rotate_about_y(a.y, a.w, b.translation)),
                       a.y * b.w + a.w * b.y, a.w * b.w - a.y * b.y};
}

/* inverse(from) times `to`. */
static inline snw_rigid snw_rigid_between(const snw_rigid *from, const snw_rigid *to) {
    return (snw_rigid){
        snw_rotate_about_y(-from->y, from->w, snw_vec3_sub(to->translation, from->translation)),
        from->w * to->y - from->y * to->w, from->w * to->w + from->y * to->y};
}

/* Half of its angle, the short way round. A frame's is small, and takes the series. */
static inline double snw_rigid_half_angle(snw_rigid move) {
    const double y = move.w < 0 ? -move.y : move.y;
    return y * y < 1e-3 ? y + y * y * y * (1.0 / 6 + y * y * (3.0 / 40)) : snw_atan2(y, fabs(move.w));
}

/* The numbers that are fitted. Those that only a turning node needs come last. */
enum {
    SNW_ROOT_MOVE = 0,        /* F's translation. */
    SNW_ROOT_TRANSLATION = 3, /* The node's local one, with the motion taken out. */
    SNW_ROOT_YAW = 6,         /* F's y and w. */
    SNW_ROOT_ROTATION = 8,    /* The node's local one, with the motion taken out. */
    SNW_ROOT_CHANNELS = 12,
    SNW_ROOT_QUADS = SNW_ROOT_CHANNELS / 4
};

typedef struct snw_root_piece {
    float origin[3]; /* F's translation counts from here, so that a long walk loses no digits. */
    float per_second;
    /* A cubic in the fraction of the piece, lowest power first, for four channels at a time. */
    float terms[SNW_ROOT_QUADS][4][4];
} snw_root_piece;

typedef struct snw_root_curve {
    snw_timeline timeline;          /* The clip's time at the start of each piece. */
    const snw_root_piece *pieces;   /* The last has no length, and is the range's end. */
    double start;                   /* Of the range. */
    uint32_t translation, rotation; /* The node's offsets in a pose. */
    bool moves, turns;              /* F is not always the identity; it has a rotation. */
    bool is_carried; /* The clip drives an ancestor, so taking the motion out drives the node. */
    snw_rigid loop;
} snw_root_curve;

/* The curve at one time of the range. Zeros are no sample. */
typedef struct snw_root_sample {
    double seconds;
    const snw_root_piece *piece;
    float values[SNW_ROOT_CHANNELS];
} snw_root_sample;

/* `*out` is NULL if the clip drives neither the node nor an ancestor. */
sinew_status snw_root_curve_fit(const snw_chain *chain, uint32_t axes, double start, double duration,
                                snw_arena *arena, snw_arena *temporary, const snw_root_curve **out,
                                sinew_error *error);

void snw_root_seek(const snw_root_curve *curve, double seconds, snw_root_sample *sample);

/* F at a sample. */
SNW_INLINE snw_rigid snw_root_move(const snw_root_sample *sample) {
    const float *values = sample->values;
    return (snw_rigid){snw_vec3_add(SNW_VEC3(sample->piece->origin), SNW_VEC3(values + SNW_ROOT_MOVE)),
                       values[SNW_ROOT_YAW], values[SNW_ROOT_YAW + 1]};
}

/* The weighted sum of some clips' steps. */
typedef struct snw_root_sum {
    snw_vec3 translation;
    double half_angle;
} snw_root_sum;

/* Adds the step from `sample` to a time, across `loops` ends of the range (negative in reverse). */
void snw_root_add_loops(const snw_root_curve *curve, snw_root_sample *sample, double loops, double to,
                        double weight, snw_root_sum *sum);

/* Adds the step from one time to another. `sample` follows. */
SNW_INLINE void snw_root_add_step(const snw_root_curve *curve, snw_root_sample *sample, double from,
                                  double loops, double to, double weight, snw_root_sum *sum) {
    if (SNW_SELDOM(!sample->piece || sample->seconds != from)) {
        snw_root_seek(curve, from, sample);
    }
    if (SNW_SELDOM(loops != 0)) {
        snw_root_add_loops(curve, sample, loops, to, weight, sum);
        return;
    }
    const snw_rigid start = snw_root_move(sample);
    snw_root_seek(curve, to, sample);
    const snw_rigid end = snw_root_move(sample);
    snw_vec3 step = snw_vec3_sub(end.translation, start.translation);
    if (curve->turns) {
        const snw_rigid between = snw_rigid_between(&start, &end);
        step = between.translation;
        sum->half_angle += weight * snw_rigid_half_angle(between);
    }
    sum->translation = snw_vec3_add(sum->translation, snw_vec3_scale(step, weight));
}

SNW_INLINE snw_rigid snw_root_sum_finish(snw_root_sum sum) {
    const double half = sum.half_angle;
    const double square = half * half;
    if (square < 1e-3) { /* The Taylor series, for a frame's small angle. */
        return (snw_rigid){sum.translation, half - half * square * (1.0 / 6 - square * (1.0 / 120)),
                           1 - square * (0.5 - square * (1.0 / 24))};
    }
    return (snw_rigid){sum.translation, snw_sin(half), snw_cos(half)};
}

/* Takes the motion out of a pose's values, which are the clip's at `seconds`. `last` is used if it is of that
 * time. */
SNW_INLINE void snw_root_remove(const snw_root_curve *curve, const snw_root_sample *last, double seconds,
                                float *values) {
    snw_root_sample fresh;
    if (SNW_SELDOM(!last->piece || last->seconds != seconds)) {
        snw_root_seek(curve, seconds, &fresh);
        last = &fresh;
    }
    for (size_t c = 0; c < 3; c++) {
        values[curve->translation + c * SNW_ROW] = last->values[SNW_ROOT_TRANSLATION + c];
    }
    for (size_t c = 0; curve->turns && c < 4; c++) {
        values[curve->rotation + c * SNW_ROW] = last->values[SNW_ROOT_ROTATION + c];
    }
}

/* Adds the rows that this writes. */
void snw_root_add_rows(const snw_root_curve *curve, snw_row_set *rows);

#endif
