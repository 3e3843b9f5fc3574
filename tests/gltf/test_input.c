/* Containers, URIs, limits and failed allocations. */
#include "gltf/fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static loaded load_with_uri(const char *uri, sinew_load_options options) {
    char top[256];
    (void)snprintf(top, sizeof top, ",'buffers':[{'byteLength':80,'uri':'%s'}]", uri);
    const file glb = make_glb((model){.top = top});
    write_file(SCRATCH "model/ARM.VRMA", glb.bytes, glb.size);
    return load_path(SCRATCH "model/ARM.VRMA", options);
}

static void uris_stay_inside_the_root(void) {
    const float data[20] = {0, 1, 0, 1, 0, 0, 0, 2, 4, 6};
    (void)mkdir(SCRATCH "model", 0700);
    write_file(SCRATCH "model/a b.bin", data, sizeof data);
    write_file(SCRATCH "model/10%.bin", data, sizeof data);
    write_file(SCRATCH "model/short.bin", data, 79);
    write_file(SCRATCH "model.bin", data, sizeof data);
    (void)unlink(SCRATCH "model/link.bin");
    CHECK_EQUAL(symlink("../model.bin", SCRATCH "model/link.bin"), 0);
    const double *end = NUMBERS(2, 4, 6);
    check_plays(load_with_uri("a%20b.bin", DEFAULTS), "", 1, end);
    check_plays(load_with_uri("10%.bin", DEFAULTS), "INVALID_URI", 1, end);
    check_plays(load_with_uri(".\\\\a b.bin", DEFAULTS), "INVALID_URI", 1, end);
    check_plays(load_with_uri("../model.bin", (sinew_load_options){.root = SCRATCH}), "", 1, end);
    write_file(SCRATCH "model/\xE6\xAD\xA9 \xC3\xA9.bin", data, sizeof data);
    check_plays(load_with_uri("\xE6\xAD\xA9 \xC3\xA9.bin", DEFAULTS), "", 1, end);
    check_plays(load_with_uri("%e6%AD%A9%20\\u00e9.bin", DEFAULTS), "", 1, end);
    const char *const refusals[][2] = {{"gone\xCC\x81.bin", "NFC or NFD"},
                                       {"../model.bin", "outside"},
                                       {"%2E%2E/model.bin", "outside"},
                                       {"link.bin", "outside"},
                                       {SCRATCH "model.bin", "outside"},
                                       {"scheme:a.bin", "not a relative path"},
                                       {"gone.bin", "gone.bin"},
                                       {".", "a folder"},
                                       {"A b.BIN", "is called \"a b.bin\""}};
    for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
        check_refused(load_with_uri(refusals[i][0], DEFAULTS), SINEW_ERROR_IO, "/buffers/0/uri",
                      refusals[i][1]);
    }
    check_refused(load_with_uri("short.bin", DEFAULTS), SINEW_ERROR_INVALID, "/buffers/0", "79 of its 80");
}

static void a_byte_order_mark_and_padding_only_warn(void) {
    file text = make_text("\xEF\xBB\xBF{'asset':{'version':'2.0'}}");
    text.size += 3;
    const loaded result = load_bytes(&text, DEFAULTS);
    CHECK_EQUAL(result.status, SINEW_OK);
    CHECK_STRING(result.warnings, "INVALID_JSON \nINVALID_JSON \n");
    sinew_asset_destroy(result.asset);
}

static void every_truncation_is_refused(void) {
    const file glb = make_glb((model){0});
    for (size_t size = 1; size < glb.size; size++) {
        unsigned char *exact = test_malloc(size);
        memcpy(exact, glb.bytes, size);
        sinew_asset *asset = NULL;
        CHECK_EQUAL(sinew_gltf_load(exact, size, NULL, &asset, NULL), SINEW_ERROR_INVALID);
        test_free(exact);
    }
}

typedef struct budget {
    int until_failure;
    int live;
} budget;

static void *allocate(void *user, size_t size) {
    budget *left = user;
    CHECK(size < 100000);
    if (left->until_failure-- == 0) {
        return NULL;
    }
    left->live++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    ((budget *)user)->live--;
    free(memory);
}

static void every_failed_allocation_is_clean(void) {
    const file glb = make_glb(
        (model){.node = ",'mesh':0,'weights':[1],'name':'\\u0000'",
                .target = POINTER("/extras/a~1b"),
                .top = ",'extras':{'a/b':[1,2,3]},'skins':[{'joints':[0,1]}],'scenes':[{'nodes':[0]}]"});
    bool failed = true;
    for (int turn = 0; failed; turn++) {
        budget left = {turn, 0};
        const sinew_allocator allocator = {allocate, release, &left};
        const loaded result = load_bytes(&glb, (sinew_load_options){.allocator = &allocator});
        failed = left.until_failure < 0;
        CHECK_EQUAL(result.status, failed ? SINEW_ERROR_OUT_OF_MEMORY : SINEW_OK);
        sinew_asset_destroy(result.asset);
        CHECK_EQUAL(left.live, 0);
    }
}

static void promised_gigabytes_are_refused_unallocated(void) {
    const file glb =
        make_glb((model){.top = ",'accessors':[{'componentType':5126,'type':'SCALAR','count':4e7},"
                                "{'componentType':5126,'type':'VEC3','count':4e7},{'componentType':5126,'"
                                "type':'SCALAR','count':4e7},"
                                "{'componentType':5126,'type':'VEC3','count':4e7}]"});
    budget left = {-1, 0};
    const sinew_allocator allocator = {allocate, release, &left};
    check_refused(load_bytes(&glb, (sinew_load_options){.allocator = &allocator, .limits.keys = UINT64_MAX}),
                  SINEW_ERROR_LIMIT, "", "decoded_bytes");
    check_refused(load_bytes(&glb, (sinew_load_options){.limits.decoded_bytes = 100}), SINEW_ERROR_LIMIT, "",
                  "100 bytes");
}

int main(void) {
    const test_case tests[] = {TEST(uris_stay_inside_the_root), TEST(a_byte_order_mark_and_padding_only_warn),
                               TEST(every_truncation_is_refused), TEST(every_failed_allocation_is_clean),
                               TEST(promised_gigabytes_are_refused_unallocated)};
    return run_tests_once(tests, COUNT_OF(tests));
}
