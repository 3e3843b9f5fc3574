/* A small biped and a whole character's graph for it, made with the builder. Its numbers come from arithmetic
 * that is the same on every platform. */
#ifndef TESTS_RUNTIME_BIPED_H
#define TESTS_RUNTIME_BIPED_H

#include "runtime/fixture.h"

/* Each leg is a hip at a height of 1, a knee 0.3 ahead at 0.6, and an ankle at 0.2. The head is at 1.5. */
enum {
    BIPED_ROOT,
    PELVIS,
    LEFT_HIP,
    LEFT_KNEE,
    LEFT_ANKLE,
    RIGHT_HIP,
    RIGHT_KNEE,
    RIGHT_ANKLE,
    CHEST,
    HEAD,
    BIPED_NODES
};

sinew_rig *biped_rig(bool reproducible, const sinew_allocator *allocator);

/* Its parameters are, in order: "x", "y", "jump" and "aiming". Its nodes include "feet", "look" and "wave".
 */
sinew_graph *biped_graph(const sinew_rig *rig);

/* One frame's input, which follows from its number. */
void biped_steer(sinew_player *player, uint64_t seed, uint32_t frame);

typedef struct biped_matrices {
    float of[BIPED_NODES][16];
} biped_matrices;

biped_matrices biped_evaluate(sinew_player *player);

#endif
