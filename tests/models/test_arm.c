/* What the sample arm promises, read from the file that the build wrote. Vertices come from the model in
 * memory, which has the same nodes. */
#include "arm/arm.h"
#include "harness/check.h"
#include "sinew/evaluate.h"
#include "sinew/gltf.h"

#include <stdlib.h>

#define TENTH_MM 1e-4f
#define STEPS 997 /* Prime, so that the samples fall between keys. */

static kit_model *model;
static sinew_asset *asset;
static const sinew_rig *rig;
static sinew_pose *pose;
static sinew_scratch scratch;
static mat4s world[KIT_MAX_NODES], palette[KIT_MAX_JOINTS];

static void load(void) {
    model = arm_create();
    CHECK_EQUAL(sinew_gltf_load_file(ARM_GLB, NULL, &asset, NULL), SINEW_OK);
    rig = sinew_asset_rig(asset);
    CHECK_EQUAL(sinew_rig_node_count(rig), model->node_count);
    CHECK_EQUAL(sinew_pose_create(rig, &pose, NULL), SINEW_OK);
    scratch.size = sinew_rig_scratch_size(rig);
    scratch.memory = malloc(scratch.size);
    CHECK(scratch.memory);
}

static void unload(void) {
    free(scratch.memory);
    sinew_pose_destroy(pose);
    sinew_asset_destroy(asset);
    free(model);
}

static const sinew_clip *clip_named(const char *name) {
    const sinew_clip *clip = NULL;
    CHECK_EQUAL(sinew_asset_clip(asset, sinew_asset_find_animation(asset, name), &clip, NULL), SINEW_OK);
    return clip;
}

static uint32_t node(const char *name) {
    const uint32_t found = sinew_rig_find_node(rig, name);
    CHECK(found != SINEW_NONE);
    return found;
}

static void play(const char *clip, double seconds) {
    const sinew_output output = {.poses = &pose,
                                 .world = {.data = (float *)world},
                                 .skin = sinew_asset_skin(asset, 0),
                                 .palette = {.data = (float *)palette}};
    const sinew_clip_time character = {clip_named(clip), seconds};
    CHECK_EQUAL(sinew_evaluate_clips(&character, 0, 1, &output, scratch, NULL), SINEW_OK);
}

static vec3s point_of(const char *name, vec3s local) {
    return glms_mat4_mulv3(world[node(name)], local, 1);
}

static vec3s origin_of(const char *name) {
    return point_of(name, glms_vec3_zero());
}

static bool near(vec3s a, vec3s b) {
    return glms_vec3_distance(a, b) < TENTH_MM;
}

static const kit_surface *surface_of(const char *name) {
    const kit_surface *surface = model->surfaces;
    while (surface->node != node(name)) {
        surface++;
    }
    return surface;
}

static float pressed(void) {
    float weight = 0;
    CHECK_EQUAL(sinew_pose_get_weights(pose, node("SuctionCup"), &weight, NULL), SINEW_OK);
    return weight;
}

/* The middle of the morphed cup's lip. */
static vec3s lip(void) {
    const kit_surface *cup = surface_of("SuctionCup");
    const float weight = pressed();
    float lowest = 0;
    for (uint32_t i = 0; i < cup->vertex_count; i++) {
        lowest = fminf(lowest, glm_lerp(model->vertices[cup[0].first_vertex + i].position.y,
                                        model->vertices[cup[1].first_vertex + i].position.y, weight));
    }
    return point_of("SuctionCup", KIT_XYZ(0, lowest, 0));
}

static bool part_rests_on(const char *stand) {
    return near(point_of("Part", KIT_XYZ(0.03, -0.05, 0)), point_of(stand, KIT_XYZ(0.03, 0, 0)));
}

static vec3s lamp(void) {
    vec3s colour = {{0}};
    const uint32_t property = sinew_rig_find_property(rig, SINEW_NONE, "/materials/0/emissiveFactor");
    CHECK_EQUAL(sinew_pose_get_property(pose, property, colour.raw, NULL), SINEW_OK);
    return colour;
}

static void the_part_is_on_a_stand_or_held(void) {
    int carried = 0, delivered = 0;
    for (int step = 0; step <= STEPS; step++) {
        play("Pick", 8.0 * step / STEPS);
        if (pressed() > 0) {
            CHECK(near(lip(), origin_of("Part")));
        }
        CHECK(lip().y > origin_of("Part").y - TENTH_MM);
        delivered += part_rests_on("OutfeedStand") && pressed() == 0;
        if (!part_rests_on("InfeedStand") && !part_rests_on("OutfeedStand")) {
            carried++;
            CHECK(pressed() == 1);
            CHECK(near(point_of("FingerLeft", KIT_XYZ(0, -0.087, 0.005)),
                       point_of("Part", KIT_XYZ(0, -0.02, -0.035))));
            CHECK(near(point_of("FingerRight", KIT_XYZ(0, -0.087, -0.005)),
                       point_of("Part", KIT_XYZ(0, -0.02, 0.035))));
            CHECK(lamp().x > lamp().y); /* Amber. */
        }
    }
    CHECK(carried > STEPS / 3);
    CHECK(delivered > STEPS / 10);
}

static void pick_is_first_and_closes_at_the_rest_pose(void) {
    CHECK_EQUAL(sinew_asset_find_animation(asset, "Pick"), 0);
    CHECK(sinew_clip_duration(clip_named("Pick")) == 8);
    for (int end = 0; end < 2; end++) {
        play("Pick", 8.0 * end);
        for (uint32_t i = 0; i < model->node_count; i++) {
            const mat4s rest = kit_rest_matrix(model, i);
            for (int column = 0; column < 4; column++) {
                CHECK(glms_vec4_distance(world[i].col[column], rest.col[column]) < 1e-5f);
            }
        }
        CHECK(pressed() == 0);
        CHECK(near(lamp(), (vec3s){{ARM_LAMP_READY}}));
    }
}

/* The middle of a skinned ring of the hose, which has twelve vertices. */
static vec3s hose_ring(const kit_vertex *ring) {
    vec3s sum = glms_vec3_zero();
    for (int i = 0; i < 12; i++) {
        for (int k = 0; k < 4; k++) {
            const vec3s moved = glms_mat4_mulv3(palette[ring[i].joints[k]], ring[i].position, 1);
            sum = glms_vec3_add(sum, glms_vec3_scale(moved, ring[i].weights[k] / 12));
        }
    }
    return sum;
}

static void the_hose_stays_in_its_fittings(void) {
    const kit_surface *hose = surface_of("Hose");
    const kit_vertex *first = model->vertices + hose->first_vertex;
    CHECK_EQUAL(sinew_asset_attachment(asset, node("Hose"))->skin, 0);
    for (uint32_t i = 0; i < model->animation_count; i++) {
        for (int step = 0; step <= STEPS; step += 10) {
            play(model->animations[i], sinew_clip_duration(clip_named(model->animations[i])) * step / STEPS);
            CHECK(near(hose_ring(first), origin_of("HoseInlet")));
            CHECK(near(hose_ring(first + hose->vertex_count - 12), origin_of("HoseOutlet")));
        }
    }
}

static void each_mode_has_a_clip(void) {
    CHECK_EQUAL(sinew_clip_track(clip_named("Pick"), 0)->interpolation, SINEW_INTERPOLATION_CUBICSPLINE);
    CHECK_EQUAL(sinew_clip_track(clip_named("Jog"), 0)->interpolation, SINEW_INTERPOLATION_LINEAR);
    CHECK_EQUAL(sinew_clip_track(clip_named("Stations"), 0)->interpolation, SINEW_INTERPOLATION_STEP);
}

static void triangles_face_the_way_of_their_normals(void) {
    for (const kit_surface *surface = model->surfaces; surface < model->surfaces + model->surface_count;
         surface++) {
        const kit_vertex *vertices = model->vertices + surface->first_vertex;
        CHECK(surface->index_count > 0);
        for (uint32_t i = 0; i < surface->index_count; i += 3) {
            const uint16_t *corners = model->indices + surface->first_index + i;
            const kit_vertex *a = &vertices[corners[0]], *b = &vertices[corners[1]],
                             *c = &vertices[corners[2]];
            const vec3s face = glms_vec3_cross(glms_vec3_sub(b->position, a->position),
                                               glms_vec3_sub(c->position, a->position));
            CHECK(glms_vec3_dot(face, a->normal) > 0);
        }
    }
}

int main(void) {
    const test_case tests[] = {
        TEST(the_part_is_on_a_stand_or_held),          TEST(pick_is_first_and_closes_at_the_rest_pose),
        TEST(the_hose_stays_in_its_fittings),          TEST(each_mode_has_a_clip),
        TEST(triangles_face_the_way_of_their_normals),
    };
    load();
    const int result = run_tests_once(tests, COUNT_OF(tests));
    unload();
    return result;
}
