/* Small ways to make things for a test. Each ends the test on failure. */
#ifndef TESTS_RUNTIME_FIXTURE_H
#define TESTS_RUNTIME_FIXTURE_H

#include "harness/check.h"

#define PI 3.14159265358979323846
#define HALF_ROOT 0.70710678118654752
#define HALF_ROOT_F 0.70710678F

sinew_rig *make_rig(const sinew_node *nodes, size_t node_count, const sinew_property *properties,
                    size_t property_count);
sinew_clip *make_clip(const sinew_rig *rig, const sinew_track *tracks, size_t count);
sinew_pose *make_pose(const sinew_rig *rig);
sinew_transform transform_of(const sinew_pose *pose, uint32_t node);

/* Zeroed memory, for free(). */
void *make_memory(size_t count, size_t item_size);

/* Seeded, and the same on every platform. */
typedef struct generator {
    uint64_t state;
} generator;

uint32_t random_below(generator *random, uint32_t bound);
float random_between(generator *random, float low, float high);
void random_rotation(generator *random, float q[4]);

/* An allocator that counts, and that fails its call number `fail_at` (from 1; 0: none). */
typedef struct counter {
    size_t calls, live, fail_at;
    size_t bytes; /* Asked for in all. */
} counter;

sinew_allocator counting_allocator(counter *counts);

#endif
