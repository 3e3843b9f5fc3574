/* A local rotation means the same on two rigs only if their bones lie along the same local axes. Where they
 * do not, the receiver's rest pose is swung onto the source's, bone by bone. Each joint's frame then differs
 * from its partner's by a constant rotation, so each key and tangent changes by a linear map, and the curves
 * between the keys stay exact. */
#include "runtime/clip/rest_correction.h"

#include "runtime/base/error.h"
#include "runtime/base/values.h"
#include "runtime/clip/track.h"
#include "runtime/math/rotations.h"
#include "runtime/pose/pose.h"

#define SAME_ANGLE (1 * SNW_DEGREE)
#define SAME_AXIS (5 * SNW_DEGREE) /* Proportions alone make rigs differ by this much. */
#define SAME_UNITS 5.0
#define OTHER_AXES (45 * SNW_DEGREE) /* Conventions differ by more, and modelled poses by less. */

enum {
    FROM,
    TO
};

typedef struct rest_node {
    snw_trs local;
    snw_frame world, parent_world;
    snw_quat modelled; /* Its local rotation in a skin's bind pose if it `is_bound`, or else at rest. */
    bool is_bound;
    uint32_t partner;
    uint32_t above;  /* The nearest ancestor that has a partner. */
    snw_vec3 origin; /* Of its tree. */
    /* The rest is for the receiver's nodes. */
    uint32_t child_count, child; /* Of those that have it `above` them. */
    bool matters;                /* The clip drives it, or a node below it. */
    bool is_rotated, slides;
    snw_quat swing; /* In model space, from its rest rotation to the one that matches the source's. */
} rest_node;

typedef struct correction {
    const sinew_rig *to;
    rest_node *nodes[2];
    double scale;    /* From the source's lengths in model space to the receiver's. */
    double off_pose; /* The largest angle between two bones at rest. */
    bool ends_only;  /* The rigs are twins, and only end joints with other axes matter. */
} correction;

static void read_rest(const sinew_rig *rig, rest_node *nodes) {
    for (uint32_t i = 0; i < rig->node_count; i++) {
        const uint32_t index = rig->parents_first[i];
        const uint32_t parent = rig->nodes[index].parent;
        rest_node *node = &nodes[index];
        const sinew_transform rest = snw_transform_read(rig, rig->rest, index);
        node->local = SNW_TRS(rest);
        const snw_quat bind = SNW_QUAT(rig->layout[index].bind);
        node->is_bound = bind.w != 0 || !snw_vec3_is_zero(snw_quat_vector(bind));
        node->modelled = node->is_bound ? bind : SNW_QUAT(node->local.rotation);
        node->parent_world = parent == SINEW_NONE ? SNW_FRAME_IDENTITY : nodes[parent].world;
        node->world = snw_frame_child(&node->parent_world, &node->local);
        node->origin = parent == SINEW_NONE ? snw_frame_origin(&node->world) : nodes[parent].origin;
        node->above =
            parent == SINEW_NONE || nodes[parent].partner != SINEW_NONE ? parent : nodes[parent].above;
        node->swing = SNW_QUAT_IDENTITY;
    }
}

static void mark_driven(const correction *fix, const sinew_clip_desc *clip) {
    rest_node *nodes = fix->nodes[TO];
    for (const sinew_track *track = clip->tracks; track < clip->tracks + clip->track_count; track++) {
        if (track->path <= SINEW_PATH_SCALE) {
            nodes[track->node].matters = true;
            nodes[track->node].is_rotated |= track->path == SINEW_PATH_ROTATION;
            nodes[track->node].slides |= track->path == SINEW_PATH_TRANSLATION &&
                                         snw_track_motion(track, SINEW_VALUE_FLOAT) != SNW_MOTION_NONE;
        }
    }
    for (uint32_t i = fix->to->node_count; i-- > 0;) {
        const uint32_t index = fix->to->parents_first[i];
        if (nodes[index].partner != SINEW_NONE && nodes[index].above != SINEW_NONE) {
            rest_node *above = &nodes[nodes[index].above];
            above->matters |= nodes[index].matters;
            above->child_count++;
            above->child = index;
        }
    }
}

static const rest_node *partner_of(const correction *fix, const rest_node *node) {
    return &fix->nodes[FROM][node->partner];
}

/* The bone that ends at a node of the receiver, in both rigs' model spaces. False if the offset is no bone:
 * it has no length, it slides, or it starts at a root, which lies at the origin. */
static bool find_bone(const correction *fix, const rest_node *node, snw_vec3 bone[2]) {
    if (node->partner == SINEW_NONE || node->above == SINEW_NONE || node->slides) {
        return false;
    }
    const rest_node *above = &fix->nodes[TO][node->above];
    const snw_vec3 start = snw_frame_origin(&above->world);
    bone[TO] = snw_vec3_sub(snw_frame_origin(&node->world), start);
    bone[FROM] = snw_vec3_sub(snw_frame_origin(&partner_of(fix, node)->world),
                              snw_frame_origin(&partner_of(fix, above)->world));
    const double length = snw_vec3_length(bone[TO]);
    const bool has_parent = fix->to->nodes[node->above].parent != SINEW_NONE;
    const double height = snw_vec3_distance(start, has_parent ? above->origin : (snw_vec3){0, 0, 0});
    const double source_height = snw_vec3_length(snw_frame_origin(&partner_of(fix, above)->world));
    return above->matters && height > 0.01 * length && length > 1e-3 * height &&
           snw_vec3_length(bone[FROM]) > 1e-3 * source_height;
}

/* From the source's joint to the receiver's, as each was modelled. */
static snw_quat modelled_change(const correction *fix, const rest_node *node) {
    return snw_quat_relative(partner_of(fix, node)->modelled, node->modelled);
}

/* A roll about a bone leaves it where it was, so in a posed rig only the skins show one. */
static bool is_rolled(const correction *fix, const rest_node *node, snw_vec3 bone) {
    const snw_quat change = modelled_change(fix, node);
    return node->is_bound && partner_of(fix, node)->is_bound && node->child_count == 1 &&
           snw_quat_angle(change) > OTHER_AXES &&
           snw_vec3_angle(snw_quat_rotate(change, bone), bone) < SAME_AXIS;
}

/* Twins have their bones along the same local axes, in the same units. Their rest rotations are the same too,
 * or differ because one of them rests in another pose. Also finds the scale. */
static bool are_twins(correction *fix) {
    double off_axis[2] = {0}; /* The most in a chain, and at a fork. */
    double lengths[2] = {0};
    double local_lengths[2] = {0};
    bool rotations_differ = false;
    bool has_roll = false;
    for (const rest_node *node = fix->nodes[TO]; node < fix->nodes[TO] + fix->to->node_count; node++) {
        if (node->matters && node->child_count) {
            rotations_differ |= snw_quat_angle_between(node->local.rotation,
                                                       partner_of(fix, node)->local.rotation) > SAME_ANGLE;
        }
        snw_vec3 bone[2];
        if (!find_bone(fix, node, bone)) {
            continue;
        }
        const rest_node *above = &fix->nodes[TO][node->above];
        snw_vec3 local[2];
        for (int rig = FROM; rig <= TO; rig++) {
            local[rig] = snw_affine_inverse_direction(
                &(rig == TO ? above : partner_of(fix, above))->world.matrix, bone[rig]);
            lengths[rig] += snw_vec3_length(bone[rig]);
            local_lengths[rig] += snw_vec3_length(local[rig]);
        }
        double *most = &off_axis[above->child_count > 1];
        *most = fmax(*most, snw_vec3_angle(local[FROM], local[TO]));
        fix->off_pose = fmax(fix->off_pose, snw_vec3_angle(bone[FROM], bone[TO]));
        has_roll |= is_rolled(fix, above, local[TO]);
    }
    if (lengths[FROM] == 0) {
        return true; /* With no bones, nothing shows where the axes lie. */
    }
    fix->scale = lengths[TO] / lengths[FROM];
    const double units = local_lengths[TO] / local_lengths[FROM];
    return units < SAME_UNITS && units > 1 / SAME_UNITS && off_axis[0] < SAME_AXIS &&
           (!rotations_differ || (off_axis[1] < SAME_AXIS && fix->off_pose > SAME_ANGLE && !has_roll));
}

/* No bone shows the axes of a joint at the end of a chain. Two skins do; with one, a large turn of the end
 * alone is taken for other axes; with none, it is a part that rests elsewhere. Such a joint is put under its
 * partner's parent, since those are twins. Returns whether there is any. */
static bool keep_turned_ends(correction *fix) {
    rest_node *const nodes = fix->nodes[TO];
    bool is_posed[2] = {false, false}; /* An inner joint differs: any, and one that both skins have. */
    for (const rest_node *node = nodes; node < nodes + fix->to->node_count; node++) {
        if (node->matters && node->child_count && snw_quat_angle(modelled_change(fix, node)) > SAME_ANGLE) {
            is_posed[0] = true;
            is_posed[1] |= node->is_bound && partner_of(fix, node)->is_bound;
        }
    }
    for (rest_node *node = nodes; node < nodes + fix->to->node_count; node++) {
        if (!node->matters) {
            continue;
        }
        const rest_node *source = partner_of(fix, node);
        const int skins = node->is_bound + source->is_bound;
        const snw_quat change = modelled_change(fix, node);
        node->matters = !node->child_count && (skins == 2 || (skins == 1 && !is_posed[0])) &&
                        snw_quat_angle_between(node->local.rotation, source->local.rotation) > SAME_ANGLE &&
                        snw_quat_angle(change) > (skins == 2 && !is_posed[1] ? SAME_ANGLE : OTHER_AXES);
        node->parent_world = source->parent_world;
        node->world.rotation = snw_quat_product(source->world.rotation, change);
        fix->ends_only |= node->matters;
    }
    return fix->ends_only;
}

static bool rests_posed(const rest_node *node) {
    return snw_quat_angle(snw_quat_relative(node->modelled, SNW_QUAT(node->local.rotation))) > SAME_AXIS;
}

static sinew_status refuse(const correction *fix, uint32_t node, const char *cause, sinew_error *error) {
    return SNW_FAIL(
        error, SINEW_ERROR_INVALID,
        "the rigs share names, but their rest poses differ, and \"%s\" %s; use `sinew retarget` or "
        "sinew_asset_retarget",
        fix->to->nodes[node].name, cause);
}

static sinew_status swing_bones(const correction *fix, sinew_error *error) {
    rest_node *nodes = fix->nodes[TO];
    for (uint32_t i = 0; i < fix->to->node_count; i++) {
        const uint32_t index = fix->to->parents_first[i];
        rest_node *node = &nodes[index];
        snw_vec3 bone[2];
        if (!node->matters) {
            continue;
        }
        const uint32_t above = node->above == SINEW_NONE ? SINEW_NONE : nodes[node->above].partner;
        if (partner_of(fix, node)->above != above) {
            return refuse(fix, index, "has another parent", error);
        }
        if (!(snw_affine_determinant(&node->world.matrix) > 0 &&
              snw_affine_determinant(&partner_of(fix, node)->world.matrix) > 0)) {
            return refuse(fix, index, "is mirrored", error);
        }
        /* Swinging mends where bones point, and would leave a pose's twists in every key. */
        if (fix->off_pose > SAME_ANGLE && (rests_posed(node) || rests_posed(partner_of(fix, node)))) {
            return refuse(fix, index, "does not rest as it was skinned", error);
        }
        node->swing = above == SINEW_NONE ? SNW_QUAT_IDENTITY : nodes[node->above].swing;
        if (find_bone(fix, node, bone) &&
            snw_vec3_angle(snw_quat_rotate(node->swing, bone[TO]), bone[FROM]) > SNW_PI / 3) {
            return refuse(fix, index, "lies on another side of its parent", error);
        }
        if (node->child_count == 1 && find_bone(fix, &nodes[node->child], bone)) {
            node->swing = snw_quat_product(
                snw_quat_raise(snw_quat_rotate(node->swing, bone[TO]), bone[FROM], (snw_vec3){0, 0, 1}),
                node->swing);
        }
    }
    return SINEW_OK;
}

static snw_quat swing_above(const correction *fix, const rest_node *node) {
    return node->above == SINEW_NONE ? SNW_QUAT_IDENTITY : fix->nodes[TO][node->above].swing;
}

/* From the receiver's own frame to its partner's. */
static snw_quat change_of_axes(const correction *fix, const rest_node *node) {
    return snw_quat_relative(partner_of(fix, node)->world.rotation,
                             snw_quat_product(node->swing, node->world.rotation));
}

static void correct_rotation(const correction *fix, const rest_node *node, snw_quat value, float *out) {
    const snw_quat parents =
        snw_quat_relative(snw_quat_product(swing_above(fix, node), node->parent_world.rotation),
                          partner_of(fix, node)->parent_world.rotation);
    double product[4];
    snw_quat_store(snw_quat_product(snw_quat_product(parents, value), change_of_axes(fix, node)), product);
    for (int c = 0; c < 4; c++) {
        out[c] = (float)snw_within_floats(product[c]);
    }
}

/* The receiver keeps its bone lengths, and takes the source's departure from rest. */
static snw_vec3 correct_translation(const correction *fix, const rest_node *node, snw_vec3 value,
                                    bool is_tangent) {
    const rest_node *source = partner_of(fix, node);
    const snw_vec3 moved =
        snw_affine_direction(&source->parent_world.matrix,
                             is_tangent ? value : snw_vec3_sub(value, SNW_VEC3(source->local.translation)));
    const snw_vec3 local = snw_affine_inverse_direction(
        &node->parent_world.matrix,
        snw_quat_rotate(snw_quat_conjugate(swing_above(fix, node)), snw_vec3_scale(moved, fix->scale)));
    return is_tangent ? local : snw_vec3_add(local, SNW_VEC3(node->local.translation));
}

/* Each of its axes stretches as the source does in that direction. */
static snw_vec3 correct_scale(const correction *fix, const rest_node *node, snw_vec3 value) {
    const double *rest = partner_of(fix, node)->local.scale;
    double scale[3];
    for (int c = 0; c < 3; c++) {
        const snw_vec3 axis = snw_quat_rotate(change_of_axes(fix, node), (snw_vec3){c == 0, c == 1, c == 2});
        scale[c] = node->local.scale[c] *
                   (axis.x * axis.x * value.x / rest[0] + axis.y * axis.y * value.y / rest[1] +
                    axis.z * axis.z * value.z / rest[2]);
    }
    return SNW_VEC3(scale);
}

static void correct_track(const correction *fix, sinew_track *track, snw_arena *arena) {
    const rest_node *node = &fix->nodes[TO][track->node];
    const size_t slots = snw_track_slots(track);
    float *values = SNW_COPY(arena, float, track->values, snw_track_float_count(track));
    for (size_t i = 0; values && i < track->key_count * slots; i++) {
        float *value = values + i * track->width;
        if (track->path == SINEW_PATH_ROTATION) {
            correct_rotation(fix, node, SNW_QUAT(value), value);
            continue;
        }
        const snw_vec3 vector = track->path == SINEW_PATH_SCALE
                                    ? correct_scale(fix, node, SNW_VEC3(value))
                                    : correct_translation(fix, node, SNW_VEC3(value), i % slots != slots / 2);
        value[0] = (float)snw_within_floats(vector.x);
        value[1] = (float)snw_within_floats(vector.y);
        value[2] = (float)snw_within_floats(vector.z);
    }
    track->values = values;
}

/* A joint that the clip leaves at the source's rest rotation needs a key, if that is not the receiver's. */
static void correct_tracks(const correction *fix, sinew_clip_desc *clip, snw_arena *arena) {
    static const float start = 0;
    sinew_track *tracks = SNW_NEW(arena, sinew_track, (size_t)clip->track_count + fix->to->node_count);
    float *keys = SNW_NEW(arena, float, 4 * (size_t)fix->to->node_count);
    if (!tracks || !keys) {
        return;
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        tracks[i] = clip->tracks[i];
        if (tracks[i].path <= SINEW_PATH_SCALE && fix->nodes[TO][tracks[i].node].matters &&
            !(fix->ends_only && tracks[i].path == SINEW_PATH_TRANSLATION)) {
            correct_track(fix, &tracks[i], arena);
        }
    }
    clip->tracks = tracks;
    for (uint32_t i = 0; i < fix->to->node_count; i++, keys += 4) {
        const rest_node *node = &fix->nodes[TO][i];
        if (node->matters && !node->is_rotated &&
            snw_quat_angle(snw_quat_relative(swing_above(fix, node), node->swing)) > 1e-5) {
            correct_rotation(fix, node, SNW_QUAT(partner_of(fix, node)->local.rotation), keys);
            tracks[clip->track_count++] = (sinew_track){.path = SINEW_PATH_ROTATION,
                                                        .node = i,
                                                        .key_count = 1,
                                                        .width = 4,
                                                        .times = &start,
                                                        .values = keys};
        }
    }
}

sinew_status snw_correct_for_rest(const sinew_rig *from, const sinew_rig *to, const uint32_t *partners,
                                  sinew_clip_desc *clip, snw_arena *arena, sinew_error *error) {
    correction fix = {
        to,
        {SNW_NEW(arena, rest_node, from->node_count), SNW_NEW(arena, rest_node, to->node_count)},
        .scale = 1};
    if (!fix.nodes[FROM] || !fix.nodes[TO]) {
        return snw_arena_failure(arena, error);
    }
    for (uint32_t i = 0; i < to->node_count; i++) {
        fix.nodes[TO][i].partner = SINEW_NONE;
    }
    for (uint32_t i = 0; i < from->node_count; i++) {
        fix.nodes[FROM][i].partner = partners[i];
        if (partners[i] != SINEW_NONE) {
            fix.nodes[TO][partners[i]].partner = i;
        }
    }
    read_rest(from, fix.nodes[FROM]);
    read_rest(to, fix.nodes[TO]);
    mark_driven(&fix, clip);
    if (!are_twins(&fix)) {
        SNW_TRY(swing_bones(&fix, error));
    } else if (!keep_turned_ends(&fix)) {
        return SINEW_OK;
    }
    correct_tracks(&fix, clip, arena);
    return snw_arena_status(arena, error);
}
