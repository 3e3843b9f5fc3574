/* Reads animations, and checks their samplers and channels as far as the JSON shows. */
#include "io/gltf/read/budget.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/parts.h"
#include "io/gltf/read/pointers.h"
#include "io/text/number.h"

static void check_stride(snw_document *document, const snw_json_path *where, uint32_t accessor) {
    const uint32_t view = accessor == SINEW_NONE ? SINEW_NONE : document->accessors[accessor].view;
    if (view != SINEW_NONE && document->views[view].stride) {
        snw_report(document, SNW_ANIMATION_SAMPLER_ACCESSOR_WITH_BYTESTRIDE, where,
                   "buffer view %" PRIu32 " holds keys, yet has a byteStride", view);
    }
}

static void check_input(snw_document *document, const snw_json_path *where, const snw_sampler *sampler) {
    const snw_accessor *input = &document->accessors[sampler->input];
    if (snw_has_format(input) && (input->shape != SNW_SCALAR || input->component != SNW_F32)) {
        snw_report(document, SNW_ANIMATION_SAMPLER_INPUT_ACCESSOR_INVALID_FORMAT, where,
                   "the key times are %s %s, but must be float SCALAR", snw_component_name(input->component),
                   snw_shape_names[input->shape]);
    }
    if (!snw_json_exists(input->min) || !snw_json_exists(input->max)) {
        snw_report(document, SNW_ANIMATION_SAMPLER_INPUT_ACCESSOR_WITHOUT_BOUNDS, where,
                   "the key times in accessor %" PRIu32 " lack a min or a max", sampler->input);
    }
    if (sampler->interpolation == SINEW_INTERPOLATION_CUBICSPLINE && input->count == 1) {
        snw_report(document, SNW_ANIMATION_SAMPLER_INPUT_ACCESSOR_TOO_FEW_ELEMENTS, where,
                   "CUBICSPLINE needs two keys, but there is one");
    }
}

static void read_sampler(snw_document *document, const snw_json_path *where, snw_json json,
                         snw_sampler *sampler) {
    static const char *const modes[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    static const snw_field fields[] = {
        SNW_FIELD(snw_sampler, input, "input", REFERENCE, SNW_ACCESSORS, SNW_REQUIRED),
        SNW_FIELD(snw_sampler, output, "output", REFERENCE, SNW_ACCESSORS, SNW_REQUIRED),
        SNW_CHOICE(snw_sampler, declared, "interpolation", modes, SNW_LENIENT)};
    SNW_READ(document, where, json, fields, sampler);
    sampler->interpolation =
        sampler->declared == SINEW_NONE ? SINEW_INTERPOLATION_LINEAR : (sinew_interpolation)sampler->declared;
    if (sampler->input != SINEW_NONE) {
        check_input(document, SNW_AT(where, "input"), sampler);
    }
    check_stride(document, SNW_AT(where, "input"), sampler->input);
    check_stride(document, SNW_AT(where, "output"), sampler->output);
}

static void read_pointer(snw_document *document, const snw_json_path *where, snw_json json,
                         snw_channel *channel) {
    static const snw_field fields[] = {SNW_FIELD(snw_channel, pointer, "pointer", NAME, 0, SNW_REQUIRED)};
    SNW_READ(document, where, json, fields, channel);
    if (channel->node != SINEW_NONE) {
        snw_report(document, SNW_KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_NODE, where,
                   "the channel has both a pointer and a node");
    }
    if (channel->declared_path && strcmp(channel->declared_path, "pointer") != 0) {
        snw_report(document, SNW_KHR_ANIMATION_POINTER_ANIMATION_CHANNEL_TARGET_PATH, where,
                   "the channel has a pointer, but its path is \"%s\"", channel->declared_path);
    }
    if (channel->pointer) {
        snw_resolve_pointer(document, SNW_AT(where, "pointer"), channel);
    }
}

static void resolve_node_path(snw_document *document, const snw_json_path *where, snw_channel *channel) {
    const uint32_t path = snw_node_path(channel->declared_path);
    if (path == SINEW_NONE) {
        snw_report(document, SNW_VALUE_NOT_IN_LIST, SNW_HARMLESS(SNW_AT(where, "path")),
                   "the path \"%s\" names nothing to animate", channel->declared_path);
        return;
    }
    channel->path = (sinew_path)path;
    if (channel->node == SINEW_NONE) {
        if (!channel->fault) {
            snw_report(document, SNW_CHANNEL_WITHOUT_TARGET, where, "the channel names no node");
        }
        return;
    }
    const snw_node *node = &document->nodes[channel->node];
    channel->has_target = path != SINEW_PATH_WEIGHTS || node->target_count;
    if (!channel->has_target) {
        snw_report(document, SNW_ANIMATION_CHANNEL_TARGET_NODE_WEIGHTS_NO_MORPHS, where,
                   "node %" PRIu32 " has no morph targets to weight", channel->node);
    } else if (path != SINEW_PATH_WEIGHTS && node->matrix.values) {
        snw_report(document, SNW_ANIMATION_CHANNEL_TARGET_NODE_MATRIX, where,
                   "node %" PRIu32 " has a matrix, yet its %s is animated", channel->node,
                   channel->declared_path);
    }
}

static void read_target(snw_document *document, const snw_json_path *where, snw_json json,
                        snw_channel *channel) {
    typedef struct declared {
        const char *path;
        uint32_t node;
        snw_json extensions;
    } declared;
    static const snw_field fields[] = {
        SNW_FIELD(declared, node, "node", REFERENCE, SNW_NODES, SNW_OPTIONAL),
        SNW_FIELD(declared, path, "path", NAME, 0, SNW_REQUIRED),
        SNW_FIELD(declared, extensions, "extensions", JSON, SNW_JSON_OBJECT, SNW_LENIENT)};
    declared target = {0};
    SNW_READ(document, where, json, fields, &target);
    channel->node = target.node;
    channel->declared_path = target.path;
    const char *extension = "KHR_animation_pointer";
    const snw_json pointer = snw_json_get(target.extensions, extension);
    if (snw_json_exists(pointer)) {
        read_pointer(document, SNW_AT(SNW_AT(where, "extensions"), extension), pointer, channel);
    } else if (target.path) {
        resolve_node_path(document, where, channel);
    }
}

/* 0 for a property whose width only its keys can show. */
static uint32_t target_width(const snw_document *document, const snw_channel *channel) {
    switch (channel->path) {
    case SINEW_PATH_ROTATION:
        return 4;
    case SINEW_PATH_WEIGHTS:
        return channel->has_target ? document->nodes[channel->node].target_count : 0;
    case SINEW_PATH_ONE_WEIGHT:
        return 1;
    case SINEW_PATH_PROPERTY:
        return document->properties[channel->index].width;
    default:
        return 3;
    }
}

/* Returns how many elements make one value, or 0 if only the count can tell. */
static uint64_t check_format(snw_document *document, const snw_json_path *where, const snw_channel *channel,
                             const snw_accessor *output) {
    const bool is_free = channel->path == SINEW_PATH_PROPERTY && !document->properties[channel->index].family;
    const uint32_t width = snw_shape_width(output->shape);
    if (is_free && channel->width % width == 0) {
        return channel->width / width;
    }
    const bool is_list = is_free || channel->path == SINEW_PATH_WEIGHTS;
    const uint32_t shape = is_list ? SNW_SCALAR : channel->width - 1;
    /* A pointer takes any integers; an ordinary channel only small normalised ones, and not for lengths. */
    const bool takes_integers = channel->path == SINEW_PATH_ROTATION || channel->path == SINEW_PATH_WEIGHTS;
    const bool components_fit = output->component == SNW_F32 || channel->pointer ||
                                (takes_integers && output->normalized && output->component != SNW_U32);
    if (output->shape != shape || !components_fit) {
        snw_report(document, SNW_ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_FORMAT, where,
                   "the values are %s%s %s, but %s needs %s%s", output->normalized ? "normalized " : "",
                   snw_component_name(output->component), snw_shape_names[output->shape],
                   channel->pointer ? channel->pointer : channel->declared_path,
                   takes_integers ? "float or normalized " : "float ", snw_shape_names[shape]);
    }
    return is_list ? channel->width : 1;
}

static void check_output(snw_document *document, const snw_json_path *where, snw_channel *channel,
                         const snw_sampler *sampler) {
    const snw_accessor *output = &document->accessors[sampler->output];
    if (!snw_has_format(output)) {
        return;
    }
    uint64_t per_value = check_format(document, where, channel, output);
    const uint64_t keys = sampler->input == SINEW_NONE ? 0 : document->accessors[sampler->input].count;
    if (!keys || !output->count) {
        return;
    }
    const bool cubic = sampler->interpolation == SINEW_INTERPOLATION_CUBICSPLINE;
    const uint64_t values = cubic ? 3 * keys : keys;
    if (!per_value) {
        const uint64_t share = output->count / values;
        per_value = output->shape == SNW_SCALAR && share && share < SINEW_NONE ? share : 1;
    }
    if (output->count % values || output->count / values != per_value) {
        snw_report(document, SNW_ANIMATION_SAMPLER_OUTPUT_ACCESSOR_INVALID_COUNT, where,
                   "there are %" PRIu64 " values, but %" PRIu64 " %skeys need %s", output->count, keys,
                   cubic ? "CUBICSPLINE " : "", snw_number_double((double)values * (double)per_value).text);
    } else if (channel->has_target && !channel->width) {
        channel->width = (uint32_t)per_value * snw_shape_width(output->shape);
        if (!sampler->fault && !output->fault) {
            document->properties[channel->index].width = channel->width;
        }
    }
}

static void read_channel(snw_document *document, const snw_json_path *where, snw_json json,
                         const snw_animation *animation, snw_channel *channel) {
    typedef struct declared {
        uint32_t sampler;
        snw_json target;
    } declared;
    static const snw_field fields[] = {
        SNW_FIELD(declared, sampler, "sampler", INDEX, 0, SNW_REQUIRED),
        SNW_FIELD(declared, target, "target", JSON, SNW_JSON_OBJECT, SNW_REQUIRED)};
    declared read = {0};
    SNW_READ(document, where, json, fields, &read);
    read_target(document, SNW_AT(where, "target"), read.target, channel);
    channel->sampler = read.sampler < animation->sampler_count ? read.sampler : SINEW_NONE;
    if (channel->sampler != read.sampler) {
        snw_report(document, SNW_UNRESOLVED_REFERENCE, SNW_AT(where, "sampler"),
                   "there is no sampler %" PRIu32, read.sampler);
    }
    /* A path says what the values must be, even where the node is missing. */
    const bool has_path = channel->has_target || (!channel->pointer && channel->declared_path &&
                                                  snw_node_path(channel->declared_path) == channel->path);
    channel->width = has_path ? target_width(document, channel) : 0;
    if (!has_path || channel->sampler == SINEW_NONE) {
        return;
    }
    const snw_sampler *sampler = &animation->samplers[channel->sampler];
    if (sampler->input != SINEW_NONE && document->arena.status == SINEW_OK) {
        document->key_count += document->accessors[sampler->input].count;
        (void)SNW_WITHIN(document, where, keys, document->key_count, "keys");
    }
    if (sampler->output != SINEW_NONE) {
        const snw_json_path *at = SNW_AT(where, "sampler");
        check_output(document, channel->has_target ? at : SNW_HARMLESS(at), channel, sampler);
    }
    if (channel->path == SINEW_PATH_PROPERTY && sampler->interpolation != SINEW_INTERPOLATION_STEP &&
        snw_property_type(&document->properties[channel->index]) == SINEW_VALUE_BOOL) {
        snw_report(document, SNW_POINTER_NEEDS_STEP, SNW_AT(where, "sampler"),
                   "\"%s\" is a boolean, but its interpolation is not STEP", channel->pointer);
    }
}

void snw_read_animation(snw_document *document, uint32_t index, snw_json json) {
    typedef struct declared {
        const char *name;
        snw_json samplers;
        snw_json channels;
    } declared;
    static const snw_field fields[] = {
        SNW_NAME(declared), SNW_FIELD(declared, samplers, "samplers", JSON, SNW_JSON_ARRAY, SNW_REQUIRED),
        SNW_FIELD(declared, channels, "channels", JSON, SNW_JSON_ARRAY, SNW_REQUIRED)};
    snw_animation *animation = &document->animations[index];
    const snw_json_path *where = SNW_OBJECT(NULL, "animations", index, animation);
    declared read = {0};
    SNW_READ(document, where, json, fields, &read);
    animation->name = read.name;
    animation->samplers = SNW_NEW(&document->arena, snw_sampler, snw_json_count(read.samplers));
    animation->channels = SNW_NEW(&document->arena, snw_channel, snw_json_count(read.channels));
    if (!animation->samplers || !animation->channels) {
        return;
    }
    for (snw_json_cursor item = snw_json_items(read.samplers); snw_json_next_item(&item);) {
        const uint32_t i = animation->sampler_count++;
        snw_sampler *sampler = &animation->samplers[i];
        read_sampler(document, SNW_OBJECT(where, "samplers", i, sampler), item.value, sampler);
    }
    for (snw_json_cursor item = snw_json_items(read.channels); snw_json_next_item(&item);) {
        const uint32_t i = animation->channel_count++;
        snw_channel *channel = &animation->channels[i];
        read_channel(document, SNW_OBJECT(where, "channels", i, channel), item.value, animation, channel);
    }
    if (snw_json_exists(read.channels) && !animation->channel_count) {
        snw_report(document, SNW_EMPTY_ENTITY, SNW_AT(where, "channels"), "the animation has no channels");
    }
}
