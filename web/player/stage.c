/* The runtime as the report's player calls it, from stage.js. A stage is an opened pack, one pose of it, and
 * what sinew.glsl needs to draw that pose. It lasts as long as its WebAssembly instance.
 *
 * The record in the texture of poses holds each node's matrix, each skin's palette, then the morph weights.
 */
#include "runtime/base/arena.h"
#include "runtime/base/error.h"
#include "sinew/gpu.h"
#include "sinew/pack.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Their one caller is JavaScript. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#ifdef __wasm__
#define EXPORT(name) __attribute__((export_name(name)))
#else /* Compiled for the host only to be checked. */
#define EXPORT(name)
#endif

/* stage.js reads the next five structs as rows of 32-bit words. */

typedef struct stage_node {
    uint32_t parent, is_joint;
    uint32_t weights; /* In the record, or SINEW_NONE. */
    uint32_t weight_count;
    float *shown_weights;
    float *slider_weights; /* The page writes these. Each replaces the pose's, unless it is NaN. */
} stage_node;

/* One primitive at one node. */
typedef struct stage_draw {
    uint32_t node, mesh, primitive;
    uint32_t record[4]; /* The shader's `sinew_record`, where SINEW_NONE reads as -1. */
    float color[4], glow[3];
    uint32_t color_property, glow_property;
    uint32_t image, alpha_mode, wrap[2], nearest, texcoord_set;
    float alpha_cutoff, uv_transform[2][3];
} stage_draw;

typedef struct stage_image {
    const void *bytes;
    size_t size;
    const char *fault;
} stage_image;

typedef struct stage_geometry {
    uint32_t vertex_count, index_count, topology;
    const float *positions, *normals, *colors, *texcoords;
    const uint32_t *indices;
    float *texels;
    size_t rows;
} stage_geometry;

typedef struct stage_tables {
    uint32_t node_count, draw_count, faulty_mesh_count;
    stage_node *nodes;
    stage_draw *draws;
    sinew_transform *locals;
    bool *visible;
    float *texels;
    size_t rows;
} stage_tables;

typedef struct stage {
    snw_arena arena;
    sinew_error error;
    sinew_asset *asset;
    sinew_pose *pose;
    sinew_scratch scratch;
    uint32_t *palettes; /* By skin, in the record. */
    stage_image image;
    stage_tables tables;
    stage_geometry geometry;
    sinew_box box;
} stage;

/* NULL if the node shows none. */
static const sinew_mesh *mesh_at(const stage *of, uint32_t node) {
    const sinew_attachment *attachment = sinew_asset_attachment(of->asset, node);
    return attachment->out_of_scene ? NULL : sinew_asset_mesh(of->asset, attachment->mesh);
}

static float *texel_at(const stage *of, uint32_t texel) {
    return texel == SINEW_NONE ? NULL : of->tables.texels + (size_t)4 * texel;
}

static uint32_t find_material_property(const sinew_rig *rig, const uint32_t *material, const char *name,
                                       uint32_t width) {
    char path[96];
    snprintf(path, sizeof path, "/materials/%u/%s", material ? *material : SINEW_NONE, name);
    const uint32_t found = sinew_rig_find_property(rig, SINEW_NONE, path);
    return found != SINEW_NONE && sinew_rig_property(rig, found)->width == width ? found : SINEW_NONE;
}

static sinew_status lay_out_record(stage *of) {
    const sinew_rig *rig = sinew_asset_rig(of->asset);
    stage_tables *tables = &of->tables;
    const uint32_t skin_count = sinew_asset_skin_count(of->asset);
    of->palettes = SNW_NEW(&of->arena, uint32_t, skin_count);
    tables->nodes = SNW_NEW(&of->arena, stage_node, tables->node_count);
    if (!of->palettes || !tables->nodes) {
        return snw_arena_failure(&of->arena, &of->error);
    }
    size_t texels = (size_t)SINEW_GPU_MATRIX_TEXELS * tables->node_count;
    for (uint32_t s = 0; s < skin_count; s++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(of->asset, s));
        of->palettes[s] = (uint32_t)texels;
        texels += (size_t)SINEW_GPU_MATRIX_TEXELS * skin->joint_count;
        for (uint32_t j = 0; j < skin->joint_count; j++) {
            tables->nodes[skin->joints[j]].is_joint = true;
        }
    }
    for (uint32_t i = 0; i < tables->node_count; i++) {
        const sinew_node *node = sinew_rig_node(rig, i);
        tables->nodes[i].parent = node->parent;
        tables->nodes[i].weights = node->weight_count ? (uint32_t)texels : SINEW_NONE;
        texels += node->weight_count ? (size_t)node->weight_count + 1 : 0;
        tables->nodes[i].weight_count = node->weight_count;
        tables->nodes[i].shown_weights = SNW_NEW(&of->arena, float, node->weight_count);
        float *sliders = tables->nodes[i].slider_weights = SNW_NEW(&of->arena, float, node->weight_count);
        for (uint32_t w = 0; sliders && w < node->weight_count; w++) {
            sliders[w] = NAN;
        }
    }
    tables->rows = sinew_gpu_rows(texels);
    tables->texels = snw_arena_zeroed(&of->arena, tables->rows, sizeof(float[SINEW_GPU_WIDTH][4]));
    tables->locals = SNW_NEW(&of->arena, sinew_transform, tables->node_count);
    tables->visible = SNW_NEW(&of->arena, bool, tables->node_count);
    of->scratch.size = sinew_rig_scratch_size(rig);
    of->scratch.memory = snw_arena_uninitialised(&of->arena, of->scratch.size, 1);
    return snw_arena_status(&of->arena, &of->error);
}

static stage_draw draw_of(const stage *of, uint32_t node, uint32_t index, const sinew_primitive *primitive) {
    const sinew_rig *rig = sinew_asset_rig(of->asset);
    const sinew_attachment *attachment = sinew_asset_attachment(of->asset, node);
    const sinew_skin *skin = sinew_asset_skin(of->asset, attachment->skin);
    const sinew_material material = sinew_asset_material(of->asset, primitive);
    stage_draw draw = {
        .node = node,
        .mesh = attachment->mesh,
        .primitive = index,
        .record = {skin ? of->palettes[attachment->skin] : SINEW_NONE,
                   skin ? sinew_skin_describe(skin)->joint_count : 0, SINEW_GPU_MATRIX_TEXELS * node,
                   of->tables.nodes[node].weights},
        .image = material.image,
        .alpha_mode = material.alpha_mode,
        .wrap = {material.wrap[0], material.wrap[1]},
        .nearest = material.nearest,
        .texcoord_set = material.texcoord_set,
        .alpha_cutoff = material.alpha_cutoff,
        .color_property =
            find_material_property(rig, primitive->material, "pbrMetallicRoughness/baseColorFactor", 4),
        .glow_property = find_material_property(rig, primitive->material, "emissiveFactor", 3)};
    memcpy(draw.color, material.base_color, sizeof draw.color);
    memcpy(draw.uv_transform, material.uv_transform, sizeof draw.uv_transform);
    return draw;
}

static sinew_status list_draws(stage *of) {
    stage_tables *tables = &of->tables;
    size_t capacity = 0;
    for (uint32_t i = 0; i < tables->node_count; i++) {
        const sinew_mesh *mesh = mesh_at(of, i);
        if (!mesh) {
            continue;
        }
        const sinew_mesh_desc *desc = sinew_mesh_describe(mesh);
        tables->faulty_mesh_count += desc->fault != NULL;
        for (uint32_t p = 0; p < desc->primitive_count; p++) {
            tables->draws =
                snw_arena_grow(&of->arena, tables->draws, tables->draw_count, &capacity, sizeof(stage_draw));
            if (!tables->draws) {
                return snw_arena_failure(&of->arena, &of->error);
            }
            tables->draws[tables->draw_count++] = draw_of(of, i, p, &desc->primitives[p]);
        }
    }
    return SINEW_OK;
}

/* NULL if memory ran out. */
EXPORT("create") stage *stage_create(void) {
    return snw_arena_object(NULL, sizeof(stage));
}

/* Why the last call failed. */
EXPORT("message") const char *stage_message(const stage *of) {
    return of->error.message;
}

EXPORT("open") sinew_status stage_open(stage *of, const void *pack, size_t size) {
    SNW_TRY(sinew_pack_load(pack, size, NULL, &of->asset, &of->error));
    of->tables.node_count = sinew_rig_node_count(sinew_asset_rig(of->asset));
    SNW_TRY(sinew_pose_create(sinew_asset_rig(of->asset), &of->pose, &of->error));
    SNW_TRY(lay_out_record(of));
    return list_draws(of);
}

EXPORT("tables") const stage_tables *stage_get_tables(const stage *of) {
    return &of->tables;
}

/* Negative if there is no such animation, or it cannot be played. */
EXPORT("duration") double stage_duration(const stage *of, uint32_t animation) {
    const sinew_clip *clip = NULL;
    return sinew_asset_clip(of->asset, animation, &clip, NULL) == SINEW_OK ? sinew_clip_duration(clip) : -1;
}

/* Lasts until the next call. NULL past the last. */
EXPORT("image") const stage_image *stage_get_image(stage *of, uint32_t index) {
    const sinew_image *image = sinew_asset_image(of->asset, index);
    if (image) {
        of->image = (stage_image){image->bytes, image->size, image->fault};
    }
    return image ? &of->image : NULL;
}

/* NULL if the node has no mesh with that morph target. */
EXPORT("target_name") const char *stage_target_name(const stage *of, uint32_t node, uint32_t target) {
    const sinew_mesh_desc *mesh =
        sinew_mesh_describe(sinew_asset_mesh(of->asset, sinew_asset_attachment(of->asset, node)->mesh));
    return mesh && target < mesh->target_count ? mesh->target_names[target] : NULL;
}

/* Lasts until the next call. NULL on failure. */
EXPORT("geometry") const stage_geometry *stage_get_geometry(stage *of, uint32_t draw) {
    const sinew_mesh *mesh = sinew_asset_mesh(of->asset, of->tables.draws[draw].mesh);
    const uint32_t index = of->tables.draws[draw].primitive;
    const sinew_primitive *primitive = &sinew_mesh_describe(mesh)->primitives[index];
    stage_geometry *made = &of->geometry;
    free(made->texels);
    *made = (stage_geometry){.vertex_count = primitive->vertex_count,
                             .index_count = primitive->index_count,
                             .topology = primitive->topology,
                             .positions = primitive->positions,
                             .normals = primitive->normals,
                             .colors = primitive->colors,
                             .texcoords = primitive->texcoords,
                             .indices = primitive->indices};
    if (sinew_gpu_pack_primitive(mesh, index, NULL, &made->rows, &of->error) != SINEW_OK) {
        return NULL;
    }
    made->texels = calloc(made->rows, sizeof(float[SINEW_GPU_WIDTH][4]));
    const sinew_status status =
        made->texels ? sinew_gpu_pack_primitive(mesh, index, made->texels, &made->rows, &of->error)
                     : SNW_OUT_OF_MEMORY(&of->error);
    return status == SINEW_OK ? made : NULL;
}

static sinew_status fill_weights(stage *of, uint32_t index) {
    const stage_node *node = &of->tables.nodes[index];
    SNW_TRY(sinew_pose_get_weights(of->pose, index, node->shown_weights, &of->error));
    for (uint32_t w = 0; w < node->weight_count; w++) {
        if (!isnan(node->slider_weights[w])) {
            node->shown_weights[w] = node->slider_weights[w];
        }
    }
    return sinew_gpu_pack_weights(node->shown_weights, node->weight_count, texel_at(of, node->weights),
                                  &of->error);
}

static sinew_status fill_record(stage *of) {
    const stage_tables *tables = &of->tables;
    const size_t record = tables->rows * SINEW_GPU_WIDTH;
    const sinew_output world = {.poses = &of->pose, .world = sinew_gpu_matrices(tables->texels, 0, record)};
    SNW_TRY(sinew_evaluate_poses(0, 1, &world, of->scratch, &of->error));
    for (uint32_t s = 0; s < sinew_asset_skin_count(of->asset); s++) {
        const sinew_output palette = {.poses = &of->pose,
                                      .skin = sinew_asset_skin(of->asset, s),
                                      .palette = sinew_gpu_matrices(tables->texels, of->palettes[s], record)};
        SNW_TRY(sinew_evaluate_poses(0, 1, &palette, of->scratch, &of->error));
    }
    for (uint32_t i = 0; i < tables->node_count; i++) {
        SNW_TRY(sinew_pose_get_transform(of->pose, i, &tables->locals[i], &of->error));
        if (tables->nodes[i].weight_count) {
            SNW_TRY(fill_weights(of, i));
        }
    }
    return SINEW_OK;
}

/* Fills the tables. Without a clip to play, the pose is at rest. */
EXPORT("pose") sinew_status stage_pose(stage *of, uint32_t animation, double seconds) {
    const sinew_clip *clip = NULL;
    if (sinew_asset_clip(of->asset, animation, &clip, NULL) == SINEW_OK) {
        SNW_TRY(sinew_clip_sample(clip, seconds, of->pose, &of->error));
    } else {
        sinew_pose_reset(of->pose);
    }
    SNW_TRY(fill_record(of));
    for (uint32_t i = 0; i < of->tables.draw_count; i++) {
        stage_draw *draw = &of->tables.draws[i];
        if (draw->color_property != SINEW_NONE) {
            SNW_TRY(sinew_pose_get_property(of->pose, draw->color_property, draw->color, &of->error));
        }
        if (draw->glow_property != SINEW_NONE) {
            SNW_TRY(sinew_pose_get_property(of->pose, draw->glow_property, draw->glow, &of->error));
        }
    }
    return sinew_asset_visibility(of->asset, of->pose, of->tables.visible, &of->error);
}

/* Around the mesh of a draw, as last posed. NULL on failure. */
EXPORT("bounds") const sinew_box *stage_bounds(stage *of, uint32_t index) {
    const stage_draw *draw = &of->tables.draws[index];
    const sinew_mesh *mesh = sinew_asset_mesh(of->asset, draw->mesh);
    const sinew_deformation deformation = {.weights = of->tables.nodes[draw->node].shown_weights,
                                           .palette = texel_at(of, draw->record[0]),
                                           .joint_count = draw->record[1],
                                           .layout = SINEW_MATRIX_3X4_ROWS,
                                           .world = texel_at(of, draw->record[2])};
    return sinew_mesh_bounds(mesh, &deformation, &of->box, &of->error) == SINEW_OK ? &of->box : NULL;
}
