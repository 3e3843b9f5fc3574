/* Binds all that a file's animations drive to a host's structs, which must receive what `sinew sample`
 * prints. With no arguments the file is the arm; otherwise they are a file and its number of distinct
 * targets. */
#include "cli/run.h"
#include "sinew/bind.h"
#include "sinew/gltf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PBR "/materials/*/pbrMetallicRoughness/"
#define KHR "/materials/*/extensions/KHR_materials_"
#define UV PBR "baseColorTexture/extensions/KHR_texture_transform/"
#define LIGHT "/extensions/KHR_lights_punctual/lights/*/"

/* Each row is a struct, its member, the member's width and what drives it. */
/* clang-format off */
#define MATERIAL(X) \
    X(Material, base_color, 4, PBR "baseColorFactor") \
    X(Material, metallic, 1, PBR "metallicFactor") \
    X(Material, roughness, 1, PBR "roughnessFactor") \
    X(Material, uv_offset, 2, UV "offset") \
    X(Material, uv_scale, 2, UV "scale") \
    X(Material, cutoff, 1, "/materials/*/alphaCutoff") \
    X(Material, emissive, 3, "/materials/*/emissiveFactor") \
    X(Material, normal_offset, 1, "/materials/*/normalTexture/offset") \
    X(Material, normal_scale, 1, "/materials/*/normalTexture/scale") \
    X(Material, occlusion, 1, "/materials/*/occlusionTexture/strength") \
    X(Material, glow, 1, KHR "emissive_strength/emissiveStrength") \
    X(Material, ior, 1, KHR "ior/ior") \
    X(Material, film, 1, KHR "iridescence/iridescenceFactor") \
    X(Material, film_ior, 1, KHR "iridescence/iridescenceIor") \
    X(Material, film_depth, 1, KHR "iridescence/iridescenceThicknessMaximum") \
    X(Material, transmission, 1, KHR "transmission/transmissionFactor") \
    X(Material, fog_color, 3, KHR "volume/attenuationColor") \
    X(Material, fog_distance, 1, KHR "volume/attenuationDistance") \
    X(Material, thickness, 1, KHR "volume/thicknessFactor")
#define CAMERA(X) \
    X(Camera, fov, 1, "/cameras/*/perspective/yfov") \
    X(Camera, lens_near, 1, "/cameras/*/perspective/znear") \
    X(Camera, lens_far, 1, "/cameras/*/perspective/zfar") \
    X(Camera, box_width, 1, "/cameras/*/orthographic/xmag") \
    X(Camera, box_height, 1, "/cameras/*/orthographic/ymag") \
    X(Camera, box_near, 1, "/cameras/*/orthographic/znear") \
    X(Camera, box_far, 1, "/cameras/*/orthographic/zfar")
#define LAMP(X) \
    X(Lamp, color, 3, LIGHT "color") \
    X(Lamp, intensity, 1, LIGHT "intensity") \
    X(Lamp, range, 1, LIGHT "range") \
    X(Lamp, inner, 1, LIGHT "spot/innerConeAngle") \
    X(Lamp, outer, 1, LIGHT "spot/outerConeAngle")

#define MEMBER(S, member, width, from) float member[width];
#define FIELD(S, member, width, from) SINEW_FLOAT(S, member),
#define ROUTE(S, member, width, from) {from, #S "." #member},
#define PLACE(S, member, width, from) {#S "." #member, offsetof(entity, its_##S) + offsetof(S, member)},

typedef struct Material { MATERIAL(MEMBER) } Material;
typedef struct Camera { CAMERA(MEMBER) } Camera;
typedef struct Lamp { LAMP(MEMBER) } Lamp;
typedef struct MorphWeights { float *weights; uint32_t count; } MorphWeights;
typedef struct Visibility { bool visible; } Visibility;
typedef sinew_transform Transform;

typedef struct entity {
    uint64_t id;
    Material its_Material;
    Camera its_Camera;
    Lamp its_Lamp;
    Transform its_Transform;
    Visibility visibility;
    MorphWeights morphs;
    float weights[16];
} entity;

SINEW_TYPE(material_type, Material, MATERIAL(FIELD));
SINEW_TYPE(camera_type, Camera, CAMERA(FIELD));
SINEW_TYPE(lamp_type, Lamp, LAMP(FIELD));
SINEW_TYPE(morphs_type, MorphWeights, SINEW_FLOAT_LIST(MorphWeights, weights, count));
SINEW_TYPE(visibility_type, Visibility, SINEW_BOOL(Visibility, visible));
SINEW_TYPE(transform_type, Transform, SINEW_FLOAT(Transform, translation), SINEW_ROTATION(Transform, rotation),
           SINEW_FLOAT(Transform, scale));

static const sinew_route routes[] = {
    MATERIAL(ROUTE) CAMERA(ROUTE) LAMP(ROUTE)
    {"/meshes/*/weights", "MorphWeights.weights"},
    {"/nodes/*/extensions/KHR_node_visibility/visible", "Visibility.visible"}};

static const struct { const char *path; size_t offset; } places[] = {
    MATERIAL(PLACE) CAMERA(PLACE) LAMP(PLACE)
    PLACE(Transform, translation, 3, "") PLACE(Transform, rotation, 4, "") PLACE(Transform, scale, 3, "")
    {"MorphWeights.weights", offsetof(entity, weights)}};
/* clang-format on */

static const char *file = MODELS "arm.glb";
static unsigned long wanted_targets;
static entity entities[256];
static sinew_error error;

static void check_ok(sinew_status status) {
    if (status != SINEW_OK) {
        FAIL("%s", error.message);
    }
}

/* Or a free one. */
static entity *entity_of(uint64_t id) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(entities) && entities[i].id && entities[i].id != id) {
        i++;
    }
    CHECK(i + 1 < COUNT_OF(entities));
    return &entities[i];
}

static void spawn(sinew_binding *binding, const sinew_link *link) {
    entity *made = entity_of(link->target);
    if (made->id) {
        return;
    }
    memset(made, 0xFF, sizeof *made); /* NaN wherever nothing is written. */
    made->id = link->target;
    made->visibility.visible = false;
    const bool is_mesh = strstr(link->channel->name, "/meshes/");
    CHECK(link->channel->width <= COUNT_OF(made->weights));
    made->morphs = (MorphWeights){made->weights, is_mesh ? link->channel->width : COUNT_OF(made->weights)};
    check_ok(sinew_binding_attach(binding, made->id, &material_type, &made->its_Material, &error));
    check_ok(sinew_binding_attach(binding, made->id, &camera_type, &made->its_Camera, &error));
    check_ok(sinew_binding_attach(binding, made->id, &lamp_type, &made->its_Lamp, &error));
    check_ok(sinew_binding_attach(binding, made->id, &transform_type, &made->its_Transform, &error));
    check_ok(sinew_binding_attach(binding, made->id, &visibility_type, &made->visibility, &error));
    check_ok(sinew_binding_attach(binding, made->id, &morphs_type, &made->morphs, &error));
}

/* Where the command's output has the channel. */
static void point_at(const sinew_channel *channel, char pointer[512]) {
    if (channel->path != SINEW_PATH_PROPERTY) {
        snprintf(pointer, 512, "/frames/0/nodes/%u/%s", channel->node, channel->name);
        return;
    }
    size_t used = (size_t)snprintf(pointer, 512, "/frames/0/properties/");
    for (const char *c = channel->name; *c && used < 500; c++) {
        used += (size_t)snprintf(pointer + used, 3, "%.*s", *c == '/' ? 2 : 1, *c == '/' ? "~1" : c);
    }
}

static void check_received(const sinew_link *link) {
    if (!link->bound) {
        FAIL("%s is not bound", link->channel->name);
    }
    const entity *host = entity_of(link->target);
    char pointer[512];
    point_at(link->channel, pointer);
    if (strcmp(link->path, "Visibility.visible") == 0) {
        check_json(pointer, host->visibility.visible ? "true" : "false");
        return;
    }
    size_t place = 0;
    while (place + 1 < COUNT_OF(places) && strcmp(places[place].path, link->path) != 0) {
        place++;
    }
    CHECK_STRING(places[place].path, link->path);
    const bool is_array = json_at(ran.out, pointer)[0] == '[';
    for (size_t c = 0; c < link->channel->width; c++) {
        char item[540];
        snprintf(item, sizeof item, "%s/%zu", pointer, c);
        const float wanted = (float)json_number_at(ran.out, is_array ? item : pointer);
        float got = 0;
        memcpy(&got, (const char *)host + places[place].offset + c * sizeof got, sizeof got);
        if (got != wanted) {
            FAIL("%s is %.9g in the host and %.9g in the sample", item, got, wanted);
        }
    }
}

static uint32_t check_animation(const sinew_asset *asset, uint32_t animation) {
    sinew_binding_desc desc = {.routes = routes, .route_count = COUNT_OF(routes)};
    sinew_binding *binding = NULL;
    sinew_pose *pose = NULL;
    check_ok(sinew_asset_clip(asset, animation, &desc.clip, &error));
    check_ok(sinew_binding_create(&desc, &binding, &error));
    check_ok(sinew_pose_create(sinew_asset_rig(asset), &pose, &error));
    memset(entities, 0, sizeof entities);
    uint32_t count = 0;
    while (sinew_binding_link(binding, count)) {
        spawn(binding, sinew_binding_link(binding, count++));
    }
    for (int step = 0; step < 4; step++) {
        const double seconds = 0.29 * step * sinew_clip_duration(desc.clip);
        char time[32];
        char number[16];
        snprintf(time, sizeof time, "%.17g", seconds);
        snprintf(number, sizeof number, "%u", animation);
        CHECK_EQUAL(SINEW("sample", file, "-q", "-a", number, "-t", time, "--format", "json"), 0);
        check_ok(sinew_clip_sample(desc.clip, seconds, pose, &error));
        check_ok(sinew_binding_write(binding, pose, &error));
        for (uint32_t i = 0; i < count; i++) {
            check_received(sinew_binding_link(binding, i));
        }
    }
    sinew_pose_destroy(pose);
    sinew_binding_destroy(binding);
    return count;
}

static void host_structs_receive_what_sample_prints(void) {
    sinew_asset *asset = NULL;
    check_ok(sinew_gltf_load_file(file, NULL, &asset, &error));
    uint32_t targets = 0;
    for (uint32_t a = 0; a < sinew_asset_animation_count(asset); a++) {
        targets += check_animation(asset, a);
    }
    sinew_asset_destroy(asset);
    printf("%u targets received their values\n", targets);
    CHECK(wanted_targets ? targets == wanted_targets : targets > 0);
}

int main(int count, char **arguments) {
    if (count == 3) {
        file = arguments[1];
        wanted_targets = strtoul(arguments[2], NULL, 10);
    }
    const test_case tests[] = {TEST(host_structs_receive_what_sample_prints)};
    return run_tests_once(tests, COUNT_OF(tests));
}
