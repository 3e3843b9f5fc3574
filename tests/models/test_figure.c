/* What docs/examples.md promises of the sample figure, read from the file that the build wrote. */
#include "harness/check.h"
#include "sinew/gltf.h"
#include "sinew/sinew.h"

#include <cglm/struct.h>
#include <stdlib.h>

#define STEPS 211 /* Prime, so that the samples fall between keys. */
#define MAX_NODES 32
#define TOLERANCE 0.002f /* Metres. */

static const struct {
    const char *in_place, *travelling;
    float speed, seconds, stance;
} gaits[] = {{"Walk", "WalkTravel", 1.2f, 0.9f, 0.56f}, {"Run", "RunTravel", 3, 0.64f, 0.31f}};

static sinew_asset *figure;

static const sinew_clip *clip_of(const char *name) {
    const sinew_animation *animation =
        sinew_asset_animation(figure, sinew_asset_find_animation(figure, name));
    CHECK(animation);
    return animation->clip;
}

static vec3s point_at(const char *clip, const char *name, float seconds, vec3s local) {
    static char memory[1 << 18];
    mat4s world[MAX_NODES];
    const sinew_rig *rig = sinew_asset_rig(figure);
    const uint32_t node = sinew_rig_find_node(rig, name);
    CHECK(node < MAX_NODES && sinew_rig_node_count(rig) <= MAX_NODES);
    CHECK_EQUAL(sinew_evaluate_clips(&(sinew_clip_time){clip_of(clip), seconds}, 0, 1,
                                     &(sinew_output){.world = {.data = (float *)world}},
                                     (sinew_scratch){memory, sizeof memory}, NULL),
                SINEW_OK);
    return glms_mat4_mulv3(world[node], local, 1);
}

/* The front of a sole. */
static vec3s toe_at(const char *clip, int right, float seconds) {
    return point_at(clip, right ? "RightFoot" : "LeftFoot", seconds, (vec3s){{0, -0.08f, 0.16f}});
}

static void planted_feet_do_not_slide(void) {
    for (int g = 0; g < 2; g++) {
        CHECK_NEAR(sinew_clip_duration(clip_of(gaits[g].in_place)), gaits[g].seconds, 1e-6);
        for (int right = 0; right < 2; right++) {
            const float landing = 0.5f * (float)right * gaits[g].seconds;
            vec3s print = toe_at(gaits[g].in_place, right, landing);
            print.y = 0;
            for (int i = 0; i < STEPS; i++) {
                const float since = gaits[g].seconds * (float)i / STEPS;
                vec3s toe = toe_at(gaits[g].in_place, right, fmodf(landing + since, gaits[g].seconds));
                toe.z += gaits[g].speed * since;
                CHECK(toe.y > -TOLERANCE);
                if (since < gaits[g].stance * gaits[g].seconds) {
                    CHECK(glms_vec3_distance(toe, print) < TOLERANCE);
                }
            }
            CHECK(toe_at(gaits[g].in_place, right, fmodf(landing + 0.8f * gaits[g].seconds, gaits[g].seconds))
                      .y > 0.04f);
        }
    }
}

static void backward_and_sideways_steps_do_not_slide_or_cross(void) {
    static const struct {
        const char *name;
        vec3s velocity;
    } steps[] = {
        {"WalkBack", {{0, 0, -1.2f}}}, {"StrafeLeft", {{0.8f, 0, 0}}}, {"StrafeRight", {{-0.8f, 0, 0}}}};
    for (size_t g = 0; g < COUNT_OF(steps); g++) {
        const char *name = steps[g].name;
        const float half = (float)sinew_clip_duration(clip_of(name)) / 2;
        for (int right = 0; right < 2; right++) {
            const float landing = half * (float)right, settled = 0.05f * half;
            const vec3s print = toe_at(name, right, landing + settled);
            CHECK_NEAR(print.y, 0, TOLERANCE);
            for (int i = 0; i < STEPS; i++) {
                const float since = (half - settled) * (float)i / STEPS, seconds = landing + settled + since;
                const vec3s toe = glms_vec3_muladds(steps[g].velocity, since, toe_at(name, right, seconds));
                CHECK(glms_vec3_distance(toe, print) < TOLERANCE);
                CHECK(toe_at(name, 0, seconds).x - toe_at(name, 1, seconds).x > 0.14f); /* A shoe's width. */
            }
        }
    }
}

static void the_jump_ends_where_the_fall_begins(void) {
    for (int right = 0; right < 2; right++) {
        CHECK_NEAR(toe_at("Jump", right, 0).y, 0, TOLERANCE);
        CHECK(toe_at("Fall", right, 0).y > 0.05f);
        CHECK(glms_vec3_distance(toe_at("Jump", right, 0.35f), toe_at("Fall", right, 0)) < 1e-5f);
    }
}

static void travelling_clips_add_the_speed(void) {
    for (int g = 0; g < 2; g++) {
        for (int i = 0; i <= STEPS; i++) {
            const float seconds = gaits[g].seconds * (float)i / STEPS;
            vec3s expected = toe_at(gaits[g].in_place, 0, seconds);
            expected.z += gaits[g].speed * seconds;
            CHECK(glms_vec3_distance(toe_at(gaits[g].travelling, 0, seconds), expected) < 1e-5f);
        }
    }
}

static void clips_close_as_loops(void) {
    static const char *const names[] = {"Idle",     "Walk",       "Run",         "Wave", "Expressions",
                                        "WalkBack", "StrafeLeft", "StrafeRight", "Fall", "Land"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        const sinew_clip *clip = clip_of(names[i]);
        CHECK(sinew_clip_track_count(clip) > 0);
        for (uint32_t t = 0; t < sinew_clip_track_count(clip); t++) {
            const sinew_track *track = sinew_clip_track(clip, t);
            CHECK(same_bits(track->values, track->values + (track->key_count - 1) * track->width,
                            track->width * sizeof(float)));
        }
    }
}

static void the_wave_raises_one_hand(void) {
    const float chin = point_at("Wave", "Head", 1, glms_vec3_zero()).y;
    CHECK(point_at("Wave", "RightHand", 1, glms_vec3_zero()).y > chin);
    CHECK(point_at("Wave", "LeftHand", 1, glms_vec3_zero()).y < 0.8f);
    CHECK(point_at("Wave", "RightHand", 0, glms_vec3_zero()).y < 0.8f);
}

static void each_expression_is_shown_in_full(void) {
    static const char *const names[] = {"Smile", "Blink", "Surprise"};
    const sinew_track *track = sinew_clip_track(clip_of("Expressions"), 0);
    const sinew_mesh *face = sinew_asset_mesh(figure, sinew_asset_attachment(figure, track->node)->mesh);
    CHECK(face);
    for (uint32_t target = 0; target < 3; target++) {
        CHECK_EQUAL(sinew_mesh_find_morph_target(face, names[target]), target);
        float most = 0;
        for (uint32_t key = 0; key < track->key_count; key++) {
            most = fmaxf(most, track->values[3 * key + target]);
        }
        CHECK_NEAR(most, 1, 1e-6);
    }
}

int main(void) {
    const test_case tests[] = {TEST(planted_feet_do_not_slide),
                               TEST(backward_and_sideways_steps_do_not_slide_or_cross),
                               TEST(the_jump_ends_where_the_fall_begins),
                               TEST(travelling_clips_add_the_speed),
                               TEST(clips_close_as_loops),
                               TEST(the_wave_raises_one_hand),
                               TEST(each_expression_is_shown_in_full)};
    if (sinew_gltf_load_file(FIGURE_GLB, NULL, &figure, NULL) != SINEW_OK) {
        return 1;
    }
    const int failed = run_tests_once(tests, COUNT_OF(tests));
    sinew_asset_destroy(figure);
    return failed;
}
