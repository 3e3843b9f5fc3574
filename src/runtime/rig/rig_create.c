/* Checks a description of a rig, and lays out its poses. */
#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"
#include "runtime/math/decompose.h"
#include "runtime/math/rotations.h"
#include "runtime/rig/rig.h"

#include <string.h>

/* Keeps every offset into a pose, in bytes, within 31 bits; and a crowd's scratch memory, which takes some 70
 * bytes for each, within a size_t. */
#define MAX_POSE_FLOATS (SIZE_MAX > UINT32_MAX ? 1U << 28 : 1U << 24)

static bool is_finite(const float *values, size_t count) {
    return !values || snw_first_non_finite(values, count) == count;
}

static bool has_finite_parts(const float *matrix) {
    sinew_transform parts;
    float shear[12];
    const bool is_plain = snw_decompose(matrix, &parts, shear);
    return is_finite(parts.scale, 3) && (is_plain || is_finite(shear, 12));
}

static bool is_nearly(const snw_affine *a, const snw_affine *b) {
    const double size = snw_affine_max_scale(b);
    for (int column = 0; column < 4; column++) {
        const snw_vec3 wanted = snw_affine_column(b, column);
        if (snw_vec3_distance(snw_affine_column(a, column), wanted) >
            1e-4 * fmax(size, snw_vec3_length(wanted))) {
            return false;
        }
    }
    return true;
}

/* Importers often pass both forms, with the three at their defaults or saying what the matrix does. */
static bool contradicts_matrix(const sinew_node *node) {
    snw_trs local = {.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}};
    if (node->translation) {
        snw_vec3_store(SNW_VEC3(node->translation), local.translation);
    }
    if (node->rotation) {
        snw_quat_store(snw_quat_normalised(SNW_QUAT(node->rotation)), local.rotation);
    }
    if (node->scale) {
        snw_vec3_store(SNW_VEC3(node->scale), local.scale);
    }
    const snw_affine composed = snw_affine_from_trs(local.translation, local.rotation, local.scale);
    const snw_affine matrix = snw_affine_from_columns(node->matrix);
    return !is_nearly(&composed, &SNW_AFFINE_IDENTITY) && !is_nearly(&composed, &matrix);
}

static const char *node_fault(const sinew_node *node, uint32_t node_count) {
    if (node->parent != SINEW_NONE && node->parent >= node_count) {
        return "its parent does not exist";
    }
    const bool finite = is_finite(node->translation, 3) && is_finite(node->rotation, 4) &&
                        is_finite(node->scale, 3) && is_finite(node->matrix, 16) &&
                        is_finite(node->weights, node->weight_count);
    if (!finite) {
        return "a rest value is not finite";
    }
    if (node->matrix && contradicts_matrix(node)) {
        return "its matrix contradicts its translation, rotation and scale; give one form or the other";
    }
    return node->matrix && !has_finite_parts(node->matrix)
               ? "its matrix has a scale or a shear too large for a float"
               : NULL;
}

static const char *property_fault(const sinew_property *property, uint32_t node_count) {
    if (property->node != SINEW_NONE && property->node >= node_count) {
        return "its node does not exist";
    }
    const bool fits = (property->type == SINEW_VALUE_FLOAT && property->width > 0) ||
                      (property->type == SINEW_VALUE_ROTATION && property->width == 4) ||
                      (property->type == SINEW_VALUE_BOOL && property->width == 1);
    if (!fits) {
        return "its width does not suit its type";
    }
    if (!sinew_color_space_name(property->color_space)) {
        return "there is no such colour space";
    }
    return is_finite(property->rest, property->width) ? NULL : "its rest value is not finite";
}

static sinew_status check(const sinew_rig_desc *desc, sinew_error *error) {
    uint64_t floats = 10 * (uint64_t)desc->node_count;
    for (uint32_t i = 0; i < desc->node_count; i++) {
        const char *fault = node_fault(&desc->nodes[i], desc->node_count);
        if (fault) {
            snw_error_set(error, SINEW_ERROR_INVALID, "node %u: %s", i, fault);
            snw_error_point(error, "/nodes/%u", i);
            return SINEW_ERROR_INVALID;
        }
        floats += desc->nodes[i].weight_count;
    }
    for (uint32_t i = 0; i < desc->property_count; i++) {
        const char *fault = property_fault(&desc->properties[i], desc->node_count);
        if (fault) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "property %u: %s", i, fault);
        }
        floats += desc->properties[i].width;
    }
    if (floats > MAX_POSE_FLOATS) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "a pose would hold more than %u numbers", MAX_POSE_FLOATS);
    }
    return SINEW_OK;
}

static const float *copy_floats(snw_arena *arena, const float *values, size_t count) {
    return values ? SNW_COPY(arena, float, values, count) : NULL;
}

static sinew_status copy_desc(sinew_rig *rig, const sinew_rig_desc *desc, sinew_error *error) {
    snw_arena *arena = &rig->arena;
    sinew_node *nodes = SNW_COPY(arena, sinew_node, desc->nodes, desc->node_count);
    sinew_property *properties = SNW_COPY(arena, sinew_property, desc->properties, desc->property_count);
    rig->layout = SNW_NEW(arena, snw_rig_node, desc->node_count);
    rig->property_offsets = SNW_NEW(arena, uint32_t, desc->property_count);
    if (!nodes || !properties || !rig->layout || !rig->property_offsets) {
        return snw_arena_failure(arena, error);
    }
    rig->nodes = nodes;
    rig->node_count = desc->node_count;
    rig->properties = properties;
    rig->property_count = desc->property_count;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        sinew_node *node = &nodes[i];
        node->name = snw_arena_string(arena, node->name);
        node->translation = copy_floats(arena, node->translation, 3);
        node->rotation = copy_floats(arena, node->rotation, 4);
        node->scale = copy_floats(arena, node->scale, 3);
        node->matrix = copy_floats(arena, node->matrix, 16);
        node->weights = copy_floats(arena, node->weights, node->weight_count);
        if (node->name && *node->name) {
            const uint32_t first = snw_map_add(&rig->names, arena, node->name, strlen(node->name), i);
            if (first < i) {
                rig->layout[first].has_namesake = true;
            }
        }
    }
    for (uint32_t i = 0; i < rig->property_count; i++) {
        properties[i].path = snw_arena_string(arena, properties[i].path);
        properties[i].rest = copy_floats(arena, properties[i].rest, properties[i].width);
    }
    return snw_arena_status(arena, error);
}

static sinew_status find_parent(const sinew_rig *rig, sinew_node *node, sinew_error *error) {
    if (node->parent != 0 && node->parent != SINEW_NONE) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID,
                        "its parent is given by index, and this rig gives parents by name");
    }
    node->parent = sinew_rig_find_node(rig, node->parent_name);
    if (node->parent_name && node->parent == SINEW_NONE) {
        return snw_rig_fail_unknown_node(rig, node->parent_name, SINEW_ERROR_INVALID, error);
    }
    if (node->parent_name && rig->layout[node->parent].has_namesake) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "several nodes have its parent's name, \"%s\"",
                        node->parent_name);
    }
    node->parent_name = NULL;
    return SINEW_OK;
}

static sinew_status find_parents(sinew_rig *rig, sinew_error *error) {
    bool has_names = false;
    bool has_indices = false;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        has_names |= rig->nodes[i].parent_name != NULL;
        has_indices |= rig->nodes[i].parent != 0;
    }
    for (uint32_t i = 0; (has_names || !has_indices) && i < rig->node_count; i++) {
        sinew_error cause;
        if (find_parent(rig, (sinew_node *)&rig->nodes[i], &cause) != SINEW_OK) {
            snw_error_set(error, SINEW_ERROR_INVALID, "node %u: %s", i, cause.message);
            snw_error_point(error, "/nodes/%u", i);
            return SINEW_ERROR_INVALID;
        }
    }
    return SINEW_OK;
}

static sinew_status index_properties(sinew_rig *rig, sinew_error *error) {
    snw_arena *arena = &rig->arena;
    uint32_t *key = SNW_NEW(arena, uint32_t, 2 * (size_t)rig->property_count);
    for (uint32_t i = 0; key && i < rig->property_count; i++, key += 2) {
        const sinew_property *property = &rig->properties[i];
        key[0] = snw_map_add(&rig->paths, arena, property->path, strlen(property->path), i);
        key[1] = property->node;
        snw_map_add(&rig->node_paths, arena, key, 2 * sizeof *key, i);
    }
    return snw_arena_status(arena, error);
}

static sinew_status order_by_depth(sinew_rig *rig, snw_arena *temporary, sinew_error *error) {
    uint32_t *parents = SNW_NEW(temporary, uint32_t, rig->node_count);
    uint32_t *depths = SNW_NEW(temporary, uint32_t, rig->node_count);
    uint64_t *by_depth = SNW_NEW(temporary, uint64_t, rig->node_count);
    rig->parents_first = SNW_NEW(&rig->arena, uint32_t, rig->node_count);
    if (!parents || !depths || !by_depth || !rig->parents_first) {
        return SNW_OUT_OF_MEMORY(error);
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        parents[i] = rig->nodes[i].parent;
    }
    const uint32_t looped = snw_find_depths(parents, rig->node_count, depths);
    if (looped < rig->node_count) {
        snw_error_set(error, SINEW_ERROR_INVALID, "node %u is its own ancestor", looped);
        snw_error_point(error, "/nodes/%u", looped);
        return SINEW_ERROR_INVALID;
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        by_depth[i] = snw_sort_key(depths[i], i);
    }
    snw_sort(by_depth, rig->node_count);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        rig->parents_first[i] = (uint32_t)by_depth[i];
    }
    return SINEW_OK;
}

static sinew_status assign_slots(sinew_rig *rig, snw_arena *temporary, sinew_error *error) {
    uint64_t *order = SNW_NEW(temporary, uint64_t, rig->node_count);
    if (!order) {
        return snw_arena_failure(temporary, error);
    }
    for (uint32_t i = 0; i < rig->node_count; i++) {
        order[i] = snw_sort_key(~rig->nodes[i].activity, i);
    }
    snw_sort(order, rig->node_count);
    for (uint32_t slot = 0; slot < rig->node_count; slot++) {
        rig->layout[(uint32_t)order[slot]].slot = slot;
    }
    return SINEW_OK;
}

static uint32_t whole_rows(uint32_t count) {
    return (uint32_t)snw_round_up(count, SNW_ROW);
}

typedef enum region {
    ROTATIONS,
    FLOATS,
    HSL,
    OKLCH,
    BOOLEANS
} region;

static region region_of(const sinew_property *property) {
    if (property->type != SINEW_VALUE_FLOAT) {
        return property->type == SINEW_VALUE_ROTATION ? ROTATIONS : BOOLEANS;
    }
    if (property->width == 3 || property->width == 4) {
        return property->color_space == SINEW_COLOR_HSL     ? HSL
               : property->color_space == SINEW_COLOR_OKLCH ? OKLCH
                                                            : FLOATS;
    }
    return FLOATS;
}

/* Gives a region's properties their offsets, after its first `used` slots or floats. Returns where it ends.
 */
static uint32_t lay_out_properties(sinew_rig *rig, region which, uint32_t start, uint32_t used) {
    const bool has_blocks = which != FLOATS && which != BOOLEANS;
    for (uint32_t i = 0; i < rig->property_count; i++) {
        if (region_of(&rig->properties[i]) == which) {
            rig->property_offsets[i] = start + (has_blocks ? snw_slot_offset(used, 4) : used);
            used += has_blocks ? 1 : rig->properties[i].width;
        }
    }
    return start + (has_blocks ? 4 : 1) * whole_rows(used);
}

static void lay_out_regions(sinew_rig *rig) {
    rig->translations = lay_out_properties(rig, ROTATIONS, 0, rig->node_count);
    rig->scales = rig->translations + 3 * whole_rows(rig->node_count);
    rig->floats = rig->scales + 3 * whole_rows(rig->node_count);
    uint32_t weights = 0;
    for (uint32_t i = 0; i < rig->node_count; i++) {
        rig->layout[i].weights = rig->floats + weights;
        weights += rig->nodes[i].weight_count;
    }
    rig->hsl = lay_out_properties(rig, FLOATS, rig->floats, weights);
    rig->oklch = lay_out_properties(rig, HSL, rig->hsl, 0);
    rig->booleans = lay_out_properties(rig, OKLCH, rig->oklch, 0);
    rig->pose_size = lay_out_properties(rig, BOOLEANS, rig->booleans, 0);
}

static void set_rest(sinew_rig *rig, sinew_path path, uint32_t node, uint32_t index, const float *value) {
    snw_location location;
    if (value && snw_rig_locate(rig, path, node, index, &location)) {
        snw_location_write(location, rig->rest, value);
    }
}

static sinew_status fill_rest(sinew_rig *rig, sinew_error *error) {
    rig->rest = snw_arena_floats(&rig->arena, rig->pose_size);
    if (!rig->rest) {
        return snw_arena_failure(&rig->arena, error);
    }
    snw_rig_write_identity(rig, rig->rest);
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const sinew_node *node = &rig->nodes[i];
        sinew_transform parts;
        float shear[12];
        if (node->matrix && !snw_decompose(node->matrix, &parts, shear)) {
            rig->layout[i].shear = SNW_COPY(&rig->arena, float, shear, 12);
        }
        set_rest(rig, SINEW_PATH_TRANSLATION, i, 0, node->matrix ? parts.translation : node->translation);
        set_rest(rig, SINEW_PATH_ROTATION, i, 0, node->matrix ? parts.rotation : node->rotation);
        set_rest(rig, SINEW_PATH_SCALE, i, 0, node->matrix ? parts.scale : node->scale);
        set_rest(rig, SINEW_PATH_WEIGHTS, i, 0, node->weights);
    }
    for (uint32_t i = 0; i < rig->property_count; i++) {
        set_rest(rig, SINEW_PATH_PROPERTY, SINEW_NONE, i, rig->properties[i].rest);
    }
    return snw_arena_status(&rig->arena, error);
}

static sinew_status build(sinew_rig *rig, const sinew_rig_desc *desc, snw_arena *temporary,
                          sinew_error *error) {
    SNW_TRY(sinew_simd_resolve(desc->simd, &rig->simd, error));
    rig->reproducible = desc->reproducible;
    rig->simd = desc->reproducible ? snw_without_fusing(rig->simd) : rig->simd;
    rig->hierarchy_batch = snw_wide_lanes(rig->simd) > SNW_BATCH ? 2 * SNW_BATCH : SNW_BATCH;
    SNW_TRY(copy_desc(rig, desc, error));
    SNW_TRY(find_parents(rig, error));
    SNW_TRY(index_properties(rig, error));
    SNW_TRY(order_by_depth(rig, temporary, error));
    SNW_TRY(snw_rig_assign_ids(rig, temporary, error));
    SNW_TRY(assign_slots(rig, temporary, error));
    lay_out_regions(rig);
    SNW_TRY(fill_rest(rig, error));
    return snw_hierarchy_plan(rig, &(snw_hierarchy_desc){.count = rig->node_count}, &rig->arena, &rig->world,
                              error);
}

sinew_status sinew_rig_create(const sinew_rig_desc *desc, sinew_rig **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(desc, error);
    SNW_REQUIRE_ARRAY(desc->nodes, desc->node_count, error);
    SNW_REQUIRE_ARRAY(desc->properties, desc->property_count, error);
    SNW_TRY(check(desc, error));
    sinew_rig *rig = snw_object_create(desc->allocator, sizeof *rig);
    if (!rig) {
        return SNW_OUT_OF_MEMORY(error);
    }
    snw_arena temporary = snw_arena_make_temporary(desc->allocator);
    const sinew_status status = build(rig, desc, &temporary, error);
    snw_arena_free(&temporary);
    *out = snw_object_finish(rig, status);
    return status;
}
