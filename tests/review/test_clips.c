/* Clips by name, the profile's entries for them, and loops. */
#include "review/passes/profile.h"
#include "supplied.h"

#define CLIP(name)                                                                                       \
    ",{" name "'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'" \
    "translation'}}]}"
#define ENTRIES(text) .profile = "{'animations':{" text "}}"
#define LOOP ENTRIES("'Pick':{'loop':true}")
#define MOVE(x, y, z) KEYS(times, 0, 1), KEYS(values, 0, 0, 0, x, y, z)

static uint32_t count_of(const sinew_review *review, const char *code) {
    uint32_t count = 0;
    for (uint32_t i = 0; sinew_review_finding(review, i); i++) {
        count += strcmp(sinew_review_finding(review, i)->code, code) == 0;
    }
    return count;
}

static uint32_t seams(supplied file) {
    return count_of(review_of(file), "LOOP_SEAM");
}
#define SEAMS(...) seams((supplied){__VA_ARGS__})

static void a_file_without_clips_and_a_repeated_name_are_warnings(void) {
    static const char still[] = "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}]}";
    sinew_review *review = NULL;
    CHECK_OK(sinew_review_load(still, sizeof still - 1, NULL, &review, &last_error));
    CHECK_EQUAL(sinew_review_finding_count(review, SINEW_SEVERITY_WARNING), 1);
    CHECK_STRING(sinew_review_finding(review, 0)->code, "FILE_WITHOUT_ANIMATIONS");
    sinew_review_destroy(review);
    const char *code = "ANIMATION_NAME_DUPLICATED";
    const sinew_finding *repeat =
        finding_of(REVIEW(SLIDE, .clips = CLIP("'name':'pick',") CLIP("'name':'Pick',")), code);
    CHECK(repeat && repeat->animation == 2 && repeat->severity == SINEW_SEVERITY_WARNING);
    CHECK(!finding_of(REVIEW(SLIDE, .clips = CLIP("") CLIP("")), code));
}

static void patterns_match_whole_names(void) {
    static const struct {
        const char *pattern, *text;
        char separator;
        bool matches;
    } cases[] = {{"Run*", "Run", 0, true},
                 {"Run*", "ReRun", 0, false},
                 {"*_A", "Run_A_A", 0, true},
                 {"*_A", "Run_AB", 0, false},
                 {"a*b*c", "abxbc", 0, true},
                 {"?t?", "\xC3\xA9t\xC3\xA9", 0, true},
                 {"??", "\xC3\xA9", 0, false},
                 {"[A]*", "[A] B", 0, true},
                 {"*", "", 0, true},
                 {"/a/*/c", "/a/10/c", '/', true},
                 {"/a/*/c", "/a/1/b/c", '/', false},
                 {"/a/*", "/a/1/b", '/', false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_EQUAL(snw_pattern_matches(cases[i].pattern, cases[i].text, cases[i].separator),
                    cases[i].matches);
    }
}

static void entries_match_by_pattern_and_a_name_wins(void) {
    const char *runs = CLIP("'name':'Run_A',") CLIP("'name':'Run_B',");
    CHECK_EQUAL(SEAMS(SLIDE, .clips = runs, ENTRIES("'Run_*':{'loop':true}")), 2);
    CHECK_EQUAL(SEAMS(SLIDE, .clips = runs, ENTRIES("'Run_B':{'loop':false},'*':{'loop':true}")), 2);
    CHECK_EQUAL(SEAMS(SLIDE, .clips = runs, ENTRIES("'Run_B':{'required':true},'*':{'loop':true}")), 3);
    CHECK_EQUAL(SEAMS(SLIDE, .clips = runs, ENTRIES("'*':{'loop':true},'Run_?':{'loop':false}")), 1);
    CHECK_EQUAL(SEAMS(SLIDE, .clips = runs, ENTRIES("'1':{'loop':true}")), 1);
    CHECK_EQUAL(SEAMS(SLIDE, .clips = CLIP("'name':'P*',"), ENTRIES("'P*':{'loop':true}")), 1);
}

static void an_entry_that_matches_nothing_is_a_warning(void) {
    const char *code = "ANIMATION_ENTRY_UNMATCHED";
    const sinew_finding *typo = finding_of(REVIEW(SLIDE, ENTRIES("'Pikc':{'loop':true}")), code);
    CHECK(typo && typo->severity == SINEW_SEVERITY_WARNING && strstr(typo->message, "nearest is \"Pick\""));
    CHECK(finding_of(REVIEW(SLIDE, ENTRIES("'Run*':{'loop':true}")), code));
    CHECK(!finding_of(REVIEW(SLIDE, ENTRIES("'Pi*':{'required':true}")), "ANIMATION_MISSING"));
    CHECK(finding_of(REVIEW(SLIDE, ENTRIES("'Run*':{'required':true}")), "ANIMATION_MISSING"));
}

/* Node 0 holds the joints: the root 1, the hips 2, and two legs. Its scale is that of a rig in centimetres.
 */
#define SKELETON(holder, more)                                                          \
    .top = ",'scenes':[{'nodes':[0]}],'skins':[{'joints':[1,2,3,4]}],'nodes':[{" holder \
           ",'scale':[0.01,0.01,0.01]},{'children':[2]},{'children':[3,4]},{},{}" more "]"
#define UPRIGHT SKELETON("'children':[1]", "")

static void a_skeleton_may_travel_over_the_ground(void) {
    for (unsigned node = 0; node <= 2; node++) {
        CHECK_EQUAL(SEAMS(MOVE(30, 0, 100), .node = node, UPRIGHT, LOOP), 0);
        CHECK_NEAR(measured(REVIEW(MOVE(30, 2, 100), .node = node, UPRIGHT, LOOP), "LOOP_SEAM", "gap"), 2,
                   1e-4);
    }
    CHECK_EQUAL(SEAMS(MOVE(30, 0, 100), .node = 3, UPRIGHT, LOOP), 1);
    CHECK_EQUAL(SEAMS(MOVE(30, 0, 100), .node = 1, UPRIGHT, ENTRIES("'Pick':{'loop':true,'travels':false}")),
                1);
    const char *hips_too = ",{'sampler':0,'target':{'node':2,'path':'translation'}}";
    CHECK_EQUAL(SEAMS(MOVE(30, 0, 100), .node = 1, .channels = hips_too, UPRIGHT, LOOP), 1);
    /* A quarter turn about X makes the joints' Z the world's up. */
#define Z_UP SKELETON("'children':[1],'rotation':[-0.70710678,0,0,0.70710678]", "")
    CHECK_EQUAL(SEAMS(MOVE(0, 100, 0), .node = 2, Z_UP, LOOP), 0);
    CHECK_EQUAL(SEAMS(MOVE(0, 0, 100), .node = 2, Z_UP, LOOP), 1);
}

static void a_small_drift_is_a_seam(void) {
    /* The skeleton is 1 high. */
#define RIGGED                                                                                              \
    .top = ",'scenes':[{'nodes':[0]}],'skins':[{'joints':[0,1,2]}],'nodes':[{'children':[1]},{'children':[" \
           "2,3],'translation':[0,1,0]},{},{}]"
    CHECK_EQUAL(SEAMS(MOVE(0.01F, 0, 0), RIGGED, LOOP), 1);
    CHECK_EQUAL(SEAMS(MOVE(0.05F, 0, 0), RIGGED, LOOP), 0);
}

static void a_figure_of_rigid_parts_is_known_by_its_hips(void) {
#define PARTS(name)                                                                                 \
    .node = 1, .top = ",'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0,'children':[1]},{'name':'" name \
                      "','mesh':0,'children':[2]},{'mesh':0}]"
    CHECK_EQUAL(SEAMS(MOVE(0, 0, 1), PARTS("mixamorigHips"), LOOP), 0);
    CHECK_EQUAL(SEAMS(MOVE(0, 0, 1), PARTS("DEF-pelvis"), LOOP), 0);
    CHECK_EQUAL(SEAMS(MOVE(0, 0, 1), PARTS("Chips"), LOOP), 1);
}

static void a_machine_travels_only_if_the_profile_says_so(void) {
#define TRAVELS ENTRIES("'Pick':{'loop':true,'travels':true}")
    CHECK_EQUAL(SEAMS(MOVE(1, 0, 0), LOOP), 1);
    CHECK_EQUAL(SEAMS(MOVE(1, 0, 0), SKELETON("'children':[1,5]", ",{'mesh':0}"), LOOP),
                1); /* With a skinned hose. */
    CHECK_EQUAL(SEAMS(MOVE(1, 1, 0), TRAVELS), 0);
    CHECK_EQUAL(SEAMS(MOVE(1, 0, 0), .node = 3, UPRIGHT, TRAVELS), 1);
#define ROTATE(x, y) .path = "rotation", KEYS(times, 0, 1), KEYS(values, 0, 0, 0, 1, x, y, 0, 0.8F)
    CHECK_EQUAL(SEAMS(ROTATE(0, 0.6F), UPRIGHT, LOOP), 1);
    CHECK_EQUAL(SEAMS(ROTATE(0, 0.6F), UPRIGHT, TRAVELS), 0);
    CHECK_EQUAL(SEAMS(ROTATE(0.6F, 0), UPRIGHT, TRAVELS), 1);
}

int main(void) {
    const test_case tests[] = {TEST(a_file_without_clips_and_a_repeated_name_are_warnings),
                               TEST(patterns_match_whole_names),
                               TEST(entries_match_by_pattern_and_a_name_wins),
                               TEST(an_entry_that_matches_nothing_is_a_warning),
                               TEST(a_skeleton_may_travel_over_the_ground),
                               TEST(a_small_drift_is_a_seam),
                               TEST(a_figure_of_rigid_parts_is_known_by_its_hips),
                               TEST(a_machine_travels_only_if_the_profile_says_so)};
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    forget_review();
    return failed;
}
