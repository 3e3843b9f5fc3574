/* What a rig answers once it is built. */
#include "runtime/rig/rig.h"

#include "runtime/base/nearest.h"
#include "runtime/base/object.h"
#include "runtime/math/quaternion.h"

#include <string.h>

void sinew_rig_destroy(sinew_rig *rig) {
    snw_object_release(rig);
}

uint32_t sinew_rig_node_count(const sinew_rig *rig) {
    return rig ? rig->node_count : 0;
}

const sinew_node *sinew_rig_node(const sinew_rig *rig, uint32_t node) {
    return rig && node < rig->node_count ? &rig->nodes[node] : NULL;
}

uint32_t sinew_rig_find_node(const sinew_rig *rig, const char *name) {
    return rig && name ? snw_map_find(&rig->names, name, strlen(name)) : SINEW_NONE;
}

uint32_t sinew_rig_property_count(const sinew_rig *rig) {
    return rig ? rig->property_count : 0;
}

const sinew_property *sinew_rig_property(const sinew_rig *rig, uint32_t property) {
    return rig && property < rig->property_count ? &rig->properties[property] : NULL;
}

uint32_t sinew_rig_find_property(const sinew_rig *rig, uint32_t node, const char *path) {
    const uint32_t first = rig && path ? snw_map_find(&rig->paths, path, strlen(path)) : SINEW_NONE;
    if (node == SINEW_NONE || first == SINEW_NONE) {
        return first;
    }
    const uint32_t key[2] = {first, node};
    return snw_map_find(&rig->node_paths, key, sizeof key);
}

void snw_rig_write_identity(const sinew_rig *rig, float *values) {
    for (uint32_t slot = 0; slot < rig->translations / 4; slot++) {
        values[snw_slot_offset(slot, 4) + 3 * SNW_ROW] = 1;
    }
    for (uint32_t i = rig->scales; i < rig->floats; i++) {
        values[i] = 1;
    }
}

bool snw_rig_locate(const sinew_rig *rig, sinew_path path, uint32_t node, uint32_t index, snw_location *out) {
    if (path == SINEW_PATH_PROPERTY) {
        if (index >= rig->property_count) {
            return false;
        }
        const sinew_property *property = &rig->properties[index];
        const uint32_t offset = rig->property_offsets[index];
        const bool is_in_block = offset < rig->floats || (offset >= rig->hsl && offset < rig->booleans);
        *out = (snw_location){offset, is_in_block ? SNW_ROW : 1, property->width, property->type};
        return true;
    }
    if (node >= rig->node_count) {
        return false;
    }
    const snw_rig_node *layout = &rig->layout[node];
    const uint32_t weight_count = rig->nodes[node].weight_count;
    switch (path) {
    case SINEW_PATH_TRANSLATION:
        *out = (snw_location){rig->translations + snw_slot_offset(layout->slot, 3), SNW_ROW, 3,
                              SINEW_VALUE_FLOAT};
        return true;
    case SINEW_PATH_ROTATION:
        *out = (snw_location){snw_slot_offset(layout->slot, 4), SNW_ROW, 4, SINEW_VALUE_ROTATION};
        return true;
    case SINEW_PATH_SCALE:
        *out = (snw_location){rig->scales + snw_slot_offset(layout->slot, 3), SNW_ROW, 3, SINEW_VALUE_FLOAT};
        return true;
    case SINEW_PATH_WEIGHTS:
        *out = (snw_location){layout->weights, 1, weight_count, SINEW_VALUE_FLOAT};
        return true;
    case SINEW_PATH_ONE_WEIGHT:
        *out = (snw_location){layout->weights + index, 1, 1, SINEW_VALUE_FLOAT};
        return index < weight_count;
    default:
        return false;
    }
}

const char *snw_node_path_name(sinew_path path) {
    static const char names[][12] = {"translation", "rotation", "scale", "weights", "weights"};
    return names[path];
}

sinew_channel snw_rig_channel(const sinew_rig *rig, sinew_path path, uint32_t node, uint32_t index) {
    const bool is_property = path == SINEW_PATH_PROPERTY;
    const uint32_t owner = is_property ? rig->properties[index].node : node;
    const char *name = is_property ? rig->properties[index].path : snw_node_path_name(path);
    snw_location location = {0};
    snw_rig_locate(rig, path, node, index, &location);
    return (sinew_channel){sinew_rig_target_id(rig, owner), name, path, owner, index, location.width};
}

sinew_status snw_rig_fail_unknown_node(const sinew_rig *rig, const char *name, sinew_status status,
                                       sinew_error *error) {
    snw_nearest nearest = {.wanted = name};
    for (uint32_t i = 0; i < rig->node_count; i++) {
        snw_nearest_offer(&nearest, rig->nodes[i].name);
    }
    return snw_fail_unknown(error, status, "node", &nearest);
}

void snw_location_write(snw_location location, float *values, const float *value) {
    float *to = values + location.offset;
    if (location.type == SINEW_VALUE_ROTATION) {
        float unit[4];
        snw_quat_unit(value, unit);
        for (size_t c = 0; c < 4; c++) {
            unit[c] = fabsf(unit[c]) < SNW_TINY_COMPONENT && unit[c] != 0 ? 0 : unit[c];
        }
        for (size_t c = 0; c < 4; c++) {
            to[c * location.stride] = unit[c];
        }
        return;
    }
    for (size_t c = 0; c < location.width; c++) {
        to[c * location.stride] = location.type == SINEW_VALUE_BOOL ? (float)(value[c] != 0) : value[c];
    }
}

void snw_location_read(snw_location location, const float *values, float *value) {
    for (size_t c = 0; c < location.width; c++) {
        value[c] = values[location.offset + c * location.stride];
    }
}
