/* Checks the times and values of an animation's keys. */
#include "base/values.h"
#include "gltf/data.h"
#include "gltf/unit.h"

static snw_search found_at(size_t first, size_t count) {
    return (snw_search){true, first < count ? (uint32_t)first : SINEW_NONE};
}

static void check_times(snw_document *document, const snw_place *place, uint32_t index) {
    snw_accessor *input = &document->accessors[index];
    const bool are_times = input->shape == SNW_SCALAR && input->component == SNW_F32;
    const float *times = are_times ? snw_accessor_floats(document, index) : NULL;
    if (!times) {
        return;
    }
    const size_t count = (size_t)input->count;
    if (!input->not_rising.done) {
        const size_t first = snw_first_out_of_order(times, count, true);
        input->not_rising = found_at(first, count);
        input->falling = found_at(first < count ? snw_first_out_of_order(times, count, false) : count, count);
    }
    if (times[0] < 0) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NEGATIVE, place,
                   "key 0 is at %g s, before the clip starts", (double)times[0]);
    }
    const uint32_t falling = input->falling.first;
    const uint32_t repeated = input->not_rising.first;
    if (falling != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NON_INCREASING, place,
                   "key %" PRIu32 " at %.7g s is before key %" PRIu32 " at %.7g s", falling,
                   (double)times[falling], falling - 1, (double)times[falling - 1]);
    } else if (repeated != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_INPUT_NON_INCREASING, SNW_HARMLESS(place),
                   "keys %" PRIu32 " and %" PRIu32 " are both at %.7g s", repeated - 1, repeated,
                   (double)times[repeated]);
    }
}

static void check_rotations(snw_document *document, const snw_place *place, snw_accessor *output,
                            bool cubic) {
    const size_t stride = cubic ? 12 : 4;
    const size_t count = (size_t)output->count / (stride / 4);
    const float *values = output->floats + (cubic && count ? 4 : 0);
    snw_search *search = &output->not_unit[cubic];
    if (!search->done) {
        size_t key = 0;
        while (key < count && snw_is_unit(values + key * stride)) {
            key++;
        }
        *search = found_at(key, count);
    }
    if (search->first != SINEW_NONE) {
        snw_report(document, SNW_ACCESSOR_ANIMATION_SAMPLER_OUTPUT_NON_NORMALIZED_QUATERNION, place,
                   "the rotation of key %" PRIu32 " has length %.6g", search->first,
                   sqrt(snw_squared_length(values + search->first * stride)));
    }
}

void snw_check_keys(snw_document *document, uint32_t index) {
    const snw_animation *animation = &document->animations[index];
    const snw_place *place = SNW_ITEM(NULL, "animations", index);
    for (uint32_t i = 0; i < animation->sampler_count; i++) {
        snw_sampler *sampler = &animation->samplers[i];
        if (sampler->input != SINEW_NONE) {
            check_times(document, SNW_AT(SNW_OBJECT(place, "samplers", i, sampler), "input"), sampler->input);
        }
    }
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        const snw_sampler *sampler =
            channel->sampler == SINEW_NONE ? NULL : &animation->samplers[channel->sampler];
        if (!channel->has_target || !sampler || sampler->output == SINEW_NONE) {
            continue;
        }
        snw_accessor *output = &document->accessors[sampler->output];
        if (snw_accessor_floats(document, sampler->output) && !output->fault &&
            channel->path == SINEW_PATH_ROTATION && output->shape == SNW_VEC4) {
            check_rotations(document, SNW_AT(SNW_ITEM(place, "channels", i), "sampler"), output,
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
