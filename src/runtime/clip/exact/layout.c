/* Decides a clip's layout and fills it, in time that grows with its tracks and not with the rig. */
#include "runtime/clip/exact/layout.h"

#include "runtime/base/sort.h"

#include <math.h>
#include <string.h>

enum {
    FEWEST_LONE_ROTATIONS = 3 /* Fewer are sampled faster as ordinary groups. */
};

/* A part of the pose that some track touches: one row of floats, or the four rows of eight rotations. */
typedef struct cell {
    uint32_t offset;
    uint32_t rows;
    snw_lane *lanes[SNW_ROW]; /* NULL where the value is constant. */
    float values[4][SNW_ROW];
} cell;

typedef struct planner {
    sinew_clip *clip;
    snw_exact *exact;
    const snw_source_tracks *source;
    snw_arena *temporary;
    snw_stored_track *stored;
    snw_map cell_numbers; /* By offset. */
    cell *recent[64];     /* By row, modulo their number. It saves most look-ups. */
    cell **cells;
    size_t cell_count, cell_capacity;
    size_t *group_ends; /* In `moving`. */
    snw_lane **moving;  /* By group, and then by offset in the pose. */
} planner;

static cell *cell_at(planner *plan, uint32_t offset, bool is_rotation) {
    offset -= offset % SNW_ROW;
    cell **recent = &plan->recent[offset / SNW_ROW % SNW_COUNT_OF(plan->recent)];
    if (*recent && (*recent)->offset == offset) {
        return *recent;
    }
    const uint32_t number = snw_map_find(&plan->cell_numbers, &offset, sizeof offset);
    if (number < plan->cell_count) {
        return *recent = plan->cells[number];
    }
    cell *made = SNW_NEW(plan->temporary, cell, 1);
    plan->cells =
        snw_arena_grow(plan->temporary, plan->cells, plan->cell_count, &plan->cell_capacity, sizeof(cell *));
    if (!made || !plan->cells) {
        return NULL;
    }
    made->offset = offset;
    made->rows = is_rotation ? 4 : 1;
    memcpy(made->values, plan->clip->rig->rest + offset, made->rows * sizeof made->values[0]);
    snw_map_add(&plan->cell_numbers, plan->temporary, &made->offset, sizeof offset,
                (uint32_t)plan->cell_count);
    return *recent = plan->cells[plan->cell_count++] = made;
}

/* A later track takes a value over from an earlier one. */
static bool add_track(planner *plan, uint32_t index) {
    const sinew_track *track = &plan->source->tracks[index];
    const snw_location location = snw_track_location(plan->clip->rig, track);
    const bool is_rotation = location.type == SINEW_VALUE_ROTATION;
    const uint32_t lane_count = is_rotation ? 1 : location.width;
    const snw_motion motion = snw_track_motion(track, location.type);
    snw_lane *lanes = motion == SNW_MOTION_NONE ? NULL : SNW_NEW(plan->temporary, snw_lane, lane_count);
    plan->stored[index] = (snw_stored_track){motion, motion == SNW_MOTION_FLOAT ? lanes : NULL};
    for (uint32_t c = 0; c < lane_count; c++) {
        const uint32_t offset = location.offset + c * location.stride;
        cell *target = cell_at(plan, offset, is_rotation);
        if (!target) {
            return false;
        }
        const uint32_t lane = offset % SNW_ROW;
        target->lanes[lane] =
            lanes && (is_rotation || snw_track_component_moves(track, c)) ? &lanes[c] : NULL;
        if (target->lanes[lane]) {
            lanes[c] = (snw_lane){.track = index, .component = c, .pose_offset = offset};
        }
        snw_location_write((snw_location){lane, SNW_ROW, target->rows, location.type},
                           (float *)target->values, snw_track_value(track, 0) + c);
    }
    return plan->temporary->status == SINEW_OK;
}

static bool collect_cells(planner *plan) {
    for (uint32_t i = 0; i < plan->source->count; i++) {
        if (!add_track(plan, i)) {
            return false;
        }
    }
    uint64_t *order = SNW_NEW(plan->temporary, uint64_t, plan->cell_count);
    cell **unsorted = SNW_COPY(plan->temporary, cell *, plan->cells, plan->cell_count);
    if (!order || !unsorted) {
        return false;
    }
    for (uint32_t i = 0; i < plan->cell_count; i++) {
        order[i] = snw_sort_key(unsorted[i]->offset, i);
    }
    snw_sort(order, plan->cell_count);
    for (size_t i = 0; i < plan->cell_count; i++) {
        plan->cells[i] = unsorted[(uint32_t)order[i]];
    }
    return true;
}

static bool list_constants(planner *plan) {
    const sinew_rig *rig = plan->clip->rig;
    uint32_t *offsets = SNW_NEW(plan->temporary, uint32_t, 4 * plan->cell_count);
    float *rows = snw_arena_uninitialised(plan->temporary, 4 * plan->cell_count, SNW_ROW * sizeof *rows);
    uint32_t count = 0;
    for (size_t i = 0; rows && i < plan->cell_count; i++) {
        const cell *at = plan->cells[i];
        for (uint32_t row = 0; row < at->rows; row++) {
            float *values = rows + (size_t)count * SNW_ROW;
            offsets[count] = at->offset + row * SNW_ROW;
            bool differs = false;
            for (size_t lane = 0; lane < SNW_ROW; lane++) {
                values[lane] = at->lanes[lane] ? NAN : at->values[row][lane];
                differs |= values[lane] != rig->rest[offsets[count] + lane];
            }
            count += differs;
        }
    }
    return rows && snw_constants_build(&plan->clip->constants, rig, offsets, rows, count, &plan->clip->arena);
}

static bool copy_timelines(planner *plan) {
    snw_key_times *timelines = plan->exact->timelines =
        SNW_NEW(&plan->clip->arena, snw_key_times, plan->source->timeline_count);
    for (uint32_t i = 0; timelines && i < plan->source->count; i++) {
        const sinew_track *track = &plan->source->tracks[i];
        snw_key_times *timeline = &timelines[plan->source->timelines[i]];
        float *times =
            timeline->times ? NULL : SNW_NEW(&plan->clip->arena, float, (size_t)track->key_count + 3);
        if (times) {
            times[track->key_count] = INFINITY;
            *timeline = (snw_key_times){memcpy(times, track->times, track->key_count * sizeof *times),
                                        track->key_count};
        }
    }
    return plan->clip->arena.status == SINEW_OK;
}

static bool is_rotation(const planner *plan, const snw_lane *lane) {
    return lane->pose_offset < plan->clip->rig->translations;
}

static bool is_boolean(const planner *plan, const snw_lane *lane) {
    return lane->pose_offset >= plan->clip->rig->booleans;
}

static bool keep_precise_tracks(planner *plan) {
    snw_arena *arena = &plan->clip->arena;
    size_t track_count = 0;
    size_t lane_count = 0;
    for (uint32_t i = 0; i < plan->source->count; i++) {
        track_count += plan->stored[i].motion == SNW_MOTION_PRECISE;
        lane_count += plan->stored[i].motion == SNW_MOTION_PRECISE ? plan->source->tracks[i].width : 0;
    }
    sinew_track *copy = SNW_NEW(arena, sinew_track, track_count);
    const sinew_track **copies =
        SNW_NEW(plan->temporary, const sinew_track *, track_count ? plan->source->count : 0);
    plan->exact->precise_tracks = copy;
    plan->exact->precise = SNW_NEW(arena, snw_precise, lane_count);
    if (!copies || !plan->exact->precise) {
        return false;
    }
    for (uint32_t i = 0; track_count && i < plan->source->count; i++) {
        if (plan->stored[i].motion == SNW_MOTION_PRECISE) {
            *copy = plan->source->tracks[i];
            copy->times = plan->exact->timelines[plan->source->timelines[i]].times;
            copy->values = SNW_COPY(arena, float, copy->values, snw_track_float_count(copy));
            copies[i] = copy++;
        }
    }
    for (size_t i = 0; track_count && i < plan->cell_count * SNW_ROW; i++) {
        snw_lane **lane = &plan->cells[i / SNW_ROW]->lanes[i % SNW_ROW];
        const sinew_track *track = *lane ? copies[(*lane)->track] : NULL;
        if (track) {
            plan->exact->precise[plan->exact->precise_count++] =
                (snw_precise){track, snw_track_location(plan->clip->rig, track).type, (*lane)->component,
                              (*lane)->pose_offset};
            *lane = NULL;
        }
    }
    return arena->status == SINEW_OK;
}

static sinew_interpolation mode_of(const planner *plan, const snw_lane *lane) {
    return is_boolean(plan, lane) ? SINEW_INTERPOLATION_STEP
                                  : plan->source->tracks[lane->track].interpolation;
}

static size_t group_key(const planner *plan, const snw_lane *lane) {
    return 3 * (size_t)plan->source->timelines[lane->track] + mode_of(plan, lane);
}

/* Numbers the groups, with the lone rotations last, and sorts the lanes by group. */
static bool sort_lanes(planner *plan) {
    const size_t key_count = 3 * (size_t)plan->source->timeline_count;
    struct tally {
        uint32_t lanes, group;
        bool is_lone;
    } *tallies = SNW_NEW(plan->temporary, struct tally, key_count);
    plan->group_ends = SNW_NEW(plan->temporary, size_t, key_count);
    plan->moving = SNW_NEW(plan->temporary, snw_lane *, plan->cell_count * SNW_ROW);
    if (!tallies || !plan->moving) {
        return false;
    }
    uint32_t lone_count = 0;
    for (size_t i = 0; i < plan->cell_count * SNW_ROW; i++) {
        const snw_lane *lane = plan->cells[i / SNW_ROW]->lanes[i % SNW_ROW];
        if (lane) {
            struct tally *tally = &tallies[group_key(plan, lane)];
            lone_count -= tally->is_lone;
            tally->is_lone = !tally->lanes++ && is_rotation(plan, lane) &&
                             mode_of(plan, lane) == SINEW_INTERPOLATION_LINEAR;
            lone_count += tally->is_lone;
        }
    }
    uint32_t groups = 0;
    size_t lanes = 0;
    for (size_t i = 0; i < 2 * key_count; i++) {
        struct tally *tally = &tallies[i < key_count ? i : i - key_count];
        if (tally->lanes && tally->is_lone == (i >= key_count)) {
            plan->group_ends[groups] = lanes;
            tally->group = groups++;
            lanes += tally->lanes;
        }
    }
    plan->exact->lone_count = lone_count >= FEWEST_LONE_ROTATIONS ? lone_count : 0;
    plan->exact->group_count = groups - plan->exact->lone_count;
    for (size_t i = 0; i < plan->cell_count * SNW_ROW; i++) {
        snw_lane *lane = plan->cells[i / SNW_ROW]->lanes[i % SNW_ROW];
        if (lane) {
            lane->group = tallies[group_key(plan, lane)].group;
            plan->moving[plan->group_ends[lane->group]++] = lane;
        }
    }
    return true;
}

/* Packs the lanes into runs in order. The lanes of one row stay together, so that it is written once. */
static bool plan_runs(planner *plan, snw_group *group, snw_lane *const *lanes, size_t count) {
    snw_run *runs = SNW_NEW(plan->temporary, snw_run, count);
    snw_scatter *scatters = SNW_NEW(plan->temporary, snw_scatter, count);
    size_t scatter_count = 0;
    for (size_t first = 0, end = 0; runs && scatters && first < count; first = end) {
        const uint32_t row = lanes[first]->pose_offset / SNW_ROW;
        while (end < count && lanes[end]->pose_offset / SNW_ROW == row) {
            end++;
        }
        const snw_run_kind kind = is_rotation(plan, lanes[first]) ? SNW_RUN_ROTATIONS : SNW_RUN_FLOATS;
        if (!first || runs[group->run_count - 1].kind != kind ||
            runs[group->run_count - 1].width + (end - first) > SNW_ROW) {
            runs[group->run_count++].kind = (uint8_t)kind;
            group->rotation_run_count += kind == SNW_RUN_ROTATIONS;
        }
        snw_run *run = &runs[group->run_count - 1];
        snw_scatter *scatter = &scatters[scatter_count++];
        scatter->offset = row * SNW_ROW;
        scatter->others = snw_constants_find(&plan->clip->constants, scatter->offset);
        size_t moving = 0;
        for (size_t lane = 0; lane < SNW_ROW; lane++) {
            moving += isnan(scatter->others[lane]) != 0;
        }
        scatter->others = moving == end - first ? scatter->others : NULL;
        memset(scatter->from, -1, sizeof scatter->from);
        for (size_t i = first; i < end; i++) {
            scatter->from[lanes[i]->pose_offset % SNW_ROW] = (int8_t)run->width++;
            scatter->targets |= (uint32_t)(lanes[i]->pose_offset % SNW_ROW + 8) << 4 * (i - first);
        }
        if (end - first < SNW_ROW) {
            run->scatter_count++;
        }
        group->record_floats += (uint32_t)((end - first) * snw_run_rows(kind, group->mode));
    }
    group->runs = scatters ? SNW_COPY(&plan->clip->arena, snw_run, runs, group->run_count) : NULL;
    group->scatters = SNW_COPY(&plan->clip->arena, snw_scatter, scatters, scatter_count);
    return group->runs && group->scatters;
}

static void copy_lane(const planner *plan, const snw_group *group, snw_lane *lane) {
    const sinew_track *track = &plan->source->tracks[lane->track];
    const size_t components = is_rotation(plan, lane) ? 4 : 1;
    const size_t step = snw_track_slots(track) * track->width;
    lane->is_altered = is_boolean(plan, lane);
    for (size_t row = 0;
         row < snw_run_rows(components == 4 ? SNW_RUN_ROTATIONS : SNW_RUN_FLOATS, group->mode); row++) {
        const float *from = lane->is_altered ? snw_track_value(track, 0)
                                             : track->values + row / components * track->width +
                                                   row % components + lane->component;
        float *to = (float *)group->records + lane->record_offset + row * lane->run_width;
        for (size_t key = 0; key < track->key_count; key++) {
            to[key * group->record_floats] =
                lane->is_altered ? (float)(from[key * step] != 0) : from[key * step];
        }
    }
}

static void fill_run(const planner *plan, const snw_group *group, snw_run *run, snw_lane *const *lanes,
                     uint32_t offset) {
    const bool is_normalised =
        run->kind == SNW_RUN_ROTATIONS && group->mode != SINEW_INTERPOLATION_CUBICSPLINE;
    const float *keys[SNW_ROW];
    for (uint32_t i = 0; i < run->width; i++) {
        lanes[i]->record_offset = offset + i;
        lanes[i]->run_width = run->width;
        keys[i] = plan->source->tracks[lanes[i]->track].values;
        if (!is_normalised) {
            copy_lane(plan, group, lanes[i]);
        }
    }
    if (is_normalised) {
        const snw_rotations_written written = SNW_DISPATCH(plan->clip->rig->simd, snw_write_rotations)(
            group, keys, (float *)group->records + offset, run->width, plan->clip->rig->reproducible);
        run->kind = (uint8_t)written.kind;
        for (size_t i = 0; i < run->width; i++) {
            lanes[i]->is_altered = written.changes[i] != 0;
        }
    }
}

static bool build_group(planner *plan, snw_group *group, snw_lane *const *lanes, size_t count) {
    snw_arena *arena = &plan->clip->arena;
    const snw_key_times times = plan->exact->timelines[plan->source->timelines[lanes[0]->track]];
    group->mode = mode_of(plan, lanes[0]);
    group->first_offset = lanes[0]->pose_offset;
    if (!plan_runs(plan, group, lanes, count) ||
        !snw_timeline_build(&group->timeline, times.times, times.count, arena)) {
        return false;
    }
    const uint64_t floats = (uint64_t)times.count * group->record_floats + SNW_ROW;
    float *records =
        snw_arena_uninitialised(arena, floats < SIZE_MAX / 8 ? (size_t)floats : SIZE_MAX, sizeof(float));
    if (records) {
        memset(records + floats - SNW_ROW, 0, SNW_ROW * sizeof(float));
    }
    group->records = records;
    for (uint32_t i = 0, offset = 0; group->records && i < group->run_count; i++) {
        snw_run *run = (snw_run *)&group->runs[i];
        fill_run(plan, group, run, lanes, offset);
        lanes += run->width;
        offset += (uint32_t)(run->width * snw_run_rows(run->kind, group->mode));
    }
    return group->records != NULL;
}

bool snw_exact_encode(sinew_clip *clip, const snw_source_tracks *source, snw_arena *temporary) {
    snw_exact *exact = SNW_NEW(&clip->arena, snw_exact, 1);
    planner plan = {.clip = clip,
                    .exact = exact,
                    .source = source,
                    .temporary = temporary,
                    .stored = SNW_NEW(temporary, snw_stored_track, source->count)};
    if (!exact || !plan.stored || !collect_cells(&plan) || !copy_timelines(&plan) || !list_constants(&plan) ||
        !keep_precise_tracks(&plan) || !sort_lanes(&plan)) {
        return false;
    }
    clip->keys = exact;
    const uint32_t groups = exact->group_count + exact->lone_count;
    exact->groups = SNW_NEW(&clip->arena, snw_group, groups);
    bool built = exact->groups != NULL;
    for (size_t i = 0, first = 0; built && i < groups; first = plan.group_ends[i++]) {
        built = build_group(&plan, &exact->groups[i], plan.moving + first, plan.group_ends[i] - first);
    }
    exact->directory = built ? snw_exact_write_directory(clip, source, plan.stored, temporary) : NULL;
    return exact->directory != NULL;
}
