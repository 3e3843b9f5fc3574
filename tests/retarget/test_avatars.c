/* A VRM animation on the sample figure, made into an avatar of each version. */
#include "io/text/text.h"
#include "person.h"
#include "sinew/edit.h"
#include "sinew/gltf.h"
#include "sinew/pack.h"

enum { /* The figure's nodes. */
    FIGURE_ARM = 5,
    FIGURE_TO_RIGHT = 6,
    FIGURE_FACE = 17
};

static const char *const bones[] = {"hips",         "spine",         "chest",         "head",
                                    "leftUpperArm", "leftLowerArm",  "leftHand",      "leftUpperLeg",
                                    "leftLowerLeg", "leftFoot",      "rightUpperArm", "rightLowerArm",
                                    "rightHand",    "rightUpperLeg", "rightLowerLeg", "rightFoot"};

static bool append(void *text, const char *bytes, size_t size) {
    snw_text_bytes(text, bytes, size);
    return true;
}

/* Before the first `mark` that follows `after`. */
static void insert(snw_text *text, const char *after, const char *mark, const char *words) {
    const char *start = strstr(text->bytes, after);
    const char *found = start ? strstr(start, mark) : NULL;
    CHECK(found);
    snw_text whole = snw_text_make(NULL);
    snw_text_bytes(&whole, text->bytes, (size_t)(found - text->bytes));
    snw_text_add(&whole, words);
    snw_text_add(&whole, found);
    snw_text_free(text);
    *text = whole;
}

/* `nodes` has one for each of `bones`. NULL: the figure's. */
static void declare(snw_text *file, const char *extension, const uint32_t *nodes, const char *more) {
    const bool is_old = strcmp(extension, "VRM") == 0;
    snw_text json = snw_text_make(NULL);
    snw_text_printf(&json,
                    "\"extensionsUsed\":[\"%s\"],\"extensions\":{\"%s\":{\"humanoid\":{\"humanBones\":%s",
                    extension, extension, is_old ? "[" : "{");
    for (uint32_t i = 0; i < COUNT_OF(bones); i++) {
        snw_text_printf(&json, is_old ? "%s{\"bone\":\"%s\",\"node\":%u}" : "%s\"%s\":{\"node\":%u}",
                        i ? "," : "", bones[i], nodes ? nodes[i] : i + 1);
    }
    snw_text_printf(&json, "%s},%s}},", is_old ? "]" : "}", more);
    insert(file, "{", "\"asset\"", json.bytes);
    snw_text_free(&json);
}

static snw_text saved(const sinew_save_desc *desc) {
    snw_text file = snw_text_make(NULL);
    CHECK_OK(sinew_gltf_save(desc, (sinew_writer){append, &file}, &last_error));
    return file;
}

/* Both rest in a T-pose, since the later of two rotations counts. Version 0 faces -Z, and binds meshes with
 * weights of up to 100. */
static snw_text make_avatar(int version) {
    sinew_asset *figure = NULL;
    CHECK_OK(sinew_gltf_load_file(MODELS "figure.glb", NULL, &figure, &last_error));
    snw_text file = saved(&(sinew_save_desc){sinew_asset_rig(figure), .json = true, .asset = figure});
    snw_text more = snw_text_make(NULL);
    insert(&file, "\"name\": \"LeftArm\"", "\"children", "\"rotation\":[0,0,0.70710678,0.70710678],");
    insert(&file, "\"name\": \"RightArm\"", "\"children", "\"rotation\":[0,0,-0.70710678,0.70710678],");
    if (version == 0) {
        const uint32_t mesh = sinew_asset_attachment(figure, FIGURE_FACE)->mesh;
        insert(&file, "\"name\": \"Root\"", "\"children", "\"rotation\":[0,1,0,0],");
        snw_text_printf(
            &more,
            "\"blendShapeMaster\":{\"blendShapeGroups\":[{\"presetName\":\"joy\",\"binds\":"
            "[{\"mesh\":%u,\"index\":0,\"weight\":80}]},{\"presetName\":\"blink\",\"isBinary\":true,"
            "\"binds\":[{\"mesh\":%u,\"index\":1,\"weight\":100}]}]}",
            mesh, mesh);
    } else {
        snw_text_add(
            &more, "\"expressions\":{\"preset\":{\"happy\":{\"overrideBlink\":\"blend\",\"morphTargetBinds\":"
                   "[{\"node\":17,\"index\":0,\"weight\":0.8},{\"node\":99,\"index\":0,\"weight\":1}]},"
                   "\"blink\":{\"morphTargetBinds\":[{\"node\":17,\"index\":1,\"weight\":1}]}}}");
    }
    declare(&file, version ? "VRMC_vrm" : "VRM", NULL, more.bytes);
    snw_text_free(&more);
    sinew_asset_destroy(figure);
    return file;
}

/* The right arm swings forward by 90 degrees. Happy rises to 2, which is clamped, and blink stays at 0.6. */
static snw_text make_animation(void) {
    static const uint32_t nodes[] = {HIPS,
                                     SPINE,
                                     CHEST,
                                     HEAD,
                                     ARM,
                                     FOREARM,
                                     HAND,
                                     THIGH,
                                     SHIN,
                                     FOOT,
                                     ARM + TO_RIGHT,
                                     FOREARM + TO_RIGHT,
                                     HAND + TO_RIGHT,
                                     THIGH + TO_RIGHT,
                                     SHIN + TO_RIGHT,
                                     FOOT + TO_RIGHT};
    sinew_asset *person = make_person((person_options){NUMBERED, .without_toes = true});
    const sinew_track tracks[] = {{SINEW_PATH_ROTATION, ARM + TO_RIGHT, .key_count = 2, .times = FLOATS(0, 1),
                                   .values = FLOATS(0, 0, 0, 1, 0, 0.70710678F, 0, 0.70710678F)},
                                  {SINEW_PATH_TRANSLATION, TOES, .key_count = 2, .times = FLOATS(0, 1),
                                   .values = FLOATS(0, 0, 0, 2, 0, 0)},
                                  {SINEW_PATH_TRANSLATION, TOES + TO_RIGHT, .key_count = 1,
                                   .times = FLOATS(0), .values = FLOATS(0.6F, 0, 0)}};
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_clip_create(sinew_asset_rig(person), &(sinew_clip_desc){"Point", tracks, .track_count = 3},
                               &clip, &last_error));
    snw_text file =
        saved(&(sinew_save_desc){sinew_asset_rig(person), (const sinew_clip *[]){clip}, 1, .json = true});
    declare(&file, "VRMC_vrm_animation", nodes,
            "\"expressions\":{\"preset\":{\"happy\":{\"node\":19},\"blink\":{\"node\":30}}}");
    sinew_clip_destroy(clip);
    sinew_asset_destroy(person);
    return file;
}

static void check_weights(const sinew_clip *clip, double seconds, double smile, double blink) {
    sinew_pose *pose = NULL;
    float weights[3];
    CHECK_OK(sinew_pose_create(sinew_clip_rig(clip), &pose, &last_error));
    CHECK_OK(sinew_clip_sample(clip, seconds, pose, &last_error));
    CHECK_OK(sinew_pose_get_weights(pose, FIGURE_FACE, weights, &last_error));
    CHECK_FLOATS(weights, 2e-3, smile, blink, 0);
    sinew_pose_destroy(pose);
}

static void check_expressions(const sinew_clip *clip, int version) {
    check_weights(clip, 0.2, 0.8 * 0.4, version ? 0.6 * (1 - 0.4) : 1);
    check_weights(clip, 0.9, 0.8, version ? 0 : 1);
}

static void an_animation_plays_on_both_versions(void) {
    snw_text animation = make_animation();
    for (int version = 0; version < 2; version++) {
        snw_text avatar = make_avatar(version);
        snw_text result = snw_text_make(NULL);
        sinew_edit *edit = NULL;
        sinew_asset *asset = NULL;
        CHECK_OK(sinew_edit_retarget(&(sinew_source){.data = animation.bytes, .size = animation.size},
                                     &(sinew_source){.data = avatar.bytes, .size = avatar.size}, NULL,
                                     (sinew_writer){append, &result}, &edit, &last_error));
        CHECK_OK(sinew_gltf_load(result.bytes, result.size, NULL, &asset, &last_error));
        CHECK_STRING(sinew_asset_avatar(asset)->expressions[0].name, "happy");
        snw_vec3 at[NODE_COUNT] = {0};
        positions_at(first_clip(asset), 1, at);
        const double front = version ? 1 : -1;
        const uint32_t right = FIGURE_ARM + FIGURE_TO_RIGHT;
        CHECK_RANGE(snw_vec3_angle(snw_vec3_sub(at[right + 1], at[right]),
                                   (snw_vec3){-0.02 * front, -0.01, 0.29 * front}),
                    0, 1e-3);
        CHECK_RANGE(snw_vec3_angle(snw_vec3_sub(at[FIGURE_ARM + 1], at[FIGURE_ARM]),
                                   (snw_vec3){0.29 * front, -0.01, -0.02 * front}),
                    0, 1e-3);
        check_expressions(first_clip(asset), version);
        sinew_asset_destroy(asset);
        sinew_edit_destroy(edit);
        snw_text_free(&result);
        snw_text_free(&avatar);
    }
    snw_text_free(&animation);
}

/* Frees the file. The pack's bytes are gone before the asset is used. */
static sinew_asset *through_pack(snw_text file, bool skip_meshes) {
    sinew_asset *loaded = NULL;
    sinew_asset *opened = NULL;
    snw_text pack = snw_text_make(NULL);
    CHECK_OK(sinew_gltf_load(file.bytes, file.size, NULL, &loaded, &last_error));
    CHECK_OK(sinew_pack_save(loaded, &(sinew_pack_contents){.skip_meshes = skip_meshes},
                             (sinew_writer){append, &pack}, &last_error));
    CHECK_OK(sinew_pack_load(pack.bytes, pack.size, NULL, &opened, &last_error));
    CHECK(sinew_asset_avatar(opened));
    CHECK(same_bits(&sinew_asset_avatar(opened)->humanoid, &sinew_asset_avatar(loaded)->humanoid,
                    sizeof(sinew_humanoid)));
    sinew_asset_destroy(loaded);
    snw_text_free(&pack);
    snw_text_free(&file);
    return opened;
}

static sinew_asset *packed_person(person_options options) {
    sinew_asset *person = make_person(options);
    sinew_asset *opened = NULL;
    snw_text pack = snw_text_make(NULL);
    CHECK_OK(sinew_pack_save(person, NULL, (sinew_writer){append, &pack}, &last_error));
    CHECK_OK(sinew_pack_load(pack.bytes, pack.size, NULL, &opened, &last_error));
    sinew_asset_destroy(person);
    snw_text_free(&pack);
    return opened;
}

/* The person's own motion on each rig is the expected one. */
static void packs_tell_end_joints_with_other_axes_by_their_skins(void) {
    sinew_asset *source = packed_person((person_options){0});
    sinew_asset *target = packed_person((person_options){.rolled = TOES, .roll = 1.57});
    sinew_clip *clip = NULL;
    CHECK_OK(sinew_clip_retarget(first_clip(source), sinew_asset_rig(target), NULL, &clip, &last_error));
    check_same_rotations(first_clip(target), clip);
    sinew_clip_destroy(clip);
    sinew_asset_destroy(target);
    sinew_asset_destroy(source);
}

static void packs_keep_the_bones_and_the_expressions(void) {
    sinew_asset *animation = through_pack(make_animation(), true);
    for (int version = 0; version < 2; version++) {
        sinew_asset *avatar = through_pack(make_avatar(version), version == 0);
        sinew_clip *clip = NULL;
        CHECK_OK(sinew_asset_retarget(animation, first_clip(animation), avatar, NULL, &clip, &last_error));
        check_expressions(clip, version);
        sinew_clip_destroy(clip);
        sinew_asset_destroy(avatar);
    }
    sinew_asset_destroy(animation);
}

static void *allocate_until_none_left(void *left, size_t size) {
    return (*(int *)left)-- > 0 ? test_malloc(size) : NULL;
}

static void release(void *left, void *memory) {
    (void)left;
    test_free(memory);
}

static void running_out_of_memory_is_an_error(void) {
    snw_text animation = make_animation();
    snw_text avatar = make_avatar(0);
    snw_text result = snw_text_make(NULL);
    sinew_edit *edit = NULL;
    for (int allowed = 0; !edit; allowed++) {
        int left = allowed;
        const sinew_load_options load = {.allocator =
                                             &(sinew_allocator){allocate_until_none_left, release, &left}};
        const sinew_status status = sinew_edit_retarget(
            &(sinew_source){.data = animation.bytes, .size = animation.size, .load = &load},
            &(sinew_source){.data = avatar.bytes, .size = avatar.size, .load = &load},
            &(sinew_edit_retarget_options){.map = "{}", .map_size = 2, .plant_feet = true},
            (sinew_writer){append, &result}, &edit, &last_error);
        CHECK_EQUAL(status, left < 0 ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        CHECK((result.size > 0) == (status == SINEW_OK));
        sinew_edit_destroy(edit);
    }
    snw_text_free(&result);
    snw_text_free(&avatar);
    snw_text_free(&animation);
}

int main(void) {
    static const test_case tests[] = {
        TEST(an_animation_plays_on_both_versions), TEST(packs_tell_end_joints_with_other_axes_by_their_skins),
        TEST(packs_keep_the_bones_and_the_expressions), TEST(running_out_of_memory_is_an_error)};
    return run_tests_once(tests, COUNT_OF(tests));
}
