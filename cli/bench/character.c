/* The workload in which a crowd plays the user's graph, while random parameters keep it in mixed states. */
#include "bench/bench.h"
#include "model/stage.h"

#include <math.h>

enum {
    INPUT_FRAMES = 60,    /* A character's parameters change this often. */
    SETTLING_FRAMES = 180 /* Untimed, so that the crowd has left its entry states. */
};

#define RARE 0.25 /* The chance that a trigger is set, or a boolean is not at its default. */

typedef struct interval {
    float least, most;
} interval;

typedef struct ik_goal {
    uint32_t node;
    sinew_goal goal;
} ik_goal;

typedef struct crowd {
    cli_stage stage, scalar;
    const sinew_graph_desc *desc;
    sinew_player **players;
    uint32_t *random, *frames;
    interval *intervals; /* For each parameter. */
    ik_goal *goals;
    size_t goal_count;
    sinew_pose *rest;
    void *snapshot;
    sinew_scratch scalar_scratch;
    sinew_output output;
} crowd;

/* The span of the positions that blends have for a parameter, or else 0 to 1. */
static interval interval_of(const crowd *all, uint32_t parameter) {
    interval found = {INFINITY, -INFINITY};
    for (uint32_t n = 0; n < all->desc->node_count; n++) {
        const sinew_graph_node *node = &all->desc->nodes[n];
        const size_t axes = node->type == SINEW_GRAPH_BLEND2D ? 2 : node->type == SINEW_GRAPH_BLEND1D;
        for (size_t i = 0; i < axes * node->child_count; i++) {
            const char *name = axes == 2 && i % 2 ? node->parameter_y : node->parameter;
            if (sinew_graph_find_parameter(all->stage.graph, name) == parameter) {
                found =
                    (interval){fminf(found.least, node->positions[i]), fmaxf(found.most, node->positions[i])};
            }
        }
    }
    return found.least <= found.most ? found : (interval){0, 1};
}

/* The ground slopes, a two-bone chain draws in by a fifth, and an aim looks ahead and to one side. */
static sinew_goal goal_of(const sinew_graph_node *node, const float *rest) {
    if (node->type == SINEW_GRAPH_GROUND) {
        return (sinew_goal){.direction = {0.2F, 1, -0.2F}};
    }
    static const float aside[3] = {2, 0.5F, 4};
    const float *first = rest + (size_t)16 * node->joints[0] + 12;
    const float *last = rest + (size_t)16 * node->joints[node->joint_count - 1] + 12;
    sinew_goal goal = {0};
    for (size_t i = 0; i < 3; i++) {
        goal.position[i] = last[i] + (node->type == SINEW_GRAPH_AIM ? aside[i] : (first[i] - last[i]) / 5);
    }
    return goal;
}

static sinew_status make_goals(cli_call *call, crowd *all) {
    const sinew_rig *rig = sinew_graph_rig(all->scalar.graph);
    float *world = snw_arena_floats(&call->arena, (size_t)16 * sinew_rig_node_count(rig));
    all->goals = SNW_NEW(&call->arena, ik_goal, all->desc->node_count);
    SNW_TRY(snw_arena_status(&call->arena, &call->error));
    SNW_TRY(sinew_pose_create(rig, &all->rest, &call->error));
    SNW_TRY(sinew_evaluate_poses(0, 1, &(sinew_output){.poses = &all->rest, .world.data = world},
                                 all->scalar_scratch, &call->error));
    for (uint32_t node = 0; node < all->desc->node_count; node++) {
        if (all->desc->nodes[node].joint_count) {
            all->goals[all->goal_count++] = (ik_goal){node, goal_of(&all->desc->nodes[node], world)};
        }
    }
    return all->goal_count ? SINEW_OK : CLI_WRONG_CALL(call, "the graph has no IK node for --goals");
}

static sinew_status give_input(crowd *all, size_t character, sinew_error *error) {
    sinew_player *player = all->players[character];
    const bool changes = all->frames[character]++ % INPUT_FRAMES == 0;
    for (uint32_t i = 0; changes && i < all->desc->parameter_count; i++) {
        const sinew_parameter *parameter = &all->desc->parameters[i];
        const double share = cli_next_random(&all->random[character]);
        const double value = parameter->type == SINEW_PARAMETER_NUMBER
                                 ? (1 - share) * all->intervals[i].least + share * all->intervals[i].most
                                 : (share < RARE) != (parameter->value != 0);
        SNW_TRY(sinew_player_set_parameter(player, i, (float)value, error));
    }
    for (size_t i = 0; i < all->goal_count; i++) {
        SNW_TRY(sinew_player_set_goals(player, all->goals[i].node, &all->goals[i].goal, 1, 1, error));
    }
    return SINEW_OK;
}

static sinew_status make_players(const cli_bench *bench, crowd *all, sinew_error *error) {
    uint32_t seed = 1;
    for (uint32_t i = 0; i < bench->characters; i++) {
        SNW_TRY(sinew_player_create(all->stage.graph, &all->players[i], error));
        all->random[i] = (uint32_t)(cli_next_random(&seed) * UINT32_MAX);
        for (uint32_t frame = 0; frame < SETTLING_FRAMES + i % INPUT_FRAMES; frame++) {
            SNW_TRY(give_input(all, i, error));
            SNW_TRY(sinew_player_advance(all->players[i], CLI_FRAME_SECONDS, error));
        }
    }
    return sinew_player_create(all->scalar.graph, &all->scalar.player, error);
}

static sinew_status update(void *state, const cli_range *range) {
    crowd *all = state;
    for (size_t i = range->first; i < range->first + range->count; i++) {
        SNW_TRY(give_input(all, i, range->error));
    }
    const sinew_output output = cli_range_output(&all->output, range);
    return sinew_update_players(all->players, range->first, range->count, CLI_FRAME_SECONDS, &output,
                                range->scratch, range->error);
}

static sinew_status pose_scalar(const void *state, size_t character, sinew_pose *pose, sinew_error *error) {
    const crowd *all = state;
    size_t size = 0;
    SNW_TRY(sinew_player_save(all->players[character], all->snapshot,
                              sinew_graph_snapshot_size(all->stage.graph), &size, error));
    SNW_TRY(sinew_player_restore(all->scalar.player, all->snapshot, size, error));
    return sinew_evaluate_players(&all->scalar.player, 0, 1, &(sinew_output){.poses = &pose},
                                  all->scalar_scratch, error);
}

static sinew_status time_graph(cli_bench *bench, crowd *all) {
    cli_call *call = bench->call;
    SNW_TRY(cli_stage_load(call, bench->asset, cli_value(call, &cli_graph_option), &all->stage));
    SNW_TRY(cli_stage_load(call, bench->reference, cli_value(call, &cli_graph_option), &all->scalar));
    all->desc = sinew_graph_describe(all->stage.graph);
    all->intervals = SNW_NEW(&call->arena, interval, all->desc->parameter_count);
    all->snapshot = snw_arena_uninitialised(&call->arena, sinew_graph_snapshot_size(all->stage.graph), 1);
    all->scalar_scratch.size = sinew_graph_scratch_size(all->scalar.graph);
    all->scalar_scratch.memory = snw_arena_uninitialised(&call->arena, all->scalar_scratch.size, 1);
    SNW_TRY(cli_bench_crowd_output(bench, &all->output));
    for (uint32_t i = 0; i < all->desc->parameter_count; i++) {
        all->intervals[i] = interval_of(all, i);
    }
    SNW_TRY(bench->with_goals ? make_goals(call, all) : SINEW_OK);
    SNW_TRY(make_players(bench, all, &call->error));
    SNW_TRY(cli_bench_time_crowd(bench, update, all, sinew_graph_scratch_size(all->stage.graph)));
    return cli_bench_check_matrices(bench, pose_scalar, all, &all->output);
}

sinew_status cli_bench_character(cli_bench *bench) {
    snw_arena *arena = &bench->call->arena;
    crowd all = {.players = SNW_NEW(arena, sinew_player *, bench->characters),
                 .random = SNW_NEW(arena, uint32_t, bench->characters),
                 .frames = SNW_NEW(arena, uint32_t, bench->characters)};
    if (!all.players || !all.random || !all.frames) {
        return snw_arena_failure(arena, &bench->call->error);
    }
    const sinew_status status = time_graph(bench, &all);
    for (size_t i = 0; i < bench->characters; i++) {
        sinew_player_destroy(all.players[i]);
    }
    sinew_pose_destroy(all.rest);
    cli_stage_free(&all.stage);
    cli_stage_free(&all.scalar);
    return status;
}
