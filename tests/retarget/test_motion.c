/* The motion that a receiver gets: by retargeting, and by binding to the same names. */
#include "person.h"

static sinew_clip *retarget(const sinew_asset *source, const sinew_clip *clip, const sinew_asset *target,
                            bool plant_feet) {
    sinew_clip *made = NULL;
    CHECK_OK(sinew_asset_retarget(
        source, clip, target, &(sinew_asset_retarget_options){.plant_feet = plant_feet}, &made, &last_error));
    CHECK(sinew_clip_duration(made) == sinew_clip_duration(clip));
    return made;
}

static void a_copy_puts_every_joint_where_the_original_does(void) {
    for (uint32_t seed = 1; seed <= 14; seed++) {
        sinew_asset *original =
            make_person((person_options){.interpolation = (sinew_interpolation)(seed % 3)});
        const person_options options = {
            (naming)(seed % NAMING_COUNT), seed, seed % 5 > 0, seed & 1, seed & 2, (seed % 4) * 0.9,
            .rests_posed = seed > 9};
        sinew_asset *copy = make_person(options);
        sinew_clip *there = retarget(original, first_clip(original), copy, false);
        sinew_clip *back = retarget(copy, there, original, false);
        CHECK_RANGE(farthest_apart(first_clip(original), there, options.facing, ROOT), 0, 1e-3);
        for (uint32_t node = ROOT; node < NODE_COUNT; node++) {
            const sinew_transform before = local_at(first_clip(original), 0.61, node);
            const sinew_transform after = local_at(back, 0.61, node);
            CHECK_RANGE(
                snw_quat_angle(snw_quat_relative(SNW_QUAT(before.rotation), SNW_QUAT(after.rotation))), 0,
                SNW_DEGREE);
        }
        for (uint32_t i = 0; seed % 3 == SINEW_INTERPOLATION_LINEAR && i < sinew_clip_track_count(there);
             i++) {
            CHECK_RANGE(sinew_clip_track(there, i)->key_count, 2, 5); /* The source has 5. */
        }
        sinew_clip_destroy(back);
        sinew_clip_destroy(there);
        sinew_asset_destroy(copy);
        sinew_asset_destroy(original);
    }
}

static snw_vec3 bone_at(const snw_vec3 *positions, uint32_t from, uint32_t to) {
    return snw_vec3_sub(positions[to], positions[from]);
}

/* The line of the knuckles shows the roll of the hands. */
static void other_proportions_keep_the_directions_and_their_own_lengths(void) {
    static const uint32_t bones[][2] = {{ARM, FOREARM}, {FOREARM, HAND},     {THIGH, SHIN},   {SHIN, FOOT},
                                        {FOOT, TOES},   {LITTLE_1, INDEX_1}, {HEAD, HEAD_TOP}};
    sinew_asset *source = make_person((person_options){UNREAL, 1, .facing = 0});
    sinew_asset *whole = make_person((person_options){.is_stocky = true});
    for (uint32_t i = 0; i < 4; i++) {
        sinew_asset *target = make_person((person_options){BIPED, 2, .centimetres = true, .is_stocky = true,
                                                           .feet_on_root = i & 1, .short_spine = i & 2});
        sinew_clip *clip = retarget(source, first_clip(source), target, false);
        for (int step = 0; step <= 13; step++) {
            snw_vec3 from[NODE_COUNT] = {0};
            snw_vec3 to[NODE_COUNT] = {0};
            snw_vec3 own[NODE_COUNT] = {0};
            positions_at(first_clip(source), step / 13.0, from);
            positions_at(clip, step / 13.0, to);
            positions_at(first_clip(whole), 0, own);
            for (uint32_t j = 0; j < 2 * COUNT_OF(bones) - 1; j++) {
                const uint32_t start = bones[j / 2][0] + j % 2 * TO_RIGHT;
                const uint32_t end = bones[j / 2][1] + j % 2 * TO_RIGHT;
                CHECK_RANGE(snw_vec3_angle(bone_at(from, start, end), bone_at(to, start, end)), 0,
                            0.2 * SNW_DEGREE);
                CHECK_NEAR(snw_vec3_length(bone_at(to, start, end)),
                           snw_vec3_length(bone_at(own, start, end)), 3e-4);
            }
            const double legs = (hypot(0.01, hypot(0.21, 0.02)) + hypot(0.205, 0.03)) /
                                (hypot(0.01, hypot(0.42, 0.02)) + hypot(0.41, 0.03));
            CHECK_NEAR(to[ROOT].z, legs * step / 13.0, 2e-4);
            CHECK_NEAR((to[THIGH].y + to[THIGH + TO_RIGHT].y) / 2 - 0.1,
                       legs * ((from[THIGH].y + from[THIGH + TO_RIGHT].y) / 2 - 0.1), 3e-4);
        }
        sinew_clip_destroy(clip);
        sinew_asset_destroy(target);
    }
    sinew_asset_destroy(whole);
    sinew_asset_destroy(source);
}

/* The hips sway, turn and sink over a left foot that stays flat and still. */
static sinew_clip *make_sway(const sinew_asset *person) {
    enum {
        KEYS = 31
    };
    const sinew_rig *rig = sinew_asset_rig(person);
    float times[KEYS];
    float rotations[4][KEYS][4];
    float translations[KEYS][3];
    for (int key = 0; key < KEYS; key++) {
        const double wave = sin(2 * SNW_PI * key / (KEYS - 1));
        const snw_quat hips = snw_quat_from_axis_angle(snw_vec3_normalise((snw_vec3){0, 1, 0.3}), 0.3 * wave);
        const snw_quat thigh = snw_quat_from_axis_angle((snw_vec3){1, 0, 0}, -0.3 + 0.25 * wave);
        const snw_quat shin = snw_quat_from_axis_angle((snw_vec3){1, 0, 0}, 0.3 + 0.1 * wave);
        const snw_vec3 to_ankle = snw_vec3_add(
            snw_quat_rotate(hips, SNW_VEC3(sinew_rig_node(rig, THIGH)->translation)),
            snw_vec3_add(snw_quat_rotate(thigh, SNW_VEC3(sinew_rig_node(rig, SHIN)->translation)),
                         snw_quat_rotate(shin, SNW_VEC3(sinew_rig_node(rig, FOOT)->translation))));
        times[key] = (float)key / (KEYS - 1);
        memcpy(translations[key],
               FLOATS(0.1F - (float)to_ankle.x, 0.1F - (float)to_ankle.y, -(float)to_ankle.z),
               sizeof *translations);
        snw_quat_store_floats(hips, rotations[0][key]);
        snw_quat_store_floats(snw_quat_relative(hips, thigh), rotations[1][key]);
        snw_quat_store_floats(snw_quat_relative(thigh, shin), rotations[2][key]);
        snw_quat_store_floats(snw_quat_conjugate(shin), rotations[3][key]);
    }
    sinew_track tracks[5] = {
        [4] = {SINEW_PATH_TRANSLATION, HIPS, .key_count = KEYS, .times = times, .values = *translations}};
    for (uint32_t i = 0; i < 4; i++) {
        tracks[i] = (sinew_track){SINEW_PATH_ROTATION, i ? THIGH + i - 1 : HIPS, .key_count = KEYS,
                                  .times = times, .values = *rotations[i]};
    }
    sinew_clip *clip = NULL;
    CHECK_OK(
        sinew_clip_create(rig, &(sinew_clip_desc){"Sway", tracks, .track_count = 5}, &clip, &last_error));
    return clip;
}

static void a_planted_foot_neither_slides_nor_sinks(void) {
    sinew_asset *source = make_person((person_options){0});
    sinew_clip *sway = make_sway(source);
    for (uint32_t i = 0; i < 3; i++) {
        sinew_asset *target = make_person(
            (person_options){VROID, 4, .z_up = true, .facing = 1, .is_stocky = true, .feet_on_root = i == 2});
        sinew_clip *clip = retarget(source, sway, target, i > 0);
        snw_vec3 start[NODE_COUNT] = {0};
        snw_vec3 now[NODE_COUNT] = {0};
        double slide = 0;
        positions_at(clip, 0, start);
        for (int step = 0; step <= 47; step++) {
            positions_at(clip, step / 47.0, now);
            slide = fmax(slide, snw_vec3_distance(now[FOOT], (snw_vec3){start[FOOT].x, 0.1, start[FOOT].z}));
        }
        CHECK_RANGE(slide, i ? 0 : 0.03, i ? 0.001 : 1);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(target);
    }
    sinew_clip_destroy(sway);
    sinew_asset_destroy(source);
}

/* The toes of a heel that strikes are 1 cm up. The receiver's foot is twice as large for its leg. */
static void a_large_foot_holds_its_ankle_and_its_toes_as_it_rolls(void) {
    sinew_asset *source = make_person((person_options){0});
    sinew_asset *target = make_person((person_options){UNREAL, 3, .is_stocky = true});
    const sinew_track roll = {SINEW_PATH_ROTATION, FOOT, .key_count = 2, .times = FLOATS(0, 1),
                              .values = FLOATS(-0.035F, 0, 0, 1, 0, 0, 0, 1)};
    sinew_clip *strike = NULL;
    CHECK_OK(sinew_clip_create(sinew_asset_rig(source), &(sinew_clip_desc){"Strike", &roll, .track_count = 1},
                               &strike, &last_error));
    sinew_clip *clip = retarget(source, strike, target, true);
    snw_vec3 from[2][NODE_COUNT] = {0};
    snw_vec3 to[2][NODE_COUNT] = {0};
    for (int end = 0; end < 2; end++) {
        positions_at(strike, end, from[end]);
        positions_at(clip, end, to[end]);
    }
    for (uint32_t node = FOOT; node <= TOES; node++) {
        const snw_vec3 wanted = snw_vec3_scale(snw_vec3_sub(from[1][node], from[0][node]), 0.5);
        CHECK_RANGE(snw_vec3_distance(snw_vec3_sub(to[1][node], to[0][node]), wanted), 0, 5e-4);
    }
    sinew_clip_destroy(clip);
    sinew_clip_destroy(strike);
    sinew_asset_destroy(target);
    sinew_asset_destroy(source);
}

static void note_unpaired(void *user, const sinew_asset *asset, uint32_t node) {
    const bool is_source = sinew_rig_find_node(sinew_asset_rig(asset), "pelvis") != SINEW_NONE;
    ((uint32_t *)user)[!is_source] |= 1U << node;
}

static void unpaired_joints_are_listed(void) {
    sinew_asset *source = make_person((person_options){.names = UNREAL});
    sinew_asset *target = make_person((person_options){.is_stocky = true, .without_toes = true});
    uint32_t unpaired[2] = {0};
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_asset_retarget(
        source, first_clip(source), target,
        &(sinew_asset_retarget_options){.unpaired = note_unpaired, .user = unpaired}, &clip, &last_error));
    const uint32_t expected = 1U << HEAD_TOP | 1U << TOES | 1U << (TOES + TO_RIGHT);
    CHECK(unpaired[0] == expected && unpaired[1] == expected);
    sinew_clip_destroy(clip);
    CHECK_FAILS(sinew_asset_retarget(target, first_clip(source), target, NULL, &clip, &last_error),
                SINEW_ERROR_ARGUMENT, "not of the source");
    sinew_asset_destroy(target);
    sinew_asset_destroy(source);
}

static void binding_by_name_corrects_for_other_axes(void) {
    for (uint32_t seed = 0; seed < 8; seed++) {
        sinew_asset *source = make_person((person_options){.interpolation = (sinew_interpolation)(seed % 3)});
        sinew_asset *target = make_person(
            (person_options){MIXAMO, seed, seed & 4, .centimetres = seed % 2 == 0, .z_up = seed & 2});
        sinew_clip *clip = NULL;
        CHECK_OK(sinew_clip_retarget(first_clip(source), sinew_asset_rig(target), NULL, &clip, &last_error));
        CHECK_RANGE(farthest_apart(first_clip(source), clip, 0, ROOT), 0, 1e-5);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(target);
        sinew_asset_destroy(source);
    }
}

/* The person's own motion on each rig is the expected one: it is made in model space. */
static void binding_by_name_corrects_an_end_joint_alone(void) {
    static const person_options pairs[][2] = {
        {{.axes_seed = 1}, {.axes_seed = 1, .rolled = TOES, .roll = 1.57}},
        {{.axes_seed = 1}, {.axes_seed = 1, .rolled = HEAD_TOP, .roll = 0.1}},
        {{.rests_posed = true}, {.rolled = INDEX_2, .roll = 0.3}},
        {{.rolled = TOES, .roll = 3}, {.rests_posed = true, .a_pose = true}},
        {{.without_skin = true}, {.rolled = TOES, .roll = 1.57}},
        {{0}, {.rolled = HEAD, .roll = 1.57}}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        sinew_asset *source = make_person(pairs[i][0]);
        sinew_asset *target = make_person(pairs[i][1]);
        sinew_clip *clip = NULL;
        CHECK_OK(sinew_clip_retarget(first_clip(source), sinew_asset_rig(target), NULL, &clip, &last_error));
        CHECK_RANGE(farthest_apart(first_clip(target), clip, 0, ROOT), 0, 1e-5);
        check_same_rotations(first_clip(target), clip);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(target);
        sinew_asset_destroy(source);
    }
}

static void twins_get_the_same_keys_and_strangers_are_refused(void) {
    static const struct {
        person_options options;
        const char *refusal;
    } cases[] = {
        {{.axes_seed = 1, .rests_posed = true}, NULL},
        {{.axes_seed = 1, .a_pose = true, .facing = 2}, NULL},
        {{.axes_seed = 1, .only_posed = TOES}, NULL},
        {{.axes_seed = 1, .rests_posed = true, .without_skin = true}, NULL},
        {{.axes_seed = 1, .rests_posed = true, .rolled = HEAD, .roll = 1.57}, "use `sinew retarget`"},
        {{.axes_seed = 2, .only_posed = CHEST}, "does not rest as it was skinned"},
        {{.axes_seed = 2, .facing = SNW_PI}, "another side of its parent; use `sinew retarget`"},
        {{.axes_seed = 2, .feet_on_root = true}, "Foot\" has another parent"}};
    sinew_asset *source = make_person((person_options){.axes_seed = 1});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sinew_asset *target = make_person(cases[i].options);
        sinew_clip *clip = NULL;
        CHECK_FAILS(
            sinew_clip_retarget(first_clip(source), sinew_asset_rig(target), NULL, &clip, &last_error),
            cases[i].refusal ? SINEW_ERROR_INVALID : SINEW_OK, cases[i].refusal);
        for (uint32_t t = 0; t < sinew_clip_track_count(clip); t++) {
            const sinew_track *track = sinew_clip_track(clip, t);
            CHECK(same_bits(track->values, sinew_clip_track(first_clip(source), t)->values,
                            sizeof(float) * track->key_count * track->width));
        }
        sinew_clip_destroy(clip);
        sinew_asset_destroy(target);
    }
    sinew_asset_destroy(source);
}

int main(void) {
    static const test_case tests[] = {TEST(a_copy_puts_every_joint_where_the_original_does),
                                      TEST(other_proportions_keep_the_directions_and_their_own_lengths),
                                      TEST(a_planted_foot_neither_slides_nor_sinks),
                                      TEST(a_large_foot_holds_its_ankle_and_its_toes_as_it_rolls),
                                      TEST(unpaired_joints_are_listed),
                                      TEST(binding_by_name_corrects_for_other_axes),
                                      TEST(binding_by_name_corrects_an_end_joint_alone),
                                      TEST(twins_get_the_same_keys_and_strangers_are_refused)};
    return run_tests_once(tests, COUNT_OF(tests));
}
