/* Compares a clip's ends, from four poses in the order that a loop plays them: a frame before the end, the
 * end, the start, and a frame after it. Where one frame is missing, the three steps between them are alike.
 */
#include "review/motion/summary.h"

#define WIDEST_CLOSED_GAP 0.002 /* Of the model's size. */
#define MOST_MISMATCH 0.5       /* Between a step and the one that is expected, as a share of that. */

enum {
    BEFORE_END,
    END,
    START,
    AFTER_START,
    POSES,
    LEAST_FRAMES = 6
};

/* Sums of squares over every coordinate of every point. */
typedef struct steps {
    double expected, gap_mismatch, end_mismatch;
} steps;

static void add_coordinate(steps *sums, const double at[POSES]) {
    const double last = at[END] - at[BEFORE_END], first = at[AFTER_START] - at[START];
    const double expected = (last + first) / 2, mismatch = at[START] - at[END] - expected;
    sums->expected += expected * expected;
    sums->gap_mismatch += mismatch * mismatch;
    sums->end_mismatch += (last - expected) * (last - expected);
}

/* A node may travel with the root without being beneath it, as a foot's control does; another may stay. */
static void add_node(const snw_stage *stage, uint32_t index, const snw_affine *undo, steps *sums,
                     snw_seam *seam) {
    const snw_stage_node *node = &stage->nodes[index];
    snw_affine poses[POSES], carried[POSES];
    for (int pose = 0; pose < POSES; pose++) {
        poses[pose] = stage->poses[pose][index];
        carried[pose] = undo ? snw_affine_product(&undo[pose], &poses[pose]) : poses[pose];
    }
    const double plain_gap = snw_node_distance(node, &poses[END], &poses[START]);
    const double gap =
        undo ? snw_min(plain_gap, snw_node_distance(node, &carried[END], &carried[START])) : plain_gap;
    const snw_affine *used = gap < plain_gap ? carried : poses;
    if (gap > seam->gap) {
        seam->gap = gap;
        seam->node = index;
        seam->frame_distance = (snw_node_distance(node, &used[BEFORE_END], &used[END]) +
                                snw_node_distance(node, &used[START], &used[AFTER_START])) /
                               2;
    }
    snw_affine cubes[POSES];
    for (int pose = 0; pose < POSES; pose++) {
        cubes[pose] = snw_affine_product(&used[pose], &node->boxes[0]);
    }
    for (int i = 0; i < 12; i++) {
        double at[POSES];
        for (int pose = 0; pose < POSES; pose++) {
            at[pose] = cubes[pose].rows[i / 4][i % 4];
        }
        add_coordinate(sums, at);
    }
}

static void add_weights(const snw_stage *stage, const sinew_track *track, const double times[POSES],
                        steps *sums, snw_seam *seam) {
    uint32_t count = 0;
    const double *levers = stage->levers.of_value + snw_track_values(stage->model, track, &count);
    for (uint32_t c = 0; c < count; c++) {
        double at[POSES];
        for (int pose = 0; pose < POSES; pose++) {
            snw_track_sample(track, SINEW_VALUE_FLOAT, times[pose], c, 1, &at[pose]);
            at[pose] *= levers[c];
        }
        add_coordinate(sums, at);
        if (fabs(at[START] - at[END]) > seam->gap) {
            seam->gap = fabs(at[START] - at[END]);
            seam->node = track->node;
            seam->frame_distance = (fabs(at[END] - at[BEFORE_END]) + fabs(at[AFTER_START] - at[START])) / 2;
        }
    }
}

/* A property has no distance in the world, so only its two ends are compared. */
static bool property_closes(const snw_stage *stage, const sinew_track *track) {
    return !snw_values_differ(track, snw_track_type(stage->model, track), snw_track_value(track, 0),
                              snw_track_value(track, track->key_count - 1));
}

snw_seam snw_find_seam(snw_stage *stage, const snw_root_travel *travel) {
    const bool has_frames = stage->key_interval <= SNW_LONGEST_FRAME &&
                            stage->last - stage->first > (LEAST_FRAMES - 0.5) * stage->key_interval;
    const double frame = has_frames ? stage->key_interval : (stage->last - stage->first) / 64;
    /* A little late, so that rounding cannot put a STEP on the key before. */
    const double times[POSES] = {stage->last - 0.98 * frame, stage->last, stage->first,
                                 stage->first + 1.02 * frame};
    for (int pose = 0; pose < POSES; pose++) {
        snw_stage_keep_pose(stage, times[pose], pose);
    }
    snw_affine undo[POSES];
    for (int pose = 0; travel->travels && pose < POSES; pose++) {
        undo[pose] = snw_undo_travel(stage, travel, &stage->poses[START][travel->node],
                                     &stage->poses[pose][travel->node]);
    }
    snw_seam seam = {.node = SINEW_NONE, .closes = true};
    steps sums = {0};
    for (uint32_t i = 0; i < stage->listed_count; i++) {
        if (stage->nodes[stage->listed[i]].moves && stage->nodes[stage->listed[i]].box_count) {
            add_node(stage, stage->listed[i], travel->travels ? undo : NULL, &sums, &seam);
        }
    }
    for (uint32_t i = 0; i < stage->clip->track_count; i++) {
        const sinew_track *track = &stage->clip->tracks[i];
        if (track->path == SINEW_PATH_PROPERTY) {
            seam.closes = seam.closes && property_closes(stage, track);
        } else if (track->path > SINEW_PATH_SCALE && stage->track_moves[i]) {
            add_weights(stage, track, times, &sums, &seam);
        }
    }
    const double widest = WIDEST_CLOSED_GAP * stage->size,
                 most = MOST_MISMATCH * MOST_MISMATCH * sums.expected;
    seam.flows = sums.expected > widest * widest && sums.end_mismatch < most;
    if (seam.gap > widest) {
        seam.closes = false;
        seam.lacks_frame = has_frames && sums.gap_mismatch < most;
    } else {
        seam.node = SINEW_NONE;
    }
    return seam;
}
