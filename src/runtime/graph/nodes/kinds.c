/* Every kind of node. */
#include "runtime/graph/node_kind.h"

/* Each row is the type, and the name of the snw_node_kind in that kind's file. */
#define EACH_KIND(KIND)                                 \
    KIND(SINEW_GRAPH_CLIP, snw_clip_kind)               \
    KIND(SINEW_GRAPH_BLEND, snw_blend_kind)             \
    KIND(SINEW_GRAPH_BLEND1D, snw_blend1d_kind)         \
    KIND(SINEW_GRAPH_LAYER, snw_layer_kind)             \
    KIND(SINEW_GRAPH_ADD, snw_add_kind)                 \
    KIND(SINEW_GRAPH_BLEND2D, snw_blend2d_kind)         \
    KIND(SINEW_GRAPH_MACHINE, snw_machine_kind)         \
    KIND(SINEW_GRAPH_SLOT, snw_slot_kind)               \
    KIND(SINEW_GRAPH_TWO_BONE_IK, snw_two_bone_ik_kind) \
    KIND(SINEW_GRAPH_AIM, snw_aim_kind)                 \
    KIND(SINEW_GRAPH_GROUND, snw_ground_kind)           \
    KIND(SINEW_GRAPH_EMPTY, snw_empty_kind)

#define DECLARE(type, kind) extern const snw_node_kind kind;
EACH_KIND(DECLARE)

const snw_node_kind *snw_kind_of(sinew_graph_node_type type) {
#define ROW(type, kind) [type] = &(kind),
    static const snw_node_kind *const kinds[] = {EACH_KIND(ROW)};
    return (size_t)type < SNW_COUNT_OF(kinds) ? kinds[type] : NULL;
}

const char *sinew_graph_node_type_name(sinew_graph_node_type type) {
    return snw_kind_of(type) ? snw_kind_of(type)->name : NULL;
}
