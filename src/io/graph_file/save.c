/* Writes a graph as JSON, without its defaults, and with a name wherever one finds the right thing. */
#include "io/graph_file/reader.h"
#include "io/text/emit.h"
#include "io/text/number.h"

typedef struct saver {
    snw_emitter json;
    const sinew_asset *asset;
    const sinew_rig *rig;
    sinew_error *error;
} saver;

/* NULL if its name would not find the node. */
static const char *finding_name(const sinew_rig *rig, uint32_t node) {
    const char *name = sinew_rig_node(rig, node)->name;
    return *name && sinew_rig_find_node(rig, name) == node ? name : NULL;
}

static void emit_name_or_index(saver *out, const char *key, const char *name, uint32_t index) {
    if (name) {
        snw_emit_string(&out->json, key, name);
    } else {
        snw_emit_index(&out->json, key, index);
    }
}

static void emit_weight(saver *out, sinew_mask_entry entry) {
    const char *name = finding_name(out->rig, entry.node);
    snw_text digits = snw_text_make(NULL);
    /* A key is text, where a name wins, so an index takes zeros until it is no node's name. */
    for (int width = 1; !name; width++) {
        snw_text_clear(&digits);
        snw_text_printf(&digits, "%0*u", width, entry.node);
        if (digits.status != SINEW_OK || sinew_rig_find_node(out->rig, digits.bytes) == SINEW_NONE) {
            name = snw_text_string(&digits);
        }
    }
    snw_emit_float(&out->json, name, entry.weight);
    snw_text_finish(&digits, out->json.text);
}

static void emit_mask(saver *out, const sinew_mask *mask) {
    bool is_plain = mask->others == 0 || mask->others == 1;
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        is_plain &= mask->entries[i].weight == 1 - mask->others;
    }
    snw_emit_object(&out->json, "mask");
    if (is_plain) {
        snw_emit_array(&out->json, mask->others == 0 ? "include" : "exclude");
    } else {
        snw_emit_float(&out->json, "others", mask->others);
        snw_emit_object(&out->json, "weights");
    }
    for (uint32_t i = 0; i < mask->entry_count; i++) {
        if (is_plain) {
            emit_name_or_index(out, NULL, finding_name(out->rig, mask->entries[i].node),
                               mask->entries[i].node);
        } else {
            emit_weight(out, mask->entries[i]);
        }
    }
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
}

static sinew_status emit_event(saver *out, const sinew_event *event) {
    snw_emit_object(&out->json, NULL);
    snw_emit_float(&out->json, "time", event->seconds);
    snw_emit_string(&out->json, "name", event->name ? event->name : "");
    if (event->payload) {
        snw_emit_bits(&out->json, "payload", event->payload);
    }
    if (event->target) {
        const uint32_t node = sinew_rig_find_target(out->rig, event->target);
        if (node == SINEW_NONE) {
            return SNW_FAIL(out->error, SINEW_ERROR_ARGUMENT,
                            "the target of the event \"%s\" is no node of the rig",
                            event->name ? event->name : "");
        }
        emit_name_or_index(out, "target", finding_name(out->rig, node), node);
    }
    snw_emit_end(&out->json);
    return SINEW_OK;
}

static sinew_status emit_animation(saver *out, const sinew_graph_node *node) {
    const char *name = sinew_clip_name(node->clip);
    if (node->file) {
        snw_emit_string(&out->json, "file", node->file);
        emit_name_or_index(out, "animation", node->animation == SINEW_NONE ? name : NULL, node->animation);
        return SINEW_OK;
    }
    const uint32_t named = *name ? sinew_asset_find_animation(out->asset, name) : SINEW_NONE;
    const uint32_t count = sinew_asset_animation_count(out->asset);
    /* A loaded node knows its index, which saves the search. */
    const bool knows =
        node->animation < count && sinew_asset_animation(out->asset, node->animation)->clip == node->clip;
    for (uint32_t i = knows ? node->animation : named == SINEW_NONE ? 0 : named; i < count; i++) {
        if (sinew_asset_animation(out->asset, i)->clip == node->clip) {
            emit_name_or_index(out, "animation", i == named ? name : NULL, i);
            return SINEW_OK;
        }
    }
    return SNW_FAIL(out->error, SINEW_ERROR_ARGUMENT,
                    "graph node \"%s\": its clip is not the asset's, and it has no `file`", node->name);
}

static sinew_status emit_events(saver *out, const char *key, const sinew_event *events, uint32_t count) {
    if (count) {
        snw_emit_array(&out->json, key);
        for (uint32_t i = 0; i < count; i++) {
            SNW_TRY(emit_event(out, &events[i]));
        }
        snw_emit_end(&out->json);
    }
    return SINEW_OK;
}

/* These leave out the default. */

static void emit_text(snw_emitter *json, const char *key, const char *text) {
    if (text) {
        snw_emit_string(json, key, text);
    }
}

static void emit_number(snw_emitter *json, const char *key, const float *value, float usual) {
    if (value && *value != usual) {
        snw_emit_float(json, key, *value);
    }
}

static void emit_flag(snw_emitter *json, const char *key, bool value) {
    if (value) {
        snw_emit_bool(json, key, true);
    }
}

static void emit_rig_nodes(saver *out, const char *key, const uint32_t *nodes, uint32_t count) {
    if (count) {
        snw_emit_array(&out->json, key);
        for (uint32_t i = 0; i < count; i++) {
            emit_name_or_index(out, NULL, finding_name(out->rig, nodes[i]), nodes[i]);
        }
        snw_emit_end(&out->json);
    }
}

static void emit_strings(snw_emitter *json, const char *key, const char *const *strings, uint32_t count) {
    snw_emit_array(json, key);
    for (uint32_t i = 0; i < count; i++) {
        snw_emit_string(json, NULL, strings[i]);
    }
    snw_emit_end(json);
}

static void emit_easing(snw_emitter *json, const sinew_easing *easing) {
    snw_text text = snw_text_make(NULL);
    snw_text_add(&text, sinew_easing_name(easing->kind));
    if (easing->kind == SINEW_EASING_STEPS) {
        snw_text_printf(&text, "(%u, %s)", easing->steps,
                        (const char *[]){"end", "start", "none", "both"}[easing->jump]);
    } else if (easing->kind == SINEW_EASING_ELASTIC) {
        snw_text_printf(&text, "(%s)", snw_number_double(easing->omega).text);
    } else if (easing->kind == SINEW_EASING_CUBIC_BEZIER) {
        snw_text_printf(&text, "(%s, %s, %s, %s)", snw_number_double(easing->x1).text,
                        snw_number_double(easing->y1).text, snw_number_double(easing->x2).text,
                        snw_number_double(easing->y2).text);
    }
    emit_text(json, "easing", easing->kind == SINEW_EASING_LINEAR ? NULL : snw_text_string(&text));
    snw_text_finish(&text, json->text);
}

static void emit_transition(snw_emitter *json, const sinew_transition *transition) {
    snw_emit_object(json, NULL);
    if (transition->from && strcmp(transition->from, "*") == 0) {
        emit_strings(json, "from", &transition->from, 1); /* In a list, it is a name. */
    } else {
        snw_emit_string(json, "from", transition->from ? transition->from : "*");
    }
    snw_emit_string(json, "to", transition->to);
    if (transition->when) {
        emit_strings(json, "when", &transition->when, 1);
    }
    emit_number(json, "at", &transition->at, 0);
    emit_number(json, "seconds", &transition->seconds, 0);
    emit_easing(json, &transition->easing);
    emit_text(json, "blend", transition->inertial ? "inertial" : NULL);
    snw_emit_end(json);
}

static void emit_parent(saver *out, const sinew_graph_node *node) {
    snw_emitter *json = &out->json;
    emit_strings(json, "children", node->children, node->child_count);
    if (node->type == SINEW_GRAPH_BLEND1D) {
        snw_emit_string(json, "parameter", node->parameter);
        snw_emit_floats(json, "positions", node->positions, node->child_count);
    } else if (node->type == SINEW_GRAPH_BLEND2D) {
        emit_strings(json, "parameters", (const char *[]){node->parameter, node->parameter_y}, 2);
        snw_emit_array(json, "positions");
        for (size_t i = 0; i < node->child_count; i++) {
            snw_emit_floats(json, NULL, node->positions + 2 * i, 2);
        }
        snw_emit_end(json);
    }
    if (node->transition_count) {
        snw_emit_array(json, "transitions");
        for (uint32_t i = 0; i < node->transition_count; i++) {
            emit_transition(json, &node->transitions[i]);
        }
        snw_emit_end(json);
    }
    emit_rig_nodes(out, "feet", node->feet, node->foot_count);
    emit_rig_nodes(out, "joints", node->joints, node->joint_count);
    if (node->type == SINEW_GRAPH_AIM &&
        (node->forward[0] != 0 || node->forward[1] != 0 || node->forward[2] != 0)) {
        snw_emit_floats(json, "forward", node->forward, 3);
    }
}

static sinew_status emit_node(saver *out, const sinew_graph_node *node) {
    snw_emitter *json = &out->json;
    snw_emit_object(json, node->name);
    snw_emit_string(json, "type", sinew_graph_node_type_name(node->type));
    SNW_TRY(node->clip ? emit_animation(out, node) : SINEW_OK);
    if (node->child_count) {
        emit_parent(out, node);
    }
    if (node->range[1] > 0) {
        snw_emit_floats(json, "range", node->range, 2);
    }
    emit_number(json, "speed", node->speed, 1);
    emit_text(json, "speed_parameter", node->speed_parameter);
    if (node->repeat && !node->child_count) {
        snw_emit_integer(json, "repeat", node->repeat);
    }
    emit_text(json, "sync",
              node->sync || node->unsynced ? snw_graph_syncs[node->sync + 2 * node->unsynced - 1] : NULL);
    emit_flag(json, "stopped", node->stopped);
    SNW_TRY(emit_events(out, "events", node->events, node->event_count));
    SNW_TRY(emit_events(out, "markers", node->markers, node->marker_count));
    emit_number(json, "weight", node->weight, 1);
    emit_text(json, "weight_parameter", node->weight_parameter);
    emit_text(json, "reference", node->reference ? snw_graph_references[node->reference] : NULL);
    emit_text(json, "space", node->model_space ? "model" : NULL);
    emit_flag(json, "full_root_motion", node->full_root_motion);
    if (node->mask) {
        emit_mask(out, node->mask);
    }
    snw_emit_end(json);
    return SINEW_OK;
}

static void emit_parameters(snw_emitter *json, const sinew_graph_desc *desc) {
    snw_emit_object(json, "parameters");
    for (const sinew_parameter *one = desc->parameters; one < desc->parameters + desc->parameter_count;
         one++) {
        if (one->type == SINEW_PARAMETER_NUMBER) {
            snw_emit_float(json, one->name, one->value);
        } else if (one->type == SINEW_PARAMETER_BOOL) {
            snw_emit_bool(json, one->name, one->value != 0);
        } else {
            snw_emit_string(json, one->name, "trigger");
        }
    }
    snw_emit_end(json);
}

static void emit_root_motion(saver *out, const sinew_root_motion *motion) {
    snw_emit_object(&out->json, "root_motion");
    emit_name_or_index(out, "node", finding_name(out->rig, motion->node), motion->node);
    if (motion->axes) {
        snw_emit_array(&out->json, "axes");
        for (uint32_t i = 0; snw_graph_axes[i]; i++) {
            if (motion->axes >> i & 1) {
                snw_emit_string(&out->json, NULL, snw_graph_axes[i]);
            }
        }
        snw_emit_end(&out->json);
    }
    snw_emit_end(&out->json);
}

static void emit_retarget(snw_emitter *json, const sinew_graph_desc *desc) {
    const sinew_retarget_options *bind = desc->retarget ? desc->retarget : &(sinew_retarget_options){0};
    const uint32_t count = bind->match ? bind->match->rename_count : 0;
    if (!count && !bind->keep_lengths && !desc->humanoid_files) {
        return;
    }
    snw_emit_object(json, "retarget");
    if (count) {
        snw_emit_object(json, "rename");
        for (uint32_t i = 0; i < count; i++) {
            snw_emit_string(json, bind->match->renames[i].from, bind->match->renames[i].to);
        }
        snw_emit_end(json);
    }
    if (bind->keep_lengths) {
        snw_emit_bool(json, "keep_lengths", true);
    }
    if (desc->humanoid_files) {
        snw_emit_bool(json, "humanoid", true);
        snw_emit_bool(json, "plant_feet", desc->planted_feet);
    }
    if (desc->map_file) {
        snw_emit_string(json, "map", desc->map_file);
    }
    snw_emit_end(json);
}

static sinew_status emit_graph(saver *out, const sinew_graph_desc *desc) {
    snw_emit_object(&out->json, NULL);
    snw_emit_integer(&out->json, "version", 1);
    snw_emit_string(&out->json, "root", desc->root);
    if (desc->parameter_count) {
        emit_parameters(&out->json, desc);
    }
    if (desc->root_motion) {
        emit_root_motion(out, desc->root_motion);
    }
    emit_retarget(&out->json, desc);
    snw_emit_object(&out->json, "nodes");
    for (uint32_t i = 0; i < desc->node_count; i++) {
        SNW_TRY(emit_node(out, &desc->nodes[i]));
    }
    snw_emit_end(&out->json);
    snw_emit_end(&out->json);
    return snw_text_flush(out->json.text, out->error);
}

sinew_status sinew_graph_save(const sinew_graph *graph, const sinew_asset *asset, sinew_writer writer,
                              sinew_error *error) {
    if (!graph || !asset || !writer.write || sinew_graph_rig(graph) != sinew_asset_rig(asset)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "saving needs a graph, the asset of its rig, and a writer");
    }
    snw_text text = snw_text_make(NULL);
    saver out = {snw_emitter_make(&text, 2), asset, sinew_asset_rig(asset), error};
    sinew_status status = emit_graph(&out, sinew_graph_describe(graph));
    if (status == SINEW_OK && !writer.write(writer.user, text.bytes, text.size)) {
        status = SNW_FAIL(error, SINEW_ERROR_IO, "the graph could not be written");
    }
    snw_text_free(&text);
    return status;
}
