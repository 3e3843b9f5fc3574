/* Whether a clip ends where it starts. A skeleton that moves over the ground as a whole is travelling, which
 * is no seam. A machine's base is told from it by the rigid meshes that it carries outside any skeleton. */
#include "review/motion/names.h"
#include "review/passes/curve.h"
#include "runtime/math/affine.h"

#define SEAM_DEGREES 0.1
#define LEAST_TRAVEL 0.02 /* Of the skeleton's size. Less is drift. */

typedef struct travel_node {
    uint32_t skeleton; /* The topmost joint at or above it, or SINEW_NONE. */
    bool listed;
    bool is_body;     /* It has a rigid mesh, or vertices are weighted to it. */
    bool inside_body; /* An ancestor is such a node, so moving this one changes the pose. */
    bool carries_joint, carries_body, carries_machine;
    /* Of a skeleton, in the animation being checked: how far its outermost body nodes move. */
    uint32_t measured_in; /* That animation, plus one. */
    bool moves_apart;
    snw_vec3 offset;
} travel_node;

typedef struct snw_travel {
    travel_node *nodes;
    float *start, *end; /* World matrices. */
    double size;        /* The farthest that a node is from the top of its skeleton. */
} snw_travel;

/* Where no weights can be read, a joint that ends or branches a chain stands for the body. */
static bool has_readable_weights(const snw_reviewer *reviewer) {
    bool any = false;
    for (uint32_t mesh = 0; mesh < reviewer->review->mesh_count; mesh++) {
        if (reviewer->influences[mesh] == SINEW_NONE) {
            return false;
        }
        any |= reviewer->influences[mesh] > 0;
    }
    return any;
}

static void classify_nodes(const snw_reviewer *reviewer, travel_node *nodes, uint32_t *order) {
    static const travel_node no_parent = {.skeleton = SINEW_NONE};
    const snw_node *declared = reviewer->document.nodes;
    const bool has_weights = has_readable_weights(reviewer);
    uint32_t count = 0;
    for (uint32_t i = 0; i < reviewer->review->node_count; i++) {
        order[count] = i;
        count += declared[i].parent == SINEW_NONE;
    }
    for (uint32_t done = 0; done < count; done++) {
        const uint32_t i = order[done];
        const travel_node *parent =
            declared[i].parent == SINEW_NONE ? &no_parent : &nodes[declared[i].parent];
        const bool is_rigid = declared[i].mesh != SINEW_NONE && declared[i].skin == SINEW_NONE;
        const bool is_hips = !reviewer->is_joint[i] && parent->skeleton == SINEW_NONE &&
                             snw_names_hips(reviewer->review->node_names[i]);
        const bool is_joint = reviewer->is_joint[i] || is_hips;
        nodes[i].skeleton = parent->skeleton == SINEW_NONE && is_joint ? i : parent->skeleton;
        nodes[i].is_body =
            is_rigid || is_hips ||
            (has_weights ? reviewer->is_weighted[i] : is_joint && declared[i].children.count != 1);
        nodes[i].inside_body = !is_hips && (parent->inside_body || parent->is_body);
        nodes[i].carries_joint = is_joint;
        nodes[i].carries_body = nodes[i].is_body;
        nodes[i].carries_machine = is_rigid && nodes[i].skeleton == SINEW_NONE;
        for (uint32_t c = 0; c < declared[i].children.count; c++) {
            const uint32_t child = declared[i].children.values[c];
            if (child != SINEW_NONE && !nodes[child].listed) {
                nodes[child].listed = true;
                order[count++] = child;
            }
        }
    }
    while (count-- > 0) {
        const uint32_t parent = declared[order[count]].parent;
        if (parent != SINEW_NONE) {
            nodes[parent].carries_joint |= nodes[order[count]].carries_joint;
            nodes[parent].carries_body |= nodes[order[count]].carries_body;
            nodes[parent].carries_machine |= nodes[order[count]].carries_machine;
        }
    }
}

static snw_affine world_of(const float *rows, uint32_t node) {
    return node == SINEW_NONE ? SNW_AFFINE_IDENTITY : snw_affine_from_rows(rows + 12 * (size_t)node);
}

static snw_vec3 position_of(const float *rows, uint32_t node) {
    const snw_affine world = world_of(rows, node);
    return snw_affine_column(&world, 3);
}

static snw_vec3 offset_of(const snw_travel *travel, uint32_t node) {
    return snw_vec3_sub(position_of(travel->end, node), position_of(travel->start, node));
}

static bool covers_ground(const snw_travel *travel, uint32_t node) {
    const snw_vec3 offset = offset_of(travel, node);
    return hypot(offset.x, offset.z) > LEAST_TRAVEL * travel->size + 1e-6 * snw_vec3_length(offset);
}

static bool differ(snw_vec3 a, snw_vec3 b) {
    return snw_vec3_length(snw_vec3_sub(a, b)) > 1e-3 * snw_vec3_length(a);
}

/* False if memory ran out. */
static bool measure_travel(snw_reviewer *reviewer, uint32_t animation) {
    snw_arena *scratch = &reviewer->scratch;
    const size_t count = reviewer->review->node_count;
    if (!reviewer->travel) {
        const snw_travel made = {SNW_NEW(scratch, travel_node, count), SNW_NEW(scratch, float, 12 * count),
                                 SNW_NEW(scratch, float, 12 * count), 0};
        uint32_t *order = SNW_NEW(scratch, uint32_t, count);
        reviewer->travel = SNW_COPY(scratch, snw_travel, &made, 1);
        if (!made.nodes || !order || !reviewer->travel) {
            return false;
        }
        classify_nodes(reviewer, made.nodes, order);
    }
    snw_travel *travel = reviewer->travel;
    if (scratch->status != SINEW_OK || !snw_world_matrices(reviewer, animation, 0, travel->start) ||
        !snw_world_matrices(reviewer, animation, reviewer->review->animations[animation].last, travel->end)) {
        return false;
    }
    travel->size = 0;
    for (uint32_t i = 0; i < count; i++) {
        const travel_node *node = &travel->nodes[i];
        if (node->skeleton != SINEW_NONE) {
            travel->size =
                fmax(travel->size, snw_vec3_length(snw_vec3_sub(position_of(travel->start, i),
                                                                position_of(travel->start, node->skeleton))));
        }
        if (!node->is_body || node->inside_body || node->skeleton == SINEW_NONE) {
            continue;
        }
        travel_node *skeleton = &travel->nodes[node->skeleton];
        const snw_vec3 offset = offset_of(travel, i);
        if (skeleton->measured_in != animation + 1) {
            skeleton->measured_in = animation + 1;
            skeleton->moves_apart = false;
            skeleton->offset = offset;
        }
        skeleton->moves_apart |= differ(offset, skeleton->offset);
    }
    return true;
}

/* The part of a translation's or rotation's seam that is not travel. */
static double seam_without_travel(const snw_reviewer *reviewer, uint32_t index, const snw_curve *curve,
                                  double seam, snw_answer travels) {
    const snw_travel *travel = reviewer->travel;
    const travel_node *node = &travel->nodes[index];
    if (node->inside_body) {
        return seam;
    }
    if (curve->is_rotation) {
        /* A change of heading leaves the world's up where it was in the node's own space. */
        const snw_vec3 up = {0, 1, 0};
        const snw_affine start = world_of(travel->start, index), end = world_of(travel->end, index);
        const snw_vec3 a = snw_affine_inverse_direction(&start, up),
                       b = snw_affine_inverse_direction(&end, up);
        return fmin(seam, atan2(snw_vec3_length(snw_vec3_cross(a, b)), snw_vec3_dot(a, b)) * 180 / SNW_PI);
    }
    if (travels == SNW_YES) {
        return 0;
    }
    /* Beneath a node that carries the travel, an offset changes the pose. */
    const uint32_t above = reviewer->document.nodes[index].parent;
    const bool leads = covers_ground(travel, index) && !covers_ground(travel, above);
    const travel_node *skeleton = node->skeleton == SINEW_NONE ? NULL : &travel->nodes[node->skeleton];
    const bool moves_alone = skeleton && skeleton->measured_in &&
                             (skeleton->moves_apart ||
                              (!node->carries_body && differ(offset_of(travel, index), skeleton->offset)));
    if (!leads || moves_alone || !node->carries_joint || node->carries_machine) {
        return seam;
    }
    const float *first = snw_curve_key(curve, 0), *last = snw_curve_key(curve, curve->keys - 1);
    const snw_affine parent = world_of(travel->start, above);
    const snw_vec3 offset = snw_affine_direction(&parent, snw_vec3_sub(SNW_VEC3(last), SNW_VEC3(first)));
    return fmin(seam, seam * fabs(offset.y) / snw_vec3_length(offset));
}

void snw_check_loop(snw_reviewer *reviewer, uint32_t animation, snw_answer travels) {
    const snw_animation_info *info = &reviewer->review->animations[animation];
    bool measured = false, undecided = false;
    for (uint32_t c = 0; c < info->channel_count; c++) {
        const snw_channel *channel = &reviewer->document.animations[animation].channels[c];
        const double seam = info->channels[c].motion.seam;
        snw_curve curve;
        if (!(seam > 0) || !snw_curve_of(&reviewer->document, animation, c, &curve)) {
            continue;
        }
        const double tolerance =
            curve.is_rotation ? SEAM_DEGREES : fmax(1e-4, 1e-5 * snw_curve_size_of(&curve).magnitude);
        const bool may_travel = travels == SNW_YES
                                    ? channel->path <= SINEW_PATH_ROTATION
                                    : travels == SNW_UNKNOWN && channel->path == SINEW_PATH_TRANSLATION &&
                                          (info->playable || reviewer->review->skin_count);
        double gap = seam;
        if (seam > tolerance && may_travel) {
            measured = measured || (info->playable && measure_travel(reviewer, animation));
            undecided |= !measured;
            gap = measured ? seam_without_travel(reviewer, channel->node, &curve, seam, travels) : 0;
        }
        if (gap > tolerance) {
            const char *aside = gap > 0.999 * seam  ? ""
                                : curve.is_rotation ? ", apart from its heading"
                                                    : ", in height";
            const char *text =
                snw_format(reviewer, "the clip must loop, but %s ends %s%s from where it starts%s",
                           snw_target_label(reviewer, channel).text, SNW_FIGURE(gap),
                           curve.is_rotation ? " degrees" : "", aside);
            SNW_MEASURED(reviewer,
                         snw_add_channel_finding(reviewer, SNW_LOOP_SEAM, animation, c, "/sampler", text),
                         {"gap", gap});
        }
    }
    if (undecided) {
        snw_not_checked(reviewer,
                        snw_format(reviewer, "Whether %s travels or has a seam: sinew cannot play it.",
                                   snw_label_of("animation", animation, info->name).text));
    }
}
