/* Splits a clip's tracks into channels, finds how far an error in each reaches, and which ones hold still. */
#include "offline/compress/plan.h"
#include "runtime/math/track.h"

/* A node with nothing on it may get a sword in the game, so a rotation, scale or weight is kept as if it
 * moved a point this far away, and never errs by more than LARGEST_ERROR. */
#define SHORTEST_LEVER 0.1
#define LARGEST_ERROR 0.01

static uint32_t value_width(snw_value_kind kind) {
    return kind == SNW_KIND_TRANSLATION || kind == SNW_KIND_SCALE ? 3 : 1;
}

/* At least how far the channel gets from its first key, in radians for a rotation. */
static double travel(const snw_channel *channel) {
    const sinew_track *track = channel->track;
    const size_t width = snw_channel_width(channel);
    const bool is_cubic = track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    const float *first = snw_track_value(track, 0) + channel->id.component;
    double keys = 0;
    double tangents = 0;
    for (size_t key = 1; key < track->key_count; key++) {
        const float *value = snw_track_value(track, key) + channel->id.component;
        const double sign = width == 4 && !is_cubic && snw_quat_dot(first, value) < 0 ? -1 : 1;
        const double span = (double)track->times[key] - track->times[key - 1];
        for (size_t c = 0; c < width; c++) {
            keys = snw_max(keys, fabs(sign * value[c] - first[c]));
            if (is_cubic) {
                const float *arriving = value + c - track->width;
                tangents =
                    snw_max(tangents, span * fmaxf(fabsf(*arriving), fabsf(*(arriving - track->width))));
            }
        }
    }
    const double distance = keys + tangents / 4;
    return width == 4 && distance > 0 ? 4 * distance / sqrt(snw_quat_dot(first, first)) : distance;
}

/* A channel that all but holds still becomes a constant, and one that is all but at rest is put there. */
static void find_constant(snw_channel *channel, const snw_animated *rest, double allowed) {
    const float *first = snw_track_value(channel->track, 0) + channel->id.component;
    channel->moves = travel(channel) > allowed;
    if (channel->kind == SNW_KIND_ROTATION) {
        snw_quat_unit(first, channel->constant);
        const float *unit = channel->constant;
        if (snw_quat_angle_between((const double[]){unit[0], unit[1], unit[2], unit[3]}, rest->constant) <
            allowed) {
            snw_quat_store_floats(SNW_QUAT(rest->constant), channel->constant);
            channel->is_at_rest = true;
        }
        return;
    }
    const double at_rest = rest->constant[value_width(channel->kind) == 3 ? channel->id.component : 0];
    channel->is_at_rest = fabs(*first - at_rest) < allowed;
    channel->constant[0] = channel->is_at_rest ? (float)at_rest : *first;
}

typedef struct lister {
    snw_plan *plan;
    uint32_t *owners; /* For each of the model's values, one more than the last track that drives it. */
    uint32_t depth;   /* The most driven nodes from a root to a leaf. */
} lister;

static void add_channel(const lister *l, uint32_t target, uint32_t value, uint32_t component) {
    snw_plan *plan = l->plan;
    const snw_model *model = plan->model;
    const sinew_track *track = &plan->clip->tracks[l->owners[value] - 1];
    const snw_value_kind kind = model->rest[value].kind;
    uint32_t count = 0;
    component += value - snw_track_values(model, track, &count);
    snw_channel *channel = &plan->channels[plan->channel_count++];
    *channel = (snw_channel){.id = {l->owners[value] - 1, component},
                             .track = track,
                             .kind = kind,
                             .value = value,
                             .lever = plan->levers->of_value[value],
                             .largest_step = INFINITY};
    plan->by_value[value] = plan->by_value[value] ? plan->by_value[value] : channel;
    if (target >= model->node_count) {
        find_constant(channel, &model->rest[value], 0);
        return;
    }
    /* Another clip may show what this one scales to nothing. */
    double least_lever = snw_max(SHORTEST_LEVER, plan->tolerance / LARGEST_ERROR);
    if (kind == SNW_KIND_TRANSLATION) {
        const uint32_t parent = model->parents[target];
        least_lever = parent == SINEW_NONE || !(plan->shape->rest_scales[parent] > 0)
                          ? 1
                          : plan->shape->rest_scales[parent];
    }
    channel->largest_step = plan->tolerance / least_lever * (kind == SNW_KIND_ROTATION ? 0.28 : 1.15);
    const double terms =
        kind == SNW_KIND_NUMBER ? snw_value_count(model, target) - SINEW_PATH_WEIGHTS : l->depth;
    channel->lever = snw_max(channel->lever * (kind == SNW_KIND_NUMBER ? terms : sqrt(terms)), least_lever);
    find_constant(channel, &model->rest[value], plan->tolerance / (16 * channel->lever));
}

static void add_target(const lister *l, uint32_t target) {
    const snw_model *model = l->plan->model;
    for (uint32_t value = model->first_value[target]; value < model->first_value[target + 1]; value++) {
        for (uint32_t c = 0; l->owners[value] && c < value_width(model->rest[value].kind); c++) {
            add_channel(l, target, value, c);
        }
    }
}

static uint32_t find_depth(const lister *l, uint32_t *depths) {
    const snw_model *model = l->plan->model;
    uint32_t most = 1;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        const uint32_t *owners = l->owners + model->first_value[node];
        depths[node] =
            (model->parents[node] == SINEW_NONE ? 0 : depths[model->parents[node]]) +
            (owners[SINEW_PATH_TRANSLATION] || owners[SINEW_PATH_ROTATION] || owners[SINEW_PATH_SCALE]);
        most = depths[node] > most ? depths[node] : most;
    }
    return most;
}

bool snw_plan_channels(snw_plan *plan) {
    const snw_model *model = plan->model;
    const uint32_t value_count = model->first_value[model->target_count];
    lister l = {.plan = plan, .owners = SNW_NEW(plan->arena, uint32_t, value_count)};
    size_t capacity = 0;
    for (uint32_t i = 0; l.owners && i < plan->clip->track_count; i++) {
        uint32_t count = 0;
        const uint32_t first = snw_track_values(model, &plan->clip->tracks[i], &count);
        for (uint32_t value = first; value < first + count; value++) {
            capacity += l.owners[value] ? 0 : value_width(model->rest[value].kind);
            l.owners[value] = i + 1;
        }
    }
    uint32_t *depths = SNW_NEW(plan->arena, uint32_t, model->node_count);
    plan->channels = SNW_NEW(plan->arena, snw_channel, capacity);
    plan->by_value = SNW_NEW(plan->arena, snw_channel *, value_count);
    if (!l.owners || !depths || !plan->channels || !plan->by_value) {
        return false;
    }
    l.depth = find_depth(&l, depths);
    for (uint32_t i = 0; i < model->target_count; i++) {
        add_target(&l, i < model->node_count ? model->order[i] : i);
    }
    for (const snw_channel *channel = plan->channels; channel < plan->channels + capacity; channel++) {
        const sinew_track *track = channel->track;
        plan->has_curves |= channel->moves && track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
        plan->has_weights |=
            channel->moves && channel->kind == SNW_KIND_NUMBER && track->path != SINEW_PATH_PROPERTY;
    }
    return true;
}
