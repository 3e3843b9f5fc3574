#include "offline/measure/levers.h"

typedef struct node_extent {
    double scale; /* The most that it and its ancestors lengthen a vector. */
    double reach; /* To the farthest point that it moves, in its own space. */
    bool aims;    /* It turns a camera or a light. */
} node_extent;

/* The largest norm that each of the nodes' values has in the clip. */
static double *largest_values(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena) {
    snw_animated *values =
        SNW_COPY(arena, snw_animated, model->rest, model->first_value[model->target_count]);
    double *sizes = SNW_NEW(arena, double, model->first_value[model->node_count]);
    for (uint32_t i = 0; sizes && i < clip->track_count; i++) {
        snw_model_drive(model, &clip->tracks[i], values);
    }
    for (uint32_t i = 0; sizes && i < model->first_value[model->node_count]; i++) {
        if (values[i].kind != SNW_KIND_ROTATION) {
            const sinew_track *track = values[i].track;
            snw_span span = {.end = track ? 2 * fabs((double)track->times[track->key_count - 1]) + 1 : 0};
            snw_sweep sweep;
            snw_sweep_values(&values[i], &values[i], &span, &sweep);
            sizes[i] = sweep.bounds[0].size;
        }
    }
    for (uint32_t node = 0; sizes && node < model->node_count; node++) {
        const float *matrix = sinew_rig_node(model->rig, node)->matrix;
        if (matrix) { /* It may be sheared. */
            const snw_affine local = snw_affine_from_columns(matrix);
            double *scale = &sizes[model->first_value[node] + SINEW_PATH_SCALE];
            *scale = snw_greater(*scale, snw_affine_max_scale(&local));
        }
    }
    return sizes;
}

static void add_box(const snw_model *model, const snw_vertex_box *box, const double *sizes,
                    node_extent *extent, double *levers) {
    const snw_affine bind = box->bind ? *box->bind : SNW_AFFINE_IDENTITY;
    const double bind_scale = snw_affine_max_scale(&bind);
    const uint32_t weights = model->first_value[box->mesh_node] + SINEW_PATH_WEIGHTS;
    double reach = snw_farthest_corner(&bind, box->low, box->high);
    for (uint32_t i = weights; i < model->first_value[box->mesh_node + 1]; i++) {
        const double length = bind_scale * box->morph_lengths[i - weights];
        reach += sizes[i] * length;
        levers[i] = snw_greater(levers[i], extent->scale * length);
    }
    extent->reach = snw_greater(extent->reach, reach);
}

const double *snw_levers(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena) {
    const double *sizes = largest_values(model, clip, arena);
    node_extent *extents = SNW_NEW(arena, node_extent, model->node_count);
    double *levers = SNW_NEW(arena, double, model->first_value[model->target_count]);
    if (!sizes || !levers) {
        return NULL;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        const uint32_t first = model->first_value[node];
        levers[first + SINEW_PATH_TRANSLATION] =
            model->parents[node] == SINEW_NONE ? 1 : extents[model->parents[node]].scale;
        extents[node].scale = levers[first + SINEW_PATH_TRANSLATION] * sizes[first + SINEW_PATH_SCALE];
        extents[node].aims = sinew_asset_attachment(model->asset, node)->aims;
    }
    for (size_t i = 0; i < model->box_count; i++) {
        add_box(model, &model->boxes[i], sizes, &extents[model->boxes[i].node], levers);
    }
    for (uint32_t i = model->node_count; i-- > 0;) {
        const uint32_t node = model->order[i];
        const uint32_t first = model->first_value[node];
        const node_extent *extent = &extents[node];
        levers[first + SINEW_PATH_ROTATION] = snw_greater(extent->scale * extent->reach, extent->aims);
        levers[first + SINEW_PATH_SCALE] = levers[first + SINEW_PATH_TRANSLATION] * extent->reach;
        if (model->parents[node] != SINEW_NONE) {
            node_extent *parent = &extents[model->parents[node]];
            parent->reach = snw_greater(parent->reach, sizes[first + SINEW_PATH_TRANSLATION] +
                                                           sizes[first + SINEW_PATH_SCALE] * extent->reach);
            parent->aims = parent->aims || extent->aims;
        }
    }
    for (uint32_t i = model->first_value[model->node_count]; i < model->first_value[model->target_count];
         i++) {
        levers[i] = 1;
    }
    return levers;
}
