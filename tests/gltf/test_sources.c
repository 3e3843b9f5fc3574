/* The places that a buffer's bytes can come from, other than a GLB's chunk and the disk. */
#include "gltf/fixture.h"

#include <meshoptimizer.h>
#include <stdio.h>

/* The floats 0, 1 (the times) and 0, 0, 0, 2, 4, 6 (the values). */
#define KEYS_BASE64 "AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAACAQAAAwEA="
static const float keys[] = {0, 1, 0, 0, 0, 2, 4, 6};

static file model_with(const char *buffers, const char *view) {
    char json[2000];
    (void)snprintf(
        json, sizeof json,
        "{'asset':{'version':'2.0'},'buffers':[%s],'nodes':[{}],"
        "'bufferViews':[{'buffer':0,'byteLength':32%s}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':2,'min':[0],'max':[1]},"
        "{'bufferView':0,'byteOffset':8,'componentType':5126,'type':'VEC3','count':2}],"
        "'animations':[{'samplers':[{'input':0,'output':1}],"
        "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]}",
        buffers, view);
    return make_text(json);
}

static void data_uris_decode(void) {
    const file text =
        model_with("{'byteLength':32,'uri':'data:application/gltf-buffer;base64," KEYS_BASE64 "'}", "");
    check_plays(load_bytes(&text, DEFAULTS), "", 0.5, NUMBERS(1, 2, 3));
}

static bool read_from_archive(void *user, const char *path, const void **data, size_t *size) {
    if (strcmp(path, "parts/a b.bin") != 0) {
        return false;
    }
    ++*(int *)user;
    *data = keys;
    *size = sizeof keys;
    return true;
}

static void give_back(void *user, const void *data) {
    CHECK(data == keys);
    *(int *)user += 10;
}

static void the_host_can_supply_files(void) {
    int calls = 0;
    const sinew_files archive = {.read = read_from_archive, .release = give_back, .user = &calls};
    const file found = model_with("{'byteLength':32,'uri':'parts/a%20b.bin'}", "");
    check_plays(load_bytes(&found, (sinew_load_options){.files = &archive}), "", 0.5, NUMBERS(1, 2, 3));
    CHECK_EQUAL(calls, 11);
    const file missing = model_with("{'byteLength':32,'uri':'other.bin'}", "");
    check_refused(load_bytes(&missing, (sinew_load_options){.files = &archive}), SINEW_ERROR_IO,
                  "/buffers/0/uri", "other.bin");
}

/* The stream's first byte, 0xA1, says version 1. */
static void a_newer_meshopt_stream_uses_the_fallback(void) {
#if MESHOPTIMIZER_VERSION >= 230
    skip_test("it decodes that version itself");
    return;
#endif
    const file text =
        model_with("{'byteLength':32,'uri':'data:application/octet-stream;base64," KEYS_BASE64 "'},"
                   "{'byteLength':3,'uri':'data:application/octet-stream;base64,oQAA'}",
                   ",'extensions':{'KHR_meshopt_compression':{'buffer':1,'byteLength':3,"
                   "'byteStride':4,'count':8,'mode':'ATTRIBUTES'}}");
    check_plays(load_bytes(&text, DEFAULTS), "", 0.5, NUMBERS(1, 2, 3));
}

int main(void) {
    const test_case tests[] = {TEST(data_uris_decode), TEST(the_host_can_supply_files),
                               TEST(a_newer_meshopt_stream_uses_the_fallback)};
    return run_tests_once(tests, COUNT_OF(tests));
}
