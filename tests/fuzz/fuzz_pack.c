/* The input is a pack, whose size and checksum are mended first: it is played, packed again, saved and
 * compressed. */
#include "mutate.h"

#include "runtime/pack/words.h"
#include "sinew/compress.h"

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate_words(data, size, capacity, &(uint64_t){seed});
}

static void compress_first_clip(const sinew_asset *asset) {
    const sinew_animation *animation = sinew_asset_animation(asset, 0);
    if (!animation || !animation->clip || sinew_clip_is_compressed(animation->clip)) {
        return;
    }
    const sinew_compress_options options = {.tolerance = 0.01};
    sinew_compressor *compressor;
    sinew_clip *result;
    sinew_gap gap;
    MUST(sinew_compressor_create(asset, NULL, &compressor, &last_error));
    MUST(sinew_clip_compress(compressor, animation->clip, &options, &result, &gap, &last_error));
    REQUIRE(gap.bound <= options.tolerance && sinew_clip_bytes(result) <= sinew_clip_bytes(animation->clip));
    sinew_clip_destroy(result);
    sinew_compressor_destroy(compressor);
}

static void open_and_play(const uint8_t *pack, size_t size, uint64_t *dice) {
    const sinew_pack_options options = {
        .limits = SMALL_LIMITS, .simd = roll_simd(dice), .in_place = roll(dice, 2)};
    sinew_asset *asset;
    if (accepted(sinew_pack_load(pack, size, &options, &asset, &last_error))) {
        play_asset(asset, dice);
        const sinew_named_graph *graph = sinew_asset_graph(asset, 0);
        pack_and_reload(asset, &(sinew_pack_contents){.graphs = graph, .graph_count = graph != NULL});
        save_and_reload(asset, dice);
        compress_first_clip(asset);
        sinew_asset_destroy(asset);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    uint64_t dice = size;
    uint8_t *pack = memcpy(allocate(size, 1), data, size);
    if (size >= SNW_PACK_HEADER_BYTES && size % 4 == 0) {
        const uint64_t sums[] = {size,
                                 snw_checksum(data + SNW_PACK_HEADER_BYTES, size - SNW_PACK_HEADER_BYTES)};
        memcpy(pack + SNW_PACK_HEADER_BYTES - sizeof sums, sums, sizeof sums);
    }
    open_and_play(pack, size, &dice);
    free(pack);
    return 0;
}
