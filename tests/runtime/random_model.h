/* Random rigs and clips, shaped to reach every part of the layout: full and partly filled rows, shared and
 * unlike timelines, constants, jumps, wide arcs and cubic rotations that pass near zero. */
#ifndef TESTS_RUNTIME_RANDOM_MODEL_H
#define TESTS_RUNTIME_RANDOM_MODEL_H

#include "runtime/fixture.h"

enum {
    MOST_NODES = 40,
    MOST_WIDTH = 19
};

/* Parents come in any order. The properties are floats, a rotation and a boolean. */
sinew_rig *random_rig(generator *random, const sinew_allocator *allocator);

/* The same, with the path, the allocator and `reproducible` of `options`. */
sinew_rig *random_rig_with(generator *random, sinew_rig_desc options);

/* Its keys lie between 0 and about 3 s. */
sinew_clip *random_clip(generator *random, const sinew_rig *rig);

sinew_value_type track_type(const sinew_rig *rig, const sinew_track *track);

/* What the pose holds for a track's target. */
void read_target(const sinew_pose *pose, const sinew_track *track, float value[MOST_WIDTH]);

#endif
