/* A rig, and the layout of its poses.
 *
 * A pose is one array of floats in rows of SNW_ROW, a lane per node. Each node has a slot, and eight slots
 * make a block. Slots go by the nodes' activity, not by the hierarchy, so that moving joints fill their rows.
 * The regions are, in order:
 *
 *   rotations     four rows (x, y, z, w) per block; rotation properties take the slots after the nodes'
 *   translations  three rows per block
 *   scales        three rows per block
 *   floats        morph weights and float properties, one after another
 *   HSL, Oklch    four rows per block of eight colours, as their hues mix around a circle
 *   booleans */
#ifndef SNW_RIG_RIG_H
#define SNW_RIG_RIG_H

#include "runtime/base/arena.h"
#include "runtime/base/dispatch.h"
#include "runtime/base/map.h"
#include "runtime/rig/hierarchy.h"
#include "sinew/clip.h"

/* Where a value lies in a pose: its components are `stride` floats apart. */
typedef struct snw_location {
    uint32_t offset;
    uint32_t stride;
    uint32_t width;
    sinew_value_type type;
} snw_location;

typedef struct snw_rig_node {
    uint64_t id;
    uint32_t slot;
    uint32_t weights;   /* The offset of its morph weights. */
    bool has_namesake;  /* For the first node of a name: a later one has it too. */
    const float *shear; /* 3x4 rows that follow its scale, for a matrix that is not T * R * S; or NULL. */
    float bind[4];      /* Its rotation in a skin's bind pose, once an asset has the rig; or zeros. */
} snw_rig_node;

struct sinew_rig {
    snw_arena arena;
    sinew_simd simd; /* For SNW_DISPATCH: it has SNW_UNFUSED added if the rig is reproducible. */
    bool reproducible;
    uint32_t node_count;
    uint32_t property_count;
    const sinew_node *nodes;
    const sinew_property *properties;
    snw_rig_node *layout;
    uint32_t *property_offsets;
    snw_map names;      /* To the first node of each name. */
    snw_map paths;      /* To the first property of each path. */
    snw_map node_paths; /* From that property and a node, to the node's first of the same path. */

    snw_map ids;
    uint32_t *parents_first; /* The nodes, by depth. */

    /* Where each region of a pose starts, and the whole size; in floats, and multiples of SNW_ROW. */
    uint32_t translations, scales, floats, hsl, oklch, booleans, pose_size;
    float *rest;

    uint32_t hierarchy_batch; /* The most characters that the hierarchy pass takes at once. */
    snw_hierarchy world;      /* Visits every node. */
};

/* Some rows of a pose, and in a large one others with them. */
typedef struct snw_row_set {
    uint64_t bits[4];
} snw_row_set;

static inline void snw_row_set_add(snw_row_set *set, size_t offset) {
    set->bits[offset / SNW_ROW / 64 % 4] |= (uint64_t)1 << offset / SNW_ROW % 64;
}

static inline bool snw_row_set_has(const snw_row_set *set, size_t offset) {
    return set->bits[offset / SNW_ROW / 64 % 4] >> offset / SNW_ROW % 64 & 1;
}

/* A snw_hierarchy_scratch's two parts, enough for any nodes of the rig. Both are whole cache lines. */
static inline size_t snw_hierarchy_value_bytes(const sinew_rig *rig) {
    return (size_t)rig->floats * rig->hierarchy_batch * sizeof(float);
}

static inline size_t snw_hierarchy_world_bytes(const sinew_rig *rig) {
    return ((size_t)rig->node_count + 2) * 12 * rig->hierarchy_batch * sizeof(float);
}

/* The offset of a slot's first component, in a region with `rows` rows per block. */
static inline uint32_t snw_slot_offset(uint32_t slot, uint32_t rows) {
    return slot / SNW_ROW * rows * SNW_ROW + slot % SNW_ROW;
}

static inline snw_transform_offsets snw_offsets_of(const sinew_rig *rig, uint32_t slot) {
    return (snw_transform_offsets){snw_slot_offset(slot, 4), rig->translations + snw_slot_offset(slot, 3),
                                   rig->scales + snw_slot_offset(slot, 3)};
}

/* A step of building, once the nodes are ordered by depth. */
sinew_status snw_rig_assign_ids(sinew_rig *rig, snw_arena *temporary, sinew_error *error);

/* Into a pose's floats that are all 0: no rotation, and a scale of 1. Spare lanes get them too, so that
 * kernels meet ordinary numbers there. */
void snw_rig_write_identity(const sinew_rig *rig, float *values);

/* Finds a target as sinew_track names it. False if the rig lacks it. */
bool snw_rig_locate(const sinew_rig *rig, sinew_path path, uint32_t node, uint32_t index, snw_location *out);

/* Exporters leave such numbers in rotations. Their products are subnormal, which is slow, so they become 0.
 */
#define SNW_TINY_COMPONENT 1e-12F

/* Stores a value in a pose's floats, with a rotation normalised and a boolean made 0 or 1. */
void snw_location_write(snw_location location, float *values, const float *value);
void snw_location_read(snw_location location, const float *values, float *value);

/* For any path but a property's. */
const char *snw_node_path_name(sinew_path path);

/* For a value that the rig has. */
sinew_channel snw_rig_channel(const sinew_rig *rig, sinew_path path, uint32_t node, uint32_t index);

/* Fails with `status`, and the nearest name of a node. */
sinew_status snw_rig_fail_unknown_node(const sinew_rig *rig, const char *name, sinew_status status,
                                       sinew_error *error);

#endif
