/* The exact codec: it gives its tracks back to the bit, and holds at the limits of its shortcuts. */
#include "runtime/fixture.h"
#include "runtime/reference.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NODES = 11,
    KEYS = 9,
    TRACKS = 60,
    WEIGHTS = 10,
    BATCH = 8
};

static sinew_rig *make_test_rig(bool reproducible) {
    sinew_node nodes[NODES];
    for (size_t i = 0; i < NODES; i++) {
        nodes[i] = (sinew_node){.parent = SINEW_NONE, .weight_count = WEIGHTS};
    }
    const sinew_property lit = {.path = "lit", .node = SINEW_NONE, .type = SINEW_VALUE_BOOL, .width = 1};
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = NODES,
                                 .properties = &lit,
                                 .property_count = 1,
                                 .simd = test_path,
                                 .reproducible = reproducible};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create(&desc, &rig, &last_error));
    return rig;
}

static size_t float_count(const sinew_track *track) {
    return (size_t)track->key_count * track->width *
           (track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1);
}

/* Still, nearly still or moving; of any length; with flips, zeros of both signs and tiny numbers. */
static void fill_values(generator *random, const sinew_track *track, float *values) {
    static const float steps[] = {0, 1e-7F, 1e-6F, 0.01F, 1};
    static const float lengths[] = {1, 1, 1, 1.0001F, 0.3F, 50, 1e-25F, 1e25F};
    static const float oddities[] = {0, -0.0F, 1e-20F, -1e-42F};
    const float step = steps[random_below(random, COUNT_OF(steps))];
    const float length = lengths[random_below(random, COUNT_OF(lengths))];
    const bool flips = random_below(random, 3) == 0;
    const size_t odd_component = random_below(random, 3 * track->width);
    const bool is_cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    float base[WEIGHTS] = {0};
    random_rotation(random, base);
    for (size_t slot = 0; slot < float_count(track) / track->width; slot++) {
        const float sign = flips && random_below(random, 2) ? -1 : 1;
        for (size_t c = 0; c < track->width; c++) {
            const float value =
                (is_cubic && slot % 3 != 1 ? 0 : base[c]) + random_between(random, -step, step);
            values[slot * track->width + c] = c == odd_component
                                                  ? oddities[random_below(random, COUNT_OF(oddities))]
                                                  : sign * length * value;
        }
    }
}

/* With more tracks than targets, many are overridden. */
static void every_track_comes_back_to_the_bit(void) {
    static const float times[3][KEYS] = {{0, 1, 2, 3, 4, 5, 6, 7, 8},
                                         {0.1F, 0.2F, 0.2F, 0.7F, 1, 4, 4.5F, 5, 9},
                                         {-0.0F, 1e-3F, 1, 2, 3, 4, 5, 6, 7}};
    static const uint32_t widths[] = {
        [SINEW_PATH_TRANSLATION] = 3,   [SINEW_PATH_ROTATION] = 4,   [SINEW_PATH_SCALE] = 3,
        [SINEW_PATH_WEIGHTS] = WEIGHTS, [SINEW_PATH_ONE_WEIGHT] = 1, [SINEW_PATH_PROPERTY] = 1};
    float(*values)[3 * KEYS * WEIGHTS] = make_memory(TRACKS, sizeof *values);
    for (uint64_t seed = 1; seed <= 300; seed++) {
        generator random = {seed};
        sinew_rig *rig = make_test_rig(seed % 2);
        sinew_track tracks[TRACKS];
        const uint32_t count = 1 + random_below(&random, TRACKS);
        const bool is_mixed = seed % 3 == 0;
        for (uint32_t i = 0; i < count; i++) {
            const sinew_path path =
                i % 2 ? SINEW_PATH_ROTATION : (sinew_path)random_below(&random, COUNT_OF(widths));
            tracks[i] = (sinew_track){.path = path, .width = widths[path], .values = values[i]};
            tracks[i].node = path == SINEW_PATH_PROPERTY ? 0 : random_below(&random, NODES);
            tracks[i].interpolation =
                (sinew_interpolation)(is_mixed ? random_below(&random, 3) : seed / 6 % 3);
            tracks[i].key_count = is_mixed ? 1 + random_below(&random, KEYS) : KEYS;
            tracks[i].times = times[is_mixed ? random_below(&random, 3) : 0];
            fill_values(&random, &tracks[i], values[i]);
        }
        sinew_clip *clip = make_clip(rig, tracks, count);
        const sinew_clip_desc *desc = NULL;
        CHECK_OK(sinew_clip_describe(clip, &desc, &last_error));
        CHECK_EQUAL(desc->track_count, count);
        for (const sinew_track *want = tracks, *got = desc->tracks; want < tracks + count; want++, got++) {
            CHECK(got->path == want->path && got->node == want->node && got->index == want->index);
            CHECK(got->interpolation == want->interpolation && got->width == want->width);
            CHECK_EQUAL(got->key_count, want->key_count);
            CHECK(same_bits(got->times, want->times, want->key_count * sizeof(float)));
            CHECK(same_bits(got->values, want->values, float_count(want) * sizeof(float)));
        }
        sinew_clip_destroy(clip);
        sinew_rig_destroy(rig);
    }
    free(values);
}

/* Samples a batch, and each of its characters alone, and holds the first track to the specification. */
static void check_batch(const sinew_clip *clip, const sinew_track *track, const double seconds[BATCH],
                        double tolerance) {
    const sinew_rig *rig = sinew_clip_rig(clip);
    sinew_clip_time characters[BATCH];
    sinew_pose *poses[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        characters[i] = (sinew_clip_time){clip, seconds[i]};
        poses[i] = make_pose(rig);
    }
    const sinew_scratch scratch = {make_memory(sinew_rig_scratch_size(rig), 1), sinew_rig_scratch_size(rig)};
    CHECK_OK(
        sinew_evaluate_clips(characters, 0, BATCH, &(sinew_output){.poses = poses}, scratch, &last_error));
    for (size_t i = 0; i < BATCH; i++) {
        const bool is_rotation = track->path == SINEW_PATH_ROTATION;
        const sinew_transform got = transform_of(poses[i], 0);
        double want[4];
        reference_sample(track, is_rotation, fmax(-FLT_MAX, fmin(FLT_MAX, seconds[i])), want);
        check_floats(__FILE__, __LINE__, is_rotation ? got.rotation : got.translation, want, track->width,
                     tolerance);
        CHECK_OK(sinew_clip_sample(clip, seconds[i], poses[i], &last_error));
        const sinew_transform alone = transform_of(poses[i], 0);
        CHECK(same_bits(&got, &alone, sizeof got));
        sinew_pose_destroy(poses[i]);
    }
    free(scratch.memory);
}

/* The short form ends where the keys' dot product is 0.85, and the wide one at 0, where slerp changes sides.
 */
static void slerp_holds_at_the_edges_of_both_forms(void) {
    static const double dots[] = {1,   1 - 1e-7, 0.999, 0.9,     0.850001, 0.85, 0.849999, 0.8,
                                  0.5, 0.1,      1e-3,  1.01e-4, 0.99e-4,  1e-6, 1e-8,     0};
    sinew_rig *rig = make_test_rig(false);
    generator random = {1};
    for (size_t i = 0; i < 16 * COUNT_OF(dots); i++) {
        const double dot = (i % 2 ? -1 : 1) * dots[i / 16];
        float keys[8];
        random_rotation(&random, keys);
        const double across[4] = {-keys[1], keys[0], -keys[3], keys[2]};
        for (size_t c = 0; c < 4; c++) {
            keys[4 + c] = (float)(dot * keys[c] + sqrt(1 - dot * dot) * across[c]);
        }
        const sinew_track track = {
            .path = SINEW_PATH_ROTATION, .key_count = 2, .width = 4, .times = FLOATS(0, 1), .values = keys};
        sinew_clip *clip = make_clip(rig, &track, 1);
        check_batch(clip, &track, DOUBLES(0, 1e-6, 0.1, 0.3, 0.5, 0.577, 0.8, 1 - 1e-6), 1e-6);
        sinew_clip_destroy(clip);
    }
    sinew_rig_destroy(rig);
}

/* Evenly spaced keys are found without a table, and rounding must not give a neighbour. */
static void every_key_of_a_nearly_even_timeline_is_found(void) {
    enum {
        MANY = 400
    };
    static const float jitters[] = {0, 0.002F, 0.3F};
    sinew_rig *rig = make_test_rig(false);
    generator random = {1};
    for (size_t i = 0; i < COUNT_OF(jitters); i++) {
        float times[MANY];
        float values[MANY][3] = {{0}};
        for (size_t key = 0; key < MANY; key++) {
            times[key] = ((float)key + 1 + random_between(&random, -jitters[i], jitters[i])) / 30;
            values[key][0] = (float)key;
        }
        const sinew_track track = {.path = SINEW_PATH_TRANSLATION,
                                   .interpolation = SINEW_INTERPOLATION_STEP,
                                   .key_count = MANY,
                                   .width = 3,
                                   .times = times,
                                   .values = values[0]};
        sinew_clip *clip = make_clip(rig, &track, 1);
        for (size_t key = 0; key < MANY; key++) {
            const float edges[] = {nextafterf(times[key], 0), times[key], nextafterf(times[key], INFINITY)};
            for (size_t k = 0; k < COUNT_OF(edges); k++) {
                check_batch(clip, &track, DOUBLES(0.05, -1, 1e300, -INFINITY, 1.05, 2.05, edges[k], 99), 0);
            }
        }
        sinew_clip_destroy(clip);
    }
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(every_track_comes_back_to_the_bit),
        TEST(slerp_holds_at_the_edges_of_both_forms),
        TEST(every_key_of_a_nearly_even_timeline_is_found),
    };
    return run_tests(tests, COUNT_OF(tests));
}
