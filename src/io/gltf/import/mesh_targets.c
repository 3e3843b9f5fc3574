/* Reads a primitive's morph targets. One whose accessors are all sparse lists only the vertices they name. */
#include "io/gltf/import/mesh.h"
#include "runtime/base/sort.h"

enum {
    KINDS = 3,
    BLOCK = 8 /* The vertices that the kernel takes together, which one difference may cost. */
};

static const char *const names[KINDS] = {"POSITION", "NORMAL", "TANGENT"};

typedef struct target_reader {
    snw_primitive_reader *in;
    const snw_json_path *where;
    uint32_t accessors[KINDS]; /* SINEW_NONE for what the target leaves alone. */
    uint32_t kind_count;
    const float *differences[KINDS];
} target_reader;

static void read_dense(target_reader *target) {
    snw_primitive_reader *in = target->in;
    if (!snw_document_reserve(in->document, (uint64_t)in->out->vertex_count + BLOCK,
                              sizeof(float[2][3]) * target->kind_count)) {
        return;
    }
    for (size_t k = 0; k < KINDS; k++) {
        if (target->accessors[k] != SINEW_NONE) {
            target->differences[k] = snw_accessor_floats(in->document, target->accessors[k]);
            snw_accessor_is_usable(in, SNW_AT(target->where, names[k]), target->accessors[k]);
        }
    }
}

/* Each accessor names vertices of its own, so their entries are sorted into one list. */
static void read_sparse(target_reader *target, uint64_t total, sinew_morph_target *out) {
    snw_primitive_reader *in = target->in;
    const uint64_t padded = (uint64_t)in->out->vertex_count + BLOCK;
    const uint64_t entry_bytes = sizeof(float[2][3]) * target->kind_count + 32;
    if (!snw_document_reserve(in->document, total < SINEW_NONE ? total : UINT64_MAX, entry_bytes) ||
        !snw_document_reserve(in->document, BLOCK * total < padded ? BLOCK * total : padded,
                              sizeof(float[3]) * target->kind_count)) {
        return;
    }
    uint64_t *order = SNW_NEW(in->scratch, uint64_t, (size_t)total);
    uint32_t *vertices = SNW_NEW(in->scratch, uint32_t, (size_t)total);
    float *values = SNW_NEW(in->scratch, float, 3 * (size_t)total);
    float *merged[KINDS] = {0};
    size_t starts[KINDS + 1] = {0};
    for (size_t k = 0; k < KINDS; k++) {
        const uint32_t index = target->accessors[k];
        starts[k + 1] = starts[k];
        if (index == SINEW_NONE) {
            continue;
        }
        target->differences[k] = merged[k] = SNW_NEW(in->scratch, float, 3 * (size_t)total);
        if (!order || !vertices || !values || !merged[k] ||
            !snw_accessor_entries(in->document, index, vertices + starts[k], values + 3 * starts[k])) {
            snw_accessor_is_usable(in, SNW_AT(target->where, names[k]), index);
            return;
        }
        starts[k + 1] += (size_t)in->document->accessors[index].sparse->count;
    }
    for (uint32_t i = 0; i < starts[KINDS]; i++) {
        order[i] = snw_sort_key(vertices[i], i);
    }
    snw_sort(order, starts[KINDS]);
    for (size_t i = 0; i < starts[KINDS]; i++) {
        const size_t entry = (uint32_t)order[i];
        const uint32_t vertex = (uint32_t)(order[i] >> 32);
        float *into = merged[(entry >= starts[1]) + (entry >= starts[2])];
        if (!out->count || vertices[out->count - 1] != vertex) {
            vertices[out->count++] = vertex;
        }
        if (into) {
            memcpy(into + 3 * (size_t)(out->count - 1), values + 3 * entry, 3 * sizeof(float));
        }
    }
    out->vertices = vertices;
}

static void read_target(snw_primitive_reader *in, uint32_t index, sinew_morph_target *out) {
    const float *const bases[KINDS] = {in->out->positions, in->out->normals, in->out->tangents};
    target_reader target = {.in = in, .where = SNW_ITEM(in->where, "targets", index)};
    uint64_t entries = 0;
    bool is_dense = false;
    for (size_t k = 0; k < KINDS; k++) {
        const snw_json_path *where = SNW_AT(target.where, names[k]);
        const uint32_t found = snw_find_attribute(&in->primitive->targets[index], names[k]);
        target.accessors[k] = SINEW_NONE;
        if (!bases[k] || found == SINEW_NONE || !snw_attribute_fits(in, where, found, 3, 3)) {
            continue;
        }
        const snw_accessor *accessor = &in->document->accessors[found];
        if (accessor->count != in->out->vertex_count) {
            snw_report(in->document, SNW_MESH_PRIMITIVE_MORPH_TARGET_INVALID_ATTRIBUTE_COUNT, where,
                       "the morph target has %" PRIu64 " elements, but the Draco data has %" PRIu32,
                       accessor->count, in->out->vertex_count);
        } else if (snw_is_stored(accessor)) {
            target.accessors[k] = found;
            target.kind_count++;
            is_dense |= accessor->view != SINEW_NONE;
            entries += accessor->sparse ? accessor->sparse->count : 0;
        }
    }
    if (is_dense) {
        read_dense(&target);
    } else if (entries) {
        read_sparse(&target, entries, out);
    }
    out->positions = target.differences[0];
    out->normals = target.differences[1];
    out->tangents = target.differences[2];
}

void snw_import_targets(snw_primitive_reader *in, uint32_t target_count) {
    if (!snw_document_reserve(in->document, target_count, 4 * sizeof(sinew_morph_target))) {
        return;
    }
    sinew_morph_target *targets = SNW_NEW(in->scratch, sinew_morph_target, target_count);
    for (uint32_t i = 0; targets && i < in->primitive->target_count && snw_reader_is_usable(in); i++) {
        read_target(in, i, &targets[i]);
    }
    in->out->targets = targets;
}
