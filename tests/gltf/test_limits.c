/* Each limit refuses by name, in loading and in a review, and decoded_bytes bounds what is really taken. */
#include "gltf/mesh_fixture.h"
#include "io/gltf/import/draco.h"
#include "sinew/graph_file.h"
#include "sinew/review.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define START "{'asset':{'version':'2.0'},"
#define MOVE_NODE_0                                                    \
    "'nodes':[{}],'animations':[{'samplers':[{'input':0,'output':1}]," \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}]"
#define KEYS(count, storage)                                                                          \
    "'accessors':[{'componentType':5126,'type':'SCALAR','count':" count storage "},{'componentType':" \
    "5126,'type':'VEC3','count':" count storage "}]," MOVE_NODE_0

typedef struct text {
    char *bytes;
    size_t size;
} text;

/* Adds `count` copies of `piece`, with " for ', and in place of each # the copy's number, from 1. */
static void add(text *to, const char *piece, size_t count) {
    to->bytes = test_realloc(to->bytes, to->size + count * (strlen(piece) + 16) + 1);
    for (size_t copy = 1; copy <= count; copy++) {
        for (const char *at = piece; *at; at++) {
            if (*at == '#') {
                to->size += (size_t)snprintf(to->bytes + to->size, 8, "%zu", copy);
            } else {
                to->bytes[to->size++] = (char)(*at == '\'' ? '"' : *at);
            }
        }
    }
}

static text text_of(const char *json) {
    text made = {0};
    add(&made, json, 1);
    return made;
}

static void check_names(const char *message, const char *field) {
    if (!strstr(message, field)) {
        FAIL("\"%s\" lacks \"%s\"", message, field);
    }
}

static sinew_status try_loading(text source, const sinew_load_options *options, sinew_error *error) {
    sinew_asset *asset = NULL;
    const sinew_status status = sinew_gltf_load(source.bytes, source.size, options, &asset, error);
    CHECK((status == SINEW_OK) == (asset != NULL));
    sinew_asset_destroy(asset);
    return status;
}

/* Frees the text. */
static void check_stops(text source, sinew_load_options options, const char *field, const char *pointer) {
    sinew_error error;
    CHECK_EQUAL(try_loading(source, &options, &error), SINEW_ERROR_LIMIT);
    check_names(error.message, field);
    CHECK_STRING(error.pointer, pointer);
    sinew_review *review;
    CHECK_EQUAL(sinew_review_load(source.bytes, source.size, &(sinew_review_options){.load = &options},
                                  &review, NULL),
                SINEW_OK);
    const char *message = "";
    for (uint32_t i = 0; sinew_review_finding(review, i); i++) {
        const sinew_finding *finding = sinew_review_finding(review, i);
        message = strcmp(finding->code, "FILE_TOO_LARGE") == 0 ? finding->message : message;
    }
    check_names(message, field);
    sinew_review_destroy(review);
    test_free(source.bytes);
}

static void each_limit_allows_itself_and_no_more(void) {
    static const char json[] = START KEYS("3", "") ",'nodes':[{},{}]}";
    const sinew_limits exact = {.file_bytes = sizeof json - 1, .depth = 6, .nodes = 2, .keys = 3};
    text source = text_of(json);
    CHECK_EQUAL(try_loading(source, &(sinew_load_options){.limits = exact}, NULL), SINEW_OK);
    check_stops(source, (sinew_load_options){.limits.file_bytes = sizeof json - 2}, "(file_bytes)", "");
    check_stops(text_of(json), (sinew_load_options){.limits.depth = 5}, "of 5 (depth)", "");
    check_stops(text_of(json), (sinew_load_options){.limits.nodes = 1}, "of 1 (nodes)", "/nodes");
    check_stops(text_of(json), (sinew_load_options){.limits.keys = 2}, "of 2 (keys)",
                "/animations/0/channels/0");
    check_stops(text_of(json), (sinew_load_options){.limits.decoded_bytes = 999}, "(decoded_bytes)", "");
}

static void keys_add_up_over_animations(void) {
    const file glb = make_glb((model){0});
    check_refused(load_bytes(&glb, (sinew_load_options){.limits.keys = 3}), SINEW_ERROR_LIMIT,
                  "/animations/1/channels/0", "4 keys");
}

static void every_file_is_held_to_file_bytes(void) {
    static const unsigned char zeros[2000];
    const sinew_load_options small = {.limits.file_bytes = sizeof zeros - 1};
    check_refused(load_with_buffer(KEYS("1", ",'bufferView':0"), zeros, sizeof zeros, small),
                  SINEW_ERROR_LIMIT, "/buffers/0/uri", "(file_bytes)");
    const file gltf =
        make_text(START "'buffers':[{'uri':'large.bin','byteLength':2000}],"
                        "'bufferViews':[{'buffer':0,'byteLength':12}]," KEYS("1", ",'bufferView':0") "}");
    write_file(SCRATCH "large.bin", zeros, sizeof zeros);
    write_file(SCRATCH "large.gltf", gltf.bytes, gltf.size);
    check_refused(load_path(SCRATCH "large.gltf", small), SINEW_ERROR_LIMIT, "/buffers/0/uri",
                  "(file_bytes)");
    check_refused(load_path(SCRATCH "large.bin", small), SINEW_ERROR_LIMIT, "", "2000 bytes");
}

static void four_billion_keys_are_refused(void) {
    const char *const models[] = {
        START KEYS("4e9", "") "}",
        START
        "'buffers':[{'uri':'a.bin','byteLength':48e9}],'bufferViews':[{'buffer':0,'byteLength':48e9}]," KEYS(
            "4e9", ",'bufferView':0") "}",
        START "'buffers':[{'uri':'data:;base64,AAAAAAAAAAAAAAAA','byteLength':12}],"
              "'bufferViews':[{'buffer':0,'byteLength':12}]," KEYS(
                  "4e9", ",'sparse':{'count':1,'values':{'bufferView':0},'indices':{'bufferView':0,'"
                         "componentType':5121}}") "}"};
    for (size_t i = 0; i < sizeof models / sizeof *models; i++) {
        check_stops(text_of(models[i]), DEFAULTS, "(keys)", "/animations/0/channels/0");
    }
}

static text nested(const char *start, size_t depth, bool closed) {
    text made = text_of(start);
    add(&made, "[", depth);
    add(&made, "0", 1);
    add(&made, "]", closed ? depth : 0);
    add(&made, "}", closed);
    return made;
}

static void deep_json_is_refused_unless_allowed(void) {
    const text deep = nested(START "'extras':", 1023, true);
    CHECK_EQUAL(try_loading(deep, &(sinew_load_options){.limits.depth = UINT64_MAX}, NULL), SINEW_OK);
    check_stops(deep, DEFAULTS, "(depth)", "");
    check_stops(nested(START "'extras':", 100000, true), (sinew_load_options){.limits.depth = UINT64_MAX},
                "of 1024 (depth)", "");
    check_stops(nested(START "'extras':", 100000, false), DEFAULTS, "(depth)", "");
}

static void meshopt_gigabytes_are_refused(void) {
    check_stops(
        text_of(START "'buffers':[{'byteLength':12e9},{'uri':'data:;base64,oAAA','byteLength':3}],"
                      "'bufferViews':[{'buffer':0,'byteLength':12e9,'extensions':{'EXT_meshopt_compression':"
                      "{'buffer':1,'byteLength':3,'byteStride':12,'count':1e9,'mode':'ATTRIBUTES'}}}]," KEYS(
                          "1", ",'bufferView':0") "}"),
        DEFAULTS, "(decoded_bytes)", "");
}

static bool lend(void *bytes, const char *path, const void **data, size_t *size) {
    (void)path;
    *data = bytes;
    *size = 64;
    return true;
}

/* Each is written from the bitstream's specification. After the version come the type and the encoding. */
static void draco_gigabytes_are_refused(void) {
#define DRACO(minor, type, encoding) 'D', 'R', 'A', 'C', 'O', 2, minor, type, encoding, 0, 0
#define TWO_TO_THE_28 0x80, 0x80, 0x80, 0x80, 1
    struct {
        const char *promise;
        unsigned char bytes[64];
    } rows[] = {
        {"268435456 points", {DRACO(2, 1, 0), 1, TWO_TO_THE_28}},
        {"268435456 faces", {DRACO(2, 1, 0), TWO_TO_THE_28, 3}},
        {"268435456 faces", {DRACO(2, 1, 1), 0, 3, TWO_TO_THE_28}},
        /* 2^21 faces, and a connectivity for each of 255 attributes. */
        {"255 attributes", {DRACO(2, 1, 1), 0, 3, 0x80, 0x80, 0x80, 1, 255}},
        /* 2^21 points, and two attributes of 255 floats. */
        {"2 attributes", {DRACO(3, 0, 0), 0, 0, 32, 0, 1, 2, 0, 9, 255, 0, 0, 4, 9, 255, 0, 1, 0, 0}}};
    for (size_t i = 0; snw_draco_is_built() && i < sizeof rows / sizeof *rows; i++) {
        check_stops(
            text_of(START
                    "'buffers':[{'uri':'a','byteLength':64}],'bufferViews':[{'buffer':0,'byteLength':64}],"
                    "'accessors':[{'componentType':5126,'type':'VEC3','count':3}],'meshes':[{'primitives':"
                    "[{'attributes':{'POSITION':0},'extensions':{'KHR_draco_mesh_compression':"
                    "{'bufferView':0,'attributes':{'POSITION':0}}}}]}]}"),
            (sinew_load_options){.files = &(sinew_files){.read = lend, .user = rows[i].bytes}},
            rows[i].promise, "/meshes/0/primitives/0/extensions/KHR_draco_mesh_compression");
    }
}

static void the_parser_counts(void) {
    text numbers = text_of(START "'extras':[");
    add(&numbers, "7,", 50000); /* A parsed value takes 16 bytes. */
    add(&numbers, "7]}", 1);
    check_stops(numbers, (sinew_load_options){.limits.decoded_bytes = 800000}, "(decoded_bytes)", "");
    text embedded = text_of(START "'extras':'");
    add(&embedded, "AZaz09+/AZaz09+/AZaz09+/AZaz09+/", 1 << 19);
    add(&embedded, "'}", 1);
    CHECK_EQUAL(try_loading(embedded, &(sinew_load_options){.limits.decoded_bytes = 4 * embedded.size}, NULL),
                SINEW_OK);
    test_free(embedded.bytes);
}

static void accessors_that_share_bytes_each_count(void) {
    text source = text_of(START "'buffers':[{'byteLength':120000,'uri':'data:;base64,");
    add(&source, "AAAA", 40000);
    add(&source, "'}],'bufferViews':[{'buffer':0,'byteLength':120000}],'accessors':[", 1);
    add(&source, "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':30000},", 100);
    add(&source, "{}],'animations':[{'channels':[],'samplers':[", 1);
    add(&source, "{'input':#,'output':0},", 99);
    add(&source, "{'input':0,'output':0}]}]}", 1);
    check_stops(source, (sinew_load_options){.limits.decoded_bytes = 8000000}, "(decoded_bytes)", "");
}

typedef struct meter {
    size_t held, most;
} meter;

static void *allocate(void *user, size_t size) {
    meter *used = user;
    size_t *memory = malloc(size + 2 * sizeof size);
    if (!memory) {
        abort();
    }
    used->held += *memory = size;
    used->most = used->held > used->most ? used->held : used->most;
    return memory + 2;
}

static void release(void *user, void *memory) {
    ((meter *)user)->held -= ((size_t *)memory)[-2];
    free((size_t *)memory - 2);
}

/* A limit that holds only the input and what loading takes from the allocator must refuse. */
static void check_all_is_counted(text source, const void *buffer) {
    meter used = {0};
    const sinew_allocator allocator = {allocate, release, &used};
    sinew_load_options options = {.allocator = &allocator, .files = buffer};
    CHECK_EQUAL(try_loading(source, &options, NULL), SINEW_OK);
    options.limits.decoded_bytes = used.most + source.size;
    CHECK_EQUAL(try_loading(source, &options, NULL), SINEW_ERROR_LIMIT);
    test_free(source.bytes);
}

static text chain(size_t length) {
    text made = text_of(START "'nodes':[");
    add(&made, "{'children':[#]},", length - 1);
    add(&made, "{}]", 1);
    return made;
}

enum {
    KEY_COUNT = 2000
};

static bool lend_turns(void *user, const char *path, const void **data, size_t *size) {
    (void)user;
    (void)path;
    static float floats[5 * KEY_COUNT];
    for (size_t key = 0; key < KEY_COUNT; key++) {
        floats[key] = (float)key;
        floats[KEY_COUNT + 4 * key + key % 4] = 1;
    }
    *data = floats;
    *size = sizeof floats;
    return true;
}

/* Clips that each turn three nodes of a row of eight, which is the layout with the most padding. */
static text turning(const char *keys, size_t clips) {
    text made = chain(8);
    add(&made,
        ",'buffers':[{'uri':'a','byteLength':40000}],'bufferViews':[{'buffer':0,'byteLength':40000}],"
        "'accessors':[{'bufferView':0,'componentType':5126,'type':'SCALAR','count':",
        1);
    add(&made, keys, 1);
    add(&made, "},{'bufferView':0,'byteOffset':8000,'componentType':5126,'type':'VEC4','count':", 1);
    add(&made, keys, 1);
    add(&made, "}],'animations':[", 1);
    add(&made,
        "{'samplers':[{'input':0,'output':1}],'channels':[{'sampler':0,'target':{'node':0,'path':'rotation'}}"
        ","
        "{'sampler':0,'target':{'node':1,'path':'rotation'}},{'sampler':0,'target':{'node':2,'path':'"
        "rotation'}}]},",
        clips);
    add(&made, "{}]}", 1);
    return made;
}

static void the_asset_counts(void) {
    text nodes = chain(3000);
    add(&nodes, "}", 1);
    check_all_is_counted(nodes, NULL);
    text skins = chain(1000);
    add(&skins, ",'skins':[", 1);
    add(&skins, "{'joints':[999]},", 50);
    add(&skins, "{'joints':[0]}]}", 1);
    check_all_is_counted(skins, NULL);
    check_all_is_counted(turning("2000", 20), &(sinew_files){.read = lend_turns});
    check_all_is_counted(turning("2", 200), &(sinew_files){.read = lend_turns});
}

static void *allocate_small(void *user, size_t size) {
    (void)user;
    return size < 1000000 ? malloc(size) : NULL;
}

static void release_small(void *user, void *memory) {
    (void)user;
    free(memory);
}

/* An hour of 100 joints at 120 Hz, in a buffer that is one hole. Loading checks the limits before it takes
 * memory, so a model that runs out of a small heap has passed them. */
static void the_defaults_grow_with_the_input(void) {
    text source = text_of(START "'buffers':[");
    add(&source, "{'uri':'hour.bin','byteLength':1729728000},", 200);
    add(&source,
        "{'byteLength':1}],'bufferViews':[{'buffer':0,'byteLength':1729728000}],'accessors':["
        "{'bufferView':0,'componentType':5126,'type':'SCALAR','count':432000},"
        "{'bufferView':0,'componentType':5126,'type':'VEC3','count':432000},"
        "{'bufferView':0,'componentType':5126,'type':'VEC4','count':432000}],'nodes':[",
        1);
    add(&source, "{},", 100);
    add(&source, "{}],'animations':[{'samplers':[{'input':0,'output':1},{'input':0,'output':2}],'channels':[",
        1);
    add(&source, "{'sampler':0,'target':{'node':#,'path':'translation'}},", 100);
    add(&source, "{'sampler':0,'target':{'node':#,'path':'scale'}},", 100);
    add(&source, "{'sampler':1,'target':{'node':#,'path':'rotation'}},", 100);
    source.size--;
    add(&source, "]}]}", 1);
    write_file(SCRATCH "hour.gltf", source.bytes, source.size);
    test_free(source.bytes);
    write_file(SCRATCH "hour.bin", "", 0);
    const sinew_load_options options = {.allocator = &(sinew_allocator){allocate_small, release_small, NULL}};
    CHECK_EQUAL(truncate(SCRATCH "hour.bin", 1729728000), 0);
    CHECK_EQUAL(load_path(SCRATCH "hour.gltf", options).status, SINEW_ERROR_OUT_OF_MEMORY);
    /* Neither a length that is only declared, nor a file that is named many times, raises a limit. */
    CHECK_EQUAL(truncate(SCRATCH "hour.bin", 2000000), 0);
    const loaded small = load_path(SCRATCH "hour.gltf", options);
    CHECK_EQUAL(small.status, SINEW_ERROR_LIMIT);
    check_names(small.error.message, "(keys)");
}

/* Frees the text. */
static void check_graph(const sinew_asset *asset, text json, sinew_limits limits, const char *field) {
    sinew_graph *graph;
    sinew_error error = {0};
    CHECK_EQUAL(sinew_graph_load(asset, json.bytes, json.size, NULL, &(sinew_load_options){.limits = limits},
                                 &graph, &error),
                *field ? SINEW_ERROR_LIMIT : SINEW_OK);
    check_names(error.message, field);
    sinew_graph_destroy(graph);
    test_free(json.bytes);
}

static void graphs_are_limited(void) {
    static const char two[] =
        "{'nodes':{'a':{'type':'clip','animation':0},'b':{'type':'blend','children':['a']}}}";
    text source = text_of(START KEYS("1", "") ",'nodes':[");
    add(&source, "{},", 5000);
    add(&source, "{}]}", 1);
    sinew_asset *asset;
    CHECK_EQUAL(sinew_gltf_load(source.bytes, source.size, NULL, &asset, NULL), SINEW_OK);
    check_graph(asset, text_of(two),
                (sinew_limits){.graph_nodes = 2, .depth = 4, .file_bytes = sizeof two - 1}, "");
    check_graph(asset, text_of(two), (sinew_limits){.graph_nodes = 1}, "(graph_nodes)");
    check_graph(asset, text_of(two), (sinew_limits){.depth = 3}, "(depth)");
    check_graph(asset, text_of(two), (sinew_limits){.file_bytes = sizeof two - 2}, "(file_bytes)");
    check_graph(asset, text_of(two), (sinew_limits){.decoded_bytes = 200000},
                "(decoded_bytes)"); /* A pose. */
    check_graph(asset, nested("{'$schema':", 100000, true), (sinew_limits){0}, "(depth)");
    sinew_asset_destroy(asset);
    test_free(source.bytes);
}

int main(void) {
    const test_case tests[] = {
        TEST(each_limit_allows_itself_and_no_more),  TEST(keys_add_up_over_animations),
        TEST(every_file_is_held_to_file_bytes),      TEST(four_billion_keys_are_refused),
        TEST(deep_json_is_refused_unless_allowed),   TEST(meshopt_gigabytes_are_refused),
        TEST(draco_gigabytes_are_refused),           TEST(the_parser_counts),
        TEST(accessors_that_share_bytes_each_count), TEST(the_asset_counts),
        TEST(the_defaults_grow_with_the_input),      TEST(graphs_are_limited)};
    return run_tests_once(tests, COUNT_OF(tests));
}
