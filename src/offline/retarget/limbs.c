/* Finds the arms and legs: by their names, and where those say too little, by the skeleton's shape. */
#include "offline/retarget/skeleton.h"

enum {
    UPPER,
    LOWER,
    END
};

typedef struct limb_kind {
    snw_part any; /* The parts UPPER to END follow it. */
    uint32_t bone;
} limb_kind;

static const limb_kind legs = {SNW_PART_LEG, SINEW_BONE_LEFT_UPPER_LEG};
static const limb_kind arms = {SNW_PART_ARM, SINEW_BONE_LEFT_UPPER_ARM};

static uint32_t *limb_nodes(snw_skeleton *skeleton, const limb_kind *kind, uint32_t side) {
    return &skeleton->humanoid.nodes[snw_sided_bone(kind->bone, side)];
}

/* `rival` gets another joint that fits as well, or SINEW_NONE. */
static uint32_t find_with_rival(const snw_skeleton *skeleton, uint32_t top, snw_part part, uint32_t side,
                                uint32_t *rival) {
    uint32_t best = *rival = SINEW_NONE;
    uint64_t least = UINT64_MAX;
    if (top == SINEW_NONE) {
        return best;
    }
    const uint32_t first = top == skeleton->count ? 0 : skeleton->joints[top].rank + 1;
    for (uint32_t i = first; i < skeleton->joints[top].end; i++) {
        const uint32_t node = skeleton->order[i];
        const snw_joint *joint = &skeleton->joints[node];
        const uint64_t cost = (uint64_t)!joint->is_bone << 32 | joint->depth;
        if (joint->meaning.part != part || joint->meaning.side != side || cost > least ||
            (!joint->is_bone && sinew_asset_attachment(skeleton->asset, node)->mesh != SINEW_NONE)) {
            continue;
        }
        *rival = cost == least ? node : SINEW_NONE;
        best = cost == least ? best : node;
        least = cost;
    }
    return best;
}

uint32_t snw_find_part(const snw_skeleton *skeleton, uint32_t top, snw_part part, uint32_t side) {
    uint32_t rival = SINEW_NONE;
    return find_with_rival(skeleton, top, part, side, &rival);
}

static double distance(const snw_skeleton *skeleton, uint32_t a, uint32_t b) {
    return snw_vec3_length(snw_joint_offset(skeleton, a, b));
}

/* The child with the longest chain, or SINEW_NONE. */
static uint32_t main_child(const snw_skeleton *skeleton, uint32_t node) {
    uint32_t best = SINEW_NONE;
    double longest = 0;
    for (uint32_t child = node == SINEW_NONE ? node : skeleton->joints[node].first_child; child != SINEW_NONE;
         child = skeleton->joints[child].next_sibling) {
        const double length = distance(skeleton, node, child) + skeleton->joints[child].reach;
        if (skeleton->joints[child].is_bone && length > longest) {
            longest = length;
            best = child;
        }
    }
    return best;
}

/* The limb is the two long bones in a row of the chain from `start`. They must be much of it, and
 * must not double back, as controls do. */
static void limb_by_shape(const snw_skeleton *skeleton, uint32_t start, uint32_t found[3]) {
    double best = 0;
    uint32_t chain[3] = {start, main_child(skeleton, start), SINEW_NONE};
    found[UPPER] = found[LOWER] = found[END] = SINEW_NONE;
    for (; (chain[END] = main_child(skeleton, chain[LOWER])) != SINEW_NONE;
         chain[UPPER] = chain[LOWER], chain[LOWER] = chain[END]) {
        const double upper = distance(skeleton, chain[UPPER], chain[LOWER]);
        const double lower = distance(skeleton, chain[LOWER], chain[END]);
        const double fit = fmin(upper, lower);
        const double bend = snw_vec3_angle(snw_joint_offset(skeleton, chain[UPPER], chain[LOWER]),
                                           snw_joint_offset(skeleton, chain[LOWER], chain[END]));
        if (fit > best && bend < 110 * SNW_DEGREE && upper + lower > 0.4 * skeleton->joints[start].reach) {
            best = fit;
            memcpy(found, chain, sizeof chain);
        }
    }
}

static uint32_t either(uint32_t first, uint32_t second) {
    return first < SNW_UNSAID ? first : second;
}

/* Of several palms side by side, the one with the middle finger stands for the hand. */
static uint32_t find_palm(const snw_skeleton *skeleton, uint32_t lower, uint32_t side) {
    const uint32_t finger = snw_find_part(skeleton, lower, SNW_PART_MIDDLE, side);
    const uint32_t palm = finger == SINEW_NONE ? finger : skeleton->joints[finger].parent;
    return palm != SINEW_NONE && skeleton->joints[palm].meaning.part == SNW_PART_PALM
               ? palm
               : snw_find_part(skeleton, lower, SNW_PART_PALM, side);
}

/* It may hang elsewhere, as an IK control does. */
static uint32_t find_end(const snw_skeleton *skeleton, const limb_kind *kind, uint32_t lower, uint32_t side) {
    const snw_part part = (snw_part)(kind->any + 1 + END);
    uint32_t end = either(snw_find_part(skeleton, lower, part, side), find_palm(skeleton, lower, side));
    end = either(end, snw_find_part(skeleton, skeleton->count, part, side));
    return either(end, main_child(skeleton, lower));
}

static sinew_status limb_by_names(snw_skeleton *skeleton, const limb_kind *kind, uint32_t side,
                                  sinew_error *error) {
    uint32_t *nodes = limb_nodes(skeleton, kind, side);
    const uint32_t all = skeleton->count;
    uint32_t rival = SINEW_NONE;
    uint32_t upper = find_with_rival(skeleton, all, (snw_part)(kind->any + 1 + UPPER), side, &rival);
    const bool is_certain = upper != SINEW_NONE || nodes[UPPER] != SNW_UNSAID;
    if (upper == SINEW_NONE) {
        upper = find_with_rival(skeleton, all, kind->any, side, &rival);
    }
    if (rival != SINEW_NONE && nodes[UPPER] == SNW_UNSAID) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "%s could be node %u \"%s\" or node %u \"%s\"",
                        sinew_bone_name(snw_sided_bone(kind->bone, side)), upper,
                        skeleton->joints[upper].name, rival, skeleton->joints[rival].name);
    }
    upper = either(nodes[UPPER], upper);
    uint32_t lower = either(
        nodes[LOWER], snw_find_part(skeleton, either(upper, all), (snw_part)(kind->any + 1 + LOWER), side));
    uint32_t end = SINEW_NONE;
    if (lower != SINEW_NONE) {
        upper = either(upper,
                       skeleton->joints[lower].parent == all ? SINEW_NONE : skeleton->joints[lower].parent);
    } else if (is_certain) {
        lower = either(snw_find_part(skeleton, upper, kind->any, side), main_child(skeleton, upper));
    } else if (upper != SINEW_NONE) {
        uint32_t found[3];
        limb_by_shape(skeleton, upper, found);
        upper = either(found[UPPER], upper);
        lower = found[LOWER];
        end = found[END];
    }
    nodes[UPPER] = upper;
    nodes[LOWER] = lower;
    nodes[END] = either(either(nodes[END], end),
                        lower == SINEW_NONE ? SINEW_NONE : find_end(skeleton, kind, lower, side));
    return SINEW_OK;
}

/* Two sibling chains of one length, which could be a pair of limbs. */
typedef struct chain_pair {
    uint32_t nodes[2][3];
    double reach;
} chain_pair;

enum {
    MOST_BRANCHES = 16 /* Of one joint that are compared. */
};

static void keep_if_long(chain_pair longest[2], chain_pair pair) {
    if (pair.reach > longest[1].reach) {
        longest[1] = pair.reach > longest[0].reach ? longest[0] : pair;
        longest[0] = pair.reach > longest[0].reach ? pair : longest[0];
    }
}

static void find_pairs_below(const snw_skeleton *skeleton, uint32_t node, chain_pair longest[2]) {
    const snw_joint *joints = skeleton->joints;
    uint32_t branches[MOST_BRANCHES];
    uint32_t count = 0;
    for (uint32_t child = joints[node].first_child; child != SINEW_NONE && count < MOST_BRANCHES;
         child = joints[child].next_sibling) {
        const snw_joint *joint = &joints[child];
        if (!joint->is_bone || joint->bone_count < 2 || joint->meaning.part == SNW_PART_HELPER) {
            continue;
        }
        for (uint32_t i = 0; i < count; i++) {
            const double length = distance(skeleton, node, child);
            if (joint->reach <= longest[1].reach ||
                fabs(joints[branches[i]].reach - joint->reach) > 0.03 * joint->reach ||
                fabs(distance(skeleton, node, branches[i]) - length) > 0.03 * joint->reach) {
                continue;
            }
            chain_pair pair = {.reach = joint->reach};
            const uint32_t starts[] = {branches[i], child};
            const bool are_collarbones = distance(skeleton, branches[i], child) < 0.06 * joint->reach;
            for (int j = 0; j < 2; j++) {
                limb_by_shape(skeleton, are_collarbones ? main_child(skeleton, starts[j]) : starts[j],
                              pair.nodes[j]);
            }
            if (pair.nodes[0][END] != SINEW_NONE && pair.nodes[1][END] != SINEW_NONE) {
                keep_if_long(longest, pair);
            }
        }
        branches[count++] = child;
    }
}

static snw_vec3 across(const snw_skeleton *skeleton, const chain_pair *pair) {
    return snw_joint_offset(skeleton, pair->nodes[1][UPPER], pair->nodes[0][UPPER]);
}

/* Towards the figure's left, by a name or else by the way that its toes point. Zero if neither tells. */
static snw_vec3 find_left(const snw_skeleton *skeleton, const chain_pair *leg_pair,
                          const chain_pair *arm_pair) {
    for (int i = 0; i < 2; i++) {
        const chain_pair *pair = i ? arm_pair : leg_pair;
        const uint32_t side = skeleton->joints[pair->nodes[0][UPPER]].meaning.side;
        if (side != SNW_NO_SIDE && skeleton->joints[pair->nodes[1][UPPER]].meaning.side == 1 - side) {
            return snw_vec3_scale(across(skeleton, pair), side == SNW_LEFT ? 1 : -1);
        }
    }
    const uint32_t *leg = leg_pair->nodes[0];
    const uint32_t toes = main_child(skeleton, leg[END]);
    if (toes == SINEW_NONE) {
        return (snw_vec3){0, 0, 0};
    }
    const snw_vec3 left = snw_vec3_cross(snw_vec3_normalise(snw_joint_offset(skeleton, leg[END], leg[UPPER])),
                                         snw_vec3_normalise(snw_joint_offset(skeleton, leg[END], toes)));
    return fabs(snw_vec3_dot(left, snw_vec3_normalise(across(skeleton, leg_pair)))) > 0.25
               ? left
               : (snw_vec3){0, 0, 0};
}

/* The limbs are the two longest pairs, of which the legs branch off first. */
static sinew_status limbs_by_shape(snw_skeleton *skeleton, sinew_error *error) {
    chain_pair pairs[2] = {0};
    for (uint32_t i = 0; i < skeleton->count; i++) {
        find_pairs_below(skeleton, skeleton->order[i], pairs);
    }
    if (pairs[1].reach <= 0.3 * pairs[0].reach) {
        return SINEW_OK;
    }
    const uint32_t depths[2] = {skeleton->joints[pairs[0].nodes[0][UPPER]].depth,
                                skeleton->joints[pairs[1].nodes[0][UPPER]].depth};
    if (depths[0] == depths[1]) {
        return SINEW_OK;
    }
    const chain_pair *leg_pair = &pairs[depths[1] < depths[0]];
    const chain_pair *arm_pair = &pairs[depths[0] < depths[1]];
    const snw_vec3 left = find_left(skeleton, leg_pair, arm_pair);
    if (snw_vec3_is_zero(left)) {
        return SNW_FAIL(
            error, SINEW_ERROR_INVALID,
            "its sides are in doubt: no name says whether \"%s\" or \"%s\" is the left leg, and it "
            "has no toes to show the front",
            skeleton->joints[leg_pair->nodes[0][UPPER]].name,
            skeleton->joints[leg_pair->nodes[1][UPPER]].name);
    }
    for (uint32_t i = 0; i < 4; i++) {
        const chain_pair *pair = i / 2 ? arm_pair : leg_pair;
        uint32_t *nodes = limb_nodes(skeleton, i / 2 ? &arms : &legs, i % 2);
        const uint32_t *found = pair->nodes[(i + (snw_vec3_dot(left, across(skeleton, pair)) < 0)) % 2];
        for (int j = UPPER; j <= END; j++) {
            nodes[j] = either(nodes[j], found[j]);
        }
    }
    return SINEW_OK;
}

sinew_status snw_find_limbs(snw_skeleton *skeleton, sinew_error *error) {
    bool lacks_a_limb = false;
    for (uint32_t i = 0; i < 4; i++) {
        const limb_kind *kind = i / 2 ? &arms : &legs;
        SNW_TRY(limb_by_names(skeleton, kind, i % 2, error));
        lacks_a_limb = lacks_a_limb || limb_nodes(skeleton, kind, i % 2)[UPPER] == SINEW_NONE;
    }
    return lacks_a_limb ? limbs_by_shape(skeleton, error) : SINEW_OK;
}
