/* Copies what the file declares into the review. Each pass is filled in whatever the others show. */
#include "review/passes/passes.h"
#include "runtime/base/values.h"

enum {
    NODE_SLOTS = SINEW_PATH_ONE_WEIGHT + 1
};

size_t snw_slot(const snw_document *document, const snw_channel *channel) {
    return channel->path == SINEW_PATH_PROPERTY
               ? (size_t)document->counts[SNW_NODES] * NODE_SLOTS + channel->index
               : (size_t)channel->node * NODE_SLOTS + channel->path;
}

size_t snw_slot_count(const snw_document *document) {
    return (size_t)document->counts[SNW_NODES] * NODE_SLOTS + document->property_indices.count;
}

uint32_t snw_parse_index(const char *text, uint32_t count) {
    uint64_t index = 0;
    return snw_parse_unsigned(text, strlen(text), &index) && index < count ? (uint32_t)index : SINEW_NONE;
}

static snw_accessor_info describe_accessor(const snw_document *document, uint32_t index) {
    if (index == SINEW_NONE) {
        return (snw_accessor_info){
            .accessor = SINEW_NONE, .component_type = SINEW_NONE, .buffer_view = SINEW_NONE};
    }
    const snw_accessor *accessor = &document->accessors[index];
    const bool has_component = accessor->component && accessor->component < SINEW_NONE;
    return (snw_accessor_info){.accessor = index,
                               .type =
                                   accessor->shape == SINEW_NONE ? NULL : snw_shape_names[accessor->shape],
                               .component_type = has_component ? (uint32_t)accessor->component : SINEW_NONE,
                               .normalized = accessor->normalized,
                               .sparse = accessor->sparse != NULL,
                               .has_data = snw_is_stored(accessor),
                               .count = accessor->count,
                               .buffer_view = accessor->view,
                               .byte_offset = accessor->offset};
}

static float first_number(snw_json list) {
    snw_json_cursor item = snw_json_items(list);
    return snw_json_next_item(&item) && snw_json_type_of(item.value) == SNW_JSON_NUMBER
               ? (float)snw_json_number(item.value)
               : NAN;
}

static snw_times_info describe_times(snw_document *document, uint32_t index) {
    snw_times_info info = {describe_accessor(document, index), NAN, NAN, NAN, NAN, false};
    if (index == SINEW_NONE) {
        return info;
    }
    snw_accessor *input = &document->accessors[index];
    info.declared_min = first_number(input->min);
    info.declared_max = first_number(input->max);
    const bool is_readable = info.declared.has_data && input->shape == SNW_SCALAR && input->count;
    const float *times = is_readable ? snw_accessor_floats(document, index) : NULL;
    if (times) {
        const size_t count = (size_t)input->count;
        if (!input->not_rising.done) {
            const size_t first = snw_first_out_of_order(times, count, true);
            input->not_rising = (snw_search){true, first < count ? (uint32_t)first : SINEW_NONE};
        }
        info.first = times[0];
        info.last = times[count - 1];
        info.rising = input->not_rising.first == SINEW_NONE && !input->fault;
    }
    return info;
}

static snw_values_info describe_values(const snw_document *document, const snw_channel *channel,
                                       const snw_sampler *sampler, uint64_t keys) {
    snw_values_info info = {.declared = describe_accessor(document, sampler->output)};
    const char *path = channel->declared_path ? channel->declared_path : "";
    uint64_t per_value = 1;
    if (channel->has_target && channel->path == SINEW_PATH_WEIGHTS) {
        per_value = info.morph_targets = channel->width;
    } else if (channel->has_target && channel->path == SINEW_PATH_PROPERTY &&
               !document->properties[channel->index].family) {
        per_value = info.declared.type
                        ? channel->width / snw_shape_width(document->accessors[sampler->output].shape)
                        : 0;
    } else if (!channel->has_target) {
        per_value =
            strcmp(path, "translation") == 0 || strcmp(path, "rotation") == 0 || strcmp(path, "scale") == 0;
    }
    per_value *= sampler->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    info.expected_count = per_value && keys <= UINT64_MAX / per_value ? keys * per_value : 0;
    return info;
}

static const char *const modes[] = {"LINEAR", "STEP", "CUBICSPLINE"};

/* What stands in the file where the reader found no known mode. */
static const char *as_written(snw_reviewer *reviewer, snw_json value) {
    switch (snw_json_type_of(value)) {
    case SNW_JSON_ABSENT:
        return NULL;
    case SNW_JSON_STRING:
        return snw_format(reviewer, "%s", snw_json_text(value).bytes);
    case SNW_JSON_NUMBER:
        return snw_format(reviewer, "%s", snw_number_double(snw_json_number(value)).text);
    case SNW_JSON_BOOL:
        return snw_json_is_true(value) ? "true" : "false";
    case SNW_JSON_NULL:
        return "null";
    default:
        return snw_json_type_of(value) == SNW_JSON_ARRAY ? "[...]" : "{...}";
    }
}

static const char **declared_modes(snw_reviewer *reviewer, const snw_animation *animation, snw_json json) {
    const char **declared = SNW_NEW(&reviewer->scratch, const char *, animation->sampler_count);
    snw_json_cursor item = snw_json_items(snw_json_get(json, "samplers"));
    for (uint32_t i = 0; declared && i < animation->sampler_count && snw_json_next_item(&item); i++) {
        const uint32_t mode = animation->samplers[i].declared;
        declared[i] = mode < SNW_COUNT_OF(modes)
                          ? modes[mode]
                          : as_written(reviewer, snw_json_get(item.value, "interpolation"));
    }
    return declared;
}

static snw_target_info describe_target(snw_reviewer *reviewer, const snw_channel *channel) {
    snw_target_info info = {.node = channel->node, .exists = channel->has_target ? SNW_YES : SNW_NO};
    if (channel->has_target && channel->path == SINEW_PATH_PROPERTY &&
        !reviewer->document.properties[channel->index].resolved) {
        info.exists = SNW_NO;
    }
    if (channel->node != SINEW_NONE) {
        info.name = reviewer->review->node_names[channel->node];
    }
    if (channel->has_target && !channel->pointer) {
        info.path = snw_declared_paths[channel->path];
    } else if (channel->declared_path) {
        info.path = snw_arena_string(&reviewer->review->arena, channel->declared_path);
    }
    if (channel->pointer) {
        info.pointer = snw_arena_string(&reviewer->review->arena, channel->pointer);
    }
    return info;
}

static void describe_animation(snw_reviewer *reviewer, uint32_t index, snw_json json) {
    static const snw_sampler no_sampler = {.input = SINEW_NONE, .output = SINEW_NONE};
    snw_document *document = &reviewer->document;
    const snw_animation *animation = &document->animations[index];
    snw_animation_info *info = &reviewer->review->animations[index];
    const char **declared = declared_modes(reviewer, animation, json);
    *info = (snw_animation_info){
        .name = snw_arena_string(&reviewer->review->arena, animation->name), .first = NAN, .last = NAN};
    info->channels = SNW_NEW(&reviewer->review->arena, snw_channel_info, animation->channel_count);
    if (!declared || !info->channels) {
        return;
    }
    info->channel_count = animation->channel_count;
    reviewer->channel_count += animation->channel_count;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        const snw_sampler *sampler =
            channel->sampler == SINEW_NONE ? &no_sampler : &animation->samplers[channel->sampler];
        snw_channel_info *out = &info->channels[i];
        out->sampler = channel->sampler;
        out->times = describe_times(document, sampler->input);
        out->values = describe_values(document, channel, sampler, out->times.declared.count);
        if (sampler != &no_sampler) {
            out->interpolation =
                (snw_interpolation_info){declared[channel->sampler], modes[sampler->interpolation]};
        }
        out->target = describe_target(reviewer, channel);
        out->motion = (snw_motion_info){SNW_UNKNOWN, NAN, NAN, NAN, NAN};
        memset(out->worst_finding, 0xFF, sizeof out->worst_finding);
        info->first = fminf(info->first, out->times.first);
        info->last = fmaxf(info->last, out->times.last);
    }
}

void snw_describe_file(snw_reviewer *reviewer) {
    sinew_review *review = reviewer->review;
    const snw_document *document = &reviewer->document;
    const snw_json generator = snw_json_get(snw_json_get(document->json, "asset"), "generator");
    if (snw_json_type_of(generator) == SNW_JSON_STRING) {
        review->generator = snw_arena_string(&review->arena, snw_json_text(generator).bytes);
    }
    review->node_count = document->counts[SNW_NODES];
    review->mesh_count = document->counts[SNW_MESHES];
    review->skin_count = document->counts[SNW_SKINS];
    review->animation_count = document->counts[SNW_ANIMATIONS];
    review->node_names = SNW_NEW(&review->arena, const char *, review->node_count);
    review->animations = SNW_NEW(&review->arena, snw_animation_info, review->animation_count);
    if (!review->node_names || !review->animations) {
        return;
    }
    for (uint32_t i = 0; i < review->node_count; i++) {
        review->node_names[i] = snw_arena_string(&review->arena, document->nodes[i].name);
    }
    snw_json_cursor item = snw_json_items(document->lists[SNW_ANIMATIONS]);
    for (uint32_t i = 0; snw_json_next_item(&item); i++) {
        describe_animation(reviewer, i, item.value);
    }
    reviewer->described = review->arena.status == SINEW_OK && reviewer->scratch.status == SINEW_OK;
}
