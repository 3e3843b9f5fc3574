/* Checks and copies a mesh. */
#include "runtime/deform/mesh.h"

#include "runtime/base/error.h"
#include "runtime/base/object.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"

#include <math.h>
#include <string.h>

/* Far above glTF's 65,536, and small enough to stage a matrix for each. */
enum {
    MOST_JOINTS = 1 << 20,
    MOST_NUMBERS = 1 << 28
};

static bool is_finite(const float *values, size_t count) {
    return !values || snw_first_non_finite(values, count) == count;
}

static bool all_below(const uint32_t *values, size_t count, uint32_t bound) {
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = values[i] > highest ? values[i] : highest;
    }
    return count == 0 || highest < bound;
}

static const char *target_fault(const sinew_morph_target *target, uint32_t vertex_count) {
    for (uint32_t i = 0; target->vertices && i < target->count; i++) {
        if (target->vertices[i] >= vertex_count || (i && target->vertices[i] <= target->vertices[i - 1])) {
            return target->vertices[i] >= vertex_count ? "a morph target moves vertices that do not exist"
                                                       : "a morph target's vertices are not in rising order";
        }
    }
    const size_t floats = 3 * (size_t)snw_target_size(target, vertex_count);
    return is_finite(target->positions, floats) && is_finite(target->normals, floats) &&
                   is_finite(target->tangents, floats)
               ? NULL
               : "a morph target has a number that is not finite";
}

static const char *primitive_fault(const sinew_primitive *primitive, uint32_t target_count) {
    const size_t count = primitive->vertex_count;
    if ((uint64_t)count * (primitive->influence_count + (uint64_t)4) > MOST_NUMBERS) {
        return "it has too many vertices or influences";
    }
    if (count && !primitive->positions) {
        return "`positions` is NULL";
    }
    if (count && primitive->influence_count && !(primitive->joints && primitive->weights)) {
        return primitive->joints ? "`weights` is NULL" : "`joints` is NULL";
    }
    if (count && !primitive->influence_count && primitive->joints) {
        return "it has joints, but its `influence_count` is 0";
    }
    if (!is_finite(primitive->positions, 3 * count) || !is_finite(primitive->normals, 3 * count) ||
        !is_finite(primitive->tangents, 4 * count) ||
        !is_finite(primitive->weights, primitive->influence_count * count)) {
        return "a vertex has a number that is not finite";
    }
    if (!all_below(primitive->joints, primitive->influence_count * count, MOST_JOINTS)) {
        return "a joint's index is over a million";
    }
    if (primitive->indices &&
        !all_below(primitive->indices, primitive->index_count, primitive->vertex_count)) {
        return "an index is past its vertices";
    }
    const char *fault = (unsigned)primitive->topology > SINEW_POINTS ? "there is no such topology" : NULL;
    for (uint32_t i = 0; !fault && primitive->targets && i < target_count; i++) {
        fault = target_fault(&primitive->targets[i], primitive->vertex_count);
    }
    return fault;
}

static const void *copy_numbers(snw_arena *arena, const void *numbers, size_t count) {
    return numbers ? snw_arena_copy(arena, numbers, count, sizeof(float)) : NULL;
}

/* Heaviest first and summing to 1. Doing it again changes nothing, so a stored mesh comes back the same. */
static void normalise_influences(const uint32_t *joints, const float *weights, size_t count, uint64_t *order,
                                 uint32_t *out_joints, float *out_weights) {
    double total = 0;
    size_t used = 0;
    bool falls = true;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] > 0) {
            uint32_t bits;
            memcpy(&bits, &weights[i], sizeof bits);
            order[used] = snw_sort_key(~bits, (uint32_t)i);
            falls &= used == 0 || order[used - 1] < order[used];
            total += weights[i];
            used++;
        }
    }
    if (!falls) {
        snw_sort(order, used);
    }
    const double factor = fabs(total - 1) > 2e-7 && used ? 1 / total : 1;
    for (size_t i = 0; i < used; i++) {
        out_weights[i] =
            fmaxf((float)(weights[(uint32_t)order[i]] * factor), FLT_MIN); /* Still an influence. */
        out_joints[i] = joints[(uint32_t)order[i]];
    }
}

static void copy_influences(snw_arena *arena, sinew_primitive *primitive) {
    const size_t given = primitive->influence_count;
    size_t most = 0;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        size_t used = 0;
        for (size_t i = 0; i < given; i++) {
            used += primitive->weights[v * given + i] > 0;
        }
        most = used > most ? used : most;
    }
    uint64_t *order = most ? SNW_NEW(arena, uint64_t, most) : NULL;
    uint32_t *joints = most ? SNW_NEW(arena, uint32_t, most * primitive->vertex_count) : NULL;
    float *weights = most ? SNW_NEW(arena, float, most * primitive->vertex_count) : NULL;
    for (size_t v = 0; order && joints && weights && v < primitive->vertex_count; v++) {
        normalise_influences(primitive->joints + v * given, primitive->weights + v * given, given, order,
                             joints + v * most, weights + v * most);
    }
    primitive->influence_count = (uint32_t)most;
    primitive->joints = joints;
    primitive->weights = weights;
}

static void copy_primitive(snw_arena *arena, sinew_primitive *primitive, uint32_t target_count) {
    const size_t count = primitive->vertex_count;
    primitive->positions = copy_numbers(arena, primitive->positions, 3 * count);
    primitive->normals = copy_numbers(arena, primitive->normals, 3 * count);
    primitive->tangents = copy_numbers(arena, primitive->tangents, 4 * count);
    primitive->texcoords = copy_numbers(arena, primitive->texcoords, 2 * count);
    primitive->colors = copy_numbers(arena, primitive->colors, 4 * count);
    primitive->index_count = primitive->indices ? primitive->index_count : 0;
    primitive->indices = copy_numbers(arena, primitive->indices, primitive->index_count);
    primitive->material = copy_numbers(arena, primitive->material, 1);
    primitive->base_color = copy_numbers(arena, primitive->base_color, 4);
    copy_influences(arena, primitive);
    sinew_morph_target *targets =
        primitive->targets ? SNW_COPY(arena, sinew_morph_target, primitive->targets, target_count) : NULL;
    for (size_t i = 0; targets && i < target_count; i++) {
        sinew_morph_target *target = &targets[i];
        target->count = snw_target_size(target, primitive->vertex_count);
        target->vertices = copy_numbers(arena, target->vertices, target->count);
        target->positions = copy_numbers(arena, target->positions, 3 * (size_t)target->count);
        target->normals =
            copy_numbers(arena, primitive->normals ? target->normals : NULL, 3 * (size_t)target->count);
        target->tangents =
            copy_numbers(arena, primitive->tangents ? target->tangents : NULL, 3 * (size_t)target->count);
    }
    primitive->targets = targets;
}

static sinew_status build(sinew_mesh *mesh, const sinew_mesh_desc *desc, sinew_error *error) {
    snw_arena *arena = &mesh->arena;
    const uint32_t count = desc->fault ? 0 : desc->primitive_count;
    const char **names = SNW_NEW(arena, const char *, desc->target_count);
    sinew_primitive *primitives = SNW_COPY(arena, sinew_primitive, desc->primitives, count);
    mesh->primitives = SNW_NEW(arena, snw_vertex_blocks, count);
    if (!names || !primitives || !mesh->primitives) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < desc->target_count; i++) {
        names[i] = snw_arena_string(arena, desc->target_names ? desc->target_names[i] : NULL);
    }
    mesh->desc = (sinew_mesh_desc){.name = snw_arena_string(arena, desc->name),
                                   .primitives = primitives,
                                   .primitive_count = count,
                                   .target_count = desc->target_count,
                                   .target_names = names,
                                   .fault = desc->fault ? snw_arena_string(arena, desc->fault) : NULL};
    for (uint32_t i = 0; i < count; i++) {
        const char *fault = primitive_fault(&primitives[i], desc->target_count);
        if (fault) {
            return SNW_FAIL(error, SINEW_ERROR_INVALID, "primitive %u: %s", i, fault);
        }
        copy_primitive(arena, &primitives[i], desc->target_count);
        if (arena->status != SINEW_OK ||
            !snw_vertex_blocks_build(&primitives[i], desc->target_count, arena, &mesh->primitives[i])) {
            return snw_arena_failure(arena, error);
        }
        const uint32_t joints = mesh->primitives[i].joint_count;
        mesh->joint_count = joints > mesh->joint_count ? joints : mesh->joint_count;
    }
    return snw_mesh_measure(mesh) ? SINEW_OK : snw_arena_failure(arena, error);
}

sinew_status sinew_mesh_create(const sinew_rig *rig, const sinew_mesh_desc *desc, sinew_mesh **out,
                               sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    SNW_REQUIRE(rig, error);
    SNW_REQUIRE(desc, error);
    if (desc->primitive_count) {
        SNW_REQUIRE(desc->primitives, error);
    }
    sinew_mesh *mesh = snw_object_create_from(rig, sizeof *mesh);
    if (!mesh) {
        return SNW_OUT_OF_MEMORY(error);
    }
    mesh->rig = rig;
    const sinew_status status = build(mesh, desc, error);
    *out = snw_object_finish(mesh, status);
    return status;
}

void sinew_mesh_destroy(sinew_mesh *mesh) {
    snw_object_release(mesh);
}

sinew_status snw_mesh_check_available(const sinew_mesh *mesh, sinew_error *error) {
    SNW_REQUIRE(mesh, error);
    return mesh->desc.fault
               ? SNW_FAIL(error, SINEW_ERROR_UNSUPPORTED, "the mesh is unavailable: %s", mesh->desc.fault)
               : SINEW_OK;
}

sinew_status snw_mesh_check_primitive(const sinew_mesh *mesh, uint32_t primitive, sinew_error *error) {
    SNW_TRY(snw_mesh_check_available(mesh, error));
    return primitive < mesh->desc.primitive_count ? SINEW_OK
                                                  : snw_fail_index(error, "mesh", "primitive", primitive);
}

sinew_status snw_mesh_check_joint_count(const sinew_mesh *mesh, uint32_t joint_count, sinew_error *error) {
    return joint_count >= mesh->joint_count
               ? SINEW_OK
               : SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                          "the mesh uses %u joints, but the palette's `joint_count` is %u", mesh->joint_count,
                          joint_count);
}

const sinew_mesh_desc *sinew_mesh_describe(const sinew_mesh *mesh) {
    return mesh ? &mesh->desc : NULL;
}

uint32_t sinew_mesh_find_morph_target(const sinew_mesh *mesh, const char *name) {
    for (uint32_t i = 0; mesh && name && *name && i < mesh->desc.target_count; i++) {
        if (strcmp(mesh->desc.target_names[i], name) == 0) {
            return i;
        }
    }
    return SINEW_NONE;
}
