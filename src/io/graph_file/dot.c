/* Draws a graph for Graphviz. Arrows run as poses do, from the clips to the root. */
#include "io/graph_file/reader.h"
#include "io/text/escape.h"
#include "io/text/number.h"

/* Inside a quoted label, where Graphviz reads backslashes and HTML entities. */
static void add_name(snw_text *out, const char *before, const char *name) {
    snw_text shown = snw_text_make(NULL);
    snw_text_terminal(&shown, name);
    snw_text_add(out, before);
    for (const char *at = snw_text_string(&shown); *at; at++) {
        snw_text_add(out, *at == '"' || *at == '\\' ? "\\" : "");
        snw_text_char(out, *at);
        snw_text_add(out, *at == '&' ? "amp;" : "");
    }
    snw_text_finish(&shown, out);
}

static void draw_node(snw_text *out, const sinew_graph_node *node, const sinew_node_state *state) {
    add_name(out, "label=\"", node->name);
    snw_text_printf(out, "\\n%s", sinew_graph_node_type_name(node->type));
    if (node->clip) {
        add_name(out, " ", sinew_clip_name(node->clip));
        add_name(out, node->file ? " from " : "", node->file ? node->file : "");
        if (node->range[1] > 0) {
            snw_text_printf(out, " %s to %s s", snw_number_float(node->range[0]).text,
                            snw_number_float(node->range[1]).text);
        }
        snw_text_add(out, state->playing ? "" : state->fade > 0 ? ", inactive" : ", stopped");
    } else if (node->parameter) {
        add_name(out, " by ", node->parameter);
        add_name(out, node->parameter_y ? " and " : "", node->parameter_y ? node->parameter_y : "");
    }
    snw_text_add(out, node->sync ? ", in phase" : "");
    snw_text_add(out, node->model_space ? ", in model space" : "");
    snw_text_add(out, node->mask ? ", masked" : "");
    snw_text_printf(out, "\\nweight %s, effective %s\"", snw_number_rounded(state->weight, 3).text,
                    snw_number_rounded(state->effective_weight, 3).text);
    snw_text_add(out, node->clip ? "" : ", style=rounded");
    snw_text_add(out, state->effective_weight > 0 ? "" : ", color=gray55, fontcolor=gray40");
}

static void draw_edges(snw_text *out, const sinew_graph *graph, uint32_t parent) {
    const sinew_graph_node *node = &sinew_graph_describe(graph)->nodes[parent];
    const bool is_stack = node->type == SINEW_GRAPH_LAYER || node->type == SINEW_GRAPH_ADD;
    for (uint32_t i = 0; i < node->child_count; i++) {
        const uint32_t child = sinew_graph_find_node(graph, node->children[i]);
        snw_text_printf(out, "  n%u -> n%u", child, parent);
        if (node->type == SINEW_GRAPH_BLEND1D) {
            snw_text_printf(out, " [label=\"at %s\"]", snw_number_float(node->positions[i]).text);
        } else if (node->type == SINEW_GRAPH_BLEND2D) {
            snw_text_printf(out, " [label=\"at %s, %s\"]",
                            snw_number_float(node->positions[2 * (size_t)i]).text,
                            snw_number_float(node->positions[2 * (size_t)i + 1]).text);
        } else if (node->type == SINEW_GRAPH_MACHINE) {
            snw_text_add(out, i ? "" : " [label=\"entry\"]");
        } else if (is_stack && i == 0) {
            snw_text_add(out, " [label=\"base\"]");
        } else if (is_stack) {
            snw_text_printf(out, " [label=\"%s %u\"]", sinew_graph_node_type_name(node->type), i);
        }
        snw_text_add(out, ";\n");
    }
}

/* A machine's states are drawn again in a box of their own, where the arrows are its transitions. */
static void draw_machine(snw_text *out, const sinew_graph *graph, uint32_t index, uint32_t current) {
    const sinew_graph_node *node = &sinew_graph_describe(graph)->nodes[index];
    snw_text_printf(out, "  subgraph cluster%u {\n    fontname=Helvetica; color=gray55; ", index);
    add_name(out, "label=\"machine ", node->name);
    snw_text_add(out, "\";\n");
    for (uint32_t i = 0; i < node->child_count; i++) {
        const uint32_t state = sinew_graph_find_node(graph, node->children[i]);
        snw_text_printf(out, "    s%u_%u [shape=ellipse, penwidth=%d, ", index, state,
                        state == current ? 2 : 1);
        add_name(out, "label=\"", node->children[i]);
        snw_text_add(out, "\"];\n");
    }
    for (uint32_t i = 0; i < node->transition_count; i++) {
        const sinew_transition *way = &node->transitions[i];
        const uint32_t from = sinew_graph_find_node(graph, way->from);
        if (!way->from) {
            snw_text_printf(out, "    s%u_%u [shape=plaintext, label=\"any state\"];\n", index, from);
        }
        snw_text_printf(out, "    s%u_%u -> s%u_%u [color=blue4, fontcolor=blue4, ", index, from, index,
                        sinew_graph_find_node(graph, way->to));
        add_name(out, "label=\"", way->when ? way->when : "");
        snw_text_add(out, way->when ? "\\n" : "");
        if (way->at > 0) {
            snw_text_printf(out, "at %s, ", snw_number_float(way->at).text);
        }
        snw_text_printf(out, "%s s%s\"];\n", snw_number_float(way->seconds).text,
                        way->inertial ? ", inertial" : "");
    }
    snw_text_add(out, "  }\n");
}

static sinew_status draw(snw_text *out, const sinew_graph *graph, const sinew_player *player,
                         sinew_error *error) {
    const sinew_graph_desc *desc = sinew_graph_describe(graph);
    snw_text_add(
        out,
        "digraph {\n  rankdir=LR;\n  node [shape=box, fontname=Helvetica];\n  edge [fontname=Helvetica];\n");
    for (uint32_t i = 0; i < desc->node_count; i++) {
        sinew_node_state state;
        SNW_TRY(sinew_player_state(player, i, &state, error));
        snw_text_printf(out, "  n%u [", i);
        draw_node(out, &desc->nodes[i], &state);
        snw_text_add(out, i == sinew_graph_root(graph) ? ", penwidth=2];\n" : "];\n");
        draw_edges(out, graph, i);
        if (state.state != SINEW_NONE) {
            draw_machine(out, graph, i, state.state);
        }
    }
    snw_text_add(out, "}\n");
    return snw_text_flush(out, error);
}

sinew_status sinew_graph_write_dot(const sinew_graph *graph, const sinew_player *player, sinew_writer writer,
                                   sinew_error *error) {
    if (!graph || !writer.write) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the graph or the writer is NULL");
    }
    sinew_player *fresh = NULL;
    SNW_TRY(player ? SINEW_OK : sinew_player_create(graph, &fresh, error));
    snw_text out = snw_text_stream(NULL, writer.write, writer.user);
    const sinew_status status = draw(&out, graph, player ? player : fresh, error);
    snw_text_free(&out);
    sinew_player_destroy(fresh);
    return status;
}
