/* Plans a hierarchy pass, in time that grows with the nodes that it visits and not with the rig. */
#include "runtime/rig/hierarchy.h"

#include "runtime/base/error.h"
#include "runtime/base/sort.h"
#include "runtime/base/values.h"
#include "runtime/rig/rig.h"

#include <string.h>

/* A node that the pass visits. Visit 0 is the root transform, so 0 also ends a list. */
typedef struct visit {
    uint32_t node;
    uint32_t output;
    uint32_t local;
    uint32_t parent;
    uint32_t level; /* On a crowd's stack. */
    uint32_t first_child;
    uint32_t next_sibling;
    bool is_second;
    snw_follower *followers, *last_follower;
} visit;

typedef struct planner {
    const sinew_rig *rig;
    snw_arena arena;
    /* A node's visit: in an array by node if the plan covers much of the rig, and otherwise in a map by slot.
     */
    uint32_t *visit_array;
    snw_map visit_map;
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
    if (node == SINEW_NONE) {
        return 0;
    }
    return plan->visit_array
               ? plan->visit_array[node]
               : snw_map_find(&plan->visit_map, &plan->rig->layout[node].slot, sizeof(uint32_t));
}

static bool add_with_ancestors(planner *plan, uint32_t node) {
    for (; find_visit(plan, node) == SINEW_NONE; node = plan->rig->nodes[node].parent) {
        const uint32_t *slot = &plan->rig->layout[node].slot;
        if (plan->visit_array) {
            plan->visit_array[node] = (uint32_t)plan->count;
        } else {
            snw_map_add(&plan->visit_map, &plan->arena, slot, sizeof *slot, (uint32_t)plan->count);
        }
        if (plan->arena.status != SINEW_OK || !add_visit(plan, node)) {
            return false;
        }
    }
    return true;
}

static bool rests(const snw_hierarchy_desc *desc, uint32_t node) {
    return desc->resting && desc->resting[node].anchor != node;
}

static bool gather(planner *plan, const snw_hierarchy_desc *desc) {
    const uint32_t count = desc->count;
    if (count >= plan->rig->node_count / 16) {
        plan->visit_array = snw_arena_uninitialised(&plan->arena, plan->rig->node_count, sizeof(uint32_t));
    }
    if (plan->visit_array) {
        memset(plan->visit_array, 0xFF, plan->rig->node_count * sizeof(uint32_t)); /* SINEW_NONE */
    }
    if (!add_visit(plan, SINEW_NONE)) {
        return false;
    }
    for (uint32_t output = 0; output < count; output++) {
        const uint32_t node = desc->nodes ? desc->nodes[output] : output;
        if (!add_with_ancestors(plan, rests(desc, node) ? desc->resting[node].anchor : node)) {
            return false;
        }
        if (rests(desc, node)) {
            continue;
        }
        size_t at = find_visit(plan, node);
        if (plan->visits[at].output != SINEW_NONE) { /* A skin lists it again: it gets a second visit. */
            at = plan->count;
            if (!add_visit(plan, node)) {
                return false;
            }
            plan->visits[at].is_second = true;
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

/* Inverse bind matrices are written with about six digits. */
static bool are_alike(const float *a, const float *b) {
    const float size = snw_largest_magnitude(a, 12);
    const float linear = fmaxf(snw_largest_magnitude(a, 3),
                               fmaxf(snw_largest_magnitude(a + 4, 3), snw_largest_magnitude(a + 8, 3)));
    bool alike = true;
    for (size_t i = 0; i < 12; i++) {
        alike &= fabsf(a[i] - b[i]) <= 1e-5F * (i % 4 == 3 ? size : linear);
    }
    return alike;
}

/* Where the rest pose is the bind pose, a resting joint has the same palette matrix as its anchor. It then
 * goes straight after the first follower, and shares that one's result. */
static bool add_follower(visit *anchor, const snw_hierarchy_desc *desc, uint32_t output, snw_arena *arena) {
    snw_affine fixed = desc->resting[desc->nodes ? desc->nodes[output] : output].offset;
    if (desc->binds) {
        const snw_affine bind = snw_affine_from_columns(desc->binds + 16 * (size_t)output);
        fixed = snw_affine_product(&fixed, &bind);
    }
    float rows[12];
    for (size_t i = 0; i < 12; i++) {
        rows[i] = (float)snw_within_floats(fixed.rows[i / 4][i % 4]);
    }
    snw_follower *made = SNW_NEW(arena, snw_follower, 1);
    const bool repeats = anchor->followers && are_alike(anchor->followers->bind, rows);
    const float *bind = repeats ? NULL : SNW_COPY(arena, float, rows, 12);
    if (!made || (!repeats && !bind)) {
        return false;
    }
    snw_follower **link = !anchor->followers ? &anchor->followers
                          : repeats          ? &anchor->followers->next
                                             : &anchor->last_follower->next;
    *made = (snw_follower){*link, bind, output};
    *link = made;
    anchor->last_follower = made->next ? anchor->last_follower : made;
    return true;
}

static bool list_followers(planner *plan, const snw_hierarchy_desc *desc, snw_arena *arena,
                           snw_hierarchy *hierarchy) {
    for (uint32_t output = 0; desc->resting && output < desc->count; output++) {
        const uint32_t node = desc->nodes ? desc->nodes[output] : output;
        if (!rests(desc, node)) {
            continue;
        }
        visit *anchor = &plan->visits[find_visit(plan, desc->resting[node].anchor)];
        if (desc->binds && anchor->output != SINEW_NONE) {
            if (!add_follower(anchor, desc, anchor->output, arena)) {
                return false;
            }
            anchor->output = SINEW_NONE;
        }
        if (!add_follower(anchor, desc, output, arena)) {
            return false;
        }
        hierarchy->is_plain = false;
    }
    hierarchy->followers = plan->visits[0].followers;
    return true;
}

/* Where the kernel for a single character stores a node's local matrix, on a path of that many lanes. */
static uint32_t local_offset(size_t lanes, uint32_t block, uint32_t lane) {
    if (lanes == 16) {
        return block / 2 * 2 * SNW_LOCAL_BLOCK_FLOATS + lane % 4 * 16 + block % 2 * 8 + lane / 4 * 4;
    }
    return block * SNW_LOCAL_BLOCK_FLOATS +
           (lanes == 8 ? lane % 4 / 2 * SNW_ROW + lane / 4 * 4 + lane % 2 * 2 : lane);
}

static bool list_blocks(planner *plan, snw_arena *arena, snw_hierarchy *hierarchy) {
    const size_t count = plan->count - 1;
    uint64_t *by_slot = SNW_NEW(&plan->arena, uint64_t, count);
    snw_transform_offsets *blocks = SNW_NEW(&plan->arena, snw_transform_offsets, count);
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
            blocks[hierarchy->block_count++] = snw_offsets_of(plan->rig, slot - slot % SNW_ROW);
            hierarchy->idle &= ~snw_block_bit(snw_slot_offset(slot, 4));
        }
        plan->visits[(uint32_t)by_slot[i]].local =
            local_offset(snw_wide_lanes(plan->rig->simd), hierarchy->block_count - 1, slot % SNW_ROW);
    }
    hierarchy->blocks = SNW_COPY(arena, snw_transform_offsets, blocks, hierarchy->block_count);
    return hierarchy->blocks != NULL;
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

static bool list_crowd_steps(planner *plan, snw_arena *arena, snw_hierarchy *hierarchy) {
    hierarchy->crowd_steps = SNW_NEW(arena, snw_crowd_step, plan->count - 1);
    for (uint32_t index = next_visit(plan->visits, 0); hierarchy->crowd_steps && index;
         index = next_visit(plan->visits, index)) {
        visit *at = &plan->visits[index];
        const snw_rig_node *node = &plan->rig->layout[at->node];
        const uint32_t parent = plan->visits[at->parent].level;
        at->level = parent + (at->next_sibling != 0);
        hierarchy->crowd_steps[hierarchy->step_count++] = (snw_crowd_step){
            snw_offsets_of(plan->rig, node->slot), parent, at->level, at->output, node->shear, at->followers};
    }
    return hierarchy->crowd_steps != NULL;
}

static bool list_single_steps(planner *plan, snw_arena *arena, snw_hierarchy *hierarchy) {
    uint32_t *queue = SNW_NEW(&plan->arena, uint32_t, plan->count);
    snw_single_step *next = hierarchy->single_steps = SNW_NEW(arena, snw_single_step, plan->count - 1);
    if (!queue || !next) {
        return false;
    }
    for (uint32_t parent = 0, queued = 1; parent < queued; parent++) {
        for (uint32_t child = plan->visits[queue[parent]].first_child; child;
             child = plan->visits[child].next_sibling) {
            const visit *at = &plan->visits[child];
            const snw_rig_node *node = &plan->rig->layout[at->node];
            *next++ = (snw_single_step){.parent = 16 * parent,
                                        .world = 16 * queued,
                                        .translation = snw_offsets_of(plan->rig, node->slot).translation,
                                        .local = at->local,
                                        .output = at->output,
                                        .shear = node->shear,
                                        .bind = hierarchy->binds && at->output != SINEW_NONE
                                                    ? hierarchy->binds + 12 * (size_t)at->output
                                                    : NULL,
                                        .followers = at->followers};
            hierarchy->is_plain &= !node->shear;
            /* Nothing reads a second visit's matrix, so the next overwrites it and the scratch stays small.
             */
            queue[queued] = child;
            queued += !at->is_second;
        }
    }
    return true;
}

static bool list_binds(const float *binds, snw_arena *arena, snw_hierarchy *hierarchy) {
    hierarchy->binds = snw_arena_floats(arena, 12 * (size_t)hierarchy->output_count);
    float *to = hierarchy->binds;
    for (size_t i = 0; to && i < hierarchy->output_count; i++, binds += 16, to += 12) {
        for (size_t element = 0; element < 12; element++) {
            to[element] = binds[element % 4 * 4 + element / 4];
        }
    }
    return hierarchy->binds != NULL;
}

sinew_status snw_hierarchy_plan(const sinew_rig *rig, const snw_hierarchy_desc *desc, snw_arena *arena,
                                snw_hierarchy *hierarchy, sinew_error *error) {
    *hierarchy =
        (snw_hierarchy){.output_count = desc->count, .idle = UINT64_MAX, .is_plain = desc->binds != NULL};
    planner plan = {.rig = rig, .arena = snw_arena_make_temporary(&arena->allocator)};
    const bool planned = gather(&plan, desc) && list_followers(&plan, desc, arena, hierarchy) &&
                         list_blocks(&plan, arena, hierarchy) && list_crowd_steps(&plan, arena, hierarchy) &&
                         (!desc->binds || list_binds(desc->binds, arena, hierarchy)) &&
                         list_single_steps(&plan, arena, hierarchy);
    snw_arena_free(&plan.arena);
    return planned ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
