/* Reads a graph's parameters, and a machine's transitions. */
#include "io/graph_file/reader.h"
#include "io/text/text.h"

sinew_status snw_graph_read_parameters(snw_graph_reader *in, const snw_field *document,
                                       sinew_graph_desc *desc) {
    const snw_field list = snw_field_member(document, "parameters");
    snw_field *items = NULL;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_OBJECT, &items, &desc->parameter_count));
    sinew_parameter *parameters = SNW_NEW(&in->arena, sinew_parameter, desc->parameter_count);
    for (uint32_t i = 0; parameters && i < desc->parameter_count; i++) {
        const snw_json value = items[i].value;
        parameters[i].name = items[i].key;
        if (snw_json_type_of(value) == SNW_JSON_NUMBER) {
            SNW_TRY(snw_field_float(in, &items[i], &parameters[i].value));
        } else if (snw_json_type_of(value) == SNW_JSON_BOOL) {
            parameters[i].type = SINEW_PARAMETER_BOOL;
            parameters[i].value = snw_json_is_true(value) ? 1 : 0;
        } else if (snw_json_equals(snw_json_text(value), "trigger")) {
            parameters[i].type = SINEW_PARAMETER_TRIGGER;
        } else {
            return SNW_FIELD_FAULT(in, &items[i],
                                   "the parameter \"%s\" must be a number, true, false or \"trigger\"",
                                   items[i].key);
        }
    }
    desc->parameters = parameters;
    return snw_arena_status(&in->arena, in->error);
}

/* A list of strings, for which one string may stand. */
static sinew_status read_strings(snw_graph_reader *in, const snw_field *field, const char ***out,
                                 uint32_t *count) {
    snw_field *items = (snw_field *)field;
    *count = 1;
    if (snw_json_type_of(field->value) != SNW_JSON_STRING) {
        SNW_TRY(snw_field_list(in, field, SNW_JSON_ARRAY, &items, count));
    }
    *out = SNW_NEW(&in->arena, const char *, *count);
    for (uint32_t i = 0; *out && i < *count; i++) {
        SNW_TRY(snw_field_text(in, &items[i], &(*out)[i]));
    }
    return snw_arena_status(&in->arena, in->error);
}

static sinew_status read_conditions(snw_graph_reader *in, const snw_field *object, const char **out) {
    const snw_field when = snw_field_member(object, "when");
    const char **conditions = NULL;
    uint32_t count = 0;
    SNW_TRY(read_strings(in, &when, &conditions, &count));
    snw_text joined = snw_text_make(&in->arena.allocator);
    for (uint32_t i = 0; i < count; i++) {
        snw_text_add(&joined, i ? " and " : "");
        snw_text_add(&joined, conditions[i]);
    }
    *out = count ? snw_arena_string(&in->arena, snw_text_string(&joined)) : NULL;
    const sinew_status status = joined.status;
    snw_text_free(&joined);
    return status == SINEW_OK ? snw_arena_status(&in->arena, in->error) : SNW_OUT_OF_MEMORY(in->error);
}

/* All but `from`. */
static sinew_status read_transition(snw_graph_reader *in, const snw_field *object, sinew_transition *out) {
    SNW_TRY(snw_field_object(
        in, object, (const char *const[]){"from", "to", "when", "at", "seconds", "easing", "blend", NULL},
        2));
    const snw_field to = snw_field_member(object, "to");
    const snw_field at = snw_field_member(object, "at");
    const snw_field seconds = snw_field_member(object, "seconds");
    const snw_field easing = snw_field_member(object, "easing");
    const snw_field blend = snw_field_member(object, "blend");
    const char *easing_text = "linear";
    uint32_t is_inertial = 0;
    SNW_TRY(snw_field_text(in, &to, &out->to));
    SNW_TRY(snw_field_float(in, &at, &out->at));
    if (snw_json_exists(at.value) && !(out->at > 0 && out->at <= 1)) {
        return SNW_FIELD_FAULT(in, &at, "\"at\" is a fraction of the state's length, above 0 and up to 1");
    }
    SNW_TRY(snw_field_float(in, &seconds, &out->seconds));
    SNW_TRY(snw_field_choice(in, &blend, (const char *const[]){"fade", "inertial", NULL}, &is_inertial));
    out->inertial = is_inertial;
    SNW_TRY(snw_field_text(in, &easing, &easing_text));
    if (sinew_easing_parse(easing_text, &out->easing, in->error) != SINEW_OK) {
        in->error->status = SINEW_ERROR_INVALID;
        snw_field_blame(in, &easing);
        return SINEW_ERROR_INVALID;
    }
    return read_conditions(in, object, &out->when);
}

sinew_status snw_graph_read_transitions(snw_graph_reader *in, const snw_field *object,
                                        sinew_graph_node *node) {
    const snw_field list = snw_field_member(object, "transitions");
    snw_field *items = NULL;
    uint32_t count = 0;
    SNW_TRY(snw_field_list(in, &list, SNW_JSON_ARRAY, &items, &count));
    sinew_transition *transitions = NULL;
    size_t capacity = 0;
    for (const snw_field *item = items; item < items + count; item++) {
        sinew_transition transition = {0};
        SNW_TRY(read_transition(in, item, &transition));
        const snw_field from = snw_field_member(item, "from");
        const char **states = NULL;
        uint32_t state_count = 0;
        SNW_TRY(read_strings(in, &from, &states, &state_count));
        if (!state_count) {
            return SNW_FIELD_FAULT(in, &from, "\"from\" needs at least one state, or \"*\"");
        }
        for (uint32_t i = 0; i < state_count; i++) {
            transitions =
                snw_arena_grow(&in->arena, transitions, node->transition_count, &capacity, sizeof transition);
            SNW_TRY(snw_arena_status(&in->arena, in->error));
            transition.from = snw_json_equals(snw_json_text(from.value), "*") ? NULL : states[i];
            transitions[node->transition_count++] = transition;
        }
    }
    node->transitions = transitions;
    return SINEW_OK;
}
