/* Boxes around the vertices that each node moves. A skinned vertex is a weighted mean of where its joints
 * would each put it, so it never moves farther than the farthest corner of their boxes. */
#include "offline/measure/model.h"

#include "runtime/base/map.h"

typedef struct box_maker {
    snw_model *model;
    snw_arena *arena;
    size_t capacity;
    size_t first;     /* Of the boxes of the current mesh. */
    size_t *of_joint; /* For each joint, and then for the mesh's node: one more than its box, if that is
                         current. */
    double *lengths;  /* Of the current vertex's morphs. */
} box_maker;

const sinew_mesh_desc *snw_node_mesh(const snw_model *model, uint32_t node) {
    const uint32_t index = sinew_asset_attachment(model->asset, node)->mesh;
    if (index >= sinew_asset_mesh_count(model->asset)) {
        return NULL;
    }
    return model->stand_ins && model->stand_ins[index]
               ? model->stand_ins[index]
               : sinew_mesh_describe(sinew_asset_mesh(model->asset, index));
}

const sinew_skin_desc *snw_node_skin(const snw_model *model, uint32_t node) {
    const sinew_skin *skin = sinew_asset_skin(model->asset, sinew_asset_attachment(model->asset, node)->skin);
    return skin ? sinew_skin_describe(skin) : NULL;
}

double snw_skinned_weight(const sinew_primitive *primitive, size_t vertex, const sinew_skin_desc *skin) {
    double sum = 0;
    for (size_t i = vertex * primitive->influence_count;
         skin && i < (vertex + 1) * primitive->influence_count; i++) {
        sum += primitive->joints[i] < skin->joint_count ? primitive->weights[i] : 0;
    }
    return sum;
}

snw_vec3 snw_morph_offset(const sinew_primitive *primitive, uint32_t target, uint32_t vertex) {
    const sinew_morph_target *morph = primitive->targets ? &primitive->targets[target] : NULL;
    if (!morph || !morph->positions) {
        return (snw_vec3){0, 0, 0};
    }
    size_t at = morph->vertices ? 0 : vertex;
    for (size_t high = morph->vertices ? morph->count : 0; at < high;) {
        const size_t middle = at + (high - at) / 2;
        if (morph->vertices[middle] < vertex) {
            at = middle + 1;
        } else {
            high = middle;
        }
    }
    const bool moves = !morph->vertices || (at < morph->count && morph->vertices[at] == vertex);
    return moves ? SNW_VEC3(morph->positions + 3 * at) : (snw_vec3){0, 0, 0};
}

void snw_add_morph_lengths(const sinew_primitive *primitive, uint32_t vertex, uint32_t target_count,
                           double *lengths) {
    for (uint32_t t = 0; t < target_count; t++) {
        lengths[t] = snw_max(lengths[t], snw_vec3_length(snw_morph_offset(primitive, t, vertex)));
    }
}

void snw_grow_box(snw_vertex_box *box, snw_vec3 point) {
    box->low =
        (snw_vec3){snw_min(box->low.x, point.x), snw_min(box->low.y, point.y), snw_min(box->low.z, point.z)};
    box->high = (snw_vec3){snw_max(box->high.x, point.x), snw_max(box->high.y, point.y),
                           snw_max(box->high.z, point.z)};
}

snw_vertex_box snw_box_around_mesh(const sinew_mesh_desc *mesh) {
    snw_vertex_box box = {.low = {INFINITY, INFINITY, INFINITY}, .high = {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t p = 0; p < mesh->primitive_count; p++) {
        for (size_t v = 0; v < mesh->primitives[p].vertex_count; v++) {
            snw_grow_box(&box, SNW_VEC3(mesh->primitives[p].positions + 3 * v));
        }
    }
    return box;
}

bool snw_have_same_vertices(const sinew_mesh_desc *a, const sinew_mesh_desc *b) {
    const snw_vertex_box whole = snw_box_around_mesh(a);
    const double margin = SNW_EXPORT_ROUNDING * snw_vec3_length(snw_vec3_sub(whole.high, whole.low));
    bool same = !a->fault && !b->fault && a->primitive_count == b->primitive_count;
    for (uint32_t p = 0; same && p < a->primitive_count; p++) {
        same = a->primitives[p].vertex_count == b->primitives[p].vertex_count;
        for (size_t i = 0; same && a != b && i < 3 * (size_t)a->primitives[p].vertex_count; i++) {
            same = fabs((double)a->primitives[p].positions[i] - b->primitives[p].positions[i]) <= margin;
        }
    }
    return same;
}

double snw_farthest_corner(const snw_affine *transform, snw_vec3 low, snw_vec3 high) {
    const int count = snw_vec3_is_zero(snw_vec3_sub(high, low)) ? 1 : 8;
    double square = 0;
    for (int corner = 0; corner < count; corner++) {
        const snw_vec3 point = snw_affine_point(transform, snw_box_corner(low, high, corner));
        square = snw_max(square, snw_vec3_dot(point, point));
    }
    return sqrt(square);
}

static bool add_box(box_maker *maker, snw_vertex_box box) {
    snw_model *model = maker->model;
    snw_vertex_box *boxes =
        snw_arena_grow(maker->arena, model->boxes, model->box_count, &maker->capacity, sizeof box);
    if (boxes) {
        model->boxes = boxes;
        boxes[model->box_count++] = box;
    }
    return boxes != NULL;
}

/* `joint` is SINEW_NONE for a vertex that the mesh's node moves. */
static void add_vertex(box_maker *maker, uint32_t node, uint32_t joint, snw_vec3 point) {
    const snw_model *model = maker->model;
    const uint32_t weight_count = snw_value_count(model, node) - SINEW_PATH_WEIGHTS;
    size_t *index = &maker->of_joint[joint + 1];
    if (*index <= maker->first) {
        snw_vertex_box box = {.node = node,
                              .mesh_node = node,
                              .joint = joint,
                              .low = point,
                              .high = point,
                              .morph_lengths =
                                  weight_count ? SNW_NEW(maker->arena, double, weight_count) : NULL};
        if (joint != SINEW_NONE) {
            box.node = snw_node_skin(model, node)->joints[joint];
            box.bind = &model->binds[sinew_asset_attachment(model->asset, node)->skin][joint];
        }
        if (maker->arena->status != SINEW_OK || !add_box(maker, box)) {
            return;
        }
        *index = model->box_count;
    }
    snw_vertex_box *box = &model->boxes[*index - 1];
    snw_grow_box(box, point);
    for (uint32_t w = 0; w < weight_count; w++) {
        box->morph_lengths[w] = snw_max(box->morph_lengths[w], maker->lengths[w]);
    }
}

static void add_primitive(box_maker *maker, uint32_t node, const sinew_mesh_desc *mesh,
                          const sinew_primitive *primitive) {
    const sinew_skin_desc *skin = snw_node_skin(maker->model, node);
    const size_t width = primitive->influence_count;
    for (uint32_t v = 0; v < primitive->vertex_count; v++) {
        const snw_vec3 point = SNW_VEC3(primitive->positions + 3 * (size_t)v);
        memset(maker->lengths, 0, mesh->target_count * sizeof(double));
        snw_add_morph_lengths(primitive, v, mesh->target_count, maker->lengths);
        /* Where a primitive's joints are not known, any of them may move it. */
        for (uint32_t joint = 0; skin && !width && joint < skin->joint_count; joint++) {
            add_vertex(maker, node, joint, point);
        }
        if (!skin || (!mesh->fault && snw_skinned_weight(primitive, v, skin) == 0)) {
            add_vertex(maker, node, SINEW_NONE, point);
        }
        for (size_t i = v * width; skin && i < (v + 1) * width; i++) {
            if (primitive->weights[i] > 0 && primitive->joints[i] < skin->joint_count) {
                add_vertex(maker, node, primitive->joints[i], point);
            }
        }
    }
}

/* Returns the most joints that a skin has. */
static uint32_t read_binds(snw_model *model, snw_arena *arena) {
    uint32_t most = 0;
    model->binds = SNW_NEW(arena, snw_affine *, sinew_asset_skin_count(model->asset));
    for (uint32_t i = 0; model->binds && i < sinew_asset_skin_count(model->asset); i++) {
        const sinew_skin_desc *skin = sinew_skin_describe(sinew_asset_skin(model->asset, i));
        model->binds[i] = SNW_NEW(arena, snw_affine, skin->joint_count);
        for (size_t j = 0; model->binds[i] && j < skin->joint_count; j++) {
            model->binds[i][j] = skin->inverse_binds ? snw_affine_from_columns(skin->inverse_binds + 16 * j)
                                                     : SNW_AFFINE_IDENTITY;
        }
        most = skin->joint_count > most ? skin->joint_count : most;
    }
    return most;
}

void snw_model_add_boxes(snw_model *model, snw_arena *arena) {
    box_maker maker = {.model = model, .arena = arena};
    maker.of_joint = SNW_NEW(arena, size_t, (size_t)read_binds(model, arena) + 1);
    size_t *starts = model->first_box = SNW_NEW(arena, size_t, (size_t)model->node_count + 1);
    snw_map shown = {0}; /* From a mesh and a skin to the first node that shows them. */
    for (uint32_t node = 0; arena->status == SINEW_OK && node < model->node_count; node++) {
        const sinew_mesh_desc *mesh = snw_node_mesh(model, node);
        const sinew_attachment *attachment = sinew_asset_attachment(model->asset, node);
        const uint32_t weight_count = snw_value_count(model, node) - SINEW_PATH_WEIGHTS;
        const uint32_t *key =
            SNW_COPY(arena, uint32_t, ((uint32_t[]){attachment->mesh, attachment->skin, weight_count}), 3);
        const uint32_t first =
            mesh && key ? snw_map_add(&shown, arena, key, 3 * sizeof *key, node) : SINEW_NONE;
        maker.first = model->box_count;
        if (first == node) {
            maker.lengths = SNW_NEW(arena, double, (size_t)mesh->target_count + weight_count);
            for (uint32_t i = 0; maker.lengths && i < mesh->primitive_count; i++) {
                add_primitive(&maker, node, mesh, &mesh->primitives[i]);
            }
        } else if (first != SINEW_NONE) {
            for (size_t i = starts[first]; i < starts[first + 1]; i++) {
                snw_vertex_box box = model->boxes[i];
                box.node = box.joint == SINEW_NONE ? node : box.node;
                box.mesh_node = node;
                add_box(&maker, box);
            }
        }
        starts[node + 1] = model->box_count;
    }
    model->moved_boxes = SNW_NEW(arena, const snw_vertex_box *, model->node_count);
    for (size_t i = 0; model->moved_boxes && i < model->box_count; i++) {
        model->boxes[i].next_moved = model->moved_boxes[model->boxes[i].node];
        model->moved_boxes[model->boxes[i].node] = &model->boxes[i];
    }
}
