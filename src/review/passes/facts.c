/* Copies what the file declares into the review. Each pass's facts are filled in whatever the others show. */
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

static snw_accessor_facts describe_accessor(const snw_document *document, uint32_t index) {
    if (index == SINEW_NONE) {
        return (snw_accessor_facts){
            .accessor = SINEW_NONE, .component_type = SINEW_NONE, .buffer_view = SINEW_NONE};
    }
    const snw_accessor *accessor = &document->accessors[index];
    const bool has_component = accessor->component && accessor->component < SINEW_NONE;
    return (snw_accessor_facts){.accessor = index,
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

static snw_times_facts describe_times(snw_document *document, uint32_t index) {
    snw_times_facts facts = {describe_accessor(document, index), NAN, NAN, NAN, NAN, false};
    if (index == SINEW_NONE) {
        return facts;
    }
    snw_accessor *input = &document->accessors[index];
    facts.declared_min = first_number(input->min);
    facts.declared_max = first_number(input->max);
    const bool is_readable = facts.declared.has_data && input->shape == SNW_SCALAR && input->count;
    const float *times = is_readable ? snw_accessor_floats(document, index) : NULL;
    if (times) {
        const size_t count = (size_t)input->count;
        if (!input->not_rising.done) {
            const size_t first = snw_first_out_of_order(times, count, true);
            input->not_rising = (snw_search){true, first < count ? (uint32_t)first : SINEW_NONE};
        }
        facts.first = times[0];
        facts.last = times[count - 1];
        facts.rising = input->not_rising.first == SINEW_NONE && !input->fault;
    }
    return facts;
}

static snw_values_facts describe_values(const snw_document *document, const snw_channel *channel,
                                        const snw_sampler *sampler, uint64_t keys) {
    snw_values_facts facts = {.declared = describe_accessor(document, sampler->output)};
    const char *path = channel->declared_path ? channel->declared_path : "";
    uint64_t per_value = 1;
    if (channel->has_target && channel->path == SINEW_PATH_WEIGHTS) {
        per_value = facts.morph_targets = channel->width;
    } else if (channel->has_target && channel->path == SINEW_PATH_PROPERTY &&
               !document->properties[channel->index].family) {
        per_value = facts.declared.type
                        ? channel->width / snw_shape_width(document->accessors[sampler->output].shape)
                        : 0;
    } else if (!channel->has_target) {
        per_value =
            strcmp(path, "translation") == 0 || strcmp(path, "rotation") == 0 || strcmp(path, "scale") == 0;
    }
    per_value *= sampler->interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    facts.expected_count = per_value && keys <= UINT64_MAX / per_value ? keys * per_value : 0;
    return facts;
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

static snw_target_facts describe_target(snw_reviewer *reviewer, const snw_channel *channel) {
    snw_target_facts facts = {.node = channel->node, .exists = channel->has_target ? SNW_YES : SNW_NO};
    if (channel->has_target && channel->path == SINEW_PATH_PROPERTY &&
        !reviewer->document.properties[channel->index].resolved) {
        facts.exists = SNW_NO;
    }
    if (channel->node != SINEW_NONE) {
        facts.name = reviewer->review->node_names[channel->node];
    }
    if (channel->has_target && !channel->pointer) {
        facts.path = snw_declared_paths[channel->path];
    } else if (channel->declared_path) {
        facts.path = snw_arena_string(&reviewer->review->arena, channel->declared_path);
    }
    if (channel->pointer) {
        facts.pointer = snw_arena_string(&reviewer->review->arena, channel->pointer);
    }
    return facts;
}

static void describe_animation(snw_reviewer *reviewer, uint32_t index, snw_json json) {
    static const snw_sampler no_sampler = {.input = SINEW_NONE, .output = SINEW_NONE};
    snw_document *document = &reviewer->document;
    const snw_animation *animation = &document->animations[index];
    snw_animation_facts *facts = &reviewer->review->animations[index];
    const char **declared = declared_modes(reviewer, animation, json);
    *facts = (snw_animation_facts){
        .name = snw_arena_string(&reviewer->review->arena, animation->name), .first = NAN, .last = NAN};
    facts->channels = SNW_NEW(&reviewer->review->arena, snw_channel_facts, animation->channel_count);
    if (!declared || !facts->channels) {
        return;
    }
    facts->channel_count = animation->channel_count;
    reviewer->channel_count += animation->channel_count;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        const snw_sampler *sampler =
            channel->sampler == SINEW_NONE ? &no_sampler : &animation->samplers[channel->sampler];
        snw_channel_facts *out = &facts->channels[i];
        out->sampler = channel->sampler;
        out->times = describe_times(document, sampler->input);
        out->values = describe_values(document, channel, sampler, out->times.declared.count);
        if (sampler != &no_sampler) {
            out->interpolation =
                (snw_interpolation_facts){declared[channel->sampler], modes[sampler->interpolation]};
        }
        out->target = describe_target(reviewer, channel);
        out->motion = (snw_motion_facts){SNW_UNKNOWN, NAN, NAN, NAN, NAN};
        memset(out->worst_finding, 0xFF, sizeof out->worst_finding);
        facts->first = fminf(facts->first, out->times.first);
        facts->last = fmaxf(facts->last, out->times.last);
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
    review->animations = SNW_NEW(&review->arena, snw_animation_facts, review->animation_count);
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
