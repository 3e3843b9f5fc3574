/* The page of a diff: both models, and each pair of animations' distance over time. */
#include "io/motion/source.h"
#include "io/text/escape.h"
#include "offline/measure/pairing.h"
#include "review/passes/page_pack.h"
#include "review/report/html.h"

enum {
    SAMPLES_PER_SECOND = 240,
    LEAST_SAMPLES = 120,
    MOST_SAMPLES = 1200
};

typedef struct diff_page {
    const sinew_source *sources[2];
    const sinew_diff *diff;
    snw_loaded loaded[2];
    snw_model models[2];
    uint32_t *partners[2];
    snw_comparison *comparison;
    snw_arena scratch;
    snw_text floats, packs[2], data, title, spelled;
    snw_emitter json;
    sinew_error no_player; /* Its message says why, if there is none. */
} diff_page;

static void emit_text(diff_page *page, const char *key, const char *text) {
    snw_text_clear(&page->spelled);
    snw_text_terminal(&page->spelled, text ? text : "");
    snw_emit_string(&page->json, key, snw_text_string(&page->spelled));
}

static const char *path_of(const diff_page *page, int side) {
    return page->sources[side]->path ? page->sources[side]->path
           : side                    ? "the second model"
                                     : "the first model";
}

/* Stores the distance at even times from 0 to the end of the longer clip. */
static sinew_status emit_distances(diff_page *page, const sinew_animation_diff *pair, sinew_error *error) {
    const sinew_clip_desc *clips[2];
    for (int side = 0; side < 2; side++) {
        const sinew_clip *clip = NULL;
        SNW_TRY(sinew_asset_clip(page->loaded[side].asset, pair->animations[side], &clip, error));
        SNW_TRY(sinew_clip_describe(clip, &clips[side], error));
    }
    const double end = fmax(pair->durations[0], pair->durations[1]);
    const double wanted = fmin(fmax(end * SAMPLES_PER_SECOND, LEAST_SAMPLES), MOST_SAMPLES);
    const uint32_t steps = pair->gap.distance > 0 && end > 0 ? (uint32_t)wanted : 1;
    float distances[MOST_SAMPLES + 1];
    SNW_TRY(snw_sample_distance(page->comparison, clips[0], clips[1], end, steps, distances, error));
    const uint32_t range[] = {(uint32_t)(page->floats.size / sizeof(float)), steps + 1};
    snw_text_bytes(&page->floats, distances, range[1] * sizeof(float));
    snw_emit_object(&page->json, "gap");
    snw_emit_indices(&page->json, "samples", range, 2);
    snw_emit_double(&page->json, "end", end);
    snw_emit_double(&page->json, "distance", pair->gap.distance);
    snw_emit_double(&page->json, "time", pair->gap.seconds);
    snw_emit_index(&page->json, "node", pair->gap.node);
    emit_text(page, "property", pair->gap.property);
    snw_emit_end(&page->json);
    return SINEW_OK;
}

static sinew_status emit_pairs(diff_page *page, sinew_error *error) {
    snw_emit_array(&page->json, "pairs");
    for (uint32_t i = 0; i < page->diff->animation_count; i++) {
        const sinew_animation_diff *pair = &page->diff->animations[i];
        snw_emit_object(&page->json, NULL);
        emit_text(page, "name", pair->names[pair->names[0] ? 0 : 1]);
        snw_emit_indices(&page->json, "animations", pair->animations, 2);
        snw_emit_bool(&page->json, "different", pair->different);
        if (pair->names[0] && pair->names[1] && !pair->unavailable[0] && !pair->unavailable[1]) {
            SNW_TRY(emit_distances(page, pair, error));
        }
        snw_emit_end(&page->json);
    }
    snw_emit_end(&page->json);
    return SINEW_OK;
}

static void emit_lines(diff_page *page, const char *summary) {
    snw_text line = snw_text_make(&page->scratch.allocator);
    snw_emit_array(&page->json, "summary");
    for (; *summary; summary += *summary == '\n') {
        const size_t size = strcspn(summary, "\n");
        snw_text_clear(&line);
        snw_text_bytes(&line, summary, size);
        emit_text(page, NULL, snw_text_string(&line));
        summary += size;
    }
    snw_emit_end(&page->json);
    snw_text_finish(&line, &page->data);
}

/* As DiffData in web/report/data.js. */
static sinew_status write_data(diff_page *page, const char *summary, sinew_error *error) {
    const snw_model *first = &page->models[0];
    page->json = snw_emitter_make(&page->data, SNW_EMIT_COMPACT);
    snw_emit_object(&page->json, NULL);
    emit_text(page, "sinew", sinew_version());
    snw_emit_array(&page->json, "paths");
    emit_text(page, NULL, path_of(page, 0));
    emit_text(page, NULL, path_of(page, 1));
    snw_emit_end(&page->json);
    snw_emit_bool(&page->json, "different", page->diff->different);
    emit_lines(page, summary ? summary : "");
    emit_text(page, "noPlayer", *page->no_player.message ? page->no_player.message : snw_web_player_missing);
    snw_emit_array(&page->json, "nodeNames");
    for (uint32_t i = 0; i < first->node_count; i++) {
        emit_text(page, NULL, sinew_rig_node(first->rig, i)->name);
    }
    snw_emit_end(&page->json);
    snw_emit_indices(&page->json, "partners", page->partners[0], first->node_count);
    SNW_TRY(emit_pairs(page, error));
    snw_emit_end(&page->json);
    return SINEW_OK;
}

static sinew_status open_models(diff_page *page, sinew_error *error) {
    for (int side = 0; side < 2; side++) {
        SNW_TRY(snw_source_open_with_images(page->sources[side], &page->loaded[side], &page->models[side],
                                            error));
        SNW_TRY(snw_pack_for_page(page->loaded[side].asset, &page->packs[side], &page->no_player, error));
    }
    SNW_TRY(snw_pair_targets((const snw_model *[]){&page->models[0], &page->models[1]}, &page->scratch,
                             page->partners, error));
    return snw_comparison_create(&page->models[0], &page->models[1], page->partners[0], &page->scratch,
                                 &page->comparison, error);
}

static sinew_status write_page(diff_page *page, const char *summary, snw_text *out, sinew_error *error) {
    SNW_TRY(open_models(page, error));
    SNW_TRY(write_data(page, summary, error));
    snw_text_terminal(&page->title, path_of(page, 0));
    snw_text_add(&page->title, " compared with ");
    snw_text_terminal(&page->title, path_of(page, 1));
    SNW_TRY(snw_text_flush(&page->floats, error));
    SNW_TRY(snw_text_flush(&page->spelled, error));
    snw_write_html(&(snw_html){.title = &page->title,
                               .data = &page->data,
                               .parts = {&page->floats, &page->packs[0], &page->packs[1]},
                               .part_count = 3,
                               .has_player = !*page->no_player.message},
                   out, &page->scratch);
    SNW_TRY(snw_arena_status(&page->scratch, error));
    return snw_text_flush(out, error);
}

sinew_status sinew_diff_write_page(const sinew_source *first, const sinew_source *second,
                                   const sinew_diff *diff, const char *summary, sinew_writer writer,
                                   sinew_error *error) {
    SNW_REQUIRE(first, error);
    SNW_REQUIRE(second, error);
    SNW_REQUIRE(diff, error);
    SNW_REQUIRE(writer.write, error);
    const sinew_load_options loading = first->load ? *first->load : (sinew_load_options){0};
    SNW_TRY(snw_check_load_options(&loading, error));
    diff_page page = {.sources = {first, second}, .diff = diff, .scratch = snw_arena_make(loading.allocator)};
    snw_text out = snw_text_stream(loading.allocator, writer.write, writer.user);
    snw_text *const texts[] = {&page.floats, &page.packs[0], &page.packs[1],
                               &page.data,   &page.title,    &page.spelled};
    for (size_t i = 0; i < SNW_COUNT_OF(texts); i++) {
        *texts[i] = snw_text_make(loading.allocator);
    }
    const sinew_status status = write_page(&page, summary, &out, error);
    for (size_t i = 0; i < SNW_COUNT_OF(texts); i++) {
        snw_text_free(texts[i]);
    }
    snw_text_free(&out);
    snw_arena_free(&page.scratch);
    snw_loaded_free(&page.loaded[0]);
    snw_loaded_free(&page.loaded[1]);
    return status;
}
