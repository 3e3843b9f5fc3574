/* Finds the node that carries a figure, and how far a clip takes it. */
#include "review/motion/summary.h"
#include "runtime/base/error.h"

#define LEAST_TRAVEL 0.05 /* Of the model's size. Less is drift. */
#define LEAST_CLIMB 0.15
#define LEAST_TURN (10 * SNW_PI / 180)

double snw_heading_change(const snw_affine *from, const snw_affine *to) {
    const snw_vec3 x =
        snw_vec3_normalise(snw_affine_direction(to, snw_affine_inverse_direction(from, (snw_vec3){1, 0, 0})));
    const snw_vec3 z =
        snw_vec3_normalise(snw_affine_direction(to, snw_affine_inverse_direction(from, (snw_vec3){0, 0, 1})));
    return hypot(z.x - x.z, x.x + z.z) > 0.5 ? atan2(z.x - x.z, x.x + z.z) : NAN;
}

/* The offset without its height, unless that is a climb. */
static snw_vec3 counted_offset(const snw_stage *stage, const snw_root_travel *travel) {
    const snw_vec3 offset = travel->offset;
    return (snw_vec3){offset.x, fabs(offset.y) > LEAST_CLIMB * stage->size ? offset.y : 0, offset.z};
}

bool snw_is_in_place(const snw_stage *stage, const snw_root_travel *travel) {
    return snw_vec3_length(counted_offset(stage, travel)) <= LEAST_TRAVEL * stage->size;
}

/* The stage is at the clip's end. A machine's base that only swings round is not travelling. */
static snw_root_travel travel_of(const snw_stage *stage, uint32_t index) {
    const snw_stage_node *node = &stage->nodes[index];
    const snw_affine *start = &stage->poses[0][index];
    const double turn = snw_heading_change(start, &node->world);
    snw_root_travel travel = {.node = index,
                              .offset =
                                  snw_vec3_sub(snw_stage_position(stage, index), snw_affine_column(start, 3)),
                              .turn = isnan(turn) ? 0 : turn};
    const snw_vec3 counted = counted_offset(stage, &travel);
    travel.travels = !snw_is_in_place(stage, &travel) || (node->is_figure && fabs(travel.turn) > LEAST_TURN);
    const uint32_t parent = stage->model->parents[index];
    if (travel.travels) {
        travel.local_offset = parent == SINEW_NONE
                                  ? counted
                                  : snw_affine_inverse_direction(&stage->nodes[parent].world, counted);
    }
    return travel;
}

/* Of the nodes that carry most of what moves, the topmost that travels; failing that, the topmost whose
 * translation moves, is keyed, or that is driven at all. */
snw_root_travel snw_travel_between_ends(snw_stage *stage) {
    snw_stage_keep_pose(stage, stage->first, 0);
    uint32_t total = 0;
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        const snw_stage_node *node = &stage->nodes[stage->listed[i]];

        total = node->carried > total ? node->carried : total;
    }
    snw_stage_pose(stage, stage->last);
    snw_root_travel best = {.node = SINEW_NONE};
    int best_rank = 0;
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        const snw_stage_node *node = &stage->nodes[stage->listed[i]];
        const sinew_track *translation = node->tracks[SINEW_PATH_TRANSLATION];
        if (2 * (uint64_t)node->carried <= total || (!translation && !node->is_animated)) {
            continue;
        }
        const snw_root_travel travel = travel_of(stage, stage->listed[i]);
        const bool is_moved = translation && stage->track_moves[translation - stage->clip->tracks];
        const uint32_t parent = stage->model->parents[stage->listed[i]];
        const bool leads = is_moved || parent == SINEW_NONE || !stage->nodes[parent].moves;
        const int rank = travel.travels && leads && node->is_animated ? 4
                         : is_moved                                   ? 3
                         : translation                                ? 2
                                                                      : 1;
        if (rank > best_rank) {
            best = travel;
            best_rank = rank;
        }
        if (is_moved && node->box_count && node->carried == total) {
            break; /* Beneath the body's own root, an offset is a change of pose. */
        }
    }
    return best;
}

snw_affine snw_undo_travel(const snw_stage *stage, const snw_root_travel *travel, const snw_affine *start,
                           const snw_affine *now) {
    const double heading =
        fabs(remainder(travel->turn, 2 * SNW_PI)) > 0.05 ? snw_heading_change(start, now) : 0;
    double rotation[4];
    snw_quat_store(snw_quat_from_axis_angle((snw_vec3){0, 1, 0}, isnan(heading) ? 0 : -heading), rotation);
    snw_affine undo = snw_affine_from_trs((const double[]){0, 0, 0}, rotation, (const double[]){1, 1, 1});
    const snw_vec3 back =
        snw_vec3_sub(snw_affine_column(start, 3), snw_affine_point(&undo, snw_affine_column(now, 3)));
    undo.rows[0][3] = back.x;
    undo.rows[1][3] = counted_offset(stage, travel).y != 0 ? back.y : 0;
    undo.rows[2][3] = back.z;
    return undo;
}

snw_root_travel snw_follow_clip(snw_stage *stage, const double *times, size_t count, snw_box *box) {
    snw_root_travel travel = snw_travel_between_ends(stage);
    double turn = 0;
    for (size_t t = 0; t < count; t++) {
        snw_stage_pose(stage, times[t]);
        for (uint32_t i = 0; i < stage->listed_count; i++) {
            const snw_stage_node *node = &stage->nodes[stage->listed[i]];
            if (node->moves || !t) {
                snw_box_add_node(box, node, &node->world);
            }
        }
        if (travel.node != SINEW_NONE) {
            const double heading =
                snw_heading_change(&stage->poses[0][travel.node], &stage->nodes[travel.node].world);
            turn += isnan(heading) ? 0 : remainder(heading - turn, 2 * SNW_PI);
        }
    }
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        if (track->path == SINEW_PATH_WEIGHTS || track->path == SINEW_PATH_ONE_WEIGHT) {
            const snw_box mesh = snw_mesh_box(stage, track->node);
            *box = (snw_box){snw_vec3_min(box->low, mesh.low), snw_vec3_max(box->high, mesh.high)};
        }
    }
    travel.turn = turn;
    return travel;
}

sinew_status snw_find_root_travel(const snw_model *model, const sinew_clip_desc *clip, snw_arena *arena,
                                  snw_root_travel *out, sinew_error *error) {
    snw_stage stage;
    size_t count = 0;
    const double *times = snw_stage_init(&stage, model, arena) && snw_stage_set_clip(&stage, clip)
                              ? snw_stage_times(&stage, arena, &count)
                              : NULL;
    if (!times) {
        return snw_arena_failure(arena, error);
    }
    *out = snw_follow_clip(&stage, times, count, &SNW_EMPTY_BOX);
    return SINEW_OK;
}
