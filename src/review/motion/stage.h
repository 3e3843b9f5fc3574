/* Poses a model in world space, in double precision, one clip at a time. A clip costs only the nodes that it
 * drives and their descendants, so a file with a clip for each of many objects stays cheap. */
#ifndef SNW_MOTION_STAGE_H
#define SNW_MOTION_STAGE_H

#include "offline/measure/levers.h"
#include "review/motion/keys.h"

typedef struct snw_box {
    snw_vec3 low, high;
} snw_box;

#define SNW_EMPTY_BOX ((snw_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

typedef struct snw_stage_node {
    snw_affine world; /* In the current pose. */
    snw_affine local, rest_world;
    /* Each takes the cube from -1 to 1 to a box around vertices that the node moves, in its own space. In a
     * model without meshes, a node has one box of no size. */
    const snw_affine *boxes;
    uint32_t box_count;
    bool shows;       /* It or a descendant has a box, a camera or a light. */
    bool is_joint;    /* Of a skin. */
    bool is_figure;   /* It or a descendant is a joint, or is named as hips. */
    double tree_size; /* The longest side of the box around its whole tree of nodes, at rest. */
    /* In the current clip: */
    const sinew_track *tracks[3]; /* By sinew_path. */
    bool is_listed;
    bool is_animated; /* One of those tracks moves. */
    bool moves;       /* That holds for it or an ancestor. */
    uint32_t carried; /* The nodes that move and have a box, of it and its descendants. */
} snw_stage_node;

typedef struct snw_stage {
    const snw_model *model;
    snw_arena *arena;
    snw_stage_node *nodes;
    snw_levers levers; /* At rest, so that one wild key cannot change how the others are judged. */
    snw_box rest_box;
    int64_t budget; /* How many more nodes clips may list. It bounds the work for any file. */
    /* The current clip: */
    const sinew_clip_desc *clip;
    bool *track_moves;
    bool moves;
    uint32_t *listed; /* The nodes that it drives, and their descendants, parents first. */
    uint32_t listed_count;
    double first, last;  /* Its keys' span. */
    double key_interval; /* The usual one of the track with the most keys that has one, or NaN. */
    double size;         /* Of the largest tree that it drives. Thresholds are shares of this. */
    /* Working memory, for each node: */
    uint64_t *order;
    snw_affine *poses[4];
} snw_stage;

/* It lives in the arena. False if that failed. */
bool snw_stage_init(snw_stage *stage, const snw_model *model, snw_arena *arena);

/* Makes a clip the current one, at its start. False if the arena failed or the budget is spent. */
bool snw_stage_set_clip(snw_stage *stage, const sinew_clip_desc *clip);

void snw_stage_pose(snw_stage *stage, double seconds);

/* The same, and copies the listed nodes' world transforms to `poses[slot]`. */
void snw_stage_keep_pose(snw_stage *stage, double seconds, int slot);

/* One of a node's translation, rotation and scale in the current clip. */
void snw_stage_sample(const snw_stage *stage, uint32_t node, sinew_path path, double seconds,
                      double value[4]);

/* Rising times from 0 to the current clip's end that stand for it: its moving tracks' keys, with more where
 * those are few. A huge clip on a huge model gets only some. They live in `arena`; NULL if that failed. */
const double *snw_stage_times(const snw_stage *stage, snw_arena *arena, size_t *count);

/* Grows a box by a node's vertices, with the node at `world`. */
void snw_box_add_node(snw_box *box, const snw_stage_node *node, const snw_affine *world);

/* Around the mesh that a node shows, in the current pose. */
snw_box snw_mesh_box(const snw_stage *stage, uint32_t node);

/* The farthest apart that two transforms put the node's origin or one of its vertices. */
double snw_node_distance(const snw_stage_node *node, const snw_affine *a, const snw_affine *b);

/* The most that a point moves in the world for each unit of snw_value_distance. 0 if nothing shows it. */
double snw_track_lever(const snw_stage *stage, const sinew_track *track);

/* Whether a scale leaves no area to draw. */
static inline bool snw_scale_hides(snw_vec3 scale) {
    return (fabs(scale.x) < 1e-9) + (fabs(scale.y) < 1e-9) + (fabs(scale.z) < 1e-9) >= 2;
}

static inline const double *snw_rest_value(const snw_model *model, uint32_t node, sinew_path path) {
    return model->rest[model->first_value[node] + path].constant;
}

static inline snw_vec3 snw_stage_position(const snw_stage *stage, uint32_t node) {
    return snw_affine_column(&stage->nodes[node].world, 3);
}

#endif
