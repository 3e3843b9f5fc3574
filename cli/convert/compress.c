#include "convert/compress.h"

#include "io/text/number.h"
#include "io/text/posix.h"
#include "io/text/table.h"
#include "model/choose.h"
#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "shell/jobs.h"

#include <inttypes.h>
#include <math.h>
#include <time.h>

enum {
    BAR_WIDTH = 40
};

#define SECONDS_BEFORE_BAR 0.5

static sinew_status list_clips(cli_call *call, cli_packed_clips *clips, const sinew_pack_contents *contents) {
    size_t capacity = contents->animation_count;
    for (uint32_t g = 0; g < contents->graph_count; g++) {
        capacity += sinew_graph_describe(contents->graphs[g].graph)->node_count;
    }
    clips->items = SNW_NEW(&call->arena, cli_packed_clip, capacity);
    if (!clips->items) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    snw_map listed = {0};
    for (; clips->count < contents->animation_count; clips->count++) {
        const sinew_animation *animation =
            sinew_asset_animation(clips->asset, contents->animations[clips->count]);
        clips->items[clips->count] = (cli_packed_clip){.name = animation->name, .source = animation->clip};
        snw_map_add(&listed, &call->arena, &animation->clip, sizeof(void *), clips->count);
    }
    clips->animation_count = clips->count;
    for (uint32_t g = 0; g < contents->graph_count; g++) {
        const sinew_graph_desc *desc = sinew_graph_describe(contents->graphs[g].graph);
        for (const sinew_graph_node *node = desc->nodes; node < desc->nodes + desc->node_count; node++) {
            if (node->clip && snw_map_add(&listed, &call->arena, &node->clip, sizeof(void *), clips->count) ==
                                  clips->count) {
                clips->items[clips->count++] =
                    (cli_packed_clip){.name = sinew_clip_name(node->clip), .source = node->clip};
            }
        }
    }
    return snw_arena_status(&call->arena, &call->error);
}

typedef struct batch {
    const cli_packed_clips *clips;
    const sinew_compressor *compressor;
    uint64_t *order; /* The largest first, so that the threads end together. */
    bool shows_progress;
    double start, total_bytes;
    double done_bytes; /* This and the next are under the lock of stderr. */
    int shown_percent;
} batch;

typedef struct job {
    batch *all;
    cli_packed_clip *clip;
} job;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void show_progress(void *user, double fraction) {
    const job *work = user;
    batch *all = work->all;
    flockfile(stderr);
    all->done_bytes += (fraction - work->clip->fraction) * (double)sinew_clip_bytes(work->clip->source);
    work->clip->fraction = fraction;
    const int percent = (int)(100 * all->done_bytes / all->total_bytes);
    if (percent > all->shown_percent && now() - all->start > SECONDS_BEFORE_BAR) {
        all->shown_percent = percent;
        fprintf(stderr, "\rCompressing [%-*.*s] %d%%", BAR_WIDTH, percent * BAR_WIDTH / 100,
                "########################################", percent);
    }
    funlockfile(stderr);
}

static void compress_one(void *user, size_t index) {
    batch *all = user;
    job work = {all, &all->clips->items[(uint32_t)all->order[index]]};
    const sinew_compress_options options = {.tolerance = all->clips->tolerance,
                                            .progress = all->shows_progress ? show_progress : NULL,
                                            .user = &work};
    if (work.clip->source) {
        sinew_clip_compress(all->compressor, work.clip->source, &options, &work.clip->result, &work.clip->gap,
                            &work.clip->error);
    }
}

static sinew_status compress_all(cli_call *call, const cli_packed_clips *clips) {
    batch all = {.clips = clips,
                 .order = SNW_NEW(&call->arena, uint64_t, clips->count),
                 .shows_progress = isatty(STDERR_FILENO) && !cli_value(call, &cli_quiet_option),
                 .start = now()};
    if (!all.order) {
        return SNW_OUT_OF_MEMORY(&call->error);
    }
    for (uint32_t i = 0; i < clips->count; i++) {
        const double bytes = (double)sinew_clip_bytes(clips->items[i].source);
        all.total_bytes += bytes;
        all.order[i] = snw_sort_key(~(uint32_t)fmin(bytes, UINT32_MAX), i);
    }
    snw_sort(all.order, clips->count);
    sinew_compressor *compressor = NULL;
    const sinew_load_options load = cli_load_options(call);
    const sinew_source source = {.path = clips->path, .load = &load};
    SNW_TRY(sinew_compressor_create(clips->asset, &source, &compressor, &call->error));
    all.compressor = compressor;
    cli_run_jobs(clips->count, compress_one, &all);
    sinew_compressor_destroy(compressor);
    if (all.shown_percent) {
        fputs("\r\033[K", stderr);
    }
    return SINEW_OK;
}

sinew_status cli_prepare_clips(cli_call *call, cli_packed_clips *clips, sinew_pack_contents *contents) {
    SNW_TRY(list_clips(call, clips, contents));
    if (clips->tolerance == 0) {
        return SINEW_OK;
    }
    cli_note_missing_vertices(call, clips->asset);
    SNW_TRY(compress_all(call, clips));
    sinew_clip_replacement *replacements = SNW_NEW(&call->arena, sinew_clip_replacement, clips->count);
    contents->replacements = replacements;
    for (const cli_packed_clip *clip = clips->items; replacements && clip < clips->items + clips->count;
         clip++) {
        if (clip->source && !clip->result) {
            call->error = clip->error;
            return clip->error.status;
        }
        if (clip->source) {
            replacements[contents->replacement_count++] =
                (sinew_clip_replacement){clip->source, clip->result};
        }
    }
    return snw_arena_status(&call->arena, &call->error);
}

void cli_free_clips(const cli_packed_clips *clips) {
    for (uint32_t i = 0; i < clips->count; i++) {
        sinew_clip_destroy(clips->items[i].result);
    }
}

static const sinew_clip *packed(const cli_packed_clip *clip) {
    return clip->result ? clip->result : clip->source;
}

typedef struct totals {
    uint64_t source_bytes, bytes;
    double distance;
} totals;

static totals add_up(const cli_packed_clips *clips) {
    totals sum = {0};
    for (const cli_packed_clip *clip = clips->items; clip < clips->items + clips->count; clip++) {
        sum.source_bytes += sinew_clip_bytes(clip->source);
        sum.bytes += sinew_clip_bytes(packed(clip));
        sum.distance = fmax(sum.distance, clip->gap.distance);
    }
    return sum;
}

static void emit_list(snw_emitter *json, const char *key, const cli_packed_clip *items, size_t count) {
    snw_emit_array(json, key);
    for (const cli_packed_clip *clip = items; clip < items + count; clip++) {
        snw_emit_object(json, NULL);
        snw_emit_string(json, "name", clip->name);
        snw_emit_bool(json, "available", clip->source != NULL);
        snw_emit_bool(json, "compressed", sinew_clip_is_compressed(packed(clip)));
        snw_emit_integer(json, "bytes", (int64_t)sinew_clip_bytes(packed(clip)));
        snw_emit_integer(json, "source_bytes", (int64_t)sinew_clip_bytes(clip->source));
        snw_emit_double(json, "max_distance", clip->gap.distance);
        snw_emit_end(json);
    }
    snw_emit_end(json);
}

void cli_emit_clips(snw_emitter *json, const cli_packed_clips *clips) {
    const totals sum = add_up(clips);
    snw_emit_integer(json, "clip_bytes", (int64_t)sum.bytes);
    snw_emit_double(json, "tolerance", clips->tolerance);
    snw_emit_double(json, "max_distance", sum.distance);
    emit_list(json, "animations", clips->items, clips->animation_count);
    emit_list(json, "graph_clips", clips->items + clips->animation_count,
              clips->count - clips->animation_count);
}

void cli_print_clips(snw_text *out, const cli_packed_clips *clips) {
    snw_table table = snw_table_make("rlrrl");
    snw_table_heading(&table, "#|Clip|Bytes before|After|Largest distance");
    for (uint32_t i = 0; i < clips->count; i++) {
        const cli_packed_clip *clip = &clips->items[i];
        SNW_TABLE_CELL(&table, "%s", i < clips->animation_count ? snw_number_double(i).text : "graph");
        SNW_TABLE_CELL(&table, "%s", clip->name);
        SNW_TABLE_CELL(&table, "%zu", sinew_clip_bytes(clip->source));
        SNW_TABLE_CELL(&table, "%zu", sinew_clip_bytes(packed(clip)));
        SNW_TABLE_CELL(&table, "%s",
                       !clip->source                  ? "unavailable"
                       : packed(clip) == clip->source ? "0, unchanged"
                                                      : snw_number_rounded(clip->gap.distance, 3).text);
    }
    snw_table_print(&table, out);
    const totals sum = add_up(clips);
    snw_text_printf(
        out, "The clips take %" PRIu64 " bytes of memory, and took %" PRIu64 ". Largest distance: %s.\n",
        sum.bytes, sum.source_bytes, snw_number_rounded(sum.distance, 3).text);
}
