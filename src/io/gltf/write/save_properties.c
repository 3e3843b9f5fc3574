/* Gives each property a pointer in the file. A glTF pointer gets the objects that it names; any other path
 * gets a value in its node's extras. A list in the root's extras leads back from each pointer to its path. */
#include "io/gltf/read/pointers.h"
#include "io/gltf/write/save.h"

#include <float.h>
#include <stdio.h>

#define LIGHTS "extensions/KHR_lights_punctual/lights"
#define MAX_OBJECT_INDEX 65535U /* Every object before it must be written too. */

/* What the schema allows, by the end of a pointer. The first match counts. */
typedef struct bounds {
    const char *ending;
    float least, most, otherwise;
} bounds;

static const bounds ranges[] = {{"/yfov", FLT_MIN, FLT_MAX, 0.8F},
                                {"/aspectRatio", FLT_MIN, FLT_MAX, 1},
                                {"orthographic/znear", 0, FLT_MAX, 0},
                                {"/znear", FLT_MIN, FLT_MAX, 0.01F},
                                {"/zfar", FLT_MIN, FLT_MAX, 1e30F},
                                {"mag", FLT_MIN, FLT_MAX, 1},
                                {"/ior", 1, FLT_MAX, 1.5F},
                                {"Ior", 1, FLT_MAX, 1.5F},
                                {"/range", FLT_MIN, FLT_MAX, FLT_MAX},
                                {"Distance", FLT_MIN, FLT_MAX, FLT_MAX},
                                {"/innerConeAngle", 0, 1.57F, 0},
                                {"/outerConeAngle", FLT_MIN, 1.5707963F, 1.57F},
                                {"/specularColorFactor", 0, FLT_MAX, 1},
                                {"/thicknessFactor", 0, FLT_MAX, 0},
                                {"Factor", 0, 1, 1},
                                {"olor", 0, 1, 1},
                                {"/strength", 0, 1, 1},
                                {"/anisotropyStrength", 0, 1, 1},
                                {"otation", -FLT_MAX, FLT_MAX, 0},
                                {"/offset", -FLT_MAX, FLT_MAX, 0},
                                {"/scale", -FLT_MAX, FLT_MAX, 1},
                                {"", 0, FLT_MAX, 0}};

static bool ends_with(const char *text, size_t size, const char *ending) {
    return size >= strlen(ending) && memcmp(text + size - strlen(ending), ending, strlen(ending)) == 0;
}

/* Copies a rest value with what the schema forbids replaced, and says whether it was all allowed. */
static bool make_allowed(const char *pointer, const float *rest, size_t width, float *allowed) {
    const bounds *range = ranges;
    while (!ends_with(pointer, strlen(pointer), range->ending)) {
        range++;
    }
    bool same = true;
    for (size_t c = 0; c < width; c++) {
        const bool fits = rest[c] >= range->least && rest[c] <= range->most;
        allowed[c] = fits ? rest[c] : range->otherwise;
        same = same && fits;
    }
    return same;
}

/* The first index in a pointer of a family. */
static uint32_t object_index(const char *pointer, const snw_family *family) {
    const char *token = pointer + strcspn(family->pattern, "#");
    return snw_json_token_index(token, strcspn(token, "/"));
}

static bool can_exist(const snw_saver *saver, const sinew_property *property) {
    static const char plain[] = "/_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    const char *path = property->path;
    const snw_family *family = snw_find_family(path);
    /* The EXT_ lights need files of their own. */
    if (!family || family->width != property->width || family->type != property->type ||
        strstr(path, "/EXT_lights_") || path[strspn(path, plain)] || strlen(path) >= SNW_TREE_MAX_PATH ||
        snw_tree_find(saver->draft.root, "%s", path + 1)) {
        return false;
    }
    const uint32_t index = object_index(path, family);
    if (strncmp(path, "/nodes/", strlen("/nodes/")) == 0) {
        return index < sinew_rig_node_count(saver->rig);
    }
    if (strncmp(path, "/cameras/", strlen("/cameras/")) == 0 &&
        snw_tree_find(saver->draft.root, "cameras/%u/%s", index,
                      strstr(path, "perspective") ? "orthographic" : "perspective")) {
        return false;
    }
    const bool names_its_parts =
        !strchr(family->pattern, '*') || (strstr(path, "Texture/extensions/") &&
                                          (!strstr(family->pattern, "*/*") || strstr(path, "_materials_")));
    return names_its_parts && index <= MAX_OBJECT_INDEX;
}

/* What the objects along a pointer need in order to be valid. */
static void complete_objects(snw_saver *saver, const char *pointer) {
    for (const char *slash = pointer; *slash;) {
        const char *token = slash + 1;
        const bool is_extension = ends_with(pointer, (size_t)(slash - pointer), "/extensions");
        slash = token + strcspn(token, "/");
        const int size = (int)(slash - pointer);
        if (is_extension) {
            snw_draft_use_extension(&saver->draft, token, (size_t)(slash - token));
        } else if (ends_with(pointer, (size_t)size, "Texture")) {
            snw_tree_integer(snw_tree_at(saver->draft.root, "%.*s", size - 1, pointer + 1), "index", 0);
            snw_tree_at(saver->draft.root, "textures/0");
        } else if (ends_with(pointer, (size_t)size, "/alphaCutoff")) {
            snw_tree_string(snw_tree_at(saver->draft.root, "%.*s", (int)(token - pointer) - 2, pointer + 1),
                            "alphaMode", "MASK");
        }
    }
}

static void put_default(snw_branch *object, const char *path, float value) {
    if (!snw_tree_find(object, "%s", path)) {
        snw_tree_float(object, path, value);
    }
}

static void complete_cameras_and_lights(snw_branch *root) {
    const snw_branch *cameras = snw_tree_find(root, "cameras");
    for (uint32_t i = 0; i < snw_tree_count(cameras); i++) {
        snw_branch *camera = cameras->children[i];
        snw_branch *orthographic = snw_tree_find(camera, "orthographic");
        snw_tree_string(camera, "type", orthographic ? "orthographic" : "perspective");
        if (orthographic) {
            put_default(orthographic, "xmag", 1);
            put_default(orthographic, "ymag", 1);
            put_default(orthographic, "znear", 0);
            put_default(orthographic, "zfar", 1e30F);
        } else {
            put_default(camera, "perspective/yfov", 0.8F);
            put_default(camera, "perspective/znear", 0.01F);
        }
    }
    const snw_branch *lights = snw_tree_find(root, LIGHTS);
    for (uint32_t i = 0; i < snw_tree_count(lights); i++) {
        snw_branch *spot = snw_tree_find(lights->children[i], "spot");
        snw_tree_string(lights->children[i], "type", spot ? "spot" : "point");
        if (snw_tree_find(spot, "innerConeAngle")) {
            put_default(spot, "outerConeAngle", 1.5707963F); /* It must be the wider. */
        }
    }
}

static void put_value(snw_branch *json, const sinew_property *property, const float *value) {
    if (property->type == SINEW_VALUE_BOOL) {
        snw_tree_bool(json, "", value[0] != 0);
    } else if (property->width == 1) {
        snw_tree_float(json, "", value[0]);
    } else {
        snw_tree_floats(json, "", value, property->width);
    }
}

/* Makes a member for a property in the extras of its node, or of the root. */
static snw_branch *add_to_extras(snw_saver *saver, uint32_t node, uint32_t index) {
    char pointer[64] = "";
    const size_t owner =
        node == SINEW_NONE ? 0 : (size_t)snprintf(pointer, sizeof pointer, "/nodes/%u", node);
    (void)snprintf(pointer + owner, sizeof pointer - owner, "/extras/sinew/property%u", index);
    saver->pointers[index] = snw_arena_string(&saver->arena, pointer);
    const char *key = strrchr(pointer, '/') + 1;
    return snw_tree_add(snw_tree_at(saver->draft.root, "%.*s", (int)(key - pointer) - 2, pointer + 1), key);
}

/* `json` is its entry in the list. */
static void save_property(snw_saver *saver, uint32_t index, snw_branch *json) {
    const sinew_property *property = sinew_rig_property(saver->rig, index);
    const bool is_native = can_exist(saver, property);
    saver->pointers[index] = property->path;
    snw_branch *value = is_native ? snw_tree_at(saver->draft.root, "%s", property->path + 1)
                                  : add_to_extras(saver, property->node, index);
    const char *pointer = saver->pointers[index];
    float *rest = SNW_NEW(&saver->arena, float, property->width);
    if (!rest) {
        return;
    }
    sinew_pose_get_property(saver->rest, index, rest, NULL);
    float allowed[4] = {0};
    const bool fits = !is_native || make_allowed(pointer, rest, property->width, allowed);
    put_value(value, property, fits ? rest : allowed);
    complete_objects(saver, pointer);

    snw_tree_string(json, "path", property->path);
    snw_tree_string(json, "pointer", pointer);
    if (property->node != SINEW_NONE) {
        snw_tree_integer(json, "node", property->node);
    }
    if (property->type == SINEW_VALUE_ROTATION) {
        snw_tree_bool(json, "rotation", true);
    }
    if (property->color_space != SINEW_COLOR_LINEAR_RGB) {
        snw_tree_string(json, "colorSpace", sinew_color_space_name(property->color_space));
    }
    if (!fits) {
        put_value(snw_tree_at(json, "rest"), property, rest);
    }
}

void snw_save_properties(snw_saver *saver) {
    const uint32_t count = sinew_rig_property_count(saver->rig);
    saver->pointers = SNW_NEW(&saver->arena, const char *, count);
    snw_branch *list = count ? snw_tree_at(saver->draft.root, "extras/sinew/properties") : NULL;
    for (uint32_t i = 0; saver->pointers && i < count; i++) {
        save_property(saver, i, snw_tree_at(list, "-"));
    }
    complete_cameras_and_lights(saver->draft.root);
}
