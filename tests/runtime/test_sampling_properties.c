/* Holds every SIMD path to the specification in double precision, on random clips. */
#include "runtime/random_model.h"
#include "runtime/reference.h"

#include <math.h>
#include <stdlib.h>

static double tolerance_of(const sinew_track *track, bool is_rotation) {
    const size_t slots = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    double largest = 1;
    for (size_t i = 0; !is_rotation && i < track->key_count * slots * track->width; i++) {
        largest = fmax(largest, fabsf(track->values[i]));
    }
    return 1e-5 * largest;
}

static void check_tracks(const sinew_clip *clip, double seconds, const sinew_pose *pose) {
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        const sinew_track *track = sinew_clip_track(clip, i);
        const bool is_rotation = track_type(sinew_clip_rig(clip), track) == SINEW_VALUE_ROTATION;
        const double tolerance = tolerance_of(track, is_rotation);
        float got[MOST_WIDTH];
        double precise[MOST_WIDTH];
        double want[MOST_WIDTH];
        read_target(pose, track, got);
        reference_sample(track, is_rotation, seconds, want);
        CHECK_OK(sinew_clip_sample_track(clip, i, seconds, precise, &last_error));
        for (size_t c = 0; c < track->width; c++) {
            CHECK_NEAR(precise[c], want[c], tolerance / 1000);
        }
        if (is_rotation) {
            check_rotation(__FILE__, __LINE__, got, want, tolerance);
        } else {
            check_floats(__FILE__, __LINE__, got, want, track->width, tolerance);
        }
    }
}

static void check_undriven(const sinew_clip *clip, const sinew_pose *pose, const sinew_pose *rest) {
    bool driven[MOST_NODES][SINEW_PATH_PROPERTY + 1] = {{false}};
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        driven[sinew_clip_track(clip, i)->node][sinew_clip_track(clip, i)->path] = true;
    }
    for (uint32_t node = 0; node < sinew_rig_node_count(sinew_clip_rig(clip)); node++) {
        for (sinew_path path = SINEW_PATH_TRANSLATION; path <= SINEW_PATH_SCALE; path++) {
            const sinew_track target = {
                .path = path, .node = node, .width = path == SINEW_PATH_ROTATION ? 4 : 3};
            float got[MOST_WIDTH];
            float want[MOST_WIDTH];
            read_target(pose, &target, got);
            read_target(rest, &target, want);
            CHECK(driven[node][path] || same_bits(got, want, target.width * sizeof(float)));
        }
    }
}

static double pick_time(generator *random, const sinew_clip *clip) {
    const sinew_track *track = sinew_clip_track(clip, random_below(random, sinew_clip_track_count(clip)));
    if (!track || random_below(random, 4) == 0) {
        return random_between(random, -0.5F, 4);
    }
    const uint32_t key = random_below(random, track->key_count);
    const double start = track->times[key];
    if (key + 1 == track->key_count || random_below(random, 4) == 0) {
        return start;
    }
    return start + (track->times[key + 1] - start) * random_between(random, 0.01F, 0.99F);
}

static void random_clips_match_the_specification(void) {
    for (uint64_t seed = 1; seed <= 250; seed++) {
        generator random = {seed};
        sinew_rig *rig = random_rig(&random, NULL);
        sinew_clip *clips[2];
        clips[0] = random_clip(&random, rig);
        clips[1] = random_clip(&random, rig);
        sinew_pose *pose = make_pose(rig);
        sinew_pose *rest = make_pose(rig);
        for (int round = 0; round < 24; round++) {
            const sinew_clip *clip = clips[random_below(&random, 2)];
            const double seconds = pick_time(&random, clip);
            CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
            check_tracks(clip, seconds, pose);
            check_undriven(clip, pose, rest);
        }
        sinew_pose_destroy(rest);
        sinew_pose_destroy(pose);
        sinew_clip_destroy(clips[1]);
        sinew_clip_destroy(clips[0]);
        sinew_rig_destroy(rig);
    }
}

/* Times that crowd into one bucket, and times spread over many. */
static void every_key_of_a_long_uneven_timeline_is_found(void) {
    enum {
        KEYS = 3000
    };
    float *times = make_memory(KEYS, sizeof(float));
    float *values = make_memory(KEYS, sizeof(float));
    for (int key = 0; key < KEYS; key++) {
        times[key] = (float)(1e-6 * pow(1.008, key));
        values[key] = (float)key;
    }
    sinew_rig *rig = make_rig(NULL, 0, &(sinew_property){.path = "count", .node = SINEW_NONE, .width = 1}, 1);
    const sinew_track track = {.path = SINEW_PATH_PROPERTY,
                               .interpolation = SINEW_INTERPOLATION_STEP,
                               .key_count = KEYS,
                               .times = times,
                               .values = values};
    sinew_clip *clip = make_clip(rig, &track, 1);
    sinew_pose *pose = make_pose(rig);
    for (int key = 1; key < KEYS; key++) {
        for (int before = 0; before < 2; before++) {
            float got = 0;
            CHECK_OK(
                sinew_clip_sample(clip, before ? nextafterf(times[key], 0) : times[key], pose, &last_error));
            CHECK_OK(sinew_pose_get_property(pose, 0, &got, &last_error));
            CHECK_NEAR(got, key - before, 0);
        }
    }
    sinew_pose_destroy(pose);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    free(values);
    free(times);
}

int main(void) {
    const test_case tests[] = {
        TEST(random_clips_match_the_specification),
        TEST(every_key_of_a_long_uneven_timeline_is_found),
    };
    return run_tests(tests, COUNT_OF(tests));
}
