/* Paths into a host's structs, and what a binding writes there. */
#include "runtime/player_stage.h"

#include <stdlib.h>
#include <string.h>

typedef struct Bulb {
    float color[4];
    bool on;
} Bulb;

typedef struct Material {
    float base_color[4];
} Material;

typedef struct MeshMaterial {
    uint32_t handle;
} MeshMaterial;

typedef struct Lamp {
    float power, position[3], uv[2], spectrum[6], heard;
    double range, origin[3], aim[4];
    int32_t frame;
    Bulb bulbs[3], *spare, *extras;
    size_t extra_count;
    MeshMaterial shade;
} Lamp;

static void *find_material(const void *handle, void *user) {
    const uint32_t index = *(const uint32_t *)handle;
    return index < 2 ? (Material *)user + index : NULL;
}

static void hear(void *object, const float *value, void *user) {
    (void)user;
    ((Lamp *)object)->heard = value[0] + 10 * value[1];
}

SINEW_TYPE(bulb_type, Bulb, SINEW_COLOR(Bulb, color, SINEW_COLOR_SRGB, SINEW_COLOR_LINEAR_RGB),
           SINEW_BOOL(Bulb, on));
SINEW_TYPE(material_type, Material, SINEW_COLOR(Material, base_color, SINEW_COLOR_SRGB, SINEW_COLOR_SRGB));
SINEW_NAMED_TYPE(mesh_type, "pbr::Mesh<Standard, Map<a.b, [2]>>", MeshMaterial,
                 SINEW_HANDLE(MeshMaterial, handle, material_type, find_material));
SINEW_TYPE(lamp_type, Lamp, SINEW_FLOAT(Lamp, power), SINEW_FLOAT(Lamp, position), SINEW_FLOAT(Lamp, uv),
           SINEW_FLOAT(Lamp, spectrum), SINEW_DOUBLE(Lamp, range), SINEW_DOUBLE(Lamp, origin),
           SINEW_ROTATION(Lamp, aim), SINEW_INT32(Lamp, frame), SINEW_STRUCT(Lamp, bulbs, bulb_type),
           SINEW_POINTER(Lamp, spare, bulb_type), SINEW_LIST(Lamp, extras, extra_count, bulb_type),
           SINEW_STRUCT(Lamp, shade, mesh_type), SINEW_SETTER("sound", SINEW_VALUE_FLOAT, 2, hear));
SINEW_NAMED_TYPE(transform_type, "Transform", sinew_transform, SINEW_FLOAT(sinew_transform, translation),
                 SINEW_ROTATION(sinew_transform, rotation), SINEW_FLOAT(sinew_transform, scale));

static Material materials[2];

static sinew_binding *make_binding(sinew_binding_desc desc) {
    sinew_binding *binding = NULL;
    desc.user = materials;
    CHECK_OK(sinew_binding_create(&desc, &binding, &last_error));
    return binding;
}

static sinew_color_space held_in; /* For `put`. */

/* Writes one value to one path, and gives the status of attaching. */
static sinew_status put(const char *path, const sinew_type *type, void *object, sinew_value_type value_type,
                        uint32_t width, const float *value) {
    const sinew_property property = {.path = path,
                                     .node = SINEW_NONE,
                                     .type = value_type,
                                     .width = width,
                                     .color_space = held_in,
                                     .rest = value};
    sinew_rig *rig = make_rig(NULL, 0, &property, 1);
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding = make_binding((sinew_binding_desc){.rig = rig});
    const sinew_status status = sinew_binding_attach(binding, 0, type, object, &last_error);
    CHECK(sinew_binding_link(binding, 0)->bound == (status == SINEW_OK));
    CHECK(sinew_binding_write(binding, pose, NULL) == SINEW_OK);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
    return status;
}

#define PUT_AS(type, path, ...) \
    put(path, &lamp_type, &lamp, type, sizeof((float[]){__VA_ARGS__}) / sizeof(float), FLOATS(__VA_ARGS__))
#define PUT(path, ...) PUT_AS(SINEW_VALUE_FLOAT, path, __VA_ARGS__)

/* 1.055 * 0.5^(1 / 2.4) - 0.055 */
#define HALF_IN_SRGB 0.735356983

static void each_kind_of_field_is_written(void) {
    Lamp lamp = {0};
    CHECK_OK(PUT("Lamp.position", 1, 2, 3));
    CHECK_OK(PUT("Lamp.position.y", 5));
    CHECK_OK(PUT("Lamp#1.2", 6));
    CHECK_FLOATS(lamp.position, 0, 1, 5, 6, 0);
    CHECK_OK(PUT("Lamp.spectrum", 1, 2, 3, 4, 5, 6));
    CHECK_OK(PUT("Lamp.spectrum[4]", 9));
    CHECK_OK(PUT("Lamp.uv", 7, 8));
    CHECK_FLOATS(lamp.uv, 0, 7, 8);
    CHECK_FLOATS(lamp.spectrum, 0, 1, 2, 3, 4, 9, 6);
    CHECK_OK(PUT("Lamp.range", 0.1F));
    CHECK_OK(PUT("Lamp.origin", 1, 2, 3));
    CHECK_OK(PUT_AS(SINEW_VALUE_ROTATION, "Lamp.aim", 0, 2, 0, 0));
    CHECK(lamp.range == 0.1F && lamp.origin[0] == 1 && lamp.origin[2] == 3 && lamp.aim[1] == 1);
    CHECK_OK(PUT("Lamp.frame", -2.5F));
    CHECK(lamp.frame == -3);
    CHECK_OK(PUT("Lamp.frame", 1e20F));
    CHECK(lamp.frame == INT32_MAX);
    CHECK_OK(PUT("Lamp.sound", 1, 2));
    CHECK(lamp.heard == 21);
    CHECK_OK(PUT("Lamp.bulbs[2].color.a", 0.25F));
    CHECK_OK(PUT("Lamp.bulbs[2].color", 0.5F, 0, 1));
    CHECK_FLOATS(lamp.bulbs[2].color, 1e-6, HALF_IN_SRGB, 0, 1, 0.25);
}

static void paths_follow_pointers_lists_and_handles(void) {
    Bulb bulbs[3] = {{.on = false}};
    Lamp lamp = {.spare = bulbs, .extras = bulbs + 1, .extra_count = 2, .shade = {1}};
    CHECK_OK(PUT_AS(SINEW_VALUE_BOOL, "Lamp.spare.on", 1));
    CHECK_OK(PUT_AS(SINEW_VALUE_BOOL, "Lamp.extras[1].on", 1));
    CHECK(bulbs[0].on && !bulbs[1].on && bulbs[2].on);
    CHECK_FAILS(PUT("Lamp.shade.base_color", 1, 2, 3, 4), SINEW_ERROR_INVALID,
                "mixed in srgb, but the rig holds");
    held_in = SINEW_COLOR_SRGB;
    CHECK_OK(put("pbr::Mesh<Standard, Map<a.b, [2]>>.base_color", &mesh_type, &lamp.shade, SINEW_VALUE_FLOAT,
                 4, FLOATS(1, 2, 3, 4)));
    held_in = SINEW_COLOR_LINEAR_RGB;
    CHECK_OK(PUT("Lamp.shade.handle.base_color.g", 7));
    CHECK_FLOATS(materials[1].base_color, 0, 1, 7, 3, 4);
}

static void bad_paths_are_refused(void) {
    static const char *const cases[][2] = {
        {"Lamp.bulbs[1].colour", "at \".colour\": there is no such field; the fields of Bulb are: color, on"},
        {"Lamp.shade.tint", "the fields of Material are: base_color"},
        {"Lamp.bulbs[3].on", "at \"[3]\": the index is out of range: \"bulbs\" has 3"},
        {"Lamp.bulbs[18446744073709551616].on", "out of range"},
        {"Lamp.extras[1].on", "\"extras\" has 1"},
        {"Lamp.position.w", "out of range"},
        {"Lamp.position.q", "components x, y, z"},
        {"Lamp.position[0][0]", "not an array"},
        {"Lamp.power.x", "no fields"},
        {"Lamp.spare.on", "\"spare\" is NULL"},
        {"Lamp.bulbs.on", "needs an index"},
        {"Lamp.bulbs[0]", "ends at a struct"},
        {"Lamp", "ends at a struct"},
        {"Lamp.", "no such field"},
        {"Lamp.bulbs[", "a segment is"},
        {"Lamp.bulbs[-1].on", "a segment is"},
        {"Lamp.bulbs[0]on", "a segment is"},
        {"Lamp.aim.x", "written whole"},
        {"Lamp.bulbs[0].color.r", "written whole"},
        {"Lamp.position", "is a number of width 3, but the channel \"Lamp.position\" is a number of width 1"},
        {"Lamp.bulbs[0].on", "is a boolean"},
    };
    Lamp lamp = {.extras = &(Bulb){.on = false}, .extra_count = 1};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        CHECK_FAILS(PUT(cases[i][0], 1), SINEW_ERROR_INVALID, cases[i][1]);
    }
    CHECK_FAILS(PUT("Lamp.aim", 0, 0, 0, 1), SINEW_ERROR_INVALID, "is a rotation");
    lamp.shade.handle = 2;
    CHECK_FAILS(PUT("Lamp.shade.base_color.r", 1), SINEW_ERROR_INVALID, "handle to nothing");
}

static void a_rig_takes_its_properties_from_fields(void) {
    const Lamp lamp = {.origin = {1, 2, 3}, .frame = 7, .bulbs = {{{(float)HALF_IN_SRGB, 0, 1, 0.5F}, true}}};
    const char *const paths[] = {"Lamp.origin", "Lamp.frame", "Lamp.bulbs[0].color", "Lamp.bulbs[0].on"};
    sinew_host_property hosted[4];
    for (size_t i = 0; i < 4; i++) {
        hosted[i] = (sinew_host_property){.path = paths[i], .type = &lamp_type, .object = &lamp};
    }
    sinew_status status = SINEW_ERROR_OUT_OF_MEMORY;
    for (size_t fail_at = 1; status != SINEW_OK; fail_at++) {
        counter counts = {.fail_at = fail_at};
        const sinew_allocator allocator = counting_allocator(&counts);
        sinew_rig *rig = NULL;
        sinew_binding *binding = NULL;
        status = sinew_rig_create_hosted(&(sinew_rig_desc){.allocator = &allocator}, hosted, 4, &rig, NULL);
        if (status == SINEW_OK) {
            CHECK_FLOATS(sinew_rig_property(rig, 0)->rest, 0, 1, 2, 3);
            CHECK_FLOATS(sinew_rig_property(rig, 1)->rest, 0, 7);
            CHECK_FLOATS(sinew_rig_property(rig, 2)->rest, 1e-6, 0.5, 0, 1, 0.5);
            CHECK(sinew_rig_property(rig, 2)->color_space == SINEW_COLOR_LINEAR_RGB);
            CHECK(sinew_rig_property(rig, 3)->type == SINEW_VALUE_BOOL &&
                  sinew_rig_property(rig, 3)->rest[0] == 1);
            status = sinew_binding_create(&(sinew_binding_desc){.rig = rig}, &binding, NULL);
        }
        CHECK(status == SINEW_OK || status == SINEW_ERROR_OUT_OF_MEMORY);
        sinew_binding_destroy(binding);
        sinew_rig_destroy(rig);
        CHECK(counts.live == 0);
    }
}

static void a_colour_is_held_in_the_space_that_its_field_mixes_in(void) {
    SINEW_NAMED_TYPE(tint_type, "Tint", Bulb, SINEW_COLOR(Bulb, color, SINEW_COLOR_SRGB, SINEW_COLOR_OKLAB));
    const sinew_host_property hosted = {
        .path = "Tint.color", .type = &tint_type, .object = &(Bulb){.color = {1, 0, 0, 1}}};
    sinew_rig *rig = NULL;
    CHECK_OK(sinew_rig_create_hosted(NULL, &hosted, 1, &rig, &last_error));
    CHECK(sinew_rig_property(rig, 0)->color_space == SINEW_COLOR_OKLAB);
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding = make_binding((sinew_binding_desc){.rig = rig});
    Bulb bulb = {.on = false};
    CHECK_OK(sinew_binding_attach(binding, 0, &tint_type, &bulb, &last_error));
    CHECK_OK(sinew_binding_write(binding, pose, &last_error));
    CHECK_FLOATS(bulb.color, 1e-5, 1, 0, 0, 1);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

/* From a curve in `written`, through a pose in `mixed`, to a field in `stored`. */
static void check_colour_arrives(sinew_color_space written, sinew_color_space mixed,
                                 sinew_color_space stored) {
    const sinew_field field = SINEW_COLOR(Bulb, color, stored, mixed);
    const sinew_type type = {"Bulb", sizeof(Bulb), &field, 1};
    const double orange[4] = {0.9, 0.5, 0.2, 0.75};
    double given[4], want[4];
    sinew_color_convert(orange, SINEW_COLOR_SRGB, written, given);
    sinew_color_convert(orange, SINEW_COLOR_SRGB, stored, want);
    const sinew_curve_desc desc = {.source = SINEW_CURVE_CONSTANT,
                                   .type = {.kind = SINEW_CURVE_COLOR, .space = written},
                                   .values = given,
                                   .end = 1};
    sinew_rig *rig = NULL;
    sinew_curve *curve = NULL;
    sinew_builder *builder = NULL;
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_rig_create_hosted(NULL, &(sinew_host_property){.path = "Bulb.color", .type = &type}, 1,
                                     &rig, &last_error));
    CHECK_OK(sinew_curve_create(&desc, &curve, &last_error));
    CHECK_OK(sinew_builder_create(rig, NULL, &builder, &last_error));
    sinew_builder_add_curve(builder, (sinew_address){.path = "Bulb.color"}, curve, NULL);
    CHECK_OK(sinew_builder_finish(builder, &clip, NULL, &last_error));
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding = make_binding((sinew_binding_desc){.clip = clip});
    Bulb bulb = {.on = false};
    CHECK_OK(sinew_binding_attach(binding, 0, &type, &bulb, &last_error));
    CHECK_OK(sinew_clip_sample(clip, 0.5, pose, &last_error));
    CHECK_OK(sinew_binding_write(binding, pose, &last_error));
    CHECK_FLOATS(bulb.color, 1e-4, want[0], want[1], want[2], want[3]);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_clip_destroy(clip);
    sinew_builder_destroy(builder);
    sinew_curve_destroy(curve);
    sinew_rig_destroy(rig);
}

static void a_colour_curve_of_any_space_suits_a_field_of_any(void) {
    for (unsigned i = 0; i < 6 * 6 * 6; i++) {
        check_colour_arrives((sinew_color_space)(i % 6), (sinew_color_space)(i / 6 % 6),
                             (sinew_color_space)(i / 36));
    }
}

static void a_component_wins_over_its_vector(void) {
    const sinew_property properties[] = {
        {.path = "Lamp.spectrum[1]", .node = SINEW_NONE, .width = 1, .rest = FLOATS(9)},
        {.path = "Lamp.spectrum", .node = SINEW_NONE, .width = 6, .rest = FLOATS(1, 2, 3, 4, 5, 6)},
        {.path = "Lamp.origin", .node = SINEW_NONE, .width = 3, .rest = FLOATS(1, 2, 3)},
        {.path = "Lamp.origin.z", .node = SINEW_NONE, .width = 1, .rest = FLOATS(8)}};
    sinew_rig *rig = make_rig(NULL, 0, properties, COUNT_OF(properties));
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding = make_binding((sinew_binding_desc){.rig = rig});
    Lamp lamp = {0};
    CHECK_OK(sinew_binding_attach(binding, 0, &lamp_type, &lamp, &last_error));
    CHECK_OK(sinew_binding_write(binding, pose, &last_error));
    CHECK_FLOATS(lamp.spectrum, 0, 1, 9, 3, 4, 5, 6);
    CHECK(lamp.origin[1] == 2 && lamp.origin[2] == 8);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

static void a_track_of_one_weight_writes_only_that(void) {
    typedef struct MorphWeights {
        float weights[3];
    } MorphWeights;
    SINEW_TYPE(morphs_type, MorphWeights, SINEW_FLOAT(MorphWeights, weights));
    sinew_rig *rig = make_rig(&(sinew_node){.parent = SINEW_NONE, .weight_count = 3}, 1, NULL, 0);
    const sinew_track smile = {.path = SINEW_PATH_ONE_WEIGHT,
                               .index = 1,
                               .key_count = 1,
                               .times = FLOATS(0),
                               .values = FLOATS(0.5F)};
    sinew_clip *clip = make_clip(rig, (sinew_track[]){smile, smile}, 2);
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding = make_binding((sinew_binding_desc){.clip = clip});
    MorphWeights face = {{7, 7, 7}};
    CHECK(sinew_binding_link_count(binding) == 1);
    CHECK_OK(sinew_binding_attach(binding, sinew_rig_target_id(rig, 0), &morphs_type, &face, &last_error));
    CHECK_OK(sinew_clip_sample(clip, 0, pose, &last_error));
    CHECK_OK(sinew_binding_write(binding, pose, &last_error));
    CHECK_FLOATS(face.weights, 0, 7, 0.5, 7);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_clip_destroy(clip);
    sinew_rig_destroy(rig);
}

/* A rig of `count` roots, each with the property Lamp.position at rest at 0. */
static sinew_rig *make_lamp_rig(uint32_t count) {
    sinew_node nodes[16];
    sinew_property properties[16];
    for (uint32_t i = 0; i < count; i++) {
        nodes[i] = (sinew_node){.name = "lamp", .parent = SINEW_NONE};
        properties[i] = (sinew_property){.path = "Lamp.position", .node = i, .width = 3};
    }
    return make_rig(nodes, count, properties, count);
}

/* Holds both nodes' translations and properties at X = `x`. */
static sinew_clip *make_hold(const sinew_rig *rig, float x) {
    const float time = 0;
    const float value[3] = {x, 0, 0};
    sinew_track tracks[4];
    for (uint32_t i = 0; i < 4; i++) {
        tracks[i] = (sinew_track){.path = i < 2 ? SINEW_PATH_TRANSLATION : SINEW_PATH_PROPERTY,
                                  .node = i % 2,
                                  .index = i < 2 ? 0 : i % 2,
                                  .key_count = 1,
                                  .times = &time,
                                  .values = value};
    }
    return make_clip(rig, tracks, 4);
}

static void a_property_blends_fades_and_is_masked_as_a_transform_is(void) {
    sinew_rig *rig = make_lamp_rig(2);
    sinew_clip *clips[] = {make_hold(rig, 4), make_hold(rig, 8)};
    const sinew_mask first_only = {.entries = &(sinew_mask_entry){0, 1}, .entry_count = 1};
    const sinew_graph_node nodes[] = {
        {.name = "mix", .type = SINEW_GRAPH_BLEND, CHILDREN("low", "high")},
        {.name = "low", .clip = clips[0]},
        {.name = "high", .clip = clips[1], .weight = FLOATS(3), .mask = &first_only}};
    sinew_graph *graph = NULL;
    sinew_player *player = NULL;
    CHECK_OK(
        sinew_graph_create(rig, &(sinew_graph_desc){.nodes = nodes, .node_count = 3}, &graph, &last_error));
    CHECK_OK(sinew_player_create(graph, &player, &last_error));
    sinew_binding *binding = make_binding((sinew_binding_desc){.graph = graph});
    Lamp lamps[2] = {0};
    sinew_transform places[2] = {{.scale = {9}}};
    for (uint32_t i = 0; i < 2; i++) {
        const uint64_t id = sinew_rig_target_id(rig, i);
        CHECK_OK(sinew_binding_attach(binding, id, &lamp_type, &lamps[i], &last_error));
        CHECK_OK(sinew_binding_attach(binding, id, &transform_type, &places[i], &last_error));
    }
    /* (4 + 3 * 8) / 4 where both play, and then halfway to rest. */
    const double wanted[2][2] = {{7, 4}, {3.5, 2}};
    for (size_t step = 0; step < 2; step++) {
        CHECK_OK(sinew_binding_update(binding, player, 0.5, &last_error));
        for (size_t i = 0; i < 2; i++) {
            CHECK_NEAR(lamps[i].position[0], wanted[step][i], 1e-6);
            CHECK_NEAR(places[i].translation[0], wanted[step][i], 1e-6);
        }
        CHECK_OK(sinew_player_fade(player, 0, SINEW_NOTHING, (sinew_fade){.seconds = 1}, &last_error));
    }
    CHECK(places[0].scale[0] == 9); /* Nothing drives it. */
    sinew_binding_destroy(binding);
    binding = make_binding((sinew_binding_desc){.clip = clips[0]});
    CHECK_FAILS(sinew_binding_update(binding, player, 0, &last_error), SINEW_ERROR_ARGUMENT,
                "player's graph");
    sinew_binding_destroy(binding);
    sinew_player_destroy(player);
    sinew_graph_destroy(graph);
    sinew_clip_destroy(clips[0]);
    sinew_clip_destroy(clips[1]);
    sinew_rig_destroy(rig);
}

static void objects_that_are_spawned_again_are_found_by_id(void) {
    enum {
        NODES = 16,
        SPAWNS = 200
    };
    sinew_rig *rig = make_lamp_rig(NODES);
    sinew_pose *pose = make_pose(rig);
    CHECK(sinew_rig_find_property(rig, SINEW_NONE, "Lamp.position") == 0);
    CHECK(sinew_rig_find_property(rig, NODES, "Lamp.position") == SINEW_NONE);
    for (uint32_t i = 0; i < NODES; i++) {
        CHECK(sinew_rig_find_property(rig, i, "Lamp.position") == i);
        CHECK_OK(sinew_pose_set_property(pose, i, FLOATS((float)i + 1, 0, 0), &last_error));
    }
    sinew_binding *binding = make_binding((sinew_binding_desc){.rig = rig});
    Lamp *lamps = make_memory(SPAWNS, sizeof *lamps);
    Lamp *living[NODES] = {0};
    generator random = {5};
    for (size_t spawn = 0; spawn < SPAWNS; spawn++) {
        const uint32_t node = random_below(&random, NODES);
        const uint64_t id = sinew_target_id(0, "lamp", node);
        living[node] = random_below(&random, 3) ? &lamps[spawn] : NULL;
        if (living[node]) {
            CHECK_OK(sinew_binding_attach(binding, id, &lamp_type, living[node], &last_error));
        } else {
            sinew_binding_detach(binding, id, spawn % 2 ? &lamp_type : NULL);
        }
        CHECK_OK(sinew_binding_write(binding, pose, &last_error));
        for (uint32_t i = 0; i < NODES; i++) {
            CHECK(sinew_binding_link(binding, 3 * NODES + i)->bound == (living[i] != NULL));
            if (living[i]) {
                CHECK(living[i]->position[0] == (float)i + 1);
                living[i]->position[0] = 0;
            }
        }
        for (size_t i = 0; i < SPAWNS; i++) {
            CHECK(lamps[i].position[0] == 0); /* No earlier address is written. */
        }
    }
    free(lamps);
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

static void pointers_go_by_routes_and_hold_linear_colours(void) {
    const sinew_property properties[] = {
        {.path = "/materials/12/emissiveFactor", .node = SINEW_NONE, .width = 3, .rest = FLOATS(0.5F, 0, 1)},
        {.path = "/materials/12/alphaCutoff", .node = SINEW_NONE, .width = 1}};
    const sinew_route route = {"/materials/*/emissiveFactor", "Material.base_color"};
    sinew_rig *rig = make_rig(NULL, 0, properties, 2);
    sinew_pose *pose = make_pose(rig);
    sinew_binding *binding =
        make_binding((sinew_binding_desc){.rig = rig, .routes = &route, .route_count = 1});
    Material material = {0};
    CHECK_OK(sinew_binding_attach(binding, sinew_target_id(0, "/materials/12", 0), &material_type, &material,
                                  &last_error));
    CHECK_OK(sinew_binding_write(binding, pose, &last_error));
    CHECK_FLOATS(material.base_color, 1e-6, HALF_IN_SRGB, 0, 1, 0);
    CHECK(!sinew_binding_link(binding, 1)->bound && !sinew_binding_link(binding, 1)->path);
    CHECK(!sinew_binding_link(binding, 2));
    sinew_binding_destroy(binding);
    sinew_pose_destroy(pose);
    sinew_rig_destroy(rig);
}

int main(void) {
    static const test_case tests[] = {
        TEST(each_kind_of_field_is_written),
        TEST(paths_follow_pointers_lists_and_handles),
        TEST(bad_paths_are_refused),
        TEST(a_component_wins_over_its_vector),
        TEST(a_colour_curve_of_any_space_suits_a_field_of_any),
        TEST(a_track_of_one_weight_writes_only_that),
        TEST(a_rig_takes_its_properties_from_fields),
        TEST(a_colour_is_held_in_the_space_that_its_field_mixes_in),
        TEST(a_property_blends_fades_and_is_masked_as_a_transform_is),
        TEST(objects_that_are_spawned_again_are_found_by_id),
        TEST(pointers_go_by_routes_and_hold_linear_colours),
    };
    return run_tests(tests, COUNT_OF(tests));
}
