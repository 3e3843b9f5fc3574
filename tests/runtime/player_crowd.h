/* A seeded crowd on a graph of ten nodes of every kind, each player in the middle of its own fades. */
#ifndef TESTS_RUNTIME_PLAYER_CROWD_H
#define TESTS_RUNTIME_PLAYER_CROWD_H

#include "runtime/fixture.h"

typedef struct crowd {
    sinew_rig *rig;
    sinew_clip *clips[6];
    sinew_graph *graph;
    sinew_player **players;
    size_t count;
    sinew_output output; /* World matrices. */
} crowd;

crowd make_crowd(size_t count, const sinew_allocator *allocator);
void free_crowd(crowd *all);

#endif
