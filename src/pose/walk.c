/* Plans a walk, in time that grows with the nodes that it visits and not with the rig. */
#include "pose/walk.h"

#include "base/error.h"
#include "base/sort.h"
#include "pose/rig.h"

/* A node on the walk. Visit 0 is the root transform, so 0 also ends a list. */
typedef struct visit {
    uint32_t node;
    uint32_t output;
    uint32_t local;
    uint32_t first_child;
    uint32_t next_sibling;
} visit;

typedef struct planner {
    const sinew_rig *rig;
    snw_arena arena;
    snw_map visit_of; /* By the node's slot. */
    visit *visits;
    size_t count, capacity;
} planner;

static bool add_visit(planner *plan, uint32_t node) {
    plan->visits = snw_arena_grow(&plan->arena, plan->visits, plan->count, &plan->capacity, sizeof(visit));
    if (plan->visits) {
        plan->visits[plan->count++] = (visit){.node = node, .output = SINEW_NONE};
    }
    return plan->visits != NULL;
}

static uint32_t find_visit(const planner *plan, uint32_t node) {
    return node == SINEW_NONE
               ? 0
               : snw_map_find(&plan->visit_of, &plan->rig->layout[node].slot, sizeof(uint32_t));
}

/* A node that a skin lists again gets a twin: a last step that only gives the further output. */
static bool is_twin(const planner *plan, size_t at) {
    return find_visit(plan, plan->visits[at].node) != at;
}

static bool add_with_ancestors(planner *plan, uint32_t node) {
    for (; find_visit(plan, node) == SINEW_NONE; node = plan->rig->nodes[node].parent) {
        const uint32_t *slot = &plan->rig->layout[node].slot;
        if (snw_map_add(&plan->visit_of, &plan->arena, slot, sizeof *slot, (uint32_t)plan->count) ==
                SINEW_NONE ||
            !add_visit(plan, node)) {
            return false;
        }
    }
    return true;
}

static bool gather(planner *plan, const uint32_t *nodes, uint32_t count) {
    if (!add_visit(plan, SINEW_NONE)) {
        return false;
    }
    for (uint32_t output = 0; output < count; output++) {
        const uint32_t node = nodes ? nodes[output] : output;
        if (!add_with_ancestors(plan, node)) {
            return false;
        }
        size_t at = find_visit(plan, node);
        if (plan->visits[at].output != SINEW_NONE) {
            at = plan->count;
            if (!add_visit(plan, node)) {
                return false;
            }
        }
        plan->visits[at].output = output;
    }
    for (size_t at = plan->count - 1; at > 0; at--) {
        if (is_twin(plan, at)) {
            continue;
        }
        visit *parent = &plan->visits[find_visit(plan, plan->rig->nodes[plan->visits[at].node].parent)];
        plan->visits[at].next_sibling = parent->first_child;
        parent->first_child = (uint32_t)at;
    }
    return true;
}

/* Lists the quads of slots that the visits need, and the shears among them. */
static bool list_locals(planner *plan, snw_arena *arena, snw_walk *walk) {
    const size_t count = plan->count - 1;
    uint64_t *by_slot = SNW_NEW(&plan->arena, uint64_t, count);
    snw_walk_quad *quads = SNW_NEW(&plan->arena, snw_walk_quad, count);
    snw_walk_shear *shears = SNW_NEW(&plan->arena, snw_walk_shear, count);
    if (!by_slot || !quads || !shears) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        by_slot[i] = snw_sort_key(plan->rig->layout[plan->visits[i + 1].node].slot, i + 1);
    }
    snw_sort(by_slot, count);
    const snw_rig_node *previous = NULL;
    for (size_t i = 0; i < count; i++) {
        visit *at = &plan->visits[(uint32_t)by_slot[i]];
        const snw_rig_node *node = &plan->rig->layout[at->node];
        if (!previous || previous->slot / 4 != node->slot / 4) {
            const uint32_t first = node->slot / 4 * 4;
            quads[walk->quad_count++] = (snw_walk_quad){snw_slot_offset(first, 4),
                                                        plan->rig->translations + snw_slot_offset(first, 3),
                                                        plan->rig->scales + snw_slot_offset(first, 3)};
        }
        at->local = 4 * (walk->quad_count - 1) + node->slot % 4;
        if (node->shear && node != previous) {
            shears[walk->shear_count++] = (snw_walk_shear){at->local, node->shear};
        }
        previous = node;
    }
    plan->visits[0].local = 4 * walk->quad_count;
    walk->quads = SNW_COPY(arena, snw_walk_quad, quads, walk->quad_count);
    walk->shears = SNW_COPY(arena, snw_walk_shear, shears, walk->shear_count);
    return walk->shears != NULL;
}

static snw_walk_step step_of(const visit *at) {
    const uint32_t quad = at->local / 4;
    const uint32_t alone = (quad / 2 * 4 + at->local % 4) * 3 * SNW_ROW + quad % 2 * 4;
    return (snw_walk_step){.local = at->local, .alone = alone, .output = at->output};
}

static bool list_steps(planner *plan, snw_arena *arena, snw_walk *walk) {
    uint32_t *queue = SNW_NEW(&plan->arena, uint32_t, plan->count);
    walk->steps = SNW_NEW(arena, snw_walk_step, plan->count);
    if (!queue || !walk->steps) {
        return false;
    }
    walk->step_count = 1;
    for (uint32_t step = 0; step < walk->step_count; step++) {
        const visit *at = &plan->visits[queue[step]];
        walk->steps[step] = step_of(at);
        for (uint32_t child = at->first_child; child; child = plan->visits[child].next_sibling) {
            queue[walk->step_count++] = child;
            walk->steps[step].child_count++;
        }
    }
    for (size_t at = 1; walk->step_count < plan->count; at++) {
        if (is_twin(plan, at)) {
            walk->steps[walk->step_count++] = step_of(&plan->visits[at]);
        }
    }
    return true;
}

static bool list_binds(const float *binds, snw_arena *arena, snw_walk *walk) {
    walk->binds = snw_arena_floats(arena, 12 * (size_t)walk->output_count);
    for (size_t output = 0; walk->binds && output < walk->output_count; output++) {
        for (size_t i = 0; i < 12; i++) {
            walk->binds[12 * output + i] = binds[16 * output + 4 * (i % 4) + i / 4];
        }
    }
    return walk->binds != NULL;
}

sinew_status snw_walk_plan(const sinew_rig *rig, const uint32_t *nodes, uint32_t count, const float *binds,
                           snw_arena *arena, snw_walk *walk, sinew_error *error) {
    *walk = (snw_walk){.output_count = count};
    planner plan = {.rig = rig, .arena = snw_arena_make(&arena->allocator)};
    const bool planned = gather(&plan, nodes, count) && list_locals(&plan, arena, walk) &&
                         list_steps(&plan, arena, walk) && (!binds || list_binds(binds, arena, walk));
    snw_arena_free(&plan.arena);
    return planned ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}

size_t snw_walk_scratch_bytes(const sinew_rig *rig) {
    /* Local matrices and the root transform, each three rows; a world matrix takes the place of its local
     * one. */
    return snw_round_up((snw_round_up(rig->node_count, 4) + 1) * 3 * SNW_ROW * sizeof(float), SNW_CACHE_LINE);
}
