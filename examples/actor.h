/* What the examples with characters share: guesses about a model's joints, and a few shorthands. */
#ifndef ACTOR_H
#define ACTOR_H

#include "viewer/viewer.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* What exporters tend to call each joint, in lower case and likeliest first. */
#define JOINT_HEAD "head|neck"
#define JOINT_SPINE "spine|abdomen|torso_joint_2|chest"
#define JOINT_LEFT_ARM "leftupperarm|leftarm|upperarm.l|l_upperarm|upperarm_l|arm_joint_l"
#define JOINT_RIGHT_ARM "rightupperarm|rightarm|upperarm.r|r_upperarm|upperarm_r|arm_joint_r"
#define JOINT_LEFT_LEG \
    "leftthigh|leftupperleg|leftupleg|leftleg|upperleg.l|l_upperleg|thigh_l|thigh.l|leg_joint_l"
#define JOINT_RIGHT_LEG \
    "rightthigh|rightupperleg|rightupleg|rightleg|upperleg.r|r_upperleg|thigh_r|thigh.r|leg_joint_r"
#define JOINT_LEFT_FOOT "leftfoot02|leftfoot|foot.l|l_foot|foot_l|leg_joint_l_3"
#define JOINT_RIGHT_FOOT "rightfoot02|rightfoot|foot.r|r_foot|foot_r|leg_joint_r_3"

/* Whether `name`, in either case, holds the first of some words that are parted by '|'. */
static inline bool name_has(const char *name, const char *words) {
    const size_t length = strcspn(words, "|");
    for (; *name; name++) {
        size_t same = 0;
        while (same < length && tolower((unsigned char)name[same]) == words[same]) {
            same++;
        }
        if (same == length) {
            return true;
        }
    }
    return false;
}

/* The topmost node of a chain that is named by the earliest of the words, or SINEW_NONE. */
static inline uint32_t find_joint(const sinew_rig *rig, const char *words) {
    for (const char *word = words; *word; word += strcspn(word, "|"), word += *word == '|') {
        for (uint32_t node = 0; node < sinew_rig_node_count(rig); node++) {
            const sinew_node *joint = sinew_rig_node(rig, node), *parent = sinew_rig_node(rig, joint->parent);
            if (name_has(joint->name, word) && !(parent && name_has(parent->name, word))) {
                return node;
            }
        }
    }
    return SINEW_NONE;
}

static inline const char *clip_label(const sinew_clip *clip) {
    return *sinew_clip_name(clip) ? sinew_clip_name(clip) : "(no name)";
}

static inline sinew_scratch make_scratch(viewer *view, size_t size) {
    return (sinew_scratch){viewer_allocate(view, size, 1), size};
}

/* A character of the viewer's model. It takes over the graph. */
static inline sinew_character *make_character(const viewer *view, sinew_graph *graph) {
    sinew_character *character;
    CHECK(sinew_character_create(viewer_asset(view), graph, &character, &viewer_error));
    sinew_graph_destroy(graph);
    return character;
}

static inline sinew_node_state node_state(const sinew_player *player, uint32_t node) {
    sinew_node_state state;
    CHECK(sinew_player_state(player, node, &state, &viewer_error));
    return state;
}

/* A labelled bar, filled from 0 to 1, in a column at the right of the screen. */
static inline void draw_meter(viewer *view, uint32_t row, const char *label, float value, bool chosen) {
    const float x = VIEWER_WIDTH - 250, y = 56 + 38 * (float)row;
    const viewer_color color = viewer_rgb(chosen ? 0xffb040 : 0xc8d0dc);
    viewer_text(view, (viewer_style){.x = x, .y = y, .scale = 0.85f, .color = color}, "%.2f %.20s",
                (double)value, label);
    viewer_rectangle(view, (viewer_style){.x = x, .y = y + 20, .color = viewer_rgb(0x485060)}, 230, 6);
    viewer_rectangle(view, (viewer_style){.x = x, .y = y + 20, .color = color},
                     230 * fminf(fmaxf(value, 0), 1), 6);
}

#endif
