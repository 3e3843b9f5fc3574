/* The builder's object: finds targets, collects tracks and events, and keeps the first failure. */
#include "offline/builder/builder.h"

#include "runtime/base/error.h"
#include "runtime/base/nearest.h"
#include "runtime/base/object.h"
#include "runtime/clip/track.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TOLERANCE 1e-4

struct sinew_builder {
    snw_arena arena;
    const sinew_rig *rig;
    sinew_builder_options options;
    sinew_track *tracks;
    sinew_event *events;
    size_t track_capacity, event_capacity;
    uint32_t track_count, event_count;
    double fit_error;
    sinew_error failure;
};

sinew_status sinew_builder_create(const sinew_rig *rig, const sinew_builder_options *options,
                                  sinew_builder **out, sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    const sinew_builder_options given = options ? *options : (sinew_builder_options){0};
    SNW_REQUIRE(rig, error);
    if (!(given.tolerance >= 0 && given.tolerance <= FLT_MAX)) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT,
                        "the tolerance must be finite and not negative, but is %g", given.tolerance);
    }
    sinew_builder *builder = snw_object_create_from(rig, sizeof *builder);
    if (!builder) {
        return SNW_OUT_OF_MEMORY(error);
    }
    builder->rig = rig;
    builder->options = given;
    builder->options.name = snw_arena_string(&builder->arena, given.name);
    const sinew_status status = snw_arena_status(&builder->arena, error);
    *out = snw_object_finish(builder, status);
    return status;
}

void sinew_builder_destroy(sinew_builder *builder) {
    snw_object_release(builder);
}

static sinew_status find_node(const sinew_rig *rig, sinew_address address, uint32_t *node,
                              sinew_error *error) {
    *node =
        address.node ? sinew_rig_find_node(rig, address.node) : sinew_rig_find_target(rig, address.target);
    if (*node != SINEW_NONE || (!address.node && !address.target)) {
        return SINEW_OK;
    }
    if (!address.node) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "no node has the target id %llu",
                        (unsigned long long)address.target);
    }
    return snw_rig_fail_unknown_node(rig, address.node, SINEW_ERROR_INVALID, error);
}

static bool read_one_weight(const char *path, uint32_t *index) {
    static const char prefix[] = "weights/";
    if (strncmp(path, prefix, sizeof prefix - 1) != 0) {
        return false;
    }
    const char *digits = path + sizeof prefix - 1;
    const size_t count = strspn(digits, "0123456789");
    *index = (uint32_t)strtoul(digits, NULL, 10);
    return count > 0 && count < 10 && !digits[count];
}

static sinew_status find_path(const sinew_rig *rig, const char *path, sinew_track *track,
                              sinew_error *error) {
    bool is_of_a_node = false;
    for (track->path = SINEW_PATH_TRANSLATION; track->path <= SINEW_PATH_WEIGHTS; track->path++) {
        is_of_a_node |= strcmp(path, snw_node_path_name(track->path)) == 0;
        if (is_of_a_node && track->node != SINEW_NONE) {
            return SINEW_OK;
        }
    }
    track->path = SINEW_PATH_ONE_WEIGHT;
    if (track->node != SINEW_NONE && read_one_weight(path, &track->index)) {
        return SINEW_OK;
    }
    track->path = SINEW_PATH_PROPERTY;
    track->index = sinew_rig_find_property(rig, track->node, path);
    if (track->index != SINEW_NONE) {
        track->node = rig->properties[track->index].node;
        return SINEW_OK;
    }
    if (is_of_a_node) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the address names no node");
    }
    snw_nearest nearest = {.wanted = path};
    for (sinew_path known = SINEW_PATH_TRANSLATION; known <= SINEW_PATH_WEIGHTS; known++) {
        snw_nearest_offer(&nearest, snw_node_path_name(known));
    }
    for (uint32_t i = 0; i < rig->property_count; i++) {
        if (track->node == SINEW_NONE || rig->properties[i].node == track->node) {
            snw_nearest_offer(&nearest, rig->properties[i].path);
        }
    }
    return snw_fail_unknown(error, SINEW_ERROR_INVALID, "path", &nearest);
}

/* Keys, or else a curve. */
typedef struct motion {
    bool is_curve;
    const sinew_key *keys;
    uint32_t count;
    const sinew_curve *curve;
    const double *span;
} motion;

static sinew_status keep(sinew_builder *builder, sinew_track *track, const snw_draft *draft,
                         sinew_error *error) {
    snw_arena *arena = &builder->arena;
    track->interpolation = draft->interpolation;
    track->key_count = (uint32_t)draft->count;
    track->width = (uint32_t)draft->width;
    track->times = SNW_COPY(arena, float, draft->times, draft->count);
    const size_t per_key = snw_track_slots(track) * draft->width;
    float *values = SNW_NEW(arena, float, per_key * draft->count);
    sinew_track *tracks = snw_arena_grow(arena, builder->tracks, builder->track_count,
                                         &builder->track_capacity, sizeof *tracks);
    if (!values || !tracks || arena->status != SINEW_OK) {
        return snw_arena_failure(arena, error);
    }
    for (size_t key = 0; key < draft->count; key++) {
        memcpy(values + key * per_key,
               snw_draft_key(draft, key) + (per_key == draft->width ? draft->width : 0),
               per_key * sizeof(float));
    }
    track->values = values;
    builder->tracks = tracks;
    tracks[builder->track_count++] = *track;
    builder->fit_error = draft->fit_error > builder->fit_error ? draft->fit_error : builder->fit_error;
    return snw_track_check_values(track, error);
}

static sinew_status make_track(sinew_builder *builder, sinew_address address, motion given,
                               snw_arena *temporary, sinew_error *error) {
    SNW_REQUIRE(address.path, error);
    const sinew_rig *rig = builder->rig;
    sinew_track track = {0};
    SNW_TRY(find_node(rig, address, &track.node, error));
    SNW_TRY(find_path(rig, address.path, &track, error));
    snw_location location;
    if (!snw_rig_locate(rig, track.path, track.node, track.index, &location) || !location.width) {
        return SNW_FAIL(error, SINEW_ERROR_INVALID, "the node has %u morph weights",
                        rig->nodes[track.node].weight_count);
    }
    snw_draft draft = {
        .arena = temporary,
        .type = location.type,
        .width = location.width,
        .is_property = track.path == SINEW_PATH_PROPERTY,
        .color_space = track.path == SINEW_PATH_PROPERTY ? rig->properties[track.index].color_space
                                                         : SINEW_COLOR_LINEAR_RGB,
        .tolerance = builder->options.tolerance > 0 ? builder->options.tolerance : DEFAULT_TOLERANCE};
    SNW_TRY(given.is_curve ? snw_draft_from_curve(&draft, given.curve, given.span, error)
                           : snw_draft_from_keys(&draft, given.keys, given.count, error));
    return keep(builder, &track, &draft, error);
}

static void add_track(sinew_builder *builder, sinew_address address, motion given) {
    if (!builder || builder->failure.status != SINEW_OK) {
        return;
    }
    snw_arena temporary = snw_arena_make(&builder->arena.allocator);
    sinew_error cause = {0};
    const sinew_status status = make_track(builder, address, given, &temporary, &cause);
    snw_arena_free(&temporary);
    if (status != SINEW_OK) {
        const sinew_node *by_id =
            sinew_rig_node(builder->rig, sinew_rig_find_target(builder->rig, address.target));
        const char *node = !address.node && by_id ? by_id->name : address.node;
        snw_error_set(&builder->failure, status, "%s%s%s%s: %s", address.path ? address.path : "a track",
                      node ? " of \"" : "", node ? node : "", node ? "\"" : "", cause.message);
    }
}

void sinew_builder_add_keys(sinew_builder *builder, sinew_address address, const sinew_key *keys,
                            uint32_t count) {
    add_track(builder, address, (motion){.keys = keys, .count = count});
}

void sinew_builder_add_curve(sinew_builder *builder, sinew_address address, const sinew_curve *curve,
                             const double *span) {
    add_track(builder, address, (motion){.is_curve = true, .curve = curve, .span = span});
}

void sinew_builder_add_event(sinew_builder *builder, const sinew_event *event) {
    if (!builder || builder->failure.status != SINEW_OK) {
        return;
    }
    if (!event) {
        snw_error_set(&builder->failure, SINEW_ERROR_ARGUMENT, "the event is NULL");
        return;
    }
    const char *name = snw_arena_string(&builder->arena, event->name);
    builder->events = snw_arena_grow(&builder->arena, builder->events, builder->event_count,
                                     &builder->event_capacity, sizeof *event);
    if (snw_arena_status(&builder->arena, &builder->failure) == SINEW_OK) {
        builder->events[builder->event_count] = *event;
        builder->events[builder->event_count++].name = name;
    }
}

sinew_status sinew_builder_finish(const sinew_builder *builder, sinew_clip **out, double *fit_error,
                                  sinew_error *error) {
    SNW_CLEAR_OUT(out, error);
    if (!builder) {
        return SNW_FAIL(error, SINEW_ERROR_ARGUMENT, "the builder is NULL: it could not be created");
    }
    if (builder->failure.status != SINEW_OK) {
        return SNW_FAIL(error, builder->failure.status, "%s", builder->failure.message);
    }
    if (fit_error) {
        *fit_error = builder->fit_error;
    }
    const sinew_clip_desc desc = {.name = builder->options.name,
                                  .tracks = builder->tracks,
                                  .track_count = builder->track_count,
                                  .events = builder->events,
                                  .event_count = builder->event_count,
                                  .duration = builder->options.duration};
    return sinew_clip_create(builder->rig, &desc, out, error);
}
