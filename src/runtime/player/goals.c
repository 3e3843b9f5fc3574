/* The host's goals for IK nodes. */
#include "runtime/player/player.h"

static const char *fault_of(const snw_node *node, const sinew_goal *goals, uint32_t count, float weight) {
    if (!node->kind->edit_pose) {
        return "it is no IK node";
    }
    if (count != 1 && count != snw_goal_count(node)) {
        return snw_goal_count(node) == 1 ? "it takes one goal" : "it takes one goal, or one for each leg";
    }
    for (const sinew_goal *goal = goals; goal < goals + count; goal++) {
        if (!isfinite(snw_vec3_dot(SNW_VEC3(goal->position), SNW_VEC3(goal->direction)))) {
            return "a goal is not finite";
        }
        if (node->kind->goal_fault && node->kind->goal_fault(goal)) {
            return node->kind->goal_fault(goal);
        }
    }
    return weight >= 0 && weight <= 1 ? NULL : "the goal's weight is not from 0 to 1";
}

sinew_status sinew_player_set_goals(sinew_player *player, uint32_t node, const sinew_goal *goals,
                                    uint32_t count, float weight, sinew_error *error) {
    SNW_TRY(snw_player_check(player, node, error));
    SNW_REQUIRE(goals, error);
    const sinew_graph *graph = player->instance.graph;
    const char *fault = fault_of(&graph->nodes[node], goals, count, weight);
    if (fault) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "graph node \"%s\": %s", graph->desc.nodes[node].name,
                        fault);
    }
    snw_goals *own = snw_kind_state(&player->instance, &graph->nodes[node]);
    own->weight = weight;
    for (uint32_t i = 0; i < snw_goal_count(&graph->nodes[node]); i++) {
        own->goals[i] = goals[count == 1 ? 0 : i];
    }
    return SINEW_OK;
}
