/* The target pass: whether what a channel drives is in the reviewed scene, is driven once, and moves
 * something. */
#include "io/json/settings.h"
#include "review/passes/passes.h"

typedef struct target_flags {
    bool *used;        /* A skin in the scene has the node, or one beneath it, as a joint. */
    bool *visible;     /* Moving the node moves a mesh, a weighted joint, a camera or a light. */
    uint32_t *drivers; /* How many channels of one animation drive each slot. */
} target_flags;

void snw_flag_ancestors(const snw_document *document, bool *flags) {
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        for (uint32_t up = flags[i] ? document->nodes[i].parent : SINEW_NONE; up != SINEW_NONE && !flags[up];
             up = document->nodes[up].parent) {
            flags[up] = true;
        }
    }
}

static uint32_t find_scene(const snw_document *document, const char *wanted) {
    for (uint32_t i = 0; i < document->counts[SNW_SCENES]; i++) {
        if (document->scenes[i].name && strcmp(document->scenes[i].name, wanted) == 0) {
            return i;
        }
    }
    return snw_parse_index(wanted, document->counts[SNW_SCENES]);
}

static void report_missing_scene(snw_reviewer *reviewer, const char *wanted) {
    enum {
        MOST_LISTED = 6
    };
    const snw_document *document = &reviewer->document;
    const uint32_t count = document->counts[SNW_SCENES];
    const char *list = count ? "" : "none";
    for (uint32_t i = 0; i < count && i < MOST_LISTED; i++) {
        list = snw_format(reviewer, "%s%s%s", list, i ? ", " : "",
                          snw_label_of("scene", i, document->scenes[i].name).text);
    }
    snw_add_finding(reviewer, SNW_SCENE_MISSING, count ? "/scenes" : "",
                    snw_format(reviewer, "there is no scene \"%s\"; the file has %s%s%s", wanted, list,
                               count > MOST_LISTED ? " and more" : "", snw_accent_hint(wanted)));
}

static void choose_scene(snw_reviewer *reviewer, const char *wanted) {
    snw_document *document = &reviewer->document;
    sinew_review *review = reviewer->review;
    const uint32_t count = document->counts[SNW_SCENES];
    review->scene = wanted ? find_scene(document, wanted) : SINEW_NONE;
    if (wanted && review->scene == SINEW_NONE) {
        report_missing_scene(reviewer, wanted);
    }
    if (review->scene == SINEW_NONE && count) {
        review->scene = document->scene == SINEW_NONE ? 0 : document->scene;
    }
    if (review->scene != SINEW_NONE) {
        review->scene_name = snw_arena_string(&review->arena, document->scenes[review->scene].name);
        reviewer->in_scene = snw_scene_members(document, review->scene);
    }
}

/* A light does; so may an extension that we do not know, such as a sound or a collider. */
static bool has_visible_extension(const snw_node *node) {
    for (snw_json_cursor name = snw_json_members(node->extensions); snw_json_next_member(&name);) {
        if (strncmp(name.key.bytes, "KHR_node_", strlen("KHR_node_")) != 0) {
            return true;
        }
    }
    return false;
}

static bool find_target_flags(snw_reviewer *reviewer, target_flags *found) {
    const snw_document *document = &reviewer->document;
    found->used = SNW_NEW(&reviewer->scratch, bool, document->counts[SNW_NODES]);
    found->visible = SNW_NEW(&reviewer->scratch, bool, document->counts[SNW_NODES]);
    found->drivers = SNW_NEW(&reviewer->scratch, uint32_t, snw_slot_count(document));
    if (!found->used || !found->visible || !found->drivers) {
        return false;
    }
    for (uint32_t i = 0; i < document->counts[SNW_NODES]; i++) {
        const snw_node *node = &document->nodes[i];
        /* A skinned mesh follows its joints alone, and not its node. */
        const bool has_rigid_mesh =
            node->mesh != SINEW_NONE && (node->skin == SINEW_NONE || !reviewer->influences[node->mesh]);
        found->visible[i] = reviewer->is_weighted[i] || has_rigid_mesh || node->camera != SINEW_NONE ||
                            has_visible_extension(node);
    }
    if (reviewer->in_scene) {
        snw_flag_joints_of(reviewer, reviewer->in_scene, found->used);
    }
    snw_flag_ancestors(document, found->used);
    snw_flag_ancestors(document, found->visible);
    return true;
}

static snw_answer answer(bool yes) {
    return yes ? SNW_YES : SNW_NO;
}

static void count_drivers(snw_reviewer *reviewer, uint32_t index, uint32_t *drivers) {
    const snw_document *document = &reviewer->document;
    const snw_animation *animation = &document->animations[index];
    snw_channel_info *info = reviewer->review->animations[index].channels;
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        if (animation->channels[i].has_target) {
            drivers[snw_slot(document, &animation->channels[i])]++;
        }
    }
    snw_map single_weights = {0};
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        const snw_channel *channel = &animation->channels[i];
        if (!channel->has_target) {
            continue;
        }
        /* The slot of a node's single weights follows that of all its weights. */
        const uint32_t *count = &drivers[snw_slot(document, channel)];
        if (channel->path != SINEW_PATH_ONE_WEIGHT) {
            info[i].target.driven_once =
                answer(*count == 1 && (channel->path != SINEW_PATH_WEIGHTS || !count[1]));
            continue;
        }
        const uint32_t first =
            snw_map_add(&single_weights, &reviewer->scratch, channel->pointer, strlen(channel->pointer), i);
        info[i].target.driven_once = answer(first == i && !count[-1]);
        if (first < i) {
            info[first].target.driven_once = SNW_NO;
        }
    }
    for (uint32_t i = 0; i < animation->channel_count; i++) {
        if (animation->channels[i].has_target) {
            drivers[snw_slot(document, &animation->channels[i])] = 0;
        }
    }
}

static void review_target(snw_reviewer *reviewer, const target_flags *found, uint32_t animation,
                          uint32_t index) {
    const sinew_review *review = reviewer->review;
    const snw_channel *channel = &reviewer->document.animations[animation].channels[index];
    snw_target_info *info = &review->animations[animation].channels[index].target;
    const uint32_t node = channel->node;
    if (node == SINEW_NONE) {
        return;
    }
    info->in_scene = reviewer->in_scene ? answer(reviewer->in_scene[node]) : SNW_UNKNOWN;
    if (!channel->has_target) {
        return;
    }
    if (channel->path != SINEW_PATH_PROPERTY && (review->mesh_count || found->visible[node])) {
        info->has_effect = answer(channel->path > SINEW_PATH_SCALE || found->visible[node]);
    }
    const char *part = channel->pointer ? "/target/extensions/KHR_animation_pointer/pointer" : "/target/node";
    if (info->in_scene == SNW_NO && !found->used[node]) {
        snw_add_channel_finding(reviewer, SNW_TARGET_NOT_IN_SCENE, animation, index, part,
                                snw_format(reviewer, "%s is not in %s", snw_node_label(reviewer, node).text,
                                           snw_label_of("scene", review->scene, review->scene_name).text));
    } else if (info->has_effect == SNW_NO) {
        snw_add_channel_finding(reviewer, SNW_TARGET_WITHOUT_EFFECT, animation, index, part,
                                snw_format(reviewer, "%s moves no mesh, weighted joint, camera or light",
                                           snw_node_label(reviewer, node).text));
    }
}

void snw_review_targets(snw_reviewer *reviewer) {
    choose_scene(reviewer, reviewer->scene);
    target_flags found;
    if (!find_target_flags(reviewer, &found)) {
        return;
    }
    for (uint32_t a = 0; a < reviewer->review->animation_count; a++) {
        count_drivers(reviewer, a, found.drivers);
        for (uint32_t c = 0; c < reviewer->review->animations[a].channel_count; c++) {
            review_target(reviewer, &found, a, c);
        }
    }
}
