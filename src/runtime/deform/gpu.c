/* Packs the textures that shaders/sinew.glsl reads. A primitive's holds, in texels:
 *
 *   a vertex     its first influence's texel, its number of influences, the first target's texel, the number
 *                of targets
 *   a target     its first group's texel, that group's number, its number of groups, its attributes as bits
 *   influences   joint, weight, joint, weight
 *   a group      for 16 vertices, the first difference's texel and a bit for each vertex that has one
 *   a difference x, y, z; a vertex has one for each of the target's attributes
 *
 * So a target keeps differences only for the vertices that it moves, and yet finds one with no search. */
#include "sinew/gpu.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/deform/mesh.h"

#include <string.h>

enum {
    GROUP = 16,
    MOST_TEXELS = 1 << 24 /* Texels' numbers are held as floats. */
};

/* With no texels it only counts. */
typedef struct packer {
    float *texels;
    uint64_t used;
} packer;

static void put(const packer *to, uint64_t texel, float x, float y, float z, float w) {
    if (to->texels) {
        memcpy(to->texels + 4 * texel, (float[4]){x, y, z, w}, 4 * sizeof(float));
    }
}

static void pack_influences(packer *to, const sinew_primitive *primitive, uint32_t target_count) {
    const size_t width = primitive->influence_count;
    for (size_t v = 0; v < primitive->vertex_count; v++) {
        size_t count = 0;
        for (; count < width && primitive->weights[v * width + count] > 0; count++) {
            if (to->texels) {
                float *pair = to->texels + 4 * to->used + 2 * count;
                pair[0] = (float)primitive->joints[v * width + count];
                pair[1] = primitive->weights[v * width + count];
            }
        }
        put(to, v, (float)to->used, (float)count, (float)primitive->vertex_count, (float)target_count);
        to->used += (count + 1) / 2;
    }
}

static void pack_target(packer *to, const sinew_morph_target *target, uint64_t texel) {
    uint32_t first = 0;
    uint32_t end = target->count;
    while (first < end && !snw_target_moves(target, first)) {
        first++;
    }
    while (first < end && !snw_target_moves(target, end - 1)) {
        end--;
    }
    if (first == end) {
        return;
    }
    const float *const differences[3] = {target->positions, target->normals, target->tangents};
    const int attributes = (differences[0] ? 1 : 0) | (differences[1] ? 2 : 0) | (differences[2] ? 4 : 0);
    const uint32_t first_group = snw_target_vertex(target, first) / GROUP;
    const uint32_t group_count = snw_target_vertex(target, end - 1) / GROUP - first_group + 1;
    const uint64_t groups = to->used;
    put(to, texel, (float)groups, (float)first_group, (float)group_count, (float)attributes);
    to->used += group_count;
    for (uint32_t entry = first; entry < end; entry++) {
        if (!snw_target_moves(target, entry)) {
            continue;
        }
        if (to->texels) {
            const uint32_t vertex = snw_target_vertex(target, entry);
            float *group = to->texels + 4 * (groups + vertex / GROUP - first_group);
            group[0] = group[1] == 0 ? (float)to->used : group[0];
            group[1] += (float)(1U << vertex % GROUP);
        }
        for (size_t i = 0; i < 3; i++) {
            if (differences[i]) {
                const float *difference = differences[i] + 3 * (size_t)entry;
                put(to, to->used++, difference[0], difference[1], difference[2], 0);
            }
        }
    }
}

static uint64_t pack(const sinew_primitive *primitive, uint32_t target_count, float *texels) {
    packer to = {texels, (uint64_t)primitive->vertex_count + target_count};
    pack_influences(&to, primitive, target_count);
    for (uint32_t i = 0; primitive->targets && i < target_count; i++) {
        pack_target(&to, &primitive->targets[i], (uint64_t)primitive->vertex_count + i);
    }
    return to.used;
}

size_t sinew_gpu_rows(size_t texel_count) {
    return texel_count ? (texel_count - 1) / SINEW_GPU_WIDTH + 1 : 1;
}

sinew_status sinew_gpu_pack_primitive(const sinew_mesh *mesh, uint32_t primitive, float *texels, size_t *rows,
                                      sinew_error *error) {
    SNW_TRY(snw_mesh_check_primitive(mesh, primitive, error));
    SNW_REQUIRE(rows, error);
    const uint64_t used = pack(&mesh->desc.primitives[primitive], mesh->desc.target_count, NULL);
    if (used > MOST_TEXELS) {
        return SNW_FAIL(error, SINEW_ERROR_LIMIT, "primitive %u needs %llu texels, and the limit is %d",
                        primitive, (unsigned long long)used, MOST_TEXELS);
    }
    const size_t capacity = texels ? *rows : SIZE_MAX;
    *rows = sinew_gpu_rows((size_t)used);
    if (capacity < *rows) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "%u rows are needed", (unsigned)*rows);
    }
    if (texels) {
        memset(texels, 0, *rows * SINEW_GPU_WIDTH * 4 * sizeof(float));
        pack(&mesh->desc.primitives[primitive], mesh->desc.target_count, texels);
    }
    return SINEW_OK;
}

sinew_matrices sinew_gpu_matrices(float *texels, size_t first, size_t character_texels) {
    return (sinew_matrices){.data = texels ? texels + 4 * first : NULL,
                            .layout = SINEW_MATRIX_3X4_ROWS,
                            .character_stride = character_texels * 4 * sizeof(float)};
}

sinew_status sinew_gpu_pack_weights(const float *weights, uint32_t count, float *texels, sinew_error *error) {
    SNW_REQUIRE(texels, error);
    if (count) {
        SNW_REQUIRE(weights, error);
    }
    if (snw_first_non_finite(weights, count) < count) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "a morph weight is not finite");
    }
    packer to = {texels, 1};
    for (uint32_t i = 0; i < count; i++) {
        if (weights[i] != 0) {
            put(&to, to.used++, (float)i, weights[i], 0, 0);
        }
    }
    put(&to, 0, (float)(to.used - 1), 0, 0, 0);
    return SINEW_OK;
}
