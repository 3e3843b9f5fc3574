#include "runtime/fixture.h"

#include <math.h>
#include <stdlib.h>

sinew_rig *make_rig(const sinew_node *nodes, size_t node_count, const sinew_property *properties,
                    size_t property_count) {
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = (uint32_t)node_count,
                                 .properties = properties,
                                 .property_count = (uint32_t)property_count,
                                 .simd = test_path};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&desc, &rig, &last_error));
    return rig;
}

sinew_clip *make_clip(const sinew_rig *rig, const sinew_track *tracks, size_t count) {
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_clip_create(rig, &(sinew_clip_desc){.tracks = tracks, .track_count = (uint32_t)count},
                               &clip, &last_error));
    return clip;
}

sinew_pose *make_pose(const sinew_rig *rig) {
    sinew_pose *pose = NULL;
    CHECK_OK(sinew_pose_create(rig, &pose, &last_error));
    return pose;
}

sinew_transform transform_of(const sinew_pose *pose, uint32_t node) {
    sinew_transform transform;
    CHECK_OK(sinew_pose_get_transform(pose, node, &transform, &last_error));
    return transform;
}

void *make_memory(size_t count, size_t item_size) {
    void *memory = calloc(count ? count : 1, item_size);
    CHECK(memory);
    return memory;
}

uint32_t random_below(generator *random, uint32_t bound) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((random->state >> 32) * bound >> 32);
}

float random_between(generator *random, float low, float high) {
    return low + (high - low) * (float)random_below(random, 1U << 24) / (float)(1U << 24);
}

void random_rotation(generator *random, float q[4]) {
    float square = 0;
    while (square < 0.01F) {
        square = 0;
        for (int c = 0; c < 4; c++) {
            q[c] = random_between(random, -1, 1);
            square += q[c] * q[c];
        }
    }
    for (int c = 0; c < 4; c++) {
        q[c] /= sqrtf(square);
    }
}

static void *count_allocate(void *user, size_t size) {
    counter *counts = user;
    if (++counts->calls == counts->fail_at) {
        return NULL;
    }
    counts->live++;
    counts->bytes += size;
    return malloc(size);
}

static void count_release(void *user, void *memory) {
    ((counter *)user)->live--;
    free(memory);
}

sinew_allocator counting_allocator(counter *counts) {
    return (sinew_allocator){count_allocate, count_release, counts};
}
