/* Checks what a profile asks of a clip's motion. All of it is evaluated from the file, in world space. */
#include "review/motion/summary.h"
#include "review/passes/passes.h"

#define DEGREES (180 / SNW_PI)
#define ANGLE_TOLERANCE 0.01

enum {
    PARTS = 8 /* Of the span between two keys, to find what a curve does there. */
};

typedef struct clip_check {
    snw_reviewer *reviewer;
    snw_stage *stage;
    uint32_t animation;
    const snw_clip_rule *rule;
    snw_arena arena;
    const double *times;
    size_t time_count;
    double tolerance;
} clip_check;

static snw_review_finding *report(const clip_check *check, snw_rule_id rule, uint32_t node,
                                  const char *message) {
    snw_review_finding *finding =
        snw_add_finding(check->reviewer, rule,
                        snw_format(check->reviewer, "/animations/%" PRIu32, check->animation), message);
    if (finding) {
        finding->shown.node = node;
    }
    return finding;
}

static size_t fine_count(const clip_check *check) {
    return (check->time_count - 1) * PARTS + 1;
}

static double fine_time(const clip_check *check, size_t index) {
    const double *from = &check->times[index / PARTS];
    return index % PARTS ? *from + (from[1] - *from) * (double)(index % PARTS) / PARTS : *from;
}

static const char *say_point(snw_reviewer *reviewer, snw_vec3 point) {
    return snw_format(reviewer, "(%s, %s, %s)", SNW_FIGURE(point.x), SNW_FIGURE(point.y),
                      SNW_FIGURE(point.z));
}

static void check_length(clip_check *check, const snw_requirement *asked, uint32_t node) {
    const double length = check->stage->last;
    if (length < asked->least * (1 - 1e-6) || length > asked->most * (1 + 1e-6)) {
        const char *text =
            snw_format(check->reviewer, "the last key is at %s s, and the profile asks for %s to %s s",
                       SNW_FIGURE(length), SNW_FIGURE(asked->least), SNW_FIGURE(asked->most));
        SNW_MEASURED(check->reviewer, report(check, SNW_CLIP_LENGTH_OUT_OF_RANGE, node, text),
                     {"length", length});
    }
}

static void check_position(clip_check *check, const snw_requirement *asked, uint32_t node) {
    snw_reviewer *reviewer = check->reviewer;
    const double seconds = isinf(asked->seconds) ? check->stage->last : asked->seconds;
    snw_stage_pose(check->stage, seconds);
    const snw_vec3 position = snw_stage_position(check->stage, node);
    const double distance = snw_vec3_length(snw_vec3_sub(position, SNW_VEC3(asked->position)));
    if (distance > check->tolerance) {
        const char *text = snw_format(reviewer, "at %s s, %s is at %s, which is %s from the profile's %s",
                                      SNW_FIGURE(seconds), snw_node_label(reviewer, node).text,
                                      say_point(reviewer, position), SNW_FIGURE(distance),
                                      say_point(reviewer, SNW_VEC3(asked->position)));
        SNW_MEASURED(reviewer, report(check, SNW_NODE_OFF_POSITION, node, text), {"distance", distance},
                     {"time", seconds}, {"limit", check->tolerance});
    }
}

/* The rotation from rest about one of the node's own axes, or in all for SINEW_NONE. About an axis it goes on
 * from `previous`, so that it can pass half a turn. */
static double angle_at(const clip_check *check, uint32_t node, uint32_t axis, double seconds,
                       double previous) {
    const double *rest = snw_rest_value(check->stage->model, node, SINEW_PATH_ROTATION);
    double rotation[4];
    snw_stage_sample(check->stage, node, SINEW_PATH_ROTATION, seconds, rotation);
    if (axis == SINEW_NONE) {
        return DEGREES * snw_quat_angle_between(rest, rotation);
    }
    snw_quat_store(snw_quat_product(snw_quat_conjugate(SNW_QUAT(rest)), SNW_QUAT(rotation)), rotation);
    return previous + remainder(DEGREES * 2 * atan2(rotation[axis], rotation[3]) - previous, 360);
}

static void check_range(clip_check *check, const snw_requirement *asked, uint32_t node) {
    static const char *const axes[] = {" about X", " about Y", " about Z"};
    double angle = (asked->least + asked->most) / 2, excess = ANGLE_TOLERANCE, worst = NAN, seconds = 0;
    angle = asked->most - asked->least < 360 ? angle : 0;
    for (size_t i = 0; i < fine_count(check); i++) {
        angle = angle_at(check, node, asked->axis, fine_time(check, i), angle);
        if (fmax(asked->least - angle, angle - asked->most) > excess) {
            excess = fmax(asked->least - angle, angle - asked->most);
            worst = angle;
            seconds = fine_time(check, i);
        }
    }
    if (!isnan(worst)) {
        const char *text = snw_format(
            check->reviewer, "at %s s, %s is rotated %s degrees%s from rest, and the profile allows %s to %s",
            SNW_FIGURE(seconds), snw_node_label(check->reviewer, node).text, SNW_FIGURE(worst),
            asked->axis == SINEW_NONE ? "" : axes[asked->axis], SNW_FIGURE(asked->least),
            SNW_FIGURE(asked->most));
        SNW_MEASURED(check->reviewer, report(check, SNW_JOINT_OUT_OF_RANGE, node, text), {"angle", worst},
                     {"time", seconds});
    }
}

static void check_top_speed(clip_check *check, const snw_requirement *asked, uint32_t node, bool is_angular) {
    double now[4] = {0}, before[4], fastest = 0, seconds = 0;
    for (size_t i = 0; i < fine_count(check); i++) {
        memcpy(before, now, sizeof now);
        if (is_angular) {
            snw_stage_sample(check->stage, node, SINEW_PATH_ROTATION, fine_time(check, i), now);
        } else {
            snw_stage_pose(check->stage, fine_time(check, i));
            snw_vec3_store(snw_stage_position(check->stage, node), now);
        }
        const double step = is_angular ? DEGREES * snw_quat_angle_between(before, now)
                                       : snw_vec3_length(snw_vec3_sub(SNW_VEC3(now), SNW_VEC3(before)));
        const double speed = i ? step / (fine_time(check, i) - fine_time(check, i - 1)) : 0;
        if (speed > fastest * (1 + 1e-6)) {
            fastest = speed;
            seconds = fine_time(check, i);
        }
    }
    if (fastest > asked->most * (1 + 1e-5)) {
        const char *text = snw_format(
            check->reviewer,
            "evaluated from the file, %s reaches %s %s a second at %s s, and the profile allows %s",
            snw_node_label(check->reviewer, node).text, SNW_FIGURE(fastest), is_angular ? "degrees" : "units",
            SNW_FIGURE(seconds), SNW_FIGURE(asked->most));
        SNW_MEASURED(check->reviewer, report(check, SNW_SPEED_EXCEEDED, node, text), {"speed", fastest},
                     {"time", seconds}, {"limit", asked->most});
    }
}

static void check_speed(clip_check *check, const snw_requirement *asked, uint32_t node) {
    check_top_speed(check, asked, node, false);
}

static void check_angular_speed(clip_check *check, const snw_requirement *asked, uint32_t node) {
    check_top_speed(check, asked, node, true);
}

static void check_floor(clip_check *check, const snw_requirement *asked, uint32_t node) {
    (void)node;
    const snw_lowest lowest = snw_find_lowest(check->stage, check->times, check->time_count,
                                              asked->least - check->tolerance, &check->arena);
    if (lowest.node != SINEW_NONE) {
        const char *text =
            snw_format(check->reviewer, "at %s s, %s takes the model %s below the floor at %s",
                       SNW_FIGURE(lowest.seconds), snw_node_label(check->reviewer, lowest.node).text,
                       SNW_FIGURE(asked->least - lowest.height), SNW_FIGURE(asked->least));
        SNW_MEASURED(check->reviewer, report(check, SNW_BELOW_FLOOR, lowest.node, text),
                     {"depth", asked->least - lowest.height}, {"time", lowest.seconds});
    }
}

/* In a clip that plays in place, the ground moves steadily under the foot, at the foot's mean velocity. */
static snw_vec3 ground_velocity(const clip_check *check, const snw_vec3 *path, double planted_below) {
    snw_vec3 offset = {0};
    double seconds = 0;
    for (size_t i = 1; check->rule->flags[SNW_CLIP_IN_PLACE] == SNW_YES && i < check->time_count; i++) {
        if (path[i - 1].y <= planted_below && path[i].y <= planted_below) {
            offset = snw_vec3_add(offset, snw_vec3_sub(path[i], path[i - 1]));
            seconds += check->times[i] - check->times[i - 1];
        }
    }
    return snw_vec3_scale(offset, seconds > 0 ? 1 / seconds : 0);
}

/* A foot is planted while it is within the tolerance of its lowest. */
static void check_slide(clip_check *check, const snw_requirement *asked, uint32_t node) {
    snw_vec3 *path = SNW_NEW(&check->arena, snw_vec3, check->time_count);
    if (!path) {
        return;
    }
    double planted_below = INFINITY, farthest = 0, seconds = 0;
    for (size_t i = 0; i < check->time_count; i++) {
        snw_stage_pose(check->stage, check->times[i]);
        path[i] = snw_stage_position(check->stage, node);
        planted_below = fmin(planted_below, path[i].y + check->tolerance);
    }
    const snw_vec3 ground = ground_velocity(check, path, planted_below);
    for (size_t i = 0, landing = 0; i < check->time_count; i++) {
        if (path[i].y > planted_below) {
            landing = i + 1;
            continue;
        }
        const snw_vec3 slide = snw_vec3_sub(snw_vec3_sub(path[i], path[landing]),
                                            snw_vec3_scale(ground, check->times[i] - check->times[landing]));
        if (hypot(slide.x, slide.z) > farthest) {
            farthest = hypot(slide.x, slide.z);
            seconds = check->times[i];
        }
    }
    if (farthest > asked->most + 1e-6 * check->stage->size) {
        const char *text = snw_format(
            check->reviewer, "by %s s, %s has slid %s while it is planted, and the profile allows %s",
            SNW_FIGURE(seconds), snw_node_label(check->reviewer, node).text, SNW_FIGURE(farthest),
            SNW_FIGURE(asked->most));
        SNW_MEASURED(check->reviewer, report(check, SNW_FOOT_SLIDES, node, text), {"distance", farthest},
                     {"time", seconds}, {"limit", asked->most});
    }
}

/* The last pose of each node, moved back by the root's travel if that brings it nearer to `next`'s first. */
static void check_join(clip_check *check, const snw_requirement *asked, uint32_t node) {
    snw_reviewer *reviewer = check->reviewer;
    snw_stage *stage = check->stage;
    const uint32_t named = sinew_asset_find_animation(reviewer->asset, asked->name);
    const uint32_t next =
        named != SINEW_NONE ? named : snw_parse_index(asked->name, reviewer->review->animation_count);
    if (next == SINEW_NONE) {
        report(check, SNW_ANIMATION_MISSING, node,
               snw_format(reviewer, "the file has no clip \"%s\" to follow this one", asked->name));
        return;
    }
    const snw_label label = snw_label_of("animation", next, reviewer->review->animations[next].name);
    const snw_root_travel travel = snw_travel_between_ends(stage);
    const snw_affine undo = travel.travels ? snw_undo_travel(stage, &travel, &stage->poses[0][travel.node],
                                                             &stage->nodes[travel.node].world)
                                           : SNW_AFFINE_IDENTITY;
    const double seconds = stage->last;
    for (uint32_t i = 0; i < stage->model->node_count; i++) {
        stage->poses[1][i] = stage->nodes[i].world;
    }
    if (!snw_stage_animation(reviewer, next)) {
        snw_not_checked(reviewer, snw_format(reviewer, "Whether a clip ends where %s starts.", label.text));
        return;
    }
    double widest = check->tolerance;
    for (uint32_t i = 0; i < stage->model->node_count; i++) {
        const snw_stage_node *start = &stage->nodes[i];
        const snw_affine carried = snw_affine_product(&undo, &stage->poses[1][i]);
        const double gap = fmin(snw_node_distance(start, &start->world, &stage->poses[1][i]),
                                snw_node_distance(start, &start->world, &carried));
        if (start->box_count && gap > widest) {
            widest = gap;
            node = i;
        }
    }
    if (node != SINEW_NONE) {
        const char *text = snw_format(reviewer, "%s ends %s from where it starts in %s",
                                      snw_node_label(reviewer, node).text, SNW_FIGURE(widest), label.text);
        SNW_MEASURED(reviewer, report(check, SNW_CLIPS_DO_NOT_JOIN, node, text), {"gap", widest},
                     {"time", seconds}, {"limit", check->tolerance});
    }
}

static void check_in_place(const clip_check *check) {
    const snw_answer asked = check->rule->flags[SNW_CLIP_IN_PLACE];
    const snw_clip_summary *summary = &check->reviewer->review->animations[check->animation].summary;
    if (asked != SNW_UNKNOWN && summary->is_known && (asked == SNW_YES) != summary->in_place) {
        const double distance = snw_vec3_length(SNW_VEC3(summary->travel));
        const char *text = snw_format(
            check->reviewer, "the clip must %s, but %s ends %s from where it starts",
            asked == SNW_YES ? "play in place" : "travel",
            summary->root == SINEW_NONE ? "its root" : snw_node_label(check->reviewer, summary->root).text,
            SNW_FIGURE(distance));
        SNW_MEASURED(check->reviewer, report(check, SNW_CLIP_TRAVEL_MISMATCH, summary->root, text),
                     {"distance", distance});
    }
}

static void check_requirement(clip_check *check, snw_requirement_kind kind, const snw_requirement *asked) {
    static void (*const checks[SNW_REQUIREMENT_KINDS])(clip_check *, const snw_requirement *, uint32_t) = {
        check_length,        check_position, check_range, check_speed,
        check_angular_speed, check_slide,    check_floor, check_join};
    uint32_t node = SINEW_NONE;
    if (asked->name && kind != SNW_REQUIRES_JOIN) {
        node = sinew_rig_find_node(check->stage->model->rig, asked->name);
        node = node != SINEW_NONE ? node : snw_parse_index(asked->name, check->stage->model->node_count);
        if (node == SINEW_NONE) {
            report(check, SNW_RECEIVER_NODE_MISSING, node,
                   snw_format(check->reviewer, "the file has no node \"%s\"", asked->name));
            return;
        }
    }
    checks[kind](check, asked, node);
}

void snw_check_requirements(snw_reviewer *reviewer, uint32_t animation, const snw_clip_rule *rule) {
    if (!snw_has_requirements(rule)) {
        return;
    }
    if (!snw_stage_animation(reviewer, animation)) {
        snw_not_checked(
            reviewer,
            snw_format(
                reviewer, "What the profile asks of the motion of %s: it was not evaluated.",
                snw_label_of("animation", animation, reviewer->review->animations[animation].name).text));
        return;
    }
    snw_stage *stage = reviewer->stage;
    clip_check check = {reviewer, stage, animation, rule,
                        .arena = snw_arena_make(&reviewer->scratch.allocator)};
    check.tolerance = rule->has_tolerance ? rule->tolerance : SNW_DEFAULT_TOLERANCE * stage->size;
    check.times = snw_stage_times(stage, &check.arena, &check.time_count);
    check_in_place(&check);
    for (snw_requirement_kind kind = 0; check.times && kind < SNW_REQUIREMENT_KINDS; kind++) {
        for (size_t i = 0; i < rule->requirements[kind].count; i++) {
            check_requirement(&check, kind, &rule->requirements[kind].items[i]);
        }
    }
    if (check.arena.status != SINEW_OK) {
        reviewer->scratch.status = check.arena.status;
    }
    snw_arena_free(&check.arena);
}
