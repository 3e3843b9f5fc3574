/* Plans a walk, in time that grows with the nodes that it visits and not with the rig. */
#include "runtime/rig/walk.h"

#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/rig/rig.h"

/* A node on the walk. Visit 0 is the root transform, so 0 also ends a list. */
typedef struct visit {
    uint32_t node;
    uint32_t output;
    uint32_t local;
    uint32_t parent;
    uint32_t place;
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
        if (plan->visits[at].output != SINEW_NONE) { /* A skin lists it again: it gets a childless twin. */
            at = plan->count;
            if (!add_visit(plan, node)) {
                return false;
            }
        }
        plan->visits[at].output = output;
    }
    for (size_t at = plan->count - 1; at > 0; at--) {
        plan->visits[at].parent = find_visit(plan, plan->rig->nodes[plan->visits[at].node].parent);
        visit *parent = &plan->visits[plan->visits[at].parent];
        plan->visits[at].next_sibling = parent->first_child;
        parent->first_child = (uint32_t)at;
    }
    return true;
}

static snw_walk_offsets offsets_of(const sinew_rig *rig, uint32_t slot) {
    return (snw_walk_offsets){snw_slot_offset(slot, 4), rig->translations + snw_slot_offset(slot, 3),
                              rig->scales + snw_slot_offset(slot, 3)};
}

static bool list_blocks(planner *plan, snw_arena *arena, snw_walk *walk) {
    const size_t count = plan->count - 1;
    uint64_t *by_slot = SNW_NEW(&plan->arena, uint64_t, count);
    snw_walk_offsets *blocks = SNW_NEW(&plan->arena, snw_walk_offsets, count);
    if (!by_slot || !blocks) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        by_slot[i] = snw_sort_key(plan->rig->layout[plan->visits[i + 1].node].slot, i + 1);
    }
    snw_sort(by_slot, count);
    for (size_t i = 0; i < count; i++) {
        const uint32_t slot = (uint32_t)(by_slot[i] >> 32);
        if (i == 0 || (by_slot[i - 1] >> 32) / SNW_ROW != slot / SNW_ROW) {
            blocks[walk->block_count++] = offsets_of(plan->rig, slot - slot % SNW_ROW);
        }
        plan->visits[(uint32_t)by_slot[i]].local =
            (walk->block_count - 1) * SNW_LOCAL_BLOCK_FLOATS + slot % SNW_ROW;
    }
    walk->blocks = SNW_COPY(arena, snw_walk_offsets, blocks, walk->block_count);
    return walk->blocks != NULL;
}

static uint32_t next_visit(const visit *visits, uint32_t at) {
    if (visits[at].first_child) {
        return visits[at].first_child;
    }
    while (at && !visits[at].next_sibling) {
        at = visits[at].parent;
    }
    return visits[at].next_sibling;
}

static bool list_steps(planner *plan, snw_arena *arena, snw_walk *walk) {
    walk->steps = SNW_NEW(arena, snw_walk_step, plan->count - 1);
    for (uint32_t index = next_visit(plan->visits, 0); walk->steps && index;
         index = next_visit(plan->visits, index)) {
        visit *at = &plan->visits[index];
        const snw_rig_node *node = &plan->rig->layout[at->node];
        const uint32_t parent = plan->visits[at->parent].place;
        at->place = parent + (at->next_sibling != 0);
        walk->steps[walk->step_count++] =
            (snw_walk_step){offsets_of(plan->rig, node->slot), parent, at->place, at->output, node->shear};
    }
    return walk->steps != NULL;
}

static snw_walk_link link_of(const planner *plan, const visit *at, uint32_t parent) {
    const snw_rig_node *node = &plan->rig->layout[at->node];
    const uint32_t lane = node->slot % SNW_ROW;
    return (snw_walk_link){.parent = parent,
                           .translation = offsets_of(plan->rig, node->slot).translation,
                           .local = at->local,
                           .local_pairs =
                               at->local - lane + lane % 4 / 2 * SNW_ROW + lane / 4 * 4 + lane % 2 * 2,
                           .shear = node->shear};
}

static bool list_links(planner *plan, const uint32_t *nodes, snw_arena *arena, snw_walk *walk) {
    uint32_t *queue = SNW_NEW(&plan->arena, uint32_t, plan->count);
    walk->links = SNW_NEW(arena, snw_walk_link, plan->count - 1);
    walk->output_places = SNW_NEW(arena, uint32_t, walk->output_count);
    if (!queue || !walk->links || !walk->output_places) {
        return false;
    }
    for (uint32_t place = 0; place <= walk->link_count; place++) {
        visit *at = &plan->visits[queue[place]];
        at->place = 16 * place;
        for (uint32_t child = at->first_child; child; child = plan->visits[child].next_sibling) {
            if (find_visit(plan, plan->visits[child].node) == child) { /* It is no twin. */
                walk->links[walk->link_count++] = link_of(plan, &plan->visits[child], at->place);
                walk->has_shears |= walk->links[walk->link_count - 1].shear != NULL;
                queue[walk->link_count] = child;
            }
        }
    }
    for (uint32_t i = 0; i < walk->output_count; i++) {
        walk->output_places[i] = plan->visits[find_visit(plan, nodes ? nodes[i] : i)].place;
    }
    return true;
}

static bool list_binds(const float *binds, snw_arena *arena, snw_walk *walk) {
    walk->binds = snw_arena_floats(arena, 12 * (size_t)walk->output_count);
    for (size_t i = 0; walk->binds && i < 12 * (size_t)walk->output_count; i++) {
        walk->binds[i] = binds[i / 12 * 16 + i % 4 * 4 + i % 12 / 4];
    }
    return walk->binds != NULL;
}

sinew_status snw_walk_plan(const sinew_rig *rig, const uint32_t *nodes, uint32_t count, const float *binds,
                           snw_arena *arena, snw_walk *walk, sinew_error *error) {
    *walk = (snw_walk){.output_count = count};
    planner plan = {.rig = rig, .arena = snw_arena_make(&arena->allocator)};
    const bool planned = gather(&plan, nodes, count) && list_blocks(&plan, arena, walk) &&
                         list_steps(&plan, arena, walk) && list_links(&plan, nodes, arena, walk) &&
                         (!binds || list_binds(binds, arena, walk));
    snw_arena_free(&plan.arena);
    return planned ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
