/* Finding the bones, refusing what is in doubt, and the map that mends it. */
#include "io/text/text.h"
#include "person.h"

static void check_bones(const sinew_humanoid *found, bool has_finger_names) {
    static const uint32_t pairs[][2] = {{SINEW_BONE_HIPS, HIPS},
                                        {SINEW_BONE_SPINE, SPINE},
                                        {SINEW_BONE_CHEST, CHEST},
                                        {SINEW_BONE_UPPER_CHEST, UPPER_CHEST},
                                        {SINEW_BONE_NECK, NECK},
                                        {SINEW_BONE_HEAD, HEAD},
                                        {SINEW_BONE_LEFT_SHOULDER, SHOULDER},
                                        {SINEW_BONE_LEFT_UPPER_ARM, ARM},
                                        {SINEW_BONE_LEFT_LOWER_ARM, FOREARM},
                                        {SINEW_BONE_LEFT_HAND, HAND},
                                        {SINEW_BONE_LEFT_UPPER_LEG, THIGH},
                                        {SINEW_BONE_LEFT_LOWER_LEG, SHIN},
                                        {SINEW_BONE_LEFT_FOOT, FOOT},
                                        {SINEW_BONE_LEFT_TOES, TOES},
                                        {SINEW_BONE_LEFT_INDEX_PROXIMAL, INDEX_1},
                                        {SINEW_BONE_LEFT_INDEX_INTERMEDIATE, INDEX_2},
                                        {SINEW_BONE_LEFT_LITTLE_PROXIMAL, LITTLE_1}};
    for (size_t i = 0; i < COUNT_OF(pairs) - (has_finger_names ? 0 : 3); i++) {
        CHECK_EQUAL(found->nodes[pairs[i][0]], pairs[i][1]);
        if (pairs[i][1] >= SHOULDER) {
            CHECK_EQUAL(found->nodes[pairs[i][0] + SINEW_BONE_RIGHT_EYE - SINEW_BONE_LEFT_EYE],
                        pairs[i][1] + TO_RIGHT);
        }
    }
    CHECK_EQUAL(found->nodes[SINEW_BONE_LEFT_THUMB_PROXIMAL], SINEW_NONE);
}

static void each_convention_is_known_and_a_shape_alone_is_enough(void) {
    for (uint32_t i = 0; i < 2 * NAMING_COUNT; i++) {
        const bool is_odd = i % 2;
        sinew_asset *person = make_person((person_options){(naming)(i / 2), i, is_odd, is_odd, is_odd,
                                                           is_odd * 2.5, .rests_posed = is_odd});
        sinew_humanoid found;
        CHECK_OK(sinew_asset_find_humanoid(person, NULL, &found, &last_error));
        check_bones(&found, i / 2 != NUMBERED);
        sinew_asset_destroy(person);
    }
}

static void what_is_in_doubt_is_refused(void) {
    static const struct {
        person_options options;
        const char *words;
    } cases[] = {{{.on_all_fours = true}, "upright spine"},
                 {{.swapped_sides = true}, "\"mixamorig1:LeftToeBase\" is on its right"},
                 {{NUMBERED, .without_toes = true}, "sides are in doubt"},
                 {{NUMBERED, .feet_on_root = true}, "lacks leftUpperLeg, leftLowerLeg"}};
    sinew_asset *plain = make_person((person_options){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_asset *odd = make_person(cases[i].options);
        sinew_clip *clip = NULL;
        CHECK_FAILS(sinew_asset_retarget(plain, first_clip(plain), odd, NULL, &clip, &last_error),
                    SINEW_ERROR_INVALID, cases[i].words);
        CHECK_STRING(last_error.pointer, "/target");
        sinew_asset_destroy(odd);
    }
    sinew_asset_destroy(plain);
}

static sinew_status with_map(const sinew_asset *source, const sinew_asset *target, const char *map,
                             sinew_clip **out) {
    return sinew_asset_retarget(source, first_clip(source), target,
                                &(sinew_asset_retarget_options){map, .map_size = strlen(map)}, out,
                                &last_error);
}

static void a_map_corrects_the_sides(void) {
    sinew_asset *plain = make_person((person_options){0});
    sinew_asset *swapped = make_person((person_options){UNREAL, 3, .swapped_sides = true});
    sinew_clip *clip = NULL;
    CHECK_OK(
        with_map(plain, swapped,
                 "\xEF\xBB\xBF{\"target\": {\"leftUpperLeg\": \"thigh_r\", \"rightUpperLeg\": \"thigh_l\", "
                 "\"leftLowerLeg\": 17, \"rightLowerLeg\": 28, \"leftFoot\": 18, \"rightFoot\": 29, "
                 "\"leftUpperArm\": 10, \"rightUpperArm\": 21, \"leftLowerArm\": 11, \"rightLowerArm\": 22, "
                 "\"leftHand\": 12, \"rightHand\": 23}}",
                 &clip));
    CHECK_RANGE(farthest_apart(first_clip(plain), clip, 0, ROOT), 0, 1e-3);
    sinew_clip_destroy(clip);
    sinew_asset_destroy(swapped);
    sinew_asset_destroy(plain);
}

static void a_faulty_map_names_its_fault(void) {
    static const char *const cases[][2] = {
        {"{\"source\": ", "cannot be read"},
        {"[]", "must be an object"},
        {"{\"sorce\": {}}", "did you mean \"source\""},
        {"{\"source\": {\"leftUperArm\": 1}}", "did you mean \"leftUpperArm\""},
        {"{\"target\": {\"hips\": \"pelvs\"}}", "did you mean \"pelvis\""},
        {"{\"target\": {\"stands\": 1}}", "true or false"},
        {"{\"target\": {\"hips\": 31}}", "an index below 31"},
        {"{\"joints\": {\"head_leaf\": \"hand_l\"}}", "already follows"}};
    sinew_asset *person = make_person((person_options){.names = UNREAL});
    sinew_clip *clip = NULL;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_FAILS(with_map(person, person, cases[i][0], &clip), SINEW_ERROR_ARGUMENT, cases[i][1]);
    }
    CHECK_FAILS(with_map(person, person, "{\"target\": {\"head\": \"root\"}}", &clip), SINEW_ERROR_INVALID,
                "target");
    CHECK_FAILS(with_map(person, person, "{\"target\": {\"head\": null}}", &clip), SINEW_ERROR_INVALID,
                "the map has null for head");
    sinew_asset_destroy(person);
}

static void without_a_skin_the_pose_comes_from_the_rest_a_clip_or_a_twin(void) {
    static const person_options sources[] = {
        {UNREAL, 1, .without_skin = true},
        {UNREAL, 2, true, true, true, 0.9, .without_skin = true},
        {UNREAL, 2, .without_skin = true, .pose_clip = "Rest Pose"},
        {UNREAL, 3, .rests_posed = true, .without_skin = true, .pose_clip = "Armature|T-Pose"},
        {NUMBERED, 4, true, true, true, 2, .rests_posed = true, .without_skin = true, .pose_clip = "a_pose"},
        {MIXAMO, 7, .rests_posed = true, .without_skin = true}};
    sinew_asset *target = make_person((person_options){.axes_seed = 7});
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        sinew_asset *source = make_person(sources[i]);
        sinew_clip *clip = NULL;
        CHECK_OK(with_map(source, target, "{}", &clip));
        CHECK_RANGE(farthest_apart(first_clip(target), clip, 0, ROOT), 0, 1e-3);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(source);
    }
    sinew_asset_destroy(target);
}

/* The second has the names and the axes of the first, and other legs. */
static void a_posed_rest_with_nothing_else_to_go_by_is_refused(void) {
    sinew_asset *posed = make_person((person_options){.rests_posed = true, .without_skin = true});
    sinew_asset *stocky = make_person((person_options){.is_stocky = true});
    sinew_clip *clip = NULL;
    CHECK_FAILS(with_map(posed, stocky, "{}", &clip), SINEW_ERROR_INVALID, "export it with its skin");
    CHECK_STRING(last_error.pointer, "/source");
    CHECK_FAILS(with_map(posed, stocky, "{\"source\": {\"hips\": 2}}", &clip), SINEW_ERROR_INVALID,
                "how the source stands is in doubt");
    CHECK_FAILS(with_map(stocky, posed, "{\"target\": {\"hips\": 2}}", &clip), SINEW_ERROR_INVALID,
                "how the target stands is in doubt");
    CHECK_OK(with_map(posed, stocky, "{\"source\": {\"hips\": 2, \"stands\": true}}", &clip));
    sinew_clip_destroy(clip);
    sinew_asset_destroy(stocky);
    sinew_asset_destroy(posed);
}

static bool append(void *text, const char *bytes, size_t size) {
    snw_text_bytes(text, bytes, size);
    return true;
}

static void the_offered_map_pairs_two_animals(void) {
    sinew_asset *source = make_person((person_options){.on_all_fours = true});
    sinew_asset *target = make_person((person_options){MIXAMO, 5, .centimetres = true, .z_up = true,
                                                       .facing = SNW_PI, .on_all_fours = true});
    snw_text map = snw_text_make(NULL);
    CHECK_OK(sinew_retarget_write_map(source, target, NULL, (sinew_writer){append, &map}, &last_error));
    sinew_clip *clip = NULL;
    CHECK_OK(with_map(source, target, snw_text_string(&map), &clip));
    CHECK_RANGE(farthest_apart(first_clip(source), clip, SNW_PI, ROOT), 0, 1e-3);
    sinew_clip_destroy(clip);
    snw_text_free(&map);
    sinew_asset_destroy(target);
    sinew_asset_destroy(source);
}

/* The rigs of a pair have every name in common, or only their armature's. */
static void the_offered_map_lifts_no_other_refusal(void) {
    static const person_options pairs[][2] = {
        {{0}, {.swapped_sides = true}},
        {{0}, {.on_all_fours = true}},
        {{UNREAL, .on_all_fours = true}, {UNREAL, .is_stocky = true}},
        {{NUMBERED, .on_all_fours = true}, {UNREAL, .on_all_fours = true}},
        {{0}, {NUMBERED, .without_toes = true}},
        {{0}, {NUMBERED, .feet_on_root = true}},
        {{.rests_posed = true, .without_skin = true}, {.is_stocky = true}}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        sinew_asset *source = make_person(pairs[i][0]);
        sinew_asset *target = make_person(pairs[i][1]);
        snw_text map = snw_text_make(NULL);
        CHECK_OK(sinew_retarget_write_map(source, target, NULL, (sinew_writer){append, &map}, &last_error));
        sinew_clip *clip = NULL;
        CHECK_EQUAL(with_map(source, target, snw_text_string(&map), &clip), SINEW_ERROR_INVALID);
        snw_text_free(&map);
        sinew_asset_destroy(target);
        sinew_asset_destroy(source);
    }
}

int main(void) {
    static const test_case tests[] = {TEST(each_convention_is_known_and_a_shape_alone_is_enough),
                                      TEST(what_is_in_doubt_is_refused),
                                      TEST(a_map_corrects_the_sides),
                                      TEST(a_faulty_map_names_its_fault),
                                      TEST(without_a_skin_the_pose_comes_from_the_rest_a_clip_or_a_twin),
                                      TEST(a_posed_rest_with_nothing_else_to_go_by_is_refused),
                                      TEST(the_offered_map_pairs_two_animals),
                                      TEST(the_offered_map_lifts_no_other_refusal)};
    return run_tests_once(tests, COUNT_OF(tests));
}
