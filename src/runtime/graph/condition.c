#include "runtime/graph/condition.h"

#include "runtime/base/decimal.h"
#include "runtime/graph/node_kind.h"

#include <math.h>
#include <string.h>

static char *skip_spaces(char *text) {
    return text + strspn(text, " ");
}

/* Reads OP NUMBER. */
static bool read_comparison(const char *text, snw_condition *out) {
    const size_t length = strspn(text, "<>=!");
    const bool has_equals = length == 2 && text[1] == '=';
    if (!has_equals && !(length == 1 && (text[0] == '<' || text[0] == '>'))) {
        return false;
    }
    out->if_less = text[0] == '<' || text[0] == '!';
    out->if_greater = text[0] == '>' || text[0] == '!';
    out->if_equal = has_equals && text[0] != '!';
    double value = 0;
    text += length + strspn(text + length, " ");
    if (!snw_read_decimal(&text, &value) || text[strspn(text, " ")] || !(fabs(value) <= FLT_MAX)) {
        return false;
    }
    out->value = (float)value;
    return true;
}

static sinew_status parse_one(sinew_graph *graph, const sinew_graph_node *desc, char *text,
                              snw_condition *out, sinew_error *error) {
    const char *whole = text = skip_spaces(text);
    char *operator= text + strcspn(text, "<>=!");
    const bool compares = *operator!= '\0';
    const bool is_negated = strncmp(text, "not ", 4) == 0;
    text = is_negated ? skip_spaces(text + 4) : text;
    char *end = operator;
    while (end > text && end[-1] == ' ') {
        end--;
    }
    *out = (snw_condition){.if_equal = is_negated, .if_greater = !is_negated};
    if (end <= text || (compares && (is_negated || !read_comparison(operator, out)))) {
        return SNW_NODE_FAULT(
            error, desc, "transitions",
            "the condition \"%s\" is not NAME, not NAME, or NAME OP NUMBER with one of < <= > >= == !=",
            whole);
    }
    *end = '\0';
    SNW_TRY(snw_find_parameter(graph, desc, "transitions", text, false, &out->parameter, error));
    const sinew_parameter_type type = graph->desc.parameters[out->parameter].type;
    if (compares != (type == SINEW_PARAMETER_NUMBER)) {
        return SNW_NODE_FAULT(error, desc, "transitions", "the parameter \"%s\" is %s", text,
                              !compares                      ? "a number, so a condition compares it with one"
                              : type == SINEW_PARAMETER_BOOL ? "a boolean, so a condition cannot compare it"
                                                             : "a trigger, so a condition cannot compare it");
    }
    return SINEW_OK;
}

sinew_status snw_conditions_parse(sinew_graph *graph, const sinew_graph_node *desc, const char *text,
                                  snw_conditions *out, sinew_error *error) {
    static const char joint[] = " and ";
    size_t count = text != NULL;
    for (const char *at = text; at && (at = strstr(at, joint)); at += sizeof joint - 1) {
        count++;
    }
    snw_condition *list = SNW_NEW(&graph->arena, snw_condition, count);
    char *next = text ? SNW_COPY(&graph->arena, char, text, strlen(text) + 1) : NULL;
    SNW_TRY(snw_arena_status(&graph->arena, error));
    for (size_t i = 0; next && list; i++) {
        char *one = next;
        next = strstr(one, joint);
        if (next) {
            *next = '\0';
            next += sizeof joint - 1;
        }
        SNW_TRY(parse_one(graph, desc, one, &list[i], error));
    }
    *out = (snw_conditions){list, count};
    return SINEW_OK;
}
