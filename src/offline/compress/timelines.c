/* Puts the channels that move on few timelines, and samples them there. A LINEAR or STEP channel keeps all of
 * its own keys, so it loses nothing yet. A cubic gets more keys, until straight lines follow it. */
#include "offline/compress/plan.h"
#include "runtime/base/map.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"
#include "runtime/math/track.h"

enum {
    MOST_PIECES = 4096, /* Of one interval. */
    GROUP_BYTES = 256   /* What a timeline of its own costs, with something for the time to sample it. */
};

static void sample(const snw_channel *channel, double seconds, double value[4]) {
    const sinew_value_type type = channel->kind == SNW_KIND_ROTATION ? SINEW_VALUE_ROTATION
                                  : channel->kind == SNW_KIND_BOOL   ? SINEW_VALUE_BOOL
                                                                     : SINEW_VALUE_FLOAT;
    snw_track_sample(channel->track, type, seconds, channel->id.component, snw_channel_width(channel), value);
}

static void read_key(const snw_channel *channel, size_t key, double value[4]) {
    const float *stored = snw_track_value(channel->track, key) + channel->id.component;
    for (size_t c = 0; c < snw_channel_width(channel); c++) {
        value[c] = channel->kind == SNW_KIND_BOOL ? (double)(stored[c] != 0) : stored[c];
    }
    if (channel->kind == SNW_KIND_ROTATION) {
        snw_quat_normalise(value);
    }
}

/* How far a cubic gets from the lines that cut one of its intervals into equal pieces. */
static double curve_error(const snw_channel *channel, size_t key, uint32_t pieces) {
    const double start = channel->track->times[key];
    const double length = (channel->track->times[key + 1] - start) / pieces;
    double ends[2][4] = {{0}, {0}};
    double worst = 0;
    read_key(channel, key, ends[1]);
    for (uint32_t piece = 0; piece < pieces; piece++) {
        memcpy(ends[0], ends[1], sizeof ends[0]);
        if (piece + 1 == pieces) {
            read_key(channel, key + 1, ends[1]);
        } else {
            sample(channel, start + (piece + 1) * length, ends[1]);
        }
        for (int quarter = 1; quarter < 4; quarter++) {
            const double u = quarter / 4.0;
            double curve[4];
            sample(channel, start + (piece + u) * length, curve);
            double line[4] = {ends[0][0] + u * (ends[1][0] - ends[0][0])};
            if (channel->kind == SNW_KIND_ROTATION) {
                snw_quat_slerp(ends[0], ends[1], snw_vec4_dot(ends[0], ends[1]) < 0 ? -1 : 1, u, line);
            }
            worst = snw_max(worst, channel->kind == SNW_KIND_ROTATION ? snw_quat_angle_between(curve, line)
                                                                      : fabs(curve[0] - line[0]));
        }
    }
    return worst;
}

static uint32_t pieces_needed(const snw_plan *plan, const snw_channel *channel, size_t key, uint32_t pieces) {
    if (channel->track->interpolation == SINEW_INTERPOLATION_CUBICSPLINE) {
        const double allowed = SNW_CURVE_SHARE * plan->tolerance / channel->lever;
        for (double excess = 0;
             pieces < MOST_PIECES && (excess = curve_error(channel, key, pieces) / allowed) > 1;) {
            pieces = (uint32_t)snw_min(floor(pieces * sqrt(excess)) + 1, MOST_PIECES);
        }
    } else if (channel->kind == SNW_KIND_ROTATION && pieces == 1) {
        /* Between keys that are nearly half a turn apart, rounding could send slerp the other way. */
        const float *from = snw_track_value(channel->track, key);
        pieces += fabs(snw_quat_dot(from, from + 4)) < 0.1;
    }
    return pieces;
}

static bool add_keys(const snw_plan *plan, snw_shared_timeline *timeline) {
    const float *old = timeline->times;
    uint32_t *pieces = SNW_NEW(plan->arena, uint32_t, timeline->key_count);
    uint64_t count = 1;
    for (size_t key = 0; pieces && key + 1 < timeline->key_count; count += pieces[key++]) {
        pieces[key] = 1;
        for (const snw_channel *c = timeline->channels; c && old[key] < old[key + 1]; c = c->next) {
            pieces[key] = pieces_needed(plan, c, key, pieces[key]);
        }
        if (count * timeline->component_count > plan->most_components) {
            return false;
        }
    }
    if (!pieces || count == timeline->key_count) {
        return pieces != NULL;
    }
    float *times = SNW_NEW(plan->arena, float, (size_t)count);
    count = 0;
    for (size_t key = 0; times && key < timeline->key_count; key++) {
        times[count++] = old[key];
        for (uint32_t piece = 1; piece < pieces[key]; piece++) {
            const float time = (float)(old[key] + ((double)old[key + 1] - old[key]) * piece / pieces[key]);
            if (time > times[count - 1] && time < old[key + 1]) {
                times[count++] = time;
            }
        }
    }
    timeline->times = times;
    timeline->key_count = (uint32_t)count;
    return times != NULL;
}

/* `out` may be NULL. */
static uint32_t unite(const snw_shared_timeline *a, const snw_shared_timeline *b, float *out) {
    uint32_t count = 0;
    for (size_t i = 0, j = 0; i < a->key_count || j < b->key_count; count++) {
        const float time =
            fminf(i < a->key_count ? a->times[i] : INFINITY, j < b->key_count ? b->times[j] : INFINITY);
        i += i < a->key_count && a->times[i] == time;
        j += j < b->key_count && b->times[j] == time;
        if (out) {
            out[count] = time;
        }
    }
    return count;
}

/* A key that a channel does not need costs it about half a byte for each component. */
static bool merge(const snw_plan *plan, snw_shared_timeline *into, snw_shared_timeline *other) {
    const uint32_t count = unite(into, other, NULL);
    const uint64_t added = (uint64_t)(count - into->key_count) * (into->component_count + 8) +
                           (uint64_t)(count - other->key_count) * other->component_count;
    if (added / 2 > GROUP_BYTES + (uint64_t)other->key_count * (sizeof(float) + other->component_count)) {
        return false;
    }
    float *times = count > into->key_count ? SNW_NEW(plan->arena, float, count) : NULL;
    if (times) {
        unite(into, other, times);
        into->times = times;
        into->key_count = count;
    }
    into->component_count += other->component_count;
    for (snw_channel *channel = other->channels; channel; channel = channel->next) {
        channel->timeline = into;
    }
    return true;
}

/* Each timeline joins the largest of its kind where that is cheap. One with a jump stays apart. */
static bool merge_timelines(snw_plan *plan) {
    uint64_t *order = SNW_NEW(plan->arena, uint64_t, plan->timeline_count);
    snw_shared_timeline **kept = SNW_NEW(plan->arena, snw_shared_timeline *, plan->timeline_count);
    if (!order || !kept) {
        return false;
    }
    for (uint32_t i = 0; i < plan->timeline_count; i++) {
        order[i] = snw_sort_key(~plan->timelines[i]->key_count, i);
    }
    snw_sort(order, plan->timeline_count);
    snw_shared_timeline *largest[2][2] = {{NULL, NULL}, {NULL, NULL}};
    size_t count = 0;
    for (size_t i = 0; i < plan->timeline_count; i++) {
        snw_shared_timeline *timeline = plan->timelines[(uint32_t)order[i]];
        snw_shared_timeline **host = &largest[timeline->is_step][timeline->has_properties];
        const bool jumps =
            snw_first_out_of_order(timeline->times, timeline->key_count, true) < timeline->key_count;
        if (jumps || !*host || !merge(plan, *host, timeline)) {
            kept[count++] = timeline;
            *host = jumps || *host ? *host : timeline;
        }
    }
    plan->timelines = kept;
    plan->timeline_count = count;
    return plan->arena->status == SINEW_OK;
}

static void link_channels(const snw_plan *plan) {
    for (size_t i = 0; i < plan->timeline_count; i++) {
        plan->timelines[i]->channels = NULL;
    }
    for (size_t i = plan->channel_count; i-- > 0;) {
        snw_channel *channel = &plan->channels[i];
        if (channel->moves) {
            channel->next = channel->timeline->channels;
            channel->timeline->channels = channel;
        }
    }
}

static bool find_timelines(snw_plan *plan) {
    plan->timelines = SNW_NEW(plan->arena, snw_shared_timeline *, plan->channel_count);
    snw_map known[2][2] = {{{0}, {0}}, {{0}, {0}}}; /* By the address of the times, which tracks share. */
    for (size_t i = 0; plan->timelines && i < plan->channel_count; i++) {
        snw_channel *channel = &plan->channels[i];
        const sinew_track *track = channel->track;
        if (!channel->moves) {
            continue;
        }
        const snw_shared_timeline own = {.times = track->times,
                                         .key_count = track->key_count,
                                         .is_step = track->interpolation == SINEW_INTERPOLATION_STEP ||
                                                    channel->kind == SNW_KIND_BOOL,
                                         .has_properties = track->path == SINEW_PATH_PROPERTY};
        const uint32_t index =
            snw_map_add(&known[own.is_step][own.has_properties], plan->arena, &track->times,
                        sizeof track->times, (uint32_t)plan->timeline_count);
        if (index == plan->timeline_count) {
            plan->timelines[plan->timeline_count++] = SNW_COPY(plan->arena, snw_shared_timeline, &own, 1);
        }
        if (plan->arena->status != SINEW_OK) {
            return false;
        }
        channel->timeline = plan->timelines[index];
        channel->timeline->component_count += (uint32_t)snw_channel_components(channel);
    }
    return plan->timelines != NULL;
}

/* Neighbours get the same sign, so that the keys stay close, unless that leads too near (0, 0, 0, -1), where
 * the projection has no value. */
static void choose_signs(float *keys, size_t count) {
    for (float *q = keys; q < keys + 4 * count; q += 4) {
        float sign = q == keys ? copysignf(1, q[3]) : snw_quat_direction(q - 4, q);
        sign = sign * q[3] < -0.5F ? -sign : sign;
        for (size_t c = 0; c < 4; c++) {
            q[c] *= sign;
        }
    }
}

static void sample_keys(snw_channel *channel) {
    const float *times = channel->timeline->times;
    const size_t count = channel->timeline->key_count;
    const size_t width = snw_channel_width(channel);
    double ends[2][4] = {{0}, {0}};
    for (size_t key = 0, own = 0; key < count; key++) {
        double *value = ends[key > 0];
        if (own < channel->track->key_count && channel->track->times[own] == times[key]) {
            read_key(channel, own++, value);
        } else {
            sample(channel, times[key], value);
        }
        for (size_t c = 0; c < width; c++) {
            channel->source[key * width + c] = (float)snw_within_floats(value[c]);
        }
    }
    channel->gap = width == 4 ? snw_quat_angle_between(ends[0], ends[1]) / 4 : fabs(ends[0][0] - ends[1][0]);
    if (width == 4) {
        choose_signs(channel->source, count);
    }
}

bool snw_plan_timelines(snw_plan *plan) {
    if (!find_timelines(plan)) {
        return false;
    }
    link_channels(plan);
    for (size_t i = 0; i < plan->timeline_count; i++) {
        if (!plan->timelines[i]->is_step && !add_keys(plan, plan->timelines[i])) {
            return false;
        }
    }
    if (!merge_timelines(plan)) {
        return false;
    }
    link_channels(plan);
    uint64_t components = 0;
    for (size_t i = 0; i < plan->timeline_count; i++) {
        const size_t count = plan->timelines[i]->key_count;
        components += (uint64_t)count * plan->timelines[i]->component_count;
        if (count > SNW_MOST_FRAMES || components > plan->most_components) {
            return false;
        }
        for (snw_channel *channel = plan->timelines[i]->channels; channel; channel = channel->next) {
            channel->source = SNW_NEW(plan->arena, float, count *snw_channel_width(channel));
            channel->decoded = SNW_NEW(plan->arena, float, count *snw_channel_width(channel));
            channel->fields = SNW_NEW(plan->arena, int32_t, count * snw_channel_components(channel));
            if (!channel->source || !channel->decoded || !channel->fields) {
                return false;
            }
            sample_keys(channel);
        }
    }
    return true;
}
