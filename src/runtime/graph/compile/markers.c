/* Syncing by markers. A group's pattern is the names of its markers in their order, such as left and right.
 * Each clip with markers must go round that pattern a whole number of times. */
#include "runtime/base/sort.h"
#include "runtime/graph/clock.h"
#include "runtime/graph/compile/compiler.h"

enum {
    MOST_CYCLES = 1 << 12,
    SAMPLES_PER_SECOND = 240,
    MOST_SAMPLES = 1 << 16
};

typedef struct marker_list {
    sinew_event *markers;
    size_t count, capacity;
} marker_list;

/* A foot lands when it sinks into the lowest fifth of its range of heights, having been in the upper half.
 * One that rises by less than a fiftieth of its distance from its parent is standing. */
static void find_landings(const snw_chain *chain, const snw_motion_source *source, marker_list *list,
                          snw_arena *temporary) {
    const sinew_rig *rig = chain->rig;
    const size_t count = (size_t)fmin(fmax(source->duration * SAMPLES_PER_SECOND, 16), MOST_SAMPLES);
    double *heights = SNW_NEW(temporary, double, count);
    double low = INFINITY;
    double high = -INFINITY;
    double bone = 0;
    for (size_t i = 0; heights && i < count; i++) {
        snw_affine parent = chain->above;
        const snw_affine foot =
            snw_chain_matrix(chain, source->start + source->duration * (double)i / (double)count, &parent);
        heights[i] = foot.rows[1][3];
        low = fmin(low, heights[i]);
        high = fmax(high, heights[i]);
        bone = fmax(
            bone, snw_vec3_length(snw_vec3_sub(snw_affine_column(&foot, 3), snw_affine_column(&parent, 3))));
    }
    bool is_lifted = false;
    for (size_t i = 0; heights && high - low > bone / 50 && i < 2 * count;
         i++) { /* The first loop only finds its state. */
        const double height = (heights[i % count] - low) / (high - low);
        if (is_lifted && height < 0.2 && i >= count) {
            list->markers =
                snw_arena_grow(temporary, list->markers, list->count, &list->capacity, sizeof *list->markers);
            if (!list->markers) {
                return;
            }
            const uint32_t node = chain->links[0].node;
            list->markers[list->count++] =
                (sinew_event){.seconds = (float)(source->duration * (double)(i - count) / (double)count),
                              .name = rig->nodes[node].name,
                              .target = sinew_rig_target_id(rig, node)};
        }
        is_lifted = height > 0.5 || (is_lifted && height >= 0.2);
    }
}

static sinew_status propose(const snw_compiler *compiler, const sinew_graph_node *group,
                            const snw_motion_source *source, marker_list *list, snw_arena *temporary) {
    sinew_clip_desc tracks;
    SNW_TRY(snw_clip_unpack(source->clip, temporary, &tracks, compiler->error));
    for (uint32_t i = 0; i < group->foot_count && source->duration > 0; i++) {
        snw_chain chain;
        if (snw_chain_build(&chain, source->clip->rig, &tracks, group->feet[i], temporary)) {
            find_landings(&chain, source, list, temporary);
        }
    }
    return snw_arena_status(temporary, compiler->error);
}

static const sinew_event *sorted(snw_arena *arena, const sinew_event *markers, size_t count,
                                 snw_arena *temporary) {
    uint64_t *order = SNW_NEW(temporary, uint64_t, count);
    sinew_event *out = order ? SNW_NEW(arena, sinew_event, count) : NULL;
    for (uint32_t i = 0; out && i < count; i++) {
        order[i] = snw_sort_key(snw_time_rank(markers[i].seconds), i);
    }
    snw_sort(order, out ? count : 0);
    for (size_t i = 0; out && i < count; i++) {
        out[i] = markers[(uint32_t)order[i]];
    }
    return out;
}

/* The number of markers before the first one's name comes again. */
static uint32_t pattern_length(const snw_leaf_node *leaf) {
    uint32_t length = 1;
    while (length < leaf->marker_count && strcmp(leaf->markers[length].name, leaf->markers[0].name) != 0) {
        length++;
    }
    return length;
}

/* The leaf's marker that stands for the first of `model`'s, or SINEW_NONE if it does not follow that pattern.
 */
static uint32_t align(const snw_leaf_node *leaf, const snw_leaf_node *model) {
    const uint32_t pattern = pattern_length(model);
    const uint32_t count = leaf->marker_count;
    uint32_t first = 0;
    while (first < count && strcmp(leaf->markers[first].name, model->markers[0].name) != 0) {
        first++;
    }
    bool follows = first < count && count % pattern == 0 &&
                   leaf->markers[count - 1].seconds - leaf->markers[0].seconds < leaf->source.duration;
    for (uint32_t i = 0; follows && i < count; i++) {
        follows = strcmp(leaf->markers[(first + i) % count].name, model->markers[i % pattern].name) == 0 &&
                  (!i || leaf->markers[i].seconds > leaf->markers[i - 1].seconds);
    }
    return follows ? first : SINEW_NONE;
}

static sinew_status list_markers(snw_compiler *compiler, snw_leaf_node *leaf) {
    const sinew_graph_node *desc = &compiler->descs[leaf->node];
    const uint32_t group = compiler->graph->clocks[leaf->clock].group;
    marker_list list = {(sinew_event *)desc->markers, desc->marker_count, desc->marker_count};
    snw_arena temporary = snw_arena_make(&compiler->graph->arena.allocator);
    const bool has_feet = group != SINEW_NONE && compiler->descs[group].foot_count;
    sinew_status status = !list.count && has_feet
                              ? propose(compiler, &compiler->descs[group], &leaf->source, &list, &temporary)
                              : SINEW_OK;
    if (status == SINEW_OK && list.count) {
        leaf->markers = sorted(&compiler->graph->arena, list.markers, list.count, &temporary);
        leaf->marker_count = (uint32_t)list.count;
        status = leaf->markers ? SINEW_OK : SNW_OUT_OF_MEMORY(compiler->error);
    }
    snw_arena_free(&temporary);
    return status;
}

static uint32_t least_common_multiple(uint32_t a, uint32_t b) {
    uint32_t multiple = a;
    while (multiple % b && multiple <= MOST_CYCLES) {
        multiple += a;
    }
    return multiple;
}

static sinew_status join_pattern(snw_compiler *compiler, snw_clock_plan *plan, snw_leaf_node *leaf,
                                 const snw_leaf_node *model) {
    const sinew_graph_node *desc = &compiler->descs[leaf->node];
    const uint32_t first = align(leaf, model);
    const uint32_t count = leaf->marker_count;
    if (first == SINEW_NONE) {
        return SNW_NODE_FAULT(compiler->error, desc, "markers",
                              "its markers do not come one at a time in the order of those of \"%s\"",
                              compiler->descs[model->node].name);
    }
    plan->pattern = pattern_length(model);
    plan->cycles = least_common_multiple((uint32_t)plan->cycles, count / plan->pattern);
    if (plan->cycles > MOST_CYCLES) {
        return SNW_NODE_FAULT(
            compiler->error, desc, "markers",
            "its group's clips would take over %d rounds of their markers to start together again",
            MOST_CYCLES);
    }
    double *times = SNW_NEW(&compiler->graph->arena, double, (size_t)count + 1);
    for (uint32_t i = 0; times && i <= count; i++) {
        times[i] =
            leaf->markers[(first + i) % count].seconds + (first + i < count ? 0 : leaf->source.duration);
    }
    leaf->marker_times = times;
    return snw_arena_status(&compiler->graph->arena, compiler->error);
}

static sinew_status compile_clock(snw_compiler *compiler, snw_clock_plan *plan) {
    snw_leaf_node *leaves = compiler->graph->leaves + plan->first_leaf;
    const snw_leaf_node *model = NULL;
    for (snw_leaf_node *leaf = leaves; leaf < leaves + plan->leaf_count; leaf++) {
        SNW_TRY(list_markers(compiler, leaf));
        const snw_leaf_node *wanted = model ? model : leaf;
        const bool is_proposed = leaf->marker_count && !compiler->descs[leaf->node].marker_count;
        if (is_proposed && (align(leaf, wanted) == SINEW_NONE ||
                            pattern_length(leaf) != compiler->descs[plan->group].foot_count)) {
            leaf->marker_count = 0; /* Its feet do not take turns, so it falls back to the phase. */
        }
        if (leaf->marker_count && plan->group != SINEW_NONE) {
            model = wanted;
            SNW_TRY(join_pattern(compiler, plan, leaf, model));
        }
    }
    for (snw_leaf_node *leaf = leaves; model && leaf < leaves + plan->leaf_count; leaf++) {
        const double cycles = leaf->marker_times ? (double)leaf->marker_count / plan->pattern : 1;
        leaf->cycle_seconds = leaf->source.duration / cycles;
        leaf->loops = plan->cycles / cycles;
    }
    plan->offset = model ? snw_leaf_phase(compiler->graph, model, 0)
                         : 0; /* So that the first clip starts at its start. */
    return SINEW_OK;
}

sinew_status snw_compile_markers(snw_compiler *compiler) {
    for (uint32_t i = 0; i < compiler->graph->clock_count; i++) {
        SNW_TRY(compile_clock(compiler, &compiler->graph->clocks[i]));
    }
    return SINEW_OK;
}
