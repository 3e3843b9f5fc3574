/* A document written again with animations added, dropped and replaced. */
#include "io/gltf/read/data.h"
#include "io/gltf/write/animations.h"
#include "measure/fixture.h"

#define TWO_CHANNELS                                                 \
    .nodes = "{'mesh':0},{}", TIMES(0, 1), VALUES(0, 0, 0, 1, 0, 0), \
    .channels = ",{'sampler':0,'target':{'node':1,'path':'translation'},'extras':'kept'}"

static void load(snw_loaded *loaded, const snw_text *file) {
    *loaded = (snw_loaded){0};
    CHECK_OK(snw_load(loaded, NULL, (snw_bytes){(const unsigned char *)file->bytes, file->size}, NULL,
                      &last_error));
}

static snw_text rewrite(const snw_new_animation *animations, uint32_t count) {
    snw_text input = make_model((tiny_model){TWO_CHANNELS});
    snw_text file = snw_text_make(NULL);
    const sinew_writer writer = writer_into(&file);
    snw_loaded loaded;
    load(&loaded, &input);
    CHECK_OK(snw_write_with_animations(&loaded, animations, count, false, &writer, &last_error));
    snw_loaded_free(&loaded);
    snw_text_free(&input);
    return file;
}

static void check_track(const sinew_asset *asset, uint32_t animation, uint32_t track, sinew_path path,
                        uint32_t node, double at_end) {
    const sinew_clip *clip = sinew_asset_animation(asset, animation)->clip;
    double value[3];
    CHECK_OK(sinew_clip_sample_track(clip, track, 9, value, &last_error));
    CHECK(sinew_clip_track(clip, track)->path == path && sinew_clip_track(clip, track)->node == node);
    CHECK_NEAR(value[0], at_end, 0);
}

static void animations_are_copied_replaced_and_added(void) {
    const sinew_track moved = {.key_count = 1, .width = 3, .times = FLOATS(2), .values = FLOATS(5, 0, 0)};
    const sinew_track weight = {.path = SINEW_PATH_ONE_WEIGHT,
                                .key_count = 2,
                                .width = 1,
                                .times = FLOATS(0, 3),
                                .values = FLOATS(0, 0.5F)};
    const snw_new_animation animations[] = {
        {.source = SINEW_NONE,
         .name = "new",
         .clip = &(sinew_clip_desc){.tracks = &weight, .track_count = 1}},
        {.name = "second half",
         .channels = &(const snw_new_channel){.source = 1, .track = &moved},
         .channel_count = 1},
        {.channels = (const snw_new_channel[]){{.track = &moved}, {.source = 1}}, .channel_count = 2},
        {.source = 0}};
    snw_text file = rewrite(animations, COUNT_OF(animations));
    snw_loaded loaded;
    load(&loaded, &file);
    CHECK_EQUAL(sinew_asset_find_animation(loaded.asset, "second half"), 1);
    check_track(loaded.asset, 0, 0, SINEW_PATH_ONE_WEIGHT, 0, 0.5);
    check_track(loaded.asset, 1, 0, SINEW_PATH_TRANSLATION, 1, 5);
    check_track(loaded.asset, 2, 0, SINEW_PATH_TRANSLATION, 0, 5);
    check_track(loaded.asset, 2, 1, SINEW_PATH_TRANSLATION, 1, 1);
    check_track(loaded.asset, 3, 0, SINEW_PATH_TRANSLATION, 0, 1);
    CHECK(strstr(file.bytes, "\"node\": 1, \"path\": \"translation\"}, \"extras\": \"kept\"}]"));
    CHECK(strstr(file.bytes, "\"extensionsUsed\": [\n    \"KHR_animation_pointer\"\n"));
    snw_loaded_free(&loaded);
    snw_text_free(&file);
}

static void dropping_every_animation_drops_its_keys(void) {
    snw_text file = rewrite(NULL, 0);
    snw_loaded loaded;
    load(&loaded, &file);
    CHECK(!strstr(file.bytes, "animations"));
    CHECK_EQUAL(loaded.document.buffers[0].length, 48); /* The mesh's. */
    CHECK_EQUAL(loaded.document.counts[SNW_ACCESSORS], 2);
    CHECK_FLOATS(sinew_mesh_describe(sinew_asset_mesh(loaded.asset, 0))->primitives->positions, 0, 0, 0, 0, 2,
                 0, 0);
    snw_loaded_free(&loaded);
    snw_text_free(&file);
}

/* The keys take the first 36 bytes of the first buffer, whose length is 52. The double 1.0 is at 40 there,
 * and at 0 in the second. */
static void doubles_stay_aligned(void) {
    static const char json[] =
        "{\"asset\":{\"version\":\"2.0\"},\"nodes\":[{}],"
        "\"extensions\":{\"EXT_structural_metadata\":{\"propertyTables\":[{\"properties\":{\"a\":{\"values\":"
        "2},\"b\":{\"values\":3}}}]}},"
        "\"animations\":[{\"samplers\":[{\"input\":0,\"output\":1,\"interpolation\":\"CUBICSPLINE\"}],"
        "\"channels\":[{\"sampler\":0,\"target\":{\"node\":0,\"path\":\"translation\"}}]}],"
        "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"type\":\"SCALAR\",\"count\":1},"
        "{\"bufferView\":1,\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":4},{\"buffer\":0,\"byteLength\":36},"
        "{\"buffer\":0,\"byteOffset\":40,\"byteLength\":8},{\"buffer\":1,\"byteLength\":8}],"
        "\"buffers\":[{\"byteLength\":52,\"uri\":\"data:application/octet-stream;base64,"
        "AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPA/AAAAAA==\"},"
        "{\"byteLength\":8,\"uri\":\"data:application/octet-stream;base64,AAAAAAAA8D8=\"}]}";
    snw_text file = snw_text_make(NULL);
    sinew_bake *bake = NULL;
    CHECK_OK(sinew_bake_create(&(sinew_source){.data = json, .size = sizeof json - 1}, NULL,
                               writer_into(&file), &bake, &last_error));
    CHECK_EQUAL(bake->baked_count, 1);
    snw_loaded loaded;
    load(&loaded, &file);
    for (uint32_t view = 2; view < 4; view++) {
        const unsigned char *bytes = snw_view_data(&loaded.document, view);
        CHECK(same_bits(bytes, &(double){1}, sizeof(double)));
        CHECK_EQUAL(loaded.document.views[view].range.offset % 8, 0);
        CHECK_EQUAL((bytes - (const unsigned char *)file.bytes) % 8, 0);
    }
    snw_loaded_free(&loaded);
    sinew_bake_destroy(bake);
    snw_text_free(&file);
}

int main(void) {
    const test_case tests[] = {TEST(animations_are_copied_replaced_and_added),
                               TEST(dropping_every_animation_drops_its_keys), TEST(doubles_stay_aligned)};
    return run_tests_once(tests, COUNT_OF(tests));
}
