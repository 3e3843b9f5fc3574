/* The `properties` workload: 2,000 objects of five fields each, written by a binding and by a plain loop. */
#include "bench/bench.h"
#include "sinew/bind.h"

#include <string.h>

enum {
    OBJECTS = 2000,
    FIELDS = 5,
    PROPERTIES = OBJECTS * FIELDS
};

typedef struct Lamp {
    float position[3], intensity, color[4], aim[4];
    bool lit;
} Lamp;

SINEW_TYPE(lamp_type, Lamp, SINEW_FLOAT(Lamp, position), SINEW_FLOAT(Lamp, intensity),
           SINEW_COLOR(Lamp, color, SINEW_COLOR_LINEAR_RGB, SINEW_COLOR_LINEAR_RGB),
           SINEW_ROTATION(Lamp, aim), SINEW_BOOL(Lamp, lit));

/* The same values as floats, in the order that suits the plain loop. */
typedef struct lamp_values {
    float position[3], intensity, color[4], aim[4], lit;
} lamp_values;

typedef struct scene {
    sinew_error *error;
    sinew_load_options options;
    lamp_values *values;
    Lamp *lamps, *plain_lamps;
    sinew_rig *rig;
    sinew_pose *pose;
    sinew_binding *binding;
} scene;

static sinew_status make_rig(scene *state, snw_arena *arena) {
    static const char *const paths[FIELDS] = {"Lamp.position", "Lamp.intensity", "Lamp.color", "Lamp.aim",
                                              "Lamp.lit"};
    sinew_node *nodes = SNW_NEW(arena, sinew_node, OBJECTS);
    sinew_host_property *hosted = SNW_NEW(arena, sinew_host_property, PROPERTIES);
    state->values = SNW_NEW(arena, lamp_values, OBJECTS);
    state->lamps = SNW_NEW(arena, Lamp, OBJECTS);
    state->plain_lamps = SNW_NEW(arena, Lamp, OBJECTS);
    if (!nodes || !hosted || !state->values || !state->lamps || !state->plain_lamps) {
        return snw_arena_failure(arena, state->error);
    }
    for (uint32_t i = 0; i < OBJECTS; i++) {
        const float n = (float)i;
        state->values[i] = (lamp_values){{n, -n, 1}, 2 * n, {1, n / OBJECTS, 0, 1}, {0}, (float)(i % 2)};
        state->values[i].aim[i % 4] = 1;
        memcpy(&state->lamps[i], &state->values[i], offsetof(Lamp, lit));
        state->lamps[i].lit = i % 2;
        nodes[i].parent = SINEW_NONE;
        for (size_t f = 0; f < FIELDS; f++) {
            hosted[FIELDS * (size_t)i + f] = (sinew_host_property){
                .path = paths[f], .type = &lamp_type, .object = &state->lamps[i], .node = i};
        }
    }
    const sinew_rig_desc desc = {.nodes = nodes,
                                 .node_count = OBJECTS,
                                 .simd = state->options.simd,
                                 .reproducible = state->options.reproducible};
    SNW_TRY(sinew_rig_create_hosted(&desc, hosted, PROPERTIES, &state->rig, state->error));
    memset(state->lamps, 0, OBJECTS * sizeof(Lamp));
    return sinew_pose_create(state->rig, &state->pose, state->error);
}

static void unbind(void *user) {
    scene *state = user;
    sinew_binding_destroy(state->binding);
    state->binding = NULL;
}

static sinew_status bind_lamps(void *user) {
    scene *state = user;
    SNW_TRY(sinew_binding_create(&(sinew_binding_desc){.rig = state->rig}, &state->binding, state->error));
    for (uint32_t i = 0; i < OBJECTS; i++) {
        SNW_TRY(sinew_binding_attach(state->binding, sinew_rig_target_id(state->rig, i), &lamp_type,
                                     &state->lamps[i], state->error));
    }
    return SINEW_OK;
}

static sinew_status write_bound(void *user) {
    scene *state = user;
    return sinew_binding_write(state->binding, state->pose, state->error);
}

static sinew_status write_plainly(void *user) {
    const scene *state = user;
    const lamp_values *from = state->values;
    Lamp *to = state->plain_lamps;
    for (size_t i = 0; i < OBJECTS; i++) {
        memcpy(to[i].position, from[i].position, sizeof to->position);
        to[i].intensity = from[i].intensity;
        memcpy(to[i].color, from[i].color, sizeof to->color);
        memcpy(to[i].aim, from[i].aim, sizeof to->aim);
        to[i].lit = from[i].lit != 0;
    }
    return SINEW_OK;
}

static sinew_status time_all(cli_bench *bench, scene *state) {
    SNW_TRY(make_rig(state, &bench->call->arena));
    bench->instances = PROPERTIES;
    SNW_TRY(cli_bench_time(bench, bind_lamps, unbind, state));
    bench->bind_ns_per_op = bench->ns_per_op;
    SNW_TRY(cli_bench_time(bench, write_plainly, NULL, state));
    bench->plain_ns_per_op = bench->ns_per_op;
    SNW_TRY(cli_bench_time(bench, write_bound, NULL, state));
    /* Both started as zeros, padding and all. */
    if (memcmp((const void *)state->lamps, (const void *)state->plain_lamps, OBJECTS * sizeof(Lamp)) != 0) {
        return SNW_FAIL(state->error, SINEW_ERROR_INVALID,
                        "the binding's stores differ from the plain loop's");
    }
    return SINEW_OK;
}

sinew_status cli_bench_properties(cli_bench *bench) {
    scene state = {.error = &bench->call->error, .options = cli_load_options(bench->call)};
    const sinew_status status = time_all(bench, &state);
    unbind(&state);
    sinew_pose_destroy(state.pose);
    sinew_rig_destroy(state.rig);
    return status;
}
