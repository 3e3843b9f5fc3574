/* Decides a clip's layout, in time that grows with its tracks and not with the rig. */
#include "runtime/clip/layout.h"

#include "runtime/base/error.h"

#include <math.h>
#include <string.h>

/* With fewer moving lanes than this, a row is not worth its padding. */
enum {
    FEWEST_DENSE_LANES = 3
};

/* What drives one lane of a cell. */
typedef struct source {
    uint32_t track; /* SINEW_NONE: it is constant. */
    uint32_t component;
    sinew_value_type type;
    bool is_precise;
} source;

/* A part of the pose that some track touches: one row of floats, or the four rows of eight rotations. */
typedef struct cell {
    uint32_t offset;
    uint32_t rows;
    bool is_dense;
    source sources[SNW_ROW];
    float values[4][SNW_ROW];
} cell;

/* How far a group has been filled. */
typedef struct progress {
    uint32_t entries[SNW_RUN_KINDS];
    snw_rotation_keys loose[SNW_ROW]; /* They wait until their run is whole. */
} progress;

typedef struct planner {
    const sinew_rig *rig;
    const sinew_track *tracks;
    const uint32_t *timelines;
    snw_arena temporary;
    cell **table; /* Open addressing, by row. */
    size_t table_mask;
    cell **cells;
    size_t cell_count;
    uint32_t *group_of; /* By timeline and interpolation; one more than the group's number. */
    progress *filled;
    snw_layout *layout;
} planner;

static cell *cell_at(planner *plan, uint32_t offset, bool is_rotation) {
    offset -= offset % SNW_ROW;
    size_t at = (size_t)(offset / SNW_ROW) * 2654435761U;
    cell **entry = &plan->table[at & plan->table_mask];
    while (*entry && (*entry)->offset != offset) {
        entry = &plan->table[++at & plan->table_mask];
    }
    if (*entry) {
        return *entry;
    }
    cell *made = snw_arena_uninitialised(&plan->temporary, 1, sizeof *made);
    if (made) {
        made->offset = offset;
        made->rows = is_rotation ? 4 : 1;
        for (size_t lane = 0; lane < SNW_ROW; lane++) {
            made->sources[lane] = (source){.track = SINEW_NONE};
        }
        memcpy(made->values, plan->rig->rest + offset, made->rows * sizeof made->values[0]);
        *entry = plan->cells[plan->cell_count++] = made;
    }
    return made;
}

static bool add_track(planner *plan, uint32_t index) {
    const sinew_track *track = &plan->tracks[index];
    snw_location place;
    snw_rig_locate(plan->rig, track->path, track->node, track->index, &place);
    const snw_motion motion = snw_track_motion(track, place.type);
    const bool is_rotation = place.type == SINEW_VALUE_ROTATION;
    for (uint32_t c = 0; c < (is_rotation ? 1 : place.width); c++) {
        const uint32_t offset = place.offset + c * place.stride;
        cell *target = cell_at(plan, offset, is_rotation);
        if (!target) {
            return false;
        }
        const uint32_t lane = offset % SNW_ROW;
        const bool moves = motion != SNW_MOTION_NONE && (is_rotation || snw_track_component_moves(track, c));
        target->sources[lane] =
            (source){moves ? index : SINEW_NONE, c, place.type, motion == SNW_MOTION_PRECISE};
        const snw_location in_cell = {lane, SNW_ROW, target->rows, place.type};
        snw_location_write(in_cell, (float *)target->values, snw_track_value(track, 0) + c);
    }
    return true;
}

static bool collect_cells(planner *plan, uint32_t track_count) {
    const size_t pose_rows = plan->rig->pose_size / SNW_ROW;
    size_t most = 0;
    for (uint32_t i = 0; i < track_count && most < pose_rows; i++) {
        most += plan->tracks[i].width;
    }
    for (plan->table_mask = 1; plan->table_mask < 2 * most;) {
        plan->table_mask = 2 * plan->table_mask + 1;
    }
    plan->table = SNW_NEW(&plan->temporary, cell *, plan->table_mask + 1);
    plan->cells = SNW_NEW(&plan->temporary, cell *, most);
    bool added = plan->table && plan->cells;
    for (uint32_t i = 0; added && i < track_count; i++) {
        added = add_track(plan, i);
    }
    return added;
}

static sinew_interpolation mode_of(const planner *plan, const source *from) {
    return from->type == SINEW_VALUE_BOOL ? SINEW_INTERPOLATION_STEP
                                          : plan->tracks[from->track].interpolation;
}

static uint32_t *group_entry(const planner *plan, const source *from) {
    return &plan->group_of[3 * (size_t)plan->timelines[from->track] + mode_of(plan, from)];
}

static bool is_dense(const planner *plan, const cell *at) {
    const uint32_t *group = NULL;
    size_t moving = 0;
    for (const source *from = at->sources; from < at->sources + SNW_ROW; from++) {
        if (from->track == SINEW_NONE) {
            continue;
        }
        if (from->is_precise || (group && group != group_entry(plan, from))) {
            return false;
        }
        group = group_entry(plan, from);
        moving++;
    }
    return moving >= FEWEST_DENSE_LANES;
}

static snw_run_kind kind_of(const cell *at) {
    if (at->is_dense) {
        return at->rows == 4 ? SNW_DENSE_ROTATIONS : SNW_DENSE_FLOATS;
    }
    return at->rows == 4 ? SNW_LOOSE_ROTATIONS : SNW_LOOSE_FLOATS;
}

/* Calls `action` for each loose or precise lane, and once for each dense cell with its first moving lane. */
static void each_entry(planner *plan, void (*action)(planner *, const cell *, uint32_t lane)) {
    for (size_t i = 0; i < plan->cell_count; i++) {
        const cell *at = plan->cells[i];
        for (uint32_t lane = 0; lane < SNW_ROW; lane++) {
            if (at->sources[lane].track == SINEW_NONE) {
                continue;
            }
            action(plan, at, lane);
            if (at->is_dense) {
                break;
            }
        }
    }
}

static void number_group(planner *plan, const cell *at, uint32_t lane) {
    const source *from = &at->sources[lane];
    if (from->is_precise) {
        plan->layout->precise_count++;
    } else if (!*group_entry(plan, from)) {
        *group_entry(plan, from) = ++plan->layout->group_count;
    }
}

static void count_entry(planner *plan, const cell *at, uint32_t lane) {
    const source *from = &at->sources[lane];
    const sinew_track *track = &plan->tracks[from->track];
    snw_layout *layout = plan->layout;
    if (from->is_precise) {
        layout->precise[layout->precise_count++] =
            (snw_precise){track, from->type, from->component, at->offset + lane};
        return;
    }
    snw_group *group = &layout->groups[*group_entry(plan, from) - 1];
    group->mode = mode_of(plan, from);
    group->timeline.times = track->times;
    group->timeline.last_key = track->key_count - 1;
    group->counts[kind_of(at)]++;
    group->record_floats += (uint32_t)snw_run_rows(group->mode, at->rows == 4) * (at->is_dense ? SNW_ROW : 1);
}

static bool allocate_group(snw_group *group, snw_arena *arena) {
    const uint32_t keys = group->timeline.last_key + 1;
    size_t entries = 0;
    for (size_t kind = 0; kind < SNW_RUN_KINDS; kind++) {
        entries += group->counts[kind];
    }
    if (group->counts[SNW_DENSE_ROTATIONS] || group->counts[SNW_DENSE_FLOATS]) {
        /* So that no dense row lies across two cache lines. */
        group->record_floats = (uint32_t)snw_round_up(group->record_floats, SNW_ROW);
    }
    const uint64_t floats = (uint64_t)keys * group->record_floats + SNW_ROW;
    group->records = snw_arena_floats(arena, floats < SIZE_MAX / 8 ? (size_t)floats : SIZE_MAX);
    group->offsets = SNW_NEW(arena, uint32_t, entries);
    return snw_timeline_build(&group->timeline, group->timeline.times, keys, arena);
}

static void write_lane(const planner *plan, const cell *at, uint32_t lane, snw_lane_keys keys) {
    const source *from = &at->sources[lane];
    if (from->track == SINEW_NONE) {
        for (size_t row = 0; row < at->rows; row++) {
            snw_keys_write_constant(keys, row, at->values[row][lane]);
        }
    } else if (at->rows == 4) {
        snw_keys_write_cubic_rotation(keys, &plan->tracks[from->track]);
    } else {
        snw_keys_write_float(keys, &plan->tracks[from->track], from->component, from->type);
    }
}

static void write_dense(const planner *plan, const cell *at, const snw_group *group, float *run) {
    if (at->rows == 1 || group->mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        for (uint32_t lane = 0; lane < SNW_ROW; lane++) {
            write_lane(plan, at, lane, (snw_lane_keys){group, run + lane, SNW_ROW});
        }
        return;
    }
    float constants[SNW_ROW][4];
    snw_rotation_keys keys[SNW_ROW];
    for (size_t lane = 0; lane < SNW_ROW; lane++) {
        const uint32_t track = at->sources[lane].track;
        for (size_t c = 0; c < 4; c++) {
            constants[lane][c] = at->values[c][lane];
        }
        keys[lane] = track == SINEW_NONE ? (snw_rotation_keys){constants[lane], 0}
                                         : (snw_rotation_keys){plan->tracks[track].values, 4};
    }
    SNW_DISPATCH(plan->rig->simd, snw_write_rotations)(group, keys, run, SNW_ROW);
}

static void fill_entry(planner *plan, const cell *at, uint32_t lane) {
    if (at->sources[lane].is_precise) {
        return;
    }
    const uint32_t number = *group_entry(plan, &at->sources[lane]) - 1;
    const snw_group *group = &plan->layout->groups[number];
    const snw_run_kind kind = kind_of(at);
    uint32_t *offsets = (uint32_t *)group->offsets;
    float *run = (float *)group->records;
    for (size_t before = 0; before < (size_t)kind; before++) {
        const size_t lanes = (size_t)group->counts[before] * (before < SNW_LOOSE_ROTATIONS ? SNW_ROW : 1);
        offsets += group->counts[before];
        run += lanes * snw_run_rows(group->mode, before != SNW_DENSE_FLOATS);
    }
    const size_t entry = plan->filled[number].entries[kind]++;
    const size_t rows = snw_run_rows(group->mode, at->rows == 4);
    if (at->is_dense) {
        offsets[entry] = at->offset;
        write_dense(plan, at, group, run + entry * rows * SNW_ROW);
        return;
    }
    const size_t place = entry % SNW_ROW;
    const size_t left = group->counts[kind] - (entry - place);
    const size_t width = left < SNW_ROW ? left : SNW_ROW;
    offsets[entry] = at->offset + lane;
    run += (entry - place) * rows;
    if (at->rows == 1 || group->mode == SINEW_INTERPOLATION_CUBICSPLINE) {
        write_lane(plan, at, lane, (snw_lane_keys){group, run + place, width});
        return;
    }
    snw_rotation_keys *waiting = plan->filled[number].loose;
    waiting[place] = (snw_rotation_keys){plan->tracks[at->sources[lane].track].values, 4};
    if (place + 1 == width) {
        SNW_DISPATCH(plan->rig->simd, snw_write_rotations)(group, waiting, run, width);
    }
}

static bool is_lone_rotation(const snw_group *group) {
    return group->mode == SINEW_INTERPOLATION_LINEAR && group->counts[SNW_LOOSE_ROTATIONS] == 1 &&
           group->record_floats == SNW_SLERP_ROWS;
}

static void set_lone_rotations_apart(snw_layout *layout) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < layout->group_count; i++) {
        count += is_lone_rotation(&layout->groups[i]);
    }
    for (uint32_t i = layout->group_count; count >= FEWEST_DENSE_LANES && i-- > 0;) {
        const snw_group group = layout->groups[i];
        if (is_lone_rotation(&group)) {
            layout->groups[i] = layout->groups[--layout->group_count];
            layout->groups[layout->group_count] = group;
            layout->lone_count++;
        }
    }
}

static bool build_groups(planner *plan, uint32_t track_count, snw_arena *arena) {
    snw_layout *layout = plan->layout;
    plan->group_of = SNW_NEW(&plan->temporary, uint32_t, 3 * (size_t)track_count);
    if (!plan->group_of) {
        return false;
    }
    for (size_t i = 0; i < plan->cell_count; i++) {
        plan->cells[i]->is_dense = is_dense(plan, plan->cells[i]);
    }
    each_entry(plan, number_group);
    plan->filled = snw_arena_zeroed(&plan->temporary, layout->group_count, sizeof *plan->filled);
    layout->groups = SNW_NEW(arena, snw_group, layout->group_count);
    layout->precise = SNW_NEW(arena, snw_precise, layout->precise_count);
    if (!plan->filled || !layout->groups || !layout->precise) {
        return false;
    }
    layout->precise_count = 0;
    each_entry(plan, count_entry);
    for (uint32_t i = 0; i < layout->group_count; i++) {
        if (!allocate_group(&layout->groups[i], arena)) {
            return false;
        }
    }
    each_entry(plan, fill_entry);
    set_lone_rotations_apart(layout);
    return true;
}

static bool list_patches(planner *plan, snw_arena *arena) {
    snw_layout *layout = plan->layout;
    snw_patch *patches = snw_arena_uninitialised(&plan->temporary, 4 * plan->cell_count, sizeof *patches);
    for (size_t i = 0; patches && i < plan->cell_count; i++) {
        const cell *at = plan->cells[i];
        for (uint32_t row = 0; row < at->rows; row++) {
            snw_patch *patch = &patches[layout->patch_count];
            patch->offset = at->offset + row * SNW_ROW;
            bool differs = false;
            for (size_t lane = 0; lane < SNW_ROW; lane++) {
                patch->values[lane] = at->sources[lane].track == SINEW_NONE ? at->values[row][lane] : NAN;
                if (at->sources[lane].track != SINEW_NONE) {
                    snw_row_set_add(&layout->moving, patch->offset);
                }
                differs |= patch->values[lane] != plan->rig->rest[patch->offset + lane];
            }
            layout->patch_count += differs;
        }
    }
    layout->patches = patches ? SNW_COPY(arena, snw_patch, patches, layout->patch_count) : NULL;
    if (!layout->patches) {
        return false;
    }
    layout->constants = snw_hash(patches, layout->patch_count * sizeof *patches) | 1;
    if (layout->patch_count >= plan->rig->pose_size / SNW_ROW / 4) {
        layout->patched = snw_arena_floats(arena, plan->rig->pose_size);
        if (layout->patched) {
            snw_layout_patch(layout, plan->rig, layout->patched);
        }
    }
    return arena->status == SINEW_OK;
}

sinew_status snw_layout_build(const sinew_rig *rig, const sinew_track *tracks, const uint32_t *timelines,
                              uint32_t track_count, snw_arena *arena, snw_layout *layout,
                              sinew_error *error) {
    planner plan = {.rig = rig,
                    .tracks = tracks,
                    .timelines = timelines,
                    .temporary = snw_arena_make(&arena->allocator),
                    .layout = layout};
    const bool built = collect_cells(&plan, track_count) && build_groups(&plan, track_count, arena) &&
                       list_patches(&plan, arena);
    snw_arena_free(&plan.temporary);
    return built ? SINEW_OK : SNW_OUT_OF_MEMORY(error);
}
