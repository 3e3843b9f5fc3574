/* One attempt to compress a clip. channels.c finds what moves, timelines.c gives it LINEAR or STEP keys,
 * joints.c reduces the model to what those move, steps.c searches for the coarsest steps by running
 * quantise.c and estimate.c in turn, and encode.c writes the bits. compress.c then proves the result, or
 * tries again. */
#ifndef SNW_COMPRESS_PLAN_H
#define SNW_COMPRESS_PLAN_H

#include "offline/compress/compress.h"
#include "offline/measure/levers.h"
#include "runtime/math/quaternion.h"
#include "sinew/compress_private.h"

typedef struct snw_channel snw_channel;

typedef struct snw_shared_timeline {
    const float *times;
    uint32_t key_count;
    bool is_step, has_properties; /* Properties have timelines of their own. */
    snw_channel *channels;        /* A list, parents first. */
    uint32_t component_count;
    uint32_t segment_length;
    size_t key; /* Where the estimate stands. */
    double u;
} snw_shared_timeline;

/* A rotation, or one component of another track. */
struct snw_channel {
    snw_value_id id;
    const sinew_track *track;
    snw_value_kind kind;
    uint32_t value; /* Among the model's. */
    /* The most that a point moves for each unit or radian of error, times the errors that add up there. */
    double lever;
    double largest_step;
    bool moves, is_at_rest; /* The second counts only without the first. */
    float constant[4];

    /* The rest is for one that moves. */
    snw_shared_timeline *timeline;
    snw_channel *next;
    double gap;              /* Between its first key and its last, in the units of a step. */
    float *source, *decoded; /* For each key, a unit quaternion or a number. */
    int32_t *fields;         /* For each component and then each key, an anchor or a residual. */
    uint8_t step_code;

    /* A rotation undoes the error of the one above it, if any, which then moves only the points between them.
     */
    const snw_channel *above;
    snw_quat link; /* The rotations between the two. */
    float *errors; /* For each key, the vector part of its error in the world, seen from its own space. */
};

/* A node whose transform moves, with all that it carries rigidly. */
typedef struct snw_joint {
    struct snw_joint *parent;
    uint32_t node;
    snw_affine offset;         /* From the space of the node's parent to that of the parent joint. */
    bool has_offset;           /* Nodes lie between the two. */
    snw_channel *channels[10]; /* By the index of their first number in `values`, or NULL. */
    double values[10];         /* A translation, a rotation and a scale, where they do not move. */
    double scale;              /* The most that it lengthens a vector, in the world. */
    snw_vec3 *points;
    size_t point_count, point_capacity;
    double reach;         /* To the farthest point that an error in its rotation moves, in its own space. */
    double gain;          /* Its steps' share of the tolerance. */
    snw_affine worlds[2]; /* In the source, and as decoded. */
    double error, error_below; /* The estimate for its own points, and the largest with its descendants'. */
    uint32_t failures;
    uint32_t blame; /* How many joints, from this one up, are about to shrink their steps. */
} snw_joint;

enum {
    SNW_TRANSLATION_AT = 0,
    SNW_ROTATION_AT = 3,
    SNW_SCALE_AT = 7,
    SNW_TRANSFORM_VALUES = 10
};

typedef struct snw_plan {
    snw_arena *arena;
    const snw_model *model;
    const snw_levers *levers;
    const snw_compression_model *shape;
    const sinew_clip_desc *clip;
    void (*progress)(void *user, double fraction);
    void *user;
    double tolerance;
    uint64_t most_components; /* Over all keys. More could not be smaller than the clip is. */

    snw_channel *channels; /* Parents first, and properties last. */
    size_t channel_count;
    snw_channel **by_value; /* The first channel of each of the model's values, or NULL. */
    bool has_curves, has_weights;

    snw_shared_timeline **timelines;
    size_t timeline_count;
    snw_joint *joints; /* Parents first. */
    size_t joint_count;
    float *sample_times; /* Of the estimate. */
    size_t sample_count;
} snw_plan;

/* Of the tolerance, what following a cubic with straight lines may take. */
#define SNW_CURVE_SHARE 0.4

static inline size_t snw_channel_width(const snw_channel *channel) {
    return channel->kind == SNW_KIND_ROTATION ? 4 : 1;
}

static inline size_t snw_channel_components(const snw_channel *channel) {
    return channel->kind == SNW_KIND_ROTATION ? 3 : 1;
}

static inline double snw_step_of(uint8_t code) {
    const uint32_t bits = SNW_STEP_BIAS + ((uint32_t)code << SNW_STEP_SHIFT);
    float step;
    memcpy(&step, &bits, sizeof step);
    return step;
}

/* Each is false if the arena failed, or if the format cannot hold the clip. */
bool snw_plan_channels(snw_plan *plan);
bool snw_plan_timelines(snw_plan *plan);
bool snw_plan_joints(snw_plan *plan);
bool snw_plan_samples(snw_plan *plan);
bool snw_plan_steps(snw_plan *plan);
bool snw_plan_encode(const snw_plan *plan, snw_compressed_desc *out);

/* Fills in the fields and the decoded keys of a timeline's channels. Returns about how many bits they take,
 * or infinity if a field is too wide. */
double snw_quantise(const snw_shared_timeline *timeline);

/* Sets each joint's errors, from the decoded keys. */
void snw_estimate_errors(const snw_plan *plan);

/* The fewest bits that hold these numbers in two's complement. */
unsigned snw_residual_width(const int32_t *residuals, size_t count);

/* How one component's anchors are stored. */
typedef struct snw_anchor_range {
    unsigned width;   /* Above SNW_MOST_ANCHOR_BITS if they do not fit. */
    int32_t quarters; /* The base, in quarters of the range that `width` gives. */
    int32_t base;
} snw_anchor_range;

snw_anchor_range snw_find_anchor_range(const int32_t *fields, const snw_shared_timeline *timeline);

/* The anchor that ends the segment which starts at `first`. */
static inline size_t snw_segment_end(const snw_shared_timeline *timeline, size_t first) {
    const size_t end = first + timeline->segment_length;
    return end < timeline->key_count ? end : timeline->key_count - 1;
}

#endif
