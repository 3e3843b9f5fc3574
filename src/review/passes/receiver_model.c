/* The receiver pass for the model as a whole: its size, and the joints of a reference. */
#include "review/passes/passes.h"

static void check_size(snw_reviewer *reviewer) {
    const sinew_profile *profile = reviewer->profile;
    const snw_extent *box = &reviewer->review->box;
    if (!box->is_known) {
        snw_not_checked(reviewer, "The model's size: it was not evaluated.");
        return;
    }
    const double size = box->sides[box->longest];
    if (profile->has_size &&
        (size < profile->size.least * (1 - 1e-6) || size > profile->size.most * (1 + 1e-6))) {
        const char *text =
            snw_format(reviewer, "the model's longest side is %s, and the profile asks for %s to %s",
                       SNW_FIGURE(size), SNW_FIGURE(profile->size.least), SNW_FIGURE(profile->size.most));
        SNW_MEASURED(reviewer, snw_add_finding(reviewer, SNW_MODEL_SIZE_OUT_OF_RANGE, "/nodes", text),
                     {"size", size});
    }
    if (profile->has_longest_axis && box->sides[profile->longest_axis] < size * (1 - 1e-6)) {
        const char *text =
            snw_format(reviewer, "the model is longest along %c, at %s, and is %s along the profile's %c",
                       "XYZ"[box->longest], SNW_FIGURE(size), SNW_FIGURE(box->sides[profile->longest_axis]),
                       "XYZ"[profile->longest_axis]);
        SNW_MEASURED(reviewer, snw_add_finding(reviewer, SNW_MODEL_AXIS_MISMATCH, "/nodes", text),
                     {"size", size});
    }
    snw_checked(reviewer, "The model's size at rest, against the profile.");
}

typedef struct mismatches {
    const char *text;
    uint32_t count;
} mismatches;

static void note_mismatch(snw_reviewer *reviewer, mismatches *list, const char *text) {
    enum {
        MOST_LISTED = 8
    };
    if (++list->count <= MOST_LISTED + 1) {
        list->text = snw_format(reviewer, "%s%s%s", list->text, *list->text ? ", " : "",
                                list->count <= MOST_LISTED ? text : "...");
    }
}

static void report_mismatches(snw_reviewer *reviewer, mismatches list, const char *how) {
    if (list.count) {
        const char *text =
            snw_format(reviewer, "%" PRIu32 " of the profile's %zu joints %s %s: %s", list.count,
                       reviewer->profile->joints.count, list.count == 1 ? "is" : "are", how, list.text);
        SNW_MEASURED(reviewer, snw_add_finding(reviewer, SNW_SKELETON_MISMATCH, "/nodes", text),
                     {"joints", list.count});
    }
}

/* Several nodes may have a joint's name, as a mesh and its bone often do. One with the right parent will do.
 */
static void check_joints(snw_reviewer *reviewer) {
    const snw_joint_list *joints = &reviewer->profile->joints;
    const sinew_review *review = reviewer->review;
    uint32_t *found = SNW_NEW(&reviewer->scratch, uint32_t, joints->count); /* A node, counting from 1. */
    bool *fits = SNW_NEW(&reviewer->scratch, bool, joints->count);
    for (uint32_t node = 0; fits && node < review->node_count; node++) {
        const char *name = review->node_names[node];
        const uint32_t joint = snw_map_find(&joints->by_name, name, strlen(name));
        const uint32_t parent = reviewer->document.nodes[node].parent;
        if (joint != SINEW_NONE) {
            const char *wanted = joints->items[joint].parent;
            found[joint] = node + 1;
            fits[joint] |=
                !wanted || (parent != SINEW_NONE && strcmp(review->node_names[parent], wanted) == 0);
        }
    }
    mismatches missing = {.text = ""}, moved = {.text = ""};
    for (size_t i = 0; fits && i < joints->count; i++) {
        const snw_joint *joint = &joints->items[i];
        const uint32_t parent =
            joint->parent ? snw_map_find(&joints->by_name, joint->parent, strlen(joint->parent)) : SINEW_NONE;
        if (!found[i]) {
            note_mismatch(reviewer, &missing, snw_format(reviewer, "\"%s\"", joint->name));
        } else if (!fits[i] && (parent == SINEW_NONE || found[parent])) {
            note_mismatch(reviewer, &moved,
                          snw_format(reviewer, "\"%s\" is no child of \"%s\"", joint->name, joint->parent));
        }
    }
    report_mismatches(reviewer, missing, "missing");
    report_mismatches(reviewer, moved, "under another parent");
    snw_checked(reviewer, "The names and the parents of the profile's joints.");
}

void snw_review_receiver_model(snw_reviewer *reviewer) {
    if (reviewer->profile->has_size || reviewer->profile->has_longest_axis) {
        check_size(reviewer);
    }
    if (reviewer->profile->joints.count) {
        check_joints(reviewer);
    }
}
