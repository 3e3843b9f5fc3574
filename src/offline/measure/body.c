#include "offline/measure/body.h"

#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/math/quaternion.h"

static void widen(double *to, const float *from, size_t count) {
    for (size_t i = 0; from && i < count; i++) {
        to[i] = from[i];
    }
}

static bool make_part(snw_part *part, snw_arena *arena, uint32_t parent, uint32_t width) {
    *part = (snw_part){
        .parent = parent, .width = width, .first_track = SINEW_NONE, .rest = SNW_NEW(arena, double, width)};
    part->values = SNW_NEW(arena, double, width);
    return part->values != NULL;
}

static void read_rest(const snw_body *body, snw_arena *arena, const sinew_pose *pose) {
    for (uint32_t i = 0; i < body->node_count; i++) {
        const sinew_node *node = sinew_rig_node(body->rig, i);
        snw_part *part = &body->parts[i];
        if (!make_part(part, arena, node->parent, SNW_AT_WEIGHTS + node->weight_count)) {
            return;
        }
        sinew_transform rest = {0};
        sinew_pose_get_transform(pose, i, &rest, NULL);
        part->matrix = node->matrix;
        widen(part->rest + SNW_AT_TRANSLATION, rest.translation, 3);
        widen(part->rest + SNW_AT_ROTATION, rest.rotation, 4);
        widen(part->rest + SNW_AT_SCALE, rest.scale, 3);
        widen(part->rest + SNW_AT_WEIGHTS, node->weights, node->weight_count);
        snw_quat_normalise(part->rest + SNW_AT_ROTATION);
    }
    for (uint32_t i = body->node_count; i < body->part_count; i++) {
        const sinew_property *property = sinew_rig_property(body->rig, i - body->node_count);
        snw_part *part = &body->parts[i];
        if (!make_part(part, arena, SINEW_NONE, property->width)) {
            return;
        }
        widen(part->rest, property->rest, property->width);
        part->is_rotation = property->type == SINEW_VALUE_ROTATION;
        if (part->is_rotation) {
            snw_quat_normalise(part->rest);
        }
    }
}

static void order_parts(const snw_body *body, uint32_t *children, uint32_t *siblings) {
    uint32_t at = SINEW_NONE;
    memset(children, 0xFF, body->part_count * sizeof *children);
    for (uint32_t i = body->part_count; i-- > 0;) {
        uint32_t *first = body->parts[i].parent == SINEW_NONE ? &at : &children[body->parts[i].parent];
        siblings[i] = *first;
        *first = i;
    }
    for (uint32_t count = 0; at != SINEW_NONE; count++) {
        body->order[count] = at;
        body->parts[at].place = count;
        uint32_t next = children[at];
        for (; next == SINEW_NONE && at != SINEW_NONE; at = body->parts[at].parent) {
            body->parts[at].end = count + 1;
            next = siblings[at];
        }
        at = next;
    }
}

static void bring_to_rest(snw_body *body, uint32_t index) {
    snw_part *part = &body->parts[index];
    part->first_track = SINEW_NONE;
    part->moves = false;
    memcpy(part->values, part->rest, part->width * sizeof(double));
    snw_body_move(body, index, 0);
}

sinew_status snw_body_init(snw_body *body, snw_arena *arena, const sinew_rig *rig, const snw_extent *extents,
                           sinew_error *error) {
    *body = (snw_body){.rig = rig, .extents = extents, .node_count = sinew_rig_node_count(rig)};
    body->part_count = body->node_count + sinew_rig_property_count(rig);
    body->parts = SNW_NEW(arena, snw_part, body->part_count);
    body->order = SNW_NEW(arena, uint32_t, body->part_count);
    body->moving = SNW_NEW(arena, uint32_t, body->part_count);
    uint32_t *links = SNW_NEW(arena, uint32_t, 2 * (size_t)body->part_count);
    if (!links) {
        return snw_arena_failure(arena, error);
    }
    sinew_pose *pose = NULL;
    SNW_TRY(sinew_pose_create(rig, &pose, error));
    read_rest(body, arena, pose);
    sinew_pose_destroy(pose);
    SNW_TRY(snw_arena_status(arena, error));
    order_parts(body, links, links + body->part_count);
    for (uint32_t i = 0; i < body->part_count; i++) {
        bring_to_rest(body, body->order[i]);
    }
    return SINEW_OK;
}

static size_t first_value(const sinew_track *track) {
    static const size_t starts[] = {SNW_AT_TRANSLATION, SNW_AT_ROTATION, SNW_AT_SCALE,
                                    SNW_AT_WEIGHTS,     SNW_AT_WEIGHTS,  0};
    return starts[track->path] + (track->path == SINEW_PATH_ONE_WEIGHT ? track->index : 0);
}

void snw_body_move(snw_body *body, uint32_t index, double seconds) {
    snw_part *part = &body->parts[index];
    double *values = part->values;
    bool by_matrix = part->matrix != NULL;
    for (uint32_t i = part->first_track; i != SINEW_NONE; i = body->next_track[i]) {
        const sinew_track *track = sinew_clip_track(body->clip, i);
        sinew_clip_sample_track(body->clip, i, seconds, values + first_value(track), NULL);
        by_matrix = by_matrix && track->path > SINEW_PATH_SCALE;
    }
    if (index >= body->node_count) {
        return;
    }
    const snw_affine local = by_matrix ? snw_affine_from_columns(part->matrix)
                                       : snw_affine_from_trs(values + SNW_AT_TRANSLATION,
                                                             values + SNW_AT_ROTATION, values + SNW_AT_SCALE);
    if (part->parent == SINEW_NONE) {
        part->world = local;
        memcpy(part->turn, values + SNW_AT_ROTATION, sizeof part->turn);
    } else {
        part->world = snw_affine_product(&body->parts[part->parent].world, &local);
        snw_quat_store(
            snw_quat_product(SNW_QUAT(body->parts[part->parent].turn), SNW_QUAT(values + SNW_AT_ROTATION)),
            part->turn);
    }
}

bool snw_body_play(snw_body *body, snw_arena *arena, const sinew_clip *clip) {
    const uint32_t track_count = clip ? sinew_clip_track_count(clip) : 0;
    for (uint32_t i = 0; i < body->moving_count; i++) {
        bring_to_rest(body, body->moving[i]);
    }
    body->moving_count = 0;
    body->clip = clip;
    body->next_track = SNW_NEW(arena, uint32_t, track_count);
    uint64_t *places = SNW_NEW(arena, uint64_t, track_count);
    if (!places) {
        return false;
    }
    for (uint32_t i = track_count; i-- > 0;) {
        snw_part *part = &body->parts[snw_body_part_of(body, sinew_clip_track(clip, i))];
        body->next_track[i] = part->first_track;
        part->first_track = i;
        places[i] = part->place;
    }
    snw_sort(places, track_count);
    for (uint32_t i = 0; i < track_count; i++) {
        const snw_part *top = &body->parts[body->order[places[i]]];
        const uint32_t end = top->moves ? top->place : top->end;
        for (uint32_t place = top->place; place < end; place++) {
            body->moving[body->moving_count++] = body->order[place];
            body->parts[body->order[place]].moves = true;
            snw_body_move(body, body->order[place], 0);
        }
    }
    return true;
}

void snw_gap_name(sinew_gap *gap, snw_arena *arena, const sinew_asset *asset) {
    const sinew_animation *animation = sinew_asset_animation(asset, gap->animation);
    const sinew_node *node = sinew_rig_node(sinew_asset_rig(asset), gap->node);
    gap->animation_name = animation ? snw_arena_string(arena, animation->name) : NULL;
    gap->node_name = node ? snw_arena_string(arena, node->name) : NULL;
    gap->property = gap->property ? snw_arena_string(arena, gap->property) : NULL;
}

void snw_gap_merge(sinew_gap *worst, const sinew_gap *other) {
    const double angle = fmax(worst->angle, other->angle);
    const bool partial = worst->partial || other->partial;
    if (other->distance > worst->distance) {
        *worst = *other;
    }
    worst->angle = angle;
    worst->partial = partial;
}
