#include "model.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    KEYS = 31,
    LIMB_JOINTS = 4
};

sinew_error last_error;

void require(sinew_status status) {
    if (status != SINEW_OK) {
        fprintf(stderr, "%s\n", last_error.message);
        exit(EXIT_FAILURE);
    }
}

void *make_memory(size_t count, size_t item_size) {
    const size_t size = (count * item_size / 64 + 1) * 64;
    void *memory = aligned_alloc(64, size);
    if (!memory) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return memset(memory, 0, size);
}

/* Limbs of four joints, each growing from a joint of an earlier one. */
static void make_skeleton(recipe wanted, sinew_simd simd, model *made) {
    static const float bone[3] = {0, 0.2F, 0.02F};
    sinew_node *nodes = make_memory(wanted.joints, sizeof *nodes);
    uint32_t *joints = make_memory(wanted.joints, sizeof *joints);
    float *binds = make_memory(wanted.joints, 16 * sizeof *binds);
    for (uint32_t i = 0; i < wanted.joints; i++) {
        nodes[i] = (sinew_node){.parent = i % LIMB_JOINTS ? i - 1 : i / LIMB_JOINTS, .translation = bone};
        joints[i] = i;
        memcpy(binds + 16 * (size_t)i,
               (float[]){1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -0.1F * (float)(i % 9), 0, 1},
               16 * sizeof *binds);
    }
    nodes[0].parent = SINEW_NONE;
    nodes[0].weight_count = wanted.morph_targets;
    require(sinew_rig_create(&(sinew_rig_desc){.nodes = nodes, .node_count = wanted.joints, .simd = simd},
                             &made->rig, &last_error));
    require(sinew_skin_create(
        made->rig, &(sinew_skin_desc){.joints = joints, .joint_count = wanted.joints, .inverse_binds = binds},
        &made->skin, &last_error));
    free(binds);
    free(joints);
    free(nodes);
}

/* Returns the end of the numbers that it used. */
static float *fill_track(recipe wanted, float seed, sinew_track *track, float *numbers) {
    const size_t slots = wanted.interpolation == SINEW_INTERPOLATION_CUBICSPLINE ? 3 : 1;
    track->interpolation = wanted.interpolation;
    track->key_count = KEYS;
    track->times = numbers;
    track->values = numbers + KEYS;
    for (int key = 0; key < KEYS; key++) {
        const float shift = wanted.unlike_timelines && key % (KEYS - 1) ? 0.4F * sinf(seed * (float)key) : 0;
        *numbers++ = ((float)key + shift) / (KEYS - 1);
    }
    for (size_t i = 0; i < KEYS * slots * track->width; i++) {
        const size_t component = i % track->width;
        const size_t slot = i / track->width;
        const size_t key = slot / slots;
        const bool is_w = track->path == SINEW_PATH_ROTATION && component == 3 && slot % slots == slots / 2;
        *numbers++ = is_w ? 1 : 0.3F * sinf(seed + (float)component + 0.2F * (float)key);
    }
    return numbers;
}

static sinew_clip *make_clip(recipe wanted, const sinew_rig *rig, uint32_t number) {
    sinew_track *tracks = make_memory(wanted.joints + 2, sizeof *tracks);
    uint32_t count = 0;
    for (; count < wanted.joints; count++) {
        tracks[count] = (sinew_track){.path = SINEW_PATH_ROTATION, .node = count, .width = 4};
    }
    tracks[count++] = (sinew_track){.path = SINEW_PATH_TRANSLATION, .width = 3};
    tracks[count] = (sinew_track){.path = SINEW_PATH_WEIGHTS, .width = wanted.morph_targets};
    count += wanted.morph_targets > 0;
    float *numbers =
        make_memory(KEYS * (13 * (size_t)count + 3 * (size_t)wanted.morph_targets), sizeof *numbers);
    float *next = numbers;
    for (uint32_t i = 0; i < count; i++) {
        next = fill_track(wanted, 1 + 0.37F * (float)i + 1.3F * (float)number, &tracks[i], next);
    }
    sinew_clip *clip = NULL;
    require(sinew_clip_create(rig, &(sinew_clip_desc){.tracks = tracks, .track_count = count}, &clip,
                              &last_error));
    free(numbers);
    free(tracks);
    return clip;
}

model make_model(recipe wanted, sinew_simd simd) {
    static const char *const names[MOST_CLIPS] = {"a", "b", "c", "d", "e", "f", "g", "h",
                                                  "i", "j", "k", "l", "m", "n", "o", "p"};
    model made = {.moving_tracks = wanted.joints + 1 + wanted.morph_targets / 4};
    make_skeleton(wanted, simd, &made);
    sinew_graph_node nodes[MOST_CLIPS + 1];
    for (uint32_t i = 0; i < wanted.clips; i++) {
        made.clips[i] = make_clip(wanted, made.rig, i);
        nodes[i] = (sinew_graph_node){.name = names[i], .clip = made.clips[i], .stopped = true};
    }
    nodes[wanted.clips] = (sinew_graph_node){
        .name = "all", .type = SINEW_GRAPH_BLEND, .children = names, .child_count = wanted.clips};
    require(sinew_graph_create(
        made.rig, &(sinew_graph_desc){.nodes = nodes, .node_count = wanted.clips + 1, .root = "all"},
        &made.graph, &last_error));
    return made;
}

void destroy_model(model *made) {
    sinew_graph_destroy(made->graph);
    for (size_t i = 0; i < MOST_CLIPS; i++) {
        sinew_clip_destroy(made->clips[i]);
    }
    sinew_skin_destroy(made->skin);
    sinew_rig_destroy(made->rig);
}
