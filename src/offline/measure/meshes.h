/* Tells what became of the mesh that a node shows. Remodelling is no change, and neither is a compressor's
 * reordering and rounding. */
#ifndef SNW_MEASURE_MESHES_H
#define SNW_MEASURE_MESHES_H

#include "offline/measure/model.h"
#include "runtime/base/map.h"

#define SNW_NO_MESH_CHANGE (SINEW_NONE - 1) /* A map keeps SINEW_NONE for itself. */

typedef struct snw_mesh_comparison {
    const snw_model *const *models;
    uint32_t *const *partners;
    snw_arena *arena;
    struct snw_mesh_marks *marks[2]; /* For each mesh. */
    snw_map changes;                 /* By both meshes and both skins. */
} snw_mesh_comparison;

/* It borrows all three. Here and below, a failure is left in the arena. */
snw_mesh_comparison snw_compare_meshes(const snw_model *const models[2], uint32_t *const partners[2],
                                       snw_arena *arena);

/* A sinew_node_change_kind for two paired nodes that both show a mesh, or SNW_NO_MESH_CHANGE. A change within
 * a mesh is given only for the first nodes that show it with their skins. */
uint32_t snw_mesh_change(snw_mesh_comparison *comparison, const uint32_t nodes[2]);

#endif
