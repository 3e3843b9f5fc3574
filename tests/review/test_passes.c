/* What is declared in the four passes, the target and motion passes, and the review's own failures. */
#include "supplied.h"

#include <stdlib.h>

#define CLIP(node, path)                                                                     \
    ",{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':" #node \
    ",'path':'" path "'}}]}"

static const snw_channel_info *channel_of(const sinew_review *review) {
    return &review->animations[0].channels[0];
}

static void states_what_is_declared(void) {
    const sinew_review *review = REVIEW(SLIDE);
    const snw_channel_info *info = channel_of(review);
    CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_WARNING), 0);
    CHECK(info->times.rising && info->times.last == 1 && info->values.expected_count == 2);
    CHECK(!info->interpolation.declared);
    CHECK_STRING(info->interpolation.effective, "LINEAR");
    CHECK(info->target.in_scene == SNW_YES && info->target.has_effect == SNW_YES);
    CHECK_NEAR(info->motion.travel, 5, 1e-6);
    CHECK(review->animations[0].playable);
    CHECK(mentions(review->not_checked, "no profile") && mentions(review->not_checked, "physical"));
}

static void keeps_the_passes_apart(void) {
    const sinew_review *review = REVIEW(SLIDE, .mode = "CUBICSPLINE", .node = 3);
    const snw_channel_info *info = channel_of(review);
    CHECK_EQUAL(info->values.expected_count, 6);
    CHECK(info->worst_finding[0] == SINEW_NONE && info->worst_finding[2] == SINEW_NONE);
    CHECK_STRING(sinew_review_finding(review, info->worst_finding[1])->code,
                 "ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT");
    const sinew_finding *target = sinew_review_finding(review, info->worst_finding[3]);
    CHECK_STRING(target->code, "TARGET_NOT_IN_SCENE");
    CHECK(target->animation == 0 && target->channel == 0 && target->node == 3);
    CHECK(!review->animations[0].playable);
    /* A sound channel beside a broken one. */
    review = REVIEW(SLIDE, .channels = ",{'sampler':7,'target':{'node':1,'path':'scale'}}");
    CHECK_NEAR(channel_of(review)->motion.travel, 5, 1e-6);
}

static void follows_the_scene_and_the_hierarchy(void) {
    CHECK(!finding_of(REVIEW(SLIDE, .node = 3, .options.scene = "store"), "TARGET_NOT_IN_SCENE"));
    CHECK(finding_of(REVIEW(SLIDE, .options.scene = "1"), "TARGET_NOT_IN_SCENE"));
    CHECK(finding_of(REVIEW(SLIDE, .options.scene = "shop"), "SCENE_MISSING"));
    CHECK(finding_of(REVIEW(SLIDE, .node = 2), "TARGET_WITHOUT_EFFECT"));
    const char *skinned = ",'skins':[{'joints':[3]}],'nodes':[{'mesh':0,'skin':0},{},{},{}]";
    CHECK(!finding_of(REVIEW(SLIDE, .node = 3, .top = skinned), "TARGET_NOT_IN_SCENE"));
    const char *ignored[] = {"TARGET_NOT_IN_SCENE"};
    const sinew_review *review =
        REVIEW(SLIDE, .node = 3, .options = {.ignored = ignored, .ignored_count = 1});
    CHECK(!finding_of(review, ignored[0]) && mentions(review->not_checked, ignored[0]));
}

static void measures_curves(void) {
    /* Over 2 s an out-tangent of 1 gives 2u(1-u)^2, which peaks at 8/27 for u = 1/3. */
    const sinew_review *review = REVIEW(.mode = "CUBICSPLINE", KEYS(times, 0, 2),
                                        KEYS(values, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0));
    CHECK_NEAR(measured(review, "CUBIC_OVERSHOOT", "overshoot"), 8.0 / 27, 1e-6);
    CHECK_NEAR(measured(review, "CUBIC_OVERSHOOT", "time"), 2.0 / 3, 1e-6);
    CHECK(!finding_of(REVIEW(EASE), "CUBIC_OVERSHOOT"));
#define SPIN(z, w)                                                \
    .path = "rotation", .mode = "CUBICSPLINE", KEYS(times, 0, 1), \
    KEYS(values, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, z, w, 0, 0, 0, 0)
    CHECK_NEAR(measured(REVIEW(SPIN(0, -1)), "CUBIC_ROTATION_NEAR_ZERO", "time"), 0.5, 1e-6);
    review = REVIEW(SPIN(-0.70710678F, -0.70710678F));
    CHECK_NEAR(measured(review, "CUBIC_ROTATION_LONG_WAY", "angle"), 270, 1e-4);
    CHECK_NEAR(channel_of(review)->motion.rotation_degrees, 270, 1e-4);
}

static void sees_what_an_export_lost(void) {
#define TURN(z, w) REVIEW(.path = "rotation", KEYS(times, 0, 1), KEYS(values, 0, 0, 0, 1, 0, 0, z, w))
    CHECK_NEAR(measured(TURN(0.99999F, 0.00436331F), "ROTATION_DIRECTION_AMBIGUOUS", "angle"), 179.5, 1e-3);
    CHECK(!finding_of(TURN(0.99985F, 0.0174524F), "ROTATION_DIRECTION_AMBIGUOUS")); /* 178 degrees */
    CHECK(finding_of(TURN(0, -1), "ROTATION_TURN_PROBABLY_LOST"));
#define BLINK(at) REVIEW(.path = "scale", KEYS(times, 0, 1, at), KEYS(values, 1, 1, 1, 1, 1, 1, 0, 0, 0))
    CHECK_NEAR(measured(BLINK(1.033F), "STEP_PROBABLY_LOST", "time"), 1, 1e-6);
    CHECK(!finding_of(BLINK(1.5F), "STEP_PROBABLY_LOST"));
    CHECK(finding_of(REVIEW(SLIDE, .clips = CLIP(0, "scale")), "CHANNEL_MISSING_FROM_CLIP"));
    CHECK(!finding_of(REVIEW(SLIDE, .clips = CLIP(1, "scale")), "CHANNEL_MISSING_FROM_CLIP"));
}

static void a_damaged_or_large_file_is_a_finding(void) {
    sinew_review *review = NULL;
    CHECK_EQUAL(sinew_review_load("abc", 3, NULL, &review, NULL), SINEW_OK);
    CHECK_STRING(review->sha256, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
    CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_ERROR), 1);
    sinew_review_destroy(review);
    const sinew_load_options small = {.limits.decoded_bytes = 100};
    CHECK(finding_of(REVIEW(SLIDE, .options.load = &small), "FILE_TOO_LARGE"));
}

typedef struct budget {
    int left, held;
} budget;

static void *allocate(void *user, size_t size) {
    budget *memory = user;
    if (memory->left-- == 0) {
        return NULL;
    }
    memory->held++;
    return malloc(size);
}

static void release(void *user, void *block) {
    ((budget *)user)->held--;
    free(block);
}

static bool discard(void *user, const char *bytes, size_t size) {
    (void)user;
    (void)bytes;
    (void)size;
    return true;
}

static void survives_each_failed_allocation(void) {
    for (int allowed = 0;; allowed++) {
        budget memory = {allowed, 0};
        const sinew_allocator allocator = {allocate, release, &memory};
        const sinew_load_options load = {.allocator = &allocator};
        sinew_review *review = NULL;
        sinew_status status = try_review((supplied){EASE, .top = ",'skins':[{'joints':[0]}]",
                                                    .profile = "{'extends':'cna','nodes':['arm']}",
                                                    .options = {.load = &load, .keep_motion = true}},
                                         &review);
        if (status == SINEW_OK) {
            const sinew_review *const all[] = {review};
            status = sinew_report_write(all, 1, &(sinew_report_options){.format = SINEW_REPORT_HTML},
                                        (sinew_writer){discard, NULL}, NULL);
        }
        sinew_review_destroy(review);
        CHECK_EQUAL(memory.held, 0);
        CHECK_EQUAL(status, memory.left < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        if (status == SINEW_OK) {
            return;
        }
    }
}

#define SKINNED(joint)                                                                                       \
    .top = ",'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'scale':[2,2,2],'children':[2,3]},{'mesh':" \
           "0,'skin':0},{}],'skins':[{'joints':[" joint "]}]"

static void a_transform_above_a_skinned_mesh_matters_only_if_the_joints_lack_it(void) {
    static const char code[] = "NODE_SKINNED_MESH_PARENT_TRANSFORMS";
    CHECK_EQUAL(finding_of(REVIEW(SLIDE, SKINNED("3")), code)->severity, SINEW_SEVERITY_INFO);
    CHECK_EQUAL(finding_of(REVIEW(SLIDE, SKINNED("3,0")), code)->severity, SINEW_SEVERITY_WARNING);
}

static void a_stride_on_keys_is_one_invalid_but_harmless_finding(void) {
    const sinew_finding *finding =
        finding_of(REVIEW(KEYS(times, 0), KEYS(values, 3, 4, 0),
                          .top = ",'bufferViews':[{'buffer':0,'byteLength':512,'byteStride':12}]"),
                   "ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE");
    CHECK(finding->invalid && !finding->affects_playback && finding->pointer_count == 2);
    CHECK_STRING(finding->pointers[1], "/animations/0/samplers/0/output");
}

int main(void) {
    const test_case tests[] = {TEST(a_stride_on_keys_is_one_invalid_but_harmless_finding),
                               TEST(a_transform_above_a_skinned_mesh_matters_only_if_the_joints_lack_it),
                               TEST(states_what_is_declared),
                               TEST(keeps_the_passes_apart),
                               TEST(follows_the_scene_and_the_hierarchy),
                               TEST(measures_curves),
                               TEST(survives_each_failed_allocation),
                               TEST(sees_what_an_export_lost),
                               TEST(a_damaged_or_large_file_is_a_finding)};
    const int result = run_tests_once(tests, COUNT_OF(tests));
    forget_review();
    return result;
}
