/* Reads a primitive's attributes and indices, from accessors or from its Draco data. */
#include "io/gltf/import/mesh.h"
#include "runtime/base/values.h"

#include <stdio.h>

bool snw_accessor_is_usable(snw_primitive_reader *in, const snw_json_path *where, uint32_t index) {
    const snw_finding *fault = in->document->accessors[index].fault;
    if (fault) {
        snw_report_echo(in->document, index, where);
    }
    return !fault;
}

bool snw_attribute_fits(snw_primitive_reader *in, const snw_json_path *where, uint32_t index,
                        uint32_t least_width, uint32_t most_width) {
    const snw_accessor *accessor = &in->document->accessors[index];
    if (!snw_accessor_is_usable(in, where, index)) {
        return false;
    }
    const uint32_t width = snw_shape_width(accessor->shape);
    if (accessor->shape >= SNW_MAT2 || width < least_width || width > most_width) {
        snw_report(in->document, SNW_MESH_PRIMITIVE_ATTRIBUTES_ACCESSOR_INVALID_FORMAT, where,
                   "the attribute is %s, but must be VEC%" PRIu32, snw_shape_names[accessor->shape],
                   most_width);
        return false;
    }
    return true;
}

static const float *read_compressed(snw_primitive_reader *in, const snw_json_path *where, uint32_t id,
                                    const snw_accessor *accessor) {
    const uint32_t width = snw_shape_width(accessor->shape);
    const size_t count = (size_t)in->out->vertex_count * width;
    float *values = SNW_NEW(in->scratch, float, count);
    if (values && (!snw_draco_attribute(in->draco, id, width, accessor->normalized, values) ||
                   snw_first_non_finite(values, count) < count)) {
        snw_report(in->document, SNW_DRACO_INVALID, where,
                   "the Draco data has no attribute %" PRIu32 " of %" PRIu32 " finite numbers", id, width);
        return NULL;
    }
    return values;
}

/* NULL if it is absent or faulty. A fault in one that is not `vital` only warns. */
static const float *read_attribute(snw_primitive_reader *in, const char *name, uint32_t least_width,
                                   uint32_t most_width, bool vital) {
    const snw_json_path *where =
        &(const snw_json_path){SNW_AT(in->where, "attributes"), name, SINEW_NONE, NULL, !vital};
    const uint32_t index = snw_find_attribute(&in->primitive->attributes, name);
    if (index == SINEW_NONE || !snw_reader_is_usable(in) ||
        !snw_attribute_fits(in, where, index, least_width, most_width)) {
        return NULL;
    }
    const snw_accessor *accessor = &in->document->accessors[index];
    const uint32_t id = snw_map_find(&in->draco_ids, name, strlen(name));
    if (id != SINEW_NONE) {
        return read_compressed(in, where, id, accessor);
    }
    if (accessor->count != in->out->vertex_count) {
        snw_report(in->document, SNW_MESH_PRIMITIVE_UNEQUAL_ACCESSOR_COUNT, where,
                   "%s has %" PRIu64 " elements, but the Draco data has %" PRIu32, name, accessor->count,
                   in->out->vertex_count);
        return NULL;
    }
    const float *values = snw_accessor_floats(in->document, index);
    return snw_accessor_is_usable(in, where, index) ? values : NULL;
}

static const float *read_colors(snw_primitive_reader *in) {
    const float *given = read_attribute(in, "COLOR_0", 3, 4, false);
    if (!given || in->document->accessors[snw_find_attribute(&in->primitive->attributes, "COLOR_0")].shape ==
                      SNW_VEC4) {
        return given;
    }
    float *colors = SNW_NEW(in->scratch, float, 4 * (size_t)in->out->vertex_count);
    for (size_t v = 0; colors && v < in->out->vertex_count; v++) {
        memcpy(colors + 4 * v, given + 3 * v, 3 * sizeof(float));
        colors[4 * v + 3] = 1;
    }
    return colors;
}

static const float *read_set(snw_primitive_reader *in, const char *kind, uint32_t set) {
    char name[sizeof "WEIGHTS_4294967295"];
    (void)snprintf(name, sizeof name, "%s_%" PRIu32, kind, set);
    return read_attribute(in, name, 4, 4, true);
}

/* An influence that none of the mesh's skins has is dropped here, so that it takes no memory. */
static void read_influences(snw_primitive_reader *in) {
    const size_t width = 4 * (size_t)in->primitive->set_count;
    const size_t count = in->out->vertex_count;
    const float bound = in->joints.most ? (float)in->joints.most : UINT16_MAX + 1.0F;
    uint32_t *joints = SNW_NEW(in->scratch, uint32_t, width * count);
    float *weights = SNW_NEW(in->scratch, float, width *count);
    float highest = 0;
    for (uint32_t set = 0; joints && weights && set < in->primitive->set_count; set++) {
        const float *set_joints = read_set(in, "JOINTS", set);
        const float *set_weights = read_set(in, "WEIGHTS", set);
        for (size_t i = 0; set_joints && set_weights && i < 4 * count; i++) {
            const size_t at = i / 4 * width + 4 * (size_t)set + i % 4;
            highest = set_weights[i] > 0 && set_joints[i] > highest ? set_joints[i] : highest;
            if (set_weights[i] > 0 && set_joints[i] >= 0 && set_joints[i] < bound) {
                joints[at] = (uint32_t)set_joints[i];
                weights[at] = set_weights[i];
            }
        }
    }
    /* The checks of influences see accessors alone. */
    if (in->draco && in->joints.fewest && highest >= (float)in->joints.fewest) {
        snw_report(in->document, SNW_ACCESSOR_JOINTS_INDEX_OOB, SNW_AT(in->where, "attributes"),
                   "a vertex names a joint past its skin's %" PRIu32, in->joints.fewest);
    }
    /* A mesh keeps a box for every joint up to its highest. */
    snw_document_reserve(in->document, (uint64_t)(highest < bound ? highest : bound), sizeof(sinew_box));
    in->out->influence_count = (uint32_t)width;
    in->out->joints = width ? joints : NULL;
    in->out->weights = weights;
}

static void read_indices(snw_primitive_reader *in) {
    const snw_json_path *where = SNW_AT(in->where, "indices");
    const uint32_t index = in->primitive->indices;
    const snw_accessor *accessor = &in->document->accessors[index];
    if (!snw_accessor_is_usable(in, where, index)) {
        return;
    }
    if (accessor->shape != SNW_SCALAR || accessor->normalized ||
        (accessor->component != SNW_U8 && accessor->component != SNW_U16 && accessor->component != SNW_U32)) {
        snw_report(in->document, SNW_MESH_UNUSABLE, where, "indices must be SCALAR unsigned integers");
        return;
    }
    if (!snw_document_reserve(in->document, accessor->count < SINEW_NONE ? accessor->count : UINT64_MAX,
                              2 * sizeof(uint32_t))) {
        return;
    }
    uint32_t *indices = SNW_NEW(in->scratch, uint32_t, (size_t)accessor->count);
    if (indices && snw_accessor_integers(in->document, index, indices)) {
        in->out->indices = indices;
        in->out->index_count = (uint32_t)accessor->count;
    }
    snw_accessor_is_usable(in, where, index);
}

static void read_faces(snw_primitive_reader *in) {
    const size_t count = 3 * (size_t)snw_draco_size(in->draco).faces;
    uint32_t *indices = count ? SNW_NEW(in->scratch, uint32_t, count) : NULL;
    if (indices) {
        snw_draco_faces(in->draco, indices);
        in->out->indices = indices;
        in->out->index_count = (uint32_t)count;
        in->out->topology = SINEW_TRIANGLES; /* A strip too is decoded as a list. */
    }
}

/* A mesh has a copy of every attribute, however many share an accessor, and a second for its kernel. A third
 * may be needed on the way in. */
static bool reserve_for_vertices(const snw_primitive_reader *in, uint64_t count) {
    static const struct {
        const char *name;
        uint32_t floats;
    } costs[] = {{"POSITION", 6}, {"NORMAL", 6}, {"TANGENT", 8}, {"TEXCOORD_0", 2}, {"COLOR_0", 8}};
    const uint64_t floats_per_set = 24;
    const uint64_t padding = 8;
    uint64_t floats = floats_per_set * in->primitive->set_count;
    for (size_t i = 0; i < SNW_COUNT_OF(costs); i++) {
        if (snw_find_attribute(&in->primitive->attributes, costs[i].name) != SINEW_NONE) {
            floats += costs[i].floats + (in->draco ? 4 : 0);
        }
    }
    return snw_document_reserve(in->document, count < SINEW_NONE ? count + padding : UINT64_MAX,
                                floats * sizeof(float));
}

void snw_import_vertices(snw_primitive_reader *in) {
    sinew_primitive *out = in->out;
    const uint32_t position = snw_find_attribute(&in->primitive->attributes, "POSITION");
    const uint64_t count = in->draco ? snw_draco_size(in->draco).points : in->primitive->vertex_count;
    if (!snw_accessor_is_usable(in, SNW_AT(SNW_AT(in->where, "attributes"), "POSITION"), position) ||
        !reserve_for_vertices(in, count)) {
        return;
    }
    out->vertex_count = (uint32_t)count;
    out->positions = read_attribute(in, "POSITION", 3, 3, true);
    out->normals = read_attribute(in, "NORMAL", 3, 3, false);
    out->tangents = read_attribute(in, "TANGENT", 4, 4, false);
    out->texcoords = read_attribute(in, "TEXCOORD_0", 2, 2, false);
    out->colors = read_colors(in);
    if (snw_reader_is_usable(in) && in->primitive->set_count) {
        read_influences(in);
    }
    if (snw_reader_is_usable(in) && in->draco) {
        read_faces(in);
    } else if (snw_reader_is_usable(in) && in->primitive->indices != SINEW_NONE) {
        read_indices(in);
    }
}
