#include "io/gltf/import/mesh.h"

typedef struct mesh_importer {
    snw_document *document;
    snw_arena scratch;
    snw_joint_range *joints; /* By mesh. */
    const snw_materials *materials;
} mesh_importer;

static void find_joint_ranges(mesh_importer *import) {
    snw_document *document = import->document;
    import->joints = SNW_NEW(&document->arena, snw_joint_range, document->counts[SNW_MESHES]);
    for (uint32_t i = 0; import->joints && i < document->counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        if (node->mesh != SINEW_NONE && node->skin != SINEW_NONE) {
            const uint32_t count = document->skins[node->skin].joints.count;
            snw_joint_range *range = &import->joints[node->mesh];
            range->fewest = !range->fewest || count < range->fewest ? count : range->fewest;
            range->most = count > range->most ? count : range->most;
        }
    }
}

static void read_appearance(const mesh_importer *import, snw_primitive_reader *in) {
    static const sinew_topology by_mode[] = {SINEW_POINTS,      SINEW_LINES,     SINEW_LINE_LOOP,
                                             SINEW_LINE_STRIP,  SINEW_TRIANGLES, SINEW_TRIANGLE_STRIP,
                                             SINEW_TRIANGLE_FAN};
    const snw_primitive *primitive = in->primitive;
    if (primitive->mode < SNW_COUNT_OF(by_mode)) {
        in->out->topology = by_mode[primitive->mode];
    } else {
        snw_report(in->document, SNW_VALUE_NOT_IN_LIST, SNW_HARMLESS(SNW_AT(in->where, "mode")),
                   "there is no mode %" PRIu64 ", so the vertices are taken as points", primitive->mode);
        in->out->topology = SINEW_POINTS;
    }
    if (primitive->material < import->materials->material_count) {
        in->out->material = &primitive->material;
        in->out->base_color = import->materials->materials[primitive->material].base_color;
    } else if (primitive->material != SINEW_NONE) {
        snw_report(in->document, SNW_UNRESOLVED_REFERENCE, SNW_HARMLESS(SNW_AT(in->where, "material")),
                   "there is no material %" PRIu32, primitive->material);
    }
}

static void read_primitive(const mesh_importer *import, snw_primitive_reader *in, uint32_t target_count) {
    read_appearance(import, in);
    if (in->primitive->fault || snw_find_attribute(&in->primitive->attributes, "POSITION") == SINEW_NONE) {
        return;
    }
    if (in->primitive->draco_view != SINEW_NONE) {
        snw_import_draco(in);
    }
    if (snw_reader_is_usable(in)) {
        snw_import_vertices(in);
    }
    if (snw_reader_is_usable(in) && in->primitive->target_count) {
        snw_import_targets(in, target_count);
    }
    snw_draco_free(in->draco);
}

/* Exporters put the names on the mesh, and a few on its first primitive. */
static const char *const *read_target_names(snw_arena *arena, const snw_mesh *mesh, snw_json json) {
    snw_json list = snw_json_get(snw_json_get(json, "extras"), "targetNames");
    snw_json_cursor first = snw_json_items(mesh->primitives);
    if (!snw_json_exists(list) && snw_json_next_item(&first)) {
        list = snw_json_get(snw_json_get(first.value, "extras"), "targetNames");
    }
    const char **names = SNW_NEW(arena, const char *, mesh->target_count);
    snw_json_cursor item = snw_json_items(list);
    for (uint32_t i = 0; names && i < mesh->target_count && snw_json_next_item(&item); i++) {
        names[i] = snw_json_name(arena, snw_json_text(item.value));
    }
    return names;
}

static sinew_status make_mesh(mesh_importer *import, uint32_t index, snw_json json, const sinew_rig *rig,
                              sinew_mesh **out, sinew_error *error) {
    const size_t empty_mesh_bytes = 4096;
    snw_document *document = import->document;
    snw_mesh *mesh = &document->meshes[index];
    const snw_primitives declared = snw_mesh_primitives(document, index);
    snw_document_reserve(document, 1, empty_mesh_bytes);
    snw_document_reserve(document, declared.count, 2 * sizeof(sinew_primitive));
    SNW_TRY(snw_document_status(document, error));
    const sinew_mesh_desc named = {.name = mesh->name,
                                   .target_count = mesh->target_count,
                                   .target_names = read_target_names(&import->scratch, mesh, json)};
    sinew_primitive *primitives = SNW_NEW(&import->scratch, sinew_primitive, declared.count);
    for (uint32_t i = 0; primitives && i < declared.count && !mesh->fault; i++) {
        snw_primitive_reader in = {
            .document = document,
            .scratch = &import->scratch,
            .where = SNW_OBJECT(SNW_ITEM(NULL, "meshes", index), "primitives", i, &declared.items[i]),
            .primitive = &declared.items[i],
            .joints = import->joints[index],
            .out = &primitives[i]};
        read_primitive(import, &in, mesh->target_count);
        mesh->fault = in.primitive->fault;
    }
    SNW_TRY(snw_document_status(document, error));
    SNW_TRY(snw_arena_status(&import->scratch, error));
    sinew_mesh_desc desc = named;
    desc.primitives = primitives;
    desc.primitive_count = declared.count;
    desc.fault = mesh->fault ? mesh->fault->message : NULL;
    sinew_error cause;
    const sinew_status status = sinew_mesh_create(rig, &desc, out, &cause);
    if (status != SINEW_ERROR_INVALID) {
        return status == SINEW_OK ? status : SNW_FAIL(error, status, "%s", cause.message);
    }
    snw_report(document, SNW_MESH_UNUSABLE, SNW_OBJECT(NULL, "meshes", index, mesh), "%s", cause.message);
    desc.fault = cause.message;
    return sinew_mesh_create(rig, &desc, out, error);
}

sinew_status snw_import_meshes(snw_document *document, const sinew_rig *rig, const snw_materials *materials,
                               sinew_mesh **out, sinew_error *error) {
    mesh_importer import = {.document = document, .materials = materials};
    find_joint_ranges(&import);
    if (!import.joints) {
        return snw_document_failure(document, error);
    }
    snw_json_cursor item = snw_json_items(document->lists[SNW_MESHES]);
    for (uint32_t i = 0; i < document->counts[SNW_MESHES] && snw_json_next_item(&item); i++) {
        /* It needs no limit of its own, as what goes into it has been counted against the document's. */
        import.scratch = snw_arena_make(&document->arena.allocator);
        const sinew_status status = make_mesh(&import, i, item.value, rig, &out[i], error);
        snw_arena_free(&import.scratch);
        SNW_TRY(status);
    }
    snw_check_influences(document);
    return snw_document_status(document, error);
}
