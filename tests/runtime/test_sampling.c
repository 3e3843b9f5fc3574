/* Values worked out from the specification, mostly for faults that other players have shipped. */
#include "runtime/fixture.h"

#include <math.h>

#define LINEAR SINEW_INTERPOLATION_LINEAR
#define STEP SINEW_INTERPOLATION_STEP
#define CUBIC SINEW_INTERPOLATION_CUBICSPLINE
#define KEYS(target, mode, count, key_times, key_values) \
    ((sinew_track){.path = SINEW_PATH_##target,          \
                   .interpolation = (mode),              \
                   .key_count = (count),                 \
                   .times = (key_times),                 \
                   .values = (key_values)})

typedef struct sampled {
    float translation[3], rotation[4], scale[3], weights[2], visible;
} sampled;

/* Plays the tracks on node 0, which rests turned 90 degrees about X. */
static sampled play_all(const sinew_track *tracks, size_t count, double seconds) {
    const sinew_node node = {.parent = SINEW_NONE,
                             .rotation = FLOATS(HALF_ROOT_F, 0, 0, HALF_ROOT_F),
                             .weight_count = 2,
                             .weights = FLOATS(0.5F, 0.25F)};
    const sinew_property visible = {
        .path = "visible", .type = SINEW_VALUE_BOOL, .width = 1, .rest = FLOATS(1)};
    sinew_rig *rig = make_rig(&node, 1, &visible, 1);
    sinew_clip *clip = make_clip(rig, tracks, count);
    sinew_pose *pose = make_pose(rig);
    CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
    const sinew_transform t = transform_of(pose, 0);
    sampled result = {{t.translation[0], t.translation[1], t.translation[2]},
                      {t.rotation[0], t.rotation[1], t.rotation[2], t.rotation[3]},
                      {t.scale[0], t.scale[1], t.scale[2]},
                      {0},
                      0};
    CHECK_OK(sinew_pose_get_weights(pose, 0, result.weights, &last_error));
    CHECK_OK(sinew_pose_get_property(pose, 0, &result.visible, &last_error));
    sinew_pose_destroy(pose);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
    return result;
}

static sampled play(sinew_track track, double seconds) {
    return play_all(&track, 1, seconds);
}

static void cubic_is_a_curve_between_keys(void) {
    const sinew_track ease = KEYS(TRANSLATION, CUBIC, 2, FLOATS(0, 1),
                                  FLOATS(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 10, 0, 0, 0, 0, 0));
    CHECK_NEAR(play(ease, 0.25).translation[0], 1.5625, 0);
}

static void tangents_are_hermite_and_scaled_by_the_interval(void) {
    const sinew_track bump = KEYS(TRANSLATION, CUBIC, 2, FLOATS(0, 2),
                                  FLOATS(9, 9, 9, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 9, 9, 9));
    CHECK_FLOATS(play(bump, 1).translation, 0, 0.25, 0, 0);
}

static sampled cubic_turn(float z, float w, double seconds) {
    return play(KEYS(ROTATION, CUBIC, 2, FLOATS(0, 1),
                     FLOATS(0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, z, w, 0, 0, 0, 0)),
                seconds);
}

static void cubic_rotations_are_normalised_and_never_flipped(void) {
    CHECK_ROTATION(cubic_turn(HALF_ROOT_F, HALF_ROOT_F, 0.5).rotation, 1e-6, 0, 0, sin(PI / 8), cos(PI / 8));
    CHECK_ROTATION(cubic_turn(-HALF_ROOT_F, -HALF_ROOT_F, 0.5).rotation, 1e-6, 0, 0, sin(-3 * PI / 8),
                   cos(3 * PI / 8));
}

static void cubic_rotation_through_zero_gives_the_earlier_key(void) {
    CHECK_FLOATS(cubic_turn(0, -1, 0.5).rotation, 0, 0, 0, 0, 1);
    /* Near zero, where floats alone would lose the direction: the ease is 1/2 + 1.5e-5, less 2e-15. */
    const double z = 0.500015 * 1e-4F;
    CHECK_ROTATION(cubic_turn(1e-4F, -1, 0.50001).rotation, 1e-6, 0, 0, z / hypot(z, 3e-5),
                   -3e-5 / hypot(z, 3e-5));
}

static void cubic_weights_keep_their_layout(void) {
    const sinew_track morph =
        KEYS(WEIGHTS, CUBIC, 2, FLOATS(0, 1), FLOATS(0, 0, .2F, .8F, 0, 0, 0, 0, .6F, .4F, 0, 0));
    CHECK_FLOATS(play(morph, 0).weights, 0, .2F, .8F);
    CHECK_FLOATS(play(morph, 0.5).weights, 1e-6, .4, .6);
    CHECK_FLOATS(play(morph, 7).weights, 0, .6F, .4F);
}

static sampled linear_turn(double from_degrees, double to_degrees, double seconds) {
    const double a = from_degrees * PI / 360;
    const double b = to_degrees * PI / 360;
    return play(KEYS(ROTATION, LINEAR, 2, FLOATS(0, 1),
                     FLOATS(0, 0, (float)sin(a), (float)cos(a), 0, 0, (float)sin(b), (float)cos(b))),
                seconds);
}

static void slerp_takes_the_short_way_at_an_even_speed(void) {
    CHECK_ROTATION(linear_turn(270, 0, 0.5).rotation, 1e-6, 0, 0, sin(315 * PI / 360), cos(315 * PI / 360));
    CHECK_ROTATION(linear_turn(0, 359, 0.5).rotation, 1e-6, 0, 0, sin(-0.5 * PI / 360), cos(0.5 * PI / 360));
    CHECK_ROTATION(linear_turn(0, 170, 0.25).rotation, 1e-6, 0, 0, sin(42.5 * PI / 360),
                   cos(42.5 * PI / 360));
}

static void slerp_of_exactly_half_a_turn_goes_the_positive_way(void) {
    const sinew_track half = KEYS(ROTATION, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1, 0, 0, 1, 0));
    CHECK_ROTATION(play(half, 0.5).rotation, 1e-6, 0, 0, HALF_ROOT, HALF_ROOT);
}

static void rotation_keys_of_any_length_are_normalised(void) {
    const sinew_track uneven =
        KEYS(ROTATION, LINEAR, 3, FLOATS(0, 1, 2), FLOATS(0, 0, 0, 3, 0, 0, .5F, .5F, 0, 0, 0, 0));
    CHECK_ROTATION(play(uneven, 0.5).rotation, 1e-6, 0, 0, sin(PI / 8), cos(PI / 8));
    CHECK_ROTATION(play(uneven, 2).rotation, 0, 0, 0, 0, 1);
}

static void each_track_holds_its_own_ends(void) {
    const sinew_track tracks[] = {
        KEYS(SCALE, LINEAR, 2, FLOATS(1.0F / 30, 1), FLOATS(.1F, .1F, .1F, 1, 1, 1)),
        KEYS(TRANSLATION, LINEAR, 2, FLOATS(0, 2), FLOATS(0, 0, 0, 4, 0, 0))};
    CHECK_FLOATS(play_all(tracks, 2, 0).scale, 0, .1F, .1F, .1F);
    CHECK_FLOATS(play_all(tracks, 2, 1.5).scale, 0, 1, 1, 1);
    CHECK_NEAR(play_all(tracks, 2, 1.5).translation[0], 3, 0);
    CHECK_NEAR(play_all(tracks, 2, -INFINITY).translation[0], 0, 0);
    CHECK_NEAR(play_all(tracks, 2, INFINITY).translation[0], 4, 0);
}

static void a_key_time_gives_the_key_untouched(void) {
    for (sinew_interpolation mode = LINEAR; mode <= STEP; mode++) {
        const sinew_track track =
            KEYS(TRANSLATION, mode, 3, FLOATS(0, 0.1F, 2), FLOATS(0, 0, 0, 5.3F, 0, 0, 9, 0, 0));
        CHECK_NEAR(play(track, 0.1).translation[0], 5.3F, 0); /* As a double, 0.1 is just before the key. */
        CHECK_NEAR(play(track, 2).translation[0], 9, 0);
    }
}

static void one_key_is_a_constant(void) {
    const sinew_track tracks[] = {KEYS(TRANSLATION, LINEAR, 1, FLOATS(1), FLOATS(1, 2, 3)),
                                  KEYS(SCALE, LINEAR, 1, FLOATS(0), FLOATS(4, 5, 6))};
    CHECK_FLOATS(play_all(tracks, 2, 0.5).translation, 0, 1, 2, 3);
    CHECK_FLOATS(play_all(tracks, 2, 0.5).scale, 0, 4, 5, 6);
}

static void the_mode_belongs_to_the_track(void) {
    const sinew_track tracks[] = {KEYS(TRANSLATION, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 2, 0, 0)),
                                  KEYS(SCALE, STEP, 2, FLOATS(0, 1), FLOATS(1, 1, 1, 3, 3, 3))};
    CHECK_NEAR(play_all(tracks, 2, 0.5).translation[0], 1, 0);
    CHECK_FLOATS(play_all(tracks, 2, 0.5).scale, 0, 1, 1, 1);
}

static void equal_times_jump_to_the_last(void) {
    const sinew_track jump = KEYS(WEIGHTS, LINEAR, 4, FLOATS(0, 1, 1, 2), FLOATS(0, 0, 1, 0, 5, 0, 7, 0));
    CHECK_NEAR(play(jump, 0.5).weights[0], 0.5, 0);
    CHECK_NEAR(play(jump, 1).weights[0], 5, 0);
    CHECK_NEAR(play(jump, 1.5).weights[0], 6, 0);
    const sinew_track at_start = KEYS(WEIGHTS, LINEAR, 2, FLOATS(1, 1), FLOATS(2, 0, 3, 0));
    CHECK_NEAR(play(at_start, 0.5).weights[0], 2, 0);
    CHECK_NEAR(play(at_start, 1).weights[0], 3, 0);
}

static void what_is_not_driven_rests(void) {
    const sampled result = play(KEYS(SCALE, LINEAR, 2, FLOATS(0, 1), FLOATS(1, 1, 1, 2, 2, 2)), 0.5);
    CHECK_FLOATS(result.rotation, 0, HALF_ROOT_F, 0, 0, HALF_ROOT_F);
    CHECK_FLOATS(result.weights, 0, 0.5, 0.25);
    CHECK_NEAR(result.visible, 1, 0);
}

static void the_later_of_two_tracks_wins(void) {
    sinew_track tracks[] = {KEYS(WEIGHTS, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 2, 2)),
                            KEYS(ONE_WEIGHT, LINEAR, 1, FLOATS(0), FLOATS(9))};
    tracks[1].index = 1;
    CHECK_FLOATS(play_all(tracks, 2, 0.5).weights, 0, 1, 9);
}

static void booleans_step_whatever_is_declared(void) {
    const sinew_track blink = KEYS(PROPERTY, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 255));
    CHECK_NEAR(play(blink, 0.9).visible, 0, 0);
    CHECK_NEAR(play(blink, 1).visible, 1, 0);
}

static void a_small_motion_is_not_a_constant(void) {
    const sinew_track creep = KEYS(TRANSLATION, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1e-7F, 0, 0));
    CHECK_NEAR(play(creep, 0.5).translation[0], 0.5e-7, 1e-14);
    const sinew_track beside_travel =
        KEYS(TRANSLATION, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 1000, 0.001F, 0));
    CHECK_NEAR(play(beside_travel, 0.5).translation[1], 0.0005, 1e-9);
}

static void the_largest_floats_stay_finite(void) {
    const sinew_track vast =
        KEYS(TRANSLATION, LINEAR, 2, FLOATS(-3e38F, 3e38F), FLOATS(-3e38F, 0, 0, 3e38F, 0, 0));
    CHECK_NEAR(play(vast, 0).translation[0], 0, 0);
    const sinew_track slow = KEYS(TRANSLATION, LINEAR, 2, FLOATS(-3e38F, 3e38F), FLOATS(0, 0, 0, 2, 0, 0));
    CHECK_NEAR(play(slow, 1.5e38).translation[0], 1.5, 1e-6);
}

static void nothing_sticks_from_another_clip_or_an_edit(void) {
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE}, 1, NULL, 0);
    sinew_clip *grow = make_clip(rig, &KEYS(SCALE, LINEAR, 2, FLOATS(0, 1), FLOATS(1, 1, 1, 3, 3, 3)), 1);
    sinew_clip *move =
        make_clip(rig, &KEYS(TRANSLATION, LINEAR, 2, FLOATS(0, 1), FLOATS(0, 0, 0, 2, 0, 0)), 1);
    sinew_pose *pose = make_pose(rig);
    CHECK_OK(sinew_clip_sample(grow, 1, pose, &last_error));
    CHECK_OK(sinew_clip_sample(move, 1, pose, &last_error));
    CHECK_FLOATS(transform_of(pose, 0).scale, 0, 1, 1, 1);
    CHECK_OK(sinew_pose_set_transform(pose, 0, &(sinew_transform){{7, 7, 7}, {0, 0, 2, 0}, {7, 7, 7}},
                                      &last_error));
    CHECK_FLOATS(transform_of(pose, 0).rotation, 0, 0, 0, 1, 0);
    CHECK_OK(sinew_clip_sample(move, 0.5, pose, &last_error));
    CHECK_FLOATS(transform_of(pose, 0).translation, 0, 1, 0, 0);
    CHECK_FLOATS(transform_of(pose, 0).scale, 0, 1, 1, 1);
    sinew_pose_destroy(pose);
    sinew_clip_destroy(move);
    sinew_clip_destroy(grow);
    sinew_rig_destroy(rig);
}

int main(void) {
    const test_case tests[] = {
        TEST(cubic_is_a_curve_between_keys),
        TEST(tangents_are_hermite_and_scaled_by_the_interval),
        TEST(cubic_rotations_are_normalised_and_never_flipped),
        TEST(cubic_rotation_through_zero_gives_the_earlier_key),
        TEST(cubic_weights_keep_their_layout),
        TEST(slerp_takes_the_short_way_at_an_even_speed),
        TEST(slerp_of_exactly_half_a_turn_goes_the_positive_way),
        TEST(rotation_keys_of_any_length_are_normalised),
        TEST(each_track_holds_its_own_ends),
        TEST(a_key_time_gives_the_key_untouched),
        TEST(one_key_is_a_constant),
        TEST(the_mode_belongs_to_the_track),
        TEST(equal_times_jump_to_the_last),
        TEST(what_is_not_driven_rests),
        TEST(the_later_of_two_tracks_wins),
        TEST(booleans_step_whatever_is_declared),
        TEST(a_small_motion_is_not_a_constant),
        TEST(the_largest_floats_stay_finite),
        TEST(nothing_sticks_from_another_clip_or_an_edit),
    };
    return run_tests(tests, COUNT_OF(tests));
}
