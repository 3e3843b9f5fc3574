/* Searches for the coarsest steps that keep within the tolerance. A channel's step is its joint's gain over
 * its lever, which gives each the same part in the error. The gains first move until every joint has a
 * descendant near the tolerance. Rounding makes the errors noisy, so then they only shrink, where one is too
 * large. */
#include "offline/compress/plan.h"

#define FIRST_GAIN 0.5
#define WEIGHT_SHARE 0.3 /* Of the tolerance, where transforms move too. */
#define MARGIN 0.985     /* For the constants, and for the times that the estimate skips. */
#define DAMPING 0.7
#define SHRINKAGE 0.92 /* About one code. */

enum {
    FREE_PASSES = 3,
    MOST_PASSES = 32
};

/* The largest that is not above `step`. */
static uint8_t code_of(double step) {
    const float within = (float)snw_max(snw_step_of(0), snw_min(step, snw_step_of(UINT8_MAX)));
    uint32_t bits;
    memcpy(&bits, &within, sizeof bits);
    return (uint8_t)((bits - SNW_STEP_BIAS) >> SNW_STEP_SHIFT);
}

/* Weights and properties take the step whose worst case is within their share. That is a power of two, and at
 * most 1, so that whole numbers stay whole. */
static void set_fixed_steps(const snw_plan *plan, double tolerance) {
    for (snw_channel *channel = plan->channels; channel < plan->channels + plan->channel_count; channel++) {
        const bool is_weight = channel->track->path != SINEW_PATH_PROPERTY;
        const double allowed =
            tolerance * (is_weight && plan->joint_count ? WEIGHT_SHARE : 1) / channel->lever;
        const double step = channel->kind == SNW_KIND_BOOL ? 1
                            : channel->kind == SNW_KIND_ROTATION
                                ? allowed / 3.5
                                : snw_min(2 * allowed, channel->largest_step);
        channel->step_code = code_of(snw_min(step, 1)) & 0xF8;
    }
}

static void set_joint_steps(const snw_plan *plan, double tolerance) {
    for (const snw_joint *joint = plan->joints; joint < plan->joints + plan->joint_count; joint++) {
        for (size_t i = 0; i < SNW_TRANSFORM_VALUES; i++) {
            snw_channel *channel = joint->channels[i];
            if (channel) {
                /* A unit of a rotation's projection is up to four radians. Giving rotations twice their
                 * part makes real clips smaller. */
                const double lever = i == SNW_ROTATION_AT ? 2 * joint->scale * joint->reach
                                                          : plan->levers->of_value[channel->value];
                channel->step_code = code_of(snw_min(joint->gain * tolerance / lever, channel->largest_step));
            }
        }
    }
}

/* Without residuals, a value that holds keeps its bits, which STEP keys and properties need. */
static void choose_segment_length(snw_shared_timeline *timeline) {
    static const uint32_t lengths[] = {1, 4, 5, 6, 7, 8, 11, 16};
    uint32_t best = 1;
    double fewest = INFINITY;
    for (size_t i = 0; !timeline->is_step && !timeline->has_properties && i < SNW_COUNT_OF(lengths); i++) {
        timeline->segment_length = lengths[i];
        const double bits = snw_quantise(timeline);
        best = bits < fewest ? lengths[i] : best;
        fewest = snw_min(fewest, bits);
    }
    timeline->segment_length = best;
}

/* Shorter segments have smaller residuals. */
static bool quantise_all(const snw_plan *plan) {
    for (size_t i = 0; i < plan->timeline_count; i++) {
        while (snw_quantise(plan->timelines[i]) == INFINITY) {
            plan->timelines[i]->segment_length /= 2;
            if (!plan->timelines[i]->segment_length) {
                return false;
            }
        }
    }
    return true;
}

static void follow_errors(const snw_plan *plan, double tolerance) {
    for (snw_joint *joint = plan->joints; joint < plan->joints + plan->joint_count; joint++) {
        joint->gain *= pow(snw_min(tolerance / joint->error_below, 2), DAMPING);
    }
}

/* A joint that fails again and again blames more and more of its ancestors. Returns whether any failed. */
static bool shrink_failures(const snw_plan *plan, double tolerance) {
    bool failed = false;
    for (size_t i = plan->joint_count; i-- > 0;) {
        snw_joint *joint = &plan->joints[i];
        if (joint->error > tolerance) {
            const uint32_t own = 1U << joint->failures++ / 2;
            joint->blame = own > joint->blame ? own : joint->blame;
            failed = true;
        }
        if (joint->blame) {
            joint->gain *= snw_min(SHRINKAGE, tolerance / snw_min(joint->error_below, 2 * tolerance));
            if (joint->parent && joint->parent->blame < joint->blame - 1) {
                joint->parent->blame = joint->blame - 1;
            }
            joint->blame = 0;
        }
    }
    return failed;
}

bool snw_plan_steps(snw_plan *plan) {
    const double whole = MARGIN * plan->tolerance * (plan->has_curves ? 1 - SNW_CURVE_SHARE : 1);
    const double tolerance = whole * (plan->has_weights ? 1 - WEIGHT_SHARE : 1);
    for (size_t i = 0; i < plan->joint_count; i++) {
        plan->joints[i].gain = FIRST_GAIN;
    }
    set_fixed_steps(plan, whole);
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        set_joint_steps(plan, tolerance);
        for (size_t i = 0; pass == 0 && i < plan->timeline_count; i++) {
            choose_segment_length(plan->timelines[i]);
        }
        if (!quantise_all(plan)) {
            return false;
        }
        snw_estimate_errors(plan);
        plan->progress(plan->user, (pass + 1.0) / (pass + 8));
        if (pass < FREE_PASSES) {
            follow_errors(plan, tolerance);
        } else if (!shrink_failures(plan, tolerance)) {
            return true;
        }
    }
    return false;
}
