/* Checks skins, and the nodes that use them, against the trees of nodes and the scenes. */
#include "io/gltf/read/unit.h"
#include "io/text/number.h"
#include "review/validate/check.h"
#include "review/validate/label.h"

/* A node's position in its tree. Numbered depth first, a subtree is the `size` nodes from `first`. */
typedef struct tree_position {
    uint32_t root;
    uint32_t first;
    uint32_t size;     /* 0 on or beneath a loop, where the rest means nothing. */
    uint32_t moved_by; /* The nearest ancestor with a transform. */
    uint32_t listing;  /* Of a root: its latest, counting from 1. */
} tree_position;

/* A scene that lists a tree. */
typedef struct listing {
    uint32_t root_and_scene[2];
    uint32_t previous;
} listing;

typedef struct forest {
    tree_position *nodes;
    listing *listings;
    snw_map listed;  /* By root and scene. */
    snw_map missing; /* By two roots: what scene_without found. */
} forest;

static bool differs(snw_floats given, const float *neutral, size_t count) {
    for (size_t i = 0; given.values && i < count; i++) {
        if (given.values[i] != neutral[i]) {
            return true;
        }
    }
    return false;
}

static bool has_transform(const snw_node *node) {
    static const float identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    static const float ones[] = {1, 1, 1};
    const float *last_column = identity + 12;
    return differs(node->matrix, identity, 16) || differs(node->translation, last_column, 3) ||
           differs(node->rotation, last_column, 4) || differs(node->scale, ones, 3);
}

/* `order` has room for every node. */
static void number_nodes(const snw_document *document, tree_position *nodes, uint32_t *order) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        if (document->nodes[i].parent == SINEW_NONE) {
            nodes[i] = (tree_position){.root = i, .size = 1, .moved_by = SINEW_NONE};
            order[count++] = i;
        }
    }
    const uint32_t roots = count;
    for (uint32_t done = 0; done < count; done++) {
        const uint32_t parent = order[done];
        const snw_node *node = &document->nodes[parent];
        const uint32_t moved_by = has_transform(node) ? parent : nodes[parent].moved_by;
        for (uint32_t i = 0; i < node->children.count; i++) {
            const uint32_t child = node->children.values[i];
            if (child != SINEW_NONE && document->nodes[child].parent == parent && !nodes[child].size) {
                nodes[child] = (tree_position){.root = nodes[parent].root, .size = 1, .moved_by = moved_by};
                order[count++] = child;
            }
        }
    }
    /* Upwards, each gets its number relative to its parent's; downwards, that is made absolute. */
    for (uint32_t i = count; i-- > roots;) {
        tree_position *parent = &nodes[document->nodes[order[i]].parent];
        nodes[order[i]].first = parent->size;
        parent->size += nodes[order[i]].size;
    }
    for (uint32_t i = roots; i < count; i++) {
        nodes[order[i]].first += nodes[document->nodes[order[i]].parent].first;
    }
}

static void list_trees(snw_document *document, forest *trees) {
    size_t total = 1;
    for (uint32_t scene = 0; scene < document->counts[SNW_SCENES]; scene++) {
        total += document->scenes[scene].nodes.count;
    }
    trees->listings = SNW_NEW(&document->arena, listing, total);
    uint32_t next = 1;
    for (uint32_t scene = 0; trees->listings && scene < document->counts[SNW_SCENES]; scene++) {
        const snw_indices listed = document->scenes[scene].nodes;
        for (uint32_t i = 0; i < listed.count; i++) {
            if (listed.values[i] == SINEW_NONE || !trees->nodes[listed.values[i]].size) {
                continue;
            }
            const uint32_t root = trees->nodes[listed.values[i]].root;
            listing *entry = &trees->listings[next];
            *entry = (listing){{root, scene}, trees->nodes[root].listing};
            if (snw_map_add(&trees->listed, &document->arena, entry->root_and_scene,
                            sizeof entry->root_and_scene, next) == next) {
                trees->nodes[root].listing = next++;
            }
        }
    }
}

/* The listing of a scene that has the tree `root` and lacks the tree `other`, or 0. */
static uint32_t scene_without(snw_document *document, forest *trees, uint32_t root, uint32_t other) {
    const uint32_t pair[] = {root, other};
    uint32_t at = snw_map_find(&trees->missing, pair, sizeof pair);
    if (at != SINEW_NONE) {
        return at;
    }
    for (at = trees->nodes[root].listing; at; at = trees->listings[at].previous) {
        const uint32_t wanted[] = {other, trees->listings[at].root_and_scene[1]};
        if (snw_map_find(&trees->listed, wanted, sizeof wanted) == SINEW_NONE) {
            break;
        }
    }
    const uint32_t *key = SNW_COPY(&document->arena, uint32_t, pair, 2);
    if (key) {
        snw_map_add(&trees->missing, &document->arena, key, sizeof pair, at);
    }
    return at;
}

/* Where a skin's joints are. */
typedef struct joint_span {
    uint32_t root;        /* Of their tree, or SINEW_NONE if they have not exactly one. */
    uint32_t first, last; /* The least and the greatest of their numbers in it. */
} joint_span;

static joint_span check_joints(snw_document *document, const tree_position *nodes, uint32_t index) {
    const snw_skin *skin = &document->skins[index];
    const snw_json_path *path = SNW_ITEM(NULL, "skins", index);
    const tree_position *top = skin->skeleton == SINEW_NONE ? NULL : &nodes[skin->skeleton];
    uint32_t first = SINEW_NONE;
    uint32_t apart = SINEW_NONE;
    uint32_t outside = SINEW_NONE;
    joint_span span = {.first = SINEW_NONE};
    for (uint32_t i = 0; i < skin->joints.count; i++) {
        const uint32_t joint = skin->joints.values[i];
        if (joint == SINEW_NONE || !nodes[joint].size) {
            continue;
        }
        first = first == SINEW_NONE ? joint : first;
        span.first = nodes[joint].first < span.first ? nodes[joint].first : span.first;
        span.last = nodes[joint].first > span.last ? nodes[joint].first : span.last;
        apart = nodes[joint].root != nodes[first].root ? joint : apart;
        if (top && (nodes[joint].root != top->root || nodes[joint].first - top->first >= top->size)) {
            outside = joint;
        }
    }
    if (apart != SINEW_NONE) {
        snw_report(document, SNW_SKIN_NO_COMMON_ROOT, SNW_AT(path, "joints"),
                   "the joints at %s and %s have no common ancestor",
                   snw_label_of("node", first, document->nodes[first].name).text,
                   snw_label_of("node", apart, document->nodes[apart].name).text);
    }
    if (outside != SINEW_NONE) {
        snw_report(document, SNW_SKIN_SKELETON_INVALID, SNW_AT(path, "skeleton"),
                   "the joint at %s is not beneath the skeleton, %s",
                   snw_label_of("node", outside, document->nodes[outside].name).text,
                   snw_label_of("node", skin->skeleton, document->nodes[skin->skeleton].name).text);
    }
    span.root = first == SINEW_NONE || apart != SINEW_NONE ? SINEW_NONE : nodes[first].root;
    return span;
}

/* `seen` has the last skin that listed each node, counting from 1. */
static void check_repeats(snw_document *document, uint32_t index, uint32_t *seen) {
    const snw_indices joints = document->skins[index].joints;
    for (uint32_t i = 0; i < joints.count; i++) {
        const uint32_t joint = joints.values[i];
        if (joint == SINEW_NONE) {
            continue;
        }
        if (seen[joint] == index + 1) {
            snw_report(document, SNW_DUPLICATE_ELEMENTS,
                       SNW_ITEM(SNW_ITEM(NULL, "skins", index), "joints", i),
                       "node %" PRIu32 " is listed twice", joint);
        }
        seen[joint] = index + 1;
    }
}

static void check_last_rows(snw_document *document, uint32_t index) {
    const uint32_t binds = document->skins[index].inverse_binds;
    snw_accessor *accessor = binds == SINEW_NONE ? NULL : &document->accessors[binds];
    if (!accessor || accessor->shape != SNW_MAT4 || accessor->component != SNW_F32 ||
        !snw_is_stored(accessor) || !snw_accessor_floats(document, binds)) {
        return;
    }
    if (!accessor->not_affine.done) {
        size_t at = 0;
        while (at < accessor->count && snw_is_affine(accessor->floats + 16 * at)) {
            at++;
        }
        accessor->not_affine = snw_found_at(at, (size_t)accessor->count);
    }
    if (accessor->not_affine.first != SINEW_NONE) {
        const float *matrix = accessor->floats + 16 * (size_t)accessor->not_affine.first;
        snw_report(
            document, SNW_ACCESSOR_INVALID_IBM, SNW_AT(SNW_ITEM(NULL, "skins", index), "inverseBindMatrices"),
            "the last row of matrix %" PRIu32 " is %s %s %s %s, not 0 0 0 1", accessor->not_affine.first,
            snw_number_float(matrix[3]).text, snw_number_float(matrix[7]).text,
            snw_number_float(matrix[11]).text, snw_number_float(matrix[15]).text);
    }
}

/* Whether a node is above all of a skin's joints, or is the topmost. Its transform then moves the mesh as a
 * parent's is expected to. */
static bool carries_joints(const forest *trees, uint32_t node, const joint_span *joints) {
    const tree_position *top = &trees->nodes[node];
    return top->size && top->root == joints->root && joints->first >= top->first &&
           joints->last < top->first + top->size;
}

/* The messages name the ancestor and not the mesh, so that all its meshes make one finding. */
static void check_ancestors(snw_document *document, const forest *trees, uint32_t index,
                            const joint_span *joints) {
    const snw_json_path *path = SNW_ITEM(NULL, "nodes", index);
    const uint32_t parent = document->nodes[index].parent;
    const uint32_t moved_by = trees->nodes[index].size ? trees->nodes[index].moved_by : SINEW_NONE;
    if (parent != SINEW_NONE) {
        snw_report(document, SNW_NODE_SKINNED_MESH_NON_ROOT, path, "a skinned mesh is a child of %s, %s",
                   snw_label_of("node", parent, document->nodes[parent].name).text,
                   carries_joints(trees, parent, joints)
                       ? "which is above its joints too, so moving that node moves it"
                       : "which is not above all its joints, so moving that node does not move it");
    }
    if (moved_by != SINEW_NONE) {
        const bool is_harmless = carries_joints(trees, moved_by, joints);
        snw_report(document, SNW_NODE_SKINNED_MESH_PARENT_TRANSFORMS, is_harmless ? SNW_HARMLESS(path) : path,
                   "%s has a transform and is above a skinned mesh; %s",
                   snw_label_of("node", moved_by, document->nodes[moved_by].name).text,
                   is_harmless ? "it is above the joints too, so the mesh follows it"
                               : "it is not above all the joints, so the mesh does not follow it");
    }
}

static void check_skinned_node(snw_document *document, forest *trees, uint32_t index,
                               const joint_span *joints) {
    const snw_node *node = &document->nodes[index];
    const tree_position *position = &trees->nodes[index];
    const snw_json_path *path = SNW_ITEM(NULL, "nodes", index);
    if (has_transform(node)) {
        snw_report(document, SNW_NODE_SKINNED_MESH_LOCAL_TRANSFORMS, path,
                   "the transform of node %" PRIu32 " does not move its skinned mesh", index);
    }
    check_ancestors(document, trees, index, joints);
    if (!position->size) {
        return;
    }
    const uint32_t at =
        joints->root == SINEW_NONE ? 0 : scene_without(document, trees, position->root, joints->root);
    if (at) {
        snw_report(document, SNW_NODE_SKIN_NO_SCENE, path,
                   "scene %" PRIu32 " has node %" PRIu32 ", but not the joints of its skin, %" PRIu32,
                   trees->listings[at].root_and_scene[1], index, node->skin);
    }
}

void snw_check_skins(snw_document *document) {
    snw_arena *arena = &document->arena;
    const uint32_t count = document->counts[SNW_NODES];
    forest trees = {.nodes = SNW_NEW(arena, tree_position, count)};
    uint32_t *order = SNW_NEW(arena, uint32_t, count);
    uint32_t *seen = SNW_NEW(arena, uint32_t, count);
    joint_span *spans = SNW_NEW(arena, joint_span, document->counts[SNW_SKINS]);
    if (!trees.nodes || !order || !seen || !spans) {
        return;
    }
    number_nodes(document, trees.nodes, order);
    list_trees(document, &trees);
    for (uint32_t i = 0; i < document->counts[SNW_SKINS]; i++) {
        spans[i] = check_joints(document, trees.nodes, i);
        check_repeats(document, i, seen);
        check_last_rows(document, i);
    }
    for (uint32_t i = 0; trees.listings && i < count; i++) {
        if (document->nodes[i].skin != SINEW_NONE) {
            check_skinned_node(document, &trees, i, &spans[document->nodes[i].skin]);
        }
    }
}
