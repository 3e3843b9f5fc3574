/* What a profile can ask of a model and its motion, and the summaries that the review gives without one. */
#include "figure/figure.h"
#include "planted.h"

#define PICK(keys) .profile = "{'animations':{'Pick':{" keys "}}}"
#define WALK(keys) "{'animations':{'Walk':{" keys "}}}"
/* 0, 120 and 240 degrees about Y. */
#define SWING                                 \
    .path = "rotation", KEYS(times, 0, 1, 3), \
    KEYS(values, 0, 0, 0, 1, 0, 0.8660254F, 0, 0.5F, 0, 0.8660254F, 0, -0.5F)

static delivery figure(const char *clip) {
    return deliver(figure_create(), clip, "Walk", 100, SINEW_INTERPOLATION_LINEAR, 1);
}

static const sinew_finding *expect(delivery made, const char *profile, const char *code) {
    return expect_only(review_delivery(made, profile, NULL), code);
}

static void a_summary_has_the_travel_and_the_whole_turn(void) {
    const snw_clip_summary *summary = &REVIEW(SLIDE)->animations[0].summary;
    CHECK(summary->length == 1 && summary->key_rate == 1 && summary->root == 0 && !summary->in_place);
    CHECK(summary->travel[0] == 3 && summary->travel[1] == 4 && summary->speed == 5 &&
          summary->box.high[1] == 4);
    CHECK_NEAR(REVIEW(SWING)->animations[0].summary.turn, 240, 1e-4);
    /* The figure walks at 1.2 a second, for 0.9 s. */
    summary = &review_delivery(figure("WalkTravel"), NULL, NULL)->animations[0].summary;
    CHECK(summary->closes && summary->key_rate == 100);
    CHECK_NEAR(summary->travel[2], 1.08, 1e-5);
}

/* The ease is 10 (3u^2 - 2u^3): at 1.5625 after a quarter, and at its fastest, 15, in the middle. */
static void a_length_a_position_and_a_speed(void) {
    expect_only(REVIEW(EASE, PICK("'length':[1,1],'max_speed':{'arm':15},'in_place':false,'positions':["
                                  "{'node':'arm','time':0.25,'position':[1.5625,0,0]},"
                                  "{'node':1,'time':'end','position':[10,0,0]}]")),
                NULL);
    expect_only(REVIEW(EASE, PICK("'length':[2,3]")), "CLIP_LENGTH_OUT_OF_RANGE");
    expect_only(REVIEW(EASE, PICK("'in_place':true")), "CLIP_TRAVEL_MISMATCH");
    expect_only(REVIEW(EASE, PICK("'max_speed':{'hand':1}")), "RECEIVER_NODE_MISSING");
    const sinew_review *review = REVIEW(EASE, PICK("'max_speed':{'arm':14.9}"));
    CHECK_NEAR(measured(review, "SPEED_EXCEEDED", "speed"), 15, 1e-3);
    CHECK_NEAR(measured(review, "SPEED_EXCEEDED", "time"), 0.5, 0.01);
#define OFF "'positions':[{'node':'arm','time':'end','position':[10,0.3,0.4]}]"
    CHECK_NEAR(measured(REVIEW(EASE, PICK(OFF)), "NODE_OFF_POSITION", "distance"), 0.5, 1e-9);
    expect_only(REVIEW(EASE, .profile = "{'animations':{'*':{" OFF "},'Pick':{'tolerance':0.51}}}"), NULL);
}

static void a_joint_range_passes_half_a_turn(void) {
    expect_only(
        REVIEW(SWING,
               PICK("'ranges':{'base':{'axis':'y','degrees':[0,240]}},'max_angular_speed':{'base':120}")),
        NULL);
    const sinew_review *review = REVIEW(SWING, PICK("'ranges':{'base':{'axis':'y','degrees':[-90,200]}}"));
    CHECK_NEAR(measured(review, "JOINT_OUT_OF_RANGE", "angle"), 240, 1e-4);
    CHECK_NEAR(measured(review, "JOINT_OUT_OF_RANGE", "time"), 3, 0);
    CHECK_NEAR(
        measured(REVIEW(SWING, PICK("'ranges':{'base':{'degrees':[0,90]}}")), "JOINT_OUT_OF_RANGE", "angle"),
        180, 0.5);
    CHECK_NEAR(measured(REVIEW(SWING, PICK("'max_angular_speed':{'base':100}")), "SPEED_EXCEEDED", "speed"),
               120, 1e-3);
}

static void a_size_and_a_skeleton(void) {
    expect(figure("Walk"), "{'size':[1.7,1.8],'longest_axis':'y','joints':{'Hips':null,'Spine':'Hips'}}",
           NULL);
    expect(deliver(figure_create(), "Walk", "Walk", 30, SINEW_INTERPOLATION_LINEAR, 100),
           "{'size':[1.7,1.8]}", "MODEL_SIZE_OUT_OF_RANGE");
    expect(figure("Walk"), "{'longest_axis':'z'}", "MODEL_AXIS_MISMATCH");
    CHECK(strstr(
        expect(figure("Walk"), "{'joints':{'Neck':'Chest','Head':'Neck'}}", "SKELETON_MISMATCH")->message,
        "is missing: \"Neck\""));
    CHECK(strstr(expect(figure("Walk"), "{'joints':{'Head':'Hips'}}", "SKELETON_MISMATCH")->message,
                 "another parent"));
}

static void shift_hips(const delivery *made, int axis, double offset, double each_second) {
    const kit_channel *hips = channel_of(made, "Hips", SINEW_PATH_TRANSLATION);
    for (uint32_t key = 0; key < hips->key_count; key++) {
        key_value(hips, key)[axis] += (float)(offset + each_second * hips->times[key]);
    }
}

/* The figure's soles are on the ground at 0. */
static void a_floor(void) {
    expect(figure("Walk"), WALK("'floor':0"), NULL);
    const delivery sunk = figure("Walk");
    shift_hips(&sunk, 1, -0.1, 0);
    CHECK_NEAR(snw_measurement(expect(sunk, WALK("'floor':0"), "BELOW_FLOOR"), "depth"), 0.1, 0.005);
}

#define FEET "'tolerance':0.001,'max_slide':{'LeftFoot':0.02}"

static void a_planted_foot(void) {
    expect(figure("WalkTravel"), WALK(FEET), NULL);
    expect(figure("Walk"), WALK(FEET ",'in_place':true"), NULL);
    expect(figure("Walk"), WALK(FEET), "FOOT_SLIDES");
    /* In the idle the feet never lift, so they slide by all that the hips drift in its 4 s. */
    const delivery drifting = figure("Idle");
    shift_hips(&drifting, 0, 0, 0.01);
    CHECK_NEAR(snw_measurement(expect(drifting, WALK(FEET), "FOOT_SLIDES"), "distance"), 0.04, 1e-3);
}

static void one_clip_ends_where_another_starts(void) {
    expect(figure("WalkTravel"), WALK("'ends_at_start_of':'Walk'"), NULL);
    expect(figure("Walk"), WALK("'ends_at_start_of':'Run'"), "ANIMATION_MISSING");
    const delivery made = figure("Walk");
    copy_clip(&made, "Raised");
    shift_hips(&made, 1, 0.1, 0);
    CHECK_NEAR(snw_measurement(expect(made, WALK("'ends_at_start_of':'Raised'"), "CLIPS_DO_NOT_JOIN"), "gap"),
               0.1, 1e-5);
}

static void a_wrong_key_is_named(void) {
    static const char *const cases[][2] = {
        {"{'size':[2,1]}", "\"size\" takes two numbers"},
        {"{'joints':{'Hips':3}}", "\"joints/Hips\" takes the name"},
        {"{'joints':'rig.glb'}", "in memory cannot name a file"},
        {WALK("'lenght':[1,2]"), "length"},
        {WALK("'max_speed':{'Hand':-1}"), "\"animations/Walk/max_speed/Hand\" takes a number from 0 up"},
        {WALK("'ranges':{'Elbow':{'degrees':[-5,5]}}"), "needs an \"axis\""},
        {WALK("'positions':[{'node':'Hand','position':[0,0,0]}]"), "positions/time\" takes seconds"},
        {WALK("'positions':{}"), "must be an array"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_profile *profile = NULL;
        CHECK_FAILS(load_profile(cases[i][0], &profile, &last_error), SINEW_ERROR_INVALID, cases[i][1]);
    }
}

int main(void) {
    const test_case tests[] = {TEST(a_summary_has_the_travel_and_the_whole_turn),
                               TEST(a_length_a_position_and_a_speed),
                               TEST(a_joint_range_passes_half_a_turn),
                               TEST(a_size_and_a_skeleton),
                               TEST(a_floor),
                               TEST(a_planted_foot),
                               TEST(one_clip_ends_where_another_starts),
                               TEST(a_wrong_key_is_named)};
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    forget_delivery();
    forget_review();
    return failed;
}
