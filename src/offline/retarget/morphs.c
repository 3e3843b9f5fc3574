/* Carries morph weights over: those of a node that both models have, and a VRM animation's expressions. */
#include "offline/fit/fit.h"
#include "offline/retarget/retarget.h"
#include "runtime/base/map.h"
#include "runtime/math/track.h"

#define WEIGHT_TOLERANCE 1e-3

enum {
    STEPS = 8 /* Between two keys, for curves and for weights that are clamped or rounded. */
};

typedef struct face {
    const sinew_avatar *avatar;  /* The target's. */
    const sinew_track **drivers; /* For each of its expressions, or NULL. */
    double *weights;
} face;

static uint32_t group_of(const char *name) {
    static const char *const names[] = {"blink", "blinkLeft", "blinkRight", "aa", "ih", "ou", "ee", "oh"};
    for (size_t i = 0; i < SNW_COUNT_OF(names); i++) {
        if (strcmp(name, names[i]) == 0) {
            return i < 3 ? SINEW_EXPRESSION_BLINK : SINEW_EXPRESSION_MOUTH;
        }
    }
    return 0;
}

/* By the rules of VRMC_vrm: clamp, round, and then let expressions suppress the mouth and the blink. */
static void weigh_expressions(const face *of, double seconds) {
    double suppressed[SINEW_EXPRESSION_BLINK + 1] = {0};
    for (uint32_t i = 0; i < of->avatar->expression_count; i++) {
        const sinew_expression *expression = &of->avatar->expressions[i];
        double weight = 0;
        if (of->drivers[i]) {
            snw_track_sample(of->drivers[i], SINEW_VALUE_FLOAT, seconds, 0, 1, &weight);
        }
        weight = of->weights[i] = expression->is_binary ? weight > 0.5 : fmin(1, fmax(0, weight));
        for (uint32_t group = SINEW_EXPRESSION_MOUTH; group <= SINEW_EXPRESSION_BLINK; group++) {
            if (weight > 0 && (expression->blocks | expression->fades) & group &&
                group != group_of(expression->name)) {
                suppressed[group] += expression->blocks & group ? 1 : weight;
            }
        }
    }
    for (uint32_t i = 0; i < of->avatar->expression_count; i++) {
        const double share = suppressed[group_of(of->avatar->expressions[i].name)];
        of->weights[i] *= of->avatar->expressions[i].is_binary ? share == 0 : fmax(0, 1 - share);
    }
}

static void add_node_weights(const face *of, const sinew_rig *rig, uint32_t node, const float *times,
                             size_t count, snw_track_list *list, snw_arena *arena) {
    const sinew_node *declared = sinew_rig_node(rig, node);
    const size_t width = declared->weight_count;
    float *values = snw_arena_zeroed(arena, count, width * sizeof *values);
    for (size_t key = 0; values && key < count; key++) {
        float *weights = values + key * width;
        if (declared->weights) {
            memcpy(weights, declared->weights, width * sizeof *weights);
        }
        weigh_expressions(of, times[key]);
        for (int pass = 0; pass < 2; pass++) { /* A target that is driven starts from 0. */
            for (uint32_t i = 0; i < of->avatar->expression_count; i++) {
                const sinew_expression *expression = &of->avatar->expressions[i];
                for (uint32_t j = 0; of->drivers[i] && j < expression->morph_count; j++) {
                    const sinew_expression_morph *morph = &expression->morphs[j];
                    if (morph->node == node) {
                        weights[morph->index] =
                            pass ? weights[morph->index] + (float)of->weights[i] * morph->weight : 0;
                    }
                }
            }
        }
    }
    if (values) {
        const sinew_track dense = {.path = SINEW_PATH_WEIGHTS,
                                   .node = node,
                                   .key_count = (uint32_t)count,
                                   .width = (uint32_t)width,
                                   .times = times,
                                   .values = values};
        sinew_track reduced = {0};
        snw_reduce(&dense, &(snw_fit_goal){.kind = SNW_KIND_NUMBER, .tolerance = WEIGHT_TOLERANCE}, arena,
                   &reduced);
        snw_track_list_add(list, reduced, arena);
    }
}

/* Splits each gap between times, and returns their new number. */
static size_t subdivide(float **times, size_t count, snw_arena *arena) {
    const float *keys = *times;
    float *finer = SNW_NEW(arena, float, STEPS *count);
    size_t kept = 0;
    for (size_t i = 0; finer && i < count; i++) {
        for (int step = 0; step < (i + 1 < count ? STEPS : 1); step++) {
            finer[kept] = step ? keys[i] + (keys[i + 1] - keys[i]) * (float)step / STEPS : keys[i];
            kept += !kept || finer[kept] > finer[kept - 1];
        }
    }
    *times = finer;
    return kept;
}

static void add_expressions(const snw_retargeter *retargeter, const sinew_clip_desc *clip,
                            snw_track_list *list, bool *is_carried, snw_arena *arena) {
    const sinew_avatar *from = sinew_asset_avatar(retargeter->source.asset);
    const sinew_avatar *to = sinew_asset_avatar(retargeter->target.asset);
    if (!from || !to) {
        return;
    }
    const face of = {to, SNW_NEW(arena, const sinew_track *, to->expression_count),
                     SNW_NEW(arena, double, to->expression_count)};
    const sinew_track **translations = SNW_NEW(arena, const sinew_track *, retargeter->source.count);
    bool *is_driven = SNW_NEW(arena, bool, retargeter->target.count);
    if (!of.drivers || !of.weights || !translations || !is_driven) {
        return;
    }
    for (uint32_t i = 0; i < clip->track_count; i++) {
        if (clip->tracks[i].path == SINEW_PATH_TRANSLATION) {
            translations[clip->tracks[i].node] = &clip->tracks[i];
        }
    }
    snw_map drivers = {0};
    for (uint32_t i = 0; i < from->expression_count; i++) {
        const sinew_expression *expression = &from->expressions[i];
        snw_map_add(&drivers, arena, expression->name, strlen(expression->name), expression->driver);
    }
    for (uint32_t i = 0; i < to->expression_count; i++) {
        const sinew_expression *expression = &to->expressions[i];
        const uint32_t driver = snw_map_find(&drivers, expression->name, strlen(expression->name));
        of.drivers[i] = driver == SINEW_NONE ? NULL : translations[driver];
        for (uint32_t j = 0; of.drivers[i] && j < expression->morph_count; j++) {
            is_driven[expression->morphs[j].node] = is_carried[driver] = true;
        }
    }
    float *times = NULL;
    size_t count = snw_list_key_times(clip, is_carried, arena, &times);
    count = subdivide(&times, count, arena);
    for (uint32_t node = 0; count && node < retargeter->target.count; node++) {
        if (is_driven[node]) {
            add_node_weights(&of, sinew_asset_rig(retargeter->target.asset), node, times, count, list, arena);
        }
    }
}

sinew_status snw_retarget_morphs(const snw_retargeter *retargeter, const sinew_clip_desc *clip,
                                 snw_track_list *list, bool *is_carried, snw_arena *arena,
                                 sinew_error *error) {
    const sinew_rig *from = sinew_asset_rig(retargeter->source.asset);
    const sinew_rig *to = sinew_asset_rig(retargeter->target.asset);
    add_expressions(retargeter, clip, list, is_carried, arena);
    for (uint32_t i = 0; i < clip->track_count; i++) {
        sinew_track track = clip->tracks[i];
        if (track.path <= SINEW_PATH_SCALE || track.path == SINEW_PATH_PROPERTY) {
            continue;
        }
        const uint32_t node = track.node;
        track.node = retargeter->partners[node] != SINEW_NONE ? retargeter->partners[node]
                                                              : retargeter->namesakes[node];
        if (track.node != SINEW_NONE &&
            sinew_rig_node(to, track.node)->weight_count == sinew_rig_node(from, node)->weight_count) {
            is_carried[node] = true;
            snw_track_list_add(list, track, arena);
        }
    }
    return snw_arena_status(arena, error);
}
