/* Rounds keys to whole steps. A rotation first takes on the opposite of the error above it, so that errors do
 * not add up along a chain, and a shoulder needs only the precision that places the elbow. */
#include "offline/compress/plan.h"

/* A residual may miss by this many steps where that saves its segment a bit. */
#define LARGEST_MISS 0.62

/* Whole numbers of steps stay below this, so their differences fit 32 bits. */
#define MOST_STEPS 0x1p29

unsigned snw_residual_width(const int32_t *residuals, size_t count) {
    uint32_t magnitudes = 0;
    bool any = false;
    for (size_t i = 0; i < count; i++) {
        magnitudes |= (uint32_t)(residuals[i] < 0 ? ~residuals[i] : residuals[i]);
        any = any || residuals[i];
    }
    unsigned width = any;
    for (; magnitudes; magnitudes >>= 1) {
        width++;
    }
    return width;
}

snw_anchor_range snw_find_anchor_range(const int32_t *fields, const snw_shared_timeline *timeline) {
    double low = fields[timeline->key_count - 1];
    double high = low;
    for (size_t key = 0; key < timeline->key_count; key += timeline->segment_length) {
        low = snw_min(low, fields[key]);
        high = snw_max(high, fields[key]);
    }
    const double most_quarters = 1 << (SNW_BASE_BITS - 1);
    for (unsigned width = 0; width <= SNW_MOST_ANCHOR_BITS; width++) {
        const double size = 1 << width;
        if (high - low >= size) {
            continue;
        }
        const double unit = snw_max(1, size / 4);
        const double base = snw_max(-most_quarters * size / 4,
                                    snw_min(floor(low / unit) * unit, most_quarters * size / 4 - unit));
        if (low >= base && high - base < size) {
            return (snw_anchor_range){width, (int32_t)(4 * base / size), (int32_t)base};
        }
    }
    return (snw_anchor_range){.width = SNW_MOST_ANCHOR_BITS + 1};
}

static int32_t round_steps(double steps) {
    steps = snw_max(-MOST_STEPS, snw_min(steps, MOST_STEPS));
    return (int32_t)(steps + copysign(0.5, steps));
}

/* Replaces the keys between two anchors with what they decode to. Returns the residuals' width. */
static unsigned quantise_segment(float *keys, size_t stride, size_t length, double step, int32_t *fields) {
    const double slope = (double)(fields[length] - fields[0]) / (double)length;
    double residuals[SNW_LONGEST_SEGMENT];
    double low = 0;
    double high = 0;
    for (size_t key = 1; key < length; key++) {
        residuals[key] = keys[key * stride] / step - (fields[0] + slope * (double)key);
        low = snw_min(low, residuals[key]);
        high = snw_max(high, residuals[key]);
    }
    unsigned width = 0;
    double least = 0;
    double most = 0;
    while (width <= SNW_MOST_RESIDUAL_BITS && (low < least - LARGEST_MISS || high > most + LARGEST_MISS)) {
        least = -(1 << width++);
        most = -least - 1;
    }
    for (size_t key = 1; key < length; key++) {
        fields[key] = round_steps(snw_max(least, snw_min(residuals[key], most)));
        keys[key * stride] = (float)((fields[0] + slope * (double)key + fields[key]) * step);
    }
    return width;
}

/* `decoded` holds the values to aim for, and gets those that come out. Returns the bits. */
static double quantise_component(const snw_channel *channel, size_t component) {
    const snw_shared_timeline *timeline = channel->timeline;
    const size_t stride = snw_channel_width(channel);
    const size_t last = timeline->key_count - 1;
    const double step = snw_step_of(channel->step_code);
    float *keys = channel->decoded + component;
    int32_t *fields = channel->fields + component * timeline->key_count;
    double bits = 0;
    size_t anchors = 1;
    fields[0] = round_steps(keys[0] / step);
    keys[0] = (float)(fields[0] * step);
    for (size_t first = 0, end = 0; first < last; first = end, anchors++) {
        end = snw_segment_end(timeline, first);
        /* A loop that closed still closes. */
        fields[end] =
            end == last && channel->gap < step / 8 ? fields[0] : round_steps(keys[end * stride] / step);
        keys[end * stride] = (float)(fields[end] * step);
        const unsigned width =
            quantise_segment(keys + first * stride, stride, end - first, step, fields + first);
        bits += width > SNW_MOST_RESIDUAL_BITS ? INFINITY : (double)(width * (end - first - 1));
    }
    const unsigned width = snw_find_anchor_range(fields, timeline).width;
    return width > SNW_MOST_ANCHOR_BITS ? INFINITY : bits + (double)(width * anchors);
}

/* The error of the rotations above, in the space of the node's parent. */
static snw_quat inherited_error(const snw_channel *channel, size_t key) {
    if (!channel->above) {
        return SNW_QUAT_IDENTITY;
    }
    const snw_vec3 v =
        snw_quat_rotate(snw_quat_conjugate(channel->link), SNW_VEC3(channel->above->errors + 3 * key));
    return (snw_quat){v.x, v.y, v.z, 1 - snw_vec3_dot(v, v) / 2};
}

static double quantise_rotation(const snw_channel *channel) {
    const size_t count = channel->timeline->key_count;
    for (size_t key = 0; key < count; key++) {
        snw_quat q = SNW_QUAT(channel->source + 4 * key);
        if (channel->above) {
            q = snw_quat_product(snw_quat_conjugate(inherited_error(channel, key)), q);
        }
        const snw_vec3 p = snw_vec3_scale(snw_quat_vector(q), 1 / (1 + q.w));
        snw_quat_store_floats((snw_quat){p.x, p.y, p.z, 0}, channel->decoded + 4 * key);
    }
    double bits = 0;
    for (size_t c = 0; c < 3; c++) {
        bits += quantise_component(channel, c);
    }
    for (size_t key = 0; key < count; key++) {
        const snw_vec3 p = SNW_VEC3(channel->decoded + 4 * key);
        const double scale = 2 / (1 + snw_vec3_dot(p, p));
        const snw_quat q = {p.x * scale, p.y * scale, p.z * scale, scale - 1};
        snw_quat_store_floats(q, channel->decoded + 4 * key);
        if (channel->errors) {
            const snw_quat error = snw_quat_product(snw_quat_conjugate(SNW_QUAT(channel->source + 4 * key)),
                                                    snw_quat_product(inherited_error(channel, key), q));
            const snw_vec3 v = snw_vec3_scale(snw_quat_vector(error), copysign(1, error.w));
            snw_vec3_store_floats(v, channel->errors + 3 * key);
        }
    }
    return bits;
}

double snw_quantise(const snw_shared_timeline *timeline) {
    const double segments = ceil((timeline->key_count - 1.0) / timeline->segment_length);
    double bits = timeline->segment_length > 1 ? segments * (64 + 4 * timeline->component_count) : 0;
    for (const snw_channel *channel = timeline->channels; channel; channel = channel->next) {
        if (channel->kind == SNW_KIND_ROTATION) {
            bits += quantise_rotation(channel);
        } else {
            memcpy(channel->decoded, channel->source, timeline->key_count * sizeof(float));
            bits += quantise_component(channel, 0);
        }
    }
    return bits;
}
