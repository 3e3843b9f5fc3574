/* Reads one node of a graph file. */
#include "io/graph_file/reader.h"
#include "io/text/number.h"

#include <math.h>

/* Sets of types. */
enum {
    CLIP = 1 << SINEW_GRAPH_CLIP,
    LEAVES = CLIP | 1 << SINEW_GRAPH_SLOT,
    EMPTY = 1 << SINEW_GRAPH_EMPTY,
    BLEND1D = 1 << SINEW_GRAPH_BLEND1D,
    BLEND2D = 1 << SINEW_GRAPH_BLEND2D,
    BLENDS = 1 << SINEW_GRAPH_BLEND | BLEND1D | BLEND2D,
    MACHINE = 1 << SINEW_GRAPH_MACHINE,
    AIM = 1 << SINEW_GRAPH_AIM,
    IK = 1 << SINEW_GRAPH_TWO_BONE_IK | AIM | 1 << SINEW_GRAPH_GROUND,
    MOST_TYPES = 30,
    ANY = (1 << MOST_TYPES) - 1,
    PARENTS = ANY & ~LEAVES & ~EMPTY
};

static const struct {
    const char *name;
    unsigned allowed, needed; /* By which types. */
} node_keys[] = {{"type", ANY, ANY},
                 {"weight", ANY, 0},
                 {"mask", ANY, 0},
                 {"reference", ANY, 0},
                 {"sync", ANY, 0},
                 {"weight_parameter", ANY, 0},
                 {"stopped", ANY, 0},
                 {"full_root_motion", ANY, 0},
                 {"space", ANY, 0},
                 {"animation", CLIP, CLIP},
                 {"file", CLIP, 0},
                 {"range", CLIP, 0},
                 {"events", CLIP, 0},
                 {"markers", CLIP, 0},
                 {"speed", LEAVES, 0},
                 {"speed_parameter", LEAVES, 0},
                 {"repeat", LEAVES, 0},
                 {"children", PARENTS, PARENTS},
                 {"feet", BLENDS, 0},
                 {"parameter", BLEND1D, BLEND1D},
                 {"parameters", BLEND2D, BLEND2D},
                 {"positions", BLEND1D | BLEND2D, BLEND1D | BLEND2D},
                 {"transitions", MACHINE, 0},
                 {"joints", IK, IK},
                 {"forward", AIM, 0}};

static sinew_status read_type(const snw_graph_reader *in, const snw_field *field, sinew_graph_node *node) {
    const char *names[SNW_COUNT_OF(node_keys) + 1] = {0};
    for (size_t i = 0; i < SNW_COUNT_OF(node_keys); i++) {
        names[i] = node_keys[i].name;
    }
    SNW_TRY(snw_field_object(in, field, names, 1));
    const snw_field given = snw_field_member(field, "type");
    const char *types[MOST_TYPES + 1] = {0};
    for (size_t i = 0; i < MOST_TYPES; i++) {
        types[i] = sinew_graph_node_type_name((sinew_graph_node_type)i);
    }
    uint32_t type = 0;
    SNW_TRY(snw_field_choice(in, &given, types, &type));
    node->type = (sinew_graph_node_type)type;
    const char *missing = NULL;
    for (size_t i = 0; i < SNW_COUNT_OF(node_keys); i++) {
        const snw_field key = snw_field_member(field, node_keys[i].name);
        if (!snw_json_exists(key.value)) {
            missing = !missing && node_keys[i].needed >> type & 1 ? key.key : missing;
        } else if (!(node_keys[i].allowed >> type & 1)) {
            return SNW_FIELD_FAULT(in, &key, "the type \"%s\" takes no \"%s\"", types[type], key.key);
        }
    }
    return missing ? SNW_FIELD_FAULT(in, field, "\"%s\" is missing", missing) : SINEW_OK;
}

static sinew_status read_optional_float(snw_graph_reader *in, const snw_field *object, const char *key,
                                        const float **out) {
    const snw_field field = snw_field_member(object, key);
    float number = 0;
    SNW_TRY(snw_field_float(in, &field, &number));
    *out = snw_json_exists(field.value) ? SNW_COPY(&in->arena, float, &number, 1) : NULL;
    return snw_arena_status(&in->arena, in->error);
}

static sinew_status read_share(const snw_graph_reader *in, const snw_field *field, float *out) {
    SNW_TRY(snw_field_float(in, field, out));
    return *out >= 0 && *out <= 1
               ? SINEW_OK
               : SNW_FIELD_FAULT(in, field, "a mask's weights lie from 0 to 1, and \"%s\" has %s", field->key,
                                 snw_number_float(*out).text);
}

typedef struct mask_draft {
    sinew_mask_entry *entries;
    uint32_t count;
    snw_map by_node;
} mask_draft;

/* An array's nodes get `weight`, and an object's give their own. */
static sinew_status read_entries(snw_graph_reader *in, const snw_field *list, snw_json_type type,
                                 float weight, mask_draft *draft) {
    snw_field *items = NULL;
    uint32_t count = 0;
    SNW_TRY(snw_field_list(in, list, type, &items, &count));
    for (const snw_field *item = items; item < items + count; item++) {
        sinew_mask_entry *entry = &draft->entries[draft->count];
        entry->weight = weight;
        SNW_TRY(item->key ? snw_field_key_node(in, item, &entry->node)
                          : snw_field_node(in, item, &entry->node));
        SNW_TRY(item->key ? read_share(in, item, &entry->weight) : SINEW_OK);
        const uint32_t first =
            snw_map_add(&draft->by_node, &in->arena, &entry->node, sizeof entry->node, draft->count);
        if (first == SINEW_NONE) {
            return snw_arena_failure(&in->arena, in->error);
        }
        if (draft->entries[first].weight != entry->weight) {
            return SNW_FIELD_FAULT(in, item, "its mask gives node %u \"%s\" two weights", entry->node,
                                   sinew_rig_node(in->rig, entry->node)->name);
        }
        draft->count += first == draft->count;
    }
    return SINEW_OK;
}

static sinew_status read_mask(snw_graph_reader *in, const snw_field *object, sinew_graph_node *node) {
    const snw_field field = snw_field_member(object, "mask");
    if (!snw_json_exists(field.value)) {
        return SINEW_OK;
    }
    SNW_TRY(snw_field_object(in, &field,
                             (const char *const[]){"include", "exclude", "weights", "others", NULL}, 0));
    if (!snw_json_count(field.value)) {
        return SNW_FIELD_FAULT(in, &field, "its mask needs \"include\", \"exclude\" or \"weights\"");
    }
    const snw_field include = snw_field_member(&field, "include");
    const snw_field exclude = snw_field_member(&field, "exclude");
    const snw_field weights = snw_field_member(&field, "weights");
    const snw_field others = snw_field_member(&field, "others");
    const size_t most =
        snw_json_count(include.value) + snw_json_count(exclude.value) + snw_json_count(weights.value);
    mask_draft draft = {.entries = SNW_NEW(&in->arena, sinew_mask_entry, most)};
    sinew_mask *mask = SNW_NEW(&in->arena, sinew_mask, 1);
    if (!draft.entries || !mask) {
        return snw_arena_failure(&in->arena, in->error);
    }
    SNW_TRY(read_entries(in, &include, SNW_JSON_ARRAY, 1, &draft));
    SNW_TRY(read_entries(in, &exclude, SNW_JSON_ARRAY, 0, &draft));
    SNW_TRY(read_entries(in, &weights, SNW_JSON_OBJECT, 0, &draft));
    *mask = (sinew_mask){.entries = draft.entries,
                         .entry_count = draft.count,
                         .others = snw_json_exists(exclude.value) && !snw_json_exists(include.value) ? 1 : 0};
    node->mask = mask;
    return read_share(in, &others, &mask->others);
}

static sinew_status read_payload(const snw_graph_reader *in, const snw_field *field, uint64_t *out) {
    const snw_json_string text = snw_json_text(field->value);
    if (!snw_json_exists(field->value) || snw_json_unsigned(field->value, out)) {
        return SINEW_OK;
    }
    const double number = snw_json_number(field->value);
    if (snw_json_type_of(field->value) == SNW_JSON_NUMBER && number >= 0 && number < 0x1p53 &&
        number == floor(number)) {
        *out = (uint64_t)number;
        return SINEW_OK;
    }
    return snw_parse_unsigned(text.bytes, text.size, out)
               ? SINEW_OK
               : SNW_FIELD_FAULT(in, field,
                                 "\"payload\" takes a whole number from 0 up that fits 64 bits, in plain "
                                 "digits from 2^53 up");
}

static sinew_status read_event(snw_graph_reader *in, const snw_field *field, sinew_event *event) {
    SNW_TRY(snw_field_object(in, field, (const char *const[]){"time", "name", "payload", "target", NULL}, 2));
    const snw_field time = snw_field_member(field, "time");
    const snw_field name = snw_field_member(field, "name");
    const snw_field payload = snw_field_member(field, "payload");
    const snw_field target = snw_field_member(field, "target");
    uint32_t node = SINEW_NONE;
    SNW_TRY(snw_field_float(in, &time, &event->seconds));
    SNW_TRY(snw_field_text(in, &name, &event->name));
    SNW_TRY(snw_field_node(in, &target, &node));
    event->target = sinew_rig_target_id(in->rig, node);
    return read_payload(in, &payload, &event->payload);
}

static sinew_status read_events(snw_graph_reader *in, snw_field list, const sinew_event **out,
                                uint32_t *count) {
    snw_field *items = NULL;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_ARRAY, &items, count));
    sinew_event *events = SNW_NEW(&in->arena, sinew_event, *count);
    for (uint32_t i = 0; events && i < *count; i++) {
        SNW_TRY(read_event(in, &items[i], &events[i]));
    }
    *out = events;
    return snw_arena_status(&in->arena, in->error);
}

/* The items of an array that must have `count`, if it is there. */
static sinew_status read_tuple(snw_graph_reader *in, const snw_field *list, uint32_t count,
                               snw_field **items) {
    uint32_t given = 0;
    SNW_TRY(snw_field_list(in, list, SNW_JSON_ARRAY, items, &given));
    return given == count || !snw_json_exists(list->value)
               ? SINEW_OK
               : SNW_FIELD_FAULT(in, list, "%s\"%s\" needs %u items, not %u", list->key ? "" : "each of ",
                                 list->key ? list->key : list->parent->key, count, given);
}

static sinew_status read_floats(snw_graph_reader *in, snw_field list, uint32_t count, float *out) {
    snw_field *items = NULL;
    SNW_TRY(read_tuple(in, &list, count, &items));
    for (uint32_t i = 0; snw_json_exists(list.value) && i < count; i++) {
        SNW_TRY(snw_field_float(in, &items[i], &out[i]));
    }
    return SINEW_OK;
}

static sinew_status read_rig_nodes(snw_graph_reader *in, snw_field list, const uint32_t **out,
                                   uint32_t *count) {
    snw_field *items = NULL;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_ARRAY, &items, count));
    uint32_t *nodes = SNW_NEW(&in->arena, uint32_t, *count);
    for (uint32_t i = 0; nodes && i < *count; i++) {
        SNW_TRY(snw_field_node(in, &items[i], &nodes[i]));
    }
    *out = nodes;
    return snw_arena_status(&in->arena, in->error);
}

static sinew_status find_clip(snw_graph_reader *in, const snw_field *object, sinew_graph_node *node) {
    const snw_field file = snw_field_member(object, "file");
    const snw_field animation = snw_field_member(object, "animation");
    const sinew_asset *asset = in->asset;
    SNW_TRY(snw_field_text(in, &file, &node->file));
    if (node->file) {
        SNW_TRY(snw_graph_open_source(in, &file, node->file, &asset));
    }
    SNW_TRY(snw_field_animation(in, &animation, asset, &node->animation));
    if (sinew_asset_clip(asset, node->animation, &node->clip, in->error) != SINEW_OK) {
        snw_field_blame(in, &animation);
        return SINEW_ERROR_INVALID;
    }
    const char *name = sinew_clip_name(node->clip);
    if (*name && sinew_asset_find_animation(asset, name) == node->animation) {
        node->animation = SINEW_NONE;
    }
    return SINEW_OK;
}

static sinew_status read_leaf(snw_graph_reader *in, const snw_field *object, sinew_graph_node *node) {
    const snw_field repeat = snw_field_member(object, "repeat");
    const snw_field parameter = snw_field_member(object, "speed_parameter");
    const snw_field range = snw_field_member(object, "range");
    if (snw_settings_is_count(repeat.value) && snw_json_number(repeat.value) > 0) {
        node->repeat = (uint32_t)snw_json_number(repeat.value);
    } else if (snw_json_exists(repeat.value) && !snw_json_equals(snw_json_text(repeat.value), "forever")) {
        return SNW_FIELD_FAULT(in, &repeat, "\"repeat\" takes a number of plays from 1 up, or \"forever\"");
    }
    SNW_TRY(snw_field_text(in, &parameter, &node->speed_parameter));
    SNW_TRY(read_floats(in, range, 2, node->range));
    if (snw_json_exists(range.value) && !(node->range[0] < node->range[1])) {
        return SNW_FIELD_FAULT(in, &range, "its range must end after it starts");
    }
    SNW_TRY(read_optional_float(in, object, "speed", &node->speed));
    SNW_TRY(read_events(in, snw_field_member(object, "events"), &node->events, &node->event_count));
    SNW_TRY(read_events(in, snw_field_member(object, "markers"), &node->markers, &node->marker_count));
    return node->type == SINEW_GRAPH_CLIP ? find_clip(in, object, node) : SINEW_OK;
}

static sinew_status read_positions(snw_graph_reader *in, const snw_field *object, sinew_graph_node *node) {
    const snw_field parameter = snw_field_member(object, "parameter");
    const snw_field list = snw_field_member(object, "positions");
    snw_field *items = NULL;
    uint32_t count = 0;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_ARRAY, &items, &count));
    if (count != node->child_count) {
        return SNW_FIELD_FAULT(in, &list, "it needs a position for each child: %u, not %u", node->child_count,
                               count);
    }
    const bool is_2d = node->type == SINEW_GRAPH_BLEND2D;
    float *positions = SNW_NEW(&in->arena, float, 2 * (size_t)count);
    for (size_t i = 0; positions && i < count; i++) {
        SNW_TRY(is_2d ? read_floats(in, items[i], 2, &positions[2 * i])
                      : snw_field_float(in, &items[i], &positions[i]));
    }
    node->positions = positions;
    if (!is_2d) {
        return snw_field_text(in, &parameter, &node->parameter);
    }
    const snw_field pair = snw_field_member(object, "parameters");
    SNW_TRY(read_tuple(in, &pair, 2, &items));
    SNW_TRY(snw_field_text(in, &items[0], &node->parameter));
    return snw_field_text(in, &items[1], &node->parameter_y);
}

static sinew_status read_parent(snw_graph_reader *in, const snw_field *object, sinew_graph_node *node) {
    const snw_field list = snw_field_member(object, "children");
    snw_field *items = NULL;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_ARRAY, &items, &node->child_count));
    const char **children = SNW_NEW(&in->arena, const char *, node->child_count);
    for (uint32_t i = 0; children && i < node->child_count; i++) {
        SNW_TRY(snw_field_text(in, &items[i], &children[i]));
    }
    node->children = children;
    SNW_TRY(1 << node->type & (BLEND1D | BLEND2D) ? read_positions(in, object, node) : SINEW_OK);
    SNW_TRY(read_rig_nodes(in, snw_field_member(object, "feet"), &node->feet, &node->foot_count));
    SNW_TRY(read_rig_nodes(in, snw_field_member(object, "joints"), &node->joints, &node->joint_count));
    SNW_TRY(read_floats(in, snw_field_member(object, "forward"), 3, node->forward));
    return snw_graph_read_transitions(in, object, node);
}

sinew_status snw_graph_read_node(snw_graph_reader *in, const snw_field *field, sinew_graph_node *node) {
    node->name = field->key;
    SNW_TRY(read_type(in, field, node));
    const snw_field reference = snw_field_member(field, "reference");
    const snw_field sync = snw_field_member(field, "sync");
    const snw_field space = snw_field_member(field, "space");
    const snw_field stopped = snw_field_member(field, "stopped");
    const snw_field full_root_motion = snw_field_member(field, "full_root_motion");
    const snw_field parameter = snw_field_member(field, "weight_parameter");
    uint32_t chosen_reference = SINEW_REFERENCE_REST;
    uint32_t chosen_sync = SINEW_NONE;
    uint32_t in_model_space = 0;
    SNW_TRY(snw_field_choice(in, &reference, snw_graph_references, &chosen_reference));
    SNW_TRY(snw_field_choice(in, &sync, snw_graph_syncs, &chosen_sync));
    SNW_TRY(snw_field_choice(in, &space, (const char *const[]){"local", "model", NULL}, &in_model_space));
    node->reference = (sinew_reference)chosen_reference;
    node->sync = (chosen_sync + 1) & 1;
    node->unsynced = (chosen_sync + 1) & 2;
    node->model_space = in_model_space;
    SNW_TRY(snw_field_bool(in, &stopped, &node->stopped));
    SNW_TRY(snw_field_bool(in, &full_root_motion, &node->full_root_motion));
    SNW_TRY(snw_field_text(in, &parameter, &node->weight_parameter));
    SNW_TRY(read_optional_float(in, field, "weight", &node->weight));
    SNW_TRY(read_mask(in, field, node));
    if (node->type == SINEW_GRAPH_EMPTY) {
        return SINEW_OK;
    }
    return 1 << node->type & LEAVES ? read_leaf(in, field, node) : read_parent(in, field, node);
}
