#include "runtime/random_model.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_KEYS = 12,
    TIMELINES = 6,
    PROPERTIES = 4,
    MOST_TRACKS = 4 * MOST_NODES + PROPERTIES
};

sinew_rig *random_rig(generator *random, const sinew_allocator *allocator) {
    return random_rig_with(random, (sinew_rig_desc){.simd = test_path, .allocator = allocator});
}

sinew_rig *random_rig_with(generator *random, sinew_rig_desc options) {
    const uint32_t count = 1 + random_below(random, MOST_NODES);
    const uint32_t shift = random_below(random, count);
    sinew_node nodes[MOST_NODES];
    sinew_transform rests[MOST_NODES];
    for (uint32_t i = 0; i < count; i++) {
        for (int c = 0; c < 3; c++) {
            rests[i].translation[c] = random_between(random, -1, 1);
            rests[i].scale[c] = i % 3 ? 1 : random_between(random, 0.7F, 1.3F);
        }
        random_rotation(random, rests[i].rotation);
        const bool is_root = i == 0 || random_below(random, 12) == 0;
        nodes[(i + shift) % count] = (sinew_node){
            .parent = is_root ? SINEW_NONE : (random_below(random, i) + shift) % count,
            .translation = rests[i].translation,
            .rotation = rests[i].rotation,
            .scale = rests[i].scale,
        };
        nodes[(i + shift) % count].weight_count = i % 7 ? 0 : 1 + random_below(random, MOST_WIDTH);
        nodes[(i + shift) % count].activity = random_below(random, 3);
    }
    const sinew_property properties[PROPERTIES] = {
        {.path = "colour", .node = SINEW_NONE, .width = 3, .rest = FLOATS(1, 0.5F, 0)},
        {.path = "aim", .node = 0, .type = SINEW_VALUE_ROTATION, .width = 4},
        {.path = "lit", .node = 0, .type = SINEW_VALUE_BOOL, .width = 1},
        {.path = "gain", .node = SINEW_NONE, .width = 1}};
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = count,
                                 .properties = properties,
                                 .property_count = PROPERTIES,
                                 .simd = options.simd,
                                 .allocator = options.allocator,
                                 .reproducible = options.reproducible};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&desc, &rig, &last_error));
    return rig;
}

sinew_value_type track_type(const sinew_rig *rig, const sinew_track *track) {
    if (track->path == SINEW_PATH_PROPERTY) {
        return sinew_rig_property(rig, track->index)->type;
    }
    return track->path == SINEW_PATH_ROTATION ? SINEW_VALUE_ROTATION : SINEW_VALUE_FLOAT;
}

void read_target(const sinew_pose *pose, const sinew_track *track, float value[MOST_WIDTH]) {
    if (track->path == SINEW_PATH_PROPERTY) {
        CHECK_OK(sinew_pose_get_property(pose, track->index, value, &last_error));
    } else if (track->path == SINEW_PATH_WEIGHTS) {
        CHECK_OK(sinew_pose_get_weights(pose, track->node, value, &last_error));
    } else {
        const sinew_transform transform = transform_of(pose, track->node);
        const float *parts[] = {transform.translation, transform.rotation, transform.scale};
        memcpy(value, parts[track->path], track->width * sizeof(float));
    }
}

typedef struct draft {
    uint32_t timeline_count, skipped_in_8;
    sinew_interpolation mode;
    bool mixes_modes;
    uint32_t key_counts[TIMELINES];
    float times[TIMELINES][MOST_KEYS];
    sinew_track tracks[MOST_TRACKS];
    float values[MOST_TRACKS][3 * MOST_KEYS * MOST_WIDTH];
    size_t count;
} draft;

static void fill_times(generator *random, float *times, uint32_t count) {
    const bool is_even = random_below(random, 2);
    times[0] = is_even ? 0 : random_between(random, 0, 0.5F);
    for (uint32_t key = 1; key < count; key++) {
        const float gaps[] = {0, 1e-3F, 0.02F, 0.3F, 0.7F};
        times[key] = is_even ? (float)key / 5 : times[key - 1] + gaps[random_below(random, COUNT_OF(gaps))];
    }
}

static void fill_values(generator *random, const sinew_track *track, sinew_value_type type, float *values) {
    const size_t slots = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    const float strides[] = {0, 1e-7F, 1e-4F, 0.05F, 0.5F, 3};
    const float stride = strides[random_below(random, COUNT_OF(strides))];
    const float size = track->path == SINEW_PATH_TRANSLATION && random_below(random, 4) == 0 ? 300 : 1;
    float value[MOST_WIDTH] = {0};
    random_rotation(random, value);
    for (size_t key = 0; key < track->key_count; key++) {
        const float sign =
            type == SINEW_VALUE_ROTATION && stride > 0.01F && random_below(random, 5) == 0 ? -1 : 1;
        for (size_t c = 0; c < track->width; c++) {
            value[c] = sign * (value[c] + random_between(random, -stride, stride));
            for (size_t slot = 0; slot < slots; slot++) {
                const float number = slot == slots / 2 ? value[c] : random_between(random, -stride, stride);
                values[(key * slots + slot) * track->width + c] =
                    type == SINEW_VALUE_BOOL ? (float)random_below(random, 2) : size * number;
            }
        }
    }
}

static void add_track(generator *random, const sinew_rig *rig, draft *clip, sinew_track track) {
    if (track.width == 0 || random_below(random, 8) < clip->skipped_in_8) {
        return;
    }
    const uint32_t timeline = random_below(random, clip->timeline_count);
    const sinew_value_type type = track_type(rig, &track);
    track.interpolation = clip->mixes_modes ? (sinew_interpolation)random_below(random, 3) : clip->mode;
    track.interpolation = type == SINEW_VALUE_BOOL ? SINEW_INTERPOLATION_STEP : track.interpolation;
    track.key_count = clip->key_counts[timeline];
    track.times = clip->times[timeline];
    track.values = clip->values[clip->count];
    fill_values(random, &track, type, clip->values[clip->count]);
    clip->tracks[clip->count++] = track;
}

sinew_clip *random_clip(generator *random, const sinew_rig *rig) {
    draft *clip = make_memory(1, sizeof *clip);
    clip->timeline_count = random_below(random, 2) ? 1 : TIMELINES;
    clip->skipped_in_8 = random_below(random, 7);
    clip->mode = (sinew_interpolation)random_below(random, 3);
    clip->mixes_modes = random_below(random, 4) == 0;
    for (size_t i = 0; i < TIMELINES; i++) {
        clip->key_counts[i] = 1 + random_below(random, MOST_KEYS);
        fill_times(random, clip->times[i], clip->key_counts[i]);
    }
    for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
        const uint32_t widths[] = {3, 4, 3, sinew_rig_node(rig, node)->weight_count};
        for (sinew_path path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_WEIGHTS; path++) {
            add_track(random, rig, clip, (sinew_track){.path = path, .node = node, .width = widths[path]});
        }
    }
    for (uint32_t i = 0; i < PROPERTIES; i++) {
        add_track(random, rig, clip,
                  (sinew_track){
                      .path = SINEW_PATH_PROPERTY, .index = i, .width = sinew_rig_property(rig, i)->width});
    }
    sinew_clip *made = make_clip(rig, clip->tracks, clip->count);
    free(clip);
    return made;
}
