/* The root motion of one clip.
 *
 * F(t) is the chosen part of the node's motion since the start, as a rigid move of the scene: a rotation
 * about the vertical through the node, and a translation. The pose keeps inverse(F(t)) times the motion, so
 * F(t) times the pose is the clip as it was authored. Both are fitted with cubic pieces when a graph is
 * compiled, so a frame reads one piece, and no track. */
#ifndef SNW_CLIP_ROOT_MOTION_H
#define SNW_CLIP_ROOT_MOTION_H

#include "runtime/clip/chain.h"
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

/* The numbers that are fitted. */
enum {
    SNW_ROOT_TRANSLATION = 0, /* The node's local one, with the motion taken out. */
    SNW_ROOT_ROTATION = 3,    /* Its local rotation, likewise. */
    SNW_ROOT_MOVE = 7,        /* F's translation, and then its y and w. */
    SNW_ROOT_CHANNELS = 12
};

typedef struct snw_root_piece {
    double start, end; /* In seconds of the range. */
    snw_vec3 origin;   /* F's translation counts from here, so that a long walk loses no digits. */
    float per_second;
    float terms[4][SNW_ROOT_CHANNELS]; /* A cubic in the fraction of the piece, lowest power first. */
} snw_root_piece;

typedef struct snw_root_curve {
    const snw_root_piece *pieces; /* The last has no length, and is the range's end. */
    uint32_t piece_count;
    uint32_t translation, rotation; /* The node's offsets in a pose. */
    bool is_carried; /* The clip drives an ancestor, so taking the motion out drives the node. */
    snw_rigid loop;
} snw_root_curve;

/* The curve at one time. Zeros are no sample. */
typedef struct snw_root_sample {
    double seconds;
    snw_rigid move;
    float local[SNW_ROOT_MOVE];
    uint32_t piece; /* One more than its number. */
} snw_root_sample;

/* `*out` is NULL if the clip drives neither the node nor an ancestor. */
sinew_status snw_root_curve_fit(const snw_chain *chain, uint32_t axes, double start, double duration,
                                snw_arena *arena, snw_arena *temporary, const snw_root_curve **out,
                                sinew_error *error);

/* Moves `sample`, which may be of another time or none, to `seconds`. */
void snw_root_seek(const snw_root_curve *curve, double seconds, snw_root_sample *sample);

/* The step from one time to another, across `loops` ends of the range (negative in reverse). `sample`
 * follows. */
snw_rigid snw_root_step(const snw_root_curve *curve, snw_root_sample *sample, double from, double loops,
                        double to);

/* Takes the motion out of a pose's values, which are the clip's at `seconds`. `last` is used if it is of that
 * time. */
static inline void snw_root_remove(const snw_root_curve *curve, const snw_root_sample *last, double seconds,
                                   float *values) {
    snw_root_sample fresh;
    if (!last->piece || last->seconds != seconds) {
        fresh = *last;
        snw_root_seek(curve, seconds, &fresh);
        last = &fresh;
    }
    float *translation = values + curve->translation;
    float *rotation = values + curve->rotation;
    for (size_t c = 0; c < 3; c++) {
        translation[c * SNW_ROW] = last->local[SNW_ROOT_TRANSLATION + c];
    }
    for (size_t c = 0; c < 4; c++) {
        rotation[c * SNW_ROW] = last->local[SNW_ROOT_ROTATION + c];
    }
}

/* Adds the rows that this writes. */
void snw_root_add_rows(const snw_root_curve *curve, snw_row_set *rows);

#endif
