#include "runtime/graph_reference.h"

#include <math.h>

typedef struct yield {
    graph_value value;
    double coverage, reach;
    bool drives;
} yield;

typedef struct question {
    const graph_character *who;
    const sinew_track *target;
    uint32_t component;
    sinew_value_type type;
    yield yields[MOST_GRAPH_NODES];
} question;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
}

static graph_value value_in(const question *asked, const sinew_pose *pose) {
    float all[MOST_WIDTH] = {0};
    read_target(pose, asked->target, all);
    if (asked->type == SINEW_VALUE_ROTATION) {
        return (graph_value){.v = {all[0], all[1], all[2], all[3]}, .size = 1};
    }
    return (graph_value){.v = {all[asked->component]}, .size = fmax(1, fabsf(all[asked->component]))};
}

static graph_value heaviest(const graph_value *values, const double *weights, size_t count) {
    size_t best = 0;
    for (size_t i = 0; i < count; i++) {
        best = weights[i] > weights[best] ? i : best;
    }
    graph_value result = values[best];
    for (size_t i = 0; i < count; i++) {
        result.is_tied |=
            weights[i] > weights[best] * (1 - 1e-5) && (values[i].is_tied || values[i].v[0] != result.v[0]);
    }
    return result;
}

static graph_value mean(sinew_value_type type, const graph_value *values, const double *weights,
                        size_t count) {
    if (type == SINEW_VALUE_BOOL) {
        return heaviest(values, weights, count);
    }
    graph_value sum = {.size = 1};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        if (weights[i] <= 0) {
            continue;
        }
        const double side = type == SINEW_VALUE_ROTATION && total > 0 ? dot(sum.v, values[i].v) / total : 1;
        for (int c = 0; c < 4; c++) {
            sum.v[c] += (side < 0 ? -weights[i] : weights[i]) * values[i].v[c];
        }
        sum.is_tied |= values[i].is_tied || fabs(side) < 1e-4;
        sum.size = fmax(sum.size, values[i].size);
        total += weights[i];
    }
    const double divisor = type == SINEW_VALUE_ROTATION ? sqrt(dot(sum.v, sum.v)) : total;
    for (int c = 0; total > 0 && c < 4; c++) {
        sum.v[c] /= divisor;
    }
    return sum;
}

static graph_value filled(const question *asked, const yield *part) {
    return mean(asked->type, (graph_value[]){part->value, value_in(asked, asked->who->rest)},
                DOUBLES(part->coverage, 1 - part->coverage), 2);
}

static uint32_t child_of(const sinew_graph_node *node, uint32_t k) {
    return (uint32_t)(node->children[k][0] - 'a');
}

static double share_of(const sinew_graph_node *node, uint32_t k, double parameter) {
    if (node->type == SINEW_GRAPH_BLEND) {
        return 1;
    }
    uint32_t above = 0;
    while (above < node->child_count && node->positions[above] <= parameter) {
        above++;
    }
    if (above == 0 || above == node->child_count) {
        return k == (above ? above - 1 : 0);
    }
    const double low = node->positions[above - 1];
    const double way = (parameter - low) / (node->positions[above] - low);
    return k == above ? way : k + 1 == above ? 1 - way : 0;
}

static void blend(const question *asked, const sinew_graph_node *node, yield *out) {
    graph_value values[MOST_GRAPH_NODES] = {0};
    double weights[MOST_GRAPH_NODES] = {0};
    double total = 0;
    double covered = 0;
    double present = 0;
    for (uint32_t k = 0; k < node->child_count; k++) {
        const uint32_t child = child_of(node, k);
        const double weight = asked->who->weights[child] * share_of(node, k, asked->who->parameter);
        total += asked->who->presence[child] * weight * asked->yields[child].reach;
        present += asked->who->presence[child] * fmin(1, weight * asked->yields[child].reach / 0.1);
        values[k] = asked->yields[child].value;
        weights[k] = weight * asked->yields[child].coverage;
        covered += weights[k];
    }
    out->value = mean(asked->type, values, weights, node->child_count);
    /* Children that fade in from nothing are not normalised up to a whole. */
    total = present > 0 ? total / fmin(1, present) : 0;
    out->coverage = fmin(1, covered / fmin(1, fmax(total, 0.1)));
}

static void layer(const question *asked, const sinew_graph_node *node, yield *out) {
    for (uint32_t k = 0; k < node->child_count; k++) {
        const yield *child = &asked->yields[child_of(node, k)];
        const double own = fmin(1, asked->who->weights[child_of(node, k)]) * child->coverage;
        const double below = (1 - own) * out->coverage;
        out->value = mean(asked->type, (graph_value[]){out->value, child->value}, DOUBLES(below, own), 2);
        out->coverage = own + below;
    }
}

static graph_value product(const double *a, const double *b) {
    return (graph_value){.v = {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                               a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
                               a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
                               a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]}};
}

static graph_value with_difference(const question *asked, graph_value base, graph_value value,
                                   graph_value from, double k) {
    graph_value sum = {0};
    if (asked->type == SINEW_VALUE_ROTATION) {
        const graph_value turn = product(DOUBLES(-from.v[0], -from.v[1], -from.v[2], from.v[3]), value.v);
        const double sine = hypot(turn.v[0], hypot(turn.v[1], turn.v[2]));
        const double half = k * atan2(sine, fabs(turn.v[3]));
        const double axis = sine > 0 ? sin(half) / copysign(sine, turn.v[3]) : 0;
        sum = product(base.v, DOUBLES(turn.v[0] * axis, turn.v[1] * axis, turn.v[2] * axis, cos(half)));
        sum.size = base.size + k * value.size;
        sum.is_tied = fabs(turn.v[3]) < 1e-4;
    } else if (asked->target->path == SINEW_PATH_SCALE) {
        const double ratio = from.v[0] == 0 ? 1 : value.v[0] / from.v[0];
        sum.v[0] = base.v[0] * (1 + k * (ratio - 1));
        sum.size = base.size * (1 + k * (1 + (from.v[0] == 0 ? 0 : value.size / fabs(from.v[0]))));
    } else {
        sum.v[0] = base.v[0] + k * (value.v[0] - from.v[0]);
        sum.size = base.size + k * (value.size + from.size);
    }
    sum.is_tied |= base.is_tied || value.is_tied;
    return sum;
}

static void add(const question *asked, const sinew_graph_node *node, yield *out) {
    const graph_character *who = asked->who;
    out->value = filled(asked, &asked->yields[child_of(node, 0)]);
    out->coverage = out->drives;
    for (uint32_t k = 1; k < node->child_count && asked->type != SINEW_VALUE_BOOL; k++) {
        const uint32_t child = child_of(node, k);
        const sinew_reference reference = who->nodes[child].reference;
        graph_value from = {.v = {asked->target->path == SINEW_PATH_SCALE, 0, 0, 1}};
        if (reference != SINEW_REFERENCE_IDENTITY) {
            from = value_in(asked, reference == SINEW_REFERENCE_REST ? who->rest : who->first[child]);
        }
        const double amount = who->weights[child] * asked->yields[child].coverage;
        if (amount > 0) {
            out->value = with_difference(asked, out->value, asked->yields[child].value, from, amount);
        }
    }
}

static double mask_on(const question *asked, const sinew_mask *mask) {
    const sinew_rig *rig = asked->who->rig;
    const sinew_track *target = asked->target;
    uint32_t node =
        target->path == SINEW_PATH_PROPERTY ? sinew_rig_property(rig, target->index)->node : target->node;
    for (; node != SINEW_NONE; node = sinew_rig_node(rig, node)->parent) {
        for (uint32_t i = mask->entry_count; i-- > 0;) {
            if (mask->entries[i].node == node) {
                return mask->entries[i].weight;
            }
        }
    }
    return mask->others;
}

static bool drives(const sinew_clip *clip, const sinew_track *target) {
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        const sinew_track *track = sinew_clip_track(clip, i);
        if (track->path == target->path &&
            (track->path == SINEW_PATH_PROPERTY ? track->index == target->index
                                                : track->node == target->node)) {
            return true;
        }
    }
    return false;
}

graph_value graph_reference(const graph_character *character, const sinew_track *target, uint32_t component) {
    question asked = {.who = character,
                      .target = target,
                      .component = component,
                      .type = track_type(character->rig, target)};
    for (uint32_t i = character->node_count; i-- > 0;) {
        const sinew_graph_node *node = &character->nodes[i];
        yield *out = &asked.yields[i];
        for (uint32_t k = 0; k < node->child_count; k++) {
            out->reach = fmax(out->reach, asked.yields[child_of(node, k)].reach);
            out->drives |= asked.yields[child_of(node, k)].drives;
        }
        if (node->type == SINEW_GRAPH_CLIP) {
            const bool is_driven = drives(node->clip, target);
            *out = (yield){value_in(&asked, character->now[i]), is_driven, 1, is_driven};
        } else if (node->type == SINEW_GRAPH_LAYER) {
            layer(&asked, node, out);
        } else if (node->type == SINEW_GRAPH_ADD) {
            add(&asked, node, out);
        } else {
            blend(&asked, node, out);
        }
        const double mask = node->mask ? mask_on(&asked, node->mask) : 1;
        out->coverage *= mask * character->presence[i];
        out->reach *= mask;
        out->drives &= mask > 0;
    }
    return filled(&asked, &asked.yields[0]);
}
