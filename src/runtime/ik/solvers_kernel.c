/* Each joint is solved in its parent's space, where rotating it is rigid whatever the scales above. */
#include "runtime/ik/chain_lanes.h"

/* The least difference of distances that floats can tell, as a fraction of the chain's length. */
#define ROUNDING 1e-6F

/* A chain as it stands. Its vectors are in the space of the root's parent. */
typedef struct two_bones {
    space above;  /* From the space of the root's parent to the model's. */
    space hinge;  /* From that of the middle joint's parent to that of the root's parent. */
    space end;    /* From the end's space to the model's. */
    lanes3 upper; /* From the root to the middle joint. */
    lanes3 lower; /* From there to the end, in the hinge's space. */
} two_bones;

/* `out->above` is set already. */
SNW_NOT_INLINE void read_two_bones(const characters *all, const uint32_t *joints, two_bones *out) {
    const sinew_rig *rig = all->rig;
    const lanes3 root = read_vector(all, snw_offsets_of(rig, rig->layout[joints[0]].slot).translation);
    const lanes3 middle = read_vector(all, snw_offsets_of(rig, rig->layout[joints[1]].slot).translation);
    read_chain(all, parent_of(all, joints[1]), parent_of(all, joints[0]), &out->hinge);
    read_chain(all, joints[2], parent_of(all, joints[1]), &out->end);
    out->upper = lanes3_sub(point_out_of(&out->hinge, middle), root);
    out->lower = lanes3_sub(out->end.origin, middle);
    multiply(&out->hinge, &out->end, &out->end);
    multiply(&out->above, &out->end, &out->end);
}

/* The middle joint's plane of bending, in the hinge's space. */
typedef struct plane {
    lanes3 inwards; /* Towards the root. */
    lanes3 across;
    lanes lower_length;
} plane;

/* The angle inside the middle joint: its cosine is 1 when folded, and -1 when straight. */
typedef struct angle {
    lanes sine, cosine;
} angle;

/* From the root to the end. */
SNW_INLINE lanes3 span_at(const two_bones *chain, const plane *joint, angle bend) {
    const lanes3 lower =
        lanes3_add_scaled(lanes3_scale(joint->inwards, bend.cosine), joint->across, bend.sine);
    return lanes3_add_scaled(chain->upper, vector_out_of(&chain->hinge, lower), joint->lower_length);
}

/* From 1 + cosine and 1 - cosine, which may lie outside 0 to 2. */
SNW_INLINE angle angle_from(lanes from_straight, lanes from_folded) {
    const lanes zero = lanes_splat(0), one = lanes_splat(1), two = lanes_splat(2);
    const lanes is_obtuse = lanes_less(from_straight, from_folded);
    lanes nearer = lanes_select(is_obtuse, from_straight, from_folded);
    nearer = lanes_select(lanes_less(zero, nearer), nearer, zero);
    return (angle){lanes_sqrt(lanes_mul(nearer, lanes_sub(two, nearer))),
                   lanes_select(is_obtuse, lanes_sub(nearer, one), lanes_sub(one, nearer))};
}

/* An uneven scale inside the chain stretches the lower bone as it rotates, so the law of cosines fails. */
SNW_NOT_INLINE angle bisect(const two_bones *chain, const plane *joint, lanes distance) {
    lanes too_short = lanes_splat(2), too_long = lanes_splat(0); /* As 1 + cosine. */
    angle bend = {0};
    for (int step = 0; step < 40; step++) {
        const lanes middle = lanes_mul(lanes_add(too_short, too_long), lanes_splat(0.5F));
        bend = angle_from(middle, lanes_sub(lanes_splat(2), middle));
        const lanes is_short = lanes_less(lanes3_length(span_at(chain, joint, bend)), distance);
        too_short = lanes_select(is_short, middle, too_short);
        too_long = lanes_select(is_short, too_long, middle);
    }
    return bend;
}

/* The law of cosines, on the change of the span. Near straight, the bend goes as the square root of a
 * difference of lengths, which floats would otherwise turn into jitter. */
SNW_INLINE angle find_bend(const two_bones *chain, const plane *joint, angle now, lanes3 span, lanes3 move) {
    const lanes a = lanes3_length(chain->upper);
    const lanes b =
        lanes_mul(joint->lower_length, lanes3_length(vector_out_of(&chain->hinge, joint->inwards)));
    const lanes3 target = lanes3_add(span, move);
    const lanes opening =
        lanes_div(lanes3_dot(move, lanes3_add(span, target)), lanes_mul(lanes_add(a, a), b));
    const lanes longer = lanes_add(lanes_splat(1), lanes_abs(now.cosine));
    const lanes shorter = lanes_div(lanes_mul(now.sine, now.sine), longer);
    const lanes is_obtuse = lanes_less(now.cosine, lanes_splat(0));
    const lanes distance = lanes3_length(target);
    const lanes slack = lanes_mul(lanes_add(a, b), lanes_splat(ROUNDING));
    const lanes is_beyond = lanes_less(lanes_add(lanes_add(a, b), slack), distance);
    const lanes is_within = lanes_less(lanes_add(distance, slack), lanes_abs(lanes_sub(a, b)));
    const lanes change =
        lanes_select(is_beyond, lanes_splat(4), lanes_select(is_within, lanes_splat(-4), opening));
    angle bend = angle_from(lanes_sub(lanes_select(is_obtuse, shorter, longer), change),
                            lanes_add(lanes_select(is_obtuse, longer, shorter), change));
    const lanes miss = lanes_abs(lanes_sub(lanes3_length(span_at(chain, joint, bend)), distance));
    const lanes misses = lanes_less(lanes_add(slack, slack),
                                    lanes_select(is_beyond, slack, lanes_select(is_within, slack, miss)));
    if (SNW_SELDOM(lanes_any(misses))) {
        const angle found = bisect(chain, joint, distance);
        bend = (angle){lanes_select(misses, found.sine, bend.sine),
                       lanes_select(misses, found.cosine, bend.cosine)};
    }
    return bend;
}

/* For a chain that is straight or folded: the way that needs the least roll. */
SNW_NOT_INLINE lanes3 choose_side(const two_bones *chain, lanes3 inwards, lanes3 to_target, lanes3 pole) {
    const inverse into_hinge = inverse_of(&chain->hinge);
    const lanes3 side =
        rotate(shortest_arc(to_target, direction_of(chain->upper)), perpendicular(to_target, pole));
    const lanes3 across =
        perpendicular(inwards, direction_of(vector_into(&into_hinge, lanes3_scale(side, lanes_splat(-1)))));
    return lanes3_select(is_missing(across), any_perpendicular(inwards), across);
}

/* Moves the end by `move`. With `rolls`, the chain rolls until the middle joint faces `pole`. Without, `pole`
 * only says which way a straight chain bends. */
SNW_NOT_INLINE void bend_and_swing(const characters *all, const uint32_t *joints, const two_bones *chain,
                                   lanes3 move, lanes3 pole, bool rolls, lanes weight) {
    const inverse into_above = inverse_of(&chain->above), into_hinge = inverse_of(&chain->hinge);
    const lanes is_flat = is_missing(direction_of(into_above.x));
    move = vector_into(&into_above, move);
    pole = direction_of(vector_into(&into_above, pole));
    const lanes3 span = lanes3_add(chain->upper, vector_out_of(&chain->hinge, chain->lower));
    const lanes3 to_target = direction_of(lanes3_add(span, move));
    const lanes3 lower = direction_of(chain->lower);
    plane joint = {.inwards =
                       direction_of(vector_into(&into_hinge, lanes3_scale(chain->upper, lanes_splat(-1)))),
                   .lower_length = lanes3_length(chain->lower)};
    /* With a bone of no length, the chain can only point at the target. */
    const lanes has_one_bone = is_missing(lanes3_select(is_missing(lower), lower, joint.inwards));
    joint.across = perpendicular(joint.inwards, lower);
    if (lanes_any(is_missing(joint.across))) {
        joint.across = lanes3_select(is_missing(joint.across),
                                     choose_side(chain, joint.inwards, to_target, pole), joint.across);
    }
    /* The sine stays above 0, so that part of a half turn, from straight to folded, goes the knee's way. */
    const angle now = {lanes_max(lanes3_dot(lower, joint.across), lanes_splat(1e-12F)),
                       lanes3_dot(lower, joint.inwards)};
    const angle bend = find_bend(chain, &joint, now, span, move);
    const lanes4 opening = rotation_about(lanes3_cross(joint.inwards, joint.across),
                                          lanes_fms(bend.sine, now.cosine, lanes_mul(bend.cosine, now.sine)),
                                          lanes_fma(bend.cosine, now.cosine, lanes_mul(bend.sine, now.sine)));
    const lanes3 to_end = direction_of(lanes3_select(has_one_bone, span, span_at(chain, &joint, bend)));
    /* Taken from the hinge, the knee's side is known for a straight chain too, so the roll does not jump. */
    const lanes3 knee = direction_of(
        lanes3_cross(to_end, lanes3_cross(chain->upper, vector_out_of(&chain->hinge, joint.across))));
    const lanes4 swing = rolls ? align(to_end, to_target, lanes3_select(has_one_bone, pole, knee), pole)
                               : shortest_arc(to_end, to_target);
    rotate_node(all, joints[1], unless(is_flat, unless(has_one_bone, opening)), weight);
    rotate_node(all, joints[0], unless(is_flat, swing), weight);
}

/* Gives the end the model-space orientation that it had, times `tilt`. */
SNW_NOT_INLINE void orient_end(const characters *all, const uint32_t *joints, const two_bones *chain,
                               lanes4 tilt) {
    space parent = chain->above, own;
    go_down(all, parent_of(all, joints[0]), parent_of(all, joints[2]), &parent);
    read_local(all, joints[2], &own);
    const inverse into = inverse_of(&parent);
    const lanes3 x = direction_of(vector_into(&into, rotate(tilt, chain->end.x)));
    const lanes3 y = direction_of(vector_into(&into, rotate(tilt, chain->end.y)));
    rotate_node(all, joints[2], align(direction_of(own.x), x, direction_of(own.y), y), lanes_splat(1));
}

void SNW_KERNEL(snw_solve_two_bone)(const snw_ik_batch *batch, const uint32_t *joints, bool keeps_end) {
    for (size_t first = 0; first < batch->count; first += LANES) {
        const characters all = characters_from(batch, first);
        const goal wanted = read_goal(&all, 0);
        two_bones chain;
        read_chain(&all, parent_of(&all, joints[0]), SINEW_NONE, &chain.above);
        read_two_bones(&all, joints, &chain);
        bend_and_swing(&all, joints, &chain, lanes3_sub(wanted.position, chain.end.origin), wanted.direction,
                       true, all.weight);
        if (keeps_end) {
            const lanes zero = lanes_splat(0);
            orient_end(&all, joints, &chain, (lanes4){zero, zero, zero, lanes_splat(1)});
        }
    }
}

/* What a foot finds below it. */
typedef struct footing {
    lanes height;
    lanes4 tilt;
} footing;

SNW_INLINE footing find_footing(const characters *all, size_t leg, lanes3 ankle) {
    const goal ground = read_goal(all, leg);
    const lanes3 up = lanes3_splat(0, 1, 0);
    const lanes3 normal = lanes3_select(is_missing(ground.direction), up, ground.direction);
    const lanes3 to_ground = lanes3_sub(ground.position, (lanes3){ankle.x, lanes_splat(0), ankle.z});
    return (footing){
        lanes_mul(all->weight, lanes_div(lanes3_dot(normal, to_ground), normal.y)),
        shortest_arc(up, direction_of(lanes3_add_scaled(up, lanes3_sub(normal, up), all->weight)))};
}

/* Clips are made on level ground, at a height of 0. This moves each foot up or down by the real ground's
 * height below it, and tilts it by the slope. The pelvis goes with the lowest foot, so no leg has to stretch.
 */
void SNW_KERNEL(snw_solve_ground)(const snw_ik_batch *batch, const uint32_t *joints, size_t leg_count) {
    for (size_t first = 0; first < batch->count; first += LANES) {
        const characters all = characters_from(batch, first);
        const lanes zero = lanes_splat(0);
        space above, local, pelvis;
        read_chain(&all, parent_of(&all, joints[0]), SINEW_NONE, &above);
        read_local(&all, joints[0], &local);
        multiply(&above, &local, &pelvis);
        two_bones legs[2]; /* The first two are kept. Any more are read again below. */
        footing feet[SNW_MOST_LEGS];
        lanes lowest = zero;
        for (size_t leg = leg_count; leg-- > 0;) {
            legs[leg % 2].above = pelvis;
            go_down(&all, joints[0], parent_of(&all, joints[3 * leg + 1]), &legs[leg % 2].above);
            read_two_bones(&all, joints + 3 * leg + 1, &legs[leg % 2]);
            feet[leg] = find_footing(&all, leg, legs[leg % 2].end.origin);
            lowest = leg + 1 == leg_count
                         ? feet[leg].height
                         : lanes_select(lanes_less(feet[leg].height, lowest), feet[leg].height, lowest);
        }
        for (size_t leg = 0; leg < leg_count; leg++) {
            two_bones *chain = &legs[leg % 2];
            if (leg >= 2) {
                chain->above = pelvis;
                go_down(&all, joints[0], parent_of(&all, joints[3 * leg + 1]), &chain->above);
                read_two_bones(&all, joints + 3 * leg + 1, chain);
            }
            const lanes3 move = {zero, lanes_sub(feet[leg].height, lowest), zero};
            bend_and_swing(&all, joints + 3 * leg + 1, chain, move, lanes3_splat(0, 0, 1), false,
                           lanes_splat(1));
            orient_end(&all, joints + 3 * leg + 1, chain, feet[leg].tilt);
        }
        const sinew_rig *rig = all.rig;
        const size_t offset = snw_offsets_of(rig, rig->layout[joints[0]].slot).translation;
        const inverse into = inverse_of(&above);
        const lanes3 moved =
            lanes3_add(read_vector(&all, offset), vector_into(&into, (lanes3){zero, lowest, zero}));
        write_values(&all, offset, (lanes4){moved.x, moved.y, moved.z, zero}, 3);
    }
}

void SNW_KERNEL(snw_solve_aim)(const snw_ik_batch *batch, const snw_aiming *joints, size_t count) {
    for (size_t first = 0; first < batch->count; first += LANES) {
        const characters all = characters_from(batch, first);
        const goal wanted = read_goal(&all, 0);
        space parent, own;
        read_chain(&all, parent_of(&all, joints->node), SINEW_NONE, &parent);
        for (size_t i = 0; i < count; i++) {
            const snw_aiming *aim = &joints[i];
            go_down(&all, parent_of(&all, joints[i - (i > 0)].node), parent_of(&all, aim->node), &parent);
            read_local(&all, aim->node, &own);
            const inverse into = inverse_of(&parent);
            const lanes3 forward =
                lanes3_splat(aim->forward_axis[0], aim->forward_axis[1], aim->forward_axis[2]);
            const lanes3 up = lanes3_splat(aim->up_axis[0], aim->up_axis[1], aim->up_axis[2]);
            const lanes3 to_target = lanes3_sub(wanted.position, point_out_of(&parent, own.origin));
            const lanes4 change = align(
                direction_of(vector_out_of(&own, forward)), direction_of(vector_into(&into, to_target)),
                direction_of(vector_out_of(&own, up)), direction_of(vector_into(&into, wanted.direction)));
            /* A share of the rotation that is left, so that every joint takes weight / count of the whole. */
            const lanes left = lanes_fnma(all.weight, lanes_splat((float)i), lanes_splat((float)count));
            rotate_node(&all, aim->node, change, lanes_div(all.weight, left));
        }
    }
}
