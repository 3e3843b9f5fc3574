/* The workloads in which each character of a crowd is a player of one graph that blends three clips. */
#include "bench/bench.h"
#include "sinew/player.h"

#include <math.h>
#include <string.h>

enum {
    CLIPS = 3 /* They are the graph's first nodes. */
};

typedef struct crowd {
    sinew_graph *graph, *scalar_graph;
    sinew_player **players;
    sinew_player *scalar_player;
    sinew_scratch scalar_scratch;
    sinew_output output;
} crowd;

static sinew_status make_graph(const cli_bench *bench, const sinew_asset *asset,
                               const sinew_root_motion *motion, sinew_graph **out) {
    static const char *const names[CLIPS] = {"first", "second", "third"};
    static const float weights[CLIPS] = {0.5F, 0.3F, 0.2F};
    sinew_graph_node nodes[CLIPS + 1] = {
        [CLIPS] = {.name = "mix", .type = SINEW_GRAPH_BLEND, .children = names, .child_count = CLIPS}};
    for (size_t k = 0; k < CLIPS; k++) {
        nodes[k] = (sinew_graph_node){.name = names[k], .weight = &weights[k]};
        SNW_TRY(sinew_asset_clip(asset, bench->animations[k % bench->animation_count], &nodes[k].clip,
                                 &bench->call->error));
    }
    const sinew_graph_desc desc = {
        .nodes = nodes, .node_count = CLIPS + 1, .root = "mix", .root_motion = motion};
    return sinew_graph_create(sinew_asset_rig(asset), &desc, out, &bench->call->error);
}

/* The clips start a third of a loop apart, so that they differ even when one is used three times. */
static sinew_status make_players(const cli_bench *bench, crowd *all, sinew_error *error) {
    for (size_t i = 0; i < bench->characters; i++) {
        SNW_TRY(sinew_player_create(all->graph, &all->players[i], error));
        for (uint32_t k = 0; k < CLIPS; k++) {
            const double duration = sinew_clip_duration(sinew_graph_describe(all->graph)->nodes[k].clip);
            const double phase = fmod((double)i * CLI_PHASE_STEP + (double)k / CLIPS, 1);
            SNW_TRY(sinew_player_seek(all->players[i], k, phase * duration, error));
        }
    }
    return sinew_player_create(all->scalar_graph, &all->scalar_player, error);
}

static sinew_status update(void *state, const cli_range *range) {
    const crowd *all = state;
    const sinew_output output = cli_range_output(&all->output, range);
    return sinew_update_players(all->players, range->first, range->count, CLI_FRAME_SECONDS, &output,
                                range->scratch, range->error);
}

static sinew_status pose_scalar(const void *state, size_t character, sinew_pose *pose, sinew_error *error) {
    const crowd *all = state;
    for (uint32_t k = 0; k < CLIPS; k++) {
        sinew_node_state clip;
        SNW_TRY(sinew_player_state(all->players[character], k, &clip, error));
        SNW_TRY(sinew_player_seek(all->scalar_player, k, clip.seconds, error));
    }
    return sinew_evaluate_players(&all->scalar_player, 0, 1, &(sinew_output){.poses = &pose},
                                  all->scalar_scratch, error);
}

static sinew_status time_blend(cli_bench *bench, const sinew_root_motion *motion, crowd *all) {
    cli_call *call = bench->call;
    SNW_TRY(make_graph(bench, bench->asset, motion, &all->graph));
    SNW_TRY(make_graph(bench, bench->reference, motion, &all->scalar_graph));
    SNW_TRY(make_players(bench, all, &call->error));
    all->scalar_scratch.size = sinew_graph_scratch_size(all->scalar_graph);
    all->scalar_scratch.memory = snw_arena_uninitialised(&call->arena, all->scalar_scratch.size, 1);
    SNW_TRY(cli_bench_crowd_output(bench, &all->output));
    SNW_TRY(cli_bench_time_crowd(bench, update, all, sinew_graph_scratch_size(all->graph)));
    return cli_bench_check_matrices(bench, pose_scalar, all, &all->output);
}

static sinew_status run(cli_bench *bench, const sinew_root_motion *motion) {
    crowd all = {.players = SNW_NEW(&bench->call->arena, sinew_player *, bench->characters)};
    if (!all.players) {
        return snw_arena_failure(&bench->call->arena, &bench->call->error);
    }
    const sinew_status status = time_blend(bench, motion, &all);
    for (size_t i = 0; i < bench->characters; i++) {
        sinew_player_destroy(all.players[i]);
    }
    sinew_player_destroy(all.scalar_player);
    sinew_graph_destroy(all.graph);
    sinew_graph_destroy(all.scalar_graph);
    return status;
}

sinew_status cli_bench_blend(cli_bench *bench) {
    return run(bench, NULL);
}

/* The highest node whose translation changes, which in a walk is the root or the hips. */
static uint32_t travelling_node(const sinew_clip *clip) {
    uint32_t highest = SINEW_NONE;
    uint32_t least_depth = SINEW_NONE;
    for (uint32_t i = 0; i < sinew_clip_track_count(clip); i++) {
        const sinew_track *track = sinew_clip_track(clip, i);
        if (!track || track->path != SINEW_PATH_TRANSLATION ||
            memcmp((const char *)track->values, track->values + 3,
                   sizeof(float[3]) * (track->key_count - 1)) == 0) {
            continue;
        }
        uint32_t depth = 0;
        for (uint32_t node = track->node; node != SINEW_NONE;
             node = sinew_rig_node(sinew_clip_rig(clip), node)->parent) {
            depth++;
        }
        highest = depth < least_depth ? track->node : highest;
        least_depth = depth < least_depth ? depth : least_depth;
    }
    return highest;
}

sinew_status cli_bench_root_motion(cli_bench *bench) {
    const sinew_clip *clip = NULL;
    SNW_TRY(sinew_asset_clip(bench->asset, bench->animations[0], &clip, &bench->call->error));
    const sinew_root_motion motion = {.node = travelling_node(clip)};
    if (motion.node == SINEW_NONE) {
        return CLI_WRONG_CALL(bench->call, "root_motion needs an animation that moves a node");
    }
    SNW_TRY(run(bench, NULL));
    bench->plain_ns_per_op = bench->ns_per_op;
    return run(bench, &motion);
}
