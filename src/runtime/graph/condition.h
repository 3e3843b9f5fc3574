/* Conditions on a graph's parameters: NAME, not NAME, or NAME OP NUMBER. */
#ifndef SNW_GRAPH_CONDITION_H
#define SNW_GRAPH_CONDITION_H

#include "runtime/graph/instance.h"

typedef struct snw_condition {
    uint32_t parameter;
    float value;
    bool if_less, if_equal, if_greater;
} snw_condition;

typedef struct snw_conditions {
    const snw_condition *list;
    size_t count;
} snw_conditions;

/* Reads conditions joined by " and ", for the node `desc`. NULL is none. */
sinew_status snw_conditions_parse(sinew_graph *graph, const sinew_graph_node *desc, const char *text,
                                  snw_conditions *out, sinew_error *error);

static inline bool snw_conditions_hold(snw_conditions all, const snw_instance *instance) {
    for (const snw_condition *at = all.list; at < all.list + all.count; at++) {
        const float value = snw_parameters(instance)[at->parameter];
        if (!(value < at->value ? at->if_less : value > at->value ? at->if_greater : at->if_equal)) {
            return false;
        }
    }
    return true;
}

#endif
