/* The motion pass: figures evaluated from each valid channel, and the shapes that exporters get wrong. */
#include "review/passes/curve.h"
#include "runtime/math/quaternion.h"

#define SHORTEST_ROTATION 0.1
#define LONGEST_FRAME 0.0425 /* At 24 frames a second, with room for rounding. */
#define STILL_DEGREES 1e-3

typedef struct subject {
    snw_reviewer *reviewer;
    uint32_t animation, index;
    const snw_channel *channel;
    snw_curve curve;
    size_t key; /* The interval being searched. */
} subject;

static snw_review_finding *report(const subject *at, snw_rule_id rule, const char *predicate) {
    return snw_add_channel_finding(
        at->reviewer, rule, at->animation, at->index, "/sampler",
        snw_format(at->reviewer, "%s %s", snw_target_label(at->reviewer, at->channel).text, predicate));
}

/* Of a translation or a rotation, from `key` to the next. */
static double cubic_length(const snw_curve *curve, size_t key) {
    enum {
        CHORDS = 32
    };
    double ends[2][4] = {{0}};
    double length = 0;
    snw_curve_at(curve, key, 0, ends[0]);
    for (int i = 1; i <= CHORDS; i++) {
        double *to = ends[i % 2];
        const double *from = ends[1 - i % 2];
        snw_curve_at(curve, key, (double)i / CHORDS, to);
        length += curve->is_rotation ? snw_degrees_between(from, to)
                                     : snw_vec3_length(snw_vec3_sub(SNW_VEC3(to), SNW_VEC3(from)));
    }
    return length;
}

static double key_gap(const snw_curve *curve, size_t key) {
    return snw_curve_gap(curve, snw_curve_key(curve, key), snw_curve_key(curve, key + 1));
}

/* Also gives the widest step between neighbouring keys, and the key that it leaves. */
static double path_length(const snw_curve *curve, snw_peak *widest) {
    double length = 0;
    for (size_t key = 0; key + 1 < curve->keys; key++) {
        const double gap = key_gap(curve, key);
        length += curve->mode == SINEW_INTERPOLATION_CUBICSPLINE ? cubic_length(curve, key) : gap;
        if (gap > widest->value && curve->times[key + 1] > curve->times[key]) {
            *widest = (snw_peak){gap, (double)key};
        }
    }
    return length;
}

static double negated_squared_length(void *context, double u) {
    const subject *at = context;
    double q[4] = {0};
    snw_curve_at(&at->curve, at->key, u, q);
    return -(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
}

static void check_cubic_rotation(subject *at) {
    const snw_curve *curve = &at->curve;
    snw_peak shortest = {-SHORTEST_ROTATION * SHORTEST_ROTATION, NAN};
    size_t long_way = curve->keys;
    for (at->key = 0; at->key + 1 < curve->keys; at->key++) {
        const snw_peak found = snw_find_peak(negated_squared_length, at, 0, 1, shortest);
        if (found.value > shortest.value) {
            shortest = (snw_peak){found.value, snw_curve_time(curve, at->key, found.at)};
        }
        /* Keys half a turn apart have no shorter way, whatever sign rounding gives their product. */
        if (long_way == curve->keys &&
            snw_quat_dot(snw_curve_key(curve, at->key), snw_curve_key(curve, at->key + 1)) < -1e-4) {
            long_way = at->key;
        }
    }
    snw_reviewer *reviewer = at->reviewer;
    if (!isnan(shortest.at)) {
        const double length = sqrt(fabs(shortest.value));
        const char *text = snw_format(reviewer, "shrinks to a length of %s at %s s, before it is normalised",
                                      SNW_FIGURE(length), SNW_FIGURE(shortest.at));
        SNW_MEASURED(reviewer, report(at, SNW_CUBIC_ROTATION_NEAR_ZERO, text), {"length", length},
                     {"time", shortest.at});
    } else if (long_way < curve->keys) {
        const double degrees = 360 - key_gap(curve, long_way);
        const char *text =
            snw_format(reviewer, "takes the long way, %s degrees, from key %zu at %s s to the next",
                       SNW_FIGURE(degrees), long_way, SNW_FIGURE(curve->times[long_way]));
        SNW_MEASURED(reviewer, report(at, SNW_CUBIC_ROTATION_LONG_WAY, text), {"angle", degrees},
                     {"time", curve->times[long_way]});
    }
}

static void check_linear_rotation(const subject *at, snw_peak widest) {
    const snw_curve *curve = &at->curve;
    snw_reviewer *reviewer = at->reviewer;
    const size_t key = (size_t)widest.at;
    /* Exporters flip the sign of a joint's held pose at will, and a joint seldom spins. */
    const bool is_joint = reviewer->is_joint[at->channel->node];
    if (widest.value >= 179) {
        const char *text = snw_format(reviewer, "turns %s degrees from key %zu at %s s to the next",
                                      SNW_FIGURE(widest.value), key, SNW_FIGURE(curve->times[key]));
        SNW_MEASURED(reviewer, report(at, SNW_ROTATION_DIRECTION_AMBIGUOUS, text), {"angle", widest.value},
                     {"time", curve->times[key]});
    } else if (!is_joint && curve->keys == 2 && widest.value <= 2 &&
               snw_quat_dot(curve->values, curve->values + 4) < 0) {
        const char *text = snw_format(reviewer, "turns %s degrees, where its keys' signs suggest %s",
                                      SNW_FIGURE(widest.value), SNW_FIGURE(360 - widest.value));
        SNW_MEASURED(reviewer, report(at, SNW_ROTATION_TURN_PROBABLY_LOST, text), {"angle", widest.value});
    }
}

static bool hides(const subject *at, size_t key) {
    static const float zero[3] = {0};
    return at->channel->path == SINEW_PATH_SCALE &&
           snw_curve_gap(&at->curve, snw_curve_key(&at->curve, key), zero) < 1e-3;
}

/* `least` is the smallest jump worth a finding. */
static void check_lost_step(const subject *at, double least) {
    const snw_curve *curve = &at->curve;
    snw_peak largest = {0};
    uint32_t jumps = 0;
    bool jumped = false;
    bool rests = false;
    for (size_t key = 0; key + 1 < curve->keys; key++) {
        const double gap = key_gap(curve, key);
        const double seconds = (double)curve->times[key + 1] - curve->times[key];
        const bool jumps_here = gap > 1e-3 * least;
        if (jumps_here && (jumped || seconds > LONGEST_FRAME)) {
            return;
        }
        jumped = jumps_here;
        jumps += jumps_here;
        rests |= !jumps_here || hides(at, key) || hides(at, key + 1);
        /* A jump in under a millisecond is a step already, for any display. */
        if (gap > largest.value && seconds > 1e-3) {
            largest = (snw_peak){gap, curve->times[key]};
        }
    }
    if (rests && largest.value >= least) {
        const char *text = snw_format(
            at->reviewer, "is LINEAR, yet only holds or jumps within a frame, as by %s%s at %s s",
            SNW_FIGURE(largest.value), curve->is_rotation ? " degrees" : "", SNW_FIGURE(largest.at));
        SNW_MEASURED(at->reviewer, report(at, SNW_STEP_PROBABLY_LOST, text), {"jump", largest.value},
                     {"time", largest.at}, {"jumps", jumps});
    }
}

static void review_rotation(subject *at, snw_motion_info *info) {
    snw_peak widest = {0};
    info->rotation_degrees = path_length(&at->curve, &widest);
    info->moves = info->rotation_degrees > STILL_DEGREES ? SNW_YES : SNW_NO;
    if (at->curve.mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        check_cubic_rotation(at);
    } else if (at->curve.mode == SINEW_INTERPOLATION_LINEAR) {
        check_linear_rotation(at, widest);
        if (widest.value >= 30) {
            check_lost_step(at, 30);
        }
    }
}

static void review_values(const subject *at, snw_motion_info *info) {
    const snw_curve *curve = &at->curve;
    const snw_curve_size extent = snw_curve_size_of(curve);
    snw_peak widest = {0};
    info->moves = extent.span > 4e-6 * extent.magnitude && extent.span > 1e-9 ? SNW_YES : SNW_NO;
    info->travel = at->channel->path == SINEW_PATH_TRANSLATION ? path_length(curve, &widest) : NAN;
    info->overshoot = curve->mode == SINEW_INTERPOLATION_CUBICSPLINE ? extent.overshoot : NAN;
    if (extent.overshoot > fmax(0.05 * extent.key_range, 1e-4 * fmax(1, extent.magnitude))) {
        const char *text = snw_format(at->reviewer, "passes %s beyond its keys at %s s; they range over %s",
                                      SNW_FIGURE(extent.overshoot), SNW_FIGURE(extent.overshoot_time),
                                      SNW_FIGURE(extent.key_range));
        SNW_MEASURED(at->reviewer, report(at, SNW_CUBIC_OVERSHOOT, text), {"overshoot", extent.overshoot},
                     {"key_range", extent.key_range}, {"time", extent.overshoot_time});
    }
    if (curve->mode == SINEW_INTERPOLATION_LINEAR && info->moves == SNW_YES) {
        check_lost_step(at, fmax(0.25 * extent.magnitude, 0.01));
    }
}

void snw_review_motion(snw_reviewer *reviewer) {
    snw_document *document = &reviewer->document;
    for (uint32_t a = 0; a < reviewer->review->animation_count; a++) {
        for (uint32_t c = 0; c < document->animations[a].channel_count; c++) {
            subject at = {reviewer, a, c, &document->animations[a].channels[c], {0}, 0};
            /* Channels may share their keys, so each counts against the memory limit; that bounds the work.
             */
            if (!snw_curve_of(document, a, c, &at.curve) ||
                !snw_document_reserve(document, at.curve.keys, (at.curve.width + 1) * sizeof(float))) {
                continue;
            }
            snw_motion_info *info = &reviewer->review->animations[a].channels[c].motion;
            info->seam = snw_curve_gap(&at.curve, snw_curve_key(&at.curve, 0),
                                       snw_curve_key(&at.curve, at.curve.keys - 1));
            if (at.curve.is_rotation) {
                review_rotation(&at, info);
            } else {
                review_values(&at, info);
            }
            reviewer->evaluated_count++;
        }
    }
}
