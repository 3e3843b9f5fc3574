/* Makes the runtime's meshes from a document's. */
#ifndef SNW_GLTF_IMPORT_MESH_H
#define SNW_GLTF_IMPORT_MESH_H

#include "io/gltf/import/draco.h"
#include "io/gltf/import/materials.h"
#include "io/gltf/read/data.h"
#include "io/gltf/read/primitives.h"

/* Fills `out`, a zeroed list that the caller destroys whatever the outcome. A mesh that cannot be read has a
 * fault, here and in the document; only memory and decoded_bytes fail the call. */
sinew_status snw_import_meshes(snw_document *document, const sinew_rig *rig, const snw_materials *materials,
                               sinew_mesh **out, sinew_error *error);

/* The fewest and the most joints among the skins that nodes use with a mesh; 0 if there is none. */
typedef struct snw_joint_range {
    uint32_t fewest;
    uint32_t most;
} snw_joint_range;

/* Reads one primitive. The functions below stop at a fault in it, or when either arena fails. */
typedef struct snw_primitive_reader {
    snw_document *document;
    snw_arena *scratch; /* Lives until the mesh is made. */
    const snw_json_path *where;
    snw_primitive *primitive;
    snw_joint_range joints;
    snw_draco *draco; /* Its compressed data, decoded; or NULL. */
    snw_map draco_ids;
    sinew_primitive *out;
} snw_primitive_reader;

static inline bool snw_reader_is_usable(const snw_primitive_reader *in) {
    return !in->primitive->fault && in->scratch->status == SINEW_OK && in->document->arena.status == SINEW_OK;
}

/* Sets `draco`, which the caller frees, unless there is a fault or a fallback to read instead. */
void snw_import_draco(snw_primitive_reader *in);

void snw_import_vertices(snw_primitive_reader *in);

/* `target_count` is the mesh's, which may be more than the primitive's. */
void snw_import_targets(snw_primitive_reader *in, uint32_t target_count);

/* Whether an attribute's accessor is usable, and a vector of a width in the range. */
bool snw_attribute_fits(snw_primitive_reader *in, const snw_json_path *where, uint32_t index,
                        uint32_t least_width, uint32_t most_width);

/* Reports an accessor's fault, if it has one, as that of what is at `where`. */
bool snw_accessor_is_usable(snw_primitive_reader *in, const snw_json_path *where, uint32_t index);

#endif
