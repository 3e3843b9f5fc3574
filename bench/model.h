/* Made-up characters for the benchmark of hard cases. Each function ends the program on a failure. */
#ifndef BENCH_MODEL_H
#define BENCH_MODEL_H

#include "sinew/sinew.h"

enum {
    MOST_CLIPS = 16
};

typedef struct recipe {
    uint32_t joints;
    uint32_t morph_targets;
    uint32_t clips;
    sinew_interpolation interpolation;
    bool unlike_timelines; /* Each track has key times of its own. */
} recipe;

/* Every joint rotates, the root travels, and each morph weight changes, through 31 keys in one second. The
 * graph is a blend of all the clips, which are its first nodes, and none of them plays at first. */
typedef struct model {
    sinew_rig *rig;
    sinew_skin *skin;
    sinew_clip *clips[MOST_CLIPS];
    sinew_graph *graph;
    uint32_t
        moving_tracks; /* Of one clip. Four morph weights count as one, as they are as wide as a rotation. */
} model;

model make_model(recipe wanted, sinew_simd simd);
void destroy_model(model *made);

extern sinew_error last_error;
void require(sinew_status status);

/* Zeroed, on a cache line, and for free(). */
void *make_memory(size_t count, size_t item_size);

#endif
