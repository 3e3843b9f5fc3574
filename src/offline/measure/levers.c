#include "offline/measure/levers.h"

#include "runtime/base/sort.h"

/* Finds the sizes of a node's values, and its scale in the world. Its parent has those already. */
static void size_node(const snw_levers *levers, uint32_t node) {
    const snw_model *model = levers->model;
    const uint32_t first = model->first_value[node];
    for (uint32_t i = first; i < model->first_value[node + 1]; i++) {
        const sinew_track *track = levers->values[i].track;
        snw_span span = {.end = track ? 2 * fabs((double)track->times[track->key_count - 1]) + 1 : 0};
        snw_sweep sweep;
        if (levers->values[i].kind != SNW_KIND_ROTATION) {
            snw_sweep_values(&levers->values[i], &levers->values[i], &span, &sweep);
            levers->sizes[i] = sweep.bounds[0].size;
        }
        levers->of_value[i] = 0;
    }
    double *scale = &levers->sizes[first + SINEW_PATH_SCALE];
    const float *matrix = sinew_rig_node(model->rig, node)->matrix;
    if (matrix) { /* It may be sheared. */
        const snw_affine local = snw_affine_from_columns(matrix);
        *scale = snw_max(*scale, snw_affine_max_scale(&local));
    }
    const double above = model->parents[node] == SINEW_NONE ? 1 : levers->extents[model->parents[node]].scale;
    levers->of_value[first + SINEW_PATH_TRANSLATION] = above;
    levers->extents[node].scale = above * *scale;
    levers->extents[node].reach = 0;
    levers->extents[node].aims = sinew_asset_attachment(model->asset, node)->aims;
}

/* Raises the levers of the box's weights, and returns its reach in its node's space. */
static double add_box(const snw_levers *levers, const snw_vertex_box *box) {
    const snw_affine bind = box->bind ? *box->bind : SNW_AFFINE_IDENTITY;
    const double bind_scale = snw_affine_max_scale(&bind);
    const uint32_t weights = levers->model->first_value[box->mesh_node] + SINEW_PATH_WEIGHTS;
    double reach = snw_farthest_corner(&bind, box->low, box->high);
    for (uint32_t i = weights; i < levers->model->first_value[box->mesh_node + 1]; i++) {
        const double length = bind_scale * box->morph_lengths[i - weights];
        reach += levers->sizes[i] * length;
        levers->of_value[i] = snw_max(levers->of_value[i], levers->extents[box->node].scale * length);
    }
    return reach;
}

/* Its children are finished already. */
static void finish_node(const snw_levers *levers, uint32_t node) {
    const snw_model *model = levers->model;
    snw_node_extent *extent = &levers->extents[node];
    for (size_t i = model->first_box[node]; i < model->first_box[node + 1]; i++) {
        add_box(levers, &model->boxes[i]);
    }
    for (const snw_vertex_box *box = model->moved_boxes[node]; box; box = box->next_moved) {
        extent->reach = snw_max(extent->reach, add_box(levers, box));
    }
    double *own = levers->of_value + model->first_value[node];
    const double *sizes = levers->sizes + model->first_value[node];
    own[SINEW_PATH_ROTATION] = snw_max(extent->scale * extent->reach, extent->aims);
    own[SINEW_PATH_SCALE] = own[SINEW_PATH_TRANSLATION] * extent->reach;
    if (model->parents[node] != SINEW_NONE) {
        snw_node_extent *parent = &levers->extents[model->parents[node]];
        parent->reach =
            snw_max(parent->reach, sizes[SINEW_PATH_TRANSLATION] + sizes[SINEW_PATH_SCALE] * extent->reach);
        parent->aims = parent->aims || extent->aims;
    }
}

static void list_node(snw_levers *levers, uint32_t node) {
    if (!levers->extents[node].moves) {
        levers->extents[node].moves = true;
        levers->nodes[levers->node_count++] = node;
    }
}

static void return_to_rest(snw_levers *levers) {
    const snw_model *model = levers->model;
    for (uint32_t i = 0; i < levers->node_count; i++) {
        const uint32_t node = levers->nodes[i];
        snw_model_rest(model, node, levers->values);
        size_node(levers, node);
        levers->extents[node].moves = false;
    }
    levers->node_count = 0;
}

void snw_levers_find(snw_levers *levers, const sinew_clip_desc *clip) {
    const snw_model *model = levers->model;
    return_to_rest(levers);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].path != SINEW_PATH_PROPERTY) {
            snw_model_drive(model, &clip->tracks[i], levers->values);
            list_node(levers, clip->tracks[i].node);
        }
    }
    const uint32_t driven_count = levers->node_count;
    for (uint32_t i = 0; i < driven_count; i++) {
        levers->driven[i] = snw_sort_key(levers->extents[levers->nodes[i]].rank, levers->nodes[i]);
        levers->extents[levers->nodes[i]].moves = false;
    }
    snw_sort(levers->driven, driven_count);
    levers->node_count = 0;
    for (uint32_t i = 0, done = 0; i < driven_count; i++) {
        for (list_node(levers, (uint32_t)levers->driven[i]); done < levers->node_count; done++) {
            size_node(levers, levers->nodes[done]);
            for (uint32_t child = model->first_child[levers->nodes[done]]; child != SINEW_NONE;
                 child = model->next_sibling[child]) {
                list_node(levers, child);
            }
        }
    }
    for (uint32_t i = levers->node_count; i-- > 0;) {
        finish_node(levers, levers->nodes[i]);
    }
}

bool snw_levers_init(snw_levers *levers, const snw_model *model, snw_arena *arena) {
    const uint32_t count = model->first_value[model->target_count];
    *levers = (snw_levers){.model = model, .node_count = model->node_count};
    levers->nodes = SNW_COPY(arena, uint32_t, model->order, model->node_count);
    levers->extents = SNW_NEW(arena, snw_node_extent, model->node_count);
    levers->driven = SNW_NEW(arena, uint64_t, model->node_count);
    levers->values = SNW_NEW(arena, snw_animated, count);
    levers->sizes = SNW_NEW(arena, double, count);
    levers->of_value = SNW_NEW(arena, double, count);
    if (!levers->of_value) {
        return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        levers->extents[model->order[i]].rank = i;
    }
    for (uint32_t i = model->first_value[model->node_count]; i < count; i++) {
        levers->of_value[i] = 1;
    }
    return_to_rest(levers);
    return true;
}
