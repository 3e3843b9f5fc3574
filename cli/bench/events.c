/* The workload that advances a player and reads its events: with 1,024 clips that each fire one in every
 * step, and for comparison with 8. */
#include "bench/bench.h"
#include "sinew/graph_builder.h"
#include "sinew/player.h"

enum {
    MOST_CLIPS = 1024
};

typedef struct listener {
    sinew_player *player;
    size_t clips, steps;
    sinew_error *error;
} listener;

static sinew_status play(void *state) {
    const listener *own = state;
    size_t heard = 0;
    for (size_t step = 0; step < own->steps; step++) {
        SNW_TRY(sinew_player_advance(own->player, 1, own->error));
        for (sinew_fired_event fired = {0}; sinew_player_next_event(own->player, &fired);) {
            heard++;
        }
    }
    return heard == own->clips * own->steps
               ? SINEW_OK
               : SNW_FAIL(own->error, SINEW_ERROR_INVALID, "%zu events fired, and not %zu", heard,
                          own->clips * own->steps);
}

static sinew_status time_clips(cli_bench *bench, const sinew_clip *clip, size_t count) {
    sinew_error *error = &bench->call->error;
    sinew_event *events = SNW_NEW(&bench->call->arena, sinew_event, count);
    sinew_graph_builder *builder = sinew_graph_builder_create(sinew_clip_rig(clip));
    const uint32_t mix =
        sinew_graph_builder_add(builder, SINEW_NONE, (sinew_graph_node){"mix", .type = SINEW_GRAPH_BLEND});
    for (size_t i = 0; events && i < count; i++) {
        char name[24];
        snprintf(name, sizeof name, "%zu", i);
        events[i].seconds = (float)(i * 37 % count + 1) / (float)(count + 1);
        sinew_graph_builder_add(
            builder, mix, (sinew_graph_node){name, .clip = clip, .events = &events[i], .event_count = 1});
    }
    sinew_graph *graph = NULL;
    SNW_TRY(sinew_graph_builder_finish(builder, NULL, &graph, error));
    listener own = {.clips = count, .steps = MOST_CLIPS / count, .error = error};
    sinew_status status = sinew_player_create(graph, &own.player, error);
    bench->instances = MOST_CLIPS;
    status = status == SINEW_OK ? cli_bench_time(bench, play, NULL, &own) : status;
    sinew_player_destroy(own.player);
    sinew_graph_destroy(graph);
    return status;
}

sinew_status cli_bench_events(cli_bench *bench) {
    const sinew_track track = {.key_count = 2, .times = (const float[]){0, 1}, .values = (const float[6]){0}};
    sinew_clip *clip = NULL;
    SNW_TRY(sinew_clip_create(sinew_asset_rig(bench->asset),
                              &(sinew_clip_desc){.tracks = &track, .track_count = 1}, &clip,
                              &bench->call->error));
    sinew_status status = time_clips(bench, clip, 8);
    bench->plain_ns_per_op = bench->ns_per_op;
    status = status == SINEW_OK ? time_clips(bench, clip, MOST_CLIPS) : status;
    sinew_clip_destroy(clip);
    return status;
}
