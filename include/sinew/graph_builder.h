/* Builds a graph in code, a node at a time. The first failure sticks, and sinew_graph_builder_finish reports
 * it, so a builder needs one check, at its end. Every function here takes a NULL builder as one that ran out
 * of memory. A node's index is the one that it will have in the graph. */
#ifndef SINEW_GRAPH_BUILDER_H
#define SINEW_GRAPH_BUILDER_H

#include "sinew/graph.h"

SINEW_BEGIN_DECLS

typedef struct sinew_graph_builder sinew_graph_builder;

/* Starts a graph for `rig`.
 * Ownership: free with sinew_graph_builder_finish. Threads: any. Errors: NULL for no rig, or no memory. */
SINEW_API sinew_graph_builder *sinew_graph_builder_create(const sinew_rig *rig);

/* Adds a node as the next child of `parent`, and gives its index. The first is the root, and its `parent` is
 * SINEW_NONE. Leave out the fields that the calls below set.
 * Ownership: what `node` points to must last until the finish. Threads: one at a time. Errors: they stick. */
SINEW_API uint32_t sinew_graph_builder_add(sinew_graph_builder *builder, uint32_t parent,
                                           sinew_graph_node node);

/* Makes a node the next child of one more parent. Ownership: borrows. Threads: one at a time. Errors: they
 * stick. */
SINEW_API void sinew_graph_builder_share(sinew_graph_builder *builder, uint32_t parent, uint32_t node);

typedef enum sinew_node_setting {
    SINEW_NODE_WEIGHT = 0,
    SINEW_NODE_SPEED = 1,
    SINEW_NODE_X = 2, /* Its position in a blend1d or a blend2d above it. */
    SINEW_NODE_Y = 3
} sinew_node_setting;

/* Sets one of a node's numbers. Ownership: borrows. Threads: one at a time. Errors: they stick. */
SINEW_API void sinew_graph_builder_set(sinew_graph_builder *builder, uint32_t node,
                                       sinew_node_setting setting, float value);

/* Adds an entry to a node's mask: the rig's node of that name, and its descendants. If the first entry's
 * weight is 0, the mask includes everything else; otherwise nothing else. Ownership: borrows. Threads: one at
 * a time. Errors: they stick. */
SINEW_API void sinew_graph_builder_mask(sinew_graph_builder *builder, uint32_t node, const char *rig_node,
                                        float weight);

/* Adds the rig's node of that name to an IK node's `joints`, or to the `feet` of a blend with `sync`.
 * Ownership: borrows. Threads: one at a time. Errors: they stick. */
SINEW_API void sinew_graph_builder_joint(sinew_graph_builder *builder, uint32_t node, const char *rig_node);

/* Adds a transition to a machine.
 * Ownership: its strings must last until the finish. Threads: one at a time. Errors: they stick. */
SINEW_API void sinew_graph_builder_transition(sinew_graph_builder *builder, uint32_t machine,
                                              sinew_transition transition);

/* Compiles the graph. `settings`, which may be NULL, gives the parameters, the root motion and the
 * retargeting. Ownership: frees the builder; free `*out` with sinew_graph_destroy. Threads: one at a time.
 * Errors: the one that stuck, or as sinew_graph_create. */
SINEW_API sinew_status sinew_graph_builder_finish(sinew_graph_builder *builder,
                                                  const sinew_graph_desc *settings, sinew_graph **out,
                                                  sinew_error *error);

SINEW_END_DECLS

#endif
