#include "measure/fixture.h"

#include "io/gltf/write/draft.h"

static const char *type_of(const char *path) {
    if (strcmp(path, "weights") == 0) {
        return "SCALAR";
    }
    return strcmp(path, "rotation") == 0 ? "VEC4" : "VEC3";
}

snw_text make_model(tiny_model parts) {
    static const float mesh[] = {0, 0, 0, 2, 0, 0, 0, 3, 0, 0, 0, 0};
    const char *path = parts.path ? parts.path : "translation";
    const char *type = type_of(path);
    const size_t width = *type == 'S' ? 1 : (size_t)(type[3] - '0');
    snw_text data = snw_text_make(NULL);
    snw_text_bytes(&data, parts.times, 4 * parts.time_count);
    snw_text_bytes(&data, parts.values, 4 * parts.value_count);
    snw_text_bytes(&data, mesh, sizeof mesh);
    snw_text file = snw_text_make(NULL);
    snw_text_printf(&file,
                    "{'asset':{'version':'2.0'},'nodes':[%s],"
                    "'meshes':[{'primitives':[{'attributes':{'POSITION':2},'targets':[{'POSITION':3}]}]}],"
                    "'animations':[{'samplers':[{'input':0,'output':1,'interpolation':'%s'}],"
                    "'channels':[{'sampler':0,'target':{'node':0,'path':'%s'}}%s]}],"
                    "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':%zu},"
                    "{'bufferView':0,'byteOffset':%zu,'componentType':5126,'type':'%s','count':%zu},"
                    "{'bufferView':0,'byteOffset':%zu,'componentType':5126,'type':'VEC3','count':2},"
                    "{'bufferView':0,'byteOffset':%zu,'componentType':5126,'type':'VEC3','count':2}],"
                    "'bufferViews':[{'buffer':0,'byteLength':%zu}]%s,'buffers':[{'byteLength':%zu,'uri':",
                    parts.nodes ? parts.nodes : "{'mesh':0}", parts.mode ? parts.mode : "LINEAR", path,
                    parts.channels ? parts.channels : "", parts.time_count, 4 * parts.time_count, type,
                    parts.value_count / width, data.size - sizeof mesh, data.size - sizeof mesh / 2,
                    data.size, parts.top ? parts.top : "", data.size);
    snw_arena arena = snw_arena_make(NULL);
    snw_branch *buffer = snw_tree_make(&arena);
    snw_draft_embed(buffer, SNW_BUFFER_TYPE, (snw_bytes){(unsigned char *)data.bytes, data.size});
    snw_text_printf(&file, "'%s'}]}", snw_tree_find(buffer, "uri")->text);
    snw_arena_free(&arena);
    for (char *quote = file.bytes; (quote = strchr(quote, '\''));) {
        *quote = '"';
    }
    snw_text_free(&data);
    return file;
}

sinew_source source_of(const snw_text *file) {
    return (sinew_source){.data = file->bytes, .size = file->size};
}

static bool keep(void *file, const char *bytes, size_t size) {
    snw_text_bytes(file, bytes, size);
    return true;
}

sinew_writer writer_into(snw_text *file) {
    return (sinew_writer){keep, file};
}
