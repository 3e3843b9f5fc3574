/* Reduces the model to the nodes whose transforms the clip moves. Each carries the points of the nodes that
 * are fixed to it, so an estimate costs the same however many of those there are. */
#include "offline/compress/plan.h"

/* The angle of a camera or a light counts as a distance. Points this far along each axis move at least that.
 */
#define AIM_REACH 1.25

/* Where a node stands on the joint that carries it. */
typedef struct placement {
    snw_joint *joint;
    snw_affine offset;
    snw_channel *rotation; /* The nearest that moves, if a rotation below can undo its error. */
    snw_quat link;         /* From there. */
} placement;

static void add_point(snw_arena *arena, snw_joint *joint, snw_vec3 point) {
    snw_vec3 *points =
        snw_arena_grow(arena, joint->points, joint->point_count, &joint->point_capacity, sizeof point);
    if (points) {
        joint->points = points;
        points[joint->point_count++] = point;
        joint->reach = snw_max(joint->reach, snw_vec3_length(point));
    }
}

static void add_points(const snw_plan *plan, uint32_t node, const placement *at) {
    const snw_vec3 origin = snw_affine_column(&at->offset, 3);
    add_point(plan->arena, at->joint, origin);
    for (const snw_vertex_box *box = plan->model->moved_boxes[node]; box; box = box->next_moved) {
        const snw_affine bind = box->bind ? snw_affine_product(&at->offset, box->bind) : at->offset;
        for (int corner = 0; corner < 8; corner++) {
            add_point(plan->arena, at->joint,
                      snw_affine_point(&bind, snw_box_corner(box->low, box->high, corner)));
        }
    }
    const bool aims = sinew_asset_attachment(plan->model->asset, node)->aims && at->joint->scale > 0;
    for (size_t i = 0; aims && i < 6; i++) {
        double axis[3] = {0};
        axis[i / 2] = (i % 2 ? AIM_REACH : -AIM_REACH) / at->joint->scale;
        add_point(plan->arena, at->joint, snw_vec3_add(origin, SNW_VEC3(axis)));
    }
}

/* Fills in the joint's values and channels. Returns how many of those move, or -1 if no track drives them. */
static int read_transform(const snw_plan *plan, snw_joint *joint) {
    static const size_t starts[] = {SNW_TRANSLATION_AT, SNW_ROTATION_AT, SNW_SCALE_AT, SNW_TRANSFORM_VALUES};
    int moving = 0;
    bool is_driven = false;
    for (size_t path = 0; path < 3; path++) {
        const size_t value = plan->model->first_value[joint->node] + path;
        snw_channel *first = plan->by_value[value];
        is_driven = is_driven || first;
        for (size_t c = 0; c < starts[path + 1] - starts[path]; c++) {
            const bool is_rotation = path == SINEW_PATH_ROTATION;
            snw_channel *channel = first && !is_rotation ? first + c : first;
            joint->values[starts[path] + c] =
                channel ? channel->constant[is_rotation ? c : 0] : plan->model->rest[value].constant[c];
            if (channel && channel->moves && !(is_rotation && c)) {
                joint->channels[starts[path] + c] = channel;
                moving++;
            }
        }
    }
    return is_driven ? moving : -1;
}

/* Only then does a rotation above the node act as one below it would. */
static bool scales_evenly(const snw_joint *joint) {
    const double *scale = joint->values + SNW_SCALE_AT;
    snw_channel *const *channels = joint->channels + SNW_SCALE_AT;
    return !channels[0] && !channels[1] && !channels[2] &&
           fabs(scale[0] - scale[1]) + fabs(scale[0] - scale[2]) < 0.01 * fabs(scale[0]);
}

static void chain_rotation(const snw_plan *plan, const snw_joint *joint, placement *at) {
    snw_channel *rotation = joint->channels[SNW_ROTATION_AT];
    if (!rotation) {
        at->link = snw_quat_product(at->link, SNW_QUAT(joint->values + SNW_ROTATION_AT));
        return;
    }
    /* A STEP key must hold its value, whatever happens above it. */
    snw_channel *above = at->rotation;
    if (above && above->timeline == rotation->timeline && !rotation->timeline->is_step) {
        above->errors = above->errors ? above->errors
                                      : SNW_NEW(plan->arena, float, 3 * (size_t)above->timeline->key_count);
        rotation->above = above;
        rotation->link = at->link;
    }
    at->rotation = rotation;
    at->link = SNW_QUAT_IDENTITY;
}

static void place_node(snw_plan *plan, uint32_t node, placement *at) {
    snw_joint joint = {.parent = at->joint, .node = node, .offset = at->offset};
    const int moving = read_transform(plan, &joint);
    const float *matrix = moving < 0 ? sinew_rig_node(plan->model->rig, node)->matrix : NULL;
    chain_rotation(plan, &joint, at);
    at->rotation = scales_evenly(&joint) ? at->rotation : NULL;
    if (moving > 0) {
        joint.scale = plan->levers->extents[node].scale;
        joint.has_offset = plan->model->parents[node] != (joint.parent ? joint.parent->node : SINEW_NONE);
        at->joint = &plan->joints[plan->joint_count++];
        *at->joint = joint;
        at->offset = SNW_AFFINE_IDENTITY;
    } else {
        const snw_affine local = matrix ? snw_affine_from_columns(matrix)
                                        : snw_affine_from_trs(joint.values, joint.values + SNW_ROTATION_AT,
                                                              joint.values + SNW_SCALE_AT);
        at->offset = snw_affine_product(&at->offset, &local);
    }
    if (at->joint) {
        add_points(plan, node, at);
    }
}

/* An error in a rotation reaches no farther than the joints that undo it. */
static void extend_reach(const snw_plan *plan, const snw_joint *joint) {
    const snw_channel *rotation = joint->channels[SNW_ROTATION_AT];
    const double *sizes = plan->levers->sizes + plan->model->first_value[joint->node];
    const double beyond = rotation && rotation->above ? 0 : sizes[SINEW_PATH_SCALE] * joint->reach;
    const double reach = snw_vec3_length(snw_affine_column(&joint->offset, 3)) +
                         snw_affine_max_scale(&joint->offset) * (sizes[SINEW_PATH_TRANSLATION] + beyond);
    joint->parent->reach = snw_max(joint->parent->reach, reach);
}

bool snw_plan_joints(snw_plan *plan) {
    const snw_model *model = plan->model;
    placement *placements = SNW_NEW(plan->arena, placement, model->node_count);
    plan->joints = SNW_NEW(plan->arena, snw_joint, plan->levers->node_count);
    if (!placements || !plan->joints) {
        return false;
    }
    for (uint32_t i = 0; i < model->node_count; i++) {
        const uint32_t node = model->order[i];
        placements[node] = model->parents[node] == SINEW_NONE
                               ? (placement){.offset = SNW_AFFINE_IDENTITY, .link = SNW_QUAT_IDENTITY}
                               : placements[model->parents[node]];
        place_node(plan, node, &placements[node]);
    }
    for (size_t i = plan->joint_count; i-- > 0;) {
        if (plan->joints[i].parent) {
            extend_reach(plan, &plan->joints[i]);
        }
    }
    return plan->arena->status == SINEW_OK;
}
