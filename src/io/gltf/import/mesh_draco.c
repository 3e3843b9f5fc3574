/* Decodes a primitive's KHR_draco_mesh_compression, within what is left of decoded_bytes. */
#include "io/gltf/import/mesh.h"
#include "io/gltf/read/budget.h"

static void read_ids(snw_primitive_reader *in) {
    snw_json_cursor member = snw_json_members(in->primitive->draco_attributes);
    while (snw_json_next_member(&member)) {
        const double id = snw_json_number(member.value);
        const bool is_id = snw_json_type_of(member.value) == SNW_JSON_NUMBER && id >= 0 && id < SINEW_NONE;
        /* What is not an id stands as one that no data has. */
        snw_map_add(&in->draco_ids, &in->document->arena, member.key.bytes, member.key.size,
                    is_id ? (uint32_t)id : SINEW_NONE - 1);
    }
}

/* `out` is that of snw_draco_decode. Returns what is damaged, or NULL. */
static const char *decode(snw_document *document, const snw_json_path *where, uint32_t view,
                          snw_draco_header *declared, snw_draco **out) {
    const unsigned char *data = snw_view_data(document, view);
    const size_t size = (size_t)document->views[view].range.length;
    /* Primitives may share the data, and each decodes it again, so the reservations bound the time too. */
    if (!data || !snw_document_reserve(document, size, 1)) {
        return NULL;
    }
    const sinew_status status = snw_draco_decode(data, size, snw_room(&document->arena), declared, out);
    sinew_error cause;
    if (status == SINEW_ERROR_LIMIT && declared->counts.points == 0 && declared->counts.faces == 0) {
        snw_error_set(&cause, status,
                      "the Draco data needs more than the limit of %" PRIu64 " bytes (decoded_bytes)",
                      document->arena.limit);
        snw_document_stop(document, where, cause.message);
    } else if (status == SINEW_ERROR_LIMIT) {
        snw_error_set(&cause, status,
                      "the Draco data declares %" PRIu32 " faces, %" PRIu32 " points and at least %" PRIu32
                      " attributes, and needs more than the limit of %" PRIu64 " bytes (decoded_bytes)",
                      declared->counts.faces, declared->counts.points, declared->attributes,
                      document->arena.limit);
        snw_document_stop(document, where, cause.message);
    } else if (status == SINEW_ERROR_OUT_OF_MEMORY) {
        document->arena.status = status;
    }
    snw_document_reserve(document, (uint64_t)declared->counts.faces + declared->counts.points,
                         6 * sizeof(uint32_t));
    snw_document_reserve(document, declared->attribute_bytes, 1);
    return status == SINEW_ERROR_INVALID ? declared->damage : NULL;
}

#define EXTENSION(primitive) SNW_AT(SNW_AT(primitive, "extensions"), "KHR_draco_mesh_compression")

void snw_import_draco(snw_primitive_reader *in) {
    snw_document *document = in->document;
    const snw_json_path *where = EXTENSION(in->where);
    if (!snw_draco_is_built()) {
        if (document->accessors[snw_find_attribute(&in->primitive->attributes, "POSITION")].view ==
            SINEW_NONE) {
            snw_report(document, SNW_DRACO_UNSUPPORTED, where,
                       "it is compressed with Draco, and sinew was built without Draco");
        }
        return;
    }
    snw_draco_header declared;
    const char *damage = decode(document, where, in->primitive->draco_view, &declared, &in->draco);
    snw_inherit(&in->primitive->fault, document->views[in->primitive->draco_view].fault);
    if (damage) {
        snw_report(document, SNW_DRACO_INVALID, where, "the Draco data is damaged: %s", damage);
    } else if (in->draco) {
        read_ids(in);
    }
}
