/* Draws assets through sinew.glsl. A character's record in the texture of poses holds each skin's palette,
 * then each node's matrix, then each node's morph weights. */
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct part {
    gl_primitive primitive;
    uint32_t color, glow; /* The properties that animate its material, or SINEW_NONE. */
} part;

typedef struct node {
    uint32_t parent, weight_count;
    uint32_t visible; /* The property, or SINEW_NONE. */
    size_t weights;   /* In a record. */
    bool is_shown;
} node;

typedef struct model {
    struct model *next;
    const sinew_asset *asset;
    const sinew_rig *rig;
    uint32_t node_count, skin_count;
    node *nodes;
    uint32_t *order; /* Parents first. */
    GLuint *images;
    part **parts;     /* By mesh. */
    size_t *palettes; /* By skin, in a record. */
    size_t world, record_texels;
    bool has_parts;
    bool needs_world; /* Some vertex does not follow the first skin. */
    float *texels, *weights;
    sinew_scratch scratch;
    GLuint texture;
} model;

static const sinew_skin_desc *skin_of(const model *of, uint32_t skin) {
    return sinew_skin_describe(sinew_asset_skin(of->asset, skin));
}

/* NULL if the node shows none. */
static const sinew_mesh_desc *mesh_of(const model *of, uint32_t index) {
    const sinew_attachment *attachment = sinew_asset_attachment(of->asset, index);
    const sinew_mesh *mesh = attachment->out_of_scene ? NULL : sinew_asset_mesh(of->asset, attachment->mesh);
    return mesh ? sinew_mesh_describe(mesh) : NULL;
}

static uint32_t find_property(const model *of, const char *list_name, uint32_t index, const char *rest) {
    char path[128];
    snprintf(path, sizeof path, "/%s/%u/%s", list_name, index, rest);
    return sinew_rig_find_property(of->rig, SINEW_NONE, path);
}

static void order_nodes(viewer *view, model *of) {
    bool *is_placed = viewer_allocate(view, of->node_count, sizeof(bool));
    for (uint32_t i = 0, placed = 0; i < of->node_count; i++) {
        for (uint32_t up = i; up != SINEW_NONE && !is_placed[up]; up = of->nodes[up].parent) {
            placed++;
        }
        for (uint32_t up = i, at = placed; up != SINEW_NONE && !is_placed[up]; up = of->nodes[up].parent) {
            of->order[--at] = up;
            is_placed[up] = true;
        }
    }
}

static float *allocate_records(viewer *view, const model *of, uint32_t count) {
    return viewer_allocate(view, sinew_gpu_rows(count * of->record_texels) * SINEW_GPU_WIDTH, sizeof(vec4));
}

/* All of a model that needs no OpenGL. */
static model *lay_out(viewer *view, const sinew_asset *asset) {
    model *of = viewer_allocate(view, 1, sizeof *of);
    *of = (model){.next = view->models, .asset = asset, .rig = sinew_asset_rig(asset)};
    view->models = of;
    of->node_count = sinew_rig_node_count(of->rig);
    of->skin_count = sinew_asset_skin_count(asset);
    of->palettes = viewer_allocate(view, of->skin_count, sizeof(size_t));
    for (uint32_t i = 0; i < of->skin_count; i++) {
        of->palettes[i] = of->world;
        of->world += (size_t)SINEW_GPU_MATRIX_TEXELS * skin_of(of, i)->joint_count;
    }
    of->record_texels = of->world + (size_t)SINEW_GPU_MATRIX_TEXELS * of->node_count;
    of->nodes = viewer_allocate(view, of->node_count, sizeof(node));
    size_t most_weights = 0;
    for (uint32_t i = 0; i < of->node_count; i++) {
        const sinew_node *given = sinew_rig_node(of->rig, i);
        const sinew_mesh_desc *mesh = mesh_of(of, i);
        of->nodes[i] =
            (node){.parent = given->parent,
                   .weight_count = given->weight_count,
                   .visible = find_property(of, "nodes", i, "extensions/KHR_node_visibility/visible"),
                   .weights = of->record_texels};
        of->record_texels += given->weight_count ? (size_t)given->weight_count + 1 : 0;
        most_weights = SDL_max(most_weights, SDL_max(given->weight_count, mesh ? mesh->target_count : 0));
        of->has_parts |= mesh && mesh->primitive_count;
    }
    of->order = viewer_allocate(view, of->node_count, sizeof(uint32_t));
    order_nodes(view, of);
    of->weights = viewer_allocate(view, most_weights, sizeof(float));
    of->texels = allocate_records(view, of, 1);
    of->scratch.size = sinew_rig_scratch_size(of->rig);
    of->scratch.memory = viewer_allocate(view, of->scratch.size, 1);
    return of;
}

static void upload_meshes(viewer *view, model *of) {
    of->images = viewer_allocate(view, sinew_asset_image_count(of->asset), sizeof(GLuint));
    glActiveTexture(GL_TEXTURE3);
    for (uint32_t i = 0; i < sinew_asset_image_count(of->asset); i++) {
        of->images[i] = gl_image(sinew_asset_image(of->asset, i), i);
    }
    of->parts = viewer_allocate(view, sinew_asset_mesh_count(of->asset), sizeof(part *));
    for (uint32_t m = 0; m < sinew_asset_mesh_count(of->asset); m++) {
        const sinew_mesh *mesh = sinew_asset_mesh(of->asset, m);
        const sinew_mesh_desc *desc = sinew_mesh_describe(mesh);
        if (desc->fault) {
            fprintf(stderr, "warning: mesh %u is not drawn: %s\n", m, desc->fault);
        }
        of->parts[m] = viewer_allocate(view, desc->primitive_count, sizeof(part));
        for (uint32_t p = 0; p < desc->primitive_count; p++) {
            const uint32_t material =
                desc->primitives[p].material ? *desc->primitives[p].material : SINEW_NONE;
            of->parts[m][p] =
                (part){gl_primitive_of(mesh, p),
                       find_property(of, "materials", material, "pbrMetallicRoughness/baseColorFactor"),
                       find_property(of, "materials", material, "emissiveFactor")};
        }
    }
}

static model *model_of(viewer *view, const sinew_asset *asset) {
    for (model *known = view->models; known; known = known->next) {
        if (known->asset == asset) {
            return known;
        }
    }
    model *made = lay_out(view, asset);
    upload_meshes(view, made);
    return made;
}

static sinew_pose *rest_of(const model *of) {
    sinew_pose *rest = NULL;
    CHECK(sinew_pose_create(of->rig, &rest, &viewer_error));
    return rest;
}

/* Leaves `value` alone unless there is such a property, of that width. */
static void read_property(const model *of, const sinew_pose *pose, uint32_t property, uint32_t width,
                          float *value) {
    if (property != SINEW_NONE && sinew_rig_property(of->rig, property)->width == width) {
        CHECK(sinew_pose_get_property(pose, property, value, &viewer_error));
    }
}

/* Fills the model's own record, and finds the nodes that show. */
static void evaluate(model *of, const sinew_pose *pose, const float *root) {
    sinew_pose *only_read = (sinew_pose *)pose;
    sinew_output output = {.poses = &only_read, .roots = root};
    output.world = sinew_gpu_matrices(of->texels, of->world, of->record_texels);
    for (uint32_t i = 0; i == 0 || i < of->skin_count; i++, output.world.data = NULL) {
        output.skin = sinew_asset_skin(of->asset, i);
        output.palette =
            sinew_gpu_matrices(output.skin ? of->texels : NULL, of->palettes[i], of->record_texels);
        CHECK(sinew_evaluate_poses(0, 1, &output, of->scratch, &viewer_error));
    }
    for (uint32_t i = 0; i < of->node_count; i++) {
        const uint32_t index = of->order[i];
        node *at = &of->nodes[index];
        float visible = sinew_asset_attachment(of->asset, index)->hidden ? 0 : 1;
        read_property(of, pose, at->visible, 1, &visible);
        at->is_shown = visible != 0 && (at->parent == SINEW_NONE || of->nodes[at->parent].is_shown);
        if (at->weight_count) {
            CHECK(sinew_pose_get_weights(pose, index, of->weights, &viewer_error));
            CHECK(sinew_gpu_pack_weights(of->weights, at->weight_count, of->texels + 4 * at->weights,
                                         &viewer_error));
        }
    }
}

static const float *matrix_of(const model *of, const float *record, uint32_t index) {
    return record + 4 * (of->world + (size_t)SINEW_GPU_MATRIX_TEXELS * index);
}

static vec3s place_of(const model *of, const float *record, uint32_t index) {
    const float *rows = matrix_of(of, record, index);
    return (vec3s){{rows[3], rows[7], rows[11]}};
}

static void draw_skeleton(viewer *view, const model *of, const float *record, float size) {
    for (uint32_t i = 0; i < of->node_count; i++) {
        const vec3s place = place_of(of, record, i);
        viewer_draw_ball(view, place.raw, 0.012F * size, viewer_rgb(0xFFB454));
        if (of->nodes[i].parent != SINEW_NONE) {
            const vec3s parent = place_of(of, record, of->nodes[i].parent);
            viewer_draw_line(view, parent.raw, place.raw, viewer_rgb(0xD8DEE9));
        }
    }
}

static void draw_records(viewer *view, model *of, const sinew_pose *pose, const float *texels,
                         uint32_t count) {
    scene_begin(view);
    gl_upload(&of->texture, GL_TEXTURE1, texels, sinew_gpu_rows(count * of->record_texels));
    glUniform1i(gl_uniform("sinew_character_texels"), (GLint)of->record_texels);
    for (uint32_t i = 0; i < of->node_count; i++) {
        const sinew_mesh_desc *mesh = mesh_of(of, i);
        if (!mesh || !of->nodes[i].is_shown) {
            continue;
        }
        const sinew_attachment *attachment = sinew_asset_attachment(of->asset, i);
        const bool is_skinned = attachment->skin < of->skin_count;
        glUniform4i(gl_uniform("sinew_record"), is_skinned ? (GLint)of->palettes[attachment->skin] : -1,
                    is_skinned ? (GLint)skin_of(of, attachment->skin)->joint_count : 0,
                    (GLint)(of->world + (size_t)SINEW_GPU_MATRIX_TEXELS * i),
                    of->nodes[i].weight_count ? (GLint)of->nodes[i].weights : -1);
        for (uint32_t p = 0; p < mesh->primitive_count; p++) {
            const part *drawn = &of->parts[attachment->mesh][p];
            vec4s color = {{0.8F, 0.8F, 0.8F, 1}};
            vec3s glow = {{0}};
            if (mesh->primitives[p].base_color) {
                memcpy(color.raw, mesh->primitives[p].base_color, sizeof color.raw);
            }
            read_property(of, pose, drawn->color, 4, color.raw);
            read_property(of, pose, drawn->glow, 3, glow.raw);
            color.w = 1; /* The alpha of an image only cuts out. */
            const sinew_material material = sinew_asset_material(of->asset, &mesh->primitives[p]);
            scene_set_material(&material, material.image == SINEW_NONE ? 0 : of->images[material.image]);
            scene_draw(&drawn->primitive, count, color, glow, count == 1);
        }
    }
    scene_set_material(NULL, 0);
}

void viewer_draw_skeleton(viewer *view, const sinew_asset *asset, const sinew_pose *pose, const float *root) {
    if (view->is_drawn) {
        model *of = model_of(view, asset);
        evaluate(of, pose, root);
        draw_skeleton(view, of, of->texels, viewer_size(view));
    }
}

void viewer_draw_pose(viewer *view, const sinew_asset *asset, const sinew_pose *pose, const float *root) {
    model *of = model_of(view, asset);
    if (!of->has_parts) {
        viewer_draw_skeleton(view, asset, pose, root);
    } else if (view->is_drawn) {
        evaluate(of, pose, root);
        draw_records(view, of, pose, of->texels, 1);
    }
}

static bool follows_first_skin(const model *of, uint32_t index) {
    const sinew_mesh_desc *mesh = mesh_of(of, index);
    if (mesh && (!of->skin_count || sinew_asset_attachment(of->asset, index)->skin != 0)) {
        return false;
    }
    for (uint32_t p = 0; mesh && p < mesh->primitive_count; p++) {
        const sinew_primitive *primitive = &mesh->primitives[p];
        for (size_t v = 0; v < primitive->vertex_count; v++) {
            const size_t heaviest = v * primitive->influence_count;
            if (!primitive->weights || primitive->weights[heaviest] == 0 ||
                primitive->joints[heaviest] >= skin_of(of, 0)->joint_count) {
                return false;
            }
        }
    }
    return true;
}

sinew_output viewer_crowd(viewer *view, const sinew_asset *asset, uint32_t count) {
    model *of = view->crowd_model = model_of(view, asset);
    view->crowd_texels = allocate_records(view, of, count);
    view->crowd_count = count;
    sinew_pose *rest = rest_of(of);
    evaluate(of, rest, NULL);
    sinew_pose_destroy(rest);
    for (size_t i = 0; i < count; i++) {
        memcpy(view->crowd_texels + 4 * i * of->record_texels, of->texels, of->record_texels * sizeof(vec4));
    }
    of->needs_world = !of->has_parts;
    for (uint32_t i = 0; i < of->node_count; i++) {
        of->needs_world |= !follows_first_skin(of, i);
    }
    return (sinew_output){
        .world =
            sinew_gpu_matrices(of->needs_world ? view->crowd_texels : NULL, of->world, of->record_texels),
        .skin = sinew_asset_skin(asset, 0),
        .palette = sinew_gpu_matrices(of->skin_count ? view->crowd_texels : NULL, 0, of->record_texels)};
}

/* An output has one skin, so the palettes of any others come from the nodes' matrices. */
static void fill_other_palettes(const model *of, float *record) {
    for (uint32_t s = 1; s < of->skin_count; s++) {
        const sinew_skin_desc *skin = skin_of(of, s);
        for (size_t j = 0; j < skin->joint_count; j++) {
            mat4s rows = glms_mat4_identity();
            mat4s bind = glms_mat4_identity();
            memcpy(rows.raw, matrix_of(of, record, skin->joints[j]), 3 * sizeof(vec4));
            for (size_t c = 0; skin->inverse_binds && c < 4; c++) {
                memcpy(bind.raw[c], skin->inverse_binds + 16 * j + 4 * c, sizeof(vec3));
            }
            rows = glms_mat4_mul(glms_mat4_transpose(bind), rows);
            memcpy(record + 4 * (of->palettes[s] + SINEW_GPU_MATRIX_TEXELS * j), rows.raw, 3 * sizeof(vec4));
        }
    }
}

void viewer_draw_crowd(viewer *view, uint32_t count) {
    model *of = view->crowd_model;
    if (!of || count > view->crowd_count) {
        viewer_fail("viewer_crowd has made no room for %u characters", count);
    }
    if (!view->is_drawn) {
        return;
    }
    for (size_t i = 0; of->needs_world && i < count; i++) {
        float *record = view->crowd_texels + 4 * i * of->record_texels;
        fill_other_palettes(of, record);
        if (!of->has_parts) {
            draw_skeleton(view, of, record, viewer_size(view) / sqrtf((float)count));
        }
    }
    sinew_pose *rest = rest_of(of);
    evaluate(of, rest, NULL);
    draw_records(view, of, rest, view->crowd_texels, count);
    sinew_pose_destroy(rest);
}

static void include(sinew_box *box, float *point) {
    glm_vec3_minv(box->min, point, box->min);
    glm_vec3_maxv(box->max, point, box->max);
}

/* By its vertices, as sinew_mesh_bounds is looser and would leave feet above the ground. */
static void include_mesh(viewer *owner, const model *of, const sinew_pose *pose, uint32_t index,
                         sinew_box *box) {
    const sinew_attachment *attachment = sinew_asset_attachment(of->asset, index);
    const sinew_mesh *mesh = sinew_asset_mesh(of->asset, attachment->mesh);
    sinew_deformation deformation = {.layout = SINEW_MATRIX_3X4_ROWS,
                                     .world = matrix_of(of, of->texels, index)};
    if (of->nodes[index].weight_count) {
        CHECK(sinew_pose_get_weights(pose, index, of->weights, &viewer_error));
        deformation.weights = of->weights;
    }
    if (attachment->skin < of->skin_count) {
        deformation.palette = of->texels + 4 * of->palettes[attachment->skin];
        deformation.joint_count = skin_of(of, attachment->skin)->joint_count;
    }
    const size_t kept = owner->memory.count;
    const size_t size = sinew_mesh_scratch_size(mesh);
    const sinew_scratch scratch = {viewer_allocate(owner, size, 1), size};
    for (uint32_t p = 0; p < sinew_mesh_describe(mesh)->primitive_count; p++) {
        const size_t count = sinew_mesh_describe(mesh)->primitives[p].vertex_count;
        const sinew_vertices out = {.positions.data = viewer_allocate(owner, count, sizeof(vec3))};
        CHECK(sinew_mesh_deform(mesh, p, &deformation, &out, scratch, &viewer_error));
        for (size_t v = 0; v < count; v++) {
            include(box, out.positions.data + 3 * v);
        }
    }
    memory_release(owner, kept);
}

sinew_box viewer_bounds(const sinew_asset *asset) {
    viewer owner = {0};
    model *of = lay_out(&owner, asset);
    sinew_pose *rest = rest_of(of);
    evaluate(of, rest, NULL);
    sinew_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < of->node_count; i++) {
        if (mesh_of(of, i)) {
            include_mesh(&owner, of, rest, i, &box);
        } else if (!of->has_parts) {
            vec3s place = place_of(of, of->texels, i);
            include(&box, place.raw);
        }
    }
    sinew_pose_destroy(rest);
    memory_release(&owner, 0);
    free(owner.memory.items);
    return box.min[0] <= box.max[0] ? box : (sinew_box){{0}, {0}};
}
