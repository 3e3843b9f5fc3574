/* A document's life, and its top level. */
#include "io/gltf/read/budget.h"
#include "io/gltf/read/disk.h"
#include "io/gltf/read/parts.h"

typedef struct top_level {
    snw_json asset;
    snw_json required;
    snw_json lists[SNW_COLLECTION_COUNT];
} top_level;

#define LIST(collection, key) SNW_FIELD(top_level, lists[collection], key, JSON, SNW_JSON_ARRAY, SNW_OPTIONAL)
static const snw_field top_fields[] = {
    SNW_FIELD(top_level, asset, "asset", JSON, SNW_JSON_OBJECT, SNW_REQUIRED),
    SNW_FIELD(top_level, required, "extensionsRequired", JSON, SNW_JSON_ARRAY, SNW_LENIENT),
    LIST(SNW_BUFFERS, "buffers"),
    LIST(SNW_VIEWS, "bufferViews"),
    LIST(SNW_ACCESSORS, "accessors"),
    LIST(SNW_MESHES, "meshes"),
    LIST(SNW_CAMERAS, "cameras"),
    LIST(SNW_NODES, "nodes"),
    LIST(SNW_SCENES, "scenes"),
    LIST(SNW_SKINS, "skins"),
    LIST(SNW_ANIMATIONS, "animations")};

static const snw_field scene_field[] = {
    SNW_FIELD(snw_document, scene, "scene", REFERENCE, SNW_SCENES, SNW_LENIENT)};

void snw_document_init(snw_document *document, const sinew_load_options *options, snw_sink sink) {
    *document = (snw_document){.arena = snw_arena_make_temporary(options->allocator),
                               .sink = sink,
                               .options = *options,
                               .scene = SINEW_NONE};
    snw_document_add_input(document, 0);
}

void snw_document_free(snw_document *document) {
    for (uint32_t i = 0; document->buffers && i < document->counts[SNW_BUFFERS]; i++) {
        if (document->buffers[i].from_host && document->options.files->release) {
            document->options.files->release(document->options.files->user, document->buffers[i].bytes.data);
        }
    }
    snw_arena_free(&document->arena);
}

/* Another major version has another schema, so nothing more can be read from it. */
static bool is_other_version(snw_document *document) {
    const snw_json version = snw_json_get(snw_json_get(document->json, "asset"), "version");
    const char *text = snw_json_text(version).bytes;
    const bool is_number = snw_json_type_of(version) == SNW_JSON_NUMBER;
    const bool has_version = is_number || *text;
    /* glTF 1.0 could leave out its version, but keeps its nodes in an object. */
    if (has_version ? is_number && snw_json_number(version) < 2
                    : snw_json_type_of(snw_json_get(document->json, "nodes")) == SNW_JSON_OBJECT) {
        text = "1.0";
    }
    if (!*text || (text[0] == '2' && (text[1] == '.' || !text[1]))) {
        return false;
    }
    snw_report(document, SNW_UNKNOWN_ASSET_MAJOR_VERSION, SNW_AT(SNW_AT(NULL, "asset"), "version"),
               "this is glTF %s, and only glTF 2.0 can be read", text);
    return true;
}

static bool allocate_collections(snw_document *document, const top_level *top) {
    uint32_t *counts = document->counts;
    for (size_t i = 0; i < SNW_COLLECTION_COUNT; i++) {
        document->lists[i] = top->lists[i];
        counts[i] = (uint32_t)snw_json_count(top->lists[i]);
    }
    if (!SNW_WITHIN(document, SNW_AT(NULL, "nodes"), nodes, counts[SNW_NODES], "nodes")) {
        return false;
    }
    snw_arena *arena = &document->arena;
    document->buffers = SNW_NEW(arena, snw_buffer, counts[SNW_BUFFERS]);
    document->views = SNW_NEW(arena, snw_view, counts[SNW_VIEWS]);
    document->accessors = SNW_NEW(arena, snw_accessor, counts[SNW_ACCESSORS]);
    document->meshes = SNW_NEW(arena, snw_mesh, counts[SNW_MESHES]);
    document->nodes = SNW_NEW(arena, snw_node, counts[SNW_NODES]);
    document->scenes = SNW_NEW(arena, snw_scene, counts[SNW_SCENES]);
    document->skins = SNW_NEW(arena, snw_skin, counts[SNW_SKINS]);
    document->animations = SNW_NEW(arena, snw_animation, counts[SNW_ANIMATIONS]);
    return document->animations != NULL;
}

static void read_each(snw_document *document, snw_collection collection,
                      void (*read_item)(snw_document *, uint32_t, snw_json)) {
    snw_json_cursor item = snw_json_items(document->lists[collection]);
    for (uint32_t index = 0; document->arena.status == SINEW_OK && snw_json_next_item(&item); index++) {
        read_item(document, index, item.value);
    }
}

static void read_top_level(snw_document *document) {
    static const snw_field version_field[] = {{"version", sizeof "version" - 1, 0, SNW_FIELD_JSON,
                                               SNW_JSON_STRING, SNW_REQUIRED | SNW_LENIENT, NULL}};
    top_level top = {0};
    snw_json version;
    SNW_READ(document, NULL, document->json, top_fields, &top);
    if (snw_json_type_of(document->json) != SNW_JSON_OBJECT || !allocate_collections(document, &top)) {
        return;
    }
    SNW_READ(document, SNW_AT(NULL, "asset"), top.asset, version_field, &version);
    SNW_READ(document, NULL, document->json, scene_field, document);
    snw_check_required_extensions(document, top.required);
    read_each(document, SNW_BUFFERS, snw_read_buffer);
    snw_survey_files(document);
    read_each(document, SNW_VIEWS, snw_read_view);
    read_each(document, SNW_ACCESSORS, snw_read_accessor);
    read_each(document, SNW_MESHES, snw_read_mesh);
    read_each(document, SNW_NODES, snw_read_node);
    snw_link_nodes(document);
    read_each(document, SNW_SCENES, snw_read_scene);
    read_each(document, SNW_SKINS, snw_read_skin);
    read_each(document, SNW_ANIMATIONS, snw_read_animation);
    snw_check_overlaps(document);
}

static sinew_status read_input(snw_document *document, snw_bytes input, sinew_error *error) {
    document->input = input;
    snw_read_container(document, input);
    if (snw_json_exists(document->json) && !is_other_version(document)) {
        read_top_level(document);
    }
    return snw_document_status(document, error);
}

sinew_status snw_document_read(snw_document *document, const void *data, size_t size, sinew_error *error) {
    snw_document_add_input(document, size);
    if (!SNW_WITHIN(document, NULL, file_bytes, size, "bytes in the file") ||
        !snw_document_reserve(document, size, 1)) {
        return snw_document_failure(document, error);
    }
    return read_input(document, (snw_bytes){data, size}, error);
}

sinew_status snw_document_read_file(snw_document *document, const char *path, sinew_error *error) {
    snw_bytes input = {0};
    snw_document_add_input(document, snw_disk_size(path));
    SNW_TRY(snw_document_read_disk(document, NULL, path, path, UINT64_MAX, &input, error));
    document->folder = snw_disk_folder(&document->arena, path);
    if (!document->folder) {
        return snw_document_failure(document, error);
    }
    return read_input(document, input, error);
}
