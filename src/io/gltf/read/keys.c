/* Checks the times and values of an animation's keys. */
#include "io/gltf/read/data.h"
#include "io/gltf/read/unit.h"
#include "io/text/number.h"
#include "runtime/base/values.h"

/* A NaN has a finding of its own, so it is not negative here, and below not of the wrong length. */
static size_t first_negative(const float *times, size_t count) {
    size_t at = 0;
    while (at < count && !(times[at] < 0)) {
        at++;
    }
    return at;
}

static void check_times(snw_document *document, const snw_json_path *where, uint32_t index) {
    snw_accessor *input = &document->accessors[index];
    const bool are_times = input->shape == SNW_SCALAR && input->component == SNW_F32;
    const float *times = are_times ? snw_accessor_floats(document, index) : NULL;
    if (!times || !snw_is_stored(input)) {
        return;
    }
    const size_t count = (size_t)input->count;
    if (!input->not_rising.done) {
        const size_t first = snw_first_out_of_order(times, count, true);
        input->not_rising = snw_found_at(first, count);
        input->falling =
            snw_found_at(first < count ? snw_first_out_of_order(times, count, false) : count, count);
        const size_t suspects = first < count ? count : 1;
        input->negative = snw_found_at(first_negative(times, suspects), suspects);
    }
    const uint32_t negative = input->negative.first;
    if (negative != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NEGATIVE, where,
                   "key %" PRIu32 " is at %s s, before the clip starts", negative,
                   snw_number_float(times[negative]).text);
    }
    const uint32_t falling = input->falling.first;
    const uint32_t repeated = input->not_rising.first;
    if (falling != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NON_INCREASING, where,
                   "key %" PRIu32 " at %s s is before key %" PRIu32 " at %s s", falling,
                   snw_number_float(times[falling]).text, falling - 1,
                   snw_number_float(times[falling - 1]).text);
    } else if (repeated != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NON_INCREASING, SNW_HARMLESS(where),
                   "keys %" PRIu32 " and %" PRIu32 " are both at %s s", repeated - 1, repeated,
                   snw_number_float(times[repeated]).text);
    }
}

/* A pass without branches, which compilers vectorise, clears nearly every input. */
static bool are_surely_unit(const float *rotations, size_t count) {
    unsigned doubts = 0;
    for (size_t i = 0; i < count; i++) {
        const float *q = rotations + 4 * i;
        doubts |= fabsf(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) > 0.01F;
    }
    return !doubts;
}

static void check_rotations(snw_document *document, const snw_json_path *where, snw_accessor *output,
                            bool cubic) {
    const size_t stride = cubic ? 12 : 4;
    const size_t count = (size_t)output->count / (stride / 4);
    const float *values = output->floats + (cubic && count ? 4 : 0);
    snw_search *search = &output->not_unit[cubic];
    if (!search->done) {
        size_t key = !cubic && are_surely_unit(values, count) ? count : 0;
        while (key < count &&
               (snw_is_unit(values + key * stride) || isnan(snw_squared_length(values + key * stride)))) {
            key++;
        }
        *search = snw_found_at(key, count);
    }
    if (search->first != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, where,
                   "the rotation of key %" PRIu32 " has length %s, not 1", search->first,
                   snw_number_rounded(sqrt(snw_squared_length(values + search->first * stride)), 6).text);
    }
}

void snw_check_keys(snw_document *document, uint32_t index) {
    snw_animation *animation = &document->animations[index];
    if (animation->keys_checked) {
        return;
    }
    animation->keys_checked = true;
    const snw_json_path *where = SNW_ITEM(NULL, "animations", index);
    for (uint32_t i = 0; i < animation->sampler_count; i++) {
        snw_sampler *sampler = &animation->samplers[i];
        if (sampler->input != SINEW_NONE) {
            check_times(document, SNW_AT(SNW_OBJECT(where, "samplers", i, sampler), "input"), sampler->input);
        }
    }
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        const snw_sampler *sampler =
            channel->sampler == SINEW_NONE ? NULL : &animation->samplers[channel->sampler];
        const bool is_rotation = channel->path == SINEW_PATH_ROTATION;
        if (!(channel->has_target || is_rotation) || !sampler || sampler->output == SINEW_NONE) {
            continue;
        }
        snw_accessor *output = &document->accessors[sampler->output];
        if (snw_accessor_floats(document, sampler->output) && is_rotation && snw_is_stored(output) &&
            output->shape == SNW_VEC4 && !document->drops_warnings) {
            check_rotations(document, SNW_AT(SNW_ITEM(where, "channels", i), "sampler"), output,
                            sampler->interpolation == SINEW_INTERPOLATION_CUBICSPLINE);
        }
    }
}

const snw_finding *snw_channel_fault(const snw_document *document, const snw_animation *animation,
                                     const snw_channel *channel) {
    if (channel->fault || !channel->has_target) {
        return channel->fault;
    }
    const snw_sampler *sampler = &animation->samplers[channel->sampler];
    if (sampler->fault) {
        return sampler->fault;
    }
    const snw_finding *fault = document->accessors[sampler->input].fault;
    return fault ? fault : document->accessors[sampler->output].fault;
}
