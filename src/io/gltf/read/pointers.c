#include "io/gltf/read/pointers.h"

#include <float.h>
#include <math.h>

#define MATERIAL "/materials/#/extensions/"
#define TRANSFORM "/extensions/KHR_texture_transform/"
#define LIGHT "/extensions/KHR_lights_punctual/lights/#/"

/* FLT_MAX stands for a default of infinity, since every value in a pose is finite. */
static const snw_family families[] = {
    {"/nodes/#/extensions/KHR_node_visibility/visible", 1, true, {1}, SINEW_VALUE_BOOL},
    {"/nodes/#/extensions/KHR_node_selectability/selectable", 1, true, {1}, SINEW_VALUE_BOOL},
    {"/nodes/#/extensions/KHR_node_hoverability/hoverable", 1, true, {1}, SINEW_VALUE_BOOL},
    {"/cameras/#/perspective/aspectRatio", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/perspective/yfov", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/perspective/znear", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/perspective/zfar", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/orthographic/xmag", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/orthographic/ymag", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/orthographic/znear", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/cameras/#/orthographic/zfar", 1, false, {0}, SINEW_VALUE_FLOAT},
    {"/materials/#/alphaCutoff", 1, true, {0.5F}, SINEW_VALUE_FLOAT},
    {"/materials/#/emissiveFactor", 3, true, {0, 0, 0}, SINEW_VALUE_FLOAT},
    {"/materials/#/normalTexture/scale", 1, true, {1}, SINEW_VALUE_FLOAT},
    {"/materials/#/occlusionTexture/strength", 1, true, {1}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/baseColorFactor", 4, true, {1, 1, 1, 1}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/metallicFactor", 1, true, {1}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/roughnessFactor", 1, true, {1}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_anisotropy/anisotropyStrength", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_anisotropy/anisotropyRotation", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_clearcoat/clearcoatFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_clearcoat/clearcoatRoughnessFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_clearcoat/clearcoatNormalTexture/scale", 1, true, {1}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_diffuse_transmission/diffuseTransmissionFactor",
     1,
     true,
     {0},
     SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_diffuse_transmission/diffuseTransmissionColorFactor",
     3,
     true,
     {1, 1, 1},
     SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_dispersion/dispersion", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_emissive_strength/emissiveStrength", 1, true, {1}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_ior/ior", 1, true, {1.5F}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_iridescence/iridescenceFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_iridescence/iridescenceIor", 1, true, {1.3F}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_iridescence/iridescenceThicknessMinimum", 1, true, {100}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_iridescence/iridescenceThicknessMaximum", 1, true, {400}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_sheen/sheenColorFactor", 3, true, {0, 0, 0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_sheen/sheenRoughnessFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_specular/specularFactor", 1, true, {1}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_specular/specularColorFactor", 3, true, {1, 1, 1}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_transmission/transmissionFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_volume/thicknessFactor", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_volume/attenuationDistance", 1, true, {FLT_MAX}, SINEW_VALUE_FLOAT},
    {MATERIAL "KHR_materials_volume/attenuationColor", 3, true, {1, 1, 1}, SINEW_VALUE_FLOAT},
    {MATERIAL "ADOBE_materials_clearcoat_specular/clearcoatIor", 1, true, {1.5F}, SINEW_VALUE_FLOAT},
    {MATERIAL "ADOBE_materials_clearcoat_specular/clearcoatSpecularFactor", 1, true, {1}, SINEW_VALUE_FLOAT},
    {MATERIAL "ADOBE_materials_clearcoat_tint/clearcoatTintFactor", 3, true, {1, 1, 1}, SINEW_VALUE_FLOAT},
    {"/materials/#/*" TRANSFORM "offset", 2, true, {0, 0}, SINEW_VALUE_FLOAT},
    {"/materials/#/*" TRANSFORM "rotation", 1, true, {0}, SINEW_VALUE_FLOAT},
    {"/materials/#/*" TRANSFORM "scale", 2, true, {1, 1}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/*" TRANSFORM "offset", 2, true, {0, 0}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/*" TRANSFORM "rotation", 1, true, {0}, SINEW_VALUE_FLOAT},
    {"/materials/#/pbrMetallicRoughness/*" TRANSFORM "scale", 2, true, {1, 1}, SINEW_VALUE_FLOAT},
    {MATERIAL "*/*" TRANSFORM "offset", 2, true, {0, 0}, SINEW_VALUE_FLOAT},
    {MATERIAL "*/*" TRANSFORM "rotation", 1, true, {0}, SINEW_VALUE_FLOAT},
    {MATERIAL "*/*" TRANSFORM "scale", 2, true, {1, 1}, SINEW_VALUE_FLOAT},
    {LIGHT "color", 3, true, {1, 1, 1}, SINEW_VALUE_FLOAT},
    {LIGHT "intensity", 1, true, {1}, SINEW_VALUE_FLOAT},
    {LIGHT "range", 1, true, {FLT_MAX}, SINEW_VALUE_FLOAT},
    {LIGHT "spot/innerConeAngle", 1, true, {0}, SINEW_VALUE_FLOAT},
    {LIGHT "spot/outerConeAngle", 1, true, {0.785398163F}, SINEW_VALUE_FLOAT},
    {"/nodes/#/extensions/EXT_lights_ies/multiplier", 1, true, {1}, SINEW_VALUE_FLOAT},
    {"/nodes/#/extensions/EXT_lights_ies/color", 3, true, {1, 1, 1}, SINEW_VALUE_FLOAT},
    {"/extensions/EXT_lights_image_based/lights/#/intensity", 1, true, {1}, SINEW_VALUE_FLOAT},
    {"/extensions/EXT_lights_image_based/lights/#/rotation", 4, true, {0, 0, 0, 1}, SINEW_VALUE_ROTATION},
};

static bool matches(const char *pattern, const char *pointer) {
    for (; *pattern; pattern++) {
        if (*pattern == '#' || *pattern == '*') {
            const size_t size = strcspn(pointer, "/");
            if (*pattern == '#' && snw_json_token_index(pointer, size) == SINEW_NONE) {
                return false;
            }
            pointer += size;
        } else if (*pattern != *pointer++) {
            return false;
        }
    }
    return !*pointer;
}

const snw_family *snw_find_family(const char *pointer) {
    for (size_t i = 0; i < SNW_COUNT_OF(families); i++) {
        if (matches(families[i].pattern, pointer)) {
            return &families[i];
        }
    }
    return NULL;
}

uint32_t snw_node_path(const char *name) {
    static const char *const names[] = {"translation", "rotation", "scale", "weights"};
    for (uint32_t i = 0; i < SNW_COUNT_OF(names); i++) {
        if (name[0] == names[i][0] && strcmp(name, names[i]) == 0) {
            return i;
        }
    }
    return SINEW_NONE;
}

/* The node of a pointer that starts with "/nodes/i/", and what follows that; or SINEW_NONE. */
static uint32_t find_node(const snw_document *document, const char *pointer, const char **rest) {
    static const char prefix[] = "/nodes/";
    if (strncmp(pointer, prefix, sizeof prefix - 1) != 0) {
        return SINEW_NONE;
    }
    const char *token = pointer + sizeof prefix - 1;
    const size_t size = strcspn(token, "/");
    const uint32_t node = snw_json_token_index(token, size);
    *rest = token + size + 1;
    return token[size] && node < document->counts[SNW_NODES] ? node : SINEW_NONE;
}

static bool target_node(const snw_node *node, const char *rest, snw_channel *channel) {
    static const char weights[] = "weights/";
    if (strncmp(rest, weights, sizeof weights - 1) == 0) {
        rest += sizeof weights - 1;
        channel->path = SINEW_PATH_ONE_WEIGHT;
        channel->index = snw_json_token_index(rest, strlen(rest));
        return channel->index < node->target_count;
    }
    const uint32_t path = snw_node_path(rest);
    if (path == SINEW_NONE || (path == SINEW_PATH_WEIGHTS && !node->target_count)) {
        return false;
    }
    channel->path = (sinew_path)path;
    return true;
}

static snw_json follow(snw_document *document, const char *pointer, size_t size) {
    return snw_json_follow(&document->lookup, &document->arena, document->json, pointer, size);
}

static snw_property describe(snw_document *document, const char *pointer, uint32_t node) {
    snw_property property = {.pointer = pointer,
                             .family = snw_find_family(pointer),
                             .value = follow(document, pointer, strlen(pointer)),
                             .node = node};
    const bool written = snw_json_exists(property.value);
    if (property.family) {
        const snw_json owner = follow(document, pointer, (size_t)(strrchr(pointer, '/') - pointer));
        property.width = property.family->width;
        property.resolved =
            written || (property.family->has_default && snw_json_type_of(owner) == SNW_JSON_OBJECT);
    } else {
        property.resolved = written && strstr(pointer, "/extras") != NULL;
    }
    return property;
}

/* SINEW_NONE if the arena failed. */
static uint32_t find_or_add_property(snw_document *document, const char *pointer, uint32_t node) {
    const size_t count = document->property_indices.count;
    snw_property *properties = snw_arena_grow(&document->arena, document->properties, count,
                                              &document->property_capacity, sizeof *properties);
    if (!properties) {
        return SINEW_NONE;
    }
    document->properties = properties;
    const uint32_t index =
        snw_map_add(&document->property_indices, &document->arena, pointer, strlen(pointer), (uint32_t)count);
    if (index == count) {
        properties[index] = describe(document, pointer, node);
    }
    return index;
}

void snw_resolve_pointer(snw_document *document, const snw_json_path *where, snw_channel *channel) {
    const char *rest = "";
    channel->node = find_node(document, channel->pointer, &rest);
    if (channel->node != SINEW_NONE && target_node(&document->nodes[channel->node], rest, channel)) {
        channel->has_target = true;
        if (document->nodes[channel->node].matrix.values &&
            (channel->path == SINEW_PATH_ROTATION || channel->path == SINEW_PATH_SCALE)) {
            snw_report(document, SNW_POINTER_UNRESOLVED, where,
                       "node %" PRIu32 " has a matrix, so it has no %s to animate", channel->node, rest);
        }
        return;
    }
    channel->path = SINEW_PATH_PROPERTY;
    channel->index = find_or_add_property(document, channel->pointer, channel->node);
    channel->has_target = channel->index != SINEW_NONE;
    if (channel->has_target && !document->properties[channel->index].resolved) {
        snw_report(document, SNW_POINTER_UNRESOLVED, where, "\"%s\" names nothing that can be animated",
                   channel->pointer);
    }
}

sinew_value_type snw_property_type(const snw_property *property) {
    if (property->family) {
        return property->family->type;
    }
    const bool is_bool = snw_json_type_of(property->value) == SNW_JSON_BOOL && property->width <= 1;
    return is_bool ? SINEW_VALUE_BOOL : SINEW_VALUE_FLOAT;
}

static void read_rest_value(snw_json value, float *rest) {
    const float number = (float)snw_json_number(value);
    if (snw_json_type_of(value) == SNW_JSON_BOOL) {
        *rest = snw_json_is_true(value) ? 1 : 0;
    } else if (snw_json_type_of(value) == SNW_JSON_NUMBER) {
        *rest = fminf(fmaxf(number, -FLT_MAX), FLT_MAX);
    }
}

void snw_property_rest(const snw_property *property, float *rest) {
    for (uint32_t i = 0; i < property->width; i++) {
        rest[i] = property->family ? property->family->rest[i] : 0;
    }
    if (snw_property_type(property) == SINEW_VALUE_BOOL &&
        snw_json_type_of(property->value) != SNW_JSON_BOOL) {
        return;
    }
    if (property->width == 1) {
        read_rest_value(property->value, rest);
    }
    if (snw_json_count(property->value) == property->width) {
        for (snw_json_cursor item = snw_json_items(property->value); snw_json_next_item(&item);) {
            read_rest_value(item.value, rest++);
        }
    }
}
