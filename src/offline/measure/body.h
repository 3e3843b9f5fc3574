/* A body is a rig with a size, playing one clip in double precision. Its parts are the nodes and then the
 * properties, and each can be brought to a time by itself. */
#ifndef SNW_MEASURE_BODY_H
#define SNW_MEASURE_BODY_H

#include "offline/measure/points.h"
#include "runtime/math/affine.h"
#include "sinew/motion.h"

/* Where a node's values start. */
enum {
    SNW_AT_TRANSLATION = 0,
    SNW_AT_ROTATION = 3,
    SNW_AT_SCALE = 7,
    SNW_AT_WEIGHTS = 10
};

typedef struct snw_part {
    uint32_t parent;
    uint32_t width;      /* Of `rest` and `values`. */
    uint32_t place, end; /* It and its descendants are these in the body's order. */
    const float *matrix;
    double *rest;
    double *values;
    uint32_t first_track; /* Or SINEW_NONE; the others follow by `next_track`. */
    bool is_rotation;     /* For a property. */
    bool moves;           /* It or an ancestor has a track. */
    snw_affine world;
    double turn[4]; /* In the world. */
} snw_part;

typedef struct snw_body {
    const sinew_rig *rig;
    const snw_extent *extents;
    uint32_t node_count;
    uint32_t part_count;
    snw_part *parts;
    uint32_t *order; /* All parts, depth first. */
    const sinew_clip *clip;
    uint32_t *next_track;
    uint32_t *moving; /* The parts that the clip moves, in order. */
    uint32_t moving_count;
} snw_body;

/* It starts at rest. */
sinew_status snw_body_init(snw_body *body, snw_arena *arena, const sinew_rig *rig, const snw_extent *extents,
                           sinew_error *error);

/* Brings the body to the start of `clip`, or to rest for NULL. It costs only the parts that this clip or the
 * last one moves. False if the arena failed. */
bool snw_body_play(snw_body *body, snw_arena *arena, const sinew_clip *clip);

/* The part's parent must be at that time already. */
void snw_body_move(snw_body *body, uint32_t index, double seconds);

static inline uint32_t snw_body_part_of(const snw_body *body, const sinew_track *track) {
    return track->path == SINEW_PATH_PROPERTY ? body->node_count + track->index : track->node;
}

/* Copies the names of the gap's animation and node, and its property's path, into `arena`. */
void snw_gap_name(sinew_gap *gap, snw_arena *arena, const sinew_asset *asset);

#define SNW_NO_GAP ((sinew_gap){.animation = SINEW_NONE, .node = SINEW_NONE})

/* Makes `worst` the worse of the two, in distance and in angle. */
void snw_gap_merge(sinew_gap *worst, const sinew_gap *other);

#endif
