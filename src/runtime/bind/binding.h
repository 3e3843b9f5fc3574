/* A binding keeps its bound values in packed lists, one for each shape of store, so that a frame is a few
 * loops with no decision inside. Each list has room for every channel that could join it. */
#ifndef SNW_BIND_BINDING_H
#define SNW_BIND_BINDING_H

#include "runtime/bind/path.h"
#include "runtime/rig/rig.h"

typedef enum snw_shape {
    SNW_SHAPE_FLOAT1,
    SNW_SHAPE_FLOAT2,
    SNW_SHAPE_FLOAT3,
    SNW_SHAPE_FLOAT4,
    SNW_SHAPE_ROWS3, /* From a pose's rows: a translation or a scale. */
    SNW_SHAPE_ROWS4,
    SNW_SHAPE_BOOL,
    SNW_SHAPE_DOUBLE1,
    SNW_SHAPE_OTHER, /* Written by way of its slot. */
    /* One item of an array or a vector. These are written last, so that they win over the whole. */
    SNW_SHAPE_FLOAT_ITEM,
    SNW_SHAPE_OTHER_ITEM,
    SNW_SHAPE_COUNT
} snw_shape;

/* Separate arrays, so that a frame reads only the first two. */
typedef struct snw_stores {
    void **to;
    uint32_t *from; /* Offsets in a pose. */
    uint32_t *slots;
    uint32_t count;
} snw_stores;

typedef struct snw_slot {
    sinew_link link;
    sinew_channel channel;
    snw_location location;
    uint64_t component; /* A hash of the target and the type's name. */
    uint32_t next_of_component, next_of_target;
    /* While it is bound. */
    snw_leaf leaf;
    snw_shape shape;
    uint32_t position;
} snw_slot;

struct sinew_binding {
    snw_arena arena;
    const sinew_rig *rig;
    void *user;
    snw_slot *slots;
    uint32_t slot_count;
    snw_map components, targets; /* To the first slot of each chain. */
    snw_stores stores[SNW_SHAPE_COUNT];
    /* For sinew_binding_update, if it was made from a graph. */
    const sinew_graph *graph;
    sinew_pose *pose;
    sinew_scratch scratch;
};

static inline uint64_t snw_component_key(uint64_t target, const char *type_name, size_t length) {
    return snw_hash(type_name, length) ^ target * 0x9E3779B97F4A7C15U;
}

/* The list for a value that goes to a field of that kind. */
snw_shape snw_shape_of(snw_location location, sinew_field_kind kind, bool is_item);

#endif
