/* A quick reading of each joint's error, at the keys and between those of fast rotations. It steers the
 * search for steps, and proves nothing. */
#include "offline/compress/plan.h"
#include "runtime/base/sort.h"

/* Between keys that are closer than this (about 7 degrees), the error is that of the keys, interpolated. */
#define SLOW_COSINE 0.998

enum {
    MOST_SAMPLES_PER_KEY = 4 /* Of the longest timeline, so that many timelines cost no more than a few. */
};

static bool turns_fast(const snw_shared_timeline *timeline, size_t key) {
    for (const snw_channel *channel = timeline->channels; channel; channel = channel->next) {
        if (channel->kind == SNW_KIND_ROTATION &&
            fabs(snw_quat_dot(channel->source + 4 * key, channel->source + 4 * key + 4)) < SLOW_COSINE) {
            return true;
        }
    }
    return false;
}

/* Floats that are not negative rise with their bits. */
static uint64_t sort_key_of(float time) {
    uint32_t bits = 0;
    if (time > 0) {
        memcpy(&bits, &time, sizeof bits);
    }
    return bits;
}

bool snw_plan_samples(snw_plan *plan) {
    size_t capacity = 0;
    size_t longest = 1;
    for (size_t i = 0; i < plan->timeline_count; i++) {
        capacity += 2 * (size_t)plan->timelines[i]->key_count;
        longest = plan->timelines[i]->key_count > longest ? plan->timelines[i]->key_count : longest;
    }
    uint64_t *order = SNW_NEW(plan->arena, uint64_t, capacity);
    plan->sample_times = SNW_NEW(plan->arena, float, capacity);
    if (!order || !plan->sample_times) {
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < plan->timeline_count; i++) {
        const snw_shared_timeline *timeline = plan->timelines[i];
        for (size_t key = 0; !timeline->has_properties && key < timeline->key_count; key++) {
            order[count++] = sort_key_of(timeline->times[key]);
            if (!timeline->is_step && key + 1 < timeline->key_count && turns_fast(timeline, key)) {
                order[count++] = sort_key_of(timeline->times[key] / 2 + timeline->times[key + 1] / 2);
            }
        }
    }
    snw_sort(order, count);
    size_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        if (!distinct || order[i] != order[distinct - 1]) {
            order[distinct++] = order[i];
        }
    }
    for (size_t i = 0; i < distinct; i += 1 + distinct / (MOST_SAMPLES_PER_KEY * longest)) {
        memcpy(&plan->sample_times[plan->sample_count++], &(uint32_t){(uint32_t)order[i]}, sizeof(float));
    }
    return true;
}

static void advance(snw_shared_timeline *timeline, float time) {
    const float *times = timeline->times;
    while (timeline->key + 1 < timeline->key_count && times[timeline->key + 1] <= time) {
        timeline->key++;
    }
    const size_t key = timeline->key;
    const bool holds = timeline->is_step || key + 1 == timeline->key_count || time <= times[key];
    timeline->u = holds ? 0 : ((double)time - times[key]) / ((double)times[key + 1] - times[key]);
}

/* Both sides leave slerp alike, so their difference is right. */
static void interpolate(const snw_channel *channel, const float *keys, double *value) {
    const double u = channel->timeline->u;
    if (channel->kind != SNW_KIND_ROTATION) {
        const float *from = keys + channel->timeline->key;
        *value = u > 0 ? from[0] + u * ((double)from[1] - from[0]) : from[0];
        return;
    }
    const float *from = keys + 4 * channel->timeline->key;
    const double weight = u > 0 ? u * snw_quat_direction(from, from + 4) : 0;
    for (size_t c = 0; c < 4; c++) {
        value[c] = u > 0 ? (1 - u) * from[c] + weight * from[4 + c] : from[c];
    }
    if (u > 0) {
        snw_quat_normalise(value);
    }
}

static void move_joint(snw_joint *joint) {
    for (int side = 0; side < 2; side++) {
        double *values = joint->values;
        for (size_t i = 0; i < SNW_TRANSFORM_VALUES; i++) {
            const snw_channel *channel = joint->channels[i];
            if (channel) {
                interpolate(channel, side ? channel->decoded : channel->source, values + i);
            }
        }
        snw_affine local = snw_affine_from_trs(values, values + SNW_ROTATION_AT, values + SNW_SCALE_AT);
        if (joint->has_offset) {
            local = snw_affine_product(&joint->offset, &local);
        }
        joint->worlds[side] =
            joint->parent ? snw_affine_product(&joint->parent->worlds[side], &local) : local;
    }
}

/* Raises the square of the joint's error. */
static void measure_joint(snw_joint *joint) {
    const snw_affine difference = snw_affine_difference(&joint->worlds[0], &joint->worlds[1]);
    double worst = joint->error;
    for (size_t i = 0; i < joint->point_count; i++) {
        const snw_vec3 apart = snw_affine_point(&difference, joint->points[i]);
        worst = snw_max(snw_vec3_dot(apart, apart), worst);
    }
    joint->error = worst;
}

void snw_estimate_errors(const snw_plan *plan) {
    snw_joint *const end = plan->joints + plan->joint_count;
    for (snw_joint *joint = plan->joints; joint < end; joint++) {
        joint->error = joint->error_below = 0;
    }
    for (size_t i = 0; i < plan->timeline_count; i++) {
        plan->timelines[i]->key = 0;
    }
    for (size_t sample = 0; sample < plan->sample_count; sample++) {
        for (size_t i = 0; i < plan->timeline_count; i++) {
            advance(plan->timelines[i], plan->sample_times[sample]);
        }
        for (snw_joint *joint = plan->joints; joint < end; joint++) {
            move_joint(joint);
            measure_joint(joint);
        }
    }
    for (size_t i = plan->joint_count; i-- > 0;) {
        snw_joint *joint = &plan->joints[i];
        joint->error = sqrt(joint->error);
        joint->error_below = snw_max(joint->error_below, joint->error);
        if (joint->parent) {
            joint->parent->error_below = snw_max(joint->parent->error_below, joint->error_below);
        }
    }
}
