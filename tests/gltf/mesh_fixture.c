#include "gltf/mesh_fixture.h"

#include <stdio.h>

typedef struct lent {
    const void *bytes;
    size_t size;
} lent;

static bool lend(void *buffer, const char *path, const void **data, size_t *size) {
    (void)path;
    *data = ((const lent *)buffer)->bytes;
    *size = ((const lent *)buffer)->size;
    return true;
}

loaded load_with_buffer(const char *members, const void *bytes, size_t size, sinew_load_options options) {
    lent buffer = {bytes, size};
    char json[sizeof(file){0}.bytes];
    (void)snprintf(json, sizeof json,
                   "{'asset':{'version':'2.0'},'buffers':[{'uri':'a.bin','byteLength':%zu}],"
                   "'bufferViews':[{'buffer':0,'byteLength':%zu}],%s}",
                   size, size, members);
    const file text = make_text(json);
    options.files = &(sinew_files){.read = lend, .user = &buffer};
    return load_bytes(&text, options);
}

const sinew_mesh_desc *first_mesh(const loaded *result) {
    CHECK_EQUAL(result->status, SINEW_OK);
    return sinew_mesh_describe(sinew_asset_mesh(result->asset, 0));
}

void check_mesh_fault(loaded result, const char *cause, const char *code) {
    CHECK(first_mesh(&result)->fault);
    sinew_error error;
    CHECK_EQUAL(sinew_mesh_deform(sinew_asset_mesh(result.asset, 0), 0, &(sinew_deformation){0},
                                  &(sinew_vertices){0}, (sinew_scratch){0}, &error),
                SINEW_ERROR_UNSUPPORTED);
    if (!strstr(error.message, cause) || !strstr(result.warnings, code)) {
        FAIL("wanted \"%s\" and %s, but got \"%s\" and %s", cause, code, error.message, result.warnings);
    }
    sinew_asset_destroy(result.asset);
}
