/* Gives each property a place in the file. A glTF pointer gets the objects that it names; any other path gets
 * a value in its node's extras. A list in the root's extras leads back from each place to its path. */
#include "io/gltf/read/pointers.h"
#include "io/gltf/write/save.h"

#include <float.h>
#include <stdio.h>

#define LIGHTS "/extensions/KHR_lights_punctual/lights"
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
        strstr(path, "/EXT_lights_") || path[strspn(path, plain)] || strlen(path) >= SNW_TREE_MAX_POINTER ||
        snw_tree_find(&saver->tree, "%s", path)) {
        return false;
    }
    const uint32_t index = object_index(path, family);
    if (strncmp(path, "/nodes/", strlen("/nodes/")) == 0) {
        return index < sinew_rig_node_count(saver->rig);
    }
    if (strncmp(path, "/cameras/", strlen("/cameras/")) == 0 &&
        snw_tree_find(&saver->tree, "/cameras/%u/%s", index,
                      strstr(path, "perspective") ? "orthographic" : "perspective")) {
        return false;
    }
    const bool names_its_parts =
        !strchr(family->pattern, '*') || (strstr(path, "Texture/extensions/") &&
                                          (!strstr(family->pattern, "*/*") || strstr(path, "_materials_")));
    return names_its_parts && index <= MAX_OBJECT_INDEX;
}

/* What the objects along a pointer need in order to be valid. */
static void furnish(snw_saver *saver, const char *pointer) {
    for (const char *slash = pointer; *slash;) {
        const char *token = slash + 1;
        const bool is_extension = ends_with(pointer, (size_t)(slash - pointer), "/extensions");
        slash = token + strcspn(token, "/");
        const int size = (int)(slash - pointer);
        if (is_extension) {
            snw_save_use_extension(saver, token, (size_t)(slash - token));
        } else if (ends_with(pointer, (size_t)size, "Texture")) {
            snw_tree_put(&saver->tree, "0", "%.*s/index", size, pointer);
            snw_tree_put(&saver->tree, NULL, "/textures/0");
        } else if (ends_with(pointer, (size_t)size, "/alphaCutoff")) {
            snw_tree_put(&saver->tree, "\"MASK\"", "%.*salphaMode", (int)(token - pointer), pointer);
        }
    }
}

static void complete_cameras_and_lights(snw_tree *tree) {
    const snw_branch *cameras = snw_tree_find(tree, "/cameras");
    for (uint32_t i = 0; cameras && i < cameras->count; i++) {
        if (snw_tree_find(tree, "/cameras/%u/orthographic", i)) {
            snw_tree_put(tree, "\"orthographic\"", "/cameras/%u/type", i);
            snw_tree_put(tree, "1", "/cameras/%u/orthographic/xmag", i);
            snw_tree_put(tree, "1", "/cameras/%u/orthographic/ymag", i);
            snw_tree_put(tree, "0", "/cameras/%u/orthographic/znear", i);
            snw_tree_put(tree, "1e30", "/cameras/%u/orthographic/zfar", i);
        } else {
            snw_tree_put(tree, "\"perspective\"", "/cameras/%u/type", i);
            snw_tree_put(tree, "0.8", "/cameras/%u/perspective/yfov", i);
            snw_tree_put(tree, "0.01", "/cameras/%u/perspective/znear", i);
        }
    }
    const snw_branch *lights = snw_tree_find(tree, LIGHTS);
    for (uint32_t i = 0; lights && i < lights->count; i++) {
        const bool is_spot = snw_tree_find(tree, LIGHTS "/%u/spot", i) != NULL;
        snw_tree_put(tree, is_spot ? "\"spot\"" : "\"point\"", LIGHTS "/%u/type", i);
        if (is_spot && snw_tree_find(tree, LIGHTS "/%u/spot/innerConeAngle", i)) {
            snw_tree_put(tree, "1.5707963", LIGHTS "/%u/spot/outerConeAngle", i); /* It must be the wider. */
        }
    }
}

static void emit_value(snw_emitter *json, const char *key, const sinew_property *property,
                       const float *value) {
    if (property->type == SINEW_VALUE_BOOL) {
        snw_emit_bool(json, key, value[0] != 0);
    } else if (property->width == 1) {
        snw_emit_float(json, key, value[0]);
    } else {
        snw_emit_floats(json, key, value, property->width);
    }
}

static const char *pointer_in_extras(snw_saver *saver, uint32_t node, uint32_t index) {
    char owner[24] = "";
    char pointer[SNW_TREE_MAX_POINTER];
    if (node != SINEW_NONE) {
        snprintf(owner, sizeof owner, "/nodes/%u", node);
    }
    snprintf(pointer, sizeof pointer, "%s/extras/sinew/property%u", owner, index);
    return snw_arena_string(&saver->arena, pointer);
}

static void save_property(snw_saver *saver, uint32_t index) {
    const sinew_property *property = sinew_rig_property(saver->rig, index);
    const bool is_native = can_exist(saver, property);
    const char *pointer = is_native ? property->path : pointer_in_extras(saver, property->node, index);
    float *rest = SNW_NEW(&saver->arena, float, property->width);
    if (!rest) {
        return;
    }
    saver->pointers[index] = pointer;
    sinew_pose_get_property(saver->rest, index, rest, NULL);
    float allowed[4] = {0};
    const bool fits = !is_native || make_allowed(pointer, rest, property->width, allowed);
    emit_value(snw_save_start(saver), NULL, property, fits ? rest : allowed);
    SNW_SAVE_PUT(saver, "%s", pointer);
    furnish(saver, pointer);

    snw_emitter *json = snw_save_start(saver);
    snw_emit_object(json, NULL);
    snw_emit_string(json, "path", property->path);
    snw_emit_string(json, "pointer", pointer);
    if (property->node != SINEW_NONE) {
        snw_emit_index(json, "node", property->node);
    }
    if (property->type == SINEW_VALUE_ROTATION) {
        snw_emit_bool(json, "rotation", true);
    }
    if (property->color_space != SINEW_COLOR_LINEAR_RGB) {
        snw_emit_string(json, "colorSpace", sinew_color_space_name(property->color_space));
    }
    if (!fits) {
        emit_value(json, "rest", property, rest);
    }
    snw_emit_end(json);
    SNW_SAVE_PUT(saver, "/extras/sinew/properties/%u", index);
}

void snw_save_properties(snw_saver *saver) {
    const uint32_t count = sinew_rig_property_count(saver->rig);
    saver->pointers = SNW_NEW(&saver->arena, const char *, count);
    for (uint32_t i = 0; saver->pointers && i < count; i++) {
        save_property(saver, i);
    }
    complete_cameras_and_lights(&saver->tree);
}
