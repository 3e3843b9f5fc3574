#include "offline/measure/model.h"

#include "runtime/base/error.h"
#include "runtime/math/track.h"

static snw_animated constant_of(snw_value_kind kind, const float *numbers) {
    snw_animated value = {.kind = kind};
    for (size_t c = 0; numbers && c < (kind == SNW_KIND_ROTATION ? 4U
                                       : kind >= SNW_KIND_NUMBER ? 1U
                                                                 : 3U);
         c++) {
        value.constant[c] = kind == SNW_KIND_BOOL ? (double)(numbers[c] != 0) : numbers[c];
    }
    if (kind == SNW_KIND_ROTATION) {
        snw_quat_normalise(value.constant);
    }
    return value;
}

static void read_rest(const snw_model *model, const sinew_pose *pose) {
    snw_animated *value = model->rest;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const sinew_node *node = sinew_rig_node(model->rig, i);
        sinew_transform rest = {0};
        sinew_pose_get_transform(pose, i, &rest, NULL);
        *value++ = constant_of(SNW_KIND_TRANSLATION, rest.translation);
        *value++ = constant_of(SNW_KIND_ROTATION, rest.rotation);
        *value++ = constant_of(SNW_KIND_SCALE, rest.scale);
        for (uint32_t w = 0; w < node->weight_count; w++) {
            *value++ = constant_of(SNW_KIND_NUMBER, node->weights ? node->weights + w : NULL);
        }
    }
    static const snw_value_kind kinds[] = {SNW_KIND_NUMBER, SNW_KIND_ROTATION, SNW_KIND_BOOL}; /* By type. */
    for (uint32_t i = model->node_count; i < model->target_count; i++) {
        const sinew_property *property = sinew_rig_property(model->rig, i - model->node_count);
        for (uint32_t c = 0; c < snw_value_count(model, i); c++) {
            *value++ = constant_of(kinds[property->type], property->rest ? property->rest + c : NULL);
        }
    }
}

static void link_nodes(const snw_model *model) {
    const uint32_t count = model->node_count;
    memset(model->first_child, 0xFF, ((size_t)count + 1) * sizeof(uint32_t));
    for (uint32_t i = count; i-- > 0;) {
        model->parents[i] = sinew_rig_node(model->rig, i)->parent;
        uint32_t *first = &model->first_child[model->parents[i] == SINEW_NONE ? count : model->parents[i]];
        model->next_sibling[i] = *first;
        *first = i;
    }
    for (uint32_t i = 0, listed = 0; listed < count; i++) {
        for (uint32_t child = model->first_child[i ? model->order[i - 1] : count]; child != SINEW_NONE;
             child = model->next_sibling[child]) {
            model->order[listed++] = child;
        }
    }
}

sinew_status snw_model_init(snw_model *model, snw_arena *arena, const sinew_asset *asset,
                            const sinew_mesh_desc *const *stand_ins, sinew_error *error) {
    const sinew_rig *rig = sinew_asset_rig(asset);
    const uint32_t count = sinew_rig_node_count(rig);
    *model = (snw_model){.asset = asset,
                         .rig = rig,
                         .node_count = count,
                         .stand_ins = stand_ins,
                         .target_count = count + sinew_rig_property_count(rig)};
    model->parents = SNW_NEW(arena, uint32_t, count);
    model->order = SNW_NEW(arena, uint32_t, count);
    model->first_child = SNW_NEW(arena, uint32_t, (size_t)count + 1);
    model->next_sibling = SNW_NEW(arena, uint32_t, count);
    model->first_value = SNW_NEW(arena, uint32_t, (size_t)model->target_count + 1);
    if (!model->first_value) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < model->target_count; i++) {
        const sinew_property *property = i < count ? NULL : sinew_rig_property(rig, i - count);
        const uint32_t width = !property ? SINEW_PATH_WEIGHTS + sinew_rig_node(rig, i)->weight_count
                               : property->type == SINEW_VALUE_ROTATION ? 1
                                                                        : property->width;
        model->first_value[i + 1] = model->first_value[i] + width;
    }
    model->rest = SNW_NEW(arena, snw_animated, model->first_value[model->target_count]);
    if (!model->rest) {
        return snw_arena_failure(arena, error);
    }
    sinew_pose *pose = NULL;
    SNW_TRY(sinew_pose_create(rig, &pose, error));
    read_rest(model, pose);
    sinew_pose_destroy(pose);
    link_nodes(model);
    snw_model_add_boxes(model, arena);
    return snw_arena_status(arena, error);
}

uint32_t snw_track_values(const snw_model *model, const sinew_track *track, uint32_t *count) {
    const uint32_t target = snw_track_target(model, track);
    const uint32_t first = model->first_value[target];
    if (track->path == SINEW_PATH_PROPERTY) {
        *count = snw_value_count(model, target);
        return first;
    }
    *count = track->path == SINEW_PATH_WEIGHTS ? track->width : 1;
    return first + (track->path == SINEW_PATH_ONE_WEIGHT ? SINEW_PATH_WEIGHTS + track->index : track->path);
}

static bool is_constant(const sinew_track *track, size_t first, size_t width) {
    const size_t slots = snw_track_slots(track);
    const float *start = snw_track_value(track, 0) + first;
    for (size_t slot = 0; slot < slots * track->key_count; slot++) {
        for (size_t c = 0; c < width; c++) {
            if (track->values[slot * track->width + first + c] !=
                (slot % slots == slots / 2 ? start[c] : 0)) {
                return false;
            }
        }
    }
    return true;
}

void snw_model_drive(const snw_model *model, const sinew_track *track, snw_animated *values) {
    uint32_t count = 0;
    values += snw_track_values(model, track, &count);
    for (uint32_t c = 0; c < count; c++) {
        values[c] = constant_of(values[c].kind, snw_track_value(track, 0) + c);
        if (!is_constant(track, c, track->width / count)) {
            values[c].track = track;
            values[c].component = c;
        }
    }
}

void snw_model_rest(const snw_model *model, uint32_t target, snw_animated *values) {
    const uint32_t first = model->first_value[target];
    memcpy(values + first, model->rest + first, snw_value_count(model, target) * sizeof *values);
}
