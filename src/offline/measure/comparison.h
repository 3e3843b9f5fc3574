/* The inside of a comparison. probes.c lists what is to be measured, evaluate.c bounds one probe over one
 * span of time, and distance.c chooses the spans. */
#ifndef SNW_MEASURE_COMPARISON_H
#define SNW_MEASURE_COMPARISON_H

#include "offline/measure/distance.h"

/* A node's part in placing some points, on each side. */
typedef struct snw_influence {
    uint32_t nodes[2]; /* Partners, or one of them SINEW_NONE. */
    double weights[2];
    const snw_affine *binds[2]; /* NULL: none. */
    /* The longest that weight times bind makes one of the points, and a unit vector: on the first side, on
     * the second, and for their difference. */
    double reach[3], scale[3];
} snw_influence;

typedef enum snw_probe_kind {
    SNW_PROBE_POINTS, /* A node's origin, the corners of a box, or one vertex. */
    SNW_PROBE_VALUE,  /* One value of a property. */
    SNW_PROBE_AIM,    /* The angle of a camera or a light, which counts as a distance. */
    SNW_PROBE_ANGLE   /* That of any node, for the gap's angle. */
} snw_probe_kind;

/* One thing whose distance between the two sides is measured. */
typedef struct snw_probe {
    snw_probe_kind kind;
    uint32_t target; /* Of the first model: the one that is reported. */
    uint32_t value;  /* Among a property's. */
    uint32_t influence_count;
    const snw_influence *influences;
    snw_vec3 low, high;
    const double *morph_lengths; /* As in a box. The weights are those of `mesh_node` on `side`. */
    const double
        *morph_gaps; /* For each weight, the most that the two sides' targets differ. NULL: none do. */
    uint32_t mesh_node;
    int side;
    uint64_t listed_for; /* The last pair of clips that moved it. */
} snw_probe;

typedef struct snw_probe_link {
    const struct snw_probe_link *next;
    uint32_t probe;
} snw_probe_link;

/* The parts of a transform over the current span. `rotation` is the product of the quaternions. */
typedef struct snw_transform_bounds {
    snw_bounds linear, translation, rotation;
} snw_transform_bounds;

typedef struct snw_swept_transform {
    uint64_t span;          /* The number of the span that it is for, or UINT64_MAX for all. */
    snw_affine matrices[2]; /* At the start and the end. */
    snw_quat rotations[2];
    snw_transform_bounds own;
    snw_transform_bounds difference; /* From its partner; kept on the first side. */
} snw_swept_transform;

typedef struct snw_target_state {
    uint32_t partner;
    bool moves;                   /* A track drives it, an ancestor or its partner. */
    const float *matrix;          /* The node's, unless a track drives its transform. */
    const snw_probe_link *probes; /* Those that depend on it. */
    snw_swept_transform local, world;
    uint64_t weights_span;
    snw_sweep *weights;
} snw_target_state;

typedef struct snw_side {
    const snw_model *model;
    snw_animated *values;
    snw_target_state *targets;
    uint32_t *path; /* Room for a node and its ancestors. */
} snw_side;

struct snw_comparison {
    snw_arena *arena;
    snw_side sides[2];
    snw_probe *probes;
    size_t probe_count, probe_capacity;
    uint64_t *by_rest_gap[2]; /* The probes of distance and those of angle, farthest at rest first. */
    uint64_t *moving;         /* Targets, each twice its index plus its side. */
    size_t moving_count;
    snw_span span;
    uint64_t span_number, clip_number;
    uint64_t work;
    uint32_t *lists; /* A stack of lists of probes, for the spans on the stack below. */
    struct snw_pending_span *pending;
    size_t list_capacity, pending_capacity;
};

void snw_add_probes(snw_comparison *comparison);

typedef struct snw_reading {
    double ends[2]; /* The distance at the start of the span, and just before its end. */
    double bound;   /* On the distance at every time in it. */
} snw_reading;

snw_reading snw_read_probe(snw_comparison *comparison, const snw_probe *probe);

/* Adds weight * world * bind to the sum of each side whose world is not NULL. */
void snw_add_influence(const snw_influence *influence, const snw_affine *const worlds[2], snw_affine sums[2]);

#endif
